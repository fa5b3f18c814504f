"""Telling a table's own rows from the totals and remarks among them."""

from collections.abc import Iterator
from itertools import pairwise

from sim.tables.cells.numbers import is_broken, multiplier, number, share, whole
from sim.tables.cells.rolls import says_no_roll, try_rolls
from sim.tables.cells.worksheet import Line
from sim.tables.columns.blocks import Block
from sim.tables.columns.headers import says_total
from sim.tables.columns.readings import Reading
from sim.tables.columns.roll_columns import RollColumns
from sim.tables.columns.uses import Use
from sim.tables.die import Die
from sim.tables.sheet import LayoutNote


def own_rows(reading: Reading, source: RollColumns, location: int) -> tuple[list[Line], set[int]]:
    """The rows to read, and the totals. Leaving a row out is safe: the rest must cover the die."""
    block, rolls = reading.block, [column.index for column in source.columns]
    rated = reading.used_as(Use.TABLE) or reading.used_as(Use.REPEAT) or reading.used_as(Use.SPARE)
    ratings = [column.index for column in rated]

    def has_rolls(line: Line) -> bool:
        cells = [line.cells.get(column, "") for column in rolls]
        return any(share(cell) or try_rolls(cell) or is_broken(cell) for cell in cells)

    def has_ratings(line: Line) -> bool:
        cells = (line.cells[column] for column in ratings if column in line.cells)
        return any(number(x) is not None or multiplier(x) or is_broken(x) for x in cells)

    def lacks_only_rolls(line: Line) -> bool:
        rated = all(whole(line.cells.get(column, "")) is not None for column in ratings)
        cell = line.cells.get(rolls[0], "")
        return rated and location in line.cells and (says_no_roll(cell) or not cell.isalpha())

    # Below the last rolls, an empty row ends the table.
    last = max((line.number for line in block.body if has_rolls(line)), default=None)
    breaks = (a.number for a, b in pairwise(block.body) if b.number > a.number + 1)
    end = next((line for line in breaks if last is not None and line >= last), None)
    lines = [x for x in block.body if end is None or x.number <= end or lacks_only_rolls(x)]
    lines = [line for line in lines if has_rolls(line) or has_ratings(line)]

    totals = {
        line.number
        for line in lines
        if says_total(line.cells.get(location) or next(iter(line.cells.values())))
        or says_total(line.cells.get(rolls[0], ""))
        or (line is lines[-1] and not (location in line.cells and has_ratings(line)))
    }
    needed = _Needed(source, reading.declared.die, [x for x in lines if x.number not in totals])
    doubted = (line for line in lines if line.number in totals)
    totals -= {x.number for x in doubted if needed.row(x, named=location in x.cells)}
    return [line for line in lines if line.number not in totals], totals


def left_out(block: Block, rows: list[Line], totals: set[int]) -> Iterator[str]:
    worksheet = block.worksheet
    used = {*(line.number for line in rows), *totals, *block.repeats, *block.header_lines}
    unused = [line.number for line in worksheet.lines if line.number not in used]
    reasons = {"totals": totals, "the header again": block.repeats, "no part of the table": unused}
    for reason, numbers in reasons.items():
        if numbers:
            yield LayoutNote(f"left out {worksheet.rows(*numbers)}: {reason}")


class _Needed:
    """Whether a row that looks like a total is a location after all: the die has room for it."""

    def __init__(self, rolls: RollColumns, die: Die, others: list[Line]) -> None:
        self._by_chance = rolls.style == "chance"
        self._first, self._die = die.rolls[0], die.rolls[-1]
        self._low = rolls.columns[0].index
        self._high = rolls.columns[-1].index if rolls.style == "from-to" else self._low
        ends = [found for line in others if (found := self._ends(line))]
        self._starts, self._stops = {low for low, _ in ends}, {high for _, high in ends}
        shares = (share(line.cells.get(self._low, "")) for line in others)
        self._sum = sum(found.value for found in shares if found)

    def _ends(self, line: Line) -> tuple[int, int] | None:
        low, high = (line.cells.get(column, "") for column in (self._low, self._high))
        found = try_rolls(low if self._low == self._high else f"{whole(low)}-{whole(high or low)}")
        return found.ends if found and found.spans else None

    def row(self, line: Line, *, named: bool) -> bool:
        labelled = any(map(says_total, line.cells.values()))
        if self._by_chance:
            found = share(line.cells.get(self._low, ""))
            return bool(not labelled and found and found.value < 0.95 * self._sum)
        ends = self._ends(line)
        if ends is None:
            return named and not labelled
        low, high = ends
        if labelled:
            return high <= self._die and low not in self._starts and high not in self._stops
        whole_die = high == self._die and low in (self._first, high) and high in self._stops
        column_sums = self._low != self._high and high > self._die and low not in self._starts
        return named or not (whole_die or column_sums)
