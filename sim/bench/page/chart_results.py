"""The views of a design: their tabs and menus, and each as a chart or as a table."""

import json
from contextlib import suppress
from functools import partial
from typing import Any

from nicegui import ui

from sim.bench.page import charts
from sim.bench.page.explanation import explain_point
from sim.bench.page.messages import notice_words
from sim.bench.page.state import Page
from sim.bench.page.widgets import FIELD, box, dimmed_if_slow, icon_button, set_props, text
from sim.bench.results import answers
from sim.bench.results.judging import SAMPLES
from sim.bench.results.tables import (
    BY_TITLE,
    Axes,
    Points,
    Selection,
    Selector,
    points_of,
    selected,
)
from sim.bench.work.draft import Draft
from sim.core.errors import InputError
from sim.views import VIEWS
from sim.views.suited import Suited
from sim.views.view import View


class _Chart(ui.echart):
    """Drawn by `drawChart`, since each number in its own options would be watched and copied."""

    def __init__(self) -> None:
        super().__init__({})
        self._update_method = None  # which would draw those empty options over it


class ChartResults:
    def __init__(self, page: Page) -> None:
        self.page, self.title, self.as_table = page, "", False
        self.picked: dict[str, Axes] = {title: {} for title in BY_TITLE}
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
                self.switch = icon_button(
                    "table_view", "", lambda: self._set(as_table=not self.as_table)
                )
                self.download = icon_button("download", "Download this chart", self._download)
            self.holder = box("chart")
            self.notices = text("", "notices")
        page.follow(self._refresh)

    def _set(self, **values: object) -> None:
        vars(self).update(values)
        self._refresh()

    def _open(self, event: Any) -> None:
        if event.value and event.value != self.title:
            self._set(title=event.value)

    def _changed(self, name: str, value: object) -> bool:
        same = self.last.get(name) == value
        self.last[name] = value
        return not same

    def _refresh(self) -> None:
        shown, before = self.page.shown, self.page.before
        design = shown.design if shown else None
        offered = [view for view in VIEWS if design and view.suits(Suited(design, whole=True))]
        self.section.set_visibility(bool(offered))
        if not shown or not design or not offered:
            return
        view = self._offer(offered)
        menus, chosen = selected(view, design, self.picked[self.title])
        # So that a default doesn't move with an edit.
        self.picked[self.title] = {menu.name: menu.value for menu in menus}
        if self._changed("menus", (self.title, [(x.name, x.options) for x in menus])):
            with self.menus.clear():
                for menu in menus:
                    self._menu(menu)
        label = "Show as a chart" if self.as_table else "Show as a table"
        set_props(
            self.switch,
            {
                "aria-label": label,
                "title": label,
                "icon": "bar_chart" if self.as_table else "table_view",
            },
        )
        self.download.set_enabled(not self.as_table)
        if self._changed("kind", (self.title, self.as_table)):
            self.holder.clear()
            self.drawn = None
        if self._changed("asked", (self.last["kind"], chosen, shown, before, self.page.dark)):
            self.page.start("chart", self._work_out(view, chosen, shown, before))

    def _offer(self, views: list[View]) -> View:
        """Gives the one that is open. Those with no tab of their own are in a menu."""
        tabs = {view.title: view.tab for view in views if view.tab}
        others = [view.title for view in views if not view.tab]
        if self.title not in (*tabs, *others):
            self.title = (*tabs, *others)[0]
        if self._changed("tabs", (tabs, others)):
            with self.tabs.clear():
                for title, label in tabs.items():
                    ui.tab(title, label)
            self.others.set_options(others)
            if any(answers.worker_for(view.question) for view in views):
                answers.CHARTS.get_ready()
        self.tabs.value = self.title if self.title in tabs else None
        self.others.value = None if self.title in tabs else self.title
        set_props(self.others, {"display-value": self.others.value or "More"})
        return BY_TITLE[self.title]

    def _menu(self, menu: Selector) -> None:
        def pick(event: Any) -> None:
            self.picked[self.title][menu.name] = event.value
            self._refresh()

        made = ui.select(dict(menu.options), label=menu.label, value=menu.value, on_change=pick)
        made.props(f"{FIELD} options-dense").classes(
            "wide" if menu.name in ("figure", "blow") else ""
        )

    async def _work_out(
        self, view: View, chosen: Selection, shown: Draft, before: Draft | None
    ) -> None:
        worker = answers.worker_for(view.question)
        ask = partial(answers.answer, worker=worker, job=points_of, selection=chosen)

        async def tables(trials: int) -> tuple[Points, Points | None]:
            now, notices = await ask(shown, view.question.system, trials=trials)
            self.notices.text = notice_words(self.page, notices)
            with suppress(InputError):  # it may not have had the weapon that is picked
                if before and before.design and view.suits(Suited(before.design)):
                    old, _ = await ask(before, view.question.system, trials=trials)
                    if old.cells.fixed == now.cells.fixed:  # an edit may change the typical target
                        return now, old
            return now, None

        first, *finer = SAMPLES if view.question.sampled else [0]
        try:
            with dimmed_if_slow(self.holder):
                self._draw(view, shown, *await tables(first), rough=bool(finer))
            for trials in finer:
                self._draw(view, shown, *await tables(trials), rough=trials != finer[-1])
        except InputError as error:
            with self.holder.clear().classes(remove="working"):
                self.drawn, self.notices.text = None, ""
                text(f"This can't be shown: {error}", "message fault")

    def _draw(self, view: View, shown: Draft, now: Points, old: Points | None, rough: bool) -> None:
        self.points, self.explain = now, partial(explain_point, self.page, shown, view.question)
        if self.as_table:
            self._draw_table(now, old)
            return
        theme = charts.DARK if self.page.dark else charts.LIGHT
        chart = charts.CHARTS[view.chart.shape](now, old, theme)
        if rough:
            chart.options["title"]["subtext"] = f"Rough: {now.method.lower()}. Sharpening…"
        self.keys = chart.keys
        if self.drawn is None:
            with self.holder.clear(), box("frame").props("role=img") as self.frame:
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
        if self.points.explained:
            self.explain(self.points.at[self.keys[series][item]])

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
        label = charts.label_of(columns)
        own = (
            {"field": f"c{x}", "headerName": f"{label} {it.label}".strip()}
            for x, it in enumerate(columns)
        )
        definitions = [
            named | {":tooltip": "cell => cell.data?.name"},
            *(x | {"flex": 1, "minWidth": 96} for x in own),
        ]
        if self._changed("columns", definitions) or self.drawn is None:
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
        if self.drawn is not None:
            name = (BY_TITLE[self.title].tab or self.title).lower().replace(" ", "-")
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
