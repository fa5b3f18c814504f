"""Cells as text, whatever kind of file they came from."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple

from sim.core import limits
from sim.core.errors import Fault, InputError, Where
from sim.core.text import fold, listing, quote, runs

FIRST_LINES = 200  # enough to tell what a sheet is
MOST_COLUMNS = 16_384  # as in Excel
MOST_CELLS = limits.SHEET_BYTES // 2  # what the largest CSV can fill
TOO_MANY_ROWS = f"past the limit of {limits.SHEET_ROWS:,} rows for a sheet"
# Opening and saving isn't enough: LibreOffice would keep the old values, and vouch for them.
RECALCULATE = (
    "recalculate the workbook in a spreadsheet (Ctrl+Shift+F9 in LibreOffice, Ctrl+Alt+F9 in "
    "Excel) and save it, with automatic calculation on"
)


class Unsaved(str):
    """A workbook's formula that has no saved value."""

    __slots__ = ()


class Written(NamedTuple):
    """A formula as its file has it."""

    text: str
    copied_from: tuple[int, int] | None = None  # the (line, column) that a shared one is for


@dataclass(frozen=True)
class Line:
    number: int  # as the designer's editor shows it
    cells: dict[int, str]  # by column, from 0; no empty cells, no outer spaces
    width: int = 0  # in a text file, how many cells its separators mark off
    shift: int = 0  # how far to the right its cells really stand, in a table's second half


@dataclass(frozen=True)
class Worksheet:
    """A text file, a workbook's tab or one Markdown table, without its empty lines."""

    lines: list[Line]
    name: str | None = None  # the tab, or the heading above a Markdown table
    markdown: bool = False
    cut: bool = False  # it is too long, and only its first lines are here
    # The (line, column) that holds the value of each cell filled from a merged one.
    merged: Mapping[tuple[int, int], tuple[int, int]] = field(default_factory=dict)
    hidden: bool = False  # a tab that the spreadsheet doesn't show
    fenced: bool = False  # a Markdown table in a code block
    headings: tuple[tuple[str, int], ...] = ()  # those that pick it, each with how far off it is
    hidden_columns: frozenset[int] = frozenset()
    hidden_rows: frozenset[int] = frozenset()
    hides_notes: bool = False  # a hidden tab that wasn't asked for by name
    covered: frozenset[tuple[int, int]] = frozenset()  # by a merged cell, with text of their own
    stale: frozenset[tuple[int, int]] = frozenset()  # saved values that aren't vouched for
    formulas: Mapping[tuple[int, int], Written] = field(default_factory=dict)  # by (line, column)
    names: Mapping[str, str] = field(default_factory=dict)  # what each name in them stands for
    turned: bool = False  # its `lines` are the file's columns; the fields above are as in the file

    def without_cells(self) -> "Worksheet":
        """Enough to tell where a cell is."""
        return Worksheet([], markdown=self.markdown, merged=self.merged, turned=self.turned)

    def in_file(self, line: int, column: int) -> tuple[int, int]:
        return (column + 1, line - 1) if self.turned else (line, column)

    def distance(self, heading: str) -> int | None:
        """0 for a Markdown table's own heading, and more for those above that."""
        return min(
            (far for name, far in self.headings if fold(name) == fold(heading)), default=None
        )

    def address(self, line: int, column: int) -> str:
        return address_of(*self.in_file(line, column), markdown=self.markdown)

    def cell(self, line: int, column: int) -> Where:
        """Where a cell's value was typed."""
        place = self.in_file(line, column)
        typed_in = self.merged.get(place, place)
        address = address_of(*typed_in, markdown=self.markdown)
        return Where(address if self.markdown else f"cell {address}", cells=(typed_in,))

    def cells(self, places: Iterable[tuple[int, int]]) -> Where:
        return together(dict.fromkeys(starmap(self.cell, sorted(places))), most=6)

    def hides(self, line: int, column: int) -> bool:
        line, column = self.in_file(line, column)
        in_hidden = line in self.hidden_rows or column in self.hidden_columns
        return in_hidden or self.hides_notes or (line, column) in self.covered

    def hides_column(self, index: int) -> bool:
        return index + 1 in self.hidden_rows if self.turned else index in self.hidden_columns

    def is_stale(self, line: int, column: int) -> bool:
        return self.in_file(line, column) in self.stale

    def stale_faults(self, lines: Iterable[Line], columns: Collection[int]) -> list[Fault]:
        """Of cells that a figure rests on."""
        used = ((line.number, column + line.shift) for line in lines for column in columns)
        if not self.stale or not (found := [x for x in used if self.is_stale(*x)]):
            return []
        fault = Fault(
            "the workbook doesn't say that its formulas were worked out before it was saved, so "
            f"the saved value may be old; {RECALCULATE}"
        )
        return [fault.at(self.cells(found))]

    def column(self, index: int, header: str = "") -> Where:
        name = index + 1 if self.markdown or self.turned else letters(index)
        place = f"row {name}" if self.turned else f"column {name}"
        cells = (index + 1, None) if self.turned else (None, index)
        return Where(f"{place} ({quote(header)})" if header else place, cells=(cells,))

    def rows(self, *numbers: int) -> Where:
        if self.turned:
            return together(replace(self, turned=False).column(x - 1) for x in sorted({*numbers}))
        listed = runs(numbers).split(", ")
        shown = ", ".join(listed[:8]) + (" and others" if len(listed) > 8 else "")
        noun = ("line" if self.markdown else "row") + ("s" if len(set(numbers)) > 1 else "")
        return Where(f"{noun} {shown}", cells=tuple((number, None) for number in numbers))


def together(places: Iterable[Where], most: int = 12) -> Where:
    """Several places in a sheet, as one."""
    places = list(places)
    return Where(listing(places, most=most), cells=tuple(x for each in places for x in each.cells))


def address_of(line: int, column: int, *, markdown: bool = False) -> str:
    return f"line {line}, column {column + 1}" if markdown else f"{letters(column)}{line}"


def place_at(address: str) -> tuple[int, int]:
    """The (line, column) of an `address_of`."""
    numbers = [int(number) for number in re.findall(r"\d+", address)]
    if numbers[1:]:
        return numbers[0], numbers[1] - 1
    return numbers[0], column_at(address.rstrip("0123456789"))


def most_lines(size: int) -> int:
    """How many lines are read of a file with this many characters.

    A small file gets room for titles and totals. In a large one, telling those from the table's
    own rows would make a refusal slow.
    """
    return limits.SHEET_ROWS + (FIRST_LINES if size <= 500_000 else 1)


@lru_cache(maxsize=MOST_COLUMNS)
def letters(column: int) -> str:
    """A column's name in a spreadsheet: 0 is A, 26 is AA."""
    before, last = divmod(column, 26)
    return (letters(before - 1) if before else "") + chr(ord("A") + last)


@lru_cache(maxsize=1024)
def column_at(name: str) -> int:
    return sum((ord(x) - ord("A") + 1) * 26**place for place, x in enumerate(name[::-1])) - 1


def check_size(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise InputError(f"past the limit of {MOST_COLUMNS:,} columns for a sheet")
    if rows * columns > MOST_CELLS:
        raise InputError(f"past the limit of {MOST_CELLS:,} cells for a sheet")


def filled(number: int, cells: list[str]) -> Line:
    kept = {column: cell for column, cell in enumerate(cells) if cell}
    return Line(number, kept, len(cells))
