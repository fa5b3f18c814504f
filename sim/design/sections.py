"""The sections of a design file, format 1. Each reader notes its faults and carries on."""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import partial
from typing import Any

from sim.classified.injury import FIGURES as CLASSIFIED_FIGURES
from sim.core import limits
from sim.core.errors import Faults, InputError
from sim.core.text import Names, find, fold, quote, tidy
from sim.core.toml import Section
from sim.core.values import chance, decimal_number, is_percent, whole_number, words
from sim.design.cells import BOUNDS, CLASSIFIED_AXES, HERO_AXES, goal_cells, number_axis
from sim.design.model import (
    SYSTEMS,
    ClassifiedDesign,
    Design,
    Goal,
    HeroDesign,
    TuneSettings,
    Weapon,
)
from sim.design.switches import SWITCHES, read_df, switches_of
from sim.engine import axes
from sim.engine.estimates import is_chance
from sim.hero.attack import Attack, parse_attack
from sim.hero.character import Character
from sim.hero.damage import FIGURES as HERO_FIGURES
from sim.hero.rules import EDITIONS
from sim.tables import Sheet

CLASSIFIED_KEYS = ("sheet", "tables", "toughness", "cool", "rules", "weapons", "tune")
HERO_KEYS = ("edition", "rules", "characters")
_STATS = [field.name for field in fields(Character) if field.name not in ("name", "attack")]
_GOAL_KEYS = ("name", "system", "metric", "min", "max", "over")
_GOAL_AXES = {"classified": (*CLASSIFIED_AXES, "versus"), "hero": HERO_AXES}
_METRICS = {"classified": CLASSIFIED_FIGURES, "hero": HERO_FIGURES}


def read_rules(section: Section, system: str) -> dict[str, Any]:
    rules = section.section("rules", switches_of(system))
    values = {key: rules.get(key, SWITCHES[key].read, None) for key in rules.raw}
    return {key: value for key, value in values.items() if value is not None}


def read_classified(
    section: Section, sheet: Sheet, rules: dict[str, Any], drop_misfits: bool
) -> ClassifiedDesign:
    """A faulty weapon is kept unless `drop_misfits`, so that its goals aren't blamed as well."""
    part = ClassifiedDesign(sheet)
    for key, value in rules.items():
        with section.faults.at(f"{section.path}.rules"):
            part = part.with_rules({key: value})
    weapons = []
    for name, entry in section.named_sections("weapons", ("table", "df", "df_range")):
        table = entry.need("table", sheet.locations.table_names.find, "", "a column of the sheet")
        df = entry.need("df", read_df, 1, "a whole number")
        if table or not drop_misfits:
            weapons.append(Weapon(name, table, df, entry.get("df_range", _span, None)))
    part = replace(
        part,
        toughness=section.get("toughness", partial(number_axis, "toughness"), part.toughness),
        cool=section.get("cool", partial(number_axis, "cool"), part.cool),
        weapons=tuple(weapons),
    )
    return replace(part, tune=_read_tune(section, part))


def _span(value: object) -> tuple[int, int]:
    """Reads "2-4" and [2, 4]."""
    if isinstance(value, list) and len(value) == 2:
        value = "-".join(str(read_df(end)) for end in value)
    if isinstance(value, str):
        value = value.lower().replace("×", "").replace("x", "")
    found = axes.number_range(value, 0, limits.STAT)
    if found.step != 1:
        raise InputError(f'expected a range without a step, such as "2-4", not {quote(value)}')
    return found[0], found[-1]


def _groups(value: object, known: Names) -> tuple[tuple[str, ...], ...]:
    if not isinstance(value, list) or not all(isinstance(group, list) for group in value):
        raise InputError(f'expected lists of names, as in [["a", "b"]], not {quote(value)}')
    faults, groups = Faults(), []
    for group in value:
        with faults.at():
            groups.append(axes.names(group, known))
            if len(groups[-1]) < max(len(group), 2):
                raise InputError(f"{quote(group)} must list two or more names, each once")
    faults.raise_any()
    return tuple(groups)


def _read_tune(section: Section, part: ClassifiedDesign) -> TuneSettings:
    tune = section.section("tune", [field.name for field in fields(TuneSettings)])
    locations, weapons = part.locations.location_names, part.weapon_names
    return TuneSettings(
        tune.get("ratings", _span, TuneSettings.ratings),
        tune.get("lock_locations", partial(axes.names_or_none, known=locations), ()),
        tune.get("lock_weapons", partial(axes.names_or_none, known=weapons), ()),
        tune.get("together", partial(_groups, known=locations), ()),
        tune.get("order", partial(_groups, known=weapons), ()),
    )


def read_hero(section: Section) -> HeroDesign:
    edition = section.get("edition", Names("edition", EDITIONS).find, HeroDesign.edition)
    characters = section.named_sections("characters", ("attack", *_STATS))
    return HeroDesign(
        edition,
        replace(EDITIONS[edition], **read_rules(section, "hero")),
        tuple(_read_character(name, entry) for name, entry in characters),
    )


def _read_character(name: str, entry: Section) -> Character:
    attack = entry.need("attack", parse_attack, Attack(1), 'an attack such as "12d6"')
    stats = {}
    for stat in _STATS:
        least, most = BOUNDS[stat]
        read = partial(whole_number, least=least, most=most)
        optional = stat in ("rpd", "red")
        stats[stat] = (
            entry.get(stat, read, 0) if optional else entry.need(stat, read, most, "a whole number")
        )
    for total in ("pd", "ed"):
        if stats[f"r{total}"] > stats[total]:
            entry.fault(f"r{total}", f"is part of {total}, so it can't be above {stats[total]}")
    return Character(name, attack, **stats)


def read_goals(raw: object, design: Design, faults: Faults) -> tuple[Goal, ...]:
    """The goals that have no fault."""
    if not isinstance(raw, list):
        faults.add("goals: expected a list of goals, each under its own [[goals]] line")
        return ()
    goals, names = [], set()
    for number, entry in enumerate(raw, start=1):
        before = len(faults.found)
        goal = _read_goal(entry, f"goals[{number}]", design, faults)
        if goal.name and fold(goal.name) in names:
            faults.add(f"goals[{number}].name: an earlier goal has this name")
        names.add(fold(goal.name))
        if len(faults.found) == before:
            goals.append(goal)
        elif goal.name:
            hint = f" (in the goal {quote(goal.name)})"
            faults.found[before:] = [fault + hint for fault in faults.found[before:]]
    return tuple(goals)


def _read_goal(raw: object, path: str, design: Design, faults: Faults) -> Goal:
    entry = Section(raw, path, (*_GOAL_KEYS, *_GOAL_AXES["classified"], *HERO_AXES), faults)
    name = entry.need("name", _goal_name, "", "what the goal means, in quotes")
    system = entry.get("system", partial(find, known=SYSTEMS, kind="system"), "")
    if not system and "system" in entry.raw:
        return Goal(name, "", "", ())
    system = system or "classified"
    for key in entry.raw:
        if key not in (*_GOAL_KEYS, *_GOAL_AXES[system]):
            other = "hero" if system == "classified" else "classified"
            entry.fault(key, f'is not for a {system} goal; it needs system = "{other}"')
    metric = entry.need("metric", Names("metric", _METRICS[system]).find, "", "a sweep's figure")
    read_bound = _bound_reader(metric, difference="versus" in entry.raw)
    goal = Goal(
        name,
        system,
        metric,
        tuple(
            (key, tuple(value) if isinstance(value, list) else value)
            for key, value in entry.raw.items()
            if key in _GOAL_AXES[system] and key != "versus"
        ),
        entry.get("min", read_bound, None),
        entry.get("max", read_bound, None),
        entry.get("over", partial(find, known=("each", "average"), kind="value"), "each"),
    )
    if entry.is_table and not {"min", "max"} & set(entry.raw):
        faults.add(f"{path}: has no bound; give min, max or both")
    if goal.min is not None and goal.max is not None and goal.min > goal.max:
        entry.fault("min", "is above max, so nothing could meet it")
    if system == "classified" and design.classified is None:
        faults.add(f"{path}: is a Classified goal, but the design has no [classified] section")
        return goal
    try:
        goal_cells(design, goal)
    except InputError as error:
        for fault in error.faults:
            faults.add(f"{path}{'.' if fault.split(':')[0] in _GOAL_AXES[system] else ': '}{fault}")
    if design.classified is not None and system == "classified":
        versus = entry.get("versus", design.classified.locations.location_names.find, None)
        goal = replace(goal, versus=versus)
    return goal


def _goal_name(value: object) -> str:
    if not (name := tidy(words(value))):
        raise InputError("can't be empty")
    return name


def _bound_reader(metric: str, difference: bool) -> Callable[[object], float]:
    def read(value: object) -> float:
        if is_chance(metric):
            return chance(value, least=-1 if difference else 0)
        if metric and is_percent(value):
            raise InputError(f"{metric} is not a chance; give a plain number, not {quote(value)}")
        return float(decimal_number(value))

    return read
