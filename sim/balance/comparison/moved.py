"""The cells that moved between two designs."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from sim import classified
from sim.balance.comparison.matching import shared
from sim.balance.comparison.shifts import most_moved
from sim.classified.axes import DEFAULT_DF
from sim.classified.injury import effective_df
from sim.classified.section import ClassifiedDesign
from sim.core.text import fold
from sim.design.games import GAMES
from sim.design.model import Design
from sim.engine.arrays import Floats
from sim.engine.grid import Cell, Grid
from sim.hero.section import HeroDesign
from sim.output.labels import cell_words

_CELLS = {
    **dict.fromkeys(("system", "cell", "figure"), str),
    **dict.fromkeys(("old", "new", "change"), float),
}
_GRID = {
    "table": str,
    **dict.fromkeys(("df", "toughness"), np.int64),
    **dict.fromkeys(("p_2di_plus_old", "p_2di_plus_new"), float),
}


def moved_cells(old: Design, new: Design) -> pd.DataFrame:
    parts: list[pd.DataFrame] = []
    if old.classified and new.classified:
        parts += _classified(old.classified, new.classified)
    if old.hero and new.hero:
        parts += [*_cast(old.hero, new.hero), *_default_grid(old.hero, new.hero)]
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


def _sweep(system: str, part: Any, **asked: object) -> tuple[Grid, dict[str, Floats]]:
    question = GAMES[system].questions["sweep"]
    grid = question.grid(part, asked)
    return grid, question.exactly(part, grid, (each.name for each in question.figures_of(part)))


def _either(old: object, new: object) -> str:
    return str(new) if fold(str(old)) == fold(str(new)) else f"{old} → {new}"


def _classified(old: ClassifiedDesign, new: ClassifiedDesign) -> Iterator[pd.DataFrame]:
    """The weapons that both have, and then the tables."""
    cools = sorted({0, *old.cool, *new.cool})
    asked = {"toughness": sorted({*old.toughness, *new.toughness}), "cool": cools}
    both = {
        "weapon": shared([each.name for each in old.weapons], [each.name for each in new.weapons]),
        "table": shared(old.locations.tables, new.locations.tables),
    }
    for axis, pairs in both.items():
        if not pairs:
            continue
        (was, before), (now, after) = (
            _sweep("classified", part, **asked, **{axis: names})
            for part, names in zip((old, new), zip(*pairs, strict=True), strict=True)
        )
        moved = most_moved(before, after)
        # Cool only lowers the DF, so a cell with Cool mostly repeats one that is listed without.
        sizes = moved["change"].abs().to_numpy().reshape(-1, len(cools))
        with_less = np.zeros_like(sizes)  # the most that it moved with any less Cool
        with_less[:, 1:] = np.maximum.accumulate(sizes[:, :-1], axis=1)
        old_df = effective_df(old.rules, was["df"], was["cool"])
        new_df = effective_df(new.rules, now["df"], now["cool"])
        unlisted = (now["cool"] == 0) | (old_df != new_df) | (new_df > DEFAULT_DF[-1])
        kept = np.flatnonzero((sizes > with_less).ravel() & unlisted).tolist()
        names = [_cell_in_both(was.cell(row), now.cell(row)) for row in kept]
        yield moved.iloc[kept].assign(system="classified", cell=names)


def _cell_in_both(old: Cell, new: Cell) -> str:
    cell: Cell = {name: _either(old[name], value) for name, value in new.items()}
    return cell_words(cell if new["cool"] else cell | {"cool": None})


def _cast(old: HeroDesign, new: HeroDesign) -> Iterator[pd.DataFrame]:
    """Each character that both have, against each of them."""
    cast = shared(old.characters, new.characters)
    old_names, names = [was.name for was, _ in cast], [now.name for _, now in cast]
    for was, now in cast:
        _, before = _sweep("hero", old, attack=was.attack, target=old_names)
        _, after = _sweep("hero", new, attack=now.attack, target=names)
        attacker = f"{now.name} ({_either(was.attack, now.attack)})"
        cells = [f"{attacker} against {name}" for name in names]
        moved = most_moved(before, after).assign(system="hero", cell=cells)
        yield moved[moved["change"] != 0]


def _default_grid(old: HeroDesign, new: HeroDesign) -> Iterator[pd.DataFrame]:
    if old.played().rules == new.played().rules:
        return
    (_, before), (grid, after) = _sweep("hero", old), _sweep("hero", new)
    cells = [cell_words(grid.cell(row) | {"edition": None}) for row in range(grid.size)]
    moved = most_moved(before, after).assign(system="hero", cell=cells)
    yield moved[moved["change"] != 0].drop_duplicates("cell")  # every share of defense 0 is 0
