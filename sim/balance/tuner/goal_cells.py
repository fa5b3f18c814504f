"""Classified goals, with their cells read once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from sim.classified.character import NO_ARMOR
from sim.classified.injury import Target
from sim.classified.section import ClassifiedDesign
from sim.core.text import quote
from sim.design.model import Design, Goal
from sim.engine.grid import Grid


class Column(NamedTuple):
    """A table's ratings, under one armor."""

    table: str
    armor: str


class Blow(NamedTuple):
    weapon: str | None  # None where the goal gives a table and a DF, which no edit moves
    table: str
    df: int
    armor: str  # that it meets

    @property
    def column(self) -> Column:
        return Column(self.table, self.armor)


def in_programme(goal: Goal) -> bool:
    """Whether the integer programme can hold it."""
    one_hit = goal.system == "classified" and goal.asks == "sweep"
    return one_hit and all(axis == "location" for axis, _ in goal.versus)


def blows_of(grid: Grid) -> tuple[Blow, ...]:
    return tuple(
        Blow(cell.get("weapon"), cell["table"], cell["df"], cell.get("armor", NO_ARMOR))
        for cell, _ in grid.groups(Blow._fields)
    )


def targets_of(grid: Grid) -> Target:
    """With a row for each."""
    firsts = [rows[0] for _, rows in grid.groups(each.name for each in fields(Target))]
    return grid.records(Target)(np.array(firsts))


@dataclass(frozen=True, eq=False)
class GoalCells:
    """A goal's cells are each blow, at each location, against each target."""

    goal: Goal
    blows: tuple[Blow, ...]
    locations: tuple[str | None, ...]  # None for a hit anywhere
    targets: Target  # with a row for each
    versus: str | None

    @classmethod
    def of(cls, design: Design, goal: Goal) -> "GoalCells":
        grid = goal.grid(design)
        locations = (cell.get("location") for cell, _ in grid.groups(["location"]))
        versus = goal.versus_grid(design).cell(0)["location"] if goal.versus else None
        return cls(goal, blows_of(grid), tuple(locations), targets_of(grid), versus)

    @property
    def target_count(self) -> int:
        return np.size(self.targets.toughness)

    @property
    def places(self) -> tuple[str | None, ...]:
        """Every location that the goal looks at."""
        return self.locations if self.versus is None else (*self.locations, self.versus)

    def rows(self, part: ClassifiedDesign) -> Sequence[int]:
        """Every row that the goal looks at."""
        if None in self.places:
            return range(len(part.locations.rows))
        return part.locations.rows_in(place for place in self.places if place is not None)


class Uneven(NamedTuple):
    goal: Goal
    what: str  # the rows differ in


def uneven_places(part: ClassifiedDesign, goals: Sequence[GoalCells]) -> dict[str, Uneven]:
    """The goals' locations whose rows differ, each with the first goal to which they do."""
    return {
        place: Uneven(cells.goal, what)
        for cells in reversed(goals)
        for place in filter(None, cells.places)
        if (what := next(_differences(part, cells, place), ""))
    }


def _differences(part: ClassifiedDesign, cells: GoalCells, place: str) -> Iterator[str]:
    rows = part.locations.rows_at(place)
    if len({part.locations.rows[row].ratings for row in rows}) > 1:
        yield "their ratings"
    for armor in dict.fromkeys(blow.armor for blow in cells.blows):
        if np.ptp(part.armor_points(armor)[rows]):
            yield f"their points of the armor {quote(armor)}"
