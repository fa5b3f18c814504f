"""Location sheets: reading them as people save them, and writing them."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from sim import files, limits
from sim.design.sheets.sheet import RowCells, Sheet
from sim.errors import InputError
from sim.games.classified.table import LocationTable, Row
from sim.text import guard_formula

__all__ = ["RowCells", "Sheet", "holds_sheet", "read_sheet", "sheet_csv", "split_tab"]


def read_sheet(
    path: Path, *, tab: str | None = None, die: int = 100, tables: Sequence[str] | None = None
) -> Sheet:
    text, _ = files.decode(files.read_bytes(path, limits.SHEET_BYTES, "sheet"))
    header, *lines = csv.reader(io.StringIO(text, newline=""))
    if header[:3] != ["From", "To", "Location"]:
        raise InputError(f"{path}: expected the columns From, To and Location")
    rows = tuple(Row(x[2], ((int(x[0]), int(x[1])),), tuple(map(int, x[3:]))) for x in lines)
    letters = [chr(ord("A") + column) for column in range(3, len(header))]
    cells = tuple(
        RowCells((f"A{n}", f"B{n}"), tuple(f"{letter}{n}" for letter in letters))
        for n in range(2, len(rows) + 2)
    )
    return Sheet(LocationTable(tuple(header[3:]), rows), path=path, cells=cells)


def split_tab(spec: str | Path) -> tuple[Path, str | None]:
    name, mark, tab = str(spec).rpartition("#")
    return (Path(name), tab) if mark and not Path(spec).exists() else (Path(spec), None)


def holds_sheet(path: Path) -> bool:
    try:
        read_sheet(path)
    except (ValueError, IndexError):
        return False
    return True


def sheet_csv(sheet: Sheet) -> bytes:
    table, shift = sheet.table, sheet.first_roll - 1
    text = io.StringIO()
    writer = csv.writer(text)
    headers = map(guard_formula, table.headers + table.text_headers)
    writer.writerow(["From", "To", "Location", *headers])
    for row in table.rows:
        rest = [guard_formula(row.location), *row.ratings, *map(guard_formula, row.texts)]
        writer.writerows([first + shift, last + shift, *rest] for first, last in row.spans)
    return text.getvalue().encode("utf-8-sig")
