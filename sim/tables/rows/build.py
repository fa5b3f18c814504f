"""The third layer: columns to a table."""

from functools import partial

from sim.core import limits
from sim.core.errors import Fault, Faults, InputError, Notice, Where
from sim.core.text import listing, printable, quote, tidy
from sim.tables.cells.numbers import (
    GROUPED,
    Share,
    check_cell,
    is_broken,
    multiplier,
    read_rating,
    whole,
)
from sim.tables.cells.rolls import one_roll, pair_rolls, parse_rolls, without_decimal_commas
from sim.tables.cells.worksheet import TOO_MANY_ROWS, Line, Unsaved
from sim.tables.columns.column import Column
from sim.tables.columns.layout import LIST_TABLES, Layout
from sim.tables.locations import LocationTable, Row
from sim.tables.notes import read_notes
from sim.tables.rows.body import note_left_out, own_rows
from sim.tables.rows.chances import parse_chance, share_out, style_of
from sim.tables.rows.coverage import Claim, Cover, cover_die
from sim.tables.rows.other_dice import dice_faults, is_percentile, unlike_dice_fault
from sim.tables.rows.redundant_columns import check_redundant, counts_faces
from sim.tables.sheet import AsRead, Sheet, Source

_ENOUGH_FAULTS = 1_000


def build_sheet(layout: Layout) -> Sheet:
    """The table that a layout describes, or an InputError with all its faults."""
    block, worksheet = layout.block, layout.block.worksheet
    if worksheet.cut:
        raise InputError(TOO_MANY_ROWS)
    if not block.body:
        raise InputError(
            Fault("the header has no rows under it").at(worksheet.rows(block.header.number))
        )
    if layout.apart:
        raise InputError(layout.apart)
    if not layout.location or not layout.rolls:
        raise InputError(*layout.faults.found)
    lines, totals = own_rows(layout, layout.location.index)
    if len(lines) > limits.SHEET_ROWS:
        raise InputError(TOO_MANY_ROWS)
    if not lines:
        place = layout.place(*layout.rolls)
        raise InputError(Fault(f"no row gives any rolls in {place}; add them").about(place))
    return _Builder(layout, layout.location, lines).sheet(totals)


class _Builder:
    def __init__(self, layout: Layout, location: Column, lines: list[Line]) -> None:
        self.layout, self.location, self.lines, self.die = layout, location, lines, layout.die
        self.worksheet = layout.block.worksheet
        self.faults, self.notices = layout.faults, layout.notices
        self.names = [tidy(cell) for cell in self._cells(location)]
        self.labels = [_label(name) for name in self.names]

    def sheet(self, totals: set[int]) -> Sheet:
        layout = self.layout
        self._check_lines()
        before = len(self.faults.found)
        claims, cover, style = self._read_chances() if layout.by_chance else self._read_rolls()
        sound = len(self.faults.found) == before
        repeats = check_redundant(layout, self.lines, claims, cover if sound else None)
        self._settle_modifiers()
        tables, texts = (sorted(x, key=lambda c: c.index) for x in (layout.tables, layout.texts))
        if fixed := layout.declared.fixed:
            tables = layout.tables  # in the game's order
        if not tables and not (
            self.faults.found and (layout.redundant or layout.listed or layout.modifiers)
        ):
            self.faults.add(
                "no column holds ratings; add a column of whole numbers, headed with its "
                'table\'s name, such as "Blunt"'
            )
        ratings = list(zip(*map(self._ratings, tables), strict=True))
        used = [column.index for column in (self.location, *layout.rolls, *tables)]
        headings = (Line(number, {}) for number in layout.block.header_lines)
        layout.stale = self.worksheet.stale_faults((*headings, *self.lines), used)
        self.faults.raise_any()

        for column in texts:
            self._note_errors(column)
        named = {column.index: column.header for column in texts}
        text_headers, words = read_notes(
            self.worksheet, named, layout.block.header_lines, self.lines, self.notices
        )
        rows, lines = [], []
        for row in sorted(range(len(self.lines)), key=lambda x: (not cover.spans[x], cover.spans[x])):
            line = self.lines[row]
            if not cover.spans[row] and (layout.by_chance or fixed):
                place = self.worksheet.rows(line.number)
                layout.note(f"left out {place}: {self.labels[row]} has no chance of a hit")
                continue
            rows.append(Row(self.names[row], cover.spans[row], ratings[row], words[row]))
            lines.append(line)
        note_left_out(layout, self.lines, totals)
        self._note_shape(tables)
        headers = fixed.tables if fixed else tuple(column.header for column in tables)
        found = "tables" if len(headers) > 1 else "table"
        layout.note(f"found the {found} {listing(map(printable, headers), most=40)}")
        table = LocationTable(
            headers, tuple(rows), text_headers, None if self.die.single else self.die
        )
        source = Source(notices=tuple(self.notices))
        styles = style.split("-")  # from-to has two columns
        # Formulas may work the rolls out from a count of faces, under any header.
        last = [(lines[-1].number, x.index + lines[-1].shift) for x in layout.rolls]
        inputs = texts if any(place in self.worksheet.formulas for place in last) else []
        counts = (x for x in inputs if counts_faces(self._cells(x), cover, self.die))
        as_read = AsRead(
            table,
            tuple(lines),
            {x.index: each for x, each in zip(layout.rolls, styles, strict=False)},
            repeats | {column.index: "faces" for column in counts},
            tuple(column.index for column in tables),
            tuple(column.index for column in texts),
            tuple(column.index for column in texts if column in layout.dice),
            self.worksheet.markdown,
            layout.block.header.number,
            self.location.index,
            layout.by_degree,
            self.worksheet.merged,
        )
        return Sheet(table, cover.first_roll, source, style, as_read, layout.declared.columns)

    def _settle_modifiers(self) -> None:
        """Multipliers and penalties are text beside a table. With none, they must be the tables."""
        layout, columns = self.layout, self.layout.modifiers
        likely = [x for x in columns if not x.has_negatives] or columns
        layout.tables = layout.tables or [x for x in likely if not x.count(_is_fraction)]
        for column in columns:
            if not layout.tables and column in likely:
                self.faults.add(
                    f"{layout.place(column)} holds multipliers such as "
                    f"{quote(next(filter(_is_fraction, column.cells)))}, and no other column is a "
                    "table; a rating is a whole number, so scale this column up until each is",
                    layout.place(column),
                )
            elif column not in layout.tables:
                layout.texts.append(column)
                kind = "multipliers" if column.holds_multipliers else "negative numbers"
                layout.keep_as_text(column, f"it holds {kind}")

    def _cells(self, column: Column) -> list[str]:
        return [line.cells.get(column.index, "") for line in self.lines]

    def _place(self, row: int, column: Column) -> Where:
        return self.layout.cell(self.lines[row], column)

    def _fault(self, row: int, column: Column, subject: str, error: InputError) -> None:
        self.faults.add(f"{subject} {error}", at=self._place(row, column))

    def _check_lines(self) -> None:
        width = self.layout.block.header.width
        fix = r"write a | in a cell as \|" if self.worksheet.markdown else "put that cell in quotes"
        cells = self._cells(self.location)
        # A split cell pushes the rest along. What stands past an empty column is something else.
        pushed = any(width - line.shift in line.cells for line in self.lines)
        for row, line in enumerate(self.lines):
            if width and pushed and max(line.cells) + line.shift >= width:
                place = self.worksheet.rows(line.number)
                self.faults.add(
                    f"{place} has more cells than the header; name the extra column, or if a "
                    f"separator has split a cell in two, {fix}",
                    place,
                )
            try:
                check_cell(cells[row] if self.names[row] else "", "its name")
            except InputError as error:
                self._fault(row, self.location, "the location", error)

    def _read_rolls(self) -> tuple[list[Claim], Cover, str]:
        first, last = self.layout.rolls[0], self.layout.rolls[-1]
        lows, highs = self._cells(first), self._cells(last)
        lows = without_decimal_commas(lows) if first is last else lows
        claims, spans, place = [], 0, self.layout.place(first)
        for row, (low, high) in enumerate(zip(lows, highs, strict=True)):
            rolls, column = None, first
            try:
                if first is last:
                    rolls = parse_rolls(low)
                else:
                    start, column = one_roll(low), last
                    rolls = pair_rolls(start, high)
            except InputError as error:
                self._fault(row, column, f"{self.labels[row]}'s roll", error)
            text = low if first is last else f"{low}-{high}"
            claims.append(Claim(self.labels[row], self._place(row, first), text, rolls))
            spans += len(rolls.spans) if rolls else 0
            if spans > 2 * limits.STAT:
                raise InputError(Fault(f"{place} lists more rolls than any die has").about(place))
        if singles := [x.number for x, high in zip(self.lines, highs, strict=True) if not high]:
            self.layout.note(f"{self.worksheet.rows(*singles)}: no last roll, so read as one face")
        found = Faults()
        cover = cover_die(claims, self.die, found, self.notices)
        if again := self._second_table(cover):
            self.faults.add(again)
        elif fault := unlike_dice_fault(self.layout, claims, found.found):
            self.faults.add(fault)
        elif faults := dice_faults(claims, self.layout.declared, first.dice, place, found.found):
            self.faults.found += faults
        elif (
            first.dice
            and first.is_for_another(self.die)
            and not is_percentile(first.dice, self.die)
        ):
            self.notices.append(
                f"{place} names {first.dice.words}, but {self.layout.declared.die_is}, "
                "which the rolls cover"
            )
        return claims, cover, "range" if first is last else "from-to"

    def _second_table(self, cover: Cover) -> Fault | None:
        if sum(map(self.die.ways, cover.spans)) < 2 * self.die.all_ways:
            return None
        rest = (
            "over a second table for the whole die; keep each table on a tab, under a heading or "
            "in a file of its own"
        )
        if repeats := self.layout.block.repeats:
            return Fault(f"the header comes again, {rest}").at(self.worksheet.rows(*repeats))
        if self.lines[-1].shift:
            return Fault(f"the header comes again to the right, {rest}")
        return None

    def _read_chances(self) -> tuple[list[Claim], Cover, str]:
        column = self.layout.rolls[0]
        claims, shares = [], list[Share | None]()
        for row, cell in enumerate(self._cells(column)):
            claims.append(Claim(self.labels[row], self._place(row, column), cell, None))
            try:
                shares.append(parse_chance(cell))
            except InputError as error:
                shares.append(None)
                self._fault(row, column, f"{self.labels[row]}'s chance", error)
        style = style_of([found for found in shares if found], column.header, self.die.all_ways)
        place = self.layout.place(column)
        declared = self.layout.declared
        cover = share_out(claims, shares, place, style, declared, self.faults, self.notices)
        return claims, cover, style

    def _ratings(self, column: Column) -> list[int]:
        cells, fixed = self._cells(column), self.layout.declared.fixed
        if not fixed and (self.layout.listed or column.holds_multipliers):
            cells = [multiplier(cell) or cell for cell in cells]
        # 8.000 is eight if the whole column has three decimals; else it may be eight thousand.
        decimals = len(cells) > 1 and all(map(GROUPED.fullmatch, cells))
        read = fixed.read_cell if fixed else partial(read_rating, decimals=decimals)
        known: dict[str, int] = {}
        alone = self.layout.listed or len(self.layout.tables) == 1
        hint = None if alone else LIST_TABLES.ending(")", ")")
        for row, cell in enumerate(cells):
            if cell not in known and len(self.faults.found) < _ENOUGH_FAULTS:
                try:
                    known[cell] = read(cell)
                except InputError as error:
                    subject = f"{self.labels[row]}'s {_label(column.header)} rating"
                    fault = Fault(f"{subject} {error}")
                    fault = fault.advising(" (if this column is no table, ", hint)
                    self.faults.add(fault, at=self._place(row, column))
                    hint = None
        return [known.get(cell, 0) for cell in cells]

    def _note_errors(self, column: Column) -> None:
        cells = zip(self.lines, self._cells(column), strict=True)
        if broken := [
            x.number for x, cell in cells if is_broken(cell) and not isinstance(cell, Unsaved)
        ]:
            place = f"{self.layout.place(column)}, {self.worksheet.rows(*broken)}"
            self.layout.note(f"{place}: a formula gives no text")

    def _note_shape(self, tables: list[Column]) -> None:
        for column in tables:
            if column.index in self.worksheet.hidden_columns and not self.layout.listed:
                place = self.worksheet.column(column.index)
                hidden = Fault(f"the table {printable(column.header)} is hidden, in {place}")
                self.notices.append(Notice(hidden.advising("; to leave it out, ", LIST_TABLES)))
        if len(header := self.layout.block.header_lines) > 1:
            self.layout.note(f"read {self.worksheet.rows(*header)} as one header")
        numbers = {line.number for line in self.lines}
        if merged := {number for number, _ in self.worksheet.merged if number in numbers}:
            self.notices.append(f"{self.worksheet.rows(*merged)}: took values from merged cells")


def _label(name: str) -> str:
    return quote(name)[1:-1] or "the unnamed row"


def _is_fraction(cell: str) -> bool:
    return (found := multiplier(cell)) is not None and whole(found) is None
