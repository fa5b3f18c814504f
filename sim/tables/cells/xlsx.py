"""An XLSX workbook's tabs, as cells.

The parts are streamed here because openpyxl can't stop at a limit while it loads shared text or
merged ranges, and shows either a formula or its saved value, never both.
"""

import re
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

from sim.core import limits
from sim.core.errors import InputError
from sim.core.text import find
from sim.tables.cells.archive import TOO_LARGE, Archive, Attributes, Enough, unprefixed
from sim.tables.cells.dates import DAY_ZERO, number_text
from sim.tables.cells.tab import (
    NO_TABS,
    UNSAVED,
    Area,
    RawTab,
    RowAndColumn,
    add_name,
    check_length,
)
from sim.tables.cells.worksheet import (
    FIRST_LINES,
    Unsaved,
    Worksheet,
    Written,
    check_size,
    column_at,
    most_lines,
)

_ADDRESS = re.compile(r"([A-Z]{1,3})(\d{1,9})")
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_TRUE = ("1", "true")
# In a number format: quoted, escaped, padding and fill characters, and any bracket but [h]'s kind.
_DECORATION = re.compile(r'"[^"]*"|[\\_*].|\[(?!(?:h+|m+|s+)\])[^\]]*\]')
# The built-in formats. 27-36 and 50-58 are East Asian, and those from 59 are Thai.
_DATES = (*range(14, 23), *range(27, 37), *range(45, 48), *range(50, 59), *range(71, 82))
_BUILT_IN = dict.fromkeys(_DATES, "date") | dict.fromkeys((9, 10, 67, 68), "percentage")


@dataclass
class _Book:
    tabs: dict[str, str] = field(default_factory=dict)  # each tab's part
    hidden: set[str] = field(default_factory=set)
    parts: dict[str, str] = field(default_factory=dict)  # other parts, by kind
    names: dict[str, str] = field(default_factory=dict)
    day_zero: date = DAY_ZERO
    uncalculated: bool = False
    formats: list[str] = field(default_factory=list)  # each style's: "date", "percentage" or ""


def read_xlsx(archive: Archive, tab: str | None) -> list[Worksheet]:
    book = _read_book(archive)
    names = list(book.tabs) if tab is None else [find(tab, list(book.tabs), "tab")]
    parts = {book.tabs[name] for name in names}
    # Unpacking is far quicker than parsing, so a first pass finds what is past a limit.
    texts_part = book.parts.get("sharedStrings", "")
    survey = parts | {part for part in book.parts.values() if part in archive}
    long = {part for part in survey if _is_long(archive, part)}
    book.formats = _read_formats(archive, book.parts.get("styles", ""))
    tabs = [_TabReader(archive, book, name, cut=book.tabs[name] in long) for name in names]
    wanted = [index for each in tabs for _, _, index in each.shared]
    texts = _read_texts(archive, texts_part, set(wanted)) if wanted else {}
    if sum(len(texts[index]) for index in wanted) > limits.SHEET_UNPACKED_BYTES:
        raise InputError(TOO_LARGE)
    return [each.worksheet(texts) for each in tabs]


def _read_book(archive: Archive) -> _Book:
    main = dict(archive.links("").values())["officeDocument"]
    links = archive.links(main)
    book = _Book(parts={k: part for k, part in links.values() if k in ("sharedStrings", "styles")})
    names: list[tuple[str, list[str]]] = []  # each with the pieces of what it stands for

    def start(tag: str, attributes: Attributes) -> None:
        if tag == "definedName":
            names.append((attributes.get("name", ""), []))
        elif tag == "sheet":
            link = unprefixed(attributes).get("id")  # an older XLSM's macros have none
            kind, part = links[link] if link else ("", "")
            if kind == "worksheet":
                book.tabs[attributes["name"]] = part
            if attributes.get("state") in ("hidden", "veryHidden"):
                book.hidden.add(attributes["name"])
        elif tag == "workbookPr" and attributes.get("date1904") in _TRUE:
            book.day_zero = date(1904, 1, 1)
        elif tag == "calcPr":
            book.uncalculated = not _is_calculated(attributes, dict(links.values()))

    archive.parse(main, start, text=lambda text: names[-1][1].append(text) if names else None)
    for name, pieces in names:
        add_name(book.names, name, "".join(pieces))
    if not book.tabs:
        raise InputError(NO_TABS)
    return book


def _is_calculated(settings: Attributes, parts: Container[str]) -> bool:
    """Whether these settings vouch for the formulas' saved values."""
    # Excel calculates on saving unless it says not. A library sets manual mode and says nothing,
    # and has no chain of calculation to save.
    on_saving = settings.get("calcOnSave", "1" if "calcChain" in parts else "0") in _TRUE
    return (
        settings.get("fullCalcOnLoad") not in _TRUE
        and settings.get("calcCompleted", "1") in _TRUE
        and (settings.get("calcMode") != "manual" or on_saving)
    )


def _is_hidden(attributes: Attributes, size: str) -> bool:
    return attributes.get("hidden") in _TRUE or attributes.get(size) in ("0", "0.0")


def _is_long(archive: Archive, part: str) -> bool:
    rows = cells = 0
    rest = b""  # of a row that goes on in the next piece
    for piece in archive.pieces(part):
        *ended, rest = (rest + piece.replace(b"</is>", b"</v>")).split(b"</row>")
        rows += sum(b"</v>" in row for row in ended)
        cells += piece.count(b"</v>") + piece.count(b"</is>")
        rest = b"</v>" + rest[-5:] if b"</v>" in rest else rest[-5:]
        if rows > most_lines(cells * 4):
            return True
    check_size(cells, 1)
    return False


def _format_kind(code: str) -> str:
    # Later sections are for negative numbers, zero and text.
    first = _DECORATION.sub("", code[:255].lower()).lstrip("; ").partition(";")[0]
    return "percentage" if "%" in first else "date" if re.search("[dmhys]", first) else ""


def _read_formats(archive: Archive, part: str) -> list[str]:
    kinds = dict(_BUILT_IN)
    styles: list[str] = []
    inside = False

    def start(tag: str, attributes: Attributes) -> None:
        nonlocal inside
        if tag == "numFmt":
            kinds[int(attributes["numFmtId"])] = _format_kind(attributes.get("formatCode", ""))
        elif tag == "xf" and inside:
            styles.append(kinds.get(int(attributes.get("numFmtId") or 0), ""))
        inside = inside or tag == "cellXfs"

    def end(tag: str) -> None:
        if tag == "cellXfs":
            raise Enough

    if part in archive:
        archive.parse(part, start, end)
    return styles


class _Text:
    """Gathers the text of one cell, leaving out its phonetic guides."""

    def __init__(self) -> None:
        self._texts: dict[str, str] = {}  # by tag: "t" for text, "v" for a value, "f" for a formula
        self._inside = ""
        self._phonetic = False

    def enter(self, tag: str) -> None:
        self._phonetic = self._phonetic or tag == "rPh"
        self._inside = tag if tag in ("t", "v", "f") and not self._phonetic else ""

    def leave(self, tag: str) -> None:
        self._phonetic = self._phonetic and tag != "rPh"
        self._inside = ""

    def add(self, text: str) -> None:
        if self._inside:
            text = self._texts[self._inside] = self._texts.get(self._inside, "") + text
            check_length(len(text))

    def take_formula(self) -> str:
        return self._texts.pop("f", "")

    def take(self, tag: str) -> str:
        """Some programs write a cell both ways, so `tag` says which counts."""
        texts, self._texts = self._texts, {}
        text = texts.get(tag) or "".join(texts.values())
        if "_x" in text:
            # Each escape is a UTF-16 unit, so two may make one character.
            units = _ESCAPE.sub(lambda x: chr(int(x[1], 16)), text)
            text = units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return text.strip()


def _read_texts(archive: Archive, part: str, wanted: set[int]) -> dict[int, str]:
    texts: dict[int, str] = {}
    text, index = _Text(), 0

    def end(tag: str) -> None:
        nonlocal index
        text.leave(tag)
        if tag == "si":
            found = text.take("t")
            if index in wanted:
                texts[index] = found
            if len(texts) == len(wanted):
                raise Enough
            index += 1

    archive.parse(part, lambda tag, _: text.enter(tag), end, text.add)
    return texts


def position(address: str) -> RowAndColumn:
    found = _ADDRESS.fullmatch(address)
    if not found:
        raise ValueError(address)
    return int(found[2]), column_at(found[1])


def _area(reference: str) -> Area:
    first, last = reference.split(":")
    return *position(first), *position(last)


class _TabReader:
    """Reads one tab's part. Its declared size is never looked at."""

    def __init__(self, archive: Archive, book: _Book, name: str, *, cut: bool) -> None:
        self.shared: list[tuple[int, int, int]] = []  # row, column, index of the shared text
        self._book = book
        self._tab = RawTab(name, name in book.hidden, cut, book.uncalculated)
        self._row, self._column = 0, -1
        self._cell: Attributes = {}
        self._formula: Attributes | None = None
        self._copies: dict[str, Written] = {}  # each shared formula, as its later cells have it
        self._text = _Text()
        archive.parse(book.tabs[name], self._start, self._end, self._text.add)

    def _start(self, tag: str, attributes: Attributes) -> bool:
        if tag == "c":
            self._cell, self._formula = attributes, None
            self._column += 1
            if address := attributes.get("r"):
                self._row, self._column = position(address)
        elif tag == "row":
            self._row, self._column = int(attributes.get("r") or self._row + 1), -1
            if _is_hidden(attributes, "ht"):
                self._tab.hidden_rows.add(self._row)
        elif tag == "f":
            self._formula = attributes
            self._text.enter(tag)
            # Each cell of a shared formula says so itself, but only the first of these does.
            if attributes.get("t") in ("array", "dataTable"):
                with suppress(ValueError):
                    self._tab.arrays.append(_area(attributes.get("ref", "")))
        elif tag == "mergeCell" and ":" in attributes["ref"]:
            self._tab.merges.append(_area(attributes["ref"]))
        elif tag == "col" and _is_hidden(attributes, "width"):
            first = int(attributes.get("min") or 0)
            self._tab.hide(first - 1, int(attributes.get("max") or first) - first + 1)
        elif tag == "sheetCalcPr" and attributes.get("fullCalcOnLoad") in _TRUE:
            self._tab.uncalculated = True
        else:
            self._text.enter(tag)
        return tag == "extLst"  # whose formulas, as of a drop-down list, are no cell's

    def _end(self, tag: str) -> None:
        self._text.leave(tag)
        if tag == "f":
            self._keep_formula(self._formula or {})
        if tag != "c" or not (value := self._value()):
            return
        tab = self._tab
        if self._row not in tab.rows and len(tab.rows) >= (
            FIRST_LINES if tab.cut else most_lines(0)
        ):
            tab.cut = True
            raise Enough
        check_size(1, self._column + 1)
        tab.rows.setdefault(self._row, {})[self._column] = value
        if self._cell.get("t") == "s" and not isinstance(value, Unsaved):
            self.shared.append((self._row, self._column, int(value)))

    def _keep_formula(self, attributes: Attributes) -> None:
        place, written = (self._row, self._column), Written(self._text.take_formula())
        if attributes.get("t") == "shared":
            if written.text:
                self._copies[attributes.get("si", "")] = Written(written.text, place)
            else:
                written = self._copies.get(attributes.get("si", ""), written)
        self._tab.formulas[place] = written

    def _value(self) -> str:
        kind = self._cell.get("t") or "n"
        text = self._text.take("t" if kind == "inlineStr" else "v")
        if self._formula is not None and not text and kind != "str":
            return UNSAVED
        if kind == "b" and text:
            return "FALSE" if text in ("0", "false") else "TRUE"
        if kind != "n" or not text:
            return text
        style, formats = int(self._cell.get("s") or 0), self._book.formats
        shown = formats[style] if 0 <= style < len(formats) else ""
        with suppress(ValueError):
            return number_text(float(text), shown, self._book.day_zero)
        return text

    def worksheet(self, texts: dict[int, str]) -> Worksheet:
        for row, column, index in self.shared:
            self._tab.rows[row][column] = texts[index]
        return self._tab.worksheet(self._book.names)
