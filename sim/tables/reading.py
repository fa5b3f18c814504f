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
from sim.tables.cells.ranges import split_range
from sim.tables.cells.worksheet import Worksheet, address_of, together
from sim.tables.choosing import the_table
from sim.tables.columns.declared import Declared, Headers
from sim.tables.columns.readings import Reading, readings_of
from sim.tables.columns.uses import Use
from sim.tables.die import D66, DIE_KEYS, Die
from sim.tables.sheet import Assumption, Sheet, Source

_MOST_FAULTS = 50
_RANGE = re.compile(r"\d{1,4} ?[-–—] ?\d{1,4}")
_NOT_A_D66 = Fault(
    "it covers a die of 66 faces, and is read as that; two dice read as tens and units would run "
    "from 11 to 66"
).advising(". To settle it, ", Mend(DIE_KEYS, 66, "set `die = 66`"))

FileAndTab = tuple[Path, str | None]  # a file, and what follows its #: a tab, cells or both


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


def open_sheet(path: Path, tab: str | None, data: bytes | None = None) -> Opened:
    """The whole tab, whatever cells are given. With no `data`, the file's."""
    if data is None:
        if given := (_in_place.get() or {}).get((path, tab)):
            return given
        data = files.read_bytes(path, limits.SHEET_BYTES, "sheet")
    with at(place_of(path)):
        return Opened(data, *read_worksheets(data, path.suffix, split_range(tab)[0]))


def read_sheet(
    path: Path,
    *,
    tab: str | None = None,
    die: int | str = 100,
    tables: Sequence[str] | None = None,
    columns: Headers | None = None,
) -> Sheet:
    """Read a CSV, TSV, XLSX, ODS or Markdown sheet, or raise an InputError with all its faults.

    `tab` picks a workbook's tab, a Markdown heading, or cells. The rest are the design's keys.
    """
    with at("die"):
        declared = Declared(Die.read(die), tables, columns or {})
    return parse_sheet(None, path, tab, declared)


def parse_sheet(data: bytes | None, path: Path, tab: str | None, declared: Declared) -> Sheet:
    opened, (name, cells) = open_sheet(path, tab, data), split_range(tab)
    declared = replace(declared, cells=cells, file=path.name)
    try:
        return _sheet(opened, path, name, declared)
    except InputError:
        if declared.die == D66:  # which is also the name of one die
            with suppress(InputError):
                sheet = _sheet(opened, path, name, replace(declared, die=Die(66)), _NOT_A_D66)
                if sheet.roll_style not in ("from", "to"):
                    return sheet
        raise


def _sheet(opened: Opened, path: Path, tab: str | None, declared: Declared, *said: Fault) -> Sheet:
    with at(place_of(path)):
        chosen, passed = the_table(opened.worksheets, declared, tab)
    (sheet, faults, stale), reading = chosen.built, chosen.reading
    worksheet, location = reading.block.worksheet, reading.location
    if not sheet or not location:
        raise refusal(path, worksheet, stale or faults)  # old values may cause any other fault
    columns = {location.index + line.shift for line in reading.block.body}
    hidden = None if "location" in reading.given else hidden_names(worksheet, columns)
    if hidden:
        hidden = hidden.advising(", or ", declared.naming(reading.naming(location=(location,))))
    notices: list[str | Fault] = [*said, *passed, *sheet.source.notices]
    return replace(sheet, source=source_of(opened, path, tab, worksheet, declared, notices, hidden))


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
    opened: Opened,
    path: Path,
    tab: str | None,
    worksheet: Worksheet,
    declared: Declared,
    notices: Iterable[str | Fault],
    names_fault: Fault | None,
) -> Source:
    place, hidden = place_of(path, worksheet), ""
    if worksheet.hidden and not (tab and declared.settled):
        hidden = "this tab is hidden; check that it is the one that you edit"
    told = (
        (type(said) if isinstance(said, Notice) else Notice)(as_fault(said).at(place))
        for said in (hidden, opened.assumed, *notices)
        if said and not (declared.settled and isinstance(said, Assumption))
    )
    return Source(
        path,
        worksheet.name if tab or not worksheet.markdown else None,
        frozenset(address_of(*cell) for pair in worksheet.merged.items() for cell in pair),
        opened.data if is_workbook(opened.data) else b"",
        tuple(told),
        names_fault and names_fault.at(place),
        place,
    )


def hidden_names(worksheet: Worksheet, columns: Iterable[int]) -> Fault | None:
    """The fault, if these columns of names are hidden."""
    if not (hidden := sorted(filter(worksheet.hides_column, columns))):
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
    def is_table(reading: Reading) -> bool:
        if not reading.rolls:
            return reading.located and bool(reading.used_as(Use.TABLE, Use.SPARE))
        rows = reading.location and reading.block.body[1:]
        return bool(rows or reading.located or not reading.rolls.columns[0].weak)

    if any(map(is_table, readings_of(worksheet, Declared()))):
        return True
    # With no header that can be read, rows of ranges still give it away.
    cells = {cell for line in worksheet.lines[:200] for cell in line.cells.values()}
    return sum(1 for cell in cells if _RANGE.fullmatch(cell)) > 1
