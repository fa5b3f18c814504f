"""Classified's part of a design."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from sim.classified.rules import ClassifiedRules
from sim.classified.weapons_sheet import WeaponsSheet
from sim.core import limits
from sim.core.errors import InputError
from sim.core.text import Names
from sim.core.values import times, whole_number
from sim.engine.game import Things
from sim.tables.locations import LocationTable
from sim.tables.sheet import Sheet, Source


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
    weapons_sheet: WeaponsSheet | None = field(default=None, compare=False)  # as it was read

    @property
    def locations(self) -> LocationTable:
        return self.sheet.locations

    @property
    def sources(self) -> list[Source]:
        return [each.source for each in (self.sheet, self.weapons_sheet) if each]

    def edited_weapons_sheet(self) -> WeaponsSheet | None:
        dfs = {weapon.name: weapon.df for weapon in self.weapons}
        return self.weapons_sheet.with_dfs(dfs) if self.weapons_sheet else None

    @cached_property
    def weapon_names(self) -> Names:
        return Names("weapon", self._weapons)

    @cached_property
    def _weapons(self) -> dict[str, Weapon]:
        return {weapon.name: weapon for weapon in self.weapons}

    def weapon(self, name: object) -> Weapon:
        return self._weapons[self.weapon_names.find(name)]

    def with_locations(self, locations: LocationTable) -> "ClassifiedDesign":
        return replace(self, sheet=replace(self.sheet, locations=locations))

    def with_switch(self, name: str, value: Any) -> "ClassifiedDesign":
        if name == "die":
            if value not in (self.rules.die, str(self.locations.die)):
                raise InputError(
                    f"the sheet was read for {self.locations.die.words}; another die is given as "
                    f"the design is opened, with --set die={value} or "
                    f"sim.load(set={{'die': {value!r}}})"
                )
            return self
        return replace(self, rules=replace(self.rules, **{name: value}))

    def with_weapons(self, names: Iterable[str], key: str, value: int) -> "ClassifiedDesign":
        changes: dict[str, Any] = {key: value}
        edited = self._weapons | {name: replace(self._weapons[name], **changes) for name in names}
        return replace(self, weapons=tuple(edited.values()))

    def with_ratings(self, names: Iterable[str], key: str, value: int) -> "ClassifiedDesign":
        """With this rating at these locations, in the table `key`."""
        rows = self.locations.rows_in(names)
        return self.with_locations(self.locations.with_rating(rows, key, value))

    def things(self) -> Iterator[Things]:
        yield Things(
            "weapons",
            self.weapon_names,
            Names("key", ["df"]),
            lambda key, value: times(value),
            ClassifiedDesign.with_weapons,
        )
        yield Things(
            "locations",
            self.locations.location_names,
            self.locations.table_names,
            lambda table, value: whole_number(value, 0, limits.STAT),
            ClassifiedDesign.with_ratings,
        )
