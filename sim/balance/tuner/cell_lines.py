"""What to type in the designer's own sheets, in plain text."""

from sim.balance.tuner.result import Edit, Tuning
from sim.core.text import listing, printable
from sim.tables.sheet import Source


def sheet_change_lines(tuning: Tuning) -> list[str]:
    """What to type where, in the designer's own sheets. Empty if no cell of them changes."""
    part = tuning.design.classified if tuning.design else None
    if part is None:
        return []
    dfs = [edit for edit in tuning.edits if edit.kind == "df"]
    others = [edit for edit in tuning.edits if edit.kind != "df"]
    lines = _cell_lines(part.sheet.source, others, part.sheet.roll_style == "range")
    if part.weapons_sheet:
        lines += _cell_lines(part.weapons_sheet.source, dfs)
    if lines and (in_design := [str(edit) for edit in dfs if not edit.cells]):
        lines.append(f"  And in the design file: {'; '.join(in_design)}")
    return lines


def _cell_lines(source: Source, edits: list[Edit], as_ranges: bool = False) -> list[str]:
    cells = [(cell, edit) for edit in edits for cell in edit.cells]
    if not cells:
        return []
    name = source.path.name if source.path else "the sheet"
    tab = f", tab {source.tab}" if source.tab else ""
    width = max(len(cell.address) + len(cell.value) for cell, _ in cells) + 2
    lines = [
        f"{f'{cell.address}: {cell.value}':{width}}  {edit if cell is edit.cells[0] else ''}"
        for cell, edit in cells
    ]
    if as_ranges and any(edit.kind == "range" for edit in edits):
        lines.append("Type an apostrophe before a range, or a spreadsheet may make a date of it.")
    if merged := [cell.address for cell, _ in cells if cell.address in source.merged]:
        lines.append(
            f"First unmerge {listing(merged, most=100)}, and type the merged value into each cell "
            "that shared it."
        )
    if formulas := [cell.address for cell, _ in cells if cell.address in source.formulas]:
        lines.append(f"Mind the formula in {listing(formulas, most=100)}: typing would replace it.")
    heading = printable(f"Cells to change in {name}{tab}:")
    return [heading, *(f"  {line.rstrip()}" for line in lines)]
