"""A location table as a CSV sheet."""

import csv
import io
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sim.core.errors import InputError
from sim.core.text import Names, guard_formula
from sim.tables.columns.layout import Declared, Headers, as_setting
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
    lines: list[list[object]] = [
        [*names["roll"], *names["location"], *locations.headers, *locations.text_headers]
    ]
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
    return {"roll": rolls, "location": (location,), **sheet.columns}


def _in_words(sheet: Sheet, row: Row) -> str:
    if not row.spans:
        return "-"
    return sheet.rolls([row]).replace("-", " to ").replace(", ", " and ")


def to_declare(sheet: Sheet) -> dict[str, object]:
    """The keys that a design needs, if any, for the CSV to be read as this sheet."""
    data, locations = sheet_csv(sheet), replace(sheet.locations, groups=())
    tables, columns = list(locations.headers), _headers(sheet)
    tries: list[tuple[Declared, dict[str, object]]] = [
        (Declared(locations.die, None, sheet.columns), {}),
        (Declared(locations.die, tables, sheet.columns), {"tables": tables}),
        (
            Declared(locations.die, tables, columns),
            {"tables": tables, "columns": as_setting(columns)},
        ),
    ]
    for declared, keys in tries:
        with suppress(InputError):
            if parse_sheet(data, Path(SHEET_NAME), None, declared) == Sheet(
                locations, sheet.first_roll
            ):
                return keys
    raise InputError(NO_COPY)
