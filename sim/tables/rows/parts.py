"""Telling when what seemed one table is several, such as one for each creature."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import inf

from sim.core.errors import Fault, Mend
from sim.core.text import fold, printable
from sim.tables.cells.numbers import share
from sim.tables.cells.ranges import CellRange
from sim.tables.cells.rolls import try_rolls
from sim.tables.cells.worksheet import Line
from sim.tables.columns.blocks import has_figures
from sim.tables.columns.column import place_of
from sim.tables.columns.degree_headers import split_degree
from sim.tables.columns.headers import says_total
from sim.tables.columns.readings import Reading
from sim.tables.columns.roll_columns import RollColumns
from sim.tables.die import COMMON_WAYS, Span

MOST_OFFERED = 12


def offering(fault: Fault, parts: Sequence[str], file: str) -> Fault:
    """With a mend for each, which has no keys until it is known what names the file."""
    mends = tuple(Mend((), part) for part in parts[:MOST_OFFERED])
    others = "".join(f" or #{part}" for part in parts[1:2])
    advice = printable(f"; pick one, as in {file}#{parts[0]}{others}")
    return replace(fault, text=fault.text + advice, mends=mends)


def outgrown(reading: Reading, rolls: RollColumns, *, rolls_fit: bool) -> Fault | None:
    """A table may have gained a row or a column, or have moved, since its cells were given."""
    block, typed = reading.block, reading.declared.cells
    if not typed:
        return None
    cells = typed.turned() if block.worksheet.turned else typed
    touching = (cells.top - 1, cells.bottom + 1)
    lines = [x for x in block.outside if x.number in touching and has_figures(x) and not rolls_fit]
    lines += [x for x in block.outside if _goes_on(rolls, x, below=x.number > cells.bottom)]
    if split_degree(block.next_header):
        place = block.worksheet.column(cells.right + 1, block.next_header)
        fix = "take it in, and to leave it unplayed, give it as `scratch` in `columns`"
    elif lines:
        place = block.worksheet.rows(lines[-1].number)
        fix = "take it in, if it is part of the table"
    else:
        return None
    return Fault(f"{place} is just outside the cells {typed}; {fix}").about(place)


def _goes_on(rolls: RollColumns, line: Line, *, below: bool) -> bool:
    """With only first or last rolls, a row that is cut off leaves no gap to tell of it."""
    column = rolls.columns[0]
    found = try_rolls(line.cells.get(column.index, ""))
    if not found or rolls.style not in ("from", "to") or any(map(says_total, line.cells.values())):
        return False
    spans = [*column.ends, found.ends] if below else [found.ends, *column.ends]
    ends = [max(spans[0]), *(max(span) or inf for span in spans[1:])]  # a later 00 is the top
    return ends in (sorted(set(ends)), sorted(set(ends), reverse=True))


def side_by_side(reading: Reading, rolls: RollColumns) -> Fault | None:
    """The header of its rolls comes again, over other columns."""
    name, block = fold(rolls.columns[0].header), reading.block
    same = [x for x in reading.columns if name and fold(x.header) == name]
    if len(same) < 2 or same[1].index <= same[0].index + 2 or reading.declared.has_rolls:
        return None
    place = place_of(*same)
    fault = Fault(f"this seems to be two tables side by side, with rolls in {place}").about(place)
    if len({min(x.ends, default=(0, 0))[0] for x in same}) > 1:
        return fault.advising("; ", "if they are halves of one, give both the same headers")
    whole = CellRange.around([block.header, *block.body])
    starts = [x.index - same[0].index + whole.left for x in same]
    parts = (whole._replace(left=a, right=b - 1) for a, b in pairwise([*starts, whole.right + 1]))
    return offering(fault, [x.on(block.worksheet) for x in parts], reading.declared.file)


def starts_again(reading: Reading, rolls: RollColumns, lines: list[Line]) -> Fault | None:
    block, worksheet = reading.block, reading.block.worksheet
    # By the row that follows it, each gap between two rows.
    gaps = {
        row: range(a.number + 1, b.number)
        for row, (a, b) in enumerate(pairwise(lines), start=1)
        if (b.number, b.shift) != (a.number + 1, a.shift)
    }
    if rolls.style == "chance":
        starts = _chances_again(reading, rolls, lines, gaps)
        or_else = "if it is one table after all, put its rows together under one header"
    else:
        starts, or_else = list(_rolls_again(rolls, lines, gaps)), ""
    if not starts:
        return None
    parts = []
    for first, end in pairwise([0, *starts, len(lines)]):
        own, top = lines[first:end], lines[first].number
        above = [x for x in (block.header.number, *block.repeats) if top - 2 <= x < top]
        header = replace(block.header, number=max(above, default=top), shift=own[0].shift)
        parts.append(CellRange.around([header, *own]).on(worksheet))
    again = lines[starts[0]]
    row = worksheet.rows(again.number)
    fault = Fault(f"the rolls start again in {row}, so this is more than one table")
    fault = fault.at(reading.cell(again, rolls.columns[0]))
    return offering(fault, parts, reading.declared.file).advising("; ", or_else)


def _chances_again(
    reading: Reading, rolls: RollColumns, lines: list[Line], gaps: dict[int, range]
) -> list[int]:
    """Chances show no start, so only what each part adds up to can tell."""
    block, cells = reading.block, (line.cells.get(rolls.columns[0].index, "") for line in lines)
    headed = [row for row, gap in gaps.items() if not gap or any(x in gap for x in block.repeats)]
    starts = headed or list(gaps)
    values = [found.value if (found := share(cell)) else 0 for cell in cells]
    totals = [round(sum(values[a:b]), 2) for a, b in pairwise([0, *starts, len(values)])]
    usual = all(total in COMMON_WAYS for total in totals)
    wholes = reading.declared.die.all_ways, 100, 1
    if any(abs(sum(totals) / whole - 1) <= 0.1 for whole in wholes):
        titled = all(any(line.number in gaps[row] for line in block.body) for row in starts)
        return starts if usual and headed and titled and not reading.declared.cells else []
    return starts if usual or headed or len(set(totals)) == 1 else []


def _rolls_again(rolls: RollColumns, lines: list[Line], gaps: Container[int]) -> Iterator[int]:
    """A row that starts as the first did, after a gap or the top of a die. Else it is a slip."""
    spans: dict[int, Span] = {}
    for row, line in enumerate(lines):
        cells = (try_rolls(line.cells.get(column.index, "")) for column in rolls.columns)
        if ends := [end for found in cells if found and found.spans for end in found.ends]:
            spans[row] = (max(ends) if rolls.style == "to" else ends[0]), ends[-1]
    first, second, *_ = *spans.values(), (0, 0), (0, 0)
    falling = second < first
    for (_, before), (row, span) in pairwise(spans.items()):
        if rolls.style == "to":
            again = span[0] != 0 and (span > before) == falling
        else:
            again = span[falling] == first[falling]
        at_top = before[1] in (0, 18, 66, *COMMON_WAYS) or rolls.style == "from"
        if again and (row in gaps or (at_top and lines[row + 1 :])):
            yield row
