"""The cells that moved between two designs."""

from collections.abc import Iterator

import pandas as pd

from sim.balance.comparison.classified_cells import classified_cells
from sim.balance.comparison.matching import either, shared
from sim.balance.comparison.shifts import most_moved
from sim.design.games import GAMES
from sim.design.model import Design
from sim.engine.arrays import Floats
from sim.engine.grid import Grid
from sim.hero.section import HeroDesign
from sim.output.labels import cell_words

_CELLS = {
    **dict.fromkeys(("system", "cell", "figure"), str),
    **dict.fromkeys(("old", "new", "change"), float),
}


def moved_cells(old: Design, new: Design) -> pd.DataFrame:
    parts: list[pd.DataFrame] = []
    if old.classified and new.classified:
        parts += classified_cells(old.classified, new.classified)
    if old.hero and new.hero:
        parts += [*_cast(old.hero, new.hero), *_default_grid(old.hero, new.hero)]
    parts = [part for part in parts if len(part)]
    cells = pd.concat(parts) if parts else pd.DataFrame(columns=list(_CELLS))
    cells = cells[list(_CELLS)].astype(_CELLS)
    return cells.sort_values("change", key=lambda x: -x.abs(), kind="stable", ignore_index=True)


def _sweep(part: HeroDesign, **asked: object) -> tuple[Grid, dict[str, Floats]]:
    question = GAMES["hero"].questions["sweep"]
    grid = question.grid(part, asked)
    return grid, question.exactly(part, grid, (each.name for each in question.figures_of(part)))


def _cast(old: HeroDesign, new: HeroDesign) -> Iterator[pd.DataFrame]:
    """Each character that both have, against each of them."""
    cast = shared(old.characters, new.characters)
    old_names, names = [was.name for was, _ in cast], [now.name for _, now in cast]
    for was, now in cast:
        _, before = _sweep(old, attack=was.attack, target=old_names)
        _, after = _sweep(new, attack=now.attack, target=names)
        attacker = f"{now.name} ({either(was.attack, now.attack)})"
        cells = [f"{attacker} against {name}" for name in names]
        moved = most_moved(before, after).assign(system="hero", cell=cells)
        yield moved[moved["change"] != 0]


def _default_grid(old: HeroDesign, new: HeroDesign) -> Iterator[pd.DataFrame]:
    if old.played().rules == new.played().rules:
        return
    (_, before), (grid, after) = _sweep(old), _sweep(new)
    cells = [cell_words(grid.cell(row) | {"edition": None}) for row in range(grid.size)]
    moved = most_moved(before, after).assign(system="hero", cell=cells)
    yield moved[moved["change"] != 0].drop_duplicates("cell")  # every share of defense 0 is 0
