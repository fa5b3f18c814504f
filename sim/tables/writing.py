"""A location table as a CSV sheet."""

import csv
import io
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sim.core.errors import InputError
from sim.core.text import Names, guard_formula
from sim.tables.columns.blocks import is_numeric
from sim.tables.columns.declared import Declared, Headers, as_setting
from sim.tables.columns.degree_headers import split_degree
from sim.tables.locations import Row
from sim.tables.reading import parse_sheet
from sim.tables.sheet import Sheet

SHEET_NAME = "locations.csv"
NO_COPY = (
    "the sheet can't be saved, since its copy would be read differently; rename any column "
    "that is headed like rolls or locations but holds something else"
)
# The headers for rolls and for locations. The designer's own columns may have taken the first.
_ROLLS = (("From", "To"), ("Roll",), ("Dice",), ("Percentile",))
_LOCATIONS = ("Location", "Hit location", "Body part")


def csv_bytes(lines: Iterable[Iterable[object]]) -> bytes:
    """With text that stays text, and the BOM that Excel needs."""
    text = io.StringIO()
    csv.writer(text).writerows([guard_formula(str(cell)) for cell in line] for line in lines)
    return text.getvalue().encode("utf-8-sig")


def sheet_csv(sheet: Sheet, spell: Callable[[int], str] = str) -> bytes:
    """A line a row, with rolls that Excel won't turn into dates."""
    locations, names = sheet.locations, _headers(sheet)
    header = [*names["roll"], *names["location"], *locations.headers, *locations.text_headers]
    lines: list[Iterable[object]] = [header]
    for row in locations.rows:
        ends = map(sheet.roll, row.spans[0]) if names["roll"][1:] else [_in_words(sheet, row)]
        lines.append([*ends, row.location, *map(spell, row.ratings), *row.texts])
    return csv_bytes(lines)


def _headers(sheet: Sheet) -> Headers:
    """Those that the design declares stay, so that it fits the copy too."""
    locations = sheet.locations
    taken = Names("column", locations.headers + locations.text_headers)
    scattered = any(len(row.spans) != 1 for row in locations.rows)
    free = (names for names in _ROLLS if not any(name in taken for name in names))
    rolls = next((names for names in free if len(names) == 1 or not scattered), _ROLLS[1])
    location = next((name for name in _LOCATIONS if name not in taken), _LOCATIONS[0])
    return {"roll": rolls, "location": (location,), **_kept(sheet)}


def _kept(sheet: Sheet) -> Headers:
    """Of what the design declares, that which can hold for the copy too."""
    roll, rows = sheet.columns.get("roll", ()), sheet.locations.rows
    pair = sheet.roll_style == "from-to" and all(row.spans for row in rows)
    keys = ["roll"] * (len(roll) == 1 or pair) + ["location"]
    own = {key: names for key, names in sheet.columns.items() if key in keys}
    # Beside a header that is a number, only the usual ones show which line is the header.
    numbered = any(map(is_numeric, sheet.locations.headers + sheet.locations.text_headers))
    return {} if numbered or Declared(columns=own).positions else own


def _in_words(sheet: Sheet, row: Row) -> str:
    if not row.spans:
        return "-"
    return sheet.rolls([row]).replace("-", " to ").replace(", ", " and ")


def to_declare(sheet: Sheet, data: bytes, declared: Declared) -> dict[str, object]:
    """The keys that a design needs for this copy to be read as the sheet. None takes a key out."""
    locations = replace(sheet.locations, groups=())
    tables = None if declared.fixed else list(locations.headers)
    texts = [*enumerate(locations.text_headers)]
    printed = {
        "notes": tuple(x for n, x in texts if n not in locations.scratch and not split_degree(x)),
        "scratch": tuple(x for n, x in texts if n in locations.scratch),
    }
    printed = {key: names for key, names in printed.items() if names}
    kept, every = _kept(sheet), _headers(sheet)
    tries = [(None, kept), (tables, kept), (tables, every), (tables, {**every, **printed})]
    for listed, columns in tries:
        with suppress(InputError):
            asked = replace(declared, tables=listed, columns=columns)
            copy = parse_sheet(data, Path(SHEET_NAME), None, asked)
            same = copy == Sheet(locations, sheet.first_roll)
            if same and copy.locations.scratch == locations.scratch:
                keys: dict[str, object] = {"tables": listed} if listed else {}
                if columns != sheet.columns:
                    keys["columns"] = as_setting(columns) or None
                return keys
    raise InputError(NO_COPY)
