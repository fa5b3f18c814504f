"""Columns that give the rolls a second time. They are no tables, and must agree with the rolls."""

from collections.abc import Sequence

from sim.core.errors import Fault, Faults
from sim.core.text import count, quote
from sim.tables.cells.numbers import agrees, is_broken, share, whole
from sim.tables.cells.rolls import OPEN, try_rolls, without_decimal_commas
from sim.tables.cells.worksheet import Line
from sim.tables.columns.column import Column, place_of
from sim.tables.columns.declared import LIST_TABLES
from sim.tables.columns.headers import Role
from sim.tables.columns.readings import Reading
from sim.tables.columns.roll_columns import RollColumns
from sim.tables.columns.uses import Sorted, Use, table_or_text
from sim.tables.die import Die
from sim.tables.rows.coverage import Cover
from sim.tables.rows.row_rolls import RowRolls
from sim.tables.sheet import to_settle


def check_repeats(
    reading: Reading,
    rolls: RollColumns,
    lines: Sequence[Line],
    read: RowRolls,
    faults: Faults,
    notices: list[str],
) -> tuple[dict[Column, Sorted], dict[int, str]]:
    """What each such column turns out to be, and the style of those that are repeats."""
    declared, source = reading.declared, place_of(*rolls.columns)
    columns, is_stale = reading.used_as(Use.REPEAT), reading.block.worksheet.is_stale
    pick = declared.naming(reading.naming(roll=rolls.columns))
    wrong_in, lead, styles = {}, {}, {}
    for column in columns:
        index = column.index
        cells = [line.cells.get(index, "") for line in lines]
        given = [n for n, x in enumerate(cells) if x and not is_broken(x) and n not in read.aimed]
        if not column.weak:  # or else only its values can tell it from a table
            given = [n for n in given if not is_stale(lines[n].number, index + lines[n].shift)]
        found = _disagreements(column, cells, given, read.cover, declared.die)
        styles[column], wrong_in[column] = found
        lead[column] = 2 * len(wrong_in[column]) - len(given)  # of wrong cells over right ones
    # Tables headed Low and High come as a pair, even if one happens to match the rolls.
    ends = [column for column in columns if column.role in (Role.FROM, Role.TO)]
    paired = any(column.weak and lead[column] > 0 for column in ends)
    sorted_as, repeats = {}, {}
    for column, wrong in wrong_in.items():
        # A header such as P or A says too little to blame the cells that differ.
        says_little = len(column.header) == 1 and column.holds_ratings and bool(wrong)
        unrelated = (lead[column] >= 0 or says_little) if column.weak else lead[column] > 0
        if (unrelated or (paired and column in ends)) and (column.weak or declared.listed):
            sorted_as[column] = table_or_text(column, reading.block, declared)
            if column.role is Role.ROLL and not column.weak:
                notices.append(to_settle(f"took the rolls from {source}", pick))
        elif unrelated:
            rolled = column.role is not Role.CHANCE and not declared.has_rolls
            cell = reading.cell(lines[wrong[0]], column)
            text = f"{column.place} doesn't agree with {source}, as in {cell}"
            fault = Fault(f"{text}; mend or remove one of them")
            fault = fault.advising(", or ", pick if rolled else LIST_TABLES)
            faults.add(fault, column.place, source, cell)
        elif wrong:
            hint = LIST_TABLES if column.weak and not declared.listed else None
            for row in wrong:
                claim, die, typed = read.claims[row], declared.die, lines[row].cells[column.index]
                faces = count(die.ways(read.cover.spans[row]), die.unit)
                fault = Fault(
                    f"{claim.name}'s {quote(typed)} doesn't agree with its {quote(claim.text)} "
                    f"({faces} of {die.words}); mend one of them"
                )
                faults.add(fault.advising(", or ", hint), at=reading.cell(lines[row], column))
        else:
            sorted_as[column] = Sorted(Use.NONE, f"it repeats {source}")
            repeats[column.index] = styles[column]
    return sorted_as, repeats


def _disagreements(
    column: Column, cells: list[str], given: list[int], cover: Cover, die: Die
) -> tuple[str, list[int]]:
    """The style that fits a column best, and the rows that disagree even so."""
    numbers, top = [roll + cover.first_roll - 1 for roll in die.rolls], die.rolls[-1]
    rolls = [[(numbers[a - 1], numbers[b - 1]) for a, b in spans] for spans in cover.spans]
    if column.role in (Role.FROM, Role.TO):
        ends = [(x[0][0] if column.role is Role.FROM else x[-1][1]) if x else None for x in rolls]
        wrong = [row for row in given if whole(cells[row]) != ends[row]]
        wrong = [row for row in wrong if not (ends[row] == top and whole(cells[row]) == 0)]
        return "from" if column.role is Role.FROM else "to", wrong
    if column.role is Role.ROLL or column.has_ranges:
        cells = without_decimal_commas(cells)
        return "range", [row for row in given if not _same_rolls(cells[row], rolls[row], top)]
    ways, size = list(map(die.ways, cover.spans)), die.all_ways

    def fits(row: int, style: str) -> bool:
        found = share(cells[row])
        return bool(found and agrees(found, style, ways[row], size))

    tries = {x: [n for n in given if not fits(n, x)] for x in ("fraction", "faces", "percent")}
    return min(tries.items(), key=lambda each: len(each[1]))


def _same_rolls(cell: str, spans: list[tuple[int, int]], highest: int) -> bool:
    found = try_rolls(cell)
    if not found or not spans:
        return not found and not spans
    low, high = spans[0][0], spans[-1][1]
    if found.readings:
        return (low, high) in found.readings
    top = (0,) if high == highest else ()
    return found.ends[0] in (low, OPEN, *top) and found.ends[1] in (high, OPEN, *top)
