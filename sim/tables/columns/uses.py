"""What a column is for, when it gives neither the rolls nor the locations."""

from collections.abc import Collection, Container, Iterable
from enum import Enum, auto
from typing import NamedTuple

from sim.core.text import fold
from sim.tables.cells.formula_text import formula_text, references
from sim.tables.cells.numbers import is_broken, whole
from sim.tables.cells.worksheet import Line, Worksheet
from sim.tables.columns.blocks import Block, is_numeric
from sim.tables.columns.column import Column
from sim.tables.columns.declared import Declared
from sim.tables.columns.degree_headers import split_degree
from sim.tables.columns.headers import Role, says_scratch, says_total
from sim.tables.columns.roll_columns import RollColumns, adds_up

USUAL_TABLES = ("blunt", "lethal")


class Use(Enum):
    TABLE = auto()
    SPARE = auto()  # multipliers, penalties and helpers, which are tables only if nothing else is
    REPEAT = auto()  # it may only give the rolls again
    TEXT = auto()
    NONE = auto()
    UNHEADED = auto()  # it would be a table


class Sorted(NamedTuple):
    use: Use
    why: str = ""  # it is no table
    doubtful: bool = False  # it may have been meant as one


def sort_column(
    column: Column, block: Block, declared: Declared, rolls: RollColumns | None, *, first: bool
) -> Sorted:
    numbers = column.mostly(lambda cell: whole(cell.strip("#.")) is not None)
    labelled = column.role is Role.ROW_NUMBER and numbers
    labelled = labelled and (not column.weak or column.distinct == column.filled)
    rolled = column.numeric and column.role in (Role.ROLL, Role.FROM, Role.TO)
    others = rolls.others if rolls else ()
    other_rolls = column in others and fold(column.header) not in declared.in_use
    if labelled or ((not column.header or (first and column.filled > 3)) and column.counts_rows):
        return Sorted(Use.NONE, "it numbers the rows")
    if not column.header:
        rated = column.holds_ratings and 2 * column.filled > len(column.cells)
        if rated and not (declared.listed or other_rolls or _is_helper(column, block)):
            return Sorted(Use.UNHEADED)
        return Sorted(Use.NONE, "it has no header")
    if other_rolls or (rolled and column.is_for_another(declared.die)):
        doubtful = not (rolled or column.has_ranges or declared.listed)
        return Sorted(Use.TEXT, "its rolls are for other dice, or for another attack", doubtful)
    if rolled or (column.numeric and (column.role is Role.CHANCE or adds_up(column))):
        return Sorted(Use.REPEAT)
    return table_or_text(column, block, declared)


def table_or_text(column: Column, block: Block, declared: Declared) -> Sorted:
    name, noted = fold(column.header), column.role is Role.NOTE
    if declared.listed:
        return Sorted(Use.TEXT)
    if column.holds_multipliers and (column.holds_ratings or not noted):
        return Sorted(Use.SPARE, "it holds multipliers", doubtful=True)
    if column.holds_ratings and name in declared.in_use:
        return Sorted(Use.TABLE)
    if column.holds_ratings and column.negatives:
        return Sorted(Use.SPARE, "it holds negative numbers", doubtful=True)
    if column.numeric and name not in USUAL_TABLES and _is_helper(column, block):
        use = Use.SPARE if column.holds_ratings else Use.TEXT
        return Sorted(use, "it is worked out from other columns", column.holds_ratings)
    if column.holds_ratings:
        return Sorted(Use.TABLE)
    if noted or split_degree(column.header) or (column.filled and not column.has_numbers):
        return Sorted(Use.TEXT)
    if column.filled:
        return Sorted(Use.TEXT, "few of its cells are whole numbers", doubtful=True)
    return Sorted(Use.TEXT, "it is empty")


def _is_helper(column: Column, block: Block) -> bool:
    return says_total(column.header) or is_worked_out(block.worksheet, block.body, column.index)


def is_worked_out(worksheet: Worksheet, lines: Iterable[Line], column: int) -> bool:
    """Whether each cell is a formula, and they use numbers that are in view in their own row."""
    filled = [line for line in lines if column in line.cells]
    places = [worksheet.in_file(line.number, column + line.shift) for line in filled]
    if not places or any(x not in worksheet.formulas for x in places):
        return False
    line, tab = filled[0], (worksheet.name or "").lower()
    text = formula_text(worksheet.formulas[places[0]], places[0])
    numbers = [x + line.shift for x, cell in line.cells.items() if x != column and is_numeric(cell)]
    shown = [worksheet.in_file(line.number, x) for x in numbers if not worksheet.hides_column(x)]
    return any(
        on == tab and top <= y <= bottom and left <= x <= right
        for on, top, left, bottom, right in references(text, tab, worksheet.names) or ()
        for y, x in shown
    )


def stands_apart(column: int, own: Collection[int], filled: Container[int]) -> bool:
    """Whether an empty column parts it from a table's own."""
    return any(x not in filled for x in range(min(column, max(own)), max(column, min(own))))


def is_scratch(column: Column, *, apart: bool) -> bool:
    """Of text that players have no use for."""
    if split_degree(column.header):
        return False
    figures = column.numeric and not column.mostly(is_broken)
    return says_scratch(column.header) or (column.role is not Role.NOTE and (apart or figures))
