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
from sim.design.model import Design, Goal, classified_part
from sim.engine.grid import Cell, Grid


class ArmoredTable(NamedTuple):
    """A table's ratings, under one armor, and with one effect to count."""

    table: str
    armor: str
    effect: str | None


class GoalBlow(NamedTuple):
    weapon: str | None  # None where the goal gives a table and a DF, which no edit moves
    table: str
    df: int
    armor: str  # that it meets
    effect: str | None  # that is counted

    @property
    def column(self) -> ArmoredTable:
        return ArmoredTable(self.table, self.armor, self.effect)


def in_programme(goal: Goal) -> bool:
    """Whether the integer programme can hold it."""
    return goal.system == "classified" and goal.asks == "sweep"


def _firsts(grid: Grid, axes: Iterable[str]) -> list[int]:
    return [int(rows[0]) for _, rows in grid.groups(axes)]


def blows_of(grid: Grid, like: Grid | None = None) -> tuple[GoalBlow, ...]:
    """One for each blow of `like`, a grid whose rows match this one's."""
    cells = map(grid.cell, _firsts(like or grid, GoalBlow._fields))
    left_out: Cell = {"weapon": None, "armor": NO_ARMOR, "effect": None}
    return tuple(GoalBlow(*((left_out | cell)[x] for x in GoalBlow._fields)) for cell in cells)


def targets_of(grid: Grid, like: Grid | None = None) -> Target:
    """With a row for each."""
    firsts = _firsts(like or grid, (each.name for each in fields(Target)))
    return grid.records(Target)(np.array(firsts))


class CellSet(NamedTuple):
    """Cells: each blow, at each location, against each target."""

    blows: tuple[GoalBlow, ...]
    locations: tuple[str | None, ...]  # None for a hit anywhere
    targets: Target  # with a row for each

    @classmethod
    def of(cls, grid: Grid, like: Grid) -> "CellSet":
        locations = (grid.cell(row).get("location") for row in _firsts(like, ["location"]))
        return cls(blows_of(grid, like), tuple(locations), targets_of(grid, like))

    @property
    def target_count(self) -> int:
        return np.size(self.targets.toughness)

    def rows(self, part: ClassifiedDesign) -> Sequence[int]:
        return sorted({row for place in self.locations for row in part.locations.weights(place)})


@dataclass(frozen=True, eq=False)
class GoalCells:
    goal: Goal
    own: CellSet
    versus: CellSet | None  # what is subtracted from each of its own cells, in the same order

    @classmethod
    def of(cls, design: Design, goal: Goal) -> "GoalCells":
        grid = goal.grid(design)
        versus = CellSet.of(goal.versus_grid(design), grid) if goal.versus else None
        return cls(goal, CellSet.of(grid, grid), versus)

    @property
    def sides(self) -> tuple[CellSet, ...]:
        return (self.own, self.versus) if self.versus else (self.own,)

    @property
    def blows(self) -> list[GoalBlow]:
        """Every blow that the goal looks at."""
        return [blow for side in self.sides for blow in side.blows]

    def rows(self, part: ClassifiedDesign) -> set[int]:
        """Every row that the goal looks at."""
        return {row for side in self.sides for row in side.rows(part)}


def range_faults(design: Design, goals: Sequence[Goal]) -> list[str]:
    """Why faces can't be moved between rows, to meet these goals."""
    part = classified_part(design)
    if not (die := part.locations.die).single:
        reason = "its rolls skip numbers" if die.as_digits else "its rolls aren't equally likely"
        return [
            f"ranges can't be tuned on {die.words}, since {reason} and the tuner only moves the "
            "faces of one die between rows; leave ranges out"
        ]
    faults = {  # each with the first goal that has it
        place: f"ranges can't be tuned against the goal {quote(goal.name)}, since the rows of "
        f"{quote(place)} differ in {what}; leave ranges out, or have the goal name one row, "
        "which needs a name of its own"
        for goal in reversed(goals)
        if in_programme(goal)
        for side in GoalCells.of(design, goal).sides
        for place in filter(None, side.locations)
        if (what := next(_differences(part, side, place), ""))
    }
    return list(faults.values())


def _differences(part: ClassifiedDesign, side: CellSet, place: str) -> Iterator[str]:
    rows = list(part.locations.weights(place))
    if len({part.locations.rows[row].ratings for row in rows}) > 1:
        yield "their ratings"
    for table, armor, effect in dict.fromkeys(blow.column for blow in side.blows):
        for what in Site.by_row(part, table, armor, effect).for_one_hit().at(rows).differences():
            points = f"their points of the armor {quote(armor)}"
            yield {"armor": points, "counted": "their effects"}.get(what, what)
