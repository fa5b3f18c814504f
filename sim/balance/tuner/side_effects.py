"""The largest thing that a fix changes without having been asked to."""

from collections.abc import Sequence

import numpy as np

from sim.balance.goals import goal_values, lenient_bounds
from sim.balance.shifts import Baseline
from sim.balance.tuner.result import SideEffect
from sim.classified.character import NO_ARMOR
from sim.classified.questions import SWEEP
from sim.design.model import Design, Goal, classified_part
from sim.engine.arrays import Bools
from sim.engine.grid import Grid
from sim.output.labels import cell_words


def _watched(design: Design) -> dict[str, object]:
    """Each weapon, or without weapons each table and DF, against each Toughness, unarmored."""
    return {"weapon": list(design.weapons) or None, "cool": 0}


def watched_cells(design: Design) -> Grid:
    return SWEEP.grid(classified_part(design), _watched(design))


def degree_chances(design: Design, effects: bool = False) -> Baseline:
    figures = [f"p_{degree}di" for degree in range(classified_part(design).rules.top + 1)]
    return Baseline(SWEEP, _watched(design), design, figures, effects=effects)


class SideEffects:
    def __init__(self, design: Design, failing: Sequence[Goal]) -> None:
        self._before = degree_chances(design, effects=True)
        self._grid = self._before.old.grid
        self._asked = np.zeros(self._grid.size, dtype=np.bool_)
        for goal in failing:
            if goal.system == "classified" and not goal.question.sampled:
                self._asked |= self._asked_by(design, goal)

    def _asked_by(self, design: Design, goal: Goal) -> Bools:
        """The blows and Toughnesses at which the goal fails without armor: every degree and
        effect there is expected to move, since what one gains the others lose."""
        grid, (low, high) = goal.grid(design), lenient_bounds(goal)
        values = goal_values(design, goal, grid)
        fails = (values < low) | (values > high) | (goal.over == "average")
        if "armor" in grid:
            fails &= grid["armor"] == NO_ARMOR
        failing = set(zip(*(grid[name][fails] for name in _keys(grid)), strict=True))
        watched = zip(*(self._grid[name] for name in _keys(grid)), strict=True)
        return np.array([cell in failing for cell in watched])

    def largest(self, tuned: Design) -> SideEffect | None:
        moved = self._before.shifts(tuned)
        moved = moved.of(*moved.figures, *moved.effects)
        if not (shift := moved.largest(among=~self._asked[moved.old.rows])):
            return None
        where = cell_words({name: shift.old_cell[name] for name in _keys(self._grid)})
        return SideEffect(
            where, shift.effect or SWEEP.figure(shift.figure).label, shift.old, shift.new
        )


def _keys(grid: Grid) -> list[str]:
    return ["weapon", "toughness"] if "weapon" in grid else ["table", "df", "toughness"]
