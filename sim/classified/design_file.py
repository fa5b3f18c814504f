"""Reading and writing [classified] in a design file. A reader notes its faults and carries on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, replace
from functools import partial

from sim.classified.axes import COOL, TOUGHNESS
from sim.classified.rules import ClassifiedRules
from sim.classified.section import ClassifiedDesign, TuneSettings, Weapon
from sim.classified.weapons_sheet import WeaponsSheet
from sim.core import limits
from sim.core.errors import Faults, InputError
from sim.core.text import Names, fold, printable, quote
from sim.core.toml import Document, Section, as_read, entries, inner, key_path, put
from sim.core.values import times
from sim.engine import lists
from sim.engine.switches import read_switches, switches
from sim.tables import Sheet
from sim.tables.groups import Group
from sim.tables.locations import LocationTable

KEYS = (
    *("sheet", "tables", "columns", "weapons_sheet", "toughness", "cool"),
    *("rules", "weapons", "groups", "tune"),
)


def read(
    section: Section, sheet: Sheet, listed: WeaponsSheet | None = None, drop_misfits: bool = False
) -> ClassifiedDesign:
    """A faulty weapon or group is kept unless `drop_misfits`, so that goals aren't blamed too."""
    locations = replace(sheet.locations, groups=())
    locations = replace(locations, groups=_read_groups(section, locations, drop_misfits))
    part = ClassifiedDesign(sheet, weapons_sheet=listed).with_locations(locations)
    rules = read_switches(section, "rules", ClassifiedRules, part)
    rules["die"] = locations.die.setting  # which may have been set as the design was opened
    weapons = _read_weapons(section, locations.table_names, listed)
    part = replace(
        part,
        rules=ClassifiedRules(**rules),
        toughness=section.get("toughness", partial(TOUGHNESS.values, part), part.toughness),
        cool=section.get("cool", partial(COOL.values, part), part.cool),
        weapons=tuple(weapon for weapon in weapons if weapon.table or not drop_misfits),
    )
    return replace(part, tune=_read_tune(section, part))


def _read_weapons(section: Section, tables: Names, listed: WeaponsSheet | None) -> Iterator[Weapon]:
    rows = {fold(row.name): row for row in (listed.rows if listed else ())}
    for row in rows.values():
        table = ""
        with section.faults.at(f"{printable(row.name)} ({row.table_cell})"):
            table = tables.find(row.table)
        yield Weapon(row.name, table, row.df, row.df_range)
    for name, entry in section.named_sections("weapons", ("table", "df", "df_range")):
        if fold(name) in rows:
            section.faults.add(f"{entry.path}: is in the weapons_sheet too; keep one of them")
        table = entry.need("table", tables.find, "", "a column of the sheet")
        df = entry.need("df", times, 1, "a whole number")
        yield Weapon(name, table, df, entry.get("df_range", _span, None))


def _read_groups(section: Section, locations: LocationTable, drop: bool) -> tuple[Group, ...]:
    """A group may hold others: pairs of left and right, and the groups above it."""
    groups: list[Group] = []
    taken = Names("location", locations.names)
    path = key_path(section.path, "groups")
    for name, value, place in entries(section.raw.get("groups", {}), path, section.faults):
        if name in taken:
            section.faults.add(f"{place}: a location has this name; give the group another")
            continue
        known = replace(locations, groups=tuple(groups)).location_names
        members: dict[str, None] = {}
        with section.faults.at(place):
            places = lists.names(value, known)
            members = dict.fromkeys(each for place in places for each in known.members(place))
        if members or not drop:
            groups.append(Group(name.lower(), tuple(members) or locations.names))
    return tuple(groups)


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


def _lists(
    value: object, known: Names, members: Callable[[str], Sequence[str]] = lambda name: [name]
) -> tuple[tuple[str, ...], ...]:
    if not isinstance(value, list) or not all(isinstance(each, list) for each in value):
        raise InputError(f'expected lists of names, as in [["a", "b"]], not {quote(value)}')
    faults, found = Faults(), []
    for each in value:
        with faults.at():
            found.append(lists.names(each, known))
            if len(found[-1]) < len(each) or sum(map(len, map(members, found[-1]))) < 2:
                raise InputError(f"{quote(each)} must list two or more names, each once")
    faults.raise_any()
    return tuple(found)


def _read_tune(section: Section, part: ClassifiedDesign) -> TuneSettings:
    tune = section.section("tune", [field.name for field in fields(TuneSettings)])
    locations, weapons = part.locations.location_names, part.weapon_names
    return TuneSettings(
        tune.get("ratings", _span, TuneSettings.ratings),
        tune.get("lock_locations", partial(lists.names_or_none, known=locations), ()),
        tune.get("lock_weapons", partial(lists.names_or_none, known=weapons), ()),
        tune.get("together", partial(_lists, known=locations, members=locations.members), ()),
        tune.get("order", partial(_lists, known=weapons), ()),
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
