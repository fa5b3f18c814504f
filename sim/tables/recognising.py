"""Telling someone's sheet from one of hitlab's results, so that it is never overwritten."""

import re
from collections.abc import Callable
from pathlib import Path

from sim.core.text import fold
from sim.tables.blocks import find_blocks
from sim.tables.file_formats import peek_worksheets
from sim.tables.roles import find_layout
from sim.tables.worksheet import Worksheet

_RANGE = re.compile(r"\d{1,4} ?[-–—] ?\d{1,4}")
# Columns that mark one of hitlab's own results, which may name locations too.
_RESULTS = (
    {"method", "trials"},
    {"kind", "name", "table", "old", "new"},
    {"cell", "figure", "old", "new", "change"},
    {"p_2di_plus_old", "p_2di_plus_new"},
    {"goal", "passed", "value"},
    {"goal", "passed_old", "passed_new"},
    {"effective_df", "degree"},
    {"rank", "finding"},
)


def holds_sheet(path: Path, also: Callable[[Worksheet], object] = lambda worksheet: False) -> bool:
    """Whether it looks like a location sheet, even a faulty one, or `also` fits. Never raises."""
    try:
        if not path.is_file():
            return False
        if path.suffix.lower() in (".xls", ".ods"):
            return True
        worksheets = (each for each in peek_worksheets(path) if not _is_result(each))
        return any(_is_sheet(each) or also(each) for each in worksheets)
    except (OSError, ValueError):
        return False


def _is_result(worksheet: Worksheet) -> bool:
    headers = {fold(cell) for line in worksheet.lines[:1] for cell in line.cells.values()}
    return any(marks <= headers for marks in _RESULTS)


def _is_sheet(worksheet: Worksheet) -> bool:
    for layout in map(find_layout, find_blocks(worksheet)):
        located = (
            layout.location and not layout.location.weak and (layout.tables or layout.modifiers)
        )
        if located or (layout.rolls and (layout.named or not layout.rolls[0].weak)):
            return True
        if layout.rolls and layout.location and layout.block.body[1:]:
            return True
    # With no header that can be read, rows of ranges still give it away.
    cells = {cell for line in worksheet.lines[:200] for cell in line.cells.values()}
    return sum(1 for cell in cells if _RANGE.fullmatch(cell)) > 1
