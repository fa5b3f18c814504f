"""Classified's part of a design."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from sim.classified.character import NO_ARMOR, SCENE_POLICIES, STATS, Armor, ClassifiedCharacter
from sim.classified.effect import EFFECT_KEYS, Effect, EffectNames, read_effect_value
from sim.classified.effect_columns import SheetEffects, effect_columns
from sim.classified.rules import DURATIONS, ClassifiedRules, read_degree
from sim.core import limits
from sim.core.errors import Fault, Faults, InputError
from sim.core.text import Names, find, printable
from sim.core.values import times, whole_number
from sim.engine import lists
from sim.engine.arrays import Bools, Ints
from sim.engine.costs import Cost
from sim.engine.game import Things
from sim.engine.risks import Risk
from sim.engine.sides import Scene
from sim.tables.lists.entries import Lists
from sim.tables.locations import LocationTable
from sim.tables.sheet import Sheet, Source


@dataclass(frozen=True)
class Weapon:
    name: str
    table: str
    df: int
    df_range: tuple[int, int] | None = None
    difficulty: int | None = None  # to hit against, in place of the target's skill


def read_difficulty(value: object) -> int:
    return whole_number(value, 0, limits.STAT)


KEEP = ("pairs", "rank", "distinct")


def read_keep(value: object) -> tuple[str, ...]:
    words = lists.names_or_none(value, Names("thing to keep", (*KEEP, "all", "none")))
    if "none" in words and len(words) > 1:
        raise InputError('"none" can\'t stand beside other words; give it alone, or leave it out')
    return tuple(kind for kind in KEEP if kind in words or "all" in words)


@dataclass(frozen=True)
class TuneSettings:
    ratings: tuple[int, int] = (1, 9)
    lock_locations: tuple[str, ...] = ()
    lock_weapons: tuple[str, ...] = ()
    together: tuple[tuple[str, ...], ...] = ()
    order: tuple[tuple[str, ...], ...] = ()
    location_order: tuple[tuple[str, ...], ...] = ()
    keep: tuple[str, ...] = ()


@dataclass(frozen=True)
class ClassifiedDesign:
    sheet: Sheet
    rules: ClassifiedRules = field(default_factory=ClassifiedRules)
    toughness: tuple[int, ...] = tuple(range(2, 9))
    cool: tuple[int, ...] = tuple(range(5))
    weapons: tuple[Weapon, ...] = ()
    tune: TuneSettings = field(default_factory=TuneSettings)
    lists: Lists = field(default_factory=dict, compare=False)  # on tabs, as they were read
    armor: tuple[Armor, ...] = ()
    characters: tuple[ClassifiedCharacter, ...] = ()
    scenes: tuple[Scene, ...] = ()
    # Those switches that were given, of the ones whose defaults follow the thresholds.
    by_degree: tuple[tuple[str, Any], ...] = field(default=(), compare=False)
    effects: tuple[Effect, ...] = ()
    effects_in_file: bool = field(default=False, compare=False)  # or their heading, at least
    costs: tuple[Cost, ...] = ()
    risks: tuple[Risk, ...] = ()  # in place of the usual ones
    # The degree that puts a target down whatever its effects. None leaves that to them.
    firm_down_at: int | None = field(init=False)

    def __post_init__(self) -> None:
        holds = not self.effects or "down_at" in dict(self.by_degree)
        object.__setattr__(self, "firm_down_at", self.rules.down_at if holds else None)

    @property
    def locations(self) -> LocationTable:
        return self.sheet.locations

    @property
    def sources(self) -> list[Source]:
        return [self.sheet.source, *(each.source for each in self.lists.values())]

    @cached_property
    def weapon_names(self) -> Names:
        return Names("weapon", self._weapons)

    @cached_property
    def _weapons(self) -> dict[str, Weapon]:
        return {weapon.name: weapon for weapon in self.weapons}

    def weapon(self, name: object) -> Weapon:
        return self._weapons[self.weapon_names.find(name)]

    @cached_property
    def armor_names(self) -> Names:
        return Names("armor", [NO_ARMOR, *(armor.name for armor in self.armor)])

    @cached_property
    def _armor_points(self) -> dict[str, Ints]:
        return {each.name: each.by_row(self.locations) for each in (Armor(NO_ARMOR), *self.armor)}

    def armor_points(self, name: str) -> Ints:
        """At each row."""
        return self._armor_points[name]

    @cached_property
    def effect_names(self) -> EffectNames:
        return EffectNames(effect.name for effect in self.effects)

    @property
    def played_texts(self) -> list[int]:
        """Those of the sheet's columns of text that figures rest on."""
        return [column.place for column in effect_columns(self.locations) if self.effects]

    @cached_property
    def sheet_effects(self) -> SheetEffects:
        return SheetEffects.of(self.locations, self.effects, self.rules.top)

    def is_at(self, places: Iterable[str]) -> Bools:
        """Whether each row is at one of these locations or groups."""
        found = np.zeros(len(self.locations.rows), dtype=np.bool_)
        found[self.locations.rows_in(places)] = True
        return found

    @cached_property
    def character_names(self) -> Names:
        return Names("character", self._characters)

    @cached_property
    def _characters(self) -> dict[str, ClassifiedCharacter]:
        return {character.name: character for character in self.characters}

    def character(self, name: object) -> ClassifiedCharacter:
        return self._characters[self.character_names.find(name)]

    @property
    def stat_choices(self) -> dict[str, Sequence[str]]:
        return {
            "weapon": self.weapon_names.known,
            "armor": self.armor_names.known,
            "policy": SCENE_POLICIES,
        }

    def read_stat(self, stat: str, value: object) -> Any:
        """One of a character's."""
        if stat in ("weapon", "armor"):
            return (self.weapon_names if stat == "weapon" else self.armor_names).find(value)
        if stat == "policy":
            if isinstance(value, str) and value.strip().lower() == "planned":
                fault = Fault("planned is only for ").ending("`survive`", "survival")
                raise InputError(fault.advising("; ", "use steady, clutch or wary"))
            return find(value, SCENE_POLICIES, "policy")
        if stat == "down_at":
            return read_degree(value)
        return whole_number(value, *((0, limits.COOL) if stat == "cool" else (1, limits.STAT)))

    def with_locations(self, locations: LocationTable) -> "ClassifiedDesign":
        return replace(self, sheet=replace(self.sheet, locations=locations))

    def with_switch(self, name: str, value: Any) -> "ClassifiedDesign":
        if name == "die":
            if value not in (self.rules.die, str(self.locations.die)):
                fault = Fault(f"the sheet was read for {self.locations.die.words}; another die ")
                flags = f"--set die={value} or sim.load(set={{'die': {value!r}}})"
                how = f"is given as the design is opened, with {flags}"
                raise InputError(fault.ending(how, "needs a sheet of its own"))
            return self
        rules, given, characters = self.rules, dict(self.by_degree), self.characters
        if name in rules.degree_defaults():
            given[name] = value
        else:
            rules = replace(rules, **{name: value})
        # With fewer degrees, whoever went down at one that is gone goes down at the top one.
        gone = range(rules.top + 1, self.rules.top + 1)
        if given.get("down_at") in gone:
            given["down_at"] = rules.top
        characters = tuple(
            replace(each, down_at=rules.top) if each.down_at in gone else each
            for each in characters
        )
        rules = rules.with_degrees(given)
        return replace(self, rules=rules, by_degree=tuple(given.items()), characters=characters)

    def with_weapons(self, names: Iterable[str], key: str, value: int) -> "ClassifiedDesign":
        changes: dict[str, Any] = {key: value}
        edited = self._weapons | {name: replace(self._weapons[name], **changes) for name in names}
        return replace(self, weapons=tuple(edited.values()))

    def with_stats(self, names: Iterable[str], key: str, value: Any) -> "ClassifiedDesign":
        edited = {name: replace(self._characters[name], **{key: value}) for name in names}
        return replace(self, characters=tuple((self._characters | edited).values()))

    def with_effects(self, names: Iterable[str], key: str, value: Any) -> "ClassifiedDesign":
        by_name = {effect.name: effect for effect in self.effects}
        edited = {name: by_name[name].with_values({key: value}) for name in names}
        return replace(self, effects=tuple((by_name | edited).values()))

    def with_ratings(self, names: Iterable[str], key: str, value: int) -> "ClassifiedDesign":
        """With this rating at these locations, in the table `key`."""
        rows = self.locations.rows_in(names)
        return self.with_locations(self.locations.with_rating(rows, key, value))

    def things(self) -> Iterator[Things]:
        yield Things(
            "weapons",
            self.weapon_names,
            Names("key", ["df", "difficulty"]),
            lambda key, value: times(value) if key == "df" else read_difficulty(value),
            ClassifiedDesign.with_weapons,
        )
        yield Things(
            "locations",
            self.locations.location_names,
            self.locations.table_names,
            lambda table, value: whole_number(value, 0, limits.STAT),
            ClassifiedDesign.with_ratings,
        )
        yield Things(
            "characters",
            self.character_names,
            Names("stat", STATS),
            self.read_stat,
            ClassifiedDesign.with_stats,
            self.stat_choices,
            steps={"down_at": lambda who, steps: (who.down_at or self.rules.down_at) + steps},
        )
        yield Things(
            "effects",
            self.effect_names,
            Names("key", EFFECT_KEYS),
            partial(read_effect_value, self.effect_names),
            ClassifiedDesign.with_effects,
            {"down": (False, True), "lasts": DURATIONS},
        )

    def check(self) -> None:
        faults = Faults()
        for name, fault in self.rules.faults():
            faults.add(f"{name}: {fault}")
        for each in self.characters:
            if fault := self.rules.down_at_fault(each.down_at or 0):
                name = printable(each.name)
                on_page = f"the degree that puts {name} down {fault}"
                faults.add(Fault(f"{name}.down_at: {fault}", on_page=on_page))
        faults.raise_any()
