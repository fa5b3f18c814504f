"""Telling a fix's formulas from its cells to type, and finding the formulas that it reaches."""

from dataclasses import dataclass, field, replace

from sim.balance.tuner.cell_change import FormulaCell
from sim.balance.tuner.result import Edit
from sim.classified.calculated import formulas_beside, values_beside
from sim.classified.section import ClassifiedDesign
from sim.tables.formulas import Cell
from sim.tables.sheet import Source


@dataclass(frozen=True)
class SheetEdit(Edit):
    """An edit that bears on formulas. None of them is among its `cells`."""

    formulas: tuple[FormulaCell, ...] = field(default=(), kw_only=True)


def formulas_of(edit: Edit) -> tuple[FormulaCell, ...]:
    return edit.formulas if isinstance(edit, SheetEdit) else ()


def source_of(edit: Edit, part: ClassifiedDesign) -> Source | None:
    """None for an edit to the design file."""
    if not edit.cells and not formulas_of(edit):
        return None
    return (part.weapons_sheet if edit.kind == "df" and part.weapons_sheet else part.sheet).source


def with_formulas(edits: list[Edit], tuned: ClassifiedDesign) -> tuple[Edit, ...]:
    sources = [source_of(edit, tuned) for edit in edits]
    found = dict(enumerate(edits))
    for book, source in {x.workbook: x for x in sources if x and x.workbook}.items():
        own = [index for index, x in enumerate(sources) if x and x.workbook == book]
        found.update(zip(own, _in_workbook([edits[x] for x in own], tuned, source), strict=True))
    return tuple(found.values())


def _in_workbook(edits: list[Edit], tuned: ClassifiedDesign, source: Source) -> list[Edit]:
    """A formula that several edits reach is listed with the first."""
    formulas, values = formulas_beside(tuned, source), values_beside(tuned, source)
    changed: list[list[Cell]] = [[(x.tab, x.address) for x in edit.cells] for edit in edits]
    every = {cell for cells in changed for cell in cells}

    # If the first cell of the design that a change reaches stays, so do those that follow from it.
    stays = values.keys() & formulas.reached(every, held=values)

    def listed(cell: Cell, role: str) -> FormulaCell:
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
        fields = vars(replace(edit, cells=typed))
        result.append(SheetEdit(**fields, formulas=tuple(own)) if own else edit)
    return result
