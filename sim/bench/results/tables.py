"""A view of a design: menus that pick some cells of a question, and the table of their figures."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import pandas as pd

from sim.core.errors import InputError
from sim.design.asking import answer
from sim.design.model import Design
from sim.engine import scenes
from sim.engine.questions import Question
from sim.output.labels import method_words
from sim.output.rounding import errors, rounded

Axes = dict[str, Any]
SAMPLES = (2_000, 20_000, scenes.TRIALS)
PAGE = 24  # rows or columns


class Menu(NamedTuple):
    name: str  # an axis, or "figure"
    label: str
    options: Mapping[Any, str]
    default: Any


class Heading(NamedTuple):
    """A row or a column. Its key stays the same when the design is edited."""

    key: object
    label: str
    axes: Axes
    figure: str = ""


class Point(NamedTuple):
    value: float
    text: str
    error: float
    figure: str
    axes: Axes


@dataclass(frozen=True)
class Plan:
    title: str
    rows: Sequence[Heading]
    columns: Sequence[Heading]
    row_label: str = ""
    column_label: str = ""
    fixed: Axes = field(default_factory=dict)
    figure: str = ""  # unless each column has its own


@dataclass(frozen=True)
class Table:
    plan: Plan
    points: Mapping[tuple[object, object], Point]  # by the keys of their row and column
    method: str


@dataclass(frozen=True)
class View:
    title: str
    question: Question
    chart: str  # "bars", "map" or "lines"
    plan: Callable[[Design, Axes], Plan]
    menus: Callable[[Design], Iterable[Menu]] = lambda design: ()

    def offered(self, design: Design) -> bool:
        part = getattr(design, self.question.system)
        return bool(part) and (self.question.name != "scene" or bool(part.scenes))

    def chosen(self, design: Design, picked: Axes) -> Axes:
        """What was picked, if the design still has it."""

        def among(menus: Iterable[Menu]) -> Axes:
            return {
                x.name: picked[x.name] if picked.get(x.name) in x.options else x.default
                for x in menus
            }

        chosen = among(self.menus(design))
        return chosen | among(self.pages(design, chosen))

    def pages(self, design: Design, chosen: Axes) -> Iterator[Menu]:
        """A menu for the rows, and one for the columns, if there are too many to show at once."""
        plan = self.plan(design, _without_pages(chosen))
        for name, size in (("rows", len(plan.rows)), ("columns", len(plan.columns))):
            if size > PAGE:
                starts = range(0, size, PAGE)
                options = {x: f"{x + 1}-{min(x + PAGE, size)} of {size}" for x in starts}
                yield Menu(name, name.capitalize(), options, 0)


def _without_pages(chosen: Axes) -> Axes:
    return {name: value for name, value in chosen.items() if name not in ("rows", "columns")}


def ask(question: Question, design: Design, axes: Axes, trials: int = 0) -> pd.DataFrame:
    """Exactly, with no trials."""
    how = {"exact": not trials, "trials": trials or 1, "seed": 0, "workers": 1, "executor": None}
    unchanged = {"design": design, "set": None, "variant": None, "across": None}
    return answer(question, unchanged | how | axes)


def table_of(view: View, design: Design, chosen: Axes, trials: int) -> Table:
    question, plan = view.question, view.plan(design, _without_pages(chosen))
    rows, columns = (getattr(plan, x)[chosen.get(x, 0) :][:PAGE] for x in ("rows", "columns"))
    if not rows or not columns:
        raise InputError("the design has fewer rows or columns than that")
    plan = replace(plan, rows=rows, columns=columns)
    cells = {
        (row.key, column.key): (plan.fixed | row.axes | column.axes, column.figure or plan.figure)
        for row in plan.rows
        for column in plan.columns
    }
    names = list(next(iter(cells.values()))[0])
    distinct = {name: [*dict.fromkeys(x[name] for x, _ in cells.values())] for name in names}
    if question.sampled:  # the rows are the design's scenes
        distinct = {"scene": distinct["scene"]}
    frame = ask(question, design, distinct, trials)
    own = frame[names].itertuples(index=False, name=None)
    row_of = {values: row for row, values in enumerate(own)}
    found = {
        figure: (frame[figure].tolist(), rounded(frame, figure), errors(frame, figure).tolist())
        for figure in {figure for _, figure in cells.values()}
    }
    points = {}
    for key, (axes, figure) in cells.items():
        value, text, error = (each[row_of[tuple(axes.values())]] for each in found[figure])
        points[key] = Point(value, text, error, figure, axes)
    return Table(plan, points, method_words(frame).removesuffix(" a cell"))
