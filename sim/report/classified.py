"""The Classified section."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from sim.classified.injury import degree_words
from sim.classified.narrate import meaning
from sim.classified.rules import ClassifiedRules
from sim.core.errors import InputError
from sim.core.text import listing
from sim.design.model import Design
from sim.report import hits, protection
from sim.report.coverage import MOST_STEPS, MOST_TABLES, MOST_WEAPONS, Coverage
from sim.report.parts import Block, Bullets, Text
from sim.report.play_aid import play_aids
from sim.report.scenes import classified_scenes
from sim.report.survival import survival_blocks

_NAMES = {
    "rating": "rating is the location's",
    "df": "df is the weapon's Damage Factor (DF) after Cool",
    "weapon_df": "weapon_df is the weapon's Damage Factor (DF) before Cool",
    "cool": "cool is the Cool spent on the hit",
    "armor": "armor is the points worn there",
    "toughness": "toughness is the target's",
}


class ClassifiedSection:
    def __init__(self, design: Design, method: dict[str, Any]) -> None:
        self.covered = Coverage(design, method)

    def blocks(self) -> Iterator[Block]:
        covered = self.covered
        yield from self._rules()
        yield from self._left_out()
        yield hits.degrees(covered)
        if covered.dfs:
            yield hits.heatmaps(covered)
            yield from play_aids(covered)
        for topic, blocks in (
            ("Cool", protection.cool_blocks),
            ("Armor", protection.armor_blocks),
            ("Survival", survival_blocks),
            ("Scenes", classified_scenes),
        ):
            yield from _unless_refused(topic, partial(blocks, covered))

    def _rules(self) -> Iterator[Block]:
        part, rules = self.covered.part, self.covered.rules
        if self.covered.usual_damage and not part.armor:
            damage = "Its rating × the weapon's Damage Factor (DF) is the damage, and damage"
        else:
            formula = rules.damage_formula
            names = listing(words for name, words in _NAMES.items() if name in formula.names)
            damage = f"The damage is {formula.words()}, rounded down and at least 0"
            damage += f", where {names}. Damage" if names else ". Damage"
        yield Text(
            f"A hit rolls a location. {damage} against Toughness gives a degree of injury (DI):"
        )
        degrees = range(rules.top + 1)
        yield Bullets([meaning(rules, n) for n in degrees])
        if any(rules.stacking):
            yield Text(
                f"Injuries stack: {_stacking_words(rules)}. That counts in survival and in scenes, "
                "and not in the figures for one hit."
            )
        if part.armor:
            yield Text("Outside the figures for armor and for scenes, the target wears no armor.")

    def _left_out(self) -> Iterator[Block]:
        covered, part = self.covered, self.covered.part
        for things, most, noun in (
            (part.weapons, MOST_WEAPONS, "weapons"),
            (part.locations.tables, MOST_TABLES, "tables"),
            (part.toughness, MOST_STEPS, "values of Toughness"),
            (covered.used_dfs, MOST_STEPS, "DFs; the printable grids have them all"),
        ):
            if len(things) > most:
                yield Text(f"The figures show {most} of the {len(things):,} {noun}.", aside=True)
        if lacking := [df for df in covered.wanted_dfs if df not in covered.used_dfs]:
            yield Text(
                f"The figures by DF and the printable grid leave out DF {listing(lacking)}, "
                "where the damage formula has no answer for some hit.",
                aside=True,
            )


def _stacking_words(rules: ClassifiedRules) -> str:
    return listing(
        f"every {_ordinal(nth) + ' ' if nth > 1 else ''}{degree}DI counts as "
        + degree_words(degree + 1)
        for degree, nth in enumerate(rules.stacking, start=1)
        if nth
    )


def _ordinal(number: int) -> str:
    endings = {} if number // 10 % 10 == 1 else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def _unless_refused(topic: str, blocks: Callable[[], Iterable[Block]]) -> list[Block]:
    """These ask about amounts of Cool that the design may never spend, so a fault isn't fatal."""
    try:
        return list(blocks())
    except InputError as error:
        return [Text(f"These figures can't be worked out: {error}.", f"{topic}.", aside=True)]
