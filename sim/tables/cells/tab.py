"""A workbook's tab while it is read: the rules that hold for XLSX and ODS alike."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product

from sim.core import limits
from sim.core.errors import InputError
from sim.tables.cells.archive import OTHER_FORMAT
from sim.tables.cells.worksheet import MOST_CELLS, MOST_COLUMNS, Line, Unsaved, Worksheet, Written

NO_TABS = f"this file has no tabs of cells; {OTHER_FORMAT}"
UNSAVED = Unsaved("=...")
LONGEST_NAME = 200  # of what a name stands for, if it is to be traced
_LONGEST_TEXT = 2**17
_MOST = {
    "cells": MOST_CELLS,
    "cells of array formulas": MOST_CELLS,
    "characters": limits.SHEET_UNPACKED_BYTES,
    "formulas": 500_000,
    "merged cells": 500_000,
    "merged ranges": 500_000,
    "rows in all tabs": 500_000,
    "tabs": 10_000,
}

RowAndColumn = tuple[int, int]  # a row from 1, a column from 0
Area = tuple[int, int, int, int]  # top, left, bottom, right


class Tally(Counter[str]):
    """Counts what a few bytes can ask for by the million, before it is made."""

    def add(self, kind: str, count: int) -> None:
        self[kind] += count
        if self[kind] > _MOST[kind]:
            raise InputError(f"past the limit of {_MOST[kind]:,} {kind} for a sheet")


def check_length(characters: int) -> None:
    if characters > _LONGEST_TEXT:
        raise InputError(f"a cell is past the limit of {_LONGEST_TEXT:,} characters")


def add_name(names: dict[str, str], name: str, meaning: str) -> None:
    """Tabs may each give one name a meaning of their own. It is then taken to have all of them."""
    known = names.get(name.lower())
    names[name.lower()] = f"{known},{meaning}"[: LONGEST_NAME + 1] if known else meaning


@dataclass
class RawTab:
    """The cells that hold something. Of a repeat or a merge, only the first is filled in."""

    name: str
    hidden: bool
    cut: bool = False
    uncalculated: bool = False  # the workbook doesn't vouch for what its formulas came to
    tally: Tally = field(default_factory=Tally)
    rows: dict[int, dict[int, str]] = field(default_factory=dict)
    formulas: dict[RowAndColumn, Written] = field(default_factory=dict)
    repeats: list[Area] = field(default_factory=list)
    arrays: list[Area] = field(default_factory=list)  # each is filled by one formula
    merges: list[Area] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    _hidden_columns: int = 0  # a bit for each

    def hide(self, first: int, count: int) -> None:
        if 0 <= first < MOST_COLUMNS and count > 0:
            self._hidden_columns |= (1 << min(count, MOST_COLUMNS)) - 1 << first

    def worksheet(self, names: Mapping[str, str]) -> Worksheet:
        for _, value, rows, columns in self._areas(self.repeats):
            cells = dict.fromkeys(columns, value)
            for row in rows:
                self.rows[row].update(cells)
        # Some programs save 0 for every formula. Nor can a blank result be taken for no entry.
        for row, column in self.formulas if self.uncalculated else ():
            if row in self.rows and self.rows[row].get(column, "") in ("", "0"):
                self.rows[row][column] = UNSAVED
        self._mark_arrays()
        covered = set(self._covered())
        merged = self._spread_merged()
        doubted = self.formulas if self.uncalculated else ()
        stale = frozenset(
            (y, x) for y, x in doubted if not isinstance(self.rows.get(y, {}).get(x), Unsaved)
        )
        lines = [
            Line(number, cells)
            for number in sorted(self.rows)
            if (cells := {c: x for c, x in sorted(self.rows.pop(number).items()) if x})
        ]
        used = {c for line in lines for c in line.cells} if self._hidden_columns else ()
        return Worksheet(
            lines,
            self.name,
            cut=self.cut,
            merged=merged,
            hidden=self.hidden,
            hidden_columns=frozenset(c for c in used if self._hidden_columns >> c & 1),
            hidden_rows=frozenset(self.hidden_rows),
            covered=frozenset(covered - merged.keys()),
            stale=stale,
            formulas=self.formulas,
            names=names,
        )

    def _areas(self, areas: list[Area]) -> Iterator[tuple[RowAndColumn, str, list[int], range]]:
        """Each area's first cell and its value, its rows that are in use, and its columns."""
        numbers = sorted(self.rows)
        for top, left, bottom, right in areas:
            rows = numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]
            value = self.rows.get(top, {}).get(left, "")
            yield (top, left), value, rows, range(left, max(left, right) + 1)

    def _mark_arrays(self) -> None:
        for first, value, rows, columns in self._areas(self.arrays):
            self.tally.add("cells of array formulas", len(rows) * len(columns))
            for row, column in product(rows, columns if rows else ()):
                if column in self.rows[row]:
                    self.formulas[row, column] = self.formulas.get(first, Written(""))
                    # With no result saved, the other cells hold placeholders too.
                    if isinstance(value, Unsaved):
                        self.rows[row][column] = value

    def _covered(self) -> Iterator[RowAndColumn]:
        """A merge may hide what its other cells hold."""
        for first, _, rows, columns in self._areas(self.merges):
            for row in rows:
                fewer: Collection[int] = min(columns, self.rows[row].keys(), key=len)
                filled = (x for x in fewer if x in columns and x in self.rows[row])
                yield from ((row, x) for x in filled if (row, x) != first)

    def _spread_merged(self) -> dict[RowAndColumn, RowAndColumn]:
        """A merged value holds for each row it spans; a number, for each column too."""
        merged = {}
        for first, value, rows, spanned in self._areas(self.merges):
            if not value or not rows:
                continue
            columns = spanned if value.isdecimal() else spanned[:1]
            self.tally.add("merged cells", len(rows) * len(columns))
            for place in product(rows, columns):
                if place != first:
                    self.rows[place[0]][place[1]] = value
                    merged[place] = first
                    self.formulas.pop(place, None)
                    if first in self.formulas:
                        self.formulas[place] = self.formulas[first]
        return merged
