"""Reading and writing [classified] in a design file. A reader notes its faults and carries on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields, replace
from functools import partial
from typing import Any

from sim.classified.axes import COOL, TOUGHNESS
from sim.classified.character import NO_ARMOR, STATS, Armor, ClassifiedCharacter
from sim.classified.effect import (
    EFFECT_KEYS,
    NOT_GIVEN,
    Effect,
    EffectNames,
    read_effect_value,
    texts_in,
)
from sim.classified.list_kinds import LIST_KINDS
from sim.classified.questions import SCENE
from sim.classified.rules import ClassifiedRules
from sim.classified.section import (
    ClassifiedDesign,
    TuneSettings,
    Weapon,
    read_difficulty,
    read_keep,
)
from sim.core import limits
from sim.core.errors import Faults, InputError
from sim.core.text import Names, fold, quote
from sim.core.toml import Document, Section, as_read, drop_others, entries, inner, key_path, put
from sim.core.values import times, whole_number
from sim.engine import lists
from sim.engine.costs import read_costs
from sim.engine.risks import read_risks
from sim.engine.switches import switches
from sim.tables import Sheet
from sim.tables.groups import Group
from sim.tables.locations import LocationTable

KEYS = (
    *("sheet", "tables", "columns", *(key for kind in LIST_KINDS for key in kind.keys)),
    *("toughness", "cool", "rules", "weapons", "groups", "armor", "effects", "characters", "tune"),
    *("costs", "risks"),
)
TUNE_KEYS = (*(field.name for field in fields(TuneSettings)), "free")
_SPAN = "{}-{}"
_NEEDED = {"toughness": "a whole number", "skill": "a whole number", "weapon": "a weapon's name"}


def read(
    section: Section, sheet: Sheet, misfits: Faults | None = None, effects_in_file: bool = False
) -> ClassifiedDesign:
    """A faulty thing is kept, so that what names it isn't blamed too.

    But with `misfits`, the sheet is not the design's own, and what doesn't fit it is left out.
    The faults of groups, armor and characters then go there, since no goal need miss them.
    """
    drop, optional = misfits is not None, section.noting_in(misfits or section.faults)
    locations = replace(sheet.locations, groups=())
    locations = replace(locations, groups=_read_groups(optional, locations, drop))
    part = ClassifiedDesign(sheet, effects_in_file=effects_in_file).with_locations(locations)
    weapons = _read_weapons(section, locations.table_names)
    part = replace(
        _with_rules(section, part),
        toughness=section.get("toughness", partial(TOUGHNESS.values, part), part.toughness),
        cool=section.get("cool", partial(COOL.values, part), part.cool),
        weapons=tuple(weapon for weapon in weapons if weapon.table or not drop),
        armor=tuple(_read_armor(optional, locations, drop)),
        effects=tuple(_read_effects(section)),
    )
    return replace(
        part,
        characters=tuple(_read_characters(optional, part, drop)),
        tune=_read_tune(section, part),
        costs=tuple(read_costs(optional, STATS, part.stat_choices)),
        risks=tuple(read_risks(section, SCENE)),
    )


def _read_rules(section: Section, part: ClassifiedDesign) -> dict[str, Any]:
    known = switches(ClassifiedRules).items()
    return section.sound("rules", {name: partial(each.value, part) for name, each in known})


def _with_rules(section: Section, part: ClassifiedDesign) -> ClassifiedDesign:
    given = _read_rules(section, part)
    given["die"] = part.locations.die.setting  # which may have been set as the design was opened
    by_degree = {name: given.pop(name) for name in part.rules.degree_defaults() if name in given}
    written = section.noting_in(Faults()).section("rules", ["thresholds"]).raw
    if "thresholds" in written and "thresholds" not in given:
        # They are faulty, so nothing is blamed for not fitting them.
        given["thresholds"], by_degree = tuple(range(1, limits.THRESHOLDS + 1)), {}
    rules = ClassifiedRules(**given)
    for name, fault in rules.with_degrees(by_degree).faults():
        section.faults.add(fault, at=key_path(section.path, "rules", name))
        del by_degree[name]
    return replace(part, rules=rules.with_degrees(by_degree), by_degree=tuple(by_degree.items()))


def _read_weapons(section: Section, tables: Names) -> Iterator[Weapon]:
    for name, entry in section.named_sections("weapons", ("table", "df", "df_range", "difficulty")):
        table = entry.need("table", tables.find, "", "a column of the sheet")
        df = entry.need("df", times, 1, "a whole number")
        difficulty = entry.get("difficulty", read_difficulty, None)
        yield Weapon(name, table, df, entry.get("df_range", _span, None), difficulty)


def _read_groups(section: Section, locations: LocationTable, drop: bool) -> tuple[Group, ...]:
    """A group may hold others: pairs of left and right, and the groups above it."""
    groups: list[Group] = []
    taken = Names("location", locations.names)
    path = key_path(section.path, "groups")
    written = list(entries(section.raw.get("groups", {}), path, section.faults))
    below = {fold(name) for name, _, _ in written if name not in taken}
    for name, value, place in written:
        below.discard(fold(name))
        if name in taken:
            section.faults.add("a location has this name; give the group another", at=place)
            continue
        known = replace(locations, groups=tuple(groups)).location_names
        members: dict[str, None] = {}
        with section.faults.at(place):
            places = lists.names(value, known)
            if later := [each for each in places if fold(each) in below]:
                raise InputError(f"{quote(later[0])} is a group below this one; move that one up")
            members = dict.fromkeys(each for place in places for each in known.members(place))
        if members or not drop:
            groups.append(Group(name.lower(), tuple(members) or locations.names))
    return tuple(groups)


def _read_armor(section: Section, locations: LocationTable, drop: bool) -> Iterator[Armor]:
    faults, path = section.faults, key_path(section.path, "armor")
    for name, table, place in entries(section.raw.get("armor", {}), path, faults):
        before, points = len(faults.found), []
        if fold(name) == NO_ARMOR:
            faults.add(f"{quote(NO_ARMOR)} means no armor; pick another name", at=place)
        for where, value, inner_place in entries(table, place, faults):
            with faults.at(inner_place):
                found = locations.location_names.find(where)
                points.append((found, whole_number(value, 0, limits.STAT)))
        if len(faults.found) == before or not drop:
            yield Armor(name, tuple(points))


def _read_effects(section: Section, others: Iterable[str] = ()) -> Iterator[Effect]:
    """`others` are the names of those that stand elsewhere."""
    written = dict(section.named_sections("effects", EFFECT_KEYS))
    known = EffectNames([*others, *written])
    for name, entry in written.items():
        if not texts_in(name):
            section.faults.add("a cell with this text is empty; pick another name", at=entry.path)
        elif texts_in(name) != [name]:
            fault = "no cell can hold this name, since a ; parts two effects; define each by itself"
            section.faults.add(fault, at=entry.path)
        elif (same := known.find(name)) != name:
            fault = f"{quote(same)} is there too; spacing and a final full stop are ignored"
            section.faults.add(fault, at=entry.path)
        read = partial(read_effect_value, known)
        keys = {key: entry.get(key, partial(read, key), getattr(Effect, key)) for key in entry.raw}
        yield Effect(name).with_values(keys)


def _read_characters(
    section: Section, part: ClassifiedDesign, drop: bool
) -> Iterator[ClassifiedCharacter]:
    for name, entry in section.named_sections("characters", STATS):
        before, stats = len(section.faults.found), dict[str, Any]()
        for stat in STATS:
            read_stat = partial(part.read_stat, stat)
            if stat in _NEEDED:
                stats[stat] = entry.need(stat, read_stat, 1, _NEEDED[stat])
            else:
                stats[stat] = entry.get(stat, read_stat, getattr(ClassifiedCharacter, stat))
        if fault := part.rules.down_at_fault(stats["down_at"] or 0):
            entry.fault("down_at", fault)
            stats["down_at"] = None
        if len(section.faults.found) == before or not drop:
            yield ClassifiedCharacter(name, **stats)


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
    tune = section.section("tune", TUNE_KEYS)
    locations, weapons = part.locations.location_names, part.weapon_names
    return TuneSettings(
        tune.get("ratings", _span, TuneSettings.ratings),
        tune.get("lock_locations", partial(lists.names_or_none, known=locations), ()),
        tune.get("lock_weapons", partial(lists.names_or_none, known=weapons), ()),
        tune.get("together", partial(_lists, known=locations, members=locations.members), ()),
        tune.get("order", partial(_lists, known=weapons), ()),
        tune.get("location_order", partial(_lists, known=locations), ()),
        tune.get("keep", read_keep, ()),
    )


def write(document: Document, part: ClassifiedDesign) -> None:
    """Only what differs is written, so that the designer's own spellings stay."""
    section, table = as_read(document, "classified", KEYS), inner(document, "classified")
    rules = section.section("rules", switches(ClassifiedRules))
    sound = _read_rules(section, part)
    by_degree = part.rules.degree_defaults()
    values = {name: value for name, value in vars(part.rules).items() if name not in by_degree}
    for name, value in (values | dict(part.by_degree)).items():
        default = None if name in by_degree else getattr(ClassifiedRules, name)
        # A faulty one names a location of the sheet that was replaced.
        if sound.get(name, default) != value or (name in rules.raw and name not in sound):
            put(inner(table, "rules"), name, value)
    # What was left out for another sheet would keep the design from opening with it.
    drop_others(table, "groups", Names("group", (each.name for each in part.locations.groups)))
    drop_others(table, "armor", part.armor_names)
    for stat, names in (("weapon", part.weapon_names), ("armor", part.armor_names)):
        drop_others(section.raw.get("costs", {}), stat, names)
    drop_others(table, "characters", part.character_names)
    drop_others(table, "effects", part.effect_names)
    effects = {each.name: each for each in part.effects}
    for effect in _read_effects(section, effects):
        if effect.name in effects:
            _write_changes(inner(table, "effects", effect.name), effect, effects[effect.name])
    for weapon in _read_weapons(section, part.locations.table_names):
        if weapon.name in part.weapon_names:
            _write_changes(inner(table, "weapons", weapon.name), weapon, part.weapon(weapon.name))
    if _read_tune(section, part).ratings != part.tune.ratings:
        put(inner(table, "tune"), "ratings", _SPAN.format(*part.tune.ratings))
    for each in _read_characters(section, part, drop=False):
        if each.name in part.character_names:
            _write_changes(inner(table, "characters", each.name), each, part.character(each.name))


def _write_changes(table: Document, old: object, new: object) -> None:
    for key, value in vars(new).items():
        if value != getattr(old, key):
            value = _SPAN.format(*value) if key == "df_range" else value
            put(table, key, NOT_GIVEN if value is None else value)
