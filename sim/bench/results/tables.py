"""A view on the bench: its menus, and the table of figures that they pick."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from sim.core.errors import InputError
from sim.core.listener import quietly
from sim.design.model import Design, Goal
from sim.output.labels import FIGURES, method_words
from sim.output.rounding import errors, rounded
from sim.views import VIEWS
from sim.views.suited import Suited
from sim.views.view import Cells, Slice, View

Axes = dict[str, Any]
Key = tuple[object, object]  # of a row and a column
PAGE, _LINES = 24, 5  # rows or columns at a time; and lines
BY_TITLE = {view.title: view for view in VIEWS}


class Selector(NamedTuple):
    """A menu, as it stands on the page."""

    name: str
    label: str
    options: Mapping[Any, str]  # with none, it is typed
    value: Any

    @classmethod
    def among(
        cls, name: str, label: str, options: Mapping[Any, str], picked: Axes, usual: Any = None
    ) -> "Selector":
        """At what was picked, if the design still has it."""
        value = next(x for x in (picked.get(name), usual, *options) if x in options)
        return cls(name, label, options, value)


class Selection(NamedTuple):
    """What the menus ask for. Unlike a view, it can be sent to another process."""

    title: str
    options: list[Slice]
    first_row: int = 0
    first_column: int = 0


class Point(NamedTuple):
    value: float
    text: str
    error: float
    figure: str
    axes: Axes
    case: str = ""  # in words, if its row and column don't say


@dataclass(frozen=True)
class Points:
    title: str
    cells: Cells
    at: Mapping[Key, Point]  # a line may lack some columns
    method: str
    explained: bool  # each point is a cell of its question, and so has a working
    goal: Goal | None = None  # whose bounds are marked
    now: object = None  # the column that the design is at


def selected(view: View, design: Design, picked: Axes) -> tuple[list[Selector], Selection]:
    selectors, chosen, suited = [], [], Suited(design, whole=True)
    for menu in view.menus:
        if options := {each.key: each for each in menu.options(suited)}:
            labels, usual = {key: each.label for key, each in options.items()}, None
            if picked.get(menu.name) not in options:
                with suppress(InputError):  # which the chart will tell of
                    usual = quietly(menu.usual, Suited(design))
            selectors.append(Selector.among(menu.name, menu.label, labels, picked, usual))
            chosen.append(options[selectors[-1].value])
    starts = [0, 0]
    with suppress(InputError):
        cells = quietly(_cells, view, design, chosen)[1]
        for place, name in enumerate(("rows", "columns")):
            size, most = len(getattr(cells, name)), _page_sizes(view, cells)[place]
            if size > most:
                pages = {
                    n: f"{n + 1}-{min(n + most, size)} of {size}" for n in range(0, size, most)
                }
                selectors.append(Selector.among(name, name.capitalize(), pages, picked))
                starts[place] = selectors[-1].value
    return selectors, Selection(view.title, chosen, *starts)


def _cells(view: View, design: Design, options: list[Slice]) -> tuple[Suited, Cells]:
    given = {axis: value for option in options for axis, value in option.axes.items()}
    suited = Suited(design, given, whole=True)
    return suited, view.cells_with(suited, options)


def _page_sizes(view: View, cells: Cells) -> tuple[int, int]:
    return (_LINES, len(cells.columns)) if view.chart.shape == "lines" else (PAGE, PAGE)


def sampling(trials: int) -> Axes:
    return {"trials": trials, "workers": 1} if trials else {}


def points_of(design: Design, selection: Selection, trials: int = 0) -> Points:
    view = BY_TITLE[selection.title]
    suited, cells = _cells(view, design, selection.options)
    most_rows, most_columns = _page_sizes(view, cells)
    rows = cells.rows[selection.first_row :][:most_rows]
    columns = cells.columns[selection.first_column :][:most_columns]
    cells = replace(cells, rows=rows, columns=columns)
    frame = view.frame(suited, cells, sampling(trials))
    if view.found:
        frame, cells = view.found(frame, cells)
        rows, columns = cells.rows, cells.columns
        if not rows:
            return Points("", cells, {}, "", explained=False)
    if cells.figure not in frame:  # an edit may have changed the number of degrees
        raise InputError(f"the design has no figure for {FIGURES[cells.figure].label}")
    row_of = {it: n for n, it in enumerate(frame[cells.varying].itertuples(False, None))}
    assert view.answer or len(row_of) == len(frame), f"{view.title} leaves an axis free"
    found = {
        figure: (frame[figure].tolist(), rounded(frame, figure), errors(frame, figure).tolist())
        for figure in {each.figure or cells.figure for each in (*rows, *columns)}
    }
    points = {}
    for row in rows:
        for column in columns:
            axes, figure = row.axes | column.axes, row.figure or column.figure or cells.figure
            if (index := row_of.get(tuple(axes.values()))) is not None:
                value, text, error = (each[index] for each in found[figure])
                text = frame["text"].iloc[index] if "text" in frame else text
                points[row.key, column.key] = Point(value, text, error, figure, cells.fixed | axes)
    return Points(
        ": ".join(filter(None, view.measure_words(cells))),
        cells,
        points,
        method_words(frame, each=""),
        {*cells.varying} <= {axis.name for axis in view.question.axes},
        now=cells.now,
    )
