"""The dialog in which the designer marks a table in its file, and says what each column is."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from nicegui import ui

from sim.bench.page.state import Page
from sim.bench.page.widgets import FIELD, box, button, dialog, refusals_told, sentence_case, text
from sim.bench.work.layouts import EFFECTS, RATINGS, SHEET_KEYS, Role, SheetKey
from sim.bench.work.pointed import POINT
from sim.bench.work.pointing import Pointing, jobs_of
from sim.bench.work.starting import sheets_in
from sim.bench.work.wording import fault_words, mend_words, page_words
from sim.classified.rules import ClassifiedRules
from sim.core.errors import InputError
from sim.core.text import count
from sim.tables.cells.ranges import CellRange
from sim.tables.cells.worksheet import letters
from sim.tables.die import DIE_KEYS

_MOST_COLUMNS, _MOST_ROWS, _MOST_FAULTS = 100, 200, 8
_CLASSES = {":marked": "x => isMarked(x)", ":title": "x => Object.keys(x.data).length === 2"}
_OPTIONS = {
    ":getRowId": "row => String(row.data.line)",
    "suppressCellFocus": True,  # the keyboard has the field of cells
    "suppressHeaderFocus": True,
    "suppressMovableColumns": True,
    "rowHeight": 26,
    "headerHeight": 26,
    "defaultColDef": {"sortable": False, "cellClassRules": _CLASSES},
}


def point(page: Page, key: SheetKey | None = None) -> None:
    """By default at a sheet that is refused, or else at the one in view."""
    draft = page.draft
    keys = [x for x in SHEET_KEYS if draft.in_draft((x.game,)) is not None]
    in_view = draft.layouts_on(draft.tabs[page.tab]) if page.tab and page.tab in draft.tabs else ()
    files = [draft.file_name(path) for path, _ in draft.places.values()] + sheets_in(draft.folder)
    with refusals_told():
        if not keys or not files:
            raise InputError(f"put a sheet in {draft.folder.resolve()} first, and add its game")
        key = key or [*draft.readable.refused, *in_view, *draft.places, *keys][0]
        _Dialog(page, keys, [*dict.fromkeys(files)]).open(key)


def _menu(label: str, options: Any, value: Any, picked: Any) -> None:
    menu = ui.select(options, label=label, value=value).props(f"{FIELD} options-dense")
    menu.on_value_change(lambda event: picked(event.value))


class _Dialog:
    def __init__(self, page: Page, keys: list[SheetKey], files: list[str]) -> None:
        self.page, self.keys, self.files = page, keys, files
        self.shows: list[Callable[[list[str]], None]] = []
        self.is_showing = False  # and so a menu that changes was not picked from
        with dialog(POINT) as self.dialog:
            self.body = box("pointing")
            with box("line"):
                self.words = text("", "muted grow")
                button("Cancel", self.dialog.close)
                self.use = button("Read it this way", self._use, main=True)

    def open(self, key: SheetKey, file: str = "", tab: int | None = None) -> None:
        draft = self.page.draft
        place = draft.places.get(key)
        file = file or (draft.file_name(place[0]) if place else self.files[0])
        self.use.disable()
        self.words.text = ""
        with self.body.clear():
            with box("line wraps") as top:
                titles = {n: sentence_case(x.title) for n, x in enumerate(self.keys)}
                _menu("Table of", titles, self.keys.index(key), lambda n: self.open(self.keys[n]))
                _menu("File", self.files, file, partial(self.open, key))
            try:
                tabs = draft.tabs_of(draft.folder / file)
                self.now = Pointing.at(draft, key, tabs if tab is None else [tabs[tab]])
            except InputError as error:
                text(page_words(error), "message fault").props("role=alert")
                return
            with top:
                if tabs[1:]:
                    names = {n: x.key[1] or "(none)" for n, x in enumerate(tabs)}
                    label = "Heading" if tabs[0].markdown else "Tab"
                    _menu(
                        label,
                        names,
                        [x.key for x in tabs].index(self.now.tab.key),
                        partial(self.open, key, file),
                    )
                self._fields(key)
            self._grid()
            self.roles, self.preview = box("roles"), box("as-read stack").props("role=status")
        self.columns: object = None
        self._show(self.now)

    def _fields(self, key: SheetKey) -> None:
        self.cells = ui.input("Cells", placeholder="Drag, or type B4:H16").props(FIELD)
        self.cells.on("change", lambda event: self._mark(str(event.args)))
        self.die = ui.input("Die", placeholder="100, or 3d6 or d66").props(FIELD)
        self.die.on("change", lambda event: self._set(die=str(event.args).strip()))
        self.die.set_visibility(key == SheetKey("classified"))
        if not key.kind:
            sideways = ui.checkbox("It lies sideways", value=self.now.sideways).props("dense")
            sideways.on_value_change(lambda event: self._set(sideways=event.value, picked={}))

    def _grid(self) -> None:
        lines = self.now.tab.lines
        width = min(1 + max((x for line in lines.values() for x in line), default=0), _MOST_COLUMNS)
        columns: list[dict[str, Any]] = [
            {
                "field": "line",
                "headerName": "",
                "pinned": "left",
                "width": 52,
                "cellClass": "number",
            }
        ]
        for x in range(width):
            longest = max((len(y.get(x, "")) for y in lines.values() if len(y) > 1), default=0)
            size = min(max(24 + 8 * longest, 52), 130)
            columns.append({"field": f"c{x}", "headerName": letters(x), "width": size})
        numbers = sorted({*lines, *(y + 1 for y in lines if not self.now.tab.markdown)})
        rows = [{"line": y} | {f"c{x}": it for x, it in lines.get(y, {}).items()} for y in numbers]
        first = sum(y < self.now.cells.top for y in numbers)
        options = _OPTIONS | {"columnDefs": columns, "rowData": rows}
        options[":onFirstDataRendered"] = f"it => it.api.ensureIndexVisible({first}, 'middle')"
        with box("marking") as holder:
            ui.aggrid(options, auto_size_columns=False)
        holder.on(
            "marked",
            lambda x: self._set(cells=CellRange(*x.args)),
            js_handler="(event) => emit(event.detail)",
        )

    def _mark(self, typed: str) -> None:
        with refusals_told():
            self._show(self.now.marking(typed))

    def _set(self, **values: Any) -> None:
        self._show(replace(self.now, **values))

    def _show(self, now: Pointing) -> None:
        self.now, self.cells.value, self.die.value = now, str(now.cells), now.die
        self.page.client.run_javascript(f"showMarked({list(now.cells)})")
        self.use.disable()
        self.words.text = "Drag over the table with its headers, and say what each column is."
        with self.preview.clear():
            try:
                self._show_roles()
                self.words.text = f"{now.change.words}."
                self.use.enable()
                self._table(now.preview())
            except InputError as error:
                self._faults(error)

    def _show_roles(self) -> None:
        """They are made anew only for other columns, so that the keyboard keeps its place."""
        now = self.now
        tables = [now.name(x).lower() for x, role in now.roles.items() if role.job == RATINGS]
        part = now.draft.readable.design.classified
        degrees = range((part.rules if part else ClassifiedRules()).top + 1)
        effects = [f"{x}DI {table}".strip() for table in ("", *tables) for x in degrees]
        if (columns := (now.sideways, now.headers)) != self.columns:
            self.columns = columns
            with self.roles.clear():
                self.shows = [self._role(x) for x in [*now.headers][:_MOST_COLUMNS]]
        for show in self.shows:
            show(effects)

    def _role(self, column: int) -> Callable[[list[str]], None]:
        def pick(job: str, name: str = "") -> None:
            if (job, name) != self.now.roles[column] and not self.is_showing:
                self._show(self.now.picking(column, Role(job, name)))

        def show(effects: list[str]) -> None:
            job, own, self.is_showing = self.now.roles[column].job, self.now.name(column), True
            menu.value, name.value = job, own
            degree.set_options([*dict.fromkeys(filter(None, (*effects, own)))], value=own or None)
            name.set_visibility(job == RATINGS)
            degree.set_visibility(job == EFFECTS)
            self.is_showing = False

        place = f"Row {column + 1}" if self.now.sideways else letters(column)
        label = ": ".join(filter(None, (place, self.now.headers[column])))
        with box("stack"):
            menu = ui.select(jobs_of(self.now.key), label=label).props(f"{FIELD} options-dense")
            menu.on_value_change(lambda event: pick(event.value))
            name = ui.input(f"Name of {place}").props(FIELD)
            name.on("change", lambda event: pick(RATINGS, str(event.args)))
            degree = ui.select([], label=f"Degree of {place}").props(f"{FIELD} options-dense")
            degree.on_value_change(lambda event: pick(EFFECTS, event.value or ""))
        return show

    def _table(self, rows: list[list[str]]) -> None:
        columns = [
            {"name": f"c{n}", "field": f"c{n}", "label": x, "align": "left"}
            for n, x in enumerate(rows[0])
        ]
        cells = [
            {"id": y} | {f"c{n}": x for n, x in enumerate(row)}
            for y, row in enumerate(rows[1 : _MOST_ROWS + 1])
        ]
        text(f"It is read as {count(len(rows) - 1, 'row')}:", "strong")
        ui.table(columns=columns, rows=cells).props("dense flat bordered")

    def _faults(self, error: InputError) -> None:
        with box("message fault"):
            for fault in error.faults[:_MOST_FAULTS]:
                text(sentence_case(fault_words(fault)))
                with box("line wraps"):
                    for mend in fault.mends:
                        words, value = mend_words(mend, self.now.draft), str(mend.value)
                        if mend.keys == DIE_KEYS:
                            button(words, partial(self._set, die=value))
                        elif mend.keys == self.now.key.keys:
                            button(words, partial(self._mark, value.rpartition("#")[2]))

    def _use(self) -> None:
        if self.page.draft is not self.now.draft:  # a file has changed meanwhile
            self.open(self.now.key)
            raise InputError("the design or a sheet has changed meanwhile; look it over again")
        self.dialog.close()
        self.page.workspace.make(self.now.change)
        self.page.set(pane="Sheets", tab=self.now.tab.key)
