"""Each row's faces of the die, from whichever way the sheet gives them."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from sim.core import limits
from sim.core.errors import Fault, Faults, InputError
from sim.core.text import quote
from sim.tables.cells.numbers import Share
from sim.tables.cells.rolls import (
    OPEN,
    Rolls,
    one_roll,
    pair_rolls,
    parse_rolls,
    says_no_roll,
    span,
    without_decimal_commas,
)
from sim.tables.cells.worksheet import Line
from sim.tables.columns.column import place_of
from sim.tables.columns.readings import Reading
from sim.tables.columns.roll_columns import RollColumns
from sim.tables.die import Span
from sim.tables.rows.chances import parse_chance, share_out, style_of
from sim.tables.rows.coverage import Claim, Cover, cover_die
from sim.tables.rows.other_dice import dice_faults, is_percentile
from sim.tables.sheet import Assumption, LayoutNote


class RowRolls:
    def __init__(
        self, reading: Reading, rolls: RollColumns, lines: list[Line], labels: list[str]
    ) -> None:
        self.faults, self.notices = Faults(), list[str]()
        self._reading, self._columns, self._lines = reading, rolls.columns, lines
        self._die, self._place = reading.declared.die, place_of(*rolls.columns)
        columns = [[line.cells.get(x.index, "") for line in lines] for x in rolls.columns]
        if rolls.style == "range":
            columns = [without_decimal_commas(cells) for cells in columns]
        self._cells = list(zip(*columns, strict=True))
        self.claims = [
            Claim(label, reading.cell(line, rolls.columns[0]), "-".join(filter(None, cells)), None)
            for label, line, cells in zip(labels, lines, self._cells, strict=True)
        ]
        # An empty cell may be a slip or a row of averages, unless it was pointed at as one of the
        # rolls. With only first or last rolls, a slip would leave no gap to tell of it.
        seen = reading.declared.cells and reading.declared.has_rolls
        may_be_empty = seen and rolls.style not in ("from", "to")
        self.aimed = {
            row
            for row, cells in enumerate(self._cells)
            if all(map(says_no_roll, cells)) and (any(cells) or may_be_empty)
        }
        self.style = rolls.style
        self.cover = self._from_chances() if self.style == "chance" else self._from_rolls()

    def _from_chances(self) -> Cover:
        shares = list[Share | None]()
        for row, claim in enumerate(self.claims):
            try:
                shares.append(parse_chance("0" if row in self.aimed else claim.text))
            except InputError as error:
                shares.append(None)
                self.faults.add(f"{claim.name}'s chance {error}", at=claim.cell)
        self.style = style_of([*filter(None, shares)], self._columns[0].header, self._die.all_ways)
        declared, said = self._reading.declared, (self.faults, self.notices)
        return share_out(self.claims, shares, self._place, self.style, declared, *said)

    def _from_rolls(self) -> Cover:
        first, declared = self._columns[0], self._reading.declared
        self.claims = [replace(x, rolls=self._rolls_in(row)) for row, x in enumerate(self.claims)]
        if sum(len(x.rolls.spans) for x in self.claims if x.rolls) > 2 * limits.STAT:
            fault = Fault(f"{self._place} lists more rolls than any die has")
            raise InputError(fault.about(self._place))
        if self.style in ("from", "to"):
            self._add_other_ends()
        found = Faults()
        cover = cover_die(self.claims, self._die, found, self.notices)
        if found.found and self._lacks_an_end():
            self.faults.add(
                f'{self._place} has one roll in each row; head it "Up to" if that is the last roll '
                'of the row, or "From" if it is the first',
                self._place,
            )
        elif faults := dice_faults(self.claims, declared, first.dice, self._place, found.found):
            self.faults.found += faults
        elif first.dice and first.is_for_another(self._die):
            said = f"{self._place} names {first.dice.words}, but {declared.die_is}"
            if not is_percentile(first.dice, self._die):
                self.notices.append(Assumption(f"{said}, which the rolls cover"))
        return cover

    def _rolls_in(self, row: int) -> Rolls | None:
        cells, line, column = self._cells[row], self._lines[row], self._columns[0]
        if row in self.aimed:
            return Rolls()
        try:
            if not cells[1:] or not any(cells):
                return parse_rolls(cells[0])
            if self.style == "from-to":
                start, column = one_roll(cells[0]), self._columns[1]
                if not cells[1]:
                    place = self._reading.block.worksheet.rows(line.number)
                    self.notices.append(LayoutNote(f"{place}: no last roll, so read as one face"))
                return pair_rolls(start, cells[1])
            spans = list[Span]()
            for column, cell in zip(self._columns, cells, strict=True):  # noqa: B007
                found = Rolls() if says_no_roll(cell) else parse_rolls(cell)
                if found.readings:
                    raise InputError(f'is {quote(cell)}, a date; type its rolls as "1 to 5"')
                spans += found.spans
            return Rolls(tuple(spans))
        except InputError as error:
            place = self._reading.cell(line, column)
            self.faults.add(f"{self.claims[row].name}'s roll {error}", at=place)
            return None

    def _lacks_an_end(self) -> bool:
        ends = self._columns[0].ends
        rising = all(a[0] == a[1] < b[0] == b[1] for a, b in pairwise(ends))
        one_column = self.style == "range" and len(ends) > 1 and not self._columns[1:]
        return one_column and rising and not self._columns[0].follows_on

    def _add_other_ends(self) -> None:
        """A row's rolls reach to those of the next."""
        rolls = (self._columns[0].dice or self._die).rolls
        read = ((row, claim.rolls) for row, claim in enumerate(self.claims))
        given = [(row, found.spans[0]) for row, found in read if found and found.spans]
        if given[1:] and given[-1][1] == (0, 0) and given[0][1] <= given[-2][1]:  # 00 is the top
            _, top = span(max(given[-2][1]), "0")
            given[-1] = given[-1][0], (top, top)
        if given and max(given[0][1]) > max(given[-1][1]):
            given.reverse()
        ends = [max(each) for _, each in given]
        for place, (row, (low, high)) in enumerate(given):
            claim = self.claims[row]
            if place and ends[place] <= ends[place - 1]:
                cause = f"{claim.name}'s {quote(claim.text)} is out of order; sort the rows by it"
                raise InputError(Fault(cause).at(claim.cell))
            if self.style == "to" and low in (high, OPEN):
                # With its top unknown, the table may be for dice that start anywhere.
                first = rolls[0] if ends[-1] == rolls[-1] else OPEN
                low = _next_roll(rolls, ends[place - 1], 1) if place else first
            elif self.style == "from" and high in (low, OPEN):
                high = _next_roll(rolls, ends[place + 1], -1) if place + 1 < len(ends) else OPEN
            self.claims[row] = replace(claim, rolls=Rolls(((low, high),)))


def _next_roll(rolls: Sequence[int], roll: int, step: int) -> int:
    """Up or down. A d66 goes from 16 to 21."""
    place = bisect_left(rolls, roll) + step
    return rolls[place] if roll in rolls and 0 <= place < len(rolls) else roll + step
