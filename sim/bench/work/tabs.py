"""One tab of a sheet, as cells that can be typed in."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from sim.bench.work.changes import CellPlace
from sim.core.text import fold
from sim.tables.file_formats import is_workbook
from sim.tables.formula_text import formula_text
from sim.tables.reading import Opened
from sim.tables.worksheet import Line, Worksheet, place_at

At = tuple[int, int]  # a line from 1, a column from 0
Typed = Mapping[At, str]
TabKey = tuple[str, str | None]  # a file, from the design's folder, and its tab

_ROLLS = re.compile(r"([\W\d]|to|and|or|x)*", re.IGNORECASE)  # or a multiplier


def _is_name(text: str) -> bool:
    return any(map(str.isalpha, text)) and not _ROLLS.fullmatch(text)


def _labels(names: Mapping[int, str]) -> dict[int, str]:
    """A name that repeats is known by its place among the same number of its like."""
    named = {number: fold(name) for number, name in names.items() if name}
    totals, so_far, labels = Counter(named.values()), Counter[str](), {}
    for number, name in named.items():
        so_far[name] += 1
        labels[number] = f"{name} ({so_far[name]} of {totals[name]})"
    return labels


@dataclass(frozen=True, eq=False)
class Tab:
    """As its file has it. Markdown tables under one heading count as one."""

    key: TabKey
    path: Path
    data: bytes
    worksheets: tuple[Worksheet, ...]

    @property
    def title(self) -> str:
        return self.path.name + (f", {self.key[1]}" if self.key[1] else "")

    @property
    def markdown(self) -> bool:
        return self.worksheets[0].markdown

    @property
    def writable(self) -> bool:
        return not self.markdown and not is_workbook(self.data)

    @cached_property
    def lines(self) -> dict[int, dict[int, str]]:
        return {line.number: line.cells for each in self.worksheets for line in each.lines}

    @cached_property
    def header_line(self) -> int:
        """The first that has the most words."""
        lines = self.lines
        return max(lines, key=lambda number: sum(map(_is_name, lines[number].values())), default=1)

    @cached_property
    def name_column(self) -> int:
        """The first in which most rows have a name of their own, or else that has the most."""
        rows = [cells for number, cells in self.lines.items() if number > self.header_line]
        named = {(x, fold(text)) for cells in rows for x, text in cells.items() if _is_name(text)}
        counts = Counter(column for column, _ in named)
        return max(sorted(counts), key=lambda x: min(counts[x], len(rows) // 2 + 1), default=0)

    @cached_property
    def labels(self) -> tuple[dict[int, str], dict[int, str]]:
        names = {number: self.text((number, self.name_column)) for number in self.lines}
        totals = Counter(map(fold, names.values()))
        rows = {}
        for number, name in names.items():
            others = [text for text in self.lines[number].values() if text != name]
            # Rows of one name are told apart by their rolls, which come first.
            rows[number] = (
                name if name and totals[fold(name)] == 1 else ", ".join([name, *others[:1]])
            )
        return _labels(rows), _labels(self.lines.get(self.header_line, {}))

    @cached_property
    def _numbers(self) -> list[dict[str, int]]:
        return [{label: number for number, label in each.items()} for each in self.labels]

    def place(self, at: At) -> CellPlace:
        """An empty row is counted from the last, so that a new one stays below the others."""
        row = self.labels[0].get(at[0], str(at[0] - self._last_line))
        return CellPlace(*self.key, row, self.labels[1].get(at[1], str(at[1])))

    @cached_property
    def _last_line(self) -> int:
        return max(self.lines, default=0)

    def at(self, place: CellPlace, typed: Mapping[str, str] | None = None) -> At | None:
        """None if its row or its column is gone. `typed` is all that was typed in its row.

        A row that was renamed or added here is found again once the file has it.
        """
        rows, columns = self._numbers
        column = int(place.column) if place.column.isdecimal() else columns.get(place.column)
        row = rows.get(place.row)
        if row is None and typed:
            name = typed.get(self.labels[1].get(self.name_column, ""), "")
            row = rows.get(_labels({0: name}).get(0, ""))
        if place.row.lstrip("-").isdecimal():
            has_all = row and {*filter(None, (typed or {}).values())} == {*self.lines[row].values()}
            row = row if has_all else self._last_line + int(place.row)
        return None if row is None or row < 1 or column is None else (row, column)

    def text(self, at: At) -> str:
        return self.lines.get(at[0], {}).get(at[1], "")

    def address(self, at: At) -> str:
        return self.worksheets[0].address(*at)

    def is_formula(self, at: At) -> bool:
        return at in self.worksheets[0].formulas

    @cached_property
    def copies(self) -> dict[At, At]:
        """The cell that each formula such as =F13 repeats."""
        written = self.worksheets[0].formulas.items()
        texts = ((at, formula_text(each, at).replace("$", "")) for at, each in written)
        return {at: place_at(x[1:]) for at, x in texts if re.fullmatch(r"=[A-Z]{1,3}\d+", x)}

    def is_merged(self, at: At) -> bool:
        merged = self.worksheets[0].merged
        return at in merged or at in merged.values()

    def words(self, at: At) -> str:
        """As in "Shin, Lethal (E12)"."""
        own = self.text((at[0], self.name_column)), self.text((self.header_line, at[1]))
        names = ", ".join(filter(None, own if at[0] > self.header_line else ()))
        return f"{names} ({self.address(at)})" if names else self.address(at)


def tabs_in(file: str, path: Path, opened: Opened) -> Iterable[Tab]:
    by_name: dict[str | None, list[Worksheet]] = {}
    for each in opened.worksheets:
        by_name.setdefault(each.name, []).append(each)
    return (Tab((file, name), path, opened.data, tuple(each)) for name, each in by_name.items())


def with_typed(worksheet: Worksheet, typed: Typed) -> Worksheet:
    lines = {line.number: line for line in worksheet.lines}
    for (number, column), text in typed.items():
        if number in lines or not worksheet.markdown:  # or the line is another table's
            line = lines.get(number, Line(number, {}))
            cells = {x: cell for x, cell in sorted((line.cells | {column: text}).items()) if cell}
            lines[number] = replace(line, cells=cells)
    return replace(worksheet, lines=[line for _, line in sorted(lines.items()) if line.cells])
