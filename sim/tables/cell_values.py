"""What the cells of the designer's own location sheet must hold, written as that sheet has them."""

import re

from sim.core.values import typed
from sim.tables.cells.numbers import GROUPED, multiplier, whole
from sim.tables.cells.rolls import OPEN, try_rolls
from sim.tables.locations import Row
from sim.tables.sheet import Sheet


def rating_values(sheet: Sheet, index: int, row: Row) -> list[tuple[str, str]]:
    """For each table, the address and value that make the row at `index` read as `row`."""
    if not (read := sheet.as_read):
        return []
    cells = read.lines[index].cells
    return [
        (read.address(index, column), _rating(rating, cells[column]))
        for column, rating in zip(read.tables, row.ratings, strict=True)
    ]


def _rating(rating: int, cell: str) -> str:
    # x2 and 8.000 are read only among their like.
    if multiplier(cell):
        return f"x{rating}"
    return f"{rating}{cell[-4:]}" if GROUPED.fullmatch(cell) else str(rating)


def roll_values(sheet: Sheet, index: int, row: Row) -> dict[str, str]:
    """Likewise for every column that gives the rolls, by address."""
    if not (read := sheet.as_read):
        return {}
    cells, moved = read.lines[index].cells, row.spans != read.locations.rows[index].spans
    values = {
        column: _roll_value(sheet, row, style, cells.get(column, ""), moved=moved)
        for column, style in sorted({**read.rolls, **read.repeats}.items())
        if column in cells or style == "to"
    }
    if list(read.rolls.values()).count("range") > 1:  # new rolls all go in the first of these
        for place, column in enumerate(read.rolls):
            new = "-" if place else rolls_text(sheet, row)
            values[column] = new if moved else cells.get(column, "")
    return {read.address(index, column): value for column, value in values.items()}


def _roll_value(sheet: Sheet, row: Row, style: str, cell: str, *, moved: bool) -> str:
    if not row.spans:  # it can only be aimed at, however the sheet says so
        return cell
    if style == "range":
        return rolls_text(sheet, row)
    if style in ("from", "to") and whole(cell) is None and (found := try_rolls(cell)):
        if found.ends[style == "from"] != OPEN:
            return rolls_text(sheet, row)
        end = row.spans[0][0] if style == "from" else row.spans[-1][1]
        return re.sub(r"\d+", str(sheet.roll(end)), cell)  # as in "10 or less"
    if style == "from":
        return str(sheet.roll(row.spans[0][0]))
    if style == "to":
        # An empty To, or 00 for the top of the die, takes its meaning from the From beside it.
        if (typed(cell) in ("", "-") and row.faces == 1) or (whole(cell) == 0 and not moved):
            return cell
        return str(sheet.roll(row.spans[-1][1]))
    die = sheet.locations.die
    ways = die.ways(row.spans)
    if "%" in cell or style == "percent":
        # A spreadsheet keeps 7% as 0.07, so the sign is typed only where there was one.
        text = f"{100 * ways / die.all_ways:.8g}{'%' if '%' in cell else ''}"
    elif style == "fraction":
        text = f"{ways / die.all_ways:.10f}".rstrip("0").rstrip(".")
    else:
        text = str(ways)
    return text.replace(".", ",") if "," in cell else text


def rolls_text(sheet: Sheet, row: Row) -> str:
    """In the sheet's own numbers; with two digits in a d100's ranges, as is the custom."""
    width = 2 if has_ranges(sheet) and sheet.locations.die.setting == 100 else 1
    return ", ".join(
        "-".join(f"{sheet.roll(end):0{width}}" for end in dict.fromkeys(span)) for span in row.spans
    )


def has_ranges(sheet: Sheet) -> bool:
    repeats = sheet.as_read.repeats.values() if sheet.as_read else ()
    return "range" in (sheet.roll_style, *repeats)
