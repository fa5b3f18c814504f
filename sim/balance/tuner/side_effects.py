"""The largest thing that a fix changes without having been asked to."""

from collections.abc import Sequence

import numpy as np

from sim.balance.goals import goal_values, lenient_bounds
from sim.balance.tuner.result import SideEffect
from sim.classified.character import NO_ARMOR
from sim.classified.injury import DEGREES
from sim.classified.questions import SWEEP
from sim.design.model import Design, Goal, classified_part
from sim.engine.arrays import Bools, Floats
from sim.engine.grid import Grid
from sim.output.labels import cell_words


def watched_cells(design: Design) -> Grid:
    """Each weapon, or without weapons each table and DF, against each Toughness, unarmored."""
    return SWEEP.grid(classified_part(design), {"weapon": list(design.weapons) or None, "cool": 0})


class SideEffects:
    def __init__(self, design: Design, failing: Sequence[Goal]) -> None:
        self._grid, self._before = watched_cells(design), degree_chances(design)
        self._asked = np.zeros(self._grid.size, dtype=np.bool_)
        for goal in failing:
            if goal.system == "classified" and not goal.question.sampled:
                self._asked |= self._asked_by(design, goal)

    def _asked_by(self, design: Design, goal: Goal) -> Bools:
        """The blows and Toughnesses at which the goal fails without armor: every degree there
        is expected to move, since what one gains the others lose."""
        grid, (low, high) = goal.grid(design), lenient_bounds(goal)
        values = goal_values(design, goal, grid)
        fails = (values < low) | (values > high) | (goal.over == "average")
        if "armor" in grid:
            fails &= grid["armor"] == NO_ARMOR
        failing = set(zip(*(grid[name][fails] for name in _keys(grid)), strict=True))
        watched = zip(*(self._grid[name] for name in _keys(grid)), strict=True)
        return np.array([cell in failing for cell in watched])

    def largest(self, tuned: Design) -> SideEffect | None:
        after = degree_chances(tuned)
        # Rounded, so that float noise never picks among equal changes.
        change = np.where(self._asked[:, None], 0, np.abs(after - self._before).round(12))
        at, degree = divmod(int(change.argmax()), change.shape[1])
        if not change[at, degree]:
            return None
        cell = self._grid.cell(at)
        where = cell_words({name: cell[name] for name in _keys(self._grid)})
        old, new = float(self._before[at, degree]), float(after[at, degree])
        return SideEffect(where, DEGREES[degree], old, new)


def _keys(grid: Grid) -> list[str]:
    return ["weapon", "toughness"] if "weapon" in grid else ["table", "df", "toughness"]


def degree_chances(design: Design) -> Floats:
    part = classified_part(design)
    figures = [f"p_{degree}di" for degree in range(part.rules.top + 1)]
    chances = SWEEP.exactly(part, watched_cells(design), figures)
    return np.column_stack(list(chances.values()))
