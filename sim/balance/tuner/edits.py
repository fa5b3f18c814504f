"""What differs between a design and its tuned copy, and the cells and formulas that hold it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from sim.balance.tuner.result import CellChange, Edit, FormulaCell
from sim.balance.tuner.search_space import Found, Parameter, SearchSpace
from sim.classified.section import ClassifiedDesign
from sim.design.model import parts_of
from sim.tables import Sheet
from sim.tables.cell_values import rating_values, roll_values, rolls_text
from sim.tables.cells.formulas import TabCell
from sim.tables.current import Part, edited_lists, formulas_beside, values_beside
from sim.tables.lists.entries import EntrySheet
from sim.tables.locations import LocationTable
from sim.tables.sheet import AIMED_ONLY, Source


def edits_between(
    old: ClassifiedDesign, new: ClassifiedDesign, values: Sequence[Edit] = ()
) -> tuple[Edit, ...]:
    """With the edits of free values, since one formula may use cells of both."""
    lists = edited_lists(new)
    dfs = (
        _on_tab(Edit("df", x.name, x.table, x.df, after.df), lists.get("weapons"), [x.name], "df")
        for x, after in zip(old.weapons, new.weapons, strict=True)
        if x.df != after.df
    )
    rows = (*_rating_edits(old.sheet, new.locations), *_range_edits(old.sheet, new.locations))
    rows = tuple(replace(x, _source=new.sheet.source) if new.sheet.as_read else x for x in rows)
    return _with_formulas([*dfs, *rows, *values], new)


def _on_tab(edit: Edit, sheet: EntrySheet | None, names: Collection[str], key: str) -> Edit:
    """With the cells of those of these entries that the tuned sheet lists."""
    if not sheet or not (rows := [row for row in sheet.rows if row.name in names]):
        return edit
    cells = tuple(CellChange(sheet.source.tab, *x) for x in sheet.to_type(rows, key).items())
    return replace(edit, cells=cells, _source=sheet.source, _in_design_too=len(rows) < len(names))


def _rating_edits(sheet: Sheet, tuned: LocationTable) -> Iterator[Edit]:
    locations = sheet.locations
    for column, table in enumerate(locations.tables):
        old, new = locations.ratings(table), tuned.ratings(table)
        for row in np.flatnonzero(old != new).tolist():
            name, rolls = locations.row_locations[row], ""
            if len(locations.rows_at(name)) > 1:
                own = rolls_text(sheet, locations.rows[row])
                rolls = f"rolls {own}" if own else AIMED_ONLY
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
    values: dict[str, list[Edit]] = {game: [] for game in parts_of(found.design)}
    for free in space.design.free:
        if shift := found.plan.get(Parameter("value", free.path)):
            now, part = space.free_now[free.path], parts_of(found.design)[free.system]
            edit = Edit("value", free.name, None, now, now + shift)
            values[free.system].append(_at_path(edit, free.path, part) if part else edit)
    classified, hero = found.design.classified, found.design.hero
    return (
        *(edits_between(space.part, classified, values["classified"]) if classified else ()),
        *(_with_formulas(values["hero"], hero) if hero else values["hero"]),
    )


def _at_path(edit: Edit, path: str, part: Part) -> Edit:
    """The path is in full: GAME.KIND.NAME.KEY, unless it is a switch's."""
    kind, _, rest = path.partition(".")[2].partition(".")
    if kind not in part.lists:
        return edit
    name, _, key = rest.rpartition(".")
    every = [each.name for each in getattr(part, kind)]
    names = [name] if name in every else every
    return _on_tab(edit, edited_lists(part)[kind], names, "attack" if key == "dc" else key)


def source_of(edit: Edit) -> Source | None:
    """None for an edit to the design file alone."""
    return edit._source


def is_in_design_file(edit: Edit) -> bool:
    return not edit._source or edit._in_design_too


def _with_formulas(edits: list[Edit], tuned: Part) -> tuple[Edit, ...]:
    sources = list(map(source_of, edits))
    found = dict(enumerate(edits))
    for book, source in {x.workbook: x for x in sources if x and x.workbook}.items():
        own = [index for index, x in enumerate(sources) if x and x.workbook == book]
        found.update(zip(own, _in_workbook([edits[x] for x in own], tuned, source), strict=True))
    return tuple(found.values())


def _in_workbook(edits: list[Edit], tuned: Part, source: Source) -> list[Edit]:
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
