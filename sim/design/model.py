"""A design, as immutable records."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from sim.classified.injury import ClassifiedRules
from sim.core import limits
from sim.core.errors import InputError, at
from sim.core.text import Names
from sim.core.values import whole_number
from sim.design.switches import SWITCHES, Settings, read_df, read_settings
from sim.engine import axes
from sim.hero.character import Character
from sim.hero.rules import EDITIONS, HeroRules, label
from sim.tables.locations import LocationTable
from sim.tables.sheet import Sheet

SYSTEMS = ("classified", "hero")


@dataclass(frozen=True)
class Weapon:
    name: str
    table: str
    df: int
    df_range: tuple[int, int] | None = None


@dataclass(frozen=True)
class TuneSettings:
    ratings: tuple[int, int] = (1, 9)
    lock_locations: tuple[str, ...] = ()
    lock_weapons: tuple[str, ...] = ()
    together: tuple[tuple[str, ...], ...] = ()
    order: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True)
class ClassifiedDesign:
    sheet: Sheet
    rules: ClassifiedRules = field(default_factory=ClassifiedRules)
    toughness: tuple[int, ...] = tuple(range(2, 9))
    cool: tuple[int, ...] = tuple(range(5))
    weapons: tuple[Weapon, ...] = ()
    tune: TuneSettings = field(default_factory=TuneSettings)

    @property
    def locations(self) -> LocationTable:
        return self.sheet.locations

    @cached_property
    def weapon_names(self) -> Names:
        return Names("weapon", (weapon.name for weapon in self.weapons))

    @cached_property
    def _weapons(self) -> dict[str, Weapon]:
        return {weapon.name: weapon for weapon in self.weapons}

    def weapon(self, name: object) -> Weapon:
        return self._weapons[self.weapon_names.find(name)]

    def with_locations(self, table: LocationTable) -> "ClassifiedDesign":
        return replace(self, sheet=replace(self.sheet, locations=table))

    def with_rules(self, values: Mapping[str, Any]) -> "ClassifiedDesign":
        values = dict(values)
        if "never_down" in values:
            with at("never_down"):
                values["never_down"] = axes.names_or_none(
                    values["never_down"], self.locations.location_names
                )
        return replace(self, rules=replace(self.rules, **values))


@dataclass(frozen=True)
class HeroDesign:
    edition: str = "classic"
    rules: HeroRules = field(default_factory=HeroRules)  # the edition's, with [hero.rules]
    characters: tuple[Character, ...] = ()

    @cached_property
    def character_names(self) -> Names:
        return Names("character", (character.name for character in self.characters))

    @cached_property
    def _characters(self) -> dict[str, Character]:
        return {character.name: character for character in self.characters}

    def character(self, name: object) -> Character:
        return self._characters[self.character_names.find(name)]


@dataclass(frozen=True)
class Goal:
    """A sweep with bounds."""

    name: str
    system: str
    metric: str
    axes: tuple[tuple[str, Any], ...]  # the sweep's keywords
    min: float | None = None
    max: float | None = None
    over: str = "each"
    versus: str | None = None


@dataclass(frozen=True, repr=False)
class Design:
    """A designer's rules, weapons, characters and goals. Get one from `sim.load`.

    It never changes: the `with_` methods return an edited copy.
    """

    name: str
    note: str = ""
    classified: ClassifiedDesign | None = None
    hero: HeroDesign | None = None
    goals: tuple[Goal, ...] = ()
    hero_settings: tuple[tuple[str, Any], ...] = ()  # from `--set`: they apply to every edition
    left_out: tuple[str, ...] = ()  # why parts of the file don't fit a sheet given in its place
    path: Path | None = field(default=None, compare=False)
    text: str = field(default="", compare=False)  # the file, so that saving keeps its comments

    def __repr__(self) -> str:
        return f"<Design {self.name!r}>"

    @property
    def weapons(self) -> dict[str, int]:
        """Each weapon's DF."""
        return {each.name: each.df for each in self.classified.weapons} if self.classified else {}

    @property
    def ratings(self) -> dict[str, dict[str, int]]:
        """Each table's rating at each location; the highest, where its rows differ."""
        if self.classified is None:
            return {}
        locations = self.classified.locations
        columns = {table: locations.ratings(table) for table in locations.tables}
        return {
            table: {place: int(column[locations.rows_at(place)].max()) for place in locations.names}
            for table, column in columns.items()
        }

    def with_rating(self, location: str, table: str, rating: int) -> "Design":
        """A copy in which every row of this location has this rating."""
        part = classified_part(self)
        rows = part.locations.rows_at(part.locations.location_names.find(location))
        with at("rating"):
            rating = whole_number(rating, 0, limits.STAT)
        edited = part.locations.with_rating(rows, part.locations.table_names.find(table), rating)
        return replace(self, classified=part.with_locations(edited))

    def with_df(self, weapon: str, df: int) -> "Design":
        part = classified_part(self)
        with at("df"):
            df = read_df(df)
        old = part.weapon(weapon)
        weapons = tuple(replace(old, df=df) if each is old else each for each in part.weapons)
        return replace(self, classified=replace(part, weapons=weapons))

    def with_switch(self, switch: str, value: object) -> "Design":
        """A copy with one rule switch changed, as `--set` changes it."""
        return with_settings(self, {switch: value})


def with_settings(design: Design, settings: Settings | None) -> Design:
    values = read_settings(settings)
    hero = {key: values.pop(key) for key in list(values) if SWITCHES[key].system == "hero"}
    if hero:
        design = replace(design, hero_settings=tuple((dict(design.hero_settings) | hero).items()))
    if values:
        part = classified_part(design)
        with at("set"):
            if values.get("die", part.rules.die) != part.rules.die:
                raise InputError(
                    f"die: the sheet was read for a d{part.rules.die}; "
                    "give the die to sim.load, as in set={'die': 20}"
                )
            design = replace(design, classified=part.with_rules(values))
    return design


def classified_part(design: Design) -> ClassifiedDesign:
    if design.classified is None:
        raise InputError("the design has no [classified] section; add one, or give a --sheet")
    return design.classified


def hero_part(design: Design) -> HeroDesign:
    """HERO needs nothing from a design, so one without the section gets the classic edition."""
    return design.hero or HeroDesign()


def hero_editions(design: Design, edition: object = None) -> dict[str, HeroRules]:
    """The rules of each edition asked for, by the label that its rows carry."""
    part = hero_part(design)
    if edition is None:
        chosen = {part.edition: part.rules}
    else:
        chosen = {name: EDITIONS[name] for name in axes.names(edition, Names("edition", EDITIONS))}
    settled = {name: replace(rules, **dict(design.hero_settings)) for name, rules in chosen.items()}
    return {label(name, rules): rules for name, rules in settled.items()}
