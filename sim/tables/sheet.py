"""A location table together with where it came from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from sim.core.errors import Fault, Mend, Notice, Where
from sim.core.text import runs
from sim.tables.cells.worksheet import Line, Worksheet
from sim.tables.locations import LocationTable, Row

AIMED_ONLY = "aimed only"  # stands for the rolls of a row that has none


class Assumption(Notice):
    """A notice of how a sheet is read. It is given until the design says how."""


class LayoutNote(Assumption):
    """One that can't change a figure, so only `check` spells it out."""


def to_settle(text: str, advice: Fault | Mend) -> Notice:
    """Of a choice that may be wrong."""
    return Notice(Fault(text).advising("; to settle it, ", advice))


@dataclass(frozen=True)
class Source:
    """The file and the tab that a table was read from."""

    path: Path | None = None
    tab: str | None = None
    merged: frozenset[str] = frozenset()  # the addresses of cells that share a value
    # A workbook as it was read, since its formulas are traced only once a cell changes.
    workbook: bytes = field(default=b"", repr=False)
    notices: tuple[str, ...] = ()
    hidden_names: Fault | None = None  # for a page or a copy, which can't leave them out
    place: Where = field(default_factory=Where)  # for a message


@dataclass(frozen=True)
class RowCells:
    """Where one row stands in the designer's own file, as addresses such as "D12"."""

    rolls: tuple[str, ...]  # one cell (a range or a chance), or two (from, to)
    ratings: tuple[str, ...]  # one for each table


@dataclass(frozen=True)
class AsRead:
    """A table before any edit, and where it stands in the designer's own file."""

    locations: LocationTable
    lines: tuple[Line, ...]  # one for each row
    # The rest are columns. Those of rolls have a style: one of `roll_style`'s, but not "from-to".
    rolls: Mapping[int, str]
    repeats: Mapping[int, str]  # that give the rolls again
    tables: tuple[int, ...]
    texts: tuple[int, ...]
    dice: tuple[int, ...]  # of the texts, the rolls of several dice that the chances stand for
    worksheet: Worksheet  # without its cells
    header_line: int
    location: int
    by_degree: Mapping[int, tuple[int, str]]  # those under a degree: its line, and the whole header

    def cell(self, line: int, column: int) -> Where:
        return self.worksheet.cell(line, column)

    def address(self, row: int, column: int) -> str:
        line = self.lines[row]
        return self.worksheet.address(line.number, column + line.shift)


@dataclass(frozen=True)
class Sheet:
    locations: LocationTable
    first_roll: int = 1  # 0 in a table that runs 00-99
    # The rest says where the table was found, and is no part of what it means.
    source: Source = field(default=Source(), compare=False)
    # How it gives its rolls: "range", "from-to", "from", "to", "percent", "fraction", "faces".
    roll_style: str = field(default="from-to", compare=False)
    as_read: AsRead | None = field(default=None, compare=False, repr=False)
    columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict, compare=False)  # declared

    @property
    def cells(self) -> tuple[RowCells, ...]:
        """In the order of the rows."""
        if not (read := self.as_read):
            return ()
        return tuple(
            RowCells(*(tuple(read.address(row, x) for x in xs) for xs in (read.rolls, read.tables)))
            for row in range(len(read.lines))
        )

    @property
    def edited(self) -> bool:
        return self.as_read is not None and self.as_read.locations.rows != self.locations.rows

    @property
    def outdated_dice(self) -> list[str]:
        """The headers of rolls, kept as text, that no longer give the rows' chances."""
        read, now = self.as_read, self.locations
        if not read or all(read.locations.ways() == now.ways()):
            return []
        return [now.text_headers[read.texts.index(column)] for column in read.dice]

    def roll(self, face: int) -> int:
        """What the sheet calls a face, which the table counts from 1."""
        return self.locations.die.rolls[face - 1] + self.first_roll - 1

    def every_roll(self) -> list[int]:
        return [roll + self.first_roll - 1 for roll in self.locations.die.rolls]

    def rolls(self, rows: Iterable[Row]) -> str:
        """These rows' rolls in the sheet's own numbers: "1-7, 50"."""
        spans = (span for row in rows for span in row.spans)
        faces = {face for first, last in spans for face in range(first, last + 1)}
        numbers = list(map(self.roll, faces))
        # A range of a d66 runs across the numbers that it skips, as in 21-36.
        for face in faces:
            if face + 1 in faces:
                numbers += range(self.roll(face) + 1, self.roll(face + 1))
        return runs(numbers) or AIMED_ONLY
