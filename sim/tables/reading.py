"""From a file to its one location table."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sim.core import files, limits
from sim.core.errors import Fault, InputError, Mend, Notice, Where, as_fault, at
from sim.core.text import printable, quote
from sim.tables.cells.file_formats import is_workbook, read_worksheets
from sim.tables.cells.worksheet import Worksheet, together
from sim.tables.choosing import the_table
from sim.tables.columns.blocks import find_blocks
from sim.tables.columns.layout import Declared, Headers
from sim.tables.columns.roles import find_layout
from sim.tables.die import D66, DIE_KEYS, Die
from sim.tables.sheet import LayoutNote, Sheet, Source

_MOST_FAULTS = 50
_RANGE = re.compile(r"\d{1,4} ?[-–—] ?\d{1,4}")
_NOT_A_D66 = Fault(
    "it covers a die of 66 faces, and is read as that; two dice read as tens and units would run "
    "from 11 to 66"
).advising(". To settle it, ", Mend(DIE_KEYS, 66, "set `die = 66`"))

FileAndTab = tuple[Path, str | None]  # a file and its tab


class Opened(NamedTuple):
    data: bytes
    worksheets: list[Worksheet]
    assumed: str | None  # a notice about its encoding


_in_place: ContextVar[Mapping[FileAndTab, Opened] | None] = ContextVar("in_place", default=None)


@contextmanager
def in_place_of_files(sheets: Mapping[FileAndTab, Opened]) -> Iterator[None]:
    """In here these are read, which may have cells that their files don't have yet."""
    token = _in_place.set(sheets)
    try:
        yield
    finally:
        _in_place.reset(token)


def open_sheet(
    path: Path, tab: str | None, declared: Declared | None = None, data: bytes | None = None
) -> Opened:
    """With no `data`, the file's."""
    if data is None:
        if given := (_in_place.get() or {}).get((path, tab)):
            return given
        data = sheet_bytes(path)
    with at(place_of(path)):
        return Opened(data, *read_worksheets(data, path.suffix, tab, declared))


def read_sheet(
    path: Path,
    *,
    tab: str | None = None,
    die: int | str = 100,
    tables: Sequence[str] | None = None,
    columns: Headers | None = None,
) -> Sheet:
    """Read a CSV, TSV, XLSX, ODS or Markdown sheet, or raise an InputError with all its faults.

    `tab` picks a workbook's tab or a Markdown heading. The rest are the design's keys.
    """
    with at("die"):
        declared = Declared(Die.read(die), tables, columns or {})
    return parse_sheet(None, path, tab, declared)


def sheet_bytes(path: Path) -> bytes:
    return files.read_bytes(path, limits.SHEET_BYTES, "sheet")


def parse_sheet(data: bytes | None, path: Path, tab: str | None, declared: Declared) -> Sheet:
    data, worksheets, assumed = open_sheet(path, tab, declared, data)
    if declared.die == D66:  # which is also the name of one die
        with suppress(InputError):
            return _sheet(
                worksheets, data, path, tab, replace(declared, die=Die(66)), assumed, _NOT_A_D66
            )
    return _sheet(worksheets, data, path, tab, declared, assumed)


def _sheet(
    worksheets: list[Worksheet],
    data: bytes,
    path: Path,
    tab: str | None,
    declared: Declared,
    *said: str | Fault | None,
) -> Sheet:
    with at(place_of(path)):
        (layout, sheet), passed = the_table(worksheets, declared, path, tab)
    worksheet = layout.block.worksheet
    if layout.stale:  # which may be the cause of any other fault
        raise refusal(path, worksheet, layout.stale)
    if isinstance(sheet, InputError):
        raise refusal(path, worksheet, sheet.faults)
    notices = (*said, *passed, *sheet.source.notices)
    hidden = None
    if layout.location and "location" not in layout.picked:
        columns = {layout.location.index + line.shift for line in layout.block.body}
        if (hidden := hidden_names(worksheet, columns)) and not declared.fixed:
            hidden = hidden.advising(", or ", layout.name_columns(location=[layout.location]))
    return replace(sheet, source=source_of(data, path, tab, worksheet, notices, hidden))


def place_of(path: Path, worksheet: Worksheet | None = None) -> Where:
    tab = worksheet.name if worksheet else None
    on_a_tab = f", tab {quote(tab)}" if worksheet and tab and not worksheet.markdown else ""
    return Where(printable(str(path)) + on_a_tab, path, tab)


def refusal(path: Path, worksheet: Worksheet, faults: Sequence[Fault]) -> InputError:
    shown = list(faults[:_MOST_FAULTS])
    if len(faults) > _MOST_FAULTS:
        shown.append(Fault(f"there are more faults than these {_MOST_FAULTS}"))
    return InputError(*(fault.at(place_of(path, worksheet)) for fault in shown))


def source_of(
    data: bytes,
    path: Path,
    tab: str | None,
    worksheet: Worksheet,
    notices: Iterable[str | Fault | None],
    names_fault: Fault | None,
) -> Source:
    hidden = (
        "this tab is hidden; check that it is the one that you edit" if worksheet.hidden else ""
    )
    place = place_of(path, worksheet)

    def placed(said: str | Fault) -> Notice:
        kind = LayoutNote if isinstance(said, LayoutNote) else Notice
        return kind(as_fault(said).at(place))

    return Source(
        path,
        worksheet.name if tab or not worksheet.markdown else None,
        worksheet.addresses(cell for pair in worksheet.merged.items() for cell in pair),
        data if is_workbook(data) else b"",
        tuple(map(placed, filter(None, (hidden, *notices)))),
        names_fault and names_fault.at(place),
        place,
    )


def hidden_names(worksheet: Worksheet, columns: Iterable[int]) -> Fault | None:
    """The fault, if these columns of names are hidden."""
    if not (hidden := sorted(worksheet.hidden_columns.intersection(columns))):
        return None
    place = together(map(worksheet.column, hidden))
    return Fault(f"the names are in {place}, which is hidden; unhide it").about(place)


def has_tab(path: Path, tab: str) -> bool:
    try:
        return bool(open_sheet(path, tab).worksheets)
    except InputError:
        return False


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
