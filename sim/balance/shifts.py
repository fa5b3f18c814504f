"""What moved between two designs, in any question's cells and figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from sim.core.text import fold
from sim.design.games import GAMES
from sim.design.model import Design, game_part
from sim.engine.arrays import Array, Bools, Floats, Ints
from sim.engine.estimates import Estimates, is_chance
from sim.engine.grid import Cell, Grid
from sim.engine.questions import Question
from sim.engine.sampling import Sampling
from sim.output.labels import FIGURES

DIGITS = 12  # past these, a difference between figures is float noise


class Shift(NamedTuple):
    """One figure in one cell, under two designs."""

    old_cell: Cell
    cell: Cell  # as the new design has it, which may give a weapon another DF
    figure: str
    old: float
    new: float
    change: float
    beyond_noise: bool  # it moved, and if it is sampled, the two intervals don't meet


@dataclass(frozen=True)
class Measured:
    """One design's figures, in some rows of its grid."""

    grid: Grid
    rows: Ints
    numbers: Mapping[str, Floats]  # as in Estimates

    def only(self, rows: Ints) -> "Measured":
        numbers = {name: each[:, rows] for name, each in self.numbers.items()}
        return Measured(self.grid, self.rows[rows], numbers)

    def axis(self, name: str) -> Array:
        return self.grid[name][self.rows]

    def cell(self, row: int) -> Cell:
        return self.grid.cell(int(self.rows[row]))

    def values(self, figure: str) -> Floats:
        return np.asarray(self.numbers[figure][0])


@dataclass(frozen=True)
class Shifts:
    """A row for each cell that both designs have. A row's shift is its most-moved figure's."""

    old: Measured
    new: Measured
    figures: Sequence[str]  # of those that moved alike, the first is told of

    def of(self, *figures: str) -> "Shifts":
        return replace(self, figures=figures)

    @cached_property
    def _most_moved(self) -> tuple[Ints, Floats]:
        """Each row's place in `figures`, and that figure's change."""
        with np.errstate(invalid="ignore"):  # both may be endless
            changes = np.array([self.new.values(it) - self.old.values(it) for it in self.figures])
        changes[np.isnan(changes)] = 0
        changes = changes.round(DIGITS)
        places = np.abs(changes).argmax(axis=0)
        return places, changes[places, np.arange(len(places))]

    @property
    def sizes(self) -> Floats:
        return np.abs(self._most_moved[1])

    def at(self, row: int) -> Shift:
        places, changes = self._most_moved
        figure, change = self.figures[places[row]], float(changes[row])
        old, old_low, old_high = self.old.numbers[figure][:, row].tolist()
        new, low, high = self.new.numbers[figure][:, row].tolist()
        apart = bool(change) and (low > old_high or high < old_low)
        return Shift(self.old.cell(row), self.new.cell(row), figure, old, new, change, apart)

    def largest(self, *ties: Array, among: Bools | bool = True) -> Shift | None:
        """None if nothing moved. Of equal shifts, that with the least of each of `ties` in turn."""
        sizes = np.where(among, self.sizes, 0)
        return self.at(int(np.lexsort((*ties[::-1], -sizes))[0])) if sizes.any() else None


class Baseline:
    """The old design's side of `shifts`, worked once for any number of new designs."""

    def __init__(
        self,
        question: Question,
        cells: Mapping[str, object],
        old: Design,
        figures: Sequence[str] = (),
        sampling: Sampling | None = None,
    ) -> None:
        self._question, self._cells, self._design = question, cells, old
        self._figures, self._sampling = figures, sampling
        self.old = self._measure(old, cells)

    def shifts(self, new: Design, instead: Mapping[str, object] | None = None) -> Shifts:
        instead = instead or {}
        was, now = self.old, self._measure(new, {**self._cells, **instead})
        switches = GAMES[self._question.system].switches
        # An axis that only says which rules are in force, as `edition` does, names no cell.
        rules = [axis.name for axis in self._question.axes if axis.mark or axis.name in switches]
        was, now = _paired(was, now, but=[*instead, *rules])
        lacking = np.broadcast_to(0.0, (3, len(now.rows)))
        zeros = dict.fromkeys((figure.name for figure in self._question.figures), lacking)
        was, now = (replace(each, numbers={**zeros, **each.numbers}) for each in (was, now))
        return Shifts(was, now, self._figures or self._chances(new))

    def _measure(self, design: Design, cells: Mapping[str, object]) -> Measured:
        question, part = self._question, game_part(design, self._question.system)
        grid = question.grid(part, cells)
        figures = [*map(question.figure, self._figures)] or [*question.figures]
        figures = [it for it in figures if it.applies(part) and it.needs in ("", *grid)]
        estimates = Estimates.empty(figures, grid.size)
        question.answer(part, grid, estimates, self._sampling)
        numbers = estimates.numbers
        if not self._sampling:  # an exact value is its own interval, so a third of the memory does
            numbers = {name: np.broadcast_to(x[0].copy(), x.shape) for name, x in numbers.items()}
        return Measured(grid, np.arange(grid.size), numbers)

    def _chances(self, new: Design) -> list[str]:
        question = self._question
        parts = [game_part(design, question.system) for design in (self._design, new)]
        shown = {it.name for part in parts for it in question.figures_of(part, self.old.grid)}
        chances = [it for it in question.figures if it.name in shown and is_chance(it.name)]
        # What one design lacks goes first: with a new 4DI, "3DI 100% → 0%" would read as milder.
        chances.sort(key=lambda figure: (all(map(figure.applies, parts)), figure.rank))
        return [figure.name for figure in chances]


def shifts(
    question: Question,
    cells: Mapping[str, object],
    old: Design,
    new: Design,
    figures: Sequence[str] = (),
    sampling: Sampling | None = None,
    instead: Mapping[str, object] | None = None,
) -> Shifts:
    """What moved in `cells`, which are the question's keywords.

    Each design reads them for itself, so "all" or a default may give cells that only one has,
    which are left out. `instead` gives some axes other values in the new design, one for one.
    A figure that a design lacks is 0 there. With no `figures`, all are measured, and the shifts
    are of the chances. With `sampling`, both designs have the same dice.
    """
    return Baseline(question, cells, old, figures, sampling).shifts(new, instead)


def _paired(old: Measured, new: Measured, but: Sequence[str]) -> tuple[Measured, Measured]:
    """The cells that agree in the axes that were asked for, in any letter case, row for row."""
    asked = [{name for it in each.grid.dimensions for name in it.axes} for each in (old, new)]
    axes = [name for name in new.grid if name in asked[0] & asked[1] and name not in but]
    if len(old.rows) == len(new.rows) and all((old.axis(x) == new.axis(x)).all() for x in axes):
        return old, new

    def keys(side: Measured) -> pd.MultiIndex:
        columns = [np.zeros_like(side.rows)]
        for name in axes:
            codes, values = pd.factorize(side.axis(name), use_na_sentinel=False)
            columns.append(np.array([fold(str(value)) for value in values], object)[codes])
        # Cells with one name, such as a scene's several sides, are paired in order.
        return pd.MultiIndex.from_arrays(
            [*columns, pd.Series(side.rows).groupby(columns).cumcount()]
        )

    partners = keys(old).get_indexer(keys(new))
    return old.only(partners[partners >= 0]), new.only(np.flatnonzero(partners >= 0))


def chance_words(figure: str) -> str:
    """For the middle of a sentence."""
    title = FIGURES[figure].title
    return title[0].lower() + title[1:]


def points(change: float) -> str:
    """A difference between two chances, in percentage points."""
    size = round(abs(change) * 100, 1)
    if not size:
        return "less than 0.1 points"
    return "1 point" if size == 1 else f"{size:g} points"
