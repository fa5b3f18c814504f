"""What a view is made of."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import pandas as pd

from sim import classified, hero
from sim.core.text import count
from sim.design.model import Design
from sim.engine.questions import Question
from sim.output.labels import FIGURES, cell_words
from sim.views.parts import Account
from sim.views.suited import Keywords, Suited

_GAMES = {"classified": classified, "hero": hero}


class Slice(NamedTuple):
    """A row, a column or a menu's option. Its key stays the same when the design is edited."""

    key: Any
    label: str
    axes: Keywords
    figure: str = ""


def along(axis: str, values: Iterable[Any], words: str = "{}") -> list[Slice]:
    return [Slice(value, words.format(value), {axis: value}) for value in values]


def first_of(shown: int, every: int, things: str) -> str:
    """A note of what is left out, if anything is."""
    return f"These are the first {shown} of {every} {things}." if every > shown else ""


@dataclass(frozen=True)
class Cells:
    """Some cells of a question. Between them, these and the menus give each axis one value."""

    rows: Sequence[Slice]  # a bar, a line or a row of squares each
    columns: Sequence[Slice] = ()  # bars need none
    fixed: Keywords = field(default_factory=dict)
    figure: str = ""  # unless a menu gives it, or the chart stacks several
    note: str = ""  # of what is left out
    title: str = ""  # in place of what is measured, and in which case
    now: object = None  # the column that the design is at

    @property
    def varying(self) -> list[str]:
        return [*self.rows[0].axes, *self.columns[0].axes]

    def keywords(self) -> Keywords:
        """Those that ask for them all."""
        slices = [*self.rows, *self.columns]
        return self.fixed | {
            axis: list(dict.fromkeys(each.axes[axis] for each in slices if axis in each.axes))
            for axis in self.varying
        }


@dataclass(frozen=True)
class Menu:
    name: str
    label: str
    options: Callable[[Suited], Sequence[Slice]]  # with none, there is no menu
    usual: Callable[[Suited], Any] = lambda suited: None  # an option's key, or else the first

    def option(self, suited: Suited, key: Any) -> Slice:
        options = self.options(suited)
        return next((each for each in options if each.key == key), options[0])


@dataclass(frozen=True)
class ChartKind:
    shape: str  # "bars", "map" or "lines"
    plot: Callable[..., Any]  # of sim.plots
    stacked: Callable[[Suited], Sequence[Slice]] | None = None  # the figures that make up a bar
    measure: str = ""  # those, in words


def ask(question: Question, design: Design, keywords: Mapping[str, Any]) -> pd.DataFrame:
    """Exactly, if it can be."""
    function = getattr(_GAMES[question.system], question.name)
    how = {} if question.sampled else {"exact": True}
    frame: pd.DataFrame = function(design, **keywords, **how)
    return frame


@dataclass(frozen=True)
class View:
    title: str
    question: Question
    chart: ChartKind
    cells: Callable[[Suited], Cells]
    menus: Sequence[Menu] = ()  # a page takes the usual option of each
    panels: Menu | None = None  # one of them, for an axis: a page shows all its options
    # From the cells' frame: an Account, or None if there is nothing to say.
    finding: Callable[[Suited, pd.DataFrame], Account | None] | None = None
    needs: Callable[[Suited], object] = lambda suited: True  # of a design that has its game
    tab: str = ""  # a short name, for the few that the bench keeps in sight
    measure: str = ""  # in place of the figure's title
    # In place of the question's own function. It is given the cells' keywords and the sampling.
    answer: Callable[[Suited, Keywords, Keywords], pd.DataFrame] | None = None
    search: str = ""  # its name, if its answer plays many scenes, and its axes are its own
    # Where the rows are known only from the answer: the frame and the cells that the bench draws.
    # If those have no rows, their note says why.
    found: Callable[[pd.DataFrame, Cells], tuple[pd.DataFrame, Cells]] | None = None

    @property
    def asks(self) -> str:
        return self.search or self.question.name

    def suits(self, suited: Suited) -> bool:
        return bool(getattr(suited.design, self.question.system) and self.needs(suited))

    def cells_with(self, suited: Suited, picked: Iterable[Slice]) -> Cells:
        """With these options of its menus."""
        cells = self.cells(suited)
        fixed, figure = dict(cells.fixed), cells.figure
        for option in picked:
            fixed, figure = fixed | option.axes, option.figure or figure
        if self.chart.stacked:
            columns = self.chart.stacked(suited)
        else:
            columns = cells.columns or [Slice(figure, FIGURES[figure].label, {}, figure)]
        cells = replace(cells, columns=columns, figure=figure or columns[0].figure)
        order = [*fixed] if self.search else [axis.name for axis in self.question.axes]
        axes = sorted(fixed.keys() - cells.varying, key=order.index)
        return replace(cells, fixed={axis: fixed[axis] for axis in axes})

    def measure_words(self, cells: Cells) -> tuple[str, str]:
        """What is measured, and in which case."""
        if cells.title:
            return cells.title, ""
        case, words = dict(cells.fixed), self.measure or self.chart.measure
        words = words or FIGURES[cells.figure].title
        if "within" in case:
            words += f" within {count(case.pop('within'), 'hit')}"
        return words, cell_words(case)

    def frame(self, suited: Suited, cells: Cells, sampling: Keywords) -> pd.DataFrame:
        sampling = sampling if self.question.sampled else {}
        keywords = dict.fromkeys(FIGURES[cells.figure].ignores, 1) | cells.keywords()
        if self.answer:
            return self.answer(suited, keywords, sampling)
        return ask(self.question, suited.design, keywords | sampling)
