"""One tab of a sheet as it is shown, with its unsaved edits."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from sim.bench.work.snapshots import Grid, GridPlace
from sim.tables.cells.file_formats import is_workbook
from sim.tables.cells.formula_text import formula_text
from sim.tables.cells.worksheet import Line, Worksheet, letters, place_at
from sim.tables.reading import Opened

At = tuple[int, int]  # a line from 1, a column from 0
Typed = Mapping[At, str]
TabKey = tuple[str, str | None]  # a file, from the design's folder, and its tab


@dataclass(frozen=True, eq=False)
class SavedTab:
    """As its file has it. Markdown tables under one heading count as one."""

    path: Path
    data: bytes
    worksheets: tuple[Worksheet, ...]

    @cached_property
    def grid(self) -> Grid:
        cells = {line.number: line.cells for each in self.worksheets for line in each.lines}
        first = self.worksheets[0]
        ends = [(0, -1), *first.formulas, *((y, max(each, default=0)) for y, each in cells.items())]
        rows, width = tuple(range(1, max(ends)[0] + 1)), max(x for _, x in ends) + 1
        data = None if first.markdown or is_workbook(self.data) else self.data
        return Grid(rows, tuple(range(width)), cells, first.formulas, data)


def tabs_in(path: Path, opened: Opened) -> dict[str | None, SavedTab]:
    by_name: dict[str | None, list[Worksheet]] = {}
    for each in opened.worksheets:
        by_name.setdefault(each.name, []).append(each)
    return {name: SavedTab(path, opened.data, tuple(each)) for name, each in by_name.items()}


@dataclass(frozen=True, eq=False)
class Tab:
    key: TabKey
    saved: SavedTab
    grid: Grid
    # Where the design's reader finds the headers and the names.
    as_read: Callable[["Tab"], At] = lambda _: (1, 0)

    @property
    def path(self) -> Path:
        return self.saved.path

    @property
    def title(self) -> str:
        return self.path.name + (f", {self.key[1]}" if self.key[1] else "")

    @property
    def markdown(self) -> bool:
        return self.saved.worksheets[0].markdown

    @property
    def writable(self) -> bool:
        return self.saved.grid.data is not None

    @cached_property
    def worksheets(self) -> tuple[Worksheet, ...]:
        if self.grid is self.saved.grid:
            return self.saved.worksheets
        return tuple(map(self._as_edited, self.saved.worksheets))

    @cached_property
    def lines(self) -> dict[int, dict[int, str]]:
        return {line.number: line.cells for each in self.worksheets for line in each.lines}

    @cached_property
    def unsaved(self) -> list[GridPlace]:
        return [] if self.grid is self.saved.grid else self.grid.differences(self.saved.grid)

    @cached_property
    def _naming(self) -> At:
        return self.as_read(self)

    @property
    def header_line(self) -> int:
        return self._naming[0]

    @property
    def name_column(self) -> int:
        return self._naming[1]

    def to_edit(self, lines: int = 0, columns: int = 0) -> Grid:
        """Its grid, at least this large, and knowing what names its rows and columns."""
        grid = self.grid.reaching(
            max(lines, self.header_line, 1), max(columns, self.name_column + 1)
        )
        is_edited = self.unsaved and grid.naming  # a paste may since have moved the headers
        line = min((y for y in self.lines if y >= self.header_line), default=1)  # it may have none
        return grid if is_edited else replace(grid, naming=grid.place(line, self.name_column))

    def text(self, at: At) -> str:
        return self.lines.get(at[0], {}).get(at[1], "")

    def saved_text(self, at: At) -> str:
        return str(self.saved.grid.at(self.grid.place(*at)))

    def address(self, at: At) -> str:
        return self.worksheets[0].address(*at)

    def is_formula(self, at: At) -> bool:
        return at in self.worksheets[0].formulas

    def is_merged(self, at: At) -> bool:
        merged = self.worksheets[0].merged
        return at in merged or at in merged.values()

    @cached_property
    def copies(self) -> dict[At, At]:
        """The cell that each formula such as =F13 repeats."""
        written = self.saved.worksheets[0].formulas.items()
        texts = ((at, formula_text(each, at).replace("$", "")) for at, each in written)
        found = {at: place_at(x[1:]) for at, x in texts if re.fullmatch(r"=[A-Z]{1,3}\d+", x)}
        now = self.shown_at([*found, *found.values()])
        return {now[at]: now[x] for at, x in found.items() if at in now and x in now}

    def words(self, at: At) -> str:
        """As in "Shin, Lethal (E12)"."""
        own = self.text((at[0], self.name_column)), self.text((self.header_line, at[1]))
        names = ", ".join(filter(None, own if at[0] > self.header_line else ()))
        return f"{names} ({self.address(at)})" if names else self.address(at)

    def shown_at(self, cells: Iterable[At]) -> dict[At, At]:
        """Where the file's cells now are, unless they are removed."""
        lines, columns = self.grid.numbers
        return {(y, x): (lines[y], columns[x]) for y, x in cells if y in lines and x in columns}

    def order_in_file(self) -> tuple[list[int | None], list[int | None]]:
        """The file's number for each row and column, up to its last that is left. None if new."""
        rows: list[int | None] = [y if y > 0 else None for y in self.grid.rows]
        columns: list[int | None] = [x if x >= 0 else None for x in self.grid.columns]
        for order in (rows, columns):
            while order[-1:] == [None]:
                order.pop()
        return rows, columns

    def lines_to_change(self) -> list[str]:
        """What to do in the file, in this order, after which its addresses are those shown."""
        rows, columns = self.order_in_file()
        noun, saved = "line" if self.markdown else "row", self.saved.grid
        return [
            *(f"delete {noun} {y}" for y in saved.rows[::-1] if y not in self.grid.numbers[0]),
            *(f"delete column {letters(x)}" for x in saved.columns[::-1] if x not in columns),
            *(f"insert a {noun} above {noun} {n}" for n, y in enumerate(rows, 1) if y is None),
            *(f"insert a column before {letters(n)}" for n, x in enumerate(columns) if x is None),
        ]

    def changed_in_file(self) -> Iterator[At]:
        """Where the file has, or would have, the cells that are edited or removed."""
        saved = self.saved.grid
        for row, column in self.unsaved:
            if None not in (row, column):
                line, index = self.grid.position((row, column))
                if row > 0 or line > len(saved.rows):
                    yield row if row > 0 else line, column if column >= 0 else index
            elif cells := saved.at((row, column)):
                yield from ((x, column) if row is None else (row, x) for x in cells)

    def around_new_rows(self) -> Iterator[list[list[At]]]:
        """The file's cells in the row above each, and in the row below."""
        for line in (self.grid.position(x)[0] for x in self.unsaved if x[1] is None and x[0] < 0):
            above = max((0, *self.grid.rows[: line - 1]))
            yield [[(y, x) for x in self.saved.grid.columns] for y in (above or 1, above + 1)]

    def _as_edited(self, sheet: Worksheet) -> Worksheet:
        (numbers, columns), saved = self.grid.numbers, {line.number: line for line in sheet.lines}
        known = self.saved.grid.columns
        shift = max((columns[x] + 1 for x in known if x in columns), default=0) - len(known)
        in_place, lines = self.grid.columns[: len(known)] == known, []
        for row, number in numbers.items():
            cells, line = self.grid.cells.get(row), saved.get(row)
            if line and in_place and line.cells is cells and row == number:
                lines.append(line)
            elif cells and (line or not self.saved.worksheets[1:]):  # or it is another table's
                own = dict(sorted((columns[x], text) for x, text in cells.items()))
                width = max(line.width + shift, max(own) + 1) if line and line.width else 0
                lines.append(Line(number, own, width))
        now = self.shown_at([*sheet.merged, *sheet.merged.values(), *sheet.formulas])
        return replace(
            sheet,
            lines=lines,
            merged={now[a]: now[b] for a, b in sheet.merged.items() if a in now and b in now},
            formulas={now[at]: each for at, each in sheet.formulas.items() if at in now},
            hidden_rows=frozenset(numbers[y] for y in sheet.hidden_rows if y in numbers),
            hidden_columns=frozenset(columns[x] for x in sheet.hidden_columns if x in columns),
            covered=frozenset(self.shown_at(sheet.covered).values()),
            stale=frozenset(self.shown_at(sheet.stale.difference(self.grid.notes)).values()),
        )
