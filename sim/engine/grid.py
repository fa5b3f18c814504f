"""Axes, and the grid of cells that they make: counted before it is built."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from sim.core import limits
from sim.core.errors import Fault, InputError
from sim.core.listener import check_cancelled
from sim.core.text import Names, listing, quote
from sim.core.toml import spell
from sim.engine import lists
from sim.engine.arrays import Array, Ints

Record = TypeVar("Record")
Cell = dict[str, Any]
Columns = Mapping[str, Sequence[Any]]
Reader = Callable[[Any, object], tuple[Any, ...]]  # takes the game's part of a design


@dataclass(frozen=True)
class Axis:
    """Something that a question varies: a flag, a keyword, a goal's key and a result's column."""

    name: str
    label: str  # as a heading
    words: str = "{}"  # in a sentence
    help: str = ""
    read: Reader | None = None  # None for a column that only follows from other axes
    default: Any = None  # or a function of the design's part; with none, no column unless asked
    goal_default: Any = None
    replaces: tuple[str, ...] = ()  # axes whose values follow from this one's
    brackets: bool = False  # a sentence gives those in brackets after it
    said_by: str = ""  # an axis beside which a sentence leaves this one out
    mark: str = ""  # ends a value whose rules were changed, as in "5e+house"
    share: bool = False  # shown as a percentage
    gaps: bool = False  # whole numbers, which some cells lack
    may_be_empty: bool = False  # likewise, but a result in which none does has plain numbers
    x_rank: float = math.inf  # of the numbers that vary, a plot runs along the lowest
    figure: str = ""  # what a plot along it shows, if not the question's first choice
    applies: Callable[[Any], bool] = lambda part: True  # whether a design's rules have it
    read_one: Callable[[Any, object], Any] | None = None  # where "all" is then one value
    only_counts: bool = False  # it says what to count, and changes nothing that happens

    def values(self, part: Any, asked: object) -> tuple[Any, ...]:
        assert self.read
        return self.read(part, asked)

    def value(self, part: Any, asked: object) -> Any:
        if self.read_one:
            return self.read_one(part, asked)
        value, *more = self.values(part, asked)
        if more:
            raise InputError(f"expected one value, not {quote(asked)}")
        return value


def numbers(least: int, most: int) -> Reader:
    return lambda part, asked: lists.numbers(asked, least, most)


def names(known: Callable[[Any], Names]) -> Reader:
    return lambda part, asked: lists.names(asked, known(part))


@dataclass(frozen=True)
class Dimension:
    """Columns that vary together, such as a weapon with its table and DF."""

    axes: tuple[str, ...]  # those that were asked for
    size: int
    columns: Callable[[], Columns]

    @classmethod
    def of(cls, **columns: Sequence[Any]) -> "Dimension":
        name, values = next(iter(columns.items()))
        return cls((name,), len(values), lambda: columns)


def as_columns(rows: Iterable[Cell]) -> Columns:
    columns: dict[str, list[Any]] = defaultdict(list)
    for row in rows:
        check_cancelled()
        for name, value in row.items():
            columns[name].append(value)
    return columns


def check_product(
    sizes: Mapping[str, int],
    limit: int = limits.CELLS,
    noun: str = "cells",
    in_design: Collection[str] = (),
    section: str = "",
) -> None:
    """The axes `in_design` have their defaults in that `section` of the design file."""
    if (size := math.prod(sizes.values())) <= limit:
        return
    sizes = {name: each for name, each in sizes.items() if each > 1}
    product = " × ".join(f"{each:,} {name}" for name, each in sizes.items())
    names = sorted(sizes, key=lambda name: -sizes[name])
    # The design's own are named too, since `audit`, `compare` and `report` have no flag for any.
    alone = [it for it in names if size // sizes[it] <= limit and it in (names[0], *in_design)]
    fix = listing(alone, "or") or f"several of {listing(names)}"
    fault = Fault(
        f"a grid of {size:,} {noun} ({product}) is past the limit of {limit:,}; narrow {fix}"
    )
    if own := [name for name in alone or names if name in in_design]:
        fault = fault.advising(" ", f"(unless you give {listing(own, 'or')}, the design does, ")
        fault = fault.ending(f"under [{section}])", "under Design)")
    raise InputError(fault)


def for_result(value: Any) -> Any:
    """A cell holds a game's own records, such as attacks. A result holds them as text."""
    if isinstance(value, tuple):
        return spell(tuple(map(for_result, value)))
    return value if value is None or isinstance(value, int | float) else str(value)


def from_cell(record: type[Record], cell: Mapping[str, Any]) -> Record:
    """A dataclass, with each field that the cell has an axis for."""
    known: Any = record
    return record(**{each.name: cell[each.name] for each in fields(known) if each.name in cell})


class Grid:
    """Every combination of some dimensions. The first changes slowest."""

    def __init__(
        self, axes: Sequence[Axis], dimensions: Sequence[Dimension], combinations: int = 0
    ) -> None:
        self.axes, self.dimensions = axes, dimensions
        self.combinations = combinations  # of the axes' values, some of which may make no cell
        self.sizes = {" and ".join(each.axes): each.size for each in dimensions}
        self.size = math.prod(each.size for each in dimensions)

    @cached_property
    def _columns(self) -> dict[str, tuple[Sequence[Any], int]]:
        """Each column's values, and how many cells in a row have each. In the axes' order."""
        found: dict[str, tuple[Sequence[Any], int]] = {}
        repeats = self.size
        for dimension in self.dimensions:
            repeats //= dimension.size
            for name, values in dimension.columns().items():
                found[name] = values, repeats if dimension.size > 1 else self.size
        return {axis.name: found[axis.name] for axis in self.axes if axis.name in found}

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def _spread(self, values: Array, repeats: int) -> Array:
        cycle = values.repeat(repeats)
        return cycle if len(cycle) == self.size else np.tile(cycle, self.size // len(cycle))

    def __getitem__(self, name: str) -> Array:
        """A column as a result holds it."""
        check_cancelled()
        values, repeats = self._columns[name]
        values = [for_result(value) for value in values]
        return self._spread(np.array(values, object if type(values[0]) is str else None), repeats)

    def cell(self, row: int) -> Cell:
        columns = self._columns.items()
        return {name: values[row // repeats % len(values)] for name, (values, repeats) in columns}

    def distinct(self, name: str) -> list[Any]:
        """A column's values, each once, as a cell holds them."""
        return list(dict.fromkeys(self._columns[name][0]))

    def only_cell(self) -> Cell:
        if several := [name for name, size in self.sizes.items() if size > 1]:
            raise InputError(f"this takes one cell, so give one {listing(several, 'and one')}")
        return self.cell(0)

    def records(self, record: type[Record]) -> Callable[[Ints], Record]:
        """Gives `from_cell` for many rows at once: each field is an array with a row for each."""
        known: Any = record
        columns = {each.name: self[each.name] for each in fields(known) if each.name in self}
        return lambda rows: record(**{name: column[rows, None] for name, column in columns.items()})

    def groups(self, names: Iterable[str]) -> Iterator[tuple[Cell, Ints]]:
        """The rows that agree in these columns, with the first of those cells."""
        group = np.zeros(self.size, dtype=np.int64)
        for values, repeats in (self._columns[name] for name in names if name in self):
            code_of = {value: code for code, value in enumerate(dict.fromkeys(values))}
            if len(code_of) > 1:
                codes = self._spread(np.array([code_of[value] for value in values]), repeats)
                group = pd.factorize(group * len(code_of) + codes)[0]
        order = np.argsort(group, kind="stable")
        ends = np.bincount(group).cumsum().tolist()
        for start, end in zip([0, *ends], ends, strict=False):
            yield self.cell(int(order[start])), order[start:end]

    def only(self, rows: Ints) -> "Grid":
        """Just these cells."""
        cells = [self.cell(row) for row in rows.tolist()]
        return Grid(self.axes, [Dimension(tuple(self), len(cells), lambda: as_columns(cells))])
