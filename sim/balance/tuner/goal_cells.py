"""Classified goals, with their cells read once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sim._results import groups
from sim.design.cells import goal_cells
from sim.design.model import ClassifiedDesign, Design, Goal
from sim.engine.arrays import Ints


class Blow(NamedTuple):
    weapon: str | None  # None where the goal gives a table and a DF, which no edit moves
    table: str
    df: int


@dataclass(frozen=True, eq=False)
class GoalCells:
    """A goal's cells are each blow, at each location, against each Toughness and Cool."""

    goal: Goal
    blows: tuple[Blow, ...]
    locations: tuple[str | None, ...]  # None for a hit anywhere
    toughness: Ints
    cool: Ints  # paired with `toughness`

    @classmethod
    def of(cls, design: Design, goal: Goal) -> "GoalCells":
        cells = goal_cells(design, goal).frame()
        if "weapon" in cells:
            blows = [Blow(*key) for key, _ in groups(cells, Blow._fields)]
        else:
            blows = [Blow(None, *key) for key, _ in groups(cells, ("table", "df"))]
        locations = tuple(dict.fromkeys(cells["location"])) if "location" in cells else (None,)
        toughness, cool = np.array([key for key, _ in groups(cells, ("toughness", "cool"))]).T
        return cls(goal, tuple(blows), locations, toughness, cool)

    @property
    def places(self) -> tuple[str | None, ...]:
        """Every location that the goal looks at."""
        return self.locations if self.goal.versus is None else (*self.locations, self.goal.versus)


def uneven_places(part: ClassifiedDesign, targets: Sequence[GoalCells]) -> dict[str, Goal]:
    """The goals' locations whose rows differ in their ratings, each with a goal that names it."""
    locations = part.locations
    named = {place: t.goal for t in reversed(targets) for place in t.places if place is not None}
    return {
        place: goal
        for place, goal in named.items()
        if len({locations.rows[row].ratings for row in locations.rows_at(place)}) > 1
    }
