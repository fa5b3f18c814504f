"""A sheet's cells in a grid, and the settings by which the sheet is read."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from nicegui import ui

from sim.bench.page.entries import carry_out
from sim.bench.page.fields import Form, as_words
from sim.bench.page.forms import games
from sim.bench.page.messages import show_fault
from sim.bench.page.pointing_dialog import point
from sim.bench.page.state import Page
from sim.bench.page.widgets import (
    FIELD,
    box,
    button,
    dialog,
    heading,
    refusals_told,
    sentence_case,
    set_class,
    tell,
    text,
)
from sim.bench.work import grid_edits, name_cells, pointing
from sim.bench.work.draft import Draft
from sim.bench.work.editing import left_over
from sim.bench.work.layouts import SheetKey
from sim.bench.work.naming import Outcome
from sim.bench.work.pointed import POINT
from sim.bench.work.starting import pasted_rows
from sim.bench.work.tabs import At, Tab, TabKey
from sim.classified.effect_columns import uses
from sim.core import writes
from sim.core.errors import Fault, InputError, as_fault
from sim.core.text import count
from sim.design.list_kinds import LIST_KINDS
from sim.hero.design_file import SHEET_NAME
from sim.hero.locations import STANDARD, locations_csv
from sim.tables.cells.worksheet import check_size, letters

_SPARE_ROWS, _MOST_COLUMNS = 3, 100
_ROOM = 400  # pixels across the pane, on a small screen
_TOO_MUCH = (
    "That is too much to paste at once, so no cell has changed. Paste fewer rows at a time, or "
    "save them as a file, and name that under Files and die."
)
Rows = dict[int, dict[str, Any]]  # by line
_MARKS = ("fault", "unsaved", "outdated", "formula", "header", "unread")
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
    found: dict[TabKey, Tab] = {}
    for key, place in page.draft.places.items():
        tabs, is_read = page.draft.tabs_at(place), key not in page.draft.readable.refused
        used = [tab for tab in tabs if key in page.draft.layouts_on(tab)]
        found |= {tab.key: tab for tab in used + ([] if is_read else tabs)}
    return found


def _marks(draft: Draft, tab: Tab) -> Iterator[tuple[At, str, str]]:
    """Each cell's look and what that means. The later count for more."""
    own, read = draft.layouts_on(tab), set[At]()
    for layout in own.values():
        yield from (
            (layout.worksheet.in_file(layout.header, x), "header", "") for x in layout.roles
        )
        read.update(layout.cells(x for x, role in layout.roles.items() if role.job != "scratch"))
    outdated = draft.outdated[tab]
    for at in tab.worksheets[0].formulas:
        if tab.address(at) in outdated:
            yield at, "outdated", "A formula that uses an edited cell. It isn't calculated here."
        else:
            yield at, "formula", "A formula in your workbook."
    filled = ((y, x) for y, line in tab.lines.items() for x in line if own)
    for at in (at for at in filled if at not in read and tab.address(at) not in outdated):
        yield at, "unread", f'Not read. To take it in, use "{POINT}".'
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
        by_rows = not any(x.worksheet.turned for x in self.page.draft.layouts_on(tab).values())
        add.set_visibility(bool(sheets) and by_rows)
        row.set_visibility(by_rows)
        column.set_visibility(by_rows)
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
            left_cells = left_over(self.page.draft, self.tab, cells)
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


def _reading(form: Form) -> None:
    def lists(own: Form, game: str, whose: str) -> None:
        for kind in (kind for kind in LIST_KINDS if kind.game == game):
            label = sentence_case(f"{whose}{kind.key} sheet")
            own.text(kind.sheet_key, label, default="None", read=as_words)

    def classified(own: Form) -> None:
        own.text("sheet", "Location sheet", "A file, or book.xlsx#Tab", read=as_words)
        own.at("rules").text("die", "Die", default="100, or 3d6 or d66")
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

    def title(own: Form, keys: tuple[TabKey, ...]) -> None:
        titles = {number: _tabs(page)[key].title for number, key in enumerate(keys)}
        with box("line"):
            if keys[1:]:
                menu = ui.select(titles, label="Sheet", value=keys.index(shown()[0]))
                menu.props(FIELD).classes("grow")
                menu.on_value_change(lambda event: page.set(tab=keys[event.value]))
            else:
                heading(titles.get(0, "Sheets")).classes("grow")
            made = button(POINT, partial(point, page))
        own.follow(lambda: set_class(made, "main", page.draft.readable.refused))

    def hero_lacks_one() -> bool:
        return form.value("hero") is not None and form.value("hero", "sheet") is None

    def offer_hero(own: Form) -> None:
        button(
            f"Copy HERO's locations to {SHEET_NAME}",
            partial(_copy_hero_table, page, own),
        )

    def reading(own: Form) -> None:
        _reading(own)
        own.when(hero_lacks_one, offer_hero)

    def unplayed() -> list[int]:
        part = page.draft.readable.classified
        return [len(texts)] if part and not part.effects and (texts := uses(part.locations)) else []

    def offer_effects(_: Form, texts: int) -> None:
        with box("message preview line"):
            text(f"The sheet has {count(texts, 'effect')}, not played until defined.", "grow")
            button("Define them", partial(page.set, pane="Effects"), main=True)

    def offer_list(_: Form, offer: tuple[SheetKey, str]) -> None:
        key, tab = offer
        with box("message preview line"):
            text(f"{tab} lists {key.title}, which the design doesn't use yet.", "grow")
            use = partial(carry_out, page, pointing.list_used, key, tab)
            button(f"Use its {key.kind and key.kind.key}", use, main=True)

    def notices() -> list[Fault]:
        """But for the offers, which stand above."""
        offered = {key.keys for key, _ in pointing.unused_lists(page.draft)}
        faults = map(as_fault, page.draft.loaded.notices)
        return [x for x in faults if offered.isdisjoint(mend.keys for mend in x.mends)]

    form.each(lambda: [tuple(_tabs(page))], title)
    form.each(lambda: pointing.unused_lists(page.draft), offer_list)
    form.each(unplayed, offer_effects)
    form.each(shown, lambda own, key: own.follow(_Grid(page, key).show)).classes("fills")
    form.each(notices, lambda _, notice: show_fault(page, notice)).classes("notices")
    form.folded("Files and die", reading, is_open=not _tabs(page))
