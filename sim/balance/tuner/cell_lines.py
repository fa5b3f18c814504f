"""What to type in the designer's own sheets, in plain text."""

from collections.abc import Iterator

from sim.balance.tuner.cell_change import FormulaCell
from sim.balance.tuner.formula_cells import formulas_of, source_of
from sim.balance.tuner.result import Edit, Tuning
from sim.classified.calculated import formulas_beside
from sim.core.text import listing, printable, quote
from sim.tables.cell_values import has_ranges
from sim.tables.sheet import Source

_MOST_NAMED = 40  # of one tab's formulas that only depend on a change
_OTHERS = {
    "depends": "Other formulas that depend on these cells",
    "may depend": "Formulas that couldn't be traced, and may depend on these cells",
}


def sheet_change_lines(tuning: Tuning) -> list[str]:
    """What to type where, in the designer's own sheets. Empty if no cell of them changes."""
    part = tuning.design.classified if tuning.design else None
    if part is None:
        return []
    lines = []
    for source in part.sources:
        if edits := [edit for edit in tuning.edits if source_of(edit, part) is source]:
            name = source.path.name if source.path else "the sheet"
            tab = f", tab {source.tab}" if source.tab else ""
            own = [*_typed(source, edits, has_ranges(part.sheet)), *_calculated(source, edits)]
            if source is part.sheet.source and (dice := part.sheet.outdated_dice):
                own.append(
                    f"Delete {listing(map(quote, dice))}: those dice don't give the new chances, "
                    f"which need {part.locations.die.words}."
                )
            if not formulas_beside(part, source).complete:
                own.append("Some tabs are too large to search for formulas that use these cells.")
            lines += [f"Cells to change in {name}{tab}:", *(f"  {line.rstrip()}" for line in own)]
    if lines and (in_design := [str(x) for x in tuning.edits if not source_of(x, part)]):
        lines.append(f"  And in the design file: {'; '.join(in_design)}")
    return list(map(printable, lines))


def _typed(source: Source, edits: list[Edit], as_ranges: bool) -> Iterator[str]:
    cells = [(cell, edit) for edit in edits for cell in edit.cells]
    width = max((len(cell.address) + len(cell.value) for cell, _ in cells), default=0) + 2
    for cell, edit in cells:
        yield f"{f'{cell.address}: {cell.value}':{width}}  {edit if cell is edit.cells[0] else ''}"
    if as_ranges and any("-" in cell.value for cell, _ in cells):
        yield "Type an apostrophe before a range, or a spreadsheet may make a date of it."
    changed = [cell.address for cell, _ in cells]
    changed += [x.address for edit in edits for x in formulas_of(edit) if x.role == "changes"]
    if merged := [address for address in changed if address in source.merged]:
        yield (
            f"First unmerge {listing(merged, most=len(merged))}, and type the merged value into "
            "each cell that shared it."
        )


def _calculated(source: Source, edits: list[Edit]) -> Iterator[str]:
    found = [(cell, edit) for edit in edits for cell in formulas_of(edit)]
    if needed := [(cell, edit) for cell, edit in found if cell.comes_to is not None]:
        yield "These are formulas. Check each, and if it is off, change it or the cells it uses:"
    for cell, edit in needed:
        verb = "must come to" if cell.role == "changes" else "must stay at"
        unnamed = not edit.cells and cell is formulas_of(edit)[0]
        words = f"{_place(cell, source)} is the formula {cell.formula}, and {verb}"
        yield f"  {words} {cell.comes_to or 'empty'}  {edit if unnamed else ''}"
    for role, lead in _OTHERS.items():
        by_tab: dict[str | None, list[str]] = {}
        for cell in (cell for cell, _ in found if cell.role == role):
            by_tab.setdefault(cell.tab, []).append(cell.address)
        for tab, addresses in by_tab.items():
            where = "" if tab == source.tab else f", on tab {tab}"
            yield f"{lead}{where}: {listing(addresses, most=_MOST_NAMED)}."


def _place(cell: FormulaCell, source: Source) -> str:
    return cell.address if cell.tab == source.tab else f"{cell.address} on tab {cell.tab}"
