"""An XLSX workbook's tabs, as cells.

The parts are streamed here because openpyxl can't stop at a limit while it loads shared text or
merged ranges, and shows either a formula or its saved value, never both.
"""

import re
from bisect import bisect_left, bisect_right
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import lru_cache
from typing import BinaryIO

from sim.core import limits
from sim.core.errors import InputError
from sim.core.text import find
from sim.tables.archive import (
    OTHER_FORMAT,
    TOO_LARGE,
    Archive,
    Attributes,
    Enough,
    open_archive,
)
from sim.tables.dates import DAY_ZERO
from sim.tables.worksheet import FIRST_LINES, Line, Unsaved, Worksheet, check_size, most_lines

_ADDRESS = re.compile(r"([A-Z]{1,3})(\d{1,9})")
_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")
_LONGEST_TEXT = 2**17
_MOST_MERGED = 500_000


@dataclass
class _Book:
    tabs: dict[str, str] = field(default_factory=dict)  # each tab's part
    parts: dict[str, str] = field(default_factory=dict)  # other parts, by kind
    day_zero: date = DAY_ZERO
    uncalculated: bool = False
    formats: list[str] = field(default_factory=list)  # for each style: "date", "percent" or ""


def read_workbook(file: BinaryIO, tab: str | None = None, *, peek: bool = False) -> list[Worksheet]:
    with open_archive(file) as archive:
        if not peek:
            archive.check_size()
        book = _read_book(archive)
        names = list(book.tabs) if tab is None else [find(tab, list(book.tabs), "tab")]
        parts = {book.tabs[name] for name in names}
        # Unpacking is far quicker than parsing, so a first pass finds what is past a limit.
        texts_part = book.parts.get("sharedStrings", "")
        survey = parts | {part for part in book.parts.values() if part in archive}
        long = parts if peek else {part for part in survey if _is_long(archive, part)}
        book.formats = _read_formats(archive, book.parts.get("styles", ""))
        tabs = {name: _Tab(archive, book, name, cut=book.tabs[name] in long) for name in names}
        wanted = [index for tab in tabs.values() for _, _, index in tab.shared]
        texts = _read_texts(archive, texts_part, set(wanted)) if wanted else {}
        if sum(len(texts[index]) for index in wanted) > limits.SHEET_UNPACKED_BYTES:
            raise InputError(TOO_LARGE)
        return [tab.worksheet(name, texts) for name, tab in tabs.items()]


def _read_book(archive: Archive) -> _Book:
    if "content.xml" in archive:
        raise InputError(f"an OpenDocument (.ods) file can't be read; {OTHER_FORMAT}")
    main = dict(archive.links("").values())["officeDocument"]
    links = archive.links(main)
    book = _Book(parts={k: part for k, part in links.values() if k in ("sharedStrings", "styles")})

    def start(tag: str, attributes: Attributes) -> None:
        if tag == "sheet":
            kind, part = links[{key.split(":")[-1]: x for key, x in attributes.items()}["id"]]
            if kind == "worksheet":
                book.tabs[attributes["name"]] = part
        elif tag == "workbookPr" and attributes.get("date1904") in ("1", "true"):
            book.day_zero = date(1904, 1, 1)
        elif tag == "calcPr":
            book.uncalculated = attributes.get("fullCalcOnLoad") in ("1", "true")

    archive.parse(main, start)
    if not book.tabs:
        raise InputError(f"this file has no tabs of cells; {OTHER_FORMAT}")
    return book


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


def _read_formats(archive: Archive, part: str) -> list[str]:
    from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format

    def kind(code: str) -> str:
        code = re.sub(r'"[^"]*"|\\.', "", code[:255])
        return "percent" if "%" in code else "date" if is_date_format(code) else ""

    kinds = {number: kind(code) for number, code in BUILTIN_FORMATS.items()}
    styles: list[str] = []
    inside = False

    def start(tag: str, attributes: Attributes) -> None:
        nonlocal inside
        if tag == "numFmt":
            kinds[int(attributes["numFmtId"])] = kind(attributes.get("formatCode", ""))
        elif tag == "xf" and inside:
            styles.append(kinds.get(int(attributes.get("numFmtId", 0)), ""))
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
        self._text = ""
        self._inside = self._phonetic = False

    def enter(self, tag: str) -> None:
        self._phonetic = self._phonetic or tag == "rPh"
        self._inside = tag in ("t", "v") and not self._phonetic

    def leave(self, tag: str) -> None:
        self._phonetic = self._phonetic and tag != "rPh"
        self._inside = False

    def add(self, text: str) -> None:
        if self._inside:
            self._text += text
            if len(self._text) > _LONGEST_TEXT:
                raise InputError(f"a cell is past the limit of {_LONGEST_TEXT:,} characters")

    def take(self) -> str:
        text, self._text = self._text, ""
        return (_ESCAPE.sub(lambda x: chr(int(x[1], 16)), text) if "_x" in text else text).strip()


def _read_texts(archive: Archive, part: str, wanted: set[int]) -> dict[int, str]:
    texts: dict[int, str] = {}
    text, index = _Text(), 0

    def end(tag: str) -> None:
        nonlocal index
        text.leave(tag)
        if tag == "si":
            found = text.take()
            if index in wanted:
                texts[index] = found
            if len(texts) == len(wanted):
                raise Enough
            index += 1

    archive.parse(part, lambda tag, _: text.enter(tag), end, text.add)
    return texts


@lru_cache(maxsize=1024)
def _column(letters: str) -> int:
    return sum((ord(x) - ord("A") + 1) * 26**place for place, x in enumerate(letters[::-1])) - 1


def _position(address: str) -> tuple[int, int]:
    found = _ADDRESS.fullmatch(address)
    if not found:
        raise ValueError(address)
    return int(found[2]), _column(found[1])


class _Tab:
    """One tab's cells that hold something. Its declared size is never looked at."""

    def __init__(self, archive: Archive, book: _Book, name: str, *, cut: bool) -> None:
        self.shared: list[tuple[int, int, int]] = []  # row, column, index of the shared text
        self._book, self._cut = book, cut
        self._rows: dict[int, dict[int, str]] = {}
        self._merges: list[str] = []
        self._row, self._column = 0, -1
        self._cell: Attributes = {}
        self._formula = False
        self._text = _Text()
        archive.parse(book.tabs[name], self._start, self._end, self._text.add)

    def _start(self, tag: str, attributes: Attributes) -> None:
        if tag == "c":
            self._cell, self._formula = attributes, False
            self._column += 1
            if "r" in attributes:
                self._row, self._column = _position(attributes["r"])
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), -1
        elif tag == "f":
            self._formula = True
        elif tag == "mergeCell" and ":" in attributes["ref"]:
            self._merges.append(attributes["ref"])
        else:
            self._text.enter(tag)

    def _end(self, tag: str) -> None:
        self._text.leave(tag)
        if tag != "c" or not (value := self._value(self._text.take())):
            return
        if self._row not in self._rows and len(self._rows) >= (
            FIRST_LINES if self._cut else most_lines(0)
        ):
            self._cut = True
            raise Enough
        check_size(1, self._column + 1)
        self._rows.setdefault(self._row, {})[self._column] = value
        if self._cell.get("t") == "s" and not isinstance(value, Unsaved):
            self.shared.append((self._row, self._column, int(value)))

    def _value(self, text: str) -> str:
        kind = self._cell.get("t", "n")
        # Some programs save 0 for every formula, and ask for a calculation on opening.
        placeholder = self._book.uncalculated and text in ("", "0")
        if self._formula and (placeholder or (not text and kind != "str")):
            return Unsaved("=...")
        if kind == "b" and text:
            return "FALSE" if text == "0" else "TRUE"
        if kind != "n" or not text:
            return text
        style, formats = int(self._cell.get("s", 0)), self._book.formats
        shown = formats[style] if 0 <= style < len(formats) else ""
        with suppress(ValueError, OverflowError):
            number = float(text)
            # A roll typed over a date keeps the date's format, but is far too early to be one.
            if shown == "date" and number > 1_000:
                return (self._book.day_zero + timedelta(days=number)).isoformat()
            return f"{number * 100:.12g}%" if shown == "percent" else f"{number:.12g}"
        return text

    def worksheet(self, name: str, texts: dict[int, str]) -> Worksheet:
        for row, column, index in self.shared:
            self._rows[row][column] = texts[index]
        merged = self._spread_merged()
        rows = ((n, {c: x for c, x in sorted(row.items()) if x}) for n, row in self._rows.items())
        lines = [Line(number, cells) for number, cells in sorted(rows) if cells]
        return Worksheet(lines, name, cut=self._cut, merged=merged)

    def _spread_merged(self) -> dict[tuple[int, int], tuple[int, int]]:
        """A merged value holds for each row it spans; a number, for each column too."""
        numbers, merged, size = sorted(self._rows), {}, 0
        for merge in self._merges:
            (top, left), (bottom, right) = map(_position, merge.split(":"))
            if not (value := self._rows.get(top, {}).get(left)):
                continue
            rows = numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]
            columns = range(left, max(left, right if value.isdecimal() else left) + 1)
            size += len(rows) * len(columns)
            if size > _MOST_MERGED:
                raise InputError(f"past the limit of {_MOST_MERGED:,} merged cells for a sheet")
            for row in rows:
                for column in columns:
                    if (row, column) != (top, left):
                        self._rows[row][column] = value
                        merged[row, column] = (top, left)
        return merged
