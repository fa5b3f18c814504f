"""One tab of a sheet, as cells that can be typed in."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from sim.bench.work.changes import CellPlace, DraftEdit
from sim.bench.work.headings import Headings
from sim.classified.weapons_sheet import WEAPONS
from sim.core.text import fold
from sim.tables.entries import CHARACTER_HEADERS
from sim.tables.file_formats import is_workbook
from sim.tables.formula_text import formula_text
from sim.tables.headers import WEAK, Role, meaning
from sim.tables.reading import Opened
from sim.tables.worksheet import Line, Worksheet, place_at

At = tuple[int, int]  # a line from 1, a column from 0
Typed = Mapping[At, str]
TabKey = tuple[str, str | None]  # a file, from the design's folder, and its tab

_ROLLS = re.compile(r"([\W\d]|to|and|or|x)*", re.IGNORECASE)  # or a multiplier


def _is_name(text: str) -> bool:
    return any(map(str.isalpha, text)) and not _ROLLS.fullmatch(text)


def _words_in(row: Mapping[int, str]) -> str:
    return ", ".join(filter(_is_name, row.values()))


def _rolls_in(row: Mapping[int, str]) -> str:
    """They come before the other numbers."""
    return next((text for text in row.values() if not _is_name(text)), "")


def _doubt_of_names(header: str) -> int:
    """That the column has weapons, characters or locations: 0 for the word itself."""
    if fold(header) in map(fold, (*WEAPONS.name_headers, *CHARACTER_HEADERS)):
        return 0
    role, doubt = meaning(header)
    return doubt if role is Role.LOCATION else WEAK + 1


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
    def _body(self) -> list[dict[int, str]]:
        return [cells for number, cells in self.lines.items() if number > self.header_line]

    @cached_property
    def name_column(self) -> int:
        """The one whose header says so, or else in which most rows have a name of their own."""
        named = {(x, fold(text)) for row in self._body for x, text in row.items() if _is_name(text)}
        counts = Counter(column for column, _ in named)

        def likelihood(column: int) -> tuple[bool, int, int]:
            doubt = _doubt_of_names(self.text((self.header_line, column)))
            return doubt <= 1, min(counts[column], len(self._body) // 2 + 1), -doubt

        return max(sorted(counts), key=likelihood, default=0)

    @cached_property
    def rows(self) -> Headings:
        names = words = {number: self.text((number, self.name_column)) for number in self.lines}
        # Rows of one name are told apart by their other words, and then by their rolls.
        for more in (_words_in, _rolls_in):
            totals = Counter(map(fold, words.values()))
            words = {
                y: own if own and totals[fold(own)] == 1 else f"{own}, {more(self.lines[y])}"
                for y, own in words.items()
            }
        return Headings(names, words)

    @cached_property
    def columns(self) -> Headings:
        used = {x for row in (self.lines.get(self.header_line, {}), *self._body) for x in row}
        headers = {column: self.text((self.header_line, column)) for column in sorted(used)}
        return Headings(headers, headers)

    def edit(self, at: At, text: str) -> DraftEdit:
        line, column = at
        headings = self.rows.at(line), self.columns.at(column)
        names = column == self.name_column, line == self.header_line
        place = CellPlace(*self.key, *headings, *names)
        return DraftEdit(place, self.text(at), text, version=self.version)

    @cached_property
    def version(self) -> str:
        return self.version_with({})

    def version_with(self, typed: Typed) -> str:
        """A short text that differs if any cell does, but for what formulas come to."""
        cells = {(y, x): text for y, line in self.lines.items() for x, text in line.items()}
        cells.update(typed)
        plain = sorted((at, text) for at, text in cells.items() if text and not self.is_formula(at))
        return sha256(ascii(plain).encode()).hexdigest()[:16]

    def as_typed(self, typed: Typed) -> "Tab":
        return replace(self, worksheets=tuple(with_typed(x, typed) for x in self.worksheets))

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

    def words(self, at: At, typed: Typed) -> str:
        """As in "Shin, Lethal (E12)"."""
        headings = (at[0], self.name_column), (self.header_line, at[1])
        own = [typed.get(each, self.text(each)) for each in headings]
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
            width = max(line.width, column + 1) if line.width and text else line.width
            lines[number] = replace(line, cells=cells, width=width)
    filled = [line for _, line in sorted(lines.items()) if line.cells]
    return replace(worksheet, lines=filled, stale=worksheet.stale.difference(typed))
