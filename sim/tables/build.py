"""The third layer: columns to a table."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate, chain, starmap

from sim.core import limits
from sim.core.errors import InputError
from sim.core.text import listing, printable, quote, tidy
from sim.tables.body import note_left_out, own_rows
from sim.tables.chances import count_faces, parse_chance, style_of
from sim.tables.column import Column
from sim.tables.coverage import ONE_DIE, Claim, Cover, check_open_ends, cover_die, set_die
from sim.tables.headers import dice_named
from sim.tables.layout import LIST_TABLES, Layout
from sim.tables.locations import LocationTable, Row
from sim.tables.numbers import Share, check_cell, is_broken, whole
from sim.tables.redundant_columns import check_redundant
from sim.tables.rolls import one_roll, pair_rolls, parse_rolls, without_decimal_commas
from sim.tables.sheet import RowCells, Sheet
from sim.tables.worksheet import TOO_MANY_ROWS, Line, Unsaved

_GROUPED = re.compile(r"\d+[.,]\d{3}")
_ENOUGH_FAULTS = 1_000


def build_sheet(layout: Layout, die: int = 100) -> Sheet:
    """The table that a layout describes, or an InputError with all its faults."""
    block, worksheet = layout.block, layout.block.worksheet
    if worksheet.cut:
        raise InputError(TOO_MANY_ROWS)
    if not block.body:
        raise InputError(f"{worksheet.rows(block.header.number)}: the header has no rows under it")
    if not layout.location or not layout.rolls:
        raise InputError(*layout.faults.found)
    lines, totals = own_rows(layout, layout.location.index, die)
    if len(lines) > limits.SHEET_ROWS:
        raise InputError(TOO_MANY_ROWS)
    if not lines:
        raise InputError(f"no row gives any rolls in {layout.place(*layout.rolls)}; add them")
    return _Builder(layout, layout.location, lines, die).sheet(totals)


class _Builder:
    def __init__(self, layout: Layout, location: Column, lines: list[Line], die: int) -> None:
        self.layout, self.location, self.lines, self.die = layout, location, lines, die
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
        check_redundant(layout, self.lines, claims, cover if sound else None, self.die)
        tables, texts = (sorted(x, key=lambda c: c.index) for x in (layout.tables, layout.texts))
        if not tables and not (self.faults.found and (layout.redundant or layout.listed)):
            self.faults.add(
                "no column holds ratings; add a column of whole numbers, headed with its "
                'table\'s name, such as "Blunt"'
            )
        ratings = list(zip(*map(self._ratings, tables), strict=True))
        self.faults.raise_any()

        words = [self._texts(column) for column in texts]
        rows, cells = [], []
        for row in sorted(range(len(self.lines)), key=cover.spans.__getitem__):
            line = self.lines[row]
            if not cover.spans[row]:
                place = self.worksheet.rows(line.number)
                self.notices.append(f"left out {place}: {self.labels[row]} has no chance of a hit")
                continue
            row_texts = tuple(column[row] for column in words)
            rows.append(Row(self.names[row], cover.spans[row], ratings[row], row_texts))
            roll_cells = self._addresses(line, layout.rolls)
            cells.append(RowCells(roll_cells, self._addresses(line, tables)))
        note_left_out(layout, self.lines, totals)
        self._note_shape()
        headers = tuple(column.header for column in tables)
        found = "tables" if len(headers) > 1 else "table"
        self.notices.append(f"found the {found} {listing(map(printable, headers), most=40)}")
        table = LocationTable(headers, tuple(rows), tuple(column.header for column in texts))
        merged = starmap(self.worksheet.address, chain(*self.worksheet.merged.items()))
        return Sheet(
            table,
            cover.first_roll,
            roll_style=style,
            cells=tuple(cells),
            merged=frozenset(merged),
            notices=tuple(self.notices),
        )

    def _cells(self, column: Column) -> list[str]:
        return [line.cells.get(column.index, "") for line in self.lines]

    def _addresses(self, line: Line, columns: Sequence[Column]) -> tuple[str, ...]:
        return tuple(self.worksheet.address(line.number, column.index) for column in columns)

    def _place(self, row: int, column: Column) -> str:
        return self.worksheet.cell(self.lines[row].number, column.index)

    def _fault(self, row: int, column: Column, subject: str, error: InputError) -> None:
        self.faults.add(f"{self._place(row, column)}: {subject} {error}")

    def _check_lines(self) -> None:
        width = self.layout.block.header.width
        fix = r"write a | in a cell as \|" if self.worksheet.markdown else "put that cell in quotes"
        cells = self._cells(self.location)
        for row, line in enumerate(self.lines):
            if width and max(line.cells) >= width:
                self.faults.add(
                    f"{self.worksheet.rows(line.number)} has more cells than the header; name the "
                    f"extra column, or if a separator has split a cell in two, {fix}"
                )
            try:
                check_cell(cells[row] if self.names[row] else "", "its name")
            except InputError as error:
                self._fault(row, self.location, "the location", error)

    def _read_rolls(self) -> tuple[list[Claim], Cover, str]:
        first, last = self.layout.rolls[0], self.layout.rolls[-1]
        lows, highs = self._cells(first), self._cells(last)
        lows = without_decimal_commas(lows) if first is last else lows
        claims, spans = [], 0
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
                raise InputError(f"{self.layout.place(first)} lists more rolls than any die has")
        if singles := [x.number for x, high in zip(self.lines, highs, strict=True) if not high]:
            place = self.worksheet.rows(*singles)
            self.notices.append(f"{place}: no last roll, so read as one face")
        before = len(self.faults.found)
        cover = cover_die(claims, self.die, self.faults, self.notices)
        if self.layout.block.repeats and sum(map(_size, cover.spans)) >= 2 * self.die:
            self.faults.found[before:] = [
                f"{self.worksheet.rows(*self.layout.block.repeats)}: the header comes again, over "
                "a second table for the whole die; keep each table on a tab or in a file of its own"
            ]
        self._check_dice(first, claims, before)
        return claims, cover, "range" if first is last else "from-to"

    def _check_dice(self, column: Column, claims: list[Claim], before: int) -> None:
        """Hold the table to the dice that its header names."""
        dice, sides = dice_named(column.header) or (1, self.die)
        place = self.layout.place(column)
        is_open = any(claim.rolls and claim.rolls.is_open for claim in claims)
        fits = len(self.faults.found) == before and not is_open
        # Two d10s also make a d100, when read as tens and units.
        if dice > 1 and not (fits and (dice, sides, self.die) == (2, 10, 100)):
            self.faults.found[before:] = [f"{place} rolls {dice}d{sides}: {ONE_DIE}"]
        elif not dice_named(column.header):
            check_open_ends(claims, self.die, self.faults)
        elif dice == 1 and sides != self.die:
            mismatch = f"{place} names a d{sides}, but the design's die is a d{self.die}"
            if fits:
                self.notices.append(f"{mismatch}, which the rolls cover")
            elif sides == 66:
                self.faults.found[before:] = [f"{place}: a d66 skips rolls; number them 1-36"]
            else:
                self.faults.add(f"{mismatch}; {set_die(sides)}")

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
        style = style_of([found for found in shares if found], column.header, self.die)
        place = self.layout.place(column)
        faces = count_faces(claims, shares, place, style, self.die, self.faults, self.notices)
        ends = zip(faces, accumulate(faces), strict=True)
        return claims, Cover([((end - n + 1, end),) if n else () for n, end in ends]), style

    def _ratings(self, column: Column) -> list[int]:
        cells = self._cells(column)
        # 8.000 is eight if the whole column has three decimals; else it may be eight thousand.
        decimals = len(cells) > 1 and all(map(_GROUPED.fullmatch, cells))
        known: dict[str, int] = {}
        hint = "" if self.layout.listed else f" (if this column is no table, {LIST_TABLES})"
        for row, cell in enumerate(cells):
            if cell not in known and len(self.faults.found) < _ENOUGH_FAULTS:
                try:
                    known[cell] = _rating(cell, decimals=decimals)
                except InputError as error:
                    subject = f"{self.labels[row]}'s {_label(column.header)} rating"
                    self._fault(row, column, subject, InputError(f"{error}{hint}"))
                    hint = ""
        return [known.get(cell, 0) for cell in cells]

    def _texts(self, column: Column) -> list[str]:
        cells = self._cells(column)
        if broken := [x.number for x, c in zip(self.lines, cells, strict=True) if is_broken(c)]:
            place = f"{self.layout.place(column)}, {self.worksheet.rows(*broken)}"
            self.notices.append(f"{place}: a formula gives no text")
        texts = ("" if isinstance(cell, Unsaved) else re.sub("\r\n?", "\n", cell) for cell in cells)
        return [unicodedata.normalize("NFC", text) for text in texts]

    def _note_shape(self) -> None:
        if len(header := self.layout.block.header_lines) > 1:
            self.notices.append(f"read {self.worksheet.rows(*header)} as one header")
        numbers = {line.number for line in self.lines}
        if merged := {number for number, _ in self.worksheet.merged if number in numbers}:
            self.notices.append(f"{self.worksheet.rows(*merged)}: took values from merged cells")


def _label(name: str) -> str:
    return quote(name)[1:-1] or "the unnamed row"


def _size(spans: Sequence[tuple[int, int]]) -> int:
    return sum(high - low + 1 for low, high in spans)


def _rating(cell: str, *, decimals: bool) -> int:
    wanted = f"a whole number from 0 to {limits.STAT:,}"
    check_cell(cell, wanted)
    if _GROUPED.fullmatch(cell) and not decimals:
        raise InputError(f"is {quote(cell)}, a decimal or thousands; write it with digits alone")
    value = whole(cell)
    if value is not None and value > limits.STAT:
        raise InputError(f"is {quote(cell)}, past the limit of {limits.STAT:,}; write {wanted}")
    if value is None or value < 0:
        raise InputError(f"is {quote(cell)}; write {wanted}")
    return value
