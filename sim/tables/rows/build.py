"""A reading's table, or all its faults."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from sim.core import limits
from sim.core.errors import Fault, Faults, InputError
from sim.core.text import fold, listing, printable, quote, tidy
from sim.tables.cells.numbers import GROUPED, check_cell, is_broken, multiplier, read_rating, whole
from sim.tables.cells.worksheet import TOO_MANY_ROWS, Line, Unsaved
from sim.tables.columns.column import Column, place_of
from sim.tables.columns.declared import LIST_TABLES
from sim.tables.columns.readings import Reading
from sim.tables.columns.roll_columns import RollColumns
from sim.tables.columns.uses import Sorted, Use, is_scratch, stands_apart
from sim.tables.locations import LocationTable, Row
from sim.tables.notes import read_notes
from sim.tables.rows.body import left_out, own_rows
from sim.tables.rows.parts import outgrown, side_by_side, starts_again
from sim.tables.rows.redundant_columns import check_repeats
from sim.tables.rows.row_rolls import RowRolls
from sim.tables.sheet import AsRead, Assumption, LayoutNote, Sheet, Source, to_settle

_ENOUGH_FAULTS = 1_000


class Built(NamedTuple):
    sheet: Sheet | None
    faults: tuple[Fault, ...] = ()
    # Told only once the table is chosen, so that a stale one is never passed over for another.
    stale: tuple[Fault, ...] = ()


def build_sheet(reading: Reading) -> Built:
    block, rolls, location = reading.block, reading.rolls, reading.location
    try:
        if block.worksheet.cut:
            raise InputError(TOO_MANY_ROWS)
        if not block.body:
            header = block.worksheet.rows(block.header.number)
            raise InputError(Fault("the header has no rows under it").at(header))
        if not location or not rolls or len(reading.given) < len(reading.declared.columns):
            raise InputError(*reading.faults)
        lines, totals = own_rows(reading, rolls, location.index)
        if len(lines) > limits.SHEET_ROWS:
            raise InputError(TOO_MANY_ROWS)
        if not lines:
            place = place_of(*rolls.columns)
            raise InputError(Fault(f"no row gives any rolls in {place}; add them").about(place))
        if several := side_by_side(reading, rolls) or starts_again(reading, rolls, lines):
            raise InputError(several)
        return _Builder(reading, rolls, location, lines).built(totals)
    except InputError as error:
        return Built(None, error.faults)


class _Builder:
    def __init__(
        self, reading: Reading, rolls: RollColumns, location: Column, lines: list[Line]
    ) -> None:
        self.reading, self.rolls, self.location, self.lines = reading, rolls, location, lines
        self.declared, self.worksheet = reading.declared, reading.block.worksheet
        self.names = [tidy(cell) for cell in self._cells(location)]
        self.labels = [_label(name) for name in self.names]
        self.others, self.faults, self.notices = {**reading.others}, Faults(), [*reading.notices]
        self.faults.found += reading.faults

    def built(self, totals: set[int]) -> Built:
        reading, fixed = self.reading, self.declared.fixed
        self._check_lines()
        read = RowRolls(reading, self.rolls, self.lines, self.labels)
        if fault := outgrown(reading, self.rolls, rolls_fit=not read.faults.found):
            self.faults.add(fault)
        self.faults.found += read.faults.found
        self.notices += read.notices
        repeats: dict[int, str] = {}
        if not read.faults.found:
            said = self.faults, self.notices
            unrelated, repeats = check_repeats(reading, self.rolls, self.lines, read, *said)
            self.others |= unrelated
        tables = self._tables()
        self._check_order(tables)
        ratings = list(zip(*(self._ratings(x, alone=not tables[1:]) for x in tables), strict=True))
        used = [column.index for column in (self.location, *self.rolls.columns, *tables)]
        headings = (Line(number, {}) for number in reading.block.header_lines)
        stale = self.worksheet.stale_faults((*headings, *self.lines), used)
        if stale or self.faults.found:
            return Built(None, tuple(self.faults.found), tuple(stale))

        texts = [x for x in self._used_as(Use.TEXT, Use.SPARE) if x not in tables]
        named = {column.index: column.header for column in texts}
        text_headers, words = read_notes(
            self.worksheet, named, reading.block.header_lines, self.lines, self.notices
        )
        order, spans = self._order(read), read.cover.spans
        headers = fixed.tables if fixed else tuple(column.header for column in tables)
        table = LocationTable(
            headers,
            tuple(Row(self.names[x], spans[x], ratings[x], words[x]) for x in order),
            text_headers,
            None if self.declared.die.single else self.declared.die,
            scratch=tuple(place for place, x in enumerate(texts) if self._is_scratch(x)),
        )
        self.notices += [*self._about_columns(tables), *left_out(reading.block, self.lines, totals)]
        found = f"found the table{'s' if headers[1:] else ''}"
        self.notices.append(LayoutNote(f"{found} {listing(map(printable, headers), most=40)}"))
        styles = read.style.split("-") * len(self.rolls.columns)  # from-to has one for each
        as_read = AsRead(
            table,
            tuple(self.lines[row] for row in order),
            {x.index: each for x, each in zip(self.rolls.columns, styles, strict=False)},
            repeats | dict.fromkeys(self._counts(texts, read), "faces"),
            tuple(column.index for column in tables),
            tuple(column.index for column in texts),
            tuple(column.index for column in self.rolls.counted),
            self.worksheet.without_cells(),
            reading.block.header.number,
            self.location.index,
            reading.by_degree,
        )
        source, columns = Source(notices=tuple(self.notices)), self.declared.columns
        return Built(Sheet(table, read.cover.first_roll, source, read.style, as_read, columns))

    def _used_as(self, *uses: Use) -> list[Column]:
        return [column for column, each in self.others.items() if each.use in uses]

    def _cells(self, column: Column) -> list[str]:
        return [line.cells.get(column.index, "") for line in self.lines]

    def _tables(self) -> list[Column]:
        for column in self._used_as(Use.UNHEADED):
            cause = "holds numbers but has no header; name it, or clear it"
            self.faults.add(f"{column.place} {cause}", column.place)
        tables, spare = self._used_as(Use.TABLE), self._used_as(Use.SPARE)
        if fixed := self.declared.fixed:  # in the game's order
            return sorted(tables, key=lambda x: fixed.tables.index(fixed.table_of(x.header) or ""))
        likely = [x for x in spare if not x.negatives]
        likely = likely or [x for x in spare if not x.holds_penalties]
        if tables := tables or [x for x in likely if not x.count(_is_fraction)]:
            return tables
        for column in likely:
            self.faults.add(
                f"{column.place} holds multipliers such as "
                f"{quote(next(filter(_is_fraction, column.cells)))}, and no other column is a "
                "table; a rating is a whole number, so scale this column up until each is",
                column.place,
            )
        undecided = self.declared.listed or self._used_as(Use.REPEAT, Use.UNHEADED)
        if not likely and not (self.faults.found and undecided):
            but = f", since {place_of(*spare)} holds negative numbers" if spare else ""
            self.faults.add(
                f"the location table has no ratings{but}; add a column of whole numbers, headed "
                'with its table\'s name, such as "Blunt"',
                at=self.worksheet.rows(self.reading.block.header.number or 1),
            )
        return []

    def _order(self, read: RowRolls) -> list[int]:
        """The rows by their rolls, and then those that can only be aimed at."""
        spans, kept = read.cover.spans, []
        for row in sorted(range(len(self.lines)), key=lambda row: (not spans[row], spans[row])):
            place, label = self.worksheet.rows(self.lines[row].number), self.labels[row]
            if not spans[row] and (row not in read.aimed or self.declared.fixed):
                self.notices.append(LayoutNote(f"left out {place}: {label} has no chance of a hit"))
                continue
            if not spans[row]:
                self.notices.append(Assumption(f"{place}: {label} can only be aimed at"))
            kept.append(row)
        return kept

    def _is_scratch(self, column: Column) -> bool:
        if any(column in self.reading.given.get(job, ()) for job in ("notes", "scratch")):
            return column not in self.reading.given.get("notes", ())
        own = [x.index for x in (self.location, *self.rolls.columns, *self._used_as(Use.TABLE))]
        filled = {x.index for x in self.reading.columns}
        return is_scratch(column, apart=stands_apart(column.index, own, filled))

    def _counts(self, texts: list[Column], read: RowRolls) -> Iterator[int]:
        """Formulas may work the rolls out from a count of faces, under any header."""
        ways = [str(self.declared.die.ways(spans)) for spans in read.cover.spans]
        last = ((y.number, x.index + y.shift) for y in self.lines[-1:] for x in self.rolls.columns)
        if len(set(ways)) > 1 and any(place in self.worksheet.formulas for place in last):
            yield from (column.index for column in texts if self._cells(column) == ways)

    def _check_order(self, tables: list[Column]) -> None:
        block, names = self.reading.block, {fold(x.header): x.index for x in tables}
        for line in block.body:
            moved = [x for x, cell in line.cells.items() if names.get(fold(cell), x) != x]
            if moved and moved[0] in names.values() and line.number < self.lines[-1].number:
                place = self.worksheet.rows(line.number)
                self.faults.add(f"{place} heads the tables in another order; keep to one", place)

    def _check_lines(self) -> None:
        width = self.reading.block.header.width
        fix = r"write a | in a cell as \|" if self.worksheet.markdown else "put that cell in quotes"
        # A split cell pushes the rest along. What stands past an empty column is something else.
        pushed = any(width - line.shift in line.cells for line in self.lines)
        for line, name in zip(self.lines, self.names, strict=True):
            if width and pushed and max(line.cells) + line.shift >= width:
                place = self.worksheet.rows(line.number)
                self.faults.add(
                    f"{place} has more cells than the header; name the extra column, or if a "
                    f"separator has split a cell in two, {fix}",
                    place,
                )
            try:
                check_cell(line.cells[self.location.index] if name else "", "its name")
            except InputError as error:
                self.faults.add(f"the location {error}", at=self.reading.cell(line, self.location))

    def _ratings(self, column: Column, *, alone: bool) -> list[int]:
        cells, fixed = self._cells(column), self.declared.fixed
        if not fixed and (self.declared.listed or column.holds_multipliers):
            cells = [multiplier(cell) or cell for cell in cells]
        # 8.000 is eight if the whole column has three decimals; else it may be eight thousand.
        decimals = len(cells) > 1 and all(map(GROUPED.fullmatch, cells))
        read = fixed.read_cell if fixed else partial(read_rating, decimals=decimals)
        known: dict[str, int] = {}
        hint = None if alone or self.declared.listed else LIST_TABLES.ending(")", ")")
        for line, label, cell in zip(self.lines, self.labels, cells, strict=True):
            if cell not in known and len(self.faults.found) < _ENOUGH_FAULTS:
                try:
                    known[cell] = read(cell)
                except InputError as error:
                    fault = Fault(f"{label}'s {_label(column.header)} rating {error}")
                    fault = fault.advising(" (if this column is no table, ", hint)
                    self.faults.add(fault, at=self.reading.cell(line, column))
                    hint = None
        return [known.get(cell, 0) for cell in cells]

    def _about_columns(self, tables: list[Column]) -> Iterator[str]:
        worksheet, alike = self.worksheet, dict[Sorted, list[Column]]()
        for column, each in self.others.items():
            if column in tables:
                if worksheet.hides_column(column.index) and not self.declared.listed:
                    hidden = f"the table {printable(column.header)} is hidden, in {column.place}"
                    yield to_settle(hidden, LIST_TABLES)
                continue
            if each.why and column.index not in self.reading.by_degree:
                alike.setdefault(each, []).append(column)
            cells = zip(self.lines, self._cells(column), strict=True)
            broken = [x.number for x, y in cells if is_broken(y) and not isinstance(y, Unsaved)]
            if broken:
                rows = worksheet.rows(*broken)
                yield LayoutNote(f"{column.place}, {rows}: a formula gives no text")
        for (use, why, doubtful), columns in alike.items():
            done = "left out" if use is Use.NONE else "kept as text"
            text = f"{place_of(*columns)} {'are each' if columns[1:] else 'is'} {done}: {why}"
            yield to_settle(text, LIST_TABLES) if doubtful else LayoutNote(text)
        if len(header := self.reading.block.header_lines) > 1:
            yield LayoutNote(f"read {worksheet.rows(*header)} as one header")
        numbers = {line.number for line in self.lines}
        if merged := {worksheet.in_file(*place)[0] for place in worksheet.merged} & numbers:
            yield Assumption(f"{worksheet.rows(*merged)}: took values from merged cells")


def _label(name: str) -> str:
    return quote(name)[1:-1] or "the unnamed row"


def _is_fraction(cell: str) -> bool:
    return (found := multiplier(cell)) is not None and whole(found) is None
