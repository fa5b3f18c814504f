"""A list on a tab, such as the weapons: a row for each entry, and a column for each key.

A row stands for an entry of the design file, and goes through the same readers.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from sim.core.errors import Faults, InputError, Where
from sim.core.text import fold, quote
from sim.core.values import typed
from sim.tables.cells.numbers import check_cell
from sim.tables.cells.worksheet import Line, Unsaved, Worksheet, address_of
from sim.tables.sheet import Source
from sim.tables.writing import csv_bytes

NAME = "name"
CHARACTER_HEADERS = ("Character", "Characters", "Character name", "Name")
_YES, _NO = ("true", "yes", "y", "x", "1", "✓", "✔", "☑"), ("false", "no", "n", "0", "☐")


def is_left_out(cell: str) -> bool:
    return typed(cell) in ("", "-") and not isinstance(cell, Unsaved)


def yes_or_no_in(cell: str) -> bool:
    if fold(cell) not in (*_YES, *_NO):
        raise InputError(f"is {quote(cell)}; write yes or no")
    return fold(cell) in _YES


def items_in(cell: str) -> list[str]:
    return [item.strip() for item in re.split("[;；\r\n]", cell) if item.strip()]


def as_cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return "; ".join(map(str, value))
    return "" if value is None else str(value)


@dataclass(frozen=True)
class KeyColumn:
    headers: tuple[str, ...]  # the first that a tab has is taken, and a copy has the very first
    read: Callable[[str], object] = str  # to the value as a design file would give it
    write: Callable[[Any], str] = as_cell
    attribute: str = ""  # of an entry, if it isn't named as the key is


def columns_for(entry: type, keys: Iterable[str]) -> dict[str, KeyColumn]:
    """Each is headed as its key, and the key's default says what its cells hold."""
    columns = {}
    for key in keys:
        header, default = key.replace("_", " ").capitalize(), getattr(entry, key, None)
        headers = header, header.replace(" ", "")
        if isinstance(default, bool):
            columns[key] = KeyColumn((*headers, f"{header}?"), yes_or_no_in)
        else:
            columns[key] = KeyColumn(headers, items_in if isinstance(default, tuple) else str)
    return columns


@dataclass(frozen=True)
class OpenRow:
    """One row while it is being read."""

    worksheet: Worksheet
    header: Line
    line: Line
    columns: Mapping[str, int]
    label: str
    faults: Faults
    notices: list[str]

    def __getitem__(self, key: str) -> str:
        return self.line.cells.get(self.columns.get(key, -1), "")

    def place(self, key: str) -> Where:
        return self.worksheet.cell(self.line.number, self.columns[key])

    @contextmanager
    def at(self, key: str, subject: str = "") -> Iterator[None]:
        """Notes a fault that goes on from "Pin's DF"."""
        try:
            yield
        except InputError as error:
            subject = subject or self.header.cells[self.columns[key]]
            self.faults.add(f"{self.label}'s {subject} {error}", at=self.place(key))


@dataclass(frozen=True, eq=False)
class ListKind:
    game: str
    key: str  # under which the design file has such entries, and the game's part too
    noun: str
    copy_name: str
    name_headers: tuple[str, ...]
    columns: Mapping[str, KeyColumn]
    needed: tuple[str, ...] = ()  # the keys that every entry has; a text first, a number last
    naming: tuple[str, ...] = ()  # the keys whose values name other things of the design
    whole: str = ""  # an entry that has the needed keys, in words
    # Headers that are no key's, for `cells_of`. They take no note, as "Min (m)" is a distance.
    more_headers: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    refuses_slips: bool = True  # in a header, and says which columns are notes; or else a notice

    @property
    def sheet_key(self) -> str:
        return f"{self.key}_sheet"

    @property
    def keys(self) -> tuple[str, str]:
        """Those of a design file that name its sheet, and say what that sheet's columns are."""
        return self.sheet_key, f"{self.key}_columns"

    @cached_property
    def headers(self) -> dict[str, tuple[str, ...]]:
        own = {key: column.headers for key, column in self.columns.items()}
        return {NAME: self.name_headers, **own, **self.more_headers}

    def unread(self, columns: Iterable[str]) -> tuple[list[str], str]:
        """Those of a tab's columns that are only notes after all, and why."""
        return [], ""

    def cells_of(self, row: OpenRow) -> dict[str, str]:
        """By key, without those that are left out."""
        cells = {key: row[key] for key in self.columns if not is_left_out(row[key])}
        for key, cell in cells.items():
            with row.at(key):
                check_cell(cell, "its value")
                self.columns[key].read(cell)
        return cells


@dataclass(frozen=True)
class EntryRow:
    name: str
    cells: Mapping[str, str]  # by key
    texts: tuple[str, ...]  # of the other columns, which a saved copy keeps
    line: int = field(compare=False)
    places: Mapping[str, Where] = field(compare=False)  # by key
    entry: Any = field(default=None, compare=False)  # what the design made of these cells


@dataclass(frozen=True)
class EntrySheet:
    kind: ListKind = field(compare=False)
    rows: tuple[EntryRow, ...]
    text_headers: tuple[str, ...]
    source: Source = field(compare=False)
    header_line: int = field(compare=False)
    columns: Mapping[str, int] = field(compare=False)  # by key
    text_columns: tuple[int, ...] = field(compare=False)
    width: int = field(compare=False)  # a column from here on was added by an edit
    markdown: bool = field(compare=False)
    scratch: tuple[int, ...] = field(compare=False)  # of the texts, those never printed

    def address(self, line: int, column: int) -> str:
        return address_of(line, column, markdown=self.markdown)

    def entries(self) -> dict[str, dict[str, object]]:
        """As a design file would have them."""
        columns = self.kind.columns.items()
        return {
            row.name: {key: x.read(row.cells[key]) for key, x in columns if row.cells.get(key)}
            for row in self.rows
        }

    def with_entries(self, entries: Iterable[Any]) -> "EntrySheet":
        """With a new cell for each value that differs, and no row for an entry that is gone."""
        now, rows, columns = {each.name: each for each in entries}, [], dict(self.columns)
        for row in (row for row in self.rows if row.name in now):
            cells, entry = dict(row.cells), now[row.name]
            for key, column in self.kind.columns.items() if row.entry else ():
                old, new = (getattr(x, column.attribute or key) for x in (row.entry, entry))
                if old != new:
                    cells[key] = column.write(new)
                    columns.setdefault(key, max(self.width, max(columns.values()) + 1))
            rows.append(replace(row, cells=cells, entry=entry))
        return replace(self, rows=tuple(rows), columns=columns)

    def to_type(self, rows: Iterable[EntryRow], key: str) -> dict[str, str]:
        """These rows' cells for one key, by address, with its header if the tab lacks that."""
        column = self.columns[key]
        cells = {self.address(row.line, column): row.cells.get(key, "") for row in rows}
        if column >= self.width:
            return {self.address(self.header_line, column): self.kind.headers[key][0], **cells}
        return cells

    def values(self) -> dict[str, str]:
        """What the design takes from each cell, by address."""
        keys = (key for key in self.columns if key != NAME)
        return {at: text for key in keys for at, text in self.to_type(self.rows, key).items()}

    def csv(self) -> bytes:
        keys = self.kind.columns
        lines = [[*(self.kind.headers[key][0] for key in (NAME, *keys)), *self.text_headers]]
        for row in self.rows:
            lines.append([row.name, *(row.cells.get(key, "") for key in keys), *row.texts])
        return csv_bytes(lines)


Lists = Mapping[str, EntrySheet]  # a game's, by the kind's key
