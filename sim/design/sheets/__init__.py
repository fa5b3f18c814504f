"""Location sheets: reading them as people save them, and writing them.

Reading has three layers: `cells` (bytes to cells), `blocks` and `layout` (cells to columns),
and `build` (columns to a table).
"""

from sim.design.sheets.reading import holds_sheet, read_sheet, split_tab
from sim.design.sheets.sheet import RowCells, Sheet
from sim.design.sheets.writing import sheet_csv

__all__ = ["RowCells", "Sheet", "holds_sheet", "read_sheet", "sheet_csv", "split_tab"]
