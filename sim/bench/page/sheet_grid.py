"""A sheet's cells in a grid, and the settings by which the sheet is read."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from nicegui import ui

from sim.bench.page.entries import carry_out
from sim.bench.page.fields import Form, as_list, as_words
from sim.bench.page.forms import games
from sim.bench.page.messages import show_fault
from sim.bench.page.state import Page
from sim.bench.page.widgets import (
    FIELD,
    box,
    button,
    dialog,
    heading,
    refusals_told,
    sentence_case,
    tell,
    text,
)
from sim.bench.work import grid_edits, name_cells
from sim.bench.work.draft import Draft
from sim.bench.work.editing import left_over
from sim.bench.work.naming import Outcome
from sim.bench.work.starting import pasted_rows
from sim.bench.work.tabs import At, Tab, TabKey
from sim.classified.effect_columns import uses
from sim.core import writes
from sim.core.errors import InputError, as_fault
from sim.core.text import count
from sim.design.list_kinds import LIST_KINDS, lists_in
from sim.design.model import parts_of
from sim.hero.design_file import SHEET_NAME
from sim.hero.locations import STANDARD, locations_csv
from sim.tables.cells.worksheet import check_size, letters
from sim.tables.lists.entries import ListKind

_SPARE_ROWS, _MOST_COLUMNS = 3, 100
_ROOM = 400  # pixels across the pane, on a small screen
_TOO_MUCH = (
    "That is too much to paste at once, so no cell has changed. Paste fewer rows at a time, or "
    "save them as a file, and name that under Files, die and columns."
)
Rows = dict[int, dict[str, Any]]  # by line
_MARKS = ("fault", "unsaved", "outdated", "formula", "header")
_OPTIONS = {
    ":getRowId": "row => row.data.line",
    # Tab leaves the grid, unless it ends an edit.
    ":tabToNextCell": "move => (move.editing && move.nextCellPosition) || false",
    "enterNavigatesVerticallyAfterEdit": True,
    "stopEditingWhenCellsLoseFocus": True,
    "suppressHeaderFocus": True,
    "suppressMovableColumns": True,
    "animateRows": False,
    "rowHeight": 28,
    "headerHeight": 26,
    "tooltipShowDelay": 300,
    "defaultColDef": {
        "sortable": False,
        "cellDataType": False,
        ":valueSetter": "cell => cellTyped(cell)",
        # A line break parts two effects, and a field of one line would drop it.
        ":valueFormatter": "cell => cell.value?.replace(/\\r?\\n/g, ' ↵ ')",
        ":cellEditorSelector": "cell => cell.value?.includes('\\n') ? {component: "
        "'agLargeTextCellEditor', popup: true, params: {maxLength: 9999, cols: 30}} : null",
        ":tooltip": "cell => cell.data?.marks[cell.colDef.field]?.[1]",
        "cellClassRules": {
            f":{mark}": f"cell => cell.data.marks[cell.colDef.field]?.[0] === '{mark}'"
            for mark in _MARKS
        },
    },
}


def _tabs(page: Page) -> dict[TabKey, Tab]:
    """Of a workbook, those that the design reads, once that is known."""
    parts = parts_of(page.design).values() if page.design else ()
    used = {page.draft.tab_of(source) for part in parts if part for source in part.sources}
    found: dict[TabKey, Tab] = {}
    for place in page.draft.sheets:
        tabs = [page.draft.tabs[tab.key] for tab in page.draft.tabs_at(place)]
        found |= {tab.key: tab for tab in [tab for tab in tabs if tab in used] or tabs}
    return found


def _marks(draft: Draft, tab: Tab) -> Iterator[tuple[At, str, str]]:
    """Each cell's look and what that means. The later count for more."""
    yield from (((tab.header_line, x), "header", "") for x in tab.lines.get(tab.header_line, ()))
    outdated = draft.outdated[tab]
    for at in tab.worksheets[0].formulas:
        if tab.address(at) in outdated:
            yield at, "outdated", "A formula that uses an edited cell. It isn't calculated here."
        else:
            yield at, "formula", "A formula in your workbook."
    for at in draft.unsaved_cells(tab):
        yield at, "unsaved", f"Not saved. The file has {tab.saved_text(at) or 'nothing'}."
    for fault in (fault for fault in draft.loaded.faults if fault.sheet == (tab.path, tab.key[1])):
        for line, column in fault.cells:
            columns = tab.lines.get(line or 0, ()) if column is None else [column]
            yield from (((line or tab.header_line, x), "fault", fault.detail) for x in columns)


def _columns(tab: Tab, rows: Rows, count: int) -> list[dict[str, Any]]:
    def column(index: int) -> dict[str, Any]:
        own = (row[f"c{index}"] for line, row in rows.items() if line >= tab.header_line)
        width = min(max(26 + 8 * max(map(len, own), default=0), 52), 130)
        name = str(index + 1) if tab.markdown else letters(index)
        return {"field": f"c{index}", "headerName": name, "editable": True, "initialWidth": width}

    numbers: dict[str, Any] = {"field": "line", "headerName": "", "pinned": "left"}
    numbers |= {"initialWidth": 22 + 8 * len(str(max(rows))), "cellClass": "number"}
    return [numbers | {"suppressNavigable": True}, *map(column, range(count))]


def _headings(tab: Tab) -> tuple[object, object]:
    return tab.lines.get(tab.header_line), {y: x.get(tab.name_column) for y, x in tab.lines.items()}


class _Grid:
    def __init__(self, page: Page, key: TabKey) -> None:
        self.page, self.key = page, key
        self.rows: Rows = {}
        self.columns = 0
        # Each layout that the file has had. What is typed is for the one that was then in view.
        self.layouts = [page.draft]
        self.holder = box("sheet")
        self.picked: At = 0, 0
        handlers = {"celltyped": self._typed, "cellspasted": self._pasted, "cellpicked": self._pick}
        for name, handler in handlers.items():
            self.holder.on(name, handler, js_handler="(event) => emit(event.detail)")
        self.holder.on("toomuch", lambda: tell(_TOO_MUCH, refusal=True), args=[])
        with box("line wraps"):
            self.buttons = (
                button("Add row", self._add_row),
                button("Remove row", lambda: self._remove(grid_edits.row_removed, self.picked[0])),
                button(
                    "Remove column", lambda: self._remove(grid_edits.column_removed, self.picked[1])
                ),
            )

    @property
    def tab(self) -> Tab:
        return self.page.draft.tabs[self.key]

    def _add_row(self) -> None:
        self.page.make(name_cells.location_added, self.tab, self.picked[0])

    def _remove(self, removed: Callable[..., Outcome], number: int) -> None:
        self.picked = 0, 0  # or a double click would remove the next one too
        self._show_buttons()
        carry_out(self.page, removed, self.tab, number)

    def _pick(self, event: Any) -> None:
        self.picked = int(event.args["line"]), int(event.args["column"].strip("cline") or 0)
        self._show_buttons()

    def _show_buttons(self) -> None:
        (add, row, column), (line, index), tab = self.buttons, self.picked, self.tab
        sheets = [sheet.as_read for _, sheet in name_cells.location_sheets(self.page.draft, tab)]
        add.set_visibility(bool(sheets))
        add.set_enabled(any(x.number == line for read in sheets if read for x in read.lines))
        row.set_enabled(line in tab.lines and line != tab.header_line)
        column.set_enabled(bool(line) and any(index in cells for cells in tab.lines.values()))
        row.text = f"Remove row {line or ''}".strip()
        column.text = f"Remove column {letters(index) if line else ''}".strip()

    def show(self) -> None:
        draft = self.page.draft
        old, tab = self.layouts[-1].tabs[self.key], draft.tabs[self.key]
        if tab.saved is not old.saved and _headings(tab) != _headings(old):
            self.layouts.append(draft)
            # This ends any typing, and the next key then can't land in the row that has moved in.
            ui.run_javascript("document.querySelector('.sheet input:focus')?.blur()")
        self.layouts[-1] = draft
        lines = {*tab.lines, *(line for line, _ in draft.unsaved_cells(tab))}
        last = max(0, *map(max, tab.lines.values()), 0)
        if not tab.markdown:
            end = max(lines, default=0)
            lines |= {line + 1 for line in lines} | {*range(end + 1, end + 1 + _SPARE_ROWS)}
        columns = min(last + (1 if tab.markdown else 2), _MOST_COLUMNS)
        rows: Rows = {
            line: {"line": str(line), "layout": len(self.layouts) - 1, "marks": {}}
            | {f"c{x}": draft.text(tab, (line, x)) for x in range(columns)}
            for line in sorted(lines)
        }
        for (line, column), mark, words in _marks(draft, tab):
            if line in rows:
                rows[line]["marks"][f"c{column}"] = mark, words
        if not self.rows:
            self._build(tab, rows, columns)
        elif list(rows) != list(self.rows):
            self.grid.run_grid_method("setGridOption", "rowData", list(rows.values()))
        elif changed := [row for line, row in rows.items() if row != self.rows[line]]:
            self.grid.run_grid_method("applyTransaction", {"update": changed})
        if self.rows and columns != self.columns:
            self.grid.run_grid_method("setGridOption", "columnDefs", _columns(tab, rows, columns))
        self.rows, self.columns = rows, columns
        self._show_buttons()

    def _build(self, tab: Tab, rows: Rows, count: int) -> None:
        columns, first = _columns(tab, rows, count), 0
        to_two_ratings = columns[: min(tab.name_column + 4, count)]
        if (
            sum(each["initialWidth"] for each in to_two_ratings) > _ROOM
            and tab.name_column + 1 < count
        ):
            first = tab.name_column + 1  # the names, and the ratings beside them, are in view
            columns[first]["pinned"] = "left"
        if (sought := self._column_to_look_at(rows)) > first + 2:
            columns[tab.name_column + 1]["pinned"], first = "left", sought
        options = _OPTIONS | {"columnDefs": columns, "rowData": list(rows.values())}
        options[":onFirstDataRendered"] = f"it => it.api.ensureColumnVisible('c{first}', 'start')"
        with self.holder:
            self.grid = ui.aggrid(options, auto_size_columns=False)

    def _column_to_look_at(self, rows: Rows) -> int:
        """The first with a fault, or else the first that the last change was to."""
        marks = (each for row in rows.values() for each in row["marks"].items())
        faulty = [int(field[1:]) for field, (mark, _) in marks if mark == "fault"]
        grid = self.tab.grid
        last = max(grid.notes.values(), default=None)
        own = [grid.position(place)[1] for place, note in grid.notes.items() if note == last]
        return min(faulty or own, default=0)

    def _typed(self, event: Any) -> None:
        line, column, typed = int(event.args["line"]), event.args["column"], event.args["text"]
        if line in self.rows:
            self.rows[line] = self.rows[line] | {column: typed}  # as the browser now has it
        at, in_view = (line, int(column[1:])), self.layouts[event.args["layout"]]
        rows = grid_edits.cells_to_rename(in_view, in_view.tabs[self.key], at, typed)
        if len(rows) < 2:
            self._make({at: typed}, in_view)
            return

        def rename(*cells: At) -> None:
            opened.close()
            self._make(dict.fromkeys(cells, typed), in_view)

        self.show()  # the old name, until it is answered
        with dialog(f"{in_view.tabs[self.key].text(at)} has {len(rows)} rows") as opened:
            text(f"Rename them all, and whatever uses the name? Or is {typed} a new location?")
            with box("line end"):
                button("Only this row", partial(rename, at))
                button("Rename all", partial(rename, *rows), main=True)

    def _pasted(self, event: Any) -> None:
        top, left = int(event.args["line"]), int(event.args["column"][1:])
        with refusals_told():
            rows = pasted_rows(event.args["text"])
            width = left + max(map(len, rows), default=0)
            check_size(len(rows), width)
            if width > _MOST_COLUMNS:
                raise InputError(f"the grid has only {_MOST_COLUMNS} columns; paste fewer")
            numbered = enumerate(rows, top)
            cells = {(y, x): cell for y, row in numbered for x, cell in enumerate(row, left)}
            left_cells = left_over(self.tab, cells)
            self._make(cells)
            if left_cells:
                self._offer_to_clear(left_cells)

    def _offer_to_clear(self, cells: list[At]) -> None:
        def clear() -> None:
            opened.close()
            if now == self.tab.lines:
                self._make(dict.fromkeys(cells, ""))

        now = self.tab.lines
        with dialog("Is this the whole sheet?") as opened:
            text(
                f"The sheet that was here has left {count(len(cells), 'cell')} beside or below "
                "what you pasted. Their rows and effects count as yours while they stay."
            )
            with box("line end"):
                button("Keep them", opened.close)
                button("Clear them", clear, main=True)

    def _make(self, cells: dict[At, str], in_view: Draft | None = None) -> None:
        carry_out(self.page, lambda now: grid_edits.cells_typed(in_view or now, self.tab, cells))
        if not self.holder.is_deleted:
            self.show()


def _reading(page: Page, form: Form) -> None:
    def headers() -> list[str]:
        place = page.draft.places.get(("classified", "sheet"))
        tabs = [tab for tab in _tabs(page).values() if place and tab.path == place[0]]
        return [x for tab in tabs for x in tab.lines.get(tab.header_line, {}).values()]

    def lists(own: Form, game: str, whose: str) -> None:
        for kind in (kind for kind in LIST_KINDS if kind.game == game):
            label = sentence_case(f"{whose}{kind.key} sheet")
            own.text(kind.sheet_key, label, default="None", read=as_words)

    def classified(own: Form) -> None:
        found = "As found"
        own.text("sheet", "Location sheet", "A file, or book.xlsx#Tab", read=as_words)
        with box("pairs"):
            own.at("rules").text("die", "Die", default="100, or 3d6 or d66")
            own.menu("tables", "Columns of ratings", headers, default=found, several=True)
            own.at("columns").text("roll", "Column of rolls", default=found, read=as_list)
            own.at("columns").menu("location", "Column of locations", headers, default=found)
        lists(own, "classified", "")

    def hero(own: Form) -> None:
        own.text("sheet", "HERO's location sheet", default="The standard table", read=as_words)
        lists(own, "hero", "HERO's ")

    games_fields = {"classified": classified, "hero": hero}
    form.each(partial(games, form), lambda own, system: games_fields[system](own.at(system)))


def _copy_hero_table(page: Page, form: Form) -> None:
    folder = page.draft.file.path.parent
    if not (folder / SHEET_NAME).exists():
        writes.write_new_files(folder, {SHEET_NAME: locations_csv(STANDARD)})
    form.set(("hero", "sheet"), SHEET_NAME, "HERO's location sheet")


def sheets(page: Page, form: Form) -> None:
    def shown() -> list[TabKey]:
        tabs, page.workspace.picked_tab = _tabs(page), page.tab
        return [page.tab] if page.tab and page.tab in tabs else list(tabs)[:1]

    def title(_: Form, keys: tuple[TabKey, ...]) -> None:
        titles = {number: _tabs(page)[key].title for number, key in enumerate(keys)}
        if keys[1:]:
            menu = ui.select(titles, label="Sheet", value=keys.index(shown()[0])).props(FIELD)
            menu.on_value_change(lambda event: page.set(tab=keys[event.value]))
        else:
            heading(titles.get(0, "Sheets"))

    def hero_lacks_one() -> bool:
        return form.value("hero") is not None and form.value("hero", "sheet") is None

    def offer_hero(own: Form) -> None:
        button(
            f"Copy HERO's locations to {SHEET_NAME}",
            partial(_copy_hero_table, page, own),
        )

    def reading(own: Form) -> None:
        _reading(page, own)
        own.when(hero_lacks_one, offer_hero)

    def unplayed() -> list[int]:
        part = page.draft.readable.classified
        return [len(texts)] if part and not part.effects and (texts := uses(part.locations)) else []

    def offer_effects(_: Form, texts: int) -> None:
        with box("message preview line"):
            text(f"The sheet has {count(texts, 'effect')}, not played until defined.", "grow")
            button("Define them", partial(page.set, pane="Effects"), main=True)

    def unused_lists() -> list[tuple[ListKind, str]]:
        books = {x.key[0]: lists_in(x.saved.data) for x in page.draft.tabs.values()}
        found = ((kind, f"{file}#{tab}") for file, own in books.items() for kind, tab in own)
        return [
            (x, tab)
            for x, tab in found
            if x.game in games(form) and not form.value(x.game, x.sheet_key)
        ]

    def offer_list(own: Form, found: tuple[ListKind, str]) -> None:
        kind, tab = found
        use = partial(own.set, (kind.game, kind.sheet_key), tab, sentence_case(f"{kind.key} sheet"))
        with box("message preview line"):
            text(f"{tab} lists {kind.key}, which the design doesn't use yet.", "grow")
            button(f"Use its {kind.key}", use, main=True)

    form.each(lambda: [tuple(_tabs(page))], title)
    form.each(unused_lists, offer_list)
    form.each(unplayed, offer_effects)
    form.each(shown, lambda own, key: own.follow(_Grid(page, key).show)).classes("fills")
    notices = form.each(
        lambda: page.draft.loaded.notices, lambda _, words: show_fault(page, as_fault(words))
    )
    notices.classes("notices")
    form.folded("Files, die and columns", reading, is_open=not _tabs(page))
