"""From a file to its one location table."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sim.core import files, limits
from sim.core.errors import InputError, at
from sim.core.text import fold, listing, printable, quote
from sim.core.values import whole_number
from sim.tables.blocks import find_blocks, has_figures, known_roles
from sim.tables.build import build_sheet
from sim.tables.file_formats import peek_worksheets, read_worksheets
from sim.tables.layout import Layout, find_layout
from sim.tables.sheet import Sheet
from sim.tables.worksheet import TOO_MANY_ROWS, Worksheet

_MOST_FAULTS = 50
_MOST_TABLES = 100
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


def read_sheet(
    path: Path, *, tab: str | None = None, die: int = 100, tables: Sequence[str] | None = None
) -> Sheet:
    """Read a CSV, TSV, XLSX or Markdown sheet, or raise an InputError with all its faults.

    `tab` picks a workbook's tab or a Markdown heading; `tables` lists the columns of ratings.
    """
    with at("die"):
        die = whole_number(die, 1, limits.STAT)
    return parse_sheet(files.read_bytes(path, limits.SHEET_BYTES, "sheet"), path, tab, die, tables)


def parse_sheet(
    data: bytes, path: Path, tab: str | None, die: int, tables: Sequence[str] | None
) -> Sheet:
    name = printable(str(path))
    with at(name):
        worksheets, assumed = read_worksheets(data, path.suffix, tab)
        layout, sheet = _the_table(worksheets, die, tables, path)
    worksheet = layout.block.worksheet
    on_a_tab = worksheet.name and not worksheet.markdown
    place = f"{name}, tab {quote(worksheet.name)}" if on_a_tab else name
    if isinstance(sheet, InputError):
        faults = list(sheet.faults[:_MOST_FAULTS])
        if len(sheet.faults) > _MOST_FAULTS:
            faults.append(f"there are more faults than these {_MOST_FAULTS}")
        raise InputError(*(f"{place}: {fault}" for fault in faults))
    notices = (f"{place}: {text}" for text in (assumed, *sheet.notices) if text)
    tab = worksheet.name if tab or not worksheet.markdown else None
    return replace(sheet, path=path, tab=tab, notices=tuple(notices))


def _the_table(
    worksheets: list[Worksheet], die: int, tables: Sequence[str] | None, path: Path
) -> tuple[Layout, Sheet | InputError]:
    """The file's one location table, sound or faulty. Tables of other things are passed over."""
    blocks = (block for each in worksheets for block in find_blocks(each))
    layouts = [find_layout(block, die, tables) for block in blocks]
    likely = [x for x in layouts if x.location and x.rolls and x.block.body]
    rated = [x for x in likely if x.tables or x.redundant] or likely
    if len(rated) > _MOST_TABLES:
        raise InputError(_several(rated, path))
    tried = [(layout, _try(layout, die)) for layout in rated]
    found = [(x, sheet) for x, sheet in tried if isinstance(sheet, Sheet) or (x.named and x.tables)]
    if sure := next((x for x, sheet in found if x.named and isinstance(sheet, Sheet)), None):
        found = [(x, sheet) for x, sheet in tried if _rivals(x, sheet, sure)]
    if len(found) > 1:
        raise InputError(_several([layout for layout, _ in found], path))
    if found:
        layout, sheet = found[0]
        passed = [_place(other) for other in rated if other is not layout]
        passed += [f"the over-long tab {quote(each.name)}" for each in worksheets if each.cut]
        if passed and isinstance(sheet, Sheet):
            notice = f"passed over {listing(passed)}, which holds no location table"
            sheet = replace(sheet, notices=(notice, *sheet.notices))
        return layout, sheet
    if any(worksheet.cut for worksheet in worksheets):
        raise InputError(TOO_MANY_ROWS)
    if tried:
        return max(tried, key=lambda one: one[0].named)
    near = [x for x in layouts if x.rolls or known_roles(x.block.header)]
    if near:
        layout = max(near, key=lambda x: (known_roles(x.block.header), len(x.block.body)))
        return layout, _try(layout, die)
    headless = not layouts and any(has_figures(line) for each in worksheets for line in each.lines)
    raise InputError(
        f"found no {'header row' if headless else 'location table'}; a sheet needs a header "
        'such as "Roll, Location, Blunt", with a row for each location under it'
    )


def _rivals(layout: Layout, sheet: Sheet | InputError, sure: Layout) -> bool:
    """Whether this may be a location table too, and not a list of armour or weapons."""
    if {fold(x.header) for x in layout.tables} & {fold(x.header) for x in sure.tables}:
        return True
    rolled = layout.rolls[0].doubt == 0 or layout.rolls[0].follows_on
    return layout.named and (isinstance(sheet, Sheet) or (rolled and bool(layout.tables)))


def _try(layout: Layout, die: int) -> Sheet | InputError:
    try:
        return build_sheet(layout, die)
    except InputError as error:
        return error


def _place(layout: Layout) -> str:
    worksheet = layout.block.worksheet
    rows = worksheet.rows(layout.block.header.number)
    kind = "heading" if worksheet.markdown else "tab"
    return f"{kind} {quote(worksheet.name)} ({rows})" if worksheet.name else rows


def _several(layouts: list[Layout], path: Path) -> str:
    names = [layout.block.worksheet.name or "" for layout in layouts]
    unique = [name for name in names[:12] if name and names.count(name) == 1]
    fix = f"pick one, as in {printable(f'{path.name}#{unique[0]}')}" if unique else "keep one"
    return f"there is more than one location table, at {listing(map(_place, layouts))}; {fix}"


def split_tab(spec: str | Path) -> tuple[Path, str | None]:
    """The file and the tab in `book.xlsx#Tab`. Either name may hold a # of its own."""
    text = str(spec)
    marks = [place for place, sign in enumerate(text) if sign == "#" and place]
    if not marks or os.path.isfile(text):
        return Path(text), None
    real = [mark for mark in marks if os.path.isfile(text[:mark])]
    likely = [mark for mark in marks if Path(text[:mark]).suffix and "/" not in text[mark:]]
    if not real and not likely:
        return Path(text), None
    mark = real[-1] if real else likely[0]
    return Path(text[:mark]), text[mark + 1 :] or None


def holds_sheet(path: Path) -> bool:
    """Whether a file looks like someone's location sheet, even a faulty one. Never raises."""
    try:
        if not path.is_file():
            return False
        if path.suffix.lower() in (".xls", ".ods"):
            return True
        return any(map(_is_sheet, peek_worksheets(path)))
    except (OSError, ValueError):
        return False


def _is_sheet(worksheet: Worksheet) -> bool:
    headers = {fold(cell) for line in worksheet.lines[:1] for cell in line.cells.values()}
    if any(marks <= headers for marks in _RESULTS):
        return False
    for layout in map(find_layout, find_blocks(worksheet)):
        located = layout.location is not None and not layout.location.weak and bool(layout.tables)
        if located or (layout.rolls and (layout.named or not layout.rolls[0].weak)):
            return True
        if layout.rolls and layout.location and layout.block.body[1:]:
            return True
    # With no header that can be read, rows of ranges still give it away.
    cells = {cell for line in worksheet.lines[:200] for cell in line.cells.values()}
    return sum(1 for cell in cells if _RANGE.fullmatch(cell)) > 1
