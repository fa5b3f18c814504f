"""The views of a design: their tabs and menus, and each as a chart or as a table."""

import json
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from nicegui import ui

from sim.balance.audit import ranked_findings
from sim.bench.page import charts
from sim.bench.page.explanation import RANGE, explain_point
from sim.bench.page.result import Result
from sim.bench.page.state import Page
from sim.bench.page.widgets import FIELD, box, icon_button, set_props, text
from sim.bench.results import answers
from sim.bench.results.judging import SAMPLES
from sim.bench.results.tables import BY_TITLE, Axes, Points, Selector, points_of, selected
from sim.bench.results.trying import range_points, range_selected
from sim.bench.work.draft import Draft
from sim.core.text import count
from sim.design.model import Design, Goal
from sim.views import VIEWS
from sim.views.suited import Suited

AUDIT = "Audit"
_FEW = 5  # findings
_HOW_MANY = {False: f"The first {_FEW}", True: "All"}


class _Chart(ui.echart):
    """Drawn by `drawChart`, since each number in its own options would be watched and copied."""

    def __init__(self) -> None:
        super().__init__({})
        self._update_method = None  # which would draw those empty options over it


class ChartResults:
    def __init__(self, page: Page) -> None:
        self.page, self.as_table = page, False
        self.picked: dict[str, Axes] = {title: {} for title in (*BY_TITLE, RANGE, AUDIT)}
        self.clicked: list[Goal] = []  # the last figure that was picked to try
        self.last: dict[str, object] = {}
        self.drawn: Any = None
        with box("views", "section") as self.section:
            with box("line"):
                self.tabs = ui.tabs(on_change=self._open).classes("grow")
                self.tabs.props("dense no-caps align=left narrow-indicator outside-arrows")
                self.others = ui.select([], on_change=self._open).style("flex: none")
                self.others.props('dense borderless options-dense aria-label="More views"')
            with box("line"):
                self.menus = box("line grow menus")
                self.switch = icon_button("table_view", "", self._switch)
                self.download = icon_button("download", "Download this chart", self._download)
            self.holder = box("chart")
            self.result = Result(page, self.holder, self._subject, self._work_out)

    def _switch(self) -> None:
        self.as_table = not self.as_table
        self.result.refresh()

    def _open(self, event: Any) -> None:
        if event.value and event.value != self.page.view:
            self.page.view = event.value
            self.result.refresh()

    def _changed(self, name: str, value: object) -> bool:
        same = self.last.get(name) == value
        self.last[name] = value
        return not same

    def _subject(self) -> tuple[str, Any, bool] | None:
        """Also brings the tabs and menus up to date."""
        design = self.page.shown.design if self.page.shown else None
        self.section.set_visibility(bool(design))
        if not design:
            return None
        title, menus = self._offer(design), list[Selector]()
        try:
            menus, chosen = self._selected(title, design)
        finally:
            if self._changed("menus", (title, [(x.name, x.options) for x in menus])):
                with self.menus.clear():
                    for menu in menus:
                        self._menu(menu)
        # So that a default doesn't move with an edit.
        self.picked[title] = {menu.name: menu.value for menu in menus}
        label = "Show as a chart" if self.as_table else "Show as a table"
        icon = "bar_chart" if self.as_table else "table_view"
        set_props(self.switch, {"aria-label": label, "title": label, "icon": icon})
        self.switch.set_enabled(title != AUDIT)
        self.download.set_enabled(title != AUDIT and not self.as_table)
        return title, chosen, self.as_table

    def _selected(self, title: str, design: Design) -> tuple[list[Selector], Any]:
        if title == AUDIT:
            menu = Selector.among("all", "Findings", _HOW_MANY, self.picked[title])
            return [menu], menu.value
        if title != RANGE:
            return selected(BY_TITLE[title], design, self.picked[title])
        if to_try := self.page.to_try:
            self.page.to_try = self.last["menus"] = None
            self.clicked = [to_try] if isinstance(to_try, Goal) else []
            self.picked[title] = {"figure": getattr(to_try, "name", to_try)}
        return range_selected(design, [*self.clicked, *design.goals], self.picked[title])

    def _offer(self, design: Design) -> str:
        """Gives the view that is open. Those with no tab of their own are in a menu."""
        views = [view for view in VIEWS if view.suits(Suited(design, whole=True))]
        tabs = {view.title: view.tab for view in views if view.tab}
        others = [*(view.title for view in views if not view.tab), RANGE, AUDIT]
        if self.page.view not in (*tabs, *others):
            self.page.view = (*tabs, *others)[0]
        if self._changed("tabs", (tabs, others)):
            with self.tabs.clear():
                for title, label in tabs.items():
                    ui.tab(title, label)
            self.others.set_options(others)
            answers.CHARTS.get_ready()
        title = self.page.view
        self.tabs.value, self.others.value = (title, None) if title in tabs else (None, title)
        set_props(self.others, {"display-value": self.others.value or "More"})
        return title

    def _menu(self, menu: Selector) -> None:
        def pick(value: object) -> None:
            self.picked[self.page.view][menu.name] = value
            self.result.refresh()

        if menu.options:
            made = ui.select(dict(menu.options), label=menu.label, value=menu.value)
            made.props(f"{FIELD} options-dense").on_value_change(lambda event: pick(event.value))
            made.classes("wide" if menu.name in ("figure", "blow", "owner") else "")
        else:
            typed = ui.input(menu.label, value=menu.value, placeholder="Such as 1-8 or 2, 4, 6")
            typed.props(FIELD).classes("wide").on("change", lambda event: pick(str(event.args)))

    async def _work_out(self, about: tuple[str, Any, bool], shown: Draft) -> AsyncIterator[Any]:
        title, chosen, _ = about
        assert shown.design
        if title == AUDIT:
            found, notices = await answers.answer(shown, "", answers.CHARTS, ranked_findings)
            self._draw_findings([x.on_page or x.sentence for x in found], chosen)
            yield notices
            return
        view, before = BY_TITLE.get(title), self.page.before
        question = view.question if view else chosen.goal.question
        job: Callable[..., Points] = points_of if view else range_points
        how = (question.system, answers.worker_for(question)) if view else ("", answers.CHARTS)
        for trials in SAMPLES if question.sampled else [0]:
            now, notices = await answers.answer(shown, *how, job, selection=chosen, trials=trials)
            old = None
            with suppress(Exception):  # it may lack what is picked, which only loses the "was"
                if view and before and before.design and view.suits(Suited(before.design)):
                    old, _ = await answers.answer(
                        before, *how, job, selection=chosen, trials=trials
                    )
            if old and old.cells.fixed != now.cells.fixed:  # an edit may change the typical target
                old = None
            self.points, self.explain = (
                now,
                partial(explain_point, self.page, shown.design, question),
            )
            if self.as_table:
                self._draw_table(now, old)
            else:
                self._draw(
                    view.chart.shape if view else "lines", now, old, 0 < trials < SAMPLES[-1]
                )
            yield notices

    def _draw_findings(self, findings: list[str], are_all: bool) -> None:
        with self.holder.clear():
            text(f"{count(len(findings), 'finding')}, whatever the goals say.", "strong")
            for rank, words in enumerate(findings if are_all else findings[:_FEW], start=1):
                text(f"{rank}. {words}", "entry")

    def _draw(self, shape: str, now: Points, old: Points | None, rough: bool) -> None:
        chart = charts.CHARTS[shape](now, old, charts.DARK if self.page.dark else charts.LIGHT)
        if rough:
            chart.options["title"]["subtext"] = f"Rough: {now.method.lower()}. Sharpening…"
        self.keys = chart.keys
        if not any(self.holder):
            with self.holder, box("frame").props("role=img") as self.frame:
                self.drawn = _Chart()
            self.drawn.on("componentClick", self._clicked, ["seriesIndex", "dataIndex"])
        ui.run_javascript(f"drawChart({self.drawn.id}, {json.dumps(chart.options)})")
        set_props(self.frame, {"aria-label": now.title})
        sizes = f"min-height: {chart.height}px; max-height: {chart.height * 2}px"
        self.frame.style(f"{sizes}; min-width: {chart.width}px")

    def _clicked(self, event: Any) -> None:
        if event.args.get("seriesIndex") is not None:
            self._explain(event.args["seriesIndex"], event.args["dataIndex"])

    def _explain(self, series: int, item: int) -> None:
        # The thin bars, which come last, may be of a figure that is gone.
        if self.points.explained and (point := self.points.at.get(self.keys[series][item])):
            self.explain(point)

    def _draw_table(self, now: Points, old: Points | None) -> None:
        rows, columns = now.cells.rows, now.cells.columns
        self.keys = [[(row.key, column.key) for row in rows] for column in columns]
        data = [
            {"id": str(y), "name": row.label}
            | {
                f"c{x}": charts.point_words(now.at[keys[y]], charts.was(now, old, keys[y]))
                for x, keys in enumerate(self.keys)
                if keys[y] in now.at
            }
            for y, row in enumerate(rows)
        ]
        named = {
            "field": "name",
            "headerName": charts.label_of(rows),
            "pinned": "left",
            "width": 170,
        }
        label = "" if now.goal else charts.label_of(columns)  # a range's is in its menus
        own = (
            {"field": f"c{x}", "headerName": f"{label} {it.label}".strip()}
            for x, it in enumerate(columns)
        )
        definitions = [
            named | {":tooltip": "cell => cell.data?.name"},
            *(x | {"flex": 1, "minWidth": 96} for x in own),
        ]
        if self._changed("columns", definitions) or not any(self.holder):
            with self.holder.clear():
                self.caption = text("", "muted")
                self.drawn = ui.aggrid(_TABLE | {"columnDefs": definitions, "rowData": data})
            self.drawn.on("cellClicked", self._cell_picked, ["rowId", "colId"])
        else:
            self.drawn.run_grid_method("setGridOption", "rowData", data)
        hint = " Enter or a click explains a figure." if now.explained else ""
        self.caption.text = f"{now.title}. {now.method}.{hint}"

    def _cell_picked(self, event: Any) -> None:
        if event.args["colId"] != "name":
            self._explain(int(event.args["colId"][1:]), int(event.args["rowId"]))

    def _download(self) -> None:
        if any(self.holder):
            name = self.page.view.lower().replace(" ", "-")
            ui.run_javascript(f"downloadChart({self.drawn.id}, '{name}.png')")


_TABLE = {
    ":getRowId": "row => row.data.id",
    ":tabToNextCell": "() => false",
    ":onCellKeyDown": "cell => cell.event.key === 'Enter' && cell.event.target.click()",
    "suppressHeaderFocus": True,
    "suppressMovableColumns": True,
    "rowHeight": 28,
    "headerHeight": 28,
    "defaultColDef": {
        "sortable": False,
        "cellDataType": False,
        "wrapText": True,
        "autoHeight": True,
    },
}
