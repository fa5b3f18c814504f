"""Classified goals, with their cells read once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from sim.classified.character import NO_ARMOR
from sim.classified.injury import Target
from sim.classified.section import ClassifiedDesign
from sim.classified.sites import Site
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
    return goal.system == "classified" and goal.asks == "sweep"


def _firsts(grid: Grid, axes: Iterable[str]) -> list[int]:
    return [int(rows[0]) for _, rows in grid.groups(axes)]


def blows_of(grid: Grid, like: Grid | None = None) -> tuple[Blow, ...]:
    """One for each blow of `like`, a grid whose rows match this one's."""
    return tuple(
        Blow(cell.get("weapon"), cell["table"], cell["df"], cell.get("armor", NO_ARMOR))
        for cell in map(grid.cell, _firsts(like or grid, Blow._fields))
    )


def targets_of(grid: Grid, like: Grid | None = None) -> Target:
    """With a row for each."""
    firsts = _firsts(like or grid, (each.name for each in fields(Target)))
    return grid.records(Target)(np.array(firsts))


class Side(NamedTuple):
    """Cells: each blow, at each location, against each target."""

    blows: tuple[Blow, ...]
    locations: tuple[str | None, ...]  # None for a hit anywhere
    targets: Target  # with a row for each

    @classmethod
    def of(cls, grid: Grid, like: Grid) -> "Side":
        locations = (grid.cell(row).get("location") for row in _firsts(like, ["location"]))
        return cls(blows_of(grid, like), tuple(locations), targets_of(grid, like))

    @property
    def target_count(self) -> int:
        return np.size(self.targets.toughness)

    def rows(self, part: ClassifiedDesign) -> Sequence[int]:
        if None in self.locations:
            return range(len(part.locations.rows))
        return part.locations.rows_in(filter(None, self.locations))


@dataclass(frozen=True, eq=False)
class GoalCells:
    goal: Goal
    own: Side
    versus: Side | None  # what is subtracted from each of its own cells, in the same order

    @classmethod
    def of(cls, design: Design, goal: Goal) -> "GoalCells":
        grid = goal.grid(design)
        versus = Side.of(goal.versus_grid(design), grid) if goal.versus else None
        return cls(goal, Side.of(grid, grid), versus)

    @property
    def sides(self) -> tuple[Side, ...]:
        return (self.own, self.versus) if self.versus else (self.own,)

    @property
    def blows(self) -> list[Blow]:
        """Every blow that the goal looks at."""
        return [blow for side in self.sides for blow in side.blows]

    def rows(self, part: ClassifiedDesign) -> set[int]:
        """Every row that the goal looks at."""
        return {row for side in self.sides for row in side.rows(part)}


class Uneven(NamedTuple):
    goal: Goal
    what: str  # the rows differ in


def uneven_places(part: ClassifiedDesign, goals: Sequence[GoalCells]) -> dict[str, Uneven]:
    """The goals' locations whose rows differ, each with the first goal to which they do."""
    return {
        place: Uneven(cells.goal, what)
        for cells in reversed(goals)
        for side in cells.sides
        for place in filter(None, side.locations)
        if (what := next(_differences(part, side, place), ""))
    }


def _differences(part: ClassifiedDesign, side: Side, place: str) -> Iterator[str]:
    rows = part.locations.rows_at(place)
    if len({part.locations.rows[row].ratings for row in rows}) > 1:
        yield "their ratings"
    for table, armor in dict.fromkeys(blow.column for blow in side.blows):
        for what in Site.by_row(part, table, armor).for_one_hit().at(rows).differences():
            yield f"their points of the armor {quote(armor)}" if what == "armor" else what
