"""A location table together with where it came from."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from sim.core.text import runs
from sim.tables.locations import LocationTable, Row


@dataclass(frozen=True)
class RowCells:
    """Where one row stands in the designer's own file, as addresses such as "D12"."""

    rolls: tuple[str, ...]  # one cell (a range or a chance), or two (from, to)
    ratings: tuple[str, ...]  # one for each table


@dataclass(frozen=True)
class Sheet:
    locations: LocationTable
    first_roll: int = 1  # what the sheet calls the lowest face: 0 in a table that runs 00-99
    # The rest says where the table was found, and is no part of what it means.
    path: Path | None = field(default=None, compare=False)
    tab: str | None = field(default=None, compare=False)
    # How the sheet gives its rolls: "range", "from-to", "percent", "fraction" or "faces".
    roll_style: str = field(default="from-to", compare=False)
    cells: tuple[RowCells, ...] = field(default=(), compare=False)  # in the order of the rows
    merged: frozenset[str] = field(default=frozenset(), compare=False)  # cells sharing a value
    notices: tuple[str, ...] = field(default=(), compare=False)

    def roll(self, face: int) -> int:
        """What the sheet calls a face, which the table counts from 1."""
        return face + self.first_roll - 1

    def rolls(self, rows: Iterable[Row]) -> str:
        """These rows' rolls in the sheet's own numbers: "1-7, 50"."""
        spans = (span for row in rows for span in row.spans)
        return runs(self.roll(face) for first, last in spans for face in range(first, last + 1))
