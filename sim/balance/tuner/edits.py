"""What differs between a design and its tuned copy, and where that stands in the sheet."""

from collections.abc import Iterator

import numpy as np

from sim.balance.tuner.cell_change import CellChange
from sim.balance.tuner.formula_cells import with_formulas
from sim.balance.tuner.result import Edit
from sim.classified.section import ClassifiedDesign, Weapon
from sim.tables import Sheet
from sim.tables.cell_values import rating_values, roll_values, rolls_text
from sim.tables.locations import LocationTable


def edits_between(old: ClassifiedDesign, new: ClassifiedDesign) -> tuple[Edit, ...]:
    dfs = (
        Edit("df", before.name, before.table, before.df, after.df, _df_cells(old, after))
        for before, after in zip(old.weapons, new.weapons, strict=True)
        if before.df != after.df
    )
    rows = (*_rating_edits(old.sheet, new.locations), *_range_edits(old.sheet, new.locations))
    return with_formulas([*dfs, *rows], new)


def _df_cells(part: ClassifiedDesign, tuned: Weapon) -> tuple[CellChange, ...]:
    if not (sheet := part.weapons_sheet):
        return ()
    rows = (row for row in sheet.rows if row.name == tuned.name)
    return tuple(CellChange(sheet.source.tab, row.addresses["df"], str(tuned.df)) for row in rows)


def _rating_edits(sheet: Sheet, tuned: LocationTable) -> Iterator[Edit]:
    locations = sheet.locations
    for column, table in enumerate(locations.tables):
        old, new = locations.ratings(table), tuned.ratings(table)
        for row in np.flatnonzero(old != new).tolist():
            name, rolls = locations.row_locations[row], ""
            if len(locations.rows_at(name)) > 1:
                rolls = f"rolls {rolls_text(sheet, locations.rows[row])}"
            values = rating_values(sheet, row, tuned.rows[row])[column : column + 1]
            cells = tuple(CellChange(sheet.source.tab, *value) for value in values)
            yield Edit("rating", name, table, int(old[row]), int(new[row]), cells, rolls)


def _range_edits(sheet: Sheet, tuned: LocationTable) -> Iterator[Edit]:
    """A row that only shifts has its cells listed with the edit above it, which pushed it."""
    pairs = list(zip(sheet.locations.rows, tuned.rows, strict=True))
    resized = [index for index, (old, new) in enumerate(pairs) if old.faces != new.faces]
    for index, end in zip(resized, [*resized[1:], len(pairs)], strict=False):
        cells = []
        for row in range(0 if index == resized[0] else index, end):
            before, after = (roll_values(sheet, row, each) for each in pairs[row])
            cells += [
                CellChange(sheet.source.tab, *x) for x in after.items() if x[1] != before[x[0]]
            ]
        old, new = pairs[index]
        name = tuned.row_locations[index]
        rolls = f"rolls {rolls_text(sheet, old)} → {rolls_text(sheet, new)}"
        yield Edit("range", name, None, old.faces, new.faces, tuple(cells), rolls)
