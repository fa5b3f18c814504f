"""Reading and writing [classified] in a design file. A reader notes its faults and carries on."""

import os
from dataclasses import fields, replace
from functools import partial
from pathlib import Path

from sim.classified.axes import COOL, TOUGHNESS
from sim.classified.rules import ClassifiedRules, read_die
from sim.classified.section import ClassifiedDesign, TuneSettings, Weapon
from sim.core import limits
from sim.core.errors import Faults, InputError
from sim.core.files import as_path
from sim.core.text import Names, quote, tidy
from sim.core.toml import Document, Section, as_read, inner, put
from sim.core.values import times, words
from sim.engine import lists
from sim.engine.switches import read_switches, switches
from sim.tables import Sheet, read_sheet, split_tab
from sim.tables.writing import SHEET_NAME

KEYS = ("sheet", "tables", "toughness", "cool", "rules", "weapons", "tune")


def _table_list(value: object) -> list[str]:
    listed = value.split(",") if isinstance(value, str) else value
    if not isinstance(listed, list) or not listed:
        raise InputError(f"expected a list of the sheet's columns, not {quote(value)}")
    return [tidy(words(name)) for name in listed]


def _sheet_name(value: object) -> str:
    return str(as_path(words(value).strip(), "the sheet"))


def find_sheet(section: Section, folder: Path, other: Path | None, die: int | None) -> Sheet | None:
    """The section's sheet, or `other` in its place. None if the section is too faulty to say."""
    if other is None:
        name = section.need("sheet", _sheet_name, "", 'a file name such as "locations.csv"')
        if not name:
            return None
        path, tab = split_tab(folder / name)
        if "\\" in name and not os.path.exists(path):  # written on Windows
            path, tab = split_tab(folder / name.replace("\\", "/"))
    else:
        path, tab = split_tab(other)
    tables = section.get("tables", _table_list, None)
    rules = Section(section.raw.get("rules", {}), "", ["die"], Faults())  # faults are noted later
    die = die or (rules.get("die", read_die, None) if "die" in rules.raw else ClassifiedRules.die)
    return read_sheet(path, tab=tab, die=die, tables=tables) if die else None


def read(section: Section, sheet: Sheet, drop_misfits: bool = False) -> ClassifiedDesign:
    """A faulty weapon is kept unless `drop_misfits`, so that its goals aren't blamed as well."""
    part = ClassifiedDesign(sheet)
    rules = read_switches(section, "rules", ClassifiedRules, part)
    rules["die"] = sheet.locations.die  # which may have been set as the design was opened
    weapons = []
    for name, entry in section.named_sections("weapons", ("table", "df", "df_range")):
        table = entry.need("table", sheet.locations.table_names.find, "", "a column of the sheet")
        df = entry.need("df", times, 1, "a whole number")
        if table or not drop_misfits:
            weapons.append(Weapon(name, table, df, entry.get("df_range", _span, None)))
    part = replace(
        part,
        rules=ClassifiedRules(**rules),
        toughness=section.get("toughness", partial(TOUGHNESS.values, part), part.toughness),
        cool=section.get("cool", partial(COOL.values, part), part.cool),
        weapons=tuple(weapons),
    )
    return replace(part, tune=_read_tune(section, part))


def _span(value: object) -> tuple[int, int]:
    """Reads "2-4" and [2, 4]."""
    if isinstance(value, list) and len(value) == 2:
        value = "-".join(str(times(end)) for end in value)
    if isinstance(value, str):
        value = value.lower().replace("×", "").replace("x", "")
    found = lists.number_range(value, 0, limits.STAT)
    if found.step != 1:
        raise InputError(f'expected a range without a step, such as "2-4", not {quote(value)}')
    return found[0], found[-1]


def _groups(value: object, known: Names) -> tuple[tuple[str, ...], ...]:
    if not isinstance(value, list) or not all(isinstance(group, list) for group in value):
        raise InputError(f'expected lists of names, as in [["a", "b"]], not {quote(value)}')
    faults, groups = Faults(), []
    for group in value:
        with faults.at():
            groups.append(lists.names(group, known))
            if len(groups[-1]) < max(len(group), 2):
                raise InputError(f"{quote(group)} must list two or more names, each once")
    faults.raise_any()
    return tuple(groups)


def _read_tune(section: Section, part: ClassifiedDesign) -> TuneSettings:
    tune = section.section("tune", [field.name for field in fields(TuneSettings)])
    locations, weapons = part.locations.location_names, part.weapon_names
    return TuneSettings(
        tune.get("ratings", _span, TuneSettings.ratings),
        tune.get("lock_locations", partial(lists.names_or_none, known=locations), ()),
        tune.get("lock_weapons", partial(lists.names_or_none, known=weapons), ()),
        tune.get("together", partial(_groups, known=locations), ()),
        tune.get("order", partial(_groups, known=weapons), ()),
    )


def write(document: Document, part: ClassifiedDesign) -> None:
    """Only what differs is written, so that the designer's own spellings stay."""
    section, table = as_read(document, "classified", KEYS), inner(document, "classified")
    rules = section.section("rules", switches(ClassifiedRules))
    sound = read_switches(section, "rules", ClassifiedRules, part)
    written = ClassifiedRules(**sound)
    for name, value in vars(part.rules).items():
        # A faulty one names a location of the sheet that was replaced.
        if getattr(written, name) != value or (name in rules.raw and name not in sound):
            put(inner(table, "rules"), name, value)
    for weapon in read(section, part.sheet, drop_misfits=True).weapons:
        if weapon.df != (df := part.weapon(weapon.name).df):
            put(inner(table, "weapons", weapon.name), "df", df)
    put(table, "sheet", SHEET_NAME)
