"""The tuning bench's controls. Every figure, verdict and fix comes from `sim`."""

import io
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from logging.handlers import BufferingHandler
from typing import Any

import ipywidgets as widgets  # type: ignore[import-untyped]
import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure
from showing import paragraphs, say, table, table_html, titled

import sim

_MOST_BARS = 60
_NARROW = {"width": "190px"}


def verdicts(design: sim.Design) -> tuple[str, pd.DataFrame]:
    """A sentence, and a row for each goal, failing ones first."""
    goals = sim.check(design).sort_values("passed", kind="stable")
    rows = [
        {
            "Verdict": "passes" if goal["passed"] else "✗\xa0FAILS",
            "Goal": goal["goal"],
            "Measures": goals.attrs["measures"][goal["goal"]],
            "Wanted": _bounds(goal["min"], goal["max"], goal["metric"].startswith("p_")),
            "Value": _amount(goal["value"], goal["metric"].startswith("p_")),
        }
        | ({} if goal["passed"] else {"Where it fails": goal["cell"]})
        for goal in goals.to_dict("records")
    ]
    met = f"Goals met: {goals['passed'].sum()} of {len(goals)}."
    return met if rows else "The design has no goals.", pd.DataFrame(rows).fillna("")


def _amount(value: float, chance: bool) -> str:
    value = round(value, 12) + 0.0
    return f"{value * 100:.4g}%" if chance else f"{value:.6g}"


def _bounds(low: float, high: float, chance: bool) -> str:
    least, most = _amount(low, chance), _amount(high, chance)
    if pd.isna(low) or pd.isna(high):
        return f"≤\xa0{most}" if pd.isna(low) else f"≥\xa0{least}"
    return f"{least}\xa0to\xa0{most}"


def picture(design: sim.Design, table: str, toughness: int, cool: int) -> bytes:
    """A PNG of each weapon's injuries, beside one table's DF × Toughness heatmap."""
    weapons = list(design.weapons)[:_MOST_BARS]
    blows: dict[str, Any] = {"weapon": weapons} if weapons else {"table": table}
    bars = sim.classified.sweep(design, **blows, toughness=toughness, cool=cool, exact=True)
    dfs = sorted({*range(1, 9), *design.weapons.values()})
    squares = sim.classified.sweep(design, table=table, df=dfs, cool=cool, exact=True)
    bar = 0.2 if max(map(len, weapons), default=0) < 25 else 0.45
    height = max(3.4, 1.1 + bar * len(bars))
    figure = Figure(figsize=(8.4, height), layout="constrained")
    left, right = figure.subfigures(1, 2, squeeze=False).flat
    some = f" (first {_MOST_BARS} weapons)" * (len(weapons) < len(design.weapons))
    sim.plots.degrees(bars, titled(left, f"Toughness {toughness}, {cool} Cool spent{some}"))
    sim.plots.heatmap(squares, titled(right, f"The {table} table, {cool} Cool spent"))
    data = io.BytesIO()
    figure.savefig(data, format="png", dpi=100)
    return data.getvalue()


@contextmanager
def _notices() -> Iterator[list[logging.LogRecord]]:
    """Jupyter hides what a control's callback prints, so gather what `sim` has to say."""
    handler, logger = BufferingHandler(1_000), logging.getLogger("sim")
    logger.addHandler(handler)
    try:
        yield handler.buffer
    finally:
        logger.removeHandler(handler)


@dataclass
class Dial:
    """A slider for a weapon's DF or, given a table, for a location's rating."""

    name: str
    table: str | None = None

    def __post_init__(self) -> None:
        self.slider = widgets.IntSlider(max=12, tooltip=self.name, layout=_NARROW)
        self.label = widgets.HTML()
        self.row = _row(self.label, self.slider)

    def read(self, design: sim.Design) -> int:
        return (design.weapons if self.table is None else design.ratings[self.table])[self.name]

    def write(self, design: sim.Design, value: int) -> sim.Design:
        if self.table is None:
            return design.with_df(self.name, value)
        return design.with_rating(self.name, self.table, value)

    def move_to(self, design: sim.Design) -> None:
        value = self.read(design)
        self.slider.max = max(self.slider.max, value + value // 2)
        self.slider.value = value

    def relabel(self, first: sim.Design, now: sim.Design) -> None:
        was, value = self.read(first), self.read(now)
        notes = [f"was {was}"] * (value != was) + ["rows differ"] * (self.write(now, value) != now)
        self.label.value = escape(self.name) + (f" <b>({', '.join(notes)})</b>" if notes else "")


def _row(label: Any, control: Any) -> Any:
    # A control's own description would typeset a name with dollar signs, and clip a long one.
    label.layout = {"flex": "1 1 0"}
    return widgets.HBox([label, control], layout={"flex": "none"})


def _button(words: str, action: Callable[[], None]) -> Any:
    button = widgets.Button(description=words, layout={"width": "auto"})
    button.on_click(lambda _: action())
    return button


class Bench:
    """Controls for one design. `design` is that design as the controls now have it."""

    def __init__(self, design: sim.Design) -> None:
        self._first = self._base = self.design = design
        self._following = True
        cells = sim.classified.sweep(design, df=1, exact=True)
        toughnesses = sorted(set(cells["toughness"].tolist()))
        self.toughness = widgets.SelectionSlider(
            options=toughnesses, index=len(toughnesses) // 2, layout=_NARROW
        )
        self.cool = widgets.IntSlider(max=max(8, int(cells["cool"].max())), layout=_NARROW)
        self.table = widgets.Dropdown(options=list(design.ratings), layout=_NARROW)
        self.dfs = {weapon: Dial(weapon) for weapon in design.weapons}
        self.ratings = {
            table: {place: Dial(place, table) for place in places}
            for table, places in design.ratings.items()
        }
        self._dials = [*self.dfs.values(), *(d for t in self.ratings.values() for d in t.values())]
        self.tune_button = _button("Apply the tuner's fix", self._tune)
        self.reset_button = _button("Start again", self._reset)
        self.save_button = _button("Save as a new design", self._save)
        self.folder = widgets.Text("my-design", description="in folder", layout={"width": "260px"})
        self.message, self.verdicts = widgets.HTML(), widgets.HTML()
        self.plot = widgets.Image(format="png", layout={"max_width": "840px", "width": "100%"})
        self._rating_rows = widgets.VBox()
        self.view = self._lay_out()
        self._adopt(design)
        for control in (self.toughness, self.cool, self.table, *(d.slider for d in self._dials)):
            control.observe(self._moved, "value")

    def _lay_out(self) -> Any:
        pages = {
            "Ratings": self._rating_rows,
            "DFs": widgets.VBox([dial.row for dial in self.dfs.values()]),
        }
        for page in pages.values():
            page.layout = {"max_height": "430px", "overflow": "hidden auto"}
        view = {"Toughness": self.toughness, "Cool spent": self.cool, "Table": self.table}
        controls = [_row(widgets.HTML(name), control) for name, control in view.items()]
        controls.append(widgets.Tab(list(pages.values()), titles=list(pages)))
        sides = [
            widgets.VBox(controls, layout={"flex": "0 0 340px"}),
            widgets.VBox([self.plot, self.verdicts], layout={"flex": "1 1 420px"}),
        ]
        buttons = [self.tune_button, self.reset_button, self.save_button, self.folder]
        wrapping = {"flex_flow": "row wrap"}
        top, middle = (widgets.HBox(items, layout=wrapping) for items in (buttons, sides))
        return widgets.VBox([top, self.message, middle])

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        words = "The controls appear here when you run this notebook in JupyterLab."
        return {**self.view._repr_mimebundle_(**options), "text/plain": words}

    def snapshot(self) -> None:
        """The plots and verdicts as they stand, as ordinary output that needs no widgets."""
        plot = {"image/png": bytes(self.plot.value), "text/plain": "<The bench's plots>"}
        display(plot, raw=True)  # type: ignore[no-untyped-call]
        sentence, rows = verdicts(self.design)
        say(sentence)
        if len(rows):
            table(rows)

    def _tell(self, *lines: str) -> None:
        self.message.value = f'<div style="line-height: 1.3">{paragraphs(lines)}</div>'

    def _adopt(self, design: sim.Design) -> None:
        self._base, self._following = design, False
        for dial in self._dials:
            dial.move_to(design)
        self._following = True
        self._redraw()

    def _moved(self, _change: object) -> None:
        if self._following:
            self._tell()
            try:
                self._redraw()
            except sim.InputError as error:
                self._tell("That move was not applied:", *error.faults)

    def _redraw(self) -> None:
        # Only a slider that has moved is written, so a location's rows may go on differing.
        design = self._base
        for dial in self._dials:
            if dial.slider.value != dial.read(self._base):
                design = dial.write(design, dial.slider.value)
        self.design = design
        shown = self.ratings[self.table.value].values()
        for dial in (*self.dfs.values(), *shown):
            dial.relabel(self._first, design)
        self._rating_rows.children = [dial.row for dial in shown]
        with _notices():
            sentence, rows = verdicts(design)
        self.verdicts.value = (
            f'<div style="line-height: 1.25"><b>{sentence}</b>{table_html(rows)}</div>'
        )
        self.plot.value = picture(design, self.table.value, self.toughness.value, self.cool.value)

    def _reset(self) -> None:
        self._adopt(self._first)
        self._tell("Back to the design as it was opened.")

    def _tune(self) -> None:
        self._tell("Looking for the smallest fix…")
        try:
            with _notices() as heard:
                found = sim.tune(self.design)
        except sim.InputError as error:
            self._tell("Not tuned:", *error.faults)
            return
        if found.design is None:
            lines = ["No fix exists." if found.status == "impossible" else "No fix was found."]
            if found.conflict:
                names = "; ".join(f"“{name}”" for name in found.conflict)
                lines.append(f"The goals that tuning can't meet together: {names}.")
        elif found.edits:
            self._adopt(found.design)
            kind = "the smallest fix" if found.status == "optimal" else "a fix"
            lines = [f"Applied {kind}: {'; '.join(map(str, found.edits))}."]
        else:
            lines = ["There is nothing for the tuner to fix."]
        self._tell(*lines, *found.unlock, *found.notes, *_sentences(heard))

    def _save(self) -> None:
        if not (folder := self.folder.value.strip()):
            self._tell("Not saved: type the name of a folder first.")
            return
        try:
            with _notices() as heard:
                path = sim.save(self.design, folder)
        except sim.InputError as error:
            self._tell("Not saved:", *error.faults)
        else:
            self._tell(f"Saved as {path.resolve()}", *_sentences(heard))


def _sentences(heard: list[logging.LogRecord]) -> list[str]:
    return [f"Note: {record.getMessage()}." for record in heard]
