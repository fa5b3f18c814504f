"""Location sheets: reading them as people save them, and writing them.

Reading has three layers: `file_formats` (bytes to cells), `blocks` and `roles` (cells to
columns), and `build` (columns to a table).
"""

from sim.tables.reading import holds_sheet, read_sheet, split_tab
from sim.tables.sheet import RowCells, Sheet

__all__ = ["RowCells", "Sheet", "holds_sheet", "read_sheet", "split_tab"]
