"""A grid of cells: every combination of its axes, counted before it is built."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from sim.core import limits
from sim.core.errors import Faults, InputError, notice
from sim.core.text import count, listing, percent
from sim.engine.arrays import Array

Value = TypeVar("Value")
Columns = Mapping[str, Sequence[Any] | Array]


@dataclass(frozen=True)
class Dimension:
    """Columns that vary together, such as a weapon with its table and DF."""

    name: str
    size: int
    columns: Callable[[], Columns]

    @classmethod
    def of(cls, **columns: Sequence[Any]) -> "Dimension":
        name, values = next(iter(columns.items()))
        return cls(name, len(values), lambda: columns)


@dataclass(frozen=True)
class Grid:
    dimensions: tuple[Dimension, ...]
    left_out: int = 0  # cells with more resistant than total defense

    def __post_init__(self) -> None:
        if self.size > limits.CELLS:
            sizes = " × ".join(f"{d.size:,} {d.name}" for d in self.dimensions if d.size > 1)
            raise InputError(
                f"a grid of {self.size:,} cells ({sizes}) is past the limit of {limits.CELLS:,}"
            )

    @property
    def size(self) -> int:
        return math.prod(dimension.size for dimension in self.dimensions)

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.columns(), copy=False)

    def columns(self) -> dict[str, Any]:
        """An array for each axis, with an entry a cell. The first axis changes slowest."""
        if self.left_out:
            notice(
                f"left out {count(self.left_out, 'cell')} with more resistant than total defense"
            )
        columns, inner, cells = {}, self.size, np.arange(self.size)
        for dimension in self.dimensions:
            inner //= dimension.size
            position = cells // inner % dimension.size
            for name, values in dimension.columns().items():
                columns[name] = _column(name, values).take(position)
        return columns

    def only_cell(self) -> dict[str, Any]:
        if several := [dimension.name for dimension in self.dimensions if dimension.size > 1]:
            raise InputError(f"this takes one cell, so give one {listing(several, 'and one')}")
        return {name: values[0] for d in self.dimensions for name, values in d.columns().items()}


def _column(name: str, values: Sequence[Any] | Array) -> Any:
    if name == "dc":  # an attack may have none
        return pd.array(list(values), dtype="Int64")
    return np.array(values, dtype=object if isinstance(values[0], str) else None)


class AxisReader:
    """Reads the axes that were asked for, and gathers the faults of them all."""

    def __init__(self, asked: Mapping[str, object]) -> None:
        self.asked = {name: axis for name, axis in asked.items() if axis is not None}
        self.faults = Faults()

    def read(
        self, name: str, read: Callable[[object], tuple[Value, ...]], default: object = None
    ) -> tuple[Value, ...]:
        with self.faults.at(name):
            return read(self.asked.get(name, default))
        return ()

    def chosen_over(self, name: str, others: Sequence[str]) -> bool:
        """Whether `name` was given, which takes the place of the others."""
        if name in self.asked and (both := [other for other in others if other in self.asked]):
            self.faults.add(f"{name}: takes the place of {listing(both)}; give one or the other")
        return name in self.asked

    def grid(self, dimensions: Sequence[Dimension], left_out: int = 0) -> Grid:
        self.faults.raise_any()
        return Grid(tuple(dimensions), left_out)


_WORDING = {
    "weapon": "{}",
    "table": "{}",
    "df": "DF {}",
    "toughness": "Toughness {}",
    "cool": "Cool {}",
    "location": "{}",
    "edition": "{}",
    "attack": "{}",
    "kind": "{}",
    "target": "against {}",
    "defense": "defense {}",
    "resistant": "resistant {}",
    "con": "CON {}",
    "stun": "STUN {}",
    "body": "BODY {}",
    "cool_pool": "{} Cool",
    "policy": "{}",
    "down_at": "down at {}DI",
    "within": "within {} attacks",
    "a": "{}",
    "b": "against {}",
}


def cell_words(cell: Mapping[Any, Any]) -> str:
    """A cell's axes in words: "pistol (lethal, DF 6), Toughness 5, Cool 0"."""
    words = {name: form.format(cell[name]) for name, form in _WORDING.items() if name in cell}
    if "weapon" in words and "table" in words and "df" in words:
        words["weapon"] += f" ({words.pop('table')}, {words.pop('df')})"
    if "attack" in words:
        words.pop("kind", None)
    if "resistant_share" in cell and "resistant" not in cell:
        words["resistant"] = f"{percent(cell['resistant_share'])} resistant"
    if "hit_chance" in cell:
        words["hit_chance"] = f"{percent(cell['hit_chance'])} to hit"
    return ", ".join(words.values())
