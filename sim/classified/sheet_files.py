"""The sheets that [classified] names: finding them, and writing their copies."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sim.classified.design_file import KEYS
from sim.classified.effect_columns import as_notes_past
from sim.classified.rules import ClassifiedRules, read_die
from sim.classified.section import ClassifiedDesign
from sim.core import files, limits
from sim.core.errors import Faults, InputError, at
from sim.core.text import fold, quote, tidy
from sim.core.toml import TOP, Section, read_toml
from sim.core.values import words
from sim.tables import Sheet, split_tab
from sim.tables.columns.declared import JOBS, Declared
from sim.tables.columns.degree_headers import split_degree
from sim.tables.current import current_sheets, list_copies
from sim.tables.die import Die
from sim.tables.naming import file_name, named_columns, named_sheet
from sim.tables.reading import has_tab, open_sheet, parse_sheet
from sim.tables.writing import SHEET_NAME, sheet_csv, to_declare


def declared_in(
    section: Section, die: int | str | None = None, uses: object = ()
) -> Declared | None:
    """What the section says of its sheet, unless that is faulty. `uses` are a design's values."""
    tables, written = section.get("tables", _table_list, None), section.raw.get("columns")
    degrees = filter(split_degree, map(tidy, written)) if isinstance(written, dict) else ()
    columns = named_columns(section, "columns", (*(tables or ()), *degrees, *JOBS))
    rules = Section(section.raw.get("rules", {}), TOP, ["die"], Faults())  # faults are noted later
    given = bool(die) or "die" in rules.raw
    die = (die or rules.get("die", read_die, None)) if given else ClassifiedRules.die
    if not die or columns is None:
        return None
    with at("die"):
        in_use = frozenset(_tables_in(uses))
        return Declared(Die.read(die), tables, columns, in_use=in_use, die_given=given)


def _tables_in(value: object, key: str = "") -> Iterator[str]:
    """Those that weapons, goals and variants name."""
    if isinstance(value, dict):
        yield from (x for inner, each in value.items() for x in _tables_in(each, inner))
    elif isinstance(value, list):
        yield from (x for each in value for x in _tables_in(each, key))
    elif isinstance(value, str) and fold(key).rpartition(".")[2] == "table":
        yield from map(fold, [value, *value.split(",")])


def find_sheet(
    section: Section, folder: Path, other: Path | None, die: int | str | None, uses: object = ()
) -> Sheet | None:
    """The section's sheet, or `other` in its place. None if the section is too faulty to say."""
    if other is None:
        section.need("sheet", file_name, "", 'a file name such as "locations.csv"')
    own, declared = named_sheet(section, "sheet", folder), declared_in(section, die, uses)
    if not declared or not other:
        return parse_sheet(None, *own, declared) if own and declared else None
    (path, tab), own_tab = split_tab(other), own[1] if own else None
    pointed = declared.columns or own_tab
    if pointed and other.name == SHEET_NAME and (copy := _saved_copy(other, declared.die)):
        return copy
    # Another draft is laid out as the design's own. If that fails, no other table may stand in.
    if not tab and own_tab and has_tab(path, own_tab):
        tab = own_tab
    return parse_sheet(None, path, tab, declared)


def _saved_copy(path: Path, die: Die) -> Sheet | None:
    """If it is just as it was saved, the design that was saved with it says how it is read."""
    with suppress(InputError):
        data = files.read_bytes(path.with_name("design.toml"), limits.DESIGN_BYTES, "design")
        saved = Section(read_toml(files.decode(data)[0]).get("classified"), TOP, KEYS, Faults())
        copy = parse_sheet(None, path, None, declared_in(saved, die.setting) or Declared(die))
        if saved.raw.get("sheet") == path.name and sheet_csv(copy) == open_sheet(path, None).data:
            return copy
    return None


def _table_list(value: object) -> list[str]:
    listed = value.split(",") if isinstance(value, str) else value
    if not isinstance(listed, list) or not listed:
        raise InputError(f"expected a list of the sheet's columns, not {quote(value)}")
    return [tidy(words(name)) for name in listed]


def copies(part: ClassifiedDesign) -> tuple[dict[str, bytes], dict[str, object]]:
    """The files of a saved design, and the keys that it needs to read them."""
    sheet, lists = current_sheets(part)
    if part.effects:  # a change may have taken a degree away, and the copy must open
        sheet = replace(sheet, locations=as_notes_past(sheet.locations, part.rules.top))
    others, keys = list_copies(lists)
    data = sheet_csv(sheet)
    keys = {"sheet": SHEET_NAME, **to_declare(sheet, data, Declared(sheet.locations.die)), **keys}
    return {SHEET_NAME: data, **others}, keys
