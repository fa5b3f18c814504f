"""The working of one hit, in words."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from sim.classified.character import NO_ARMOR
from sim.classified.injury import DEGREES, Hit, Injury, degree_words, usual_injury
from sim.classified.rules import ClassifiedRules
from sim.core.text import count, fold, listing
from sim.engine.grid import Cell
from sim.tables.locations import LocationTable

_POSTS_MEANINGS = (
    "is shaken off",
    "hinders for a round: about −4 skill, or a dropped item",
    "is a break or the like, and lasts the scene or longer",
    "disables the location",
)
_BY_TABLE = "; to the head it means unconscious (blunt) or dead (lethal)"
_DOWN = "puts the target down"
UNTIL = {
    "round": "through the next attack",
    "scene": "for the rest of the fight",
    "mission": "for the rest of the mission",
}


def narrate(rules: ClassifiedRules, cell: Cell, hit: Hit) -> list[str]:
    blow = f"{cell['weapon']}, DF {cell['df']}" if "weapon" in cell else f"DF {cell['df']}"
    opening = (
        f"{blow}, hits the {cell['location']} ({cell['table']} rating {hit.site.rating}) "
        f"of a target with Toughness {cell['toughness']}."
    )
    return [opening, *working(rules, cell.get("armor", NO_ARMOR), hit)]


def working(rules: ClassifiedRules, armor: str, hit: Hit) -> list[str]:
    """From the location hit to the degree."""
    values, lines = {name: int(value) for name, value in hit.working.items()}, []
    if values["cool"]:
        lines.append(_cool(rules, values["weapon_df"], values["cool"], values["df"]))
    if armor != NO_ARMOR:
        lines.append(f"The armor, {armor}, has {count(values['armor'], 'point')} there.")
    degree = int(hit.degree)
    passed = _thresholds(rules, degree, values["toughness"])
    return [*lines, f"{_damage(rules, values, int(hit.damage))}, {passed}: {DEGREES[degree]}"]


def meaning(rules: ClassifiedRules, degree: int, posts_tables: bool = True) -> str:
    """As a sentence. The post's worst degree speaks of its tables, blunt and lethal."""
    effect = _effect(rules, degree)
    more = _BY_TABLE if posts_tables and effect == _POSTS_MEANINGS[-1] else ""
    return f"A{degree_words(degree)[1:]} {effect}{more}."


def meanings_at(
    rules: ClassifiedRules, places: Sequence[str], injuries: Sequence[Injury]
) -> list[str]:
    """Of one degree at these locations, each of which has its injury."""
    degree = int(injuries[0].degree)
    if set(injuries) == {usual_injury(rules, degree, rules.down_at)}:
        return [meaning(rules, degree)]
    places_of: dict[str, dict[str, None]] = {}
    for place, injury in zip(places, injuries, strict=True):
        places_of.setdefault(_DOWN if injury.down else _cost(injury), {})[place] = None
    return [
        f"At the {listing(some, 'or')}, {degree_words(degree)} {does}."
        for does, some in places_of.items()
    ]


def _effect(rules: ClassifiedRules, degree: int) -> str:
    """The post's, while the degrees and what they do are the post's."""
    effects = ("top", "down_at", "penalties", "lasts", "never_down")
    if not degree or all(getattr(rules, it) == getattr(ClassifiedRules(), it) for it in effects):
        return _POSTS_MEANINGS[degree]
    usual = usual_injury(rules, degree, rules.down_at)
    if not usual.down:
        return _cost(usual)
    places = listing(rules.never_down, "or", len(rules.never_down))
    return _DOWN + (f", except at the {places}, where it {_cost(usual)}" if places else "")


def _cost(injury: Injury) -> str:
    if not injury.penalty:
        return "costs no skill"
    return f"costs {injury.penalty} skill {UNTIL[str(injury.lasts)]}"


def _damage(rules: ClassifiedRules, values: dict[str, int], damage: int) -> str:
    usual = rules.damage == ClassifiedRules.damage
    if usual and not values["armor"]:
        rules = replace(rules, damage="rating * df")
    formula = rules.damage_formula
    exact = formula.value(values).only()
    text = f"{formula.words(values)} = {_number(exact)}"
    if exact != damage:
        text += ", which counts as 0" if exact < 0 else f", rounded down to {damage}"
    return text if usual or not formula.names else f"{formula.words()} is {text}"


def _number(value: Fraction) -> str:
    """Cut short, never rounded up, so that it can't read as the next whole number."""
    whole, hundredths = divmod(int(abs(value) * 100), 100)
    digits = f"{whole}.{hundredths:02}"
    digits = digits + "…" if value * 100 % 1 else digits.rstrip("0").rstrip(".")
    return f"−{digits}" if value < 0 else digits


def _cool(rules: ClassifiedRules, df: int, cool: int, lowered: int) -> str:
    text = f"lowers DF {df} to {lowered}" if lowered < df else f"leaves DF {df} as it is"
    if rules.cool_per_df > 1:
        text += f", at {rules.cool_per_df} Cool a point"
    if df - lowered < cool // rules.cool_per_df:
        text += f"; Cool stops at DF {rules.min_df}"
    return f"{cool} Cool {text}."


def _thresholds(rules: ClassifiedRules, degree: int, toughness: int) -> str:
    clauses = []
    if degree > 0:
        word = "at least" if rules.ties[degree - 1] == "upper" else "over"
        clauses.append(f"{word} {rules.thresholds[degree - 1]} × {toughness}")
    if degree < rules.top:
        word = "under" if rules.ties[degree] == "upper" else "not over"
        clauses.append(f"{word} {rules.thresholds[degree]} × {toughness}")
    return " but ".join(clauses)


def effects(locations: LocationTable, rows: list[int], table: str, degree: int) -> list[str]:
    """The sheet's own words for this hit: not those headed with another degree or table."""
    found = []
    for column, header in enumerate(locations.text_headers):
        degrees = re.findall(r"([0-9])(?:st|nd|rd|th)?[ -]?(?:di|degree)", fold(header))
        tables = [name for name in locations.tables if f" {fold(name)} " in f" {fold(header)} "]
        if (not degrees or str(degree) in degrees) and (not tables or table in tables):
            texts = (locations.rows[row].texts[column] for row in rows)
            found += [f"{header}: {text}" for text in dict.fromkeys(texts) if text]
    return found
