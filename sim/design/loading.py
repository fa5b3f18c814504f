"""Reading a design file and its sheet."""

import os
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

from sim.classified.injury import ClassifiedRules
from sim.core import files, limits
from sim.core.errors import Faults, InputError, at, notice
from sim.core.text import Names, count, listing, quote, tidy
from sim.core.toml import Section, read_toml
from sim.core.values import whole_number, words
from sim.design.model import Design, with_settings
from sim.design.rewriting import design_text
from sim.design.sections import (
    CLASSIFIED_KEYS,
    HERO_KEYS,
    read_classified,
    read_goals,
    read_hero,
    read_rules,
)
from sim.design.switches import Settings, read_settings
from sim.tables import Sheet, read_sheet, split_tab
from sim.tables.locations import LocationTable, Row

FORMAT = 1
STARTER = Path(__file__).parent / "starter" / "design.toml"
_KEYS = ("format", "name", "note", "classified", "hero", "goals")
_MOST_FAULTS = 200

SheetPath: TypeAlias = str | os.PathLike[str]


def load(
    path: str | os.PathLike[str] | None = None,
    *,
    sheet: SheetPath | None = None,
    set: Settings | None = None,
) -> Design:
    """Read a design file, or with no path the built-in starter.

    `sheet` is read in place of the design's own location sheet (`book.xlsx#Tab` picks a tab).
    `set` overrides rule switches, as in `{"min_df": 0}`.
    """
    settings = read_settings(set)
    file = STARTER if path is None else as_path(path, "design")
    if file.is_dir():
        file /= STARTER.name
    data = files.read_bytes(file, limits.DESIGN_BYTES, "design")
    with at(str(file)):
        text, repair = files.decode(data)
    if repair:
        notice(f"{file}: {repair}")
    return _from_text(text.replace("\r\n", "\n").replace("\r", "\n"), file, sheet, settings)


def _from_text(text: str, file: Path, sheet: SheetPath | None, settings: dict[str, Any]) -> Design:
    with at(str(file)):
        raw = _parse(text, file)
    faults = Faults()
    other = None if sheet is None else as_path(sheet, "sheet")
    found, sheet_faults = _find_sheet(raw, file, other, settings.get("die"))
    # Another sheet may lack what the file names. That is no fault of the file's.
    fitted = found if found and other is None else _ANY_SHEET
    design = _read(raw, file, fitted, settings, faults, has_sheet=other is not None)
    _raise_all([f"{file}: {fault}" for fault in faults.found] + sheet_faults)
    if found and other is not None:
        design = _read(raw, file, found, settings, faults, has_sheet=True, drop_misfits=True)
        design = replace(design, left_out=tuple(faults.found))
    _give_notices(design, starter=file == STARTER and other is None)
    return with_settings(replace(design, text=text), settings)


def as_design(
    design: object, settings: Settings | None = None, sheet: SheetPath | None = None
) -> Design:
    """What public functions take as a design: a Design, a file's path, or None for the starter."""
    if isinstance(design, Design) and sheet is not None:
        # Read again, since the sheet decides which of its weapons and goals fit.
        text = design_text(replace(design, hero_settings=()))
        settled = dict(design.hero_settings) | read_settings(settings)
        return _from_text(text, design.path or STARTER, sheet, settled)
    if isinstance(design, Design):
        return with_settings(design, settings)
    if design is None or isinstance(design, str | os.PathLike):
        return load(design, sheet=sheet, set=settings)
    raise InputError(f"design: expected the result of sim.load(), not {quote(design)}")


def as_path(path: object, name: str) -> Path:
    if not isinstance(path, str | os.PathLike) or not str(path) or "\0" in str(path):
        raise InputError(f"{name}: expected a path, not {quote(path)}")
    return Path(os.path.expanduser(path))


def _parse(text: str, file: Path) -> dict[str, Any]:
    try:
        raw = read_toml(text)
    except InputError as error:
        if file.suffix.lower() in (".csv", ".tsv", ".md"):
            raise InputError(f"{error}; a location sheet is given with --sheet") from None
        raise
    version = Section(raw, "", _KEYS, Faults()).get("format", _format, FORMAT)
    if version > FORMAT:
        # Alone, since the rest of the file may be right in its own format.
        raise InputError(f"format: {version} is newer than this hitlab's {FORMAT}; upgrade hitlab")
    return raw


def _format(value: object) -> int:
    return whole_number(value, 1, 2**63)


def _table_list(value: object) -> list[str]:
    listed = value.split(",") if isinstance(value, str) else value
    if not isinstance(listed, list) or not listed:
        raise InputError(f"expected a list of the sheet's columns, not {quote(value)}")
    return [tidy(words(name)) for name in listed]


def _sheet_name(value: object) -> str:
    return str(as_path(words(value).strip(), "the sheet"))


def _find_sheet(
    raw: dict[str, Any], file: Path, other: Path | None, die: int | None
) -> tuple[Sheet | None, list[str]]:
    """The sheet, or its faults. The design file's own faults are found by `_read`."""
    section = Section(raw, "", _KEYS, Faults()).section("classified", CLASSIFIED_KEYS)
    name = section.get("sheet", _sheet_name, "")
    rules = section.section("rules", ["die"])
    die = die or read_rules(section, "classified").get("die")
    if not (other or name) or (die is None and "die" in rules.raw):
        return None, []
    path, tab = split_tab(other or file.parent / name)
    if other is None and "\\" in name and not os.path.exists(path):  # written on Windows
        path, tab = split_tab(file.parent / name.replace("\\", "/"))
    tables = section.get("tables", _table_list, None)
    try:
        return read_sheet(path, tab=tab, die=die or ClassifiedRules.die, tables=tables), []
    except InputError as error:
        return None, list(error.faults)


def _read(
    raw: dict[str, Any],
    file: Path,
    sheet: Sheet,
    settings: dict[str, Any],
    faults: Faults,
    has_sheet: bool,
    drop_misfits: bool = False,
) -> Design:
    top = Section(raw, "", _KEYS, faults)
    top.need("format", _format, FORMAT, f"format = {FORMAT} as the first line")
    name = tidy(top.get("name", words, "")) or "Untitled design"
    design = Design(name, top.get("note", words, ""), path=file)
    if "classified" in top.raw or has_sheet:
        section = top.section("classified", CLASSIFIED_KEYS)
        if not has_sheet:
            section.need("sheet", _sheet_name, "", 'a file name such as "locations.csv"')
        section.get("tables", _table_list, None)
        rules = read_rules(section, "classified")
        rules |= {"die": settings["die"]} if "die" in settings else {}
        design = replace(design, classified=read_classified(section, sheet, rules, drop_misfits))
    if "hero" in top.raw:
        design = replace(design, hero=read_hero(top.section("hero", HERO_KEYS)))
    return replace(design, goals=read_goals(top.raw.get("goals", []), design, faults))


def _raise_all(faults: list[str]) -> None:
    if len(faults) > _MOST_FAULTS:
        faults[_MOST_FAULTS:] = [f"and {count(len(faults) - _MOST_FAULTS, 'more fault')}"]
    if faults:
        raise InputError(*faults)


def _give_notices(design: Design, starter: bool) -> None:
    if design.classified is None or starter:
        return
    for text in design.classified.sheet.notices:
        notice(text)
    if design.left_out:
        places = dict.fromkeys(
            fault.split(": ")[0].removesuffix(".table") for fault in design.left_out
        )
        notice(f"left out, for naming what this sheet lacks: {listing(places, most=4)}")
    for weapon in design.classified.weapons:
        if weapon.df_range and not weapon.df_range[0] <= weapon.df <= weapon.df_range[1]:
            notice(f"{design.path}: the DF of {quote(weapon.name)} is outside its df_range")


class _AnyName(Names):
    def find(self, name: object) -> str:
        return str(name)


class _AnyTable(LocationTable):
    """Stands in for a sheet that can't be read, so that the design's other faults still show."""

    @cached_property
    def table_names(self) -> Names:
        return _AnyName("table", ())

    @cached_property
    def location_names(self) -> Names:
        return _AnyName("location", ())


_ANY_SHEET = Sheet(_AnyTable(("any",), (Row("anywhere", ((1, 1),), (1,)),)))
