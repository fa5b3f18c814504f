"""The sheets that [classified] names: finding them, and writing their copies."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from sim.classified.effect_columns import as_notes_past, effect_columns
from sim.classified.rules import ClassifiedRules, read_die
from sim.classified.section import ClassifiedDesign
from sim.core.errors import Faults, InputError, at
from sim.core.text import fold, printable, quote, tidy
from sim.core.toml import TOP, Section
from sim.core.values import words
from sim.tables import Sheet, split_tab
from sim.tables.columns.declared import JOBS, Declared
from sim.tables.columns.degree_headers import split_degree
from sim.tables.current import current_sheets, list_copies
from sim.tables.die import Die
from sim.tables.naming import file_name, named_columns, named_sheet
from sim.tables.reading import has_tab, parse_sheet
from sim.tables.writing import SHEET_NAME, sheet_csv, to_declare


def declared_in(
    section: Section, die: int | str | None = None, uses: object = ()
) -> Declared | None:
    """What the section says of its sheet, unless that is faulty. `uses` are a design's values."""
    tables, written = section.get("tables", _table_list, None), section.raw.get("columns")
    degrees = (
        [tidy(key) for key in written if split_degree(key)] if isinstance(written, dict) else []
    )
    columns = named_columns(section, "columns", (*(tables or ()), *degrees, *JOBS))
    rules = Section(section.raw.get("rules", {}), TOP, ["die"], Faults())  # faults are noted later
    die = die or (rules.get("die", read_die, None) if "die" in rules.raw else ClassifiedRules.die)
    if not die or columns is None:
        return None
    with at("die"):
        return Declared(Die.read(die), tables, columns, in_use=frozenset(_tables_in(uses)))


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
    if declared and other:
        return _draft(*split_tab(other), own[1] if own else None, declared)
    return parse_sheet(None, *own, declared) if own and declared else None


def _draft(path: Path, tab: str | None, own_tab: str | None, declared: Declared) -> Sheet:
    """It may be laid out as the design's own sheet is, or as a saved copy is."""
    tries = [(tab, declared)]
    if not tab and own_tab and has_tab(path, own_tab):
        tries.insert(0, (own_tab, declared))
    if declared.positions or declared.columns.keys() - {"roll", "location"}:
        headed = {key: (key,) for key in declared.columns if key not in JOBS}
        tries.append((tab, replace(declared, columns=headed)))
    found, errors = [], []
    for each in tries:
        try:
            found.append(parse_sheet(None, path, *each))
        except InputError as error:
            errors.append(error)
    if not found:
        raise errors[0]
    if len({(*((x.spans, x.ratings[0]) for x in each.locations.rows),) for each in found}) > 1:
        example = printable(f"{path.name}#{own_tab or 'A1:D9'}")
        raise InputError(f"{path} can be read in two ways; give its cells, as in {example}")
    # The design's own cells may cut off some of its columns.
    return max(found, key=lambda x: len(x.locations.tables) + len(effect_columns(x.locations)))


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
    files, keys = list_copies(lists)
    data = sheet_csv(sheet)
    keys = {"sheet": SHEET_NAME, **to_declare(sheet, data, Declared(sheet.locations.die)), **keys}
    return {SHEET_NAME: data, **files}, keys
