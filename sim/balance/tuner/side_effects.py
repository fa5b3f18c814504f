"""The largest thing that a fix changes without having been asked to."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from sim.balance.goals import goal_values, lenient_bounds
from sim.balance.tuner.result import SideEffect
from sim.classified._grids import hit_estimates
from sim.classified.injury import DEGREES
from sim.design.cells import classified_hits
from sim.design.grid import Grid, cell_words
from sim.design.model import Design, Goal, classified_part
from sim.engine.arrays import Bools, Floats


def watched_cells(design: Design) -> Grid:
    """Each weapon, or without weapons each table and DF, against each Toughness."""
    weapons = [weapon.name for weapon in classified_part(design).weapons]
    return classified_hits(design, {"weapon": weapons or None, "cool": 0})


class SideEffects:
    def __init__(self, design: Design, failing: Sequence[Goal]) -> None:
        self._cells, self._before = _chances(design)
        self._asked = np.zeros(len(self._cells), dtype=np.bool_)
        for goal in failing:
            self._asked |= self._asked_by(design, goal)

    def _asked_by(self, design: Design, goal: Goal) -> Bools:
        """The blows and Toughnesses at which the goal fails: every degree there is expected to
        move, since what one gains the others lose."""
        cells, values = goal_values(design, goal)
        if goal.over == "each":
            low, high = lenient_bounds(goal)
            cells = cells[(values < low) | (values > high)]
        keys = ["weapon", "toughness"] if "weapon" in cells else ["table", "df", "toughness"]
        failing = set(cells[keys].itertuples(index=False, name=None))
        watched = self._cells[keys].itertuples(index=False, name=None)
        return np.array([cell in failing for cell in watched])

    def largest(self, tuned: Design) -> SideEffect | None:
        cells, after = _chances(tuned)
        # Rounded, so that float noise never picks among equal changes.
        change = np.where(self._asked[:, None], 0, np.abs(after - self._before).round(12))
        at, degree = divmod(int(change.argmax()), len(DEGREES))
        if not change[at, degree]:
            return None
        shown = ["weapon", "toughness"] if "weapon" in cells else ["table", "df", "toughness"]
        old, new = float(self._before[at, degree]), float(after[at, degree])
        return SideEffect(cell_words(cells[shown].iloc[at].to_dict()), DEGREES[degree], old, new)


def _chances(design: Design) -> tuple[pd.DataFrame, Floats]:
    cells = watched_cells(design).frame()
    figures = hit_estimates(classified_part(design), cells)
    return cells, np.column_stack([figures.values(f"p_{name.lower()}") for name in DEGREES])
