"""Classified goals, with their cells read once."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from sim.classified.injury import Target
from sim.classified.section import ClassifiedDesign
from sim.design.model import Design, Goal


class Blow(NamedTuple):
    weapon: str | None  # None where the goal gives a table and a DF, which no edit moves
    table: str
    df: int


@dataclass(frozen=True, eq=False)
class GoalCells:
    """A goal's cells are each blow, at each location, against each target."""

    goal: Goal
    blows: tuple[Blow, ...]
    locations: tuple[str | None, ...]  # None for a hit anywhere
    targets: Target  # with a row for each

    @classmethod
    def of(cls, design: Design, goal: Goal) -> "GoalCells":
        grid = goal.grid(design)
        blows = (
            Blow(cell.get("weapon"), cell["table"], cell["df"])
            for cell, _ in grid.groups(Blow._fields)
        )
        locations = (cell.get("location") for cell, _ in grid.groups(["location"]))
        firsts = [rows[0] for _, rows in grid.groups(each.name for each in fields(Target))]
        return cls(goal, tuple(blows), tuple(locations), grid.records(Target)(np.array(firsts)))

    @property
    def target_count(self) -> int:
        return np.size(self.targets.toughness)

    @property
    def places(self) -> tuple[str | None, ...]:
        """Every location that the goal looks at."""
        return self.locations if self.goal.versus is None else (*self.locations, self.goal.versus)


def uneven_places(part: ClassifiedDesign, goals: Sequence[GoalCells]) -> dict[str, Goal]:
    """The goals' locations whose rows differ in their ratings, each with a goal that names it."""
    locations = part.locations
    named = {place: each.goal for each in reversed(goals) for place in each.places if place}
    return {
        place: goal
        for place, goal in named.items()
        if len({locations.rows[row].ratings for row in locations.rows_at(place)}) > 1
    }
