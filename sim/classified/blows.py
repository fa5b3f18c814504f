"""One table's hits on the rows of a design's sheet."""

from collections.abc import Iterable, Sequence

import numpy as np

from sim.classified.character import NO_ARMOR
from sim.classified.injury import DamageError, Hit, Target, resolve
from sim.classified.section import ClassifiedDesign
from sim.classified.sites import RowKinds, Site
from sim.core.errors import InputError
from sim.core.text import listing, printable
from sim.engine.arrays import Ints, Whole

Blow = tuple[str, int]  # a table and a DF


def rows_hit(part: ClassifiedDesign, place: str | None = None) -> tuple[Ints, Ints]:
    """The rows and their weights, of a hit at a location or a group, or else anywhere."""
    weights = part.locations.weights(place)
    return np.array(list(weights)), np.array(list(weights.values()))


def hits_on(
    part: ClassifiedDesign,
    rows: Whole,
    table: str,
    df: Whole,
    target: Target,
    armor: str = NO_ARMOR,
    effect: str | None = None,
) -> Hit:
    """As `resolve`, but a fault in the formula names its cell."""
    try:
        return resolve(part.rules, Site.by_row(part, table, armor, effect).at(rows), df, target)
    except DamageError as error:
        at, row = error.working, np.ravel(rows)[error.site]
        blow = f"{table} DF {at['weapon_df']}"
        if names := [x.name for x in part.weapons if (x.table, x.df) == (table, at["weapon_df"])]:
            blow = f"{listing(names, 'or', 3)} ({blow})"
        cell = f"{blow} to the {part.locations.row_locations[row]}, Toughness {at['toughness']}"
        cell += f", Cool {at['cool']}" + ("" if armor == NO_ARMOR else f", armor {armor}")
        raise InputError(f"{error}: {printable(cell)}") from None


def workable_dfs(
    part: ClassifiedDesign,
    tables: Sequence[str],
    dfs: Iterable[int],
    toughnesses: Sequence[int],
    cools: Sequence[int] = (0,),
) -> list[int]:
    """Those at which the damage formula has an answer. It may lack one where no weapon goes."""
    sites = [Site.by_row(part, table) for table in tables]
    sites = [site.at(RowKinds.of(site).rows) for site in sites]
    target = Target(np.array(toughnesses)[:, None, None], np.array(cools)[:, None])

    def works(df: int) -> bool:
        try:
            for site in sites:
                resolve(part.rules, site, df, target)
        except DamageError:
            return False
        return True

    return [df for df in dfs if works(df)]
