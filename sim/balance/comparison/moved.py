"""The cells that moved between two designs."""

import pandas as pd

from sim.balance.comparison.classified_cells import classified_cells
from sim.balance.comparison.hero_cells import hero_cells
from sim.design.model import Design

_CELLS = {
    **dict.fromkeys(("system", "cell", "figure"), str),
    **dict.fromkeys(("old", "new", "change"), float),
}


def moved_cells(old: Design, new: Design) -> pd.DataFrame:
    parts: list[pd.DataFrame] = []
    if old.classified and new.classified:
        parts += classified_cells(old.classified, new.classified)
    if old.hero and new.hero:
        parts += hero_cells(old.hero, new.hero)
    parts = [part for part in parts if len(part)]
    cells = pd.concat(parts) if parts else pd.DataFrame(columns=list(_CELLS))
    cells = cells[list(_CELLS)].astype(_CELLS)
    return cells.sort_values("change", key=lambda x: -x.abs(), kind="stable", ignore_index=True)
