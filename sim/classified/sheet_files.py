"""The sheets that [classified] names: finding them, and writing their copies."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from sim.classified.effect_columns import as_notes_past
from sim.classified.rules import ClassifiedRules, read_die
from sim.classified.section import ClassifiedDesign
from sim.core.errors import Faults, InputError
from sim.core.text import quote, tidy
from sim.core.toml import TOP, Section
from sim.core.values import words
from sim.tables import Sheet, read_sheet, split_tab
from sim.tables.current import current_sheets, list_copies
from sim.tables.naming import file_name, named_sheet
from sim.tables.reading import has_tab
from sim.tables.writing import SHEET_NAME, sheet_csv, to_declare

_MOST = {"roll": 2, "location": 1}  # headers, for each key of `columns`


def find_sheet(
    section: Section, folder: Path, other: Path | None, die: int | str | None
) -> Sheet | None:
    """The section's sheet, or `other` in its place. None if the section is too faulty to say."""
    if other is None:
        section.need("sheet", file_name, "", 'a file name such as "locations.csv"')
    own = named_sheet(section, "sheet", folder)
    tables, picked = section.get("tables", _table_list, None), section.section("columns", _MOST)
    none: tuple[str, ...] = ()
    columns = {key: picked.get(key, partial(_headers, most=_MOST[key]), none) for key in picked.raw}
    rules = Section(section.raw.get("rules", {}), TOP, ["die"], Faults())  # faults are noted later
    die = die or (rules.get("die", read_die, None) if "die" in rules.raw else ClassifiedRules.die)
    place = own if other is None else split_tab(other)
    if not place or not die or not all(columns.values()):
        return None
    read = partial(read_sheet, place[0], die=die, tables=tables, columns=columns)
    try:
        return read(tab=place[1])
    except InputError:
        # Another draft of the design's workbook keeps its table on the same tab.
        if place[1] or not own or not own[1] or not has_tab(place[0], own[1]):
            raise
        return read(tab=own[1])


def _table_list(value: object) -> list[str]:
    listed = value.split(",") if isinstance(value, str) else value
    if not isinstance(listed, list) or not listed:
        raise InputError(f"expected a list of the sheet's columns, not {quote(value)}")
    return [tidy(words(name)) for name in listed]


def _headers(value: object, most: int) -> tuple[str, ...]:
    names = value if isinstance(value, list) else [value]
    if not 0 < len(names) <= most:
        pair = ", or those of the first and last rolls in brackets" if most > 1 else ""
        raise InputError(f"expected one column's header{pair}, not {quote(value)}")
    return tuple(tidy(words(name)) for name in names)


def copies(part: ClassifiedDesign) -> tuple[dict[str, bytes], dict[str, object]]:
    """The files of a saved design, and the keys that it needs to read them."""
    sheet, lists = current_sheets(part)
    if part.effects:  # a change may have taken a degree away, and the copy must open
        sheet = replace(sheet, locations=as_notes_past(sheet.locations, part.rules.top))
    files, keys = list_copies(lists)
    keys = {"sheet": SHEET_NAME, **to_declare(sheet), **keys}
    return {SHEET_NAME: sheet_csv(sheet), **files}, keys
