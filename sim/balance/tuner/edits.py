"""What differs between a design and its tuned copy, and where that stands in the sheet."""

from collections.abc import Iterator

import numpy as np

from sim.balance.tuner.cell_change import CellChange
from sim.balance.tuner.result import Edit
from sim.classified.section import ClassifiedDesign, Weapon
from sim.tables import Sheet
from sim.tables.locations import LocationTable, Row


def edits_between(old: ClassifiedDesign, new: ClassifiedDesign) -> tuple[Edit, ...]:
    dfs = (
        Edit("df", before.name, before.table, before.df, after.df, _df_cells(old, after))
        for before, after in zip(old.weapons, new.weapons, strict=True)
        if before.df != after.df
    )
    return (*dfs, *_rating_edits(old.sheet, new.locations), *_range_edits(old.sheet, new.locations))


def _df_cells(part: ClassifiedDesign, tuned: Weapon) -> tuple[CellChange, ...]:
    if not (sheet := part.weapons_sheet):
        return ()
    rows = (row for row in sheet.rows if row.name == tuned.name)
    return tuple(CellChange(sheet.source.tab, row.df_address, str(tuned.df)) for row in rows)


def _rating_edits(sheet: Sheet, tuned: LocationTable) -> Iterator[Edit]:
    locations = sheet.locations
    for column, table in enumerate(locations.tables):
        old, new = locations.ratings(table), tuned.ratings(table)
        for row in np.flatnonzero(old != new).tolist():
            name, rolls = locations.row_locations[row], ""
            if len(locations.rows_at(name)) > 1:
                rolls = f"rolls {_rolls(sheet, locations.rows[row])}"
            addresses = (found.ratings[column] for found in sheet.cells[row : row + 1])
            cells = tuple(
                CellChange(sheet.source.tab, address, str(new[row])) for address in addresses
            )
            yield Edit("rating", name, table, int(old[row]), int(new[row]), cells, rolls)


def _range_edits(sheet: Sheet, tuned: LocationTable) -> Iterator[Edit]:
    """A row that only shifts has its cells listed with the edit above it, which pushed it."""
    pairs = list(zip(sheet.locations.rows, tuned.rows, strict=True))
    resized = [index for index, (old, new) in enumerate(pairs) if old.faces != new.faces]
    for index, end in zip(resized, [*resized[1:], len(pairs)], strict=False):
        start = 0 if index == resized[0] else index
        cells = tuple(
            CellChange(sheet.source.tab, address, value)
            for found, pair in zip(sheet.cells[start:end], pairs[start:end], strict=False)
            for address, value in zip(found.rolls, _retyped(sheet, *pair), strict=True)
            if value is not None
        )
        old, new = pairs[index]
        rolls = f"rolls {_rolls(sheet, old)} → {_rolls(sheet, new)}"
        yield Edit("range", tuned.row_locations[index], None, old.faces, new.faces, cells, rolls)


def _retyped(sheet: Sheet, old: Row, new: Row) -> list[str | None]:
    """What to type in each of a row's roll cells, or None to leave it."""
    before, after = _roll_cells(sheet, old), _roll_cells(sheet, new)
    typed = [None if was == now else now for was, now in zip(before, after, strict=True)]
    if len(typed) == 2 and old.faces == 1 < new.faces:  # its To cell may have been left empty
        typed[1] = after[1]
    return typed


def _roll_cells(sheet: Sheet, row: Row) -> list[str]:
    share = row.faces / sheet.locations.die.all_ways
    by_style = {
        "from-to": [str(sheet.roll(end)) for end in (row.spans[0][0], row.spans[-1][1])],
        "range": [_rolls(sheet, row)],
        "percent": [f"{100 * share:.8g}%"],
        "fraction": [f"{share:.10f}".rstrip("0").rstrip(".")],
        "faces": [str(row.faces)],
    }
    return by_style[sheet.roll_style]


def _rolls(sheet: Sheet, row: Row) -> str:
    """In the sheet's own numbers; with two digits in a d100's ranges, as is the custom."""
    width = 2 if sheet.roll_style == "range" and sheet.locations.die.setting == 100 else 1
    return ", ".join(
        "-".join(f"{sheet.roll(end):0{width}}" for end in dict.fromkeys(span)) for span in row.spans
    )
