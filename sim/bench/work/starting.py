"""Making a first design around a sheet. Nothing is overwritten."""

import os
import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from sim.classified.weapons_sheet import WEAPONS
from sim.core import limits, writes
from sim.core.errors import InputError
from sim.core.files import as_path
from sim.core.toml import spell
from sim.design.loading import FORMAT, STARTER
from sim.tables import holds_sheet
from sim.tables.cells.worksheet import TOO_MANY_ROWS
from sim.tables.lists.entry_headers import header_of
from sim.tables.reading import open_sheet, split_tab
from sim.tables.writing import SHEET_NAME, csv_bytes

SUFFIXES = (".csv", ".tsv", ".xlsx", ".ods", ".md")
# Spreadsheets put in quotes only a cell that needs them, so any other quotes are the cell's own.
_CELL = re.compile(r'(?:"(?=[^"]*(?:[\t\n]|""))((?:[^"]|"")*+)"|([^\t\n]*))([\t\n])')


def sheets_in(folder: Path) -> list[str]:
    with suppress(OSError):
        paths = (
            x for x in folder.iterdir() if x.suffix.lower() in SUFFIXES and x.name[0] not in ".~"
        )
        return sorted(
            x.name
            for x in paths
            if x.suffix != ".md" or holds_sheet(x, partial(header_of, WEAPONS))
        )
    return []


def from_file(folder: Path, name: str) -> Path:
    """The sheet stays where it is, so that saving it elsewhere shows here."""
    path = folder / as_path(name.strip().strip('"'), "sheet")
    open_sheet(*split_tab(path))
    inside = path.is_relative_to(folder)
    return _write(folder, (path.relative_to(folder) if inside else path).as_posix(), {})


def from_upload(folder: Path, name: str, data: bytes) -> Path:
    name = name.replace("\\", "/").rpartition("/")[2].replace("#", "")
    if not name.lower().endswith(SUFFIXES):
        raise InputError(f"{name}: a sheet's name ends in one of {', '.join(SUFFIXES)}")
    if len(data) > limits.SHEET_BYTES:
        raise InputError(f"{name}: past the limit of {limits.SHEET_BYTES // 10**6} MB for a sheet")
    open_sheet(Path(name), None, data=data)
    if os.path.lexists(folder / name):
        if open_sheet(folder / name, None).data != data:
            raise InputError(f"another {name} is in {folder.resolve()}; open that, or rename yours")
        return _write(folder, name, {})
    return _write(folder, name, {name: data})


def from_pasted(folder: Path, text: str) -> Path:
    if not text.strip():
        raise InputError("nothing is pasted yet; copy your table, with its header row")
    data = csv_bytes(pasted_rows(text)) if "\t" in text else text.encode()
    [worksheet, *_] = open_sheet(Path("the pasted cells"), None, data=data).worksheets
    if worksheet.cut:
        raise InputError(TOO_MANY_ROWS)
    width = 1 + max(column for line in worksheet.lines for column in line.cells)
    rows = ([line.cells.get(column, "") for column in range(width)] for line in worksheet.lines)
    return _write(folder, SHEET_NAME, {SHEET_NAME: csv_bytes(rows)})


def first_values(folder: Path, system: str) -> dict[str, str]:
    """Of a game that is added to a design. Classified needs a sheet, and may get the starter's."""
    if system == "hero":
        return {"edition": "classic"}
    if not os.path.lexists(folder / SHEET_NAME):
        writes.write_new_files(folder, {SHEET_NAME: STARTER.with_name(SHEET_NAME).read_bytes()})
    return {"sheet": SHEET_NAME}


def pasted_rows(text: str) -> list[list[str]]:
    """Cells as a spreadsheet copies them."""
    rows: list[list[str]] = [[]]
    for quoted, plain, end in _CELL.findall(re.sub("\r\n?", "\n", text).removesuffix("\n") + "\n"):
        rows[-1].append(plain or quoted.replace('""', '"'))
        rows += [[]] if end == "\n" else []
    return rows[:-1] if text else []


def _write(folder: Path, sheet: str, others: dict[str, bytes]) -> Path:
    name = folder.resolve().name or "My game"
    text = f"format = {FORMAT}\nname = {spell(name)}\n\n[classified]\nsheet = {spell(sheet)}\n"
    writes.write_new_files(folder, {STARTER.name: text.encode(), **others})
    return folder / STARTER.name
