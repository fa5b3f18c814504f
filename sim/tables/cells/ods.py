"""An OpenDocument spreadsheet's tabs, as the cells that it would have in XLSX.

It is streamed here because python-calamine shows no formulas and blanks errors, and odfpy can't
stop at a limit.
"""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from itertools import islice, product

from sim.core.errors import InputError
from sim.core.text import find, fold
from sim.tables.cells.archive import OTHER_FORMAT, Archive, Attributes, unprefixed
from sim.tables.cells.dates import DAY_ZERO, date_readings, number_text
from sim.tables.cells.numbers import is_broken, share
from sim.tables.cells.tab import NO_TABS, UNSAVED, Area, RawTab, Tally, add_name, check_length
from sim.tables.cells.worksheet import FIRST_LINES, Worksheet, Written, check_size, most_lines

_MANIFEST = "META-INF/manifest.xml"
_SETTINGS = "settings.xml"
_CELLS = ("table-cell", "covered-table-cell")
_PARAGRAPHS = ("p", "h")
_SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}
# All else is passed over whole: comments, drawings, tracked changes, DDE links and the like.
_LOOKED_INTO = {
    "document-content", "automatic-styles", "body", "calculation-settings", "named-expressions",
    "table-columns", "table-header-columns", "table-column-group",
    "table-rows", "table-header-rows", "table-row-group",
    "span", "a", "ruby", "ruby-base", "date", "time", "sheet-name", "title",
}  # fmt: skip
_OTHER_FILE = re.compile(r"'.*'#")  # how the cache of a tab in a linked file is named
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_TRUTHS = {"true": "TRUE", "1": "TRUE", "false": "FALSE", "0": "FALSE"}


def is_opendocument(archive: Archive) -> bool:
    return "content.xml" in archive or "encrypted-package" in archive


def read_ods(archive: Archive, tab: str | None) -> list[Worksheet]:
    if _MANIFEST in archive:
        archive.parse(_MANIFEST, _refuse_password)
    reader = _Reader(tab, uncalculated=_calculates_by_hand(archive))
    archive.parse("content.xml", reader.start, reader.end, reader.add)
    if not reader.is_spreadsheet:
        raise InputError(
            "this OpenDocument file is a text (.odt), a presentation or the like, and no "
            f"spreadsheet; paste its table into a spreadsheet, and {OTHER_FORMAT}"
        )
    if not reader.tabs:
        raise InputError(NO_TABS)
    name = None if tab is None else find(tab, [each.name for each in reader.tabs], "tab")
    return [each.worksheet(reader.names) for each in reader.tabs if name in (None, each.name)]


def _refuse_password(tag: str, _: Attributes) -> None:
    if tag == "encryption-data":
        raise InputError(f"an OpenDocument file with a password can't be read; {OTHER_FORMAT}")


def _calculates_by_hand(archive: Archive) -> bool:
    """With AutoCalculate off, LibreOffice saves whatever each formula last came to."""
    name, value = "", []

    def start(tag: str, attributes: Attributes) -> None:
        nonlocal name
        name = unprefixed(attributes).get("name", "")

    def add(text: str) -> None:
        if name == "AutoCalculate":
            value.append(text)

    if _SETTINGS in archive:
        archive.parse(_SETTINGS, start, text=add)
    return "false" in "".join(value)


def _count(attributes: Attributes, name: str) -> int:
    count = int(attributes.get(name) or 1)
    if count < 0:
        raise ValueError(name)
    return count or 1


def _spanned(cell: Attributes, kind: str, row: int, column: int) -> Area:
    rows, columns = (_count(cell, f"{kind}-{x}-spanned") for x in ("rows", "columns"))
    return row, column, row + rows - 1, column + columns - 1


def _days(cell: Attributes, day_zero: date) -> float:
    """A date or a time as the number that a spreadsheet keeps it as."""
    if cell["value-type"] == "date":
        moment = datetime.fromisoformat(cell["date-value"]).replace(tzinfo=None)
        return (moment - datetime.combine(day_zero, time())) / timedelta(days=1)
    if not (found := _DURATION.fullmatch(cell["time-value"])):
        raise ValueError
    days, hours, minutes, seconds = (float(x or 0) for x in found.groups()[1:])
    return (days + (hours + (minutes + seconds / 60) / 60) / 24) * (-1 if found[1] else 1)


def _inherited_kind(number: float, shown: str) -> str:
    """A formula takes on the format of the cells that it uses, and only its text shows that."""
    part = share(shown) if "%" in shown else None
    if part and abs(part.value - number * 100) <= part.slack * 1.001:
        return "percentage"
    return "date" if 1_000 < number < 100_000 and date_readings(shown) else "float"


def _value(cell: Attributes, text: str | None, day_zero: date) -> str:
    """A cell's value. `text` is what it showed, or None if it has no paragraph."""
    # LibreOffice gives the type twice, and only the second, which is kept, can be "error".
    kind, shown = cell.get("value-type"), (text or "").strip()
    if kind == "error":
        return shown if is_broken(shown) else "#VALUE!"
    value = shown
    if kind == "string":
        value = cell.get("string-value", "").strip() or shown
    elif kind == "boolean":
        value = _TRUTHS.get(cell.get("boolean-value", ""), shown)
    elif kind:
        with suppress(KeyError, ValueError):
            if kind in ("date", "time"):
                value = number_text(_days(cell, day_zero), "date", day_zero)
            else:
                number = float(cell["value"])
                if kind == "float" and "formula" in cell:
                    kind = _inherited_kind(number, shown)
                value = number_text(number, kind, day_zero)
    if "formula" not in cell:
        return value
    # A program that calculates writes a paragraph, even an empty one.
    if text is None and "string-value" not in cell:
        return UNSAVED
    zero = value in ("0", "0%")
    # Some programs save an error as the number 0, and a truth as 0 or 1.
    return shown if (zero and is_broken(shown)) or shown == _TRUTHS.get(value) else value


class _Reader:
    """Reads the one part that holds every tab. Repeats are counted here, and made later."""

    def __init__(self, wanted: str | None, *, uncalculated: bool) -> None:
        self.tabs: list[RawTab] = []
        self.names: dict[str, str] = {}
        self.is_spreadsheet = False
        self._wanted, self._uncalculated = wanted, uncalculated
        self._tally = Tally()
        self._day_zero = DAY_ZERO
        self._style = ""
        self._hidden_styles: set[str] = set()
        self._in_tab = self._in_paragraph = self._full = self._row_is_hidden = False
        self._rows = range(0)  # that the row in hand stands for
        self._next_row = self._column = self._cells = 0
        self._cell: Attributes = {}
        self._text: str | None = None

    def start(self, tag: str, attributes: Attributes) -> bool:
        """Whether to pass over this element."""
        if self._full:
            return True
        if tag in _CELLS:
            self._cell, self._text = unprefixed(attributes), None
        elif tag in _PARAGRAPHS:
            self._in_paragraph = True
            self.add("" if self._text is None else "\n")
        elif tag not in _LOOKED_INTO:
            return self._start_other(tag, unprefixed(attributes))
        return False

    def _start_other(self, tag: str, attributes: Attributes) -> bool:
        if tag == "table-row":
            room = most_lines(0) + 1 - len(self.tabs[-1].rows)
            first, count = self._next_row, _count(attributes, "number-rows-repeated")
            self._rows = range(first, first + min(count, room))
            self._next_row, self._column = first + count, 0
            self._row_is_hidden = attributes.get("visibility", "visible") != "visible"
        elif tag in _SPACES:
            check_length(count := _count(attributes, "c"))
            self.add(_SPACES[tag] * count)
        elif tag == "table-column":
            count = _count(attributes, "number-columns-repeated")
            if attributes.get("visibility", "visible") != "visible":
                self.tabs[-1].hide(self._column, count)
            self._column += count
        elif tag == "table" and not self._in_tab:
            self._start_tab(attributes)
            return not self._in_tab
        elif tag == "style":
            self._style = attributes.get("name", "")
        elif tag == "table-properties" and attributes.get("display") == "false":
            self._hidden_styles.add(self._style)
        elif tag == "null-date" and "date-value" in attributes:
            self._day_zero = date.fromisoformat(attributes["date-value"][:10])
        elif tag == "named-range":
            cells = attributes.get("cell-range-address", "")
            add_name(self.names, attributes.get("name", ""), f"of:=[{cells}]")
        elif tag == "spreadsheet":
            self.is_spreadsheet = True
        else:
            return True
        return False

    def _start_tab(self, attributes: Attributes) -> None:
        name = attributes.get("name") or f"Sheet{len(self.tabs) + 1}"
        if not _OTHER_FILE.match(name):
            self._tally.add("tabs", 1)
            hidden = attributes.get("style-name") in self._hidden_styles
            self.tabs.append(
                RawTab(name, hidden, uncalculated=self._uncalculated, tally=self._tally)
            )
            self._in_tab = self._wanted is None or fold(name) == fold(self._wanted)
            self._next_row, self._column, self._cells = 1, 0, 0

    def add(self, text: str) -> None:
        if self._in_paragraph:
            self._text = (self._text or "") + text
            check_length(len(self._text))

    def end(self, tag: str) -> None:
        if tag in _PARAGRAPHS:
            self._in_paragraph = False
        elif tag in _CELLS:
            self._end_cell(self.tabs[-1])
        elif tag == "table-row":
            self._end_row(self.tabs[-1])
        elif tag == "table":
            self._in_tab = self._full = False

    def _end_cell(self, tab: RawTab) -> None:
        cell, rows, left = self._cell, self._rows, self._column
        self._column += _count(cell, "number-columns-repeated")
        if "number-matrix-rows-spanned" in cell:
            tab.arrays.append(_spanned(cell, "number-matrix", rows[0], left))
        if "formula" in cell:  # even one that shows nothing
            tab.formulas[rows[0], left] = Written(cell["formula"])
        if not (value := _value(cell, self._text, self._day_zero)):
            self._tally.add("characters", len(self._text or ""))
            return
        check_size(1, self._column)
        columns = range(left, self._column)
        count = len(rows) * len(columns)
        self._cells += count
        self._tally.add("cells", count)
        self._tally.add("characters", count * max(len(value), len(self._text or "")))
        if rows[0] not in tab.rows:
            self._tally.add("rows in all tabs", len(rows))
            tab.rows.update({row: {} for row in rows})
            tab.hidden_rows.update(rows if self._row_is_hidden else ())
        tab.rows[rows[0]][left] = value
        if count > 1:
            tab.repeats.append((rows[0], left, rows[-1], columns[-1]))
        if "formula" in cell:
            self._tally.add("formulas", count)
            tab.formulas.update(dict.fromkeys(product(rows, columns), Written(cell["formula"])))
        if "number-rows-spanned" in cell or "number-columns-spanned" in cell:
            self._tally.add("merged ranges", count)
            tab.merges += (_spanned(cell, "number", *place) for place in product(rows, columns))

    def _end_row(self, tab: RawTab) -> None:
        if len(tab.rows) > most_lines(self._cells * 4):
            tab.rows = dict(islice(tab.rows.items(), FIRST_LINES))
            tab.cut = self._full = True
