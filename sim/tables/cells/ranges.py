"""A range of cells, such as B4:H16, and a worksheet as it reads sideways."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from sim.tables.cells.worksheet import MOST_COLUMNS, Line, Worksheet, column_at, letters

_LAST_ROW = 10**9
_END = r"\$?([A-Z]{1,3})\$?(\d{0,8})"
_RANGE = re.compile(rf"(?:(.*)!)? ?{_END} ?: ?{_END}", re.IGNORECASE)


class CellRange(NamedTuple):
    """Lines from 1 and columns from 0, with the ends included. By default, every cell."""

    top: int = 1
    left: int = 0
    bottom: int = _LAST_ROW
    right: int = MOST_COLUMNS

    @classmethod
    def around(cls, lines: Iterable[Line]) -> "CellRange":
        rows, columns = zip(*((y.number, x + y.shift) for y in lines for x in y.cells), strict=True)
        return cls(min(rows), min(columns), max(rows), max(columns))

    def __str__(self) -> str:
        bottom = "" if self.bottom == _LAST_ROW else self.bottom
        return f"{letters(self.left)}{self.top}:{letters(self.right)}{bottom}"

    def turned(self) -> "CellRange":
        return CellRange(self.left + 1, self.top - 1, self.right + 1, self.bottom - 1)

    def on(self, worksheet: Worksheet) -> str:
        """As it stands after the # of a file's name. A Markdown page's lines need no heading."""
        tab = f"{worksheet.name}!" if worksheet.name and not worksheet.markdown else ""
        return f"{tab}{self.turned() if worksheet.turned else self}"

    def of(self, worksheet: Worksheet) -> Worksheet:
        """With no other cells."""
        rows = (line for line in worksheet.lines if self.top <= line.number <= self.bottom)
        own = range(self.left, self.right + 1)
        lines = (replace(y, cells={x: z for x, z in y.cells.items() if x in own}) for y in rows)
        cut = worksheet.cut and self.bottom > worksheet.lines[-1].number
        return replace(worksheet, lines=[line for line in lines if line.cells], cut=cut)


def split_range(tab: str | None) -> tuple[str | None, CellRange | None]:
    """The tab and the cells in `Hits!B4:H16`. With no row, an end is open."""
    if not (found := _RANGE.fullmatch(tab or "")):
        return tab, None
    name = found[1] or None
    if name and re.fullmatch("'.+'", name):  # as a spreadsheet writes it
        name = name[1:-1].replace("''", "'")
    left, right = sorted(column_at(found[end].upper()) for end in (2, 4))
    top, bottom = sorted((int(found[3] or 1), int(found[5] or _LAST_ROW)))
    return name, CellRange(max(top, 1), left, bottom, right)


def turned(worksheet: Worksheet) -> Worksheet:
    """With its columns as lines. Its places and addresses are still those of the file."""
    columns: dict[int, dict[int, str]] = {}
    for line in worksheet.lines:
        for column, cell in line.cells.items():
            columns.setdefault(column, {})[line.number - 1] = cell
    lines = [Line(column + 1, cells) for column, cells in sorted(columns.items())]
    return replace(worksheet, lines=lines, turned=True)
