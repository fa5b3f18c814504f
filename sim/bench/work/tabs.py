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
from sim.tables.reading import Opened
from sim.tables.worksheet import Line, Worksheet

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
        row, column = (self.labels[side].get(at[side], str(at[side])) for side in (0, 1))
        return CellPlace(*self.key, row, column)

    def at(self, place: CellPlace) -> At | None:
        """None if its row or its column is gone."""
        row, column = (
            int(label) if label.isdecimal() else numbers.get(label)
            for label, numbers in zip((place.row, place.column), self._numbers, strict=True)
        )
        return None if row is None or column is None else (row, column)

    def text(self, at: At) -> str:
        return self.lines.get(at[0], {}).get(at[1], "")

    def address(self, at: At) -> str:
        return self.worksheets[0].address(*at)

    def is_formula(self, at: At) -> bool:
        return at in self.worksheets[0].formulas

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
