"""Every text of the sheet and every definition: where it is used, and how often it comes up."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.classified.axes import DEFAULT_DF
from sim.classified.blows import hits_on, rows_hit
from sim.classified.effect import Effect, with_also
from sim.classified.effect_columns import Use, uses
from sim.classified.injury import Target
from sim.classified.section import ClassifiedDesign
from sim.core.errors import InputError
from sim.core.text import Names, count, listing, runs


class EffectRow(NamedTuple):
    name: str  # the definition's, if it has one
    effect: Effect | None
    cells: list[Use]
    where: str
    share: float | None  # of hits; None while the rules have no answer
    is_used: bool  # by a cell, or by an effect that is
    slip_for: str


def shares_words(part: ClassifiedDesign) -> str:
    weapons = sum(bool(weapon.table) for weapon in part.weapons)  # a faulty one has none
    blows = f"your {count(weapons, 'weapon')}"
    if not weapons:
        blows = f"every table at DF {runs(DEFAULT_DF)} (there is no weapon to use)"
    return (
        f"Each share is of all hits, averaged over {blows} and Toughness {runs(part.toughness)}, "
        "with no armor or Cool."
    )


def _shares(part: ClassifiedDesign) -> dict[str, float]:
    """Every text must have a definition."""
    tables, sheet = part.locations.tables, part.sheet_effects
    blows = Counter((each.table, each.df) for each in part.weapons if each.table)
    blows = blows or Counter((table, df) for table in tables for df in DEFAULT_DF)
    (rows, ways), target = rows_hit(part), Target(np.array(part.toughness)[:, None])
    hits = np.zeros((len(sheet.rows), part.rules.top + 1))
    for (table, df), weapons in blows.items():
        hit = hits_on(part, rows, table, df, target)
        np.add.at(hits, (hit.site.effects, hit.degree), weapons * ways)
    found = dict.fromkeys((effect.name for effect in part.effects), 0.0)
    for row, by_degree in zip(sheet.rows, hits.tolist(), strict=True):
        for cell, some in zip(row, by_degree, strict=True):
            found.update({effect.name: found[effect.name] + some for effect in cell})
    total = float(hits.sum())
    return {name: some / total for name, some in found.items()}


def _where(part: ClassifiedDesign, cells: list[Use]) -> str:
    places: dict[str, dict[str, None]] = {}
    for use in cells:
        column = f"{use.column.degree}DI {use.column.table}".strip()
        places.setdefault(column, {})[part.locations.row_locations[use.row]] = None
    return "; ".join(f"{column}: {', '.join(some)}" for column, some in places.items())


@lru_cache(maxsize=4)
def _slips(names: tuple[str, ...]) -> dict[str, str]:
    """Each that is a key or so off one that comes before it."""
    meant = ((name, Names("effect", names[:n]).meant(name)) for n, name in enumerate(names))
    return {name: others[0] for name, others in meant if others}


def effect_rows(part: ClassifiedDesign) -> dict[str, EffectRow]:
    """By name. Likely slips come first, and then the commonest."""
    known, defined = part.effect_names, {effect.name: effect for effect in part.effects}
    cells = {known.find(x) if x in known else x: its for x, its in uses(part.locations).items()}
    every = {name: Effect(name) for name in cells} | defined
    shares: dict[str, float] = {}
    with suppress(InputError):
        shares = _shares(replace(part, effects=tuple(every.values())))
    used = {effect.name for effect in with_also(every, cells)}
    slips = _slips(tuple(sorted(every, key=lambda x: (x not in defined, -len(cells.get(x, ()))))))

    def row(name: str) -> EffectRow:
        own, bringing = cells.get(name, []), [x.name for x in part.effects if name in x.also]
        places = _where(part, own), bringing and f"with {listing(bringing, 'or')}"
        where, slip_for = "; ".join(x for x in places if x), slips.get(name, "") if own else ""
        share = shares.get(name)
        return EffectRow(name, defined.get(name), own, where, share, name in used, slip_for)

    def order(name: str) -> tuple[bool, float]:
        return name in defined or name not in slips, -round(shares.get(name, 0), 9)

    return {name: row(name) for name in sorted(every, key=order)}


def nearest(part: ClassifiedDesign, row: EffectRow) -> str:
    """The name that its cells may have been meant to hold."""
    loosely = [] if row.effect else part.effect_names.meant(row.name)
    return row.slip_for or next(iter(loosely), "")
