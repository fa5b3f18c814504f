"""Columns that give the rolls a second time. They are no tables, and must agree with the rolls."""

from collections.abc import Sequence

from sim.core.errors import Fault
from sim.core.text import count, quote
from sim.tables.cells.numbers import is_broken, share, whole
from sim.tables.cells.rolls import OPEN, try_rolls, without_decimal_commas
from sim.tables.cells.worksheet import Line
from sim.tables.columns.column import Column
from sim.tables.columns.headers import Role
from sim.tables.columns.layout import LIST_TABLES, Layout
from sim.tables.die import Die
from sim.tables.rows.chances import agrees
from sim.tables.rows.coverage import Claim, Cover


def check_redundant(
    layout: Layout, lines: Sequence[Line], claims: Sequence[Claim], cover: Cover | None
) -> dict[int, str]:
    """Drop each such column, report it, or file it with the ordinary ones.

    Gives the style of each that is dropped.
    """
    if cover is None:
        return {}
    source, die = layout.place(*layout.rolls), layout.die
    cells_of, wrong_in, lead, styles, dropped = {}, {}, {}, {}, {}
    for column in layout.redundant:
        cells = cells_of[column] = [line.cells.get(column.index, "") for line in lines]
        given = [row for row, cell in enumerate(cells) if cell and not is_broken(cell)]
        if not column.weak:  # or else only its values can tell it from a table
            stale = layout.block.worksheet.stale
            given = [
                x for x in given if (lines[x].number, column.index + lines[x].shift) not in stale
            ]
        styles[column], wrong_in[column] = _disagreements(column, cells, given, cover, die)
        lead[column] = 2 * len(wrong_in[column]) - len(given)  # of wrong cells over right ones
    # Tables headed Low and High come as a pair, even if one happens to match the rolls.
    ends = [column for column in layout.redundant if column.role in (Role.FROM, Role.TO)]
    paired = any(column.weak and lead[column] > 0 for column in ends)
    for column in layout.redundant:
        cells, wrong = cells_of[column], wrong_in[column]
        # A header such as P or A says too little to blame the cells that differ.
        says_little = len(column.header) == 1 and column.holds_ratings and bool(wrong)
        unrelated = (lead[column] >= 0 or says_little) if column.weak else lead[column] > 0
        if (unrelated or (paired and column in ends)) and (column.weak or layout.listed):
            layout.keep(column)
            if column.role is Role.ROLL and not column.weak:
                pick = layout.name_columns(roll=layout.rolls)
                pick = f"remove {layout.place(column)}" if layout.declared.fixed else pick
                layout.settle(f"took the rolls from {source}", pick)
        elif unrelated:
            rolled = column.role is not Role.CHANCE and "roll" not in layout.picked
            place, cell = layout.place(column), layout.cell(lines[wrong[0]], column)
            fault = Fault(
                f"{place} doesn't agree with {source}, as in {cell}; mend or remove one of them"
            )
            advice = layout.name_columns(roll=layout.rolls) if rolled else LIST_TABLES
            layout.faults.add(fault.advising(", or ", advice), place, source, cell)
        elif wrong:
            hint = LIST_TABLES if column.weak and not layout.listed else None
            for row in wrong:
                faces = count(die.ways(cover.spans[row]), die.unit)
                fault = Fault(
                    f"{claims[row].name}'s {quote(cells[row])} doesn't agree with its "
                    f"{quote(claims[row].text)} ({faces} of {die.words}); mend one of them"
                )
                layout.faults.add(fault.advising(", or ", hint), at=layout.cell(lines[row], column))
        else:
            layout.note(f"{layout.place(column)} repeats {source}, so it is no table")
            dropped[column.index] = styles[column]
    return dropped


def counts_faces(cells: list[str], cover: Cover, die: Die) -> bool:
    """Whether a column of text, under a header that we don't know, gives each row's faces."""
    pairs = zip(cells, cover.spans, strict=True)
    return len(set(cells)) > 1 and all(cell == str(die.ways(spans)) for cell, spans in pairs)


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
    shares = [share(cell) for cell in cells]
    tries = {
        style: [
            row for row in given if not ((x := shares[row]) and agrees(x, style, ways[row], size))
        ]
        for style in ("fraction", "faces", "percent")
    }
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
