"""A location table as a CSV sheet."""

import csv
import io
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from sim.core.errors import InputError
from sim.core.text import Names, guard_formula
from sim.tables.locations import Row
from sim.tables.reading import parse_sheet
from sim.tables.sheet import Sheet

SHEET_NAME = "locations.csv"
# The headers for rolls and for locations. The designer's own columns may have taken the first.
_ROLLS = (("From", "To"), ("Roll",), ("Dice",), ("Percentile",))
_LOCATIONS = ("Location", "Hit location", "Body part")


def sheet_csv(sheet: Sheet) -> bytes:
    """A line a row, with rolls that Excel won't turn into dates, and the BOM that it needs."""
    locations, text = sheet.locations, io.StringIO()
    headers = locations.headers + locations.text_headers
    taken = Names("column", headers)
    scattered = any(len(row.spans) > 1 for row in locations.rows)
    free = (names for names in _ROLLS if not any(name in taken for name in names))
    rolls = next((names for names in free if len(names) == 1 or not scattered), _ROLLS[1])
    location = next((name for name in _LOCATIONS if name not in taken), _LOCATIONS[0])
    writer = csv.writer(text)
    writer.writerow([*rolls, location, *map(guard_formula, headers)])
    for row in locations.rows:
        name, *texts = map(guard_formula, (row.location, *row.texts))
        ends = map(sheet.roll, row.spans[0]) if len(rolls) == 2 else [_in_words(sheet, row)]
        writer.writerow([*ends, name, *row.ratings, *texts])
    return text.getvalue().encode("utf-8-sig")


def _in_words(sheet: Sheet, row: Row) -> str:
    return sheet.rolls([row]).replace("-", " to ").replace(", ", " and ")


def tables_to_list(sheet: Sheet) -> Sequence[str] | None:
    """The `tables` that a design must list, if any, for the CSV to be read as this sheet."""
    data, locations = sheet_csv(sheet), sheet.locations
    for tables in (None, locations.headers):
        with suppress(InputError):
            if parse_sheet(data, Path(SHEET_NAME), None, locations.die, tables) == sheet:
                return tables
    raise InputError(
        "the sheet can't be saved, since its copy would be read differently; rename any column "
        "that is headed like rolls or locations but holds something else"
    )
