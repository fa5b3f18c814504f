"""The working of one hit, in words."""

import re

from sim.classified.injury import DEGREES, MEANINGS, Hit
from sim.classified.rules import ClassifiedRules
from sim.core.text import fold
from sim.engine.grid import Cell
from sim.tables.locations import LocationTable


def narrate(rules: ClassifiedRules, cell: Cell, rating: int, hit: Hit) -> list[str]:
    degree, toughness = int(hit.degree), cell["toughness"]
    blow = f"{cell['weapon']}, DF {cell['df']}" if "weapon" in cell else f"DF {cell['df']}"
    lines = [
        f"{blow}, hits the {cell['location']} ({cell['table']} rating {rating}) "
        f"of a target with Toughness {toughness}."
    ]
    if cell["cool"]:
        lines.append(_cool(rules, cell["df"], cell["cool"], int(hit.effective_df)))
    damage = f"{' '.join(map(str, hit.working))} = {hit.damage}"
    lines.append(f"{damage}, {_thresholds(rules, degree, toughness)}: {DEGREES[degree]}")
    return [*lines, f"A {DEGREES[degree]} {MEANINGS[degree]}."]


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
    if degree < len(rules.thresholds):
        word = "under" if rules.ties[degree] == "upper" else "not over"
        clauses.append(f"{word} {rules.thresholds[degree]} × {toughness}")
    return " but ".join(clauses)


def effects(locations: LocationTable, rows: list[int], table: str, degree: int) -> list[str]:
    """The sheet's own words for this hit: not those headed with another degree or table."""
    found = []
    for column, header in enumerate(locations.text_headers):
        degrees = re.findall(r"([0-3])(?:st|nd|rd)?[ -]?(?:di|degree)", fold(header))
        tables = [name for name in locations.tables if f" {fold(name)} " in f" {fold(header)} "]
        if (not degrees or str(degree) in degrees) and (not tables or table in tables):
            texts = (locations.rows[row].texts[column] for row in rows)
            found += [f"{header}: {text}" for text in dict.fromkeys(texts) if text]
    return found
