"""The Classified section."""

from collections.abc import Iterator
from typing import Any

from sim.classified.injury import degree_words
from sim.classified.narrate import meaning
from sim.classified.rules import ClassifiedRules
from sim.classified.section import ClassifiedDesign
from sim.core.text import listing
from sim.design.model import Design
from sim.report import effects, play_aid
from sim.report.commands import Commands
from sim.report.parts import Bullets, PageBlock, Text, exhibits
from sim.views.suited import MOST_TABLES, MOST_WEAPONS, Suited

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
) -> Iterator[PageBlock]:
    suited = Suited(design)
    yield from hit_rules(suited.part)
    yield from effects.unplayed(suited.part, commands)
    if any(suited.part.rules.stacking):
        yield Text("Stacking counts in survival and in scenes, and not in the figures for one hit.")
    if suited.part.armor:
        yield Text("Outside the figures for armor and for scenes, the target wears no armor.")
    yield from _left_out(suited)
    yield from exhibits(suited, "classified", sampling, lambda question: question.name == "sweep")
    yield from play_aid.in_report(suited, commands)
    yield from effects.tables(suited)
    yield from exhibits(suited, "classified", sampling, lambda question: question.name != "sweep")


def hit_rules(part: ClassifiedDesign) -> Iterator[PageBlock]:
    rules = part.rules
    if rules.damage == ClassifiedRules.damage and not part.armor:
        damage = "Its rating × the weapon's Damage Factor (DF) is the damage, and damage"
    else:
        formula = rules.damage_formula
        names = listing(words for name, words in _NAMES.items() if name in formula.names)
        damage = f"The damage is {formula.words()}, rounded down and at least 0"
        damage += f", where {names}. Damage" if names else ". Damage"
    by_sheet = ". The sheet gives each degree's effects by location. Where its cell is empty"
    yield Text(
        f"A hit rolls a location on {part.locations.die.words}. {damage} against Toughness gives "
        f"a degree of injury (DI){by_sheet if part.effects else ''}:"
    )
    posts_tables = {"blunt", "lethal"} <= {*part.locations.tables}
    yield Bullets([meaning(part, degree, posts_tables) for degree in range(rules.top + 1)])
    if any(rules.stacking):
        yield Text(f"Injuries stack: {_stacking_words(rules)}.")


def _left_out(suited: Suited) -> Iterator[PageBlock]:
    part, dfs = suited.part, suited.workable(suited.wanted_dfs)
    for things, most, noun in (
        (part.weapons, MOST_WEAPONS, "weapons"),
        (part.locations.tables, MOST_TABLES, "tables"),
        (part.toughness, len(suited.toughnesses), "values of Toughness"),
        (dfs, len(suited.dfs), "DFs"),
    ):
        if len(things) > most:
            yield Text(
                f"The figures show {most} of the {len(things):,} {noun}; the lists and the "
                "printable grid have them all.",
                aside=True,
            )
    if lacking := [df for df in suited.wanted_dfs if df not in dfs]:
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
