"""What differs between a design and its tuned copy, and the cells and formulas that hold it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sim.balance.tuner.result import CellChange, Edit, FormulaCell
from sim.balance.tuner.search_space import Found, Parameter, SearchSpace
from sim.classified.calculated import formulas_beside, values_beside
from sim.classified.section import ClassifiedDesign, Weapon
from sim.tables import Sheet
from sim.tables.cell_values import rating_values, roll_values, rolls_text
from sim.tables.formulas import TabCell
from sim.tables.locations import LocationTable
from sim.tables.sheet import Source


def edits_between(old: ClassifiedDesign, new: ClassifiedDesign) -> tuple[Edit, ...]:
    dfs = (
        Edit("df", before.name, before.table, before.df, after.df, _df_cells(old, after))
        for before, after in zip(old.weapons, new.weapons, strict=True)
        if before.df != after.df
    )
    rows = (*_rating_edits(old.sheet, new.locations), *_range_edits(old.sheet, new.locations))
    return _with_formulas([*dfs, *rows], new)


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


def edits_of(space: SearchSpace, found: Found) -> tuple[Edit, ...]:
    values = (
        Edit("value", free.name, None, space.free_now[free.path], space.free_now[free.path] + shift)
        for free in space.design.free
        if (shift := found.plan.get(Parameter("value", free.path)))
    )
    tuned = found.design.classified
    return (*(edits_between(space.part, tuned) if tuned else ()), *values)


def source_of(edit: Edit, part: ClassifiedDesign) -> Source | None:
    """None for an edit to the design file."""
    if not edit.cells and not edit.formulas:
        return None
    return (part.weapons_sheet if edit.kind == "df" and part.weapons_sheet else part.sheet).source


def _with_formulas(edits: list[Edit], tuned: ClassifiedDesign) -> tuple[Edit, ...]:
    sources = [source_of(edit, tuned) for edit in edits]
    found = dict(enumerate(edits))
    for book, source in {x.workbook: x for x in sources if x and x.workbook}.items():
        own = [index for index, x in enumerate(sources) if x and x.workbook == book]
        found.update(zip(own, _in_workbook([edits[x] for x in own], tuned, source), strict=True))
    return tuple(found.values())


def _in_workbook(edits: list[Edit], tuned: ClassifiedDesign, source: Source) -> list[Edit]:
    """A formula that several edits reach is listed with the first."""
    formulas, values = formulas_beside(tuned, source), values_beside(tuned, source)
    changed: list[list[TabCell]] = [[(x.tab, x.address) for x in edit.cells] for edit in edits]
    every = {cell for cells in changed for cell in cells}

    # If the first cell of the design that a change reaches stays, so do those that follow from it.
    stays = values.keys() & formulas.reached(every, held=values)

    def listed(cell: TabCell, role: str) -> FormulaCell:
        role = "stays" if cell in stays else role
        value = values[cell] if role in ("changes", "stays") else None
        return FormulaCell(*cell, formulas.text(cell), role, value)

    seen = set(every)
    reached = [
        [listed(cell, "changes") for cell in cells if cell in formulas]
        + [listed(cell, "depends") for cell in formulas.dependents(cells, seen)]
        for cells in changed
    ]
    reached[0] += [listed(cell, "may depend") for cell in formulas.maybe_dependents(seen)]
    result = []
    for edit, own in zip(edits, reached, strict=True):
        typed = tuple(x for x in edit.cells if (x.tab, x.address) not in formulas)
        result.append(replace(edit, cells=typed, formulas=tuple(own)))
    return result
