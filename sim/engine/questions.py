"""A question: its axes, its figures, and how they are worked out."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from sim.core.errors import Faults, InputError
from sim.core.listener import check_cancelled, each_notice_once, notice, progress, step
from sim.core.text import count, listing
from sim.engine.arrays import Array
from sim.engine.estimates import Estimates, Figure
from sim.engine.grid import Axis, Cell, Dimension, Grid, check_product
from sim.engine.lists import reusable
from sim.engine.sampling import Sampling

AxisValues = Mapping[str, tuple[Any, ...]]  # of each axis in force


@dataclass(frozen=True)
class Question:
    """The commands, goals, labels, plots and comparisons all read these.

    A `part` is the game's own part of a design.
    """

    system: str
    name: str
    asks: str
    example: str  # of its command
    axes: tuple[Axis, ...]  # in the order of a result's columns
    figures: tuple[Figure, ...]  # all that any design can have
    plotted: tuple[str, ...]  # the figures that a plot shows, the first for choice
    answer: Callable[[Any, Grid, Estimates, Sampling | None], None]  # exact with no Sampling
    together: Callable[[Any, AxisValues], Iterable[Dimension]]  # the axes that don't vary alone
    left_out: str = ""  # which combinations of the axes make no cell, if that needs a notice
    top_level: bool = False  # its command is `hitlab fight`, and not `hitlab fight hero`
    sampled: bool = False  # it has no exact answer
    inputs: Mapping[str, str] = field(default_factory=dict)  # help, for keywords that are no axes

    def figure(self, name: str) -> Figure:
        return next(figure for figure in self.figures if figure.name == name)

    def figures_of(self, part: Any, axes: Iterable[str] = ()) -> tuple[Figure, ...]:
        """Of a result with these axes."""
        having = [it for it in self.figures if it.needs in ("", *axes)]
        return tuple(it for it in having if it.applies(part) and not it.repeats(part))

    def grid(self, part: Any, asked: Mapping[str, object]) -> Grid:
        return self._grid(part, self._read(part, asked))

    def grid_with(
        self, part: Any, asked: Mapping[str, object], instead: Mapping[str, object]
    ) -> Grid:
        """The cells of `grid`, row for row, but all with one other value on some axes."""
        own, faults = self._read(part, asked), Faults()
        values = dict(own)
        for axis in (axis for axis in self.axes if axis.name in instead):
            with faults.at(axis.name):
                value = axis.value(part, instead[axis.name])
                for other in self.axes:
                    if axis.name in other.replaces and other.name in values:
                        raise InputError(
                            f"follows from {other.name}; name another {other.name} in its place"
                        )
                # As often as the values that it stands for, so that the rows match.
                replaced = (values.pop(name, [0]) for name in (axis.name, *axis.replaces))
                values[axis.name] = (value,) * math.prod(map(len, replaced))
        faults.raise_any()
        first, second = self._grid(part, own), self._grid(part, values)
        uneven = (
            each
            for grid, given in ((first, own), (second, values))
            for each in grid.dimensions
            if not instead.keys().isdisjoint(each.axes)
            and len(each.axes) * each.size > 1
            and each.size != math.prod(len(given.get(name, ())) for name in each.axes)
        )
        if (found := next(uneven, None)) or first.size != second.size:
            axes = listing(found.axes if found else instead)
            raise InputError(f"some cells would have no partner; give one cell's worth of {axes}")
        return second

    def _grid(self, part: Any, values: AxisValues) -> Grid:
        joint = {name: each for each in self.together(part, values) for name in each.axes}
        dimensions = {}
        for axis in self.axes:
            if axis.name in joint or axis.name in values:
                dimension = joint.get(axis.name) or Dimension.of(**{axis.name: values[axis.name]})
                dimensions[dimension.axes] = dimension
        grid = Grid(self.axes, list(dimensions.values()), math.prod(map(len, values.values())))
        self.check_size(grid.sizes)
        return grid

    def check_size(self, sizes: Mapping[str, int]) -> None:
        in_design = [axis.name for axis in self.axes if callable(axis.default)]
        check_product(sizes, in_design=in_design, section=self.system)

    def _read(self, part: Any, asked: Mapping[str, object]) -> AxisValues:
        """The values of each axis that was asked for or has a default, or all their faults."""
        given = {name: value for name, value in asked.items() if value is not None}
        replaced = {name for axis in self.axes if axis.name in given for name in axis.replaces}
        faults, values = Faults(), {}
        for axis in self.axes:
            if axis.name in given and (both := [name for name in axis.replaces if name in given]):
                faults.add(
                    f"takes the place of {listing(both)}; give one or the other", at=axis.name
                )
            default = axis.default(part) if callable(axis.default) else axis.default
            value = given.get(axis.name, default)
            if axis.read and value is not None and axis.name not in replaced:
                with faults.at(axis.name):
                    values[axis.name] = axis.read(part, value)
        faults.raise_any()
        return values

    def note_left_out(self, grid: Grid, times: int = 1) -> None:
        if self.left_out and grid.combinations > grid.size:
            cells = (grid.combinations - grid.size) * times
            notice(f"left out {count(cells, 'cell')} {self.left_out}")


def parts_and_grids(
    question: Question, changes: Grid, part_with: Callable[[Cell], Any], asked: Mapping[str, object]
) -> tuple[list[Any], list[Grid]]:
    """One of each for each cell of `changes`, which says how the design differs."""
    asked = {axis.name: reusable(asked.get(axis.name)) for axis in question.axes}
    parts, grids = [], []
    for change in map(changes.cell, range(changes.size)):
        check_cancelled()
        parts.append(part_with(change))
        # A switch may be an axis's default, and then a change of it is that axis's value.
        grids.append(question.grid(parts[-1], asked | change))
        if len(grids) == 1:
            question.check_size(changes.sizes | grids[0].sizes | changes.sizes)
    return parts, grids


@each_notice_once()
def ask(
    question: Question,
    changes: Grid,
    part_with: Callable[[Cell], Any],
    asked: Mapping[str, object],
    sampling: Sampling | None,
) -> pd.DataFrame:
    """The question's cells, once for each cell of `changes`."""
    parts, grids = parts_and_grids(question, changes, part_with, asked)
    question.note_left_out(grids[0], len(parts))
    sizes = [grid.size for grid in grids]  # which differ where a change adds an attack
    shown = {figure.name for part in parts for figure in question.figures_of(part, grids[0])}
    figures = [figure for figure in question.figures if figure.name in shown]
    estimates = Estimates.empty(figures, sum(sizes))
    if len(parts) == 1:
        question.answer(parts[0], grids[0], estimates, sampling)
        cells = {name: grids[0][name] for name in grids[0]}
    else:
        _answer_each(question, parts, grids, estimates, sampling)
        cells = _joined(question, grids)
        if len(set(sizes)) == 1:
            _note_idle(changes, estimates)
    columns: dict[str, Any] = {name: changes[name].repeat(sizes) for name in changes} | cells
    for axis in question.axes:
        if axis.gaps or (axis.may_be_empty and columns[axis.name].dtype == object):
            columns[axis.name] = pd.array(columns[axis.name], dtype="Int64")
    method = {"method": "sampled" if sampling else "exact", "trials": estimates.trials}
    columns |= estimates.columns(last=False) | method | estimates.columns(last=True)
    return pd.DataFrame(columns, copy=False)


def _answer_each(
    question: Question,
    parts: Sequence[Any],
    grids: Sequence[Grid],
    estimates: Estimates,
    sampling: Sampling | None,
) -> None:
    start = 0
    with progress("Trying each change", len(parts)):
        for part, grid in zip(parts, grids, strict=True):
            with step():
                rows, start = slice(start, start + grid.size), start + grid.size
                own = estimates.of(rows, question.figures_of(part, grid))
                question.answer(part, grid, own, sampling)


def _joined(question: Question, grids: Sequence[Grid]) -> dict[str, Array]:
    """The grids' columns, end to end. One that some lack, such as `hardened`, is 0 there."""
    names = [axis.name for axis in question.axes if any(axis.name in grid for grid in grids)]
    return {
        name: np.concatenate([it[name] if name in it else np.zeros(it.size, int) for it in grids])
        for name in names
    }


def note_unseen(grid: Grid, estimates: Estimates) -> None:
    """Of a sampled sweep."""
    if not estimates.trials.all():
        missed = dict.fromkeys(grid["location"][estimates.trials == 0])
        notice(f"no roll landed on {listing(missed)}, so figures are empty; use more trials")


def _note_idle(changes: Grid, estimates: Estimates) -> None:
    """Rows share their dice, so a change that the question never looks at moves no digit."""
    shape = (*changes.sizes.values(), -1)
    figures = [numbers[0].reshape(shape) for numbers in estimates.numbers.values()]
    for place, (name, size) in enumerate(changes.sizes.items()):
        along = (np.moveaxis(figure, place, 0) for figure in figures)
        if size > 1 and all(np.array_equal(f[1:], f[:-1], equal_nan=True) for f in along):
            notice(
                f"no figure changes with {name}: these cells may not use that rule, weapon, "
                "location, effect or character"
            )
