"""Telling a sheet from other text, where its name (.txt, .md) doesn't say."""

import re
from collections.abc import Callable
from pathlib import Path

from sim.tables.blocks import find_blocks
from sim.tables.reading import open_sheet
from sim.tables.roles import find_layout
from sim.tables.worksheet import Worksheet

_RANGE = re.compile(r"\d{1,4} ?[-–—] ?\d{1,4}")


def holds_sheet(path: Path, also: Callable[[Worksheet], object] = lambda worksheet: False) -> bool:
    """Whether it looks like a location sheet, even a faulty one, or `also` fits. Never raises."""
    try:
        worksheets = open_sheet(path, None).worksheets if path.is_file() else []
        return any(_is_sheet(each) or also(each) for each in worksheets)
    except (OSError, ValueError):
        return False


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
