"""What moved between two designs, in any question's cells and figures."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from sim.core import limits
from sim.core.text import fold
from sim.design.games import GAMES
from sim.design.model import Design, classified_part, game_part
from sim.engine.arrays import Array, Bools, Floats, Ints
from sim.engine.estimates import Estimates, Figure, is_chance
from sim.engine.grid import Cell, Grid
from sim.engine.questions import Question
from sim.engine.sampling import Sampling
from sim.output.labels import FIGURES

DIGITS = 12  # past these, a difference between figures is float noise


class OfEffect(NamedTuple):
    """A figure that counts an effect, for one effect."""

    figure: str
    effect: str


Measure = str | OfEffect


class Shift(NamedTuple):
    """One figure in one cell, under two designs."""

    old_cell: Cell
    cell: Cell  # as the new design has it, which may give a weapon another DF
    figure: str
    old: float
    new: float
    change: float
    beyond_noise: bool  # it moved, and if it is sampled, the two intervals don't meet
    effect: str | None = None  # that the figure counts


@dataclass(frozen=True)
class Measured:
    """One design's figures, in some rows of its grid."""

    grid: Grid
    rows: Ints
    numbers: Mapping[Measure, Floats]  # as in Estimates

    def only(self, rows: Ints) -> "Measured":
        numbers = {name: each[:, rows] for name, each in self.numbers.items()}
        return Measured(self.grid, self.rows[rows], numbers)

    def axis(self, name: str) -> Array:
        return self.grid[name][self.rows]

    def cell(self, row: int) -> Cell:
        return self.grid.cell(int(self.rows[row]))

    def values(self, figure: Measure) -> Floats:
        return np.asarray(self.numbers[figure][0])


@dataclass(frozen=True)
class Shifts:
    """A row for each cell that both designs have. A row's shift is its most-moved figure's."""

    old: Measured
    new: Measured
    figures: Sequence[Measure]  # of those that moved alike, the first is told of
    effects: Sequence[OfEffect] = ()  # those of either design, if they were asked for

    def of(self, *figures: Measure) -> "Shifts":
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
        name, effect = (figure, None) if isinstance(figure, str) else figure
        return Shift(self.old.cell(row), self.new.cell(row), name, old, new, change, apart, effect)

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
        effects: bool = False,
    ) -> None:
        self._question, self._cells, self._design = question, cells, old
        self._figures, self._sampling, self._effects = figures, sampling, effects
        self.old = self._measure(old, cells)

    def shifts(self, new: Design, instead: Mapping[str, object] | None = None) -> Shifts:
        instead = instead or {}
        was, now = self.old, self._measure(new, {**self._cells, **instead})
        switches = GAMES[self._question.system].switches
        # An axis that only says which rules are in force, as `edition` does, names no cell.
        rules = [axis.name for axis in self._question.axes if axis.mark or axis.name in switches]
        was, now = _paired(was, now, but=[*instead, *rules])
        if self._effects:
            was = _spelled_as_in(new, was)
        effects = [it for it in {**now.numbers, **was.numbers} if isinstance(it, OfEffect)]
        every: list[Measure] = [*(figure.name for figure in self._question.figures), *effects]
        zeros = dict.fromkeys(every, np.broadcast_to(0.0, (3, len(now.rows))))
        was, now = (replace(each, numbers={**zeros, **each.numbers}) for each in (was, now))
        return Shifts(was, now, self._figures or self._chances(new), effects)

    def _measure(self, design: Design, cells: Mapping[str, object]) -> Measured:
        question, part = self._question, game_part(design, self._question.system)
        grid = question.grid(part, cells)
        figures = [*map(question.figure, self._figures)] or [*question.figures]
        figures = [it for it in figures if it.applies(part) and it.needs in ("", *grid)]
        numbers: dict[Measure, Floats] = {}
        if self._effects:  # one play of a scene gives the other figures too
            others = figures if question.sampled else []
            numbers.update(self._of_effects(design, cells, grid.size, others))
        if rest := [figure for figure in figures if figure.name not in numbers]:
            numbers.update(self._answer(design, grid, rest))
        return Measured(grid, np.arange(grid.size), numbers)

    def _answer(self, design: Design, grid: Grid, figures: Sequence[Figure]) -> dict[str, Floats]:
        question, estimates = self._question, Estimates.empty(figures, grid.size)
        question.answer(game_part(design, question.system), grid, estimates, self._sampling)
        if self._sampling:
            return estimates.numbers
        # An exact value is its own interval, so a third of the memory does.
        return {it: np.broadcast_to(x[0].copy(), x.shape) for it, x in estimates.numbers.items()}

    def _of_effects(
        self, design: Design, cells: Mapping[str, object], size: int, others: list[Figure]
    ) -> Iterator[tuple[Measure, Floats]]:
        """As many at a time as a grid can hold. The effect is a question's last axis."""
        part, most = classified_part(design), limits.CELLS // size
        figures = [it for it in self._question.figures if it.needs == "effect"]
        for start in range(0, len(part.effects), most):
            names = [effect.name for effect in part.effects[start : start + most]]
            grid = self._question.grid(part, {**cells, "effect": names})
            found, step = self._answer(design, grid, figures + others), len(names)
            yield from ((figure.name, found[figure.name][:, ::step]) for figure in others)
            for figure, (place, name) in product(figures, enumerate(names)):
                yield OfEffect(figure.name, name), found[figure.name][:, place::step]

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
    effects: bool = False,
) -> Shifts:
    """What moved in `cells`, which are the question's keywords.

    Each design reads them for itself, so "all" or a default may give cells that only one has,
    which are left out. `instead` gives some axes other values in the new design, one for one.
    A figure that a design lacks is 0 there. With no `figures`, all are measured, and the shifts
    are of the chances. With `sampling`, both designs have the same dice. With `effects`, the
    chance of each is measured too, and is likewise 0 in a design that lacks it.
    """
    return Baseline(question, cells, old, figures, sampling, effects).shifts(new, instead)


def _spelled_as_in(design: Design, old: Measured) -> Measured:
    names = classified_part(design).effect_names

    def spelled(it: Measure) -> Measure:
        known = isinstance(it, OfEffect) and it.effect in names
        return OfEffect(it[0], names.find(it[1])) if known else it

    return replace(old, numbers={spelled(it): each for it, each in old.numbers.items()})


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
