"""The Classified section."""

import re
from collections.abc import Iterator
from typing import Any

from sim.classified.injury import degree_words
from sim.classified.narrate import meaning
from sim.classified.rules import ClassifiedRules
from sim.classified.section import ClassifiedDesign
from sim.core.errors import InputError
from sim.core.text import listing
from sim.design.model import Design
from sim.report import hits, play_aid, protection
from sim.report.commands import Commands
from sim.report.coverage import MOST_TABLES, MOST_WEAPONS, Coverage
from sim.report.parts import Block, Bullets, Text
from sim.report.scene_curves import against_cool, against_enemies
from sim.report.scenes import scene_blocks
from sim.report.survival import survival_blocks

_NAMES = {
    "rating": "rating is the location's",
    "df": "df is the weapon's Damage Factor (DF) after Cool",
    "weapon_df": "weapon_df is the weapon's Damage Factor (DF) before Cool",
    "cool": "cool is the Cool spent on the hit",
    "armor": "armor is the points worn there",
    "toughness": "toughness is the target's",
}


def classified_blocks(
    design: Design, sampling: dict[str, Any], commands: Commands
) -> Iterator[Block]:
    covered = Coverage(design)
    yield from hit_rules(covered.part)
    if any(covered.rules.stacking):
        yield Text("Stacking counts in survival and in scenes, and not in the figures for one hit.")
    if covered.part.armor:
        yield Text("Outside the figures for armor and for scenes, the target wears no armor.")
    yield from _left_out(covered)
    yield hits.degrees(covered)
    if covered.dfs:
        yield hits.heatmaps(covered)
    yield from play_aid.in_report(covered.part, commands)
    yield from _unless_refused("Cool", protection.cool_blocks(covered))
    yield from _unless_refused("Armor", protection.armor_blocks(covered))
    yield from _unless_refused("Survival", survival_blocks(covered))
    yield from _unless_refused("Scenes", scene_blocks(design, "classified", sampling))
    yield from _unless_refused("More enemies", against_enemies(design, "classified", sampling))
    yield from _unless_refused("Cool in scenes", against_cool(design, sampling))


def hit_rules(part: ClassifiedDesign) -> Iterator[Block]:
    rules = part.rules
    if rules.damage == ClassifiedRules.damage and not part.armor:
        damage = "Its rating × the weapon's Damage Factor (DF) is the damage, and damage"
    else:
        formula = rules.damage_formula
        names = listing(words for name, words in _NAMES.items() if name in formula.names)
        damage = f"The damage is {formula.words()}, rounded down and at least 0"
        damage += f", where {names}. Damage" if names else ". Damage"
    yield Text(
        f"A hit rolls a location on {part.locations.die.words}. {damage} against Toughness gives "
        "a degree of injury (DI):"
    )
    meanings = [meaning(rules, degree) for degree in range(rules.top + 1)]
    if not {"blunt", "lethal"} <= {*part.locations.tables}:  # the last speaks of those tables
        meanings[-1] = re.sub(";.*", ".", meanings[-1])
    yield Bullets(meanings)
    if any(rules.stacking):
        yield Text(f"Injuries stack: {_stacking_words(rules)}.")


def _left_out(covered: Coverage) -> Iterator[Block]:
    part = covered.part
    for things, most, noun in (
        (part.weapons, MOST_WEAPONS, "weapons"),
        (part.locations.tables, MOST_TABLES, "tables"),
        (part.toughness, len(covered.toughnesses), "values of Toughness"),
        (covered.used_dfs, len(covered.dfs), "DFs"),
    ):
        if len(things) > most:
            yield Text(
                f"The figures show {most} of the {len(things):,} {noun}; the lists and the "
                "printable grid have them all.",
                aside=True,
            )
    if lacking := [df for df in covered.wanted_dfs if df not in covered.used_dfs]:
        yield Text(
            f"The figures by DF leave out DF {listing(lacking)}, where the damage formula has no "
            "answer for some hit.",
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


def _unless_refused(topic: str, blocks: Iterator[Block]) -> list[Block]:
    """These ask about amounts of Cool that the design may never spend, so a fault isn't fatal."""
    try:
        return list(blocks)
    except InputError as error:
        return [Text(f"These figures can't be worked out: {error}.", f"{topic}.", aside=True)]
