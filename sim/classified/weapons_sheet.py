"""Weapons on a tab. A DF is read as a rating is, and its range may take two columns."""

import re
from collections.abc import Iterable

from sim.core import limits
from sim.core.errors import InputError
from sim.core.text import quote, tidy
from sim.tables.cells.numbers import check_cell, multiplier, read_rating
from sim.tables.cells.rolls import try_rolls
from sim.tables.lists.entries import KeyColumn, ListKind, OpenRow, is_left_out

_ENDS = {"min": ("Min DF", "DF min", "Min"), "max": ("Max DF", "DF max", "Max")}
_SPAN = "{} to {}"  # which a spreadsheet won't turn into a date


class _Weapons(ListKind):
    def unread(self, columns: Iterable[str]) -> tuple[list[str], str]:
        ends = [key for key in _ENDS if key in columns]
        why = 'the range of a DF is "DF range", or else "Min" and "Max"'
        return ends if "df_range" in columns or len(ends) == 1 else [], why

    def cells_of(self, row: OpenRow) -> dict[str, str]:
        with row.at("table", "table"):
            check_cell(row["table"], "a table of the location sheet")
        keys = ["df"] if all(is_left_out(row[key]) for key in _ENDS) else ["df", *_ENDS]
        numbers = {}
        for key in keys if is_left_out(row["difficulty"]) else [*keys, "difficulty"]:
            with row.at(key):
                numbers[key] = read_rating(multiplier(row[key]) or row[key])
        cells = {"table": tidy(row["table"]), **{key: str(x) for key, x in numbers.items()}}
        if _ENDS.keys() <= numbers.keys():
            cells["df_range"] = _SPAN.format(numbers["min"], numbers["max"])
            with row.at("min", "Min"):
                if numbers["min"] > numbers["max"]:
                    raise InputError("is above its Max; swap them")
        elif not is_left_out(row["df_range"]):
            with row.at("df_range", "DF range"):
                cells["df_range"] = _SPAN.format(*_range(row))
        return cells


def _range(row: OpenRow) -> tuple[int, int]:
    cell, fix = row["df_range"], 'write it as "2 to 4"'
    check_cell(cell, "a range")
    found = try_rolls(re.sub("[x×]", "", cell.lower()))
    if found and len(found.readings) == 1:
        low, high = found.readings[0]
        place = row.place("df_range")
        row.notices.append(f"{place}: read the date {quote(cell)} as DFs {low}-{high}")
    elif found and found.readings:
        raise InputError(f"is {quote(cell)}, a date that more than one range turns into; {fix}")
    elif not found or found.spans[1:] or found.is_open or found.ends[1] > limits.STAT:
        raise InputError(f"is {quote(cell)}; {fix}")
    return found.ends


def _range_cell(ends: tuple[int, int]) -> str:
    return _SPAN.format(*ends)


WEAPONS = _Weapons(
    "classified",
    "weapons",
    "weapon",
    "weapons.csv",
    ("Weapon", "Weapons", "Weapon name", "Name"),
    {
        "table": KeyColumn(("Table",)),
        "df": KeyColumn(("DF", "Damage factor")),
        "df_range": KeyColumn(("DF range",), write=_range_cell),
        "difficulty": KeyColumn(("Difficulty",)),
    },
    needed=("table", "df"),
    naming=("table",),
    whole="weapon with a table and a DF",
    more_headers=_ENDS,
    refuses_slips=False,
)
