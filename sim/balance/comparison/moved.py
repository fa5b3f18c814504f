"""The cells that moved between two designs."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from sim import classified, hero
from sim.balance.comparison.matching import shared
from sim.balance.comparison.shifts import most_moved
from sim.classified._grids import hit_estimates as classified_estimates
from sim.classified.injury import effective_df
from sim.core.text import fold
from sim.design.cells import DEFAULT_DF
from sim.design.grid import Dimension, Grid, cell_words
from sim.design.model import ClassifiedDesign, Design, hero_editions, hero_part
from sim.engine.estimates import Figures
from sim.hero._grids import hit_estimates as hero_estimates
from sim.hero.character import Character

_CELLS = {
    **dict.fromkeys(("system", "cell", "figure"), str),
    **dict.fromkeys(("old", "new", "change"), float),
}
_GRID = {
    "table": str,
    **dict.fromkeys(("df", "toughness"), np.int64),
    **dict.fromkeys(("p_2di_plus_old", "p_2di_plus_new"), float),
}
Blow = tuple[str, int]  # a table and a DF


def moved_cells(old: Design, new: Design) -> pd.DataFrame:
    parts: list[pd.DataFrame] = []
    if old.classified and new.classified:
        parts += _classified(old.classified, new.classified)
    if old.hero and new.hero:
        parts += [*_cast(old, new), *_default_grid(old, new)]
    parts = [part for part in parts if len(part)]
    cells = pd.concat(parts) if parts else pd.DataFrame(columns=list(_CELLS))
    cells = cells[list(_CELLS)].astype(_CELLS)
    return cells.sort_values("change", key=lambda x: -x.abs(), kind="stable", ignore_index=True)


def heat_grid(old: Design, new: Design) -> pd.DataFrame:
    was, now = old.classified, new.classified
    tables = shared(was.locations.tables, now.locations.tables) if was and now else []
    if not (was and now and tables):
        return pd.DataFrame(columns=list(_GRID)).astype(_GRID)
    toughness = sorted({*was.toughness, *now.toughness})
    before, after = (
        classified.sweep(design, table=names, toughness=toughness, cool=0, exact=True)
        for design, names in zip((old, new), zip(*tables, strict=True), strict=True)
    )
    chances = {"p_2di_plus_old": before["p_2di_plus"], "p_2di_plus_new": after["p_2di_plus"]}
    return after[["table", "df", "toughness"]].assign(**chances).astype(_GRID)


def _frame(figures: Figures) -> pd.DataFrame:
    return pd.DataFrame({name: figures.values(name) for name in figures.names})


def _either(old: object, new: object) -> str:
    return str(new) if fold(str(old)) == fold(str(new)) else f"{old} → {new}"


def _classified(old: ClassifiedDesign, new: ClassifiedDesign) -> Iterator[pd.DataFrame]:
    blows: dict[str, tuple[Blow, Blow]] = {}
    for was, now in shared(old.weapons, new.weapons):
        words = f"{now.name} ({_either(was.table, now.table)}, DF {_either(was.df, now.df)})"
        blows[words] = (was.table, was.df), (now.table, now.df)
    for old_table, table in shared(old.locations.tables, new.locations.tables):
        blows |= {f"{table}, DF {df}": ((old_table, df), (table, df)) for df in DEFAULT_DF}
    if not blows:
        return
    cools = sorted({0, *old.cool, *new.cool})
    rest = Dimension.of(toughness=sorted({*old.toughness, *new.toughness}))
    results, dfs = [], []
    for side, part in enumerate((old, new)):
        tables, listed = zip(*(pair[side] for pair in blows.values()), strict=True)
        first = Dimension.of(blow=list(blows), table=tables, df=listed)
        cells = Grid((first, rest, Dimension.of(cool=cools))).frame()
        results.append(_frame(classified_estimates(part, cells)))
        dfs.append(effective_df(part.rules, cells["df"].to_numpy(), cells["cool"].to_numpy()))
    moved = most_moved("classified", *results)

    # Cool only lowers the DF, so a cell with Cool mostly repeats one that is listed without.
    sizes = moved["change"].abs().to_numpy().reshape(-1, len(cools))
    with_less = np.pad(np.maximum.accumulate(sizes, axis=1)[:, :-1], ((0, 0), (1, 0)))
    unlisted = (cells["cool"].to_numpy() == 0) | (dfs[0] != dfs[1]) | (dfs[1] > DEFAULT_DF[-1])
    kept = (sizes > with_less).ravel() & unlisted
    names = [
        f"{blow}, Toughness {toughness}" + f", Cool {cool}" * (cool > 0)
        for blow, toughness, cool in cells.loc[kept, ["blow", "toughness", "cool"]].to_numpy()
    ]
    yield moved[kept].assign(system="classified", cell=names)


def _each_against_each(design: Design, cast: Sequence[Character]) -> pd.DataFrame:
    editions = hero_editions(design)
    size = len(cast)
    numbers = Dimension.of(attacker=range(size)), Dimension.of(target=range(size))
    pairs = [(cast[one].attack, cast[other]) for one, other in Grid(numbers).frame().to_numpy()]
    rows = [
        (str(attack), *target.defense_against(attack), target.con, target.stun, target.body)
        for attack, target in pairs
    ]
    cells = pd.DataFrame(rows, columns=["attack", "defense", "resistant", "con", "stun", "body"])
    return _frame(hero_estimates(editions, cells.assign(edition=next(iter(editions)))))


def _cast(old: Design, new: Design) -> Iterator[pd.DataFrame]:
    cast = shared(hero_part(old).characters, hero_part(new).characters)
    if not cast:
        return
    before, after = zip(*cast, strict=True)
    moved = most_moved("hero", _each_against_each(old, before), _each_against_each(new, after))
    kept = np.flatnonzero(moved["change"])
    attacks = [f"{now.name} ({_either(was.attack, now.attack)})" for was, now in cast]
    names = [f"{attacks[at // len(cast)]} against {after[at % len(cast)].name}" for at in kept]
    yield moved.iloc[kept].assign(system="hero", cell=names)


def _default_grid(old: Design, new: Design) -> Iterator[pd.DataFrame]:
    if [*hero_editions(old).values()] == [*hero_editions(new).values()]:
        return
    before, after = (hero.sweep(design, exact=True) for design in (old, new))
    moved = most_moved("hero", before, after)
    axes = after[["attack", "defense", "resistant", "con", "stun", "body"]]
    kept = (moved["change"] != 0) & ~axes.duplicated()  # every share of defense 0 is 0
    names = [cell_words(cell) for cell in axes[kept].to_dict("records")]
    yield moved[kept].assign(system="hero", cell=names)
