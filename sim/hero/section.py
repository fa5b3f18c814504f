"""HERO's part of a design."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from sim.core.errors import InputError
from sim.core.text import Names, printable
from sim.engine.game import Things
from sim.hero.attack_text import parse_attack
from sim.hero.character import STATS, Character, read_stat
from sim.hero.rules import EDITIONS, Edition, HeroRules


@dataclass(frozen=True)
class HeroDesign:
    edition: str = "classic"
    rules: HeroRules = field(default_factory=HeroRules)  # the edition's, with [hero.rules]
    characters: tuple[Character, ...] = ()
    overrides: tuple[tuple[str, Any], ...] = ()  # switches for every edition, sorted
    stand_in: bool = False  # for a design with no HERO in it, so it holds only overrides

    def __bool__(self) -> bool:
        """Whether the design has HERO in it."""
        return not self.stand_in

    def played(self, name: str | None = None) -> Edition:
        """The design's own edition, or a named one, which comes without [hero.rules]."""
        rules = self.rules if name is None else EDITIONS[name]
        return Edition(name or self.edition, replace(rules, **dict(self.overrides)))

    @cached_property
    def character_names(self) -> Names:
        return Names("character", self._characters)

    @cached_property
    def _characters(self) -> dict[str, Character]:
        return {character.name: character for character in self.characters}

    def character(self, name: object) -> Character:
        return self._characters[self.character_names.find(name)]

    def with_switch(self, name: str, value: Any) -> "HeroDesign":
        overrides = dict(self.overrides) | {name: value}
        return replace(self, overrides=tuple(sorted(overrides.items())))

    def with_stats(self, names: Iterable[str], key: str, value: Any) -> "HeroDesign":
        edited = self._characters | {
            name: self.character(name).with_stat(key, value) for name in names
        }
        return replace(self, characters=tuple(edited.values()))

    def things(self) -> Iterator[Things]:
        yield Things(
            "characters",
            self.character_names,
            Names("stat", ("attack", "dc", *STATS)),
            lambda stat, value: parse_attack(value) if stat == "attack" else read_stat(stat, value),
            HeroDesign.with_stats,
        )

    def check(self) -> None:
        for each in self.characters:
            for stat, fault in each.faults().items():
                path = printable(f"{each.name}.{stat}")
                raise InputError(f"{path} {fault}; it is {getattr(each, stat)}, so lower it first")
