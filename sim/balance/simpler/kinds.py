"""The kinds of simpler rule."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sim.classified.injury import degree_words
from sim.classified.rules import ClassifiedRules, Threshold
from sim.classified.section import ClassifiedDesign
from sim.core.text import Names, listing
from sim.engine.lists import spread

NUMBERS = range(21)  # that a rating or a DF may be
_SUM = "rating + df - armor"
_MOST_THRESHOLDS = 400  # that are tried
_BELOW_ZERO = 1_000  # how much larger a k counts as, where a player would have to subtract it


class Kind(NamedTuple):
    one_table: bool
    adds: bool

    def lacking_in(self, part: ClassifiedDesign) -> "Kind":
        """Without what the design already is."""
        one_table = self.one_table and not has_one_table(part)
        return Kind(one_table, self.adds and not adds(part.rules))

    def rules(self, rules: ClassifiedRules) -> ClassifiedRules:
        """Before they are fitted."""
        plus = tuple(map(_toughness_plus, range(rules.top)))
        return replace(rules, damage=_SUM, thresholds=plus) if self.adds else rules

    def already_words(self) -> str:
        facts = [self.one_table and "has one table", self.adds and "adds, with no multiplying"]
        return f"The design already {listing(filter(None, facts))}."

    def spared_words(self) -> str:
        chores = [self.one_table and "picks a table by weapon", self.adds and "multiplies"]
        return f"A player no longer {listing(filter(None, chores), 'or')}."


KINDS = {
    "one-table": Kind(one_table=True, adds=False),
    "add": Kind(one_table=False, adds=True),
    "one-table+add": Kind(one_table=True, adds=True),
}
KIND_NAMES = Names("kind", KINDS)


def has_one_table(part: ClassifiedDesign) -> bool:
    """Or several with equal columns."""
    return all(len(set(row.ratings)) == 1 for row in part.locations.rows)


def adds(rules: ClassifiedRules) -> bool:
    """No formula multiplies, divides or picks, and no threshold is a multiple of Toughness."""
    thresholds = (rules.threshold_words(n + 1) for n, x in enumerate(rules.thresholds) if x != 1)
    return set("×/,").isdisjoint("".join([rules.damage_formula.words(), *thresholds]))


def _toughness_plus(k: int) -> str:
    return f"toughness {'-' if k < 0 else '+'} {abs(k)}" if k else "toughness"


def threshold_options(
    rules: ClassifiedRules, toughness: Sequence[int], most_damage: int
) -> dict[Threshold, int]:
    """Rising, each with how large a number it is. None, where the designer's formulas stay."""
    weakest, toughest = min(toughness), max(toughness)
    if adds(rules):
        ks = range(-toughest - rules.top, max(most_damage - weakest, 0) + rules.top + 1)
        tried = spread(ks, _MOST_THRESHOLDS)
        return {_toughness_plus(k): max(k, -k * _BELOW_ZERO) for k in tried}
    if any(isinstance(each, str) for each in rules.thresholds):
        return {}
    most = min(most_damage // weakest + rules.top, _MOST_THRESHOLDS)
    own = np.ceil(np.array(rules.thresholds)).astype(int).tolist()
    return {multiple: multiple for multiple in sorted({*range(1, most + 1), *own})}


def rule_words(part: ClassifiedDesign) -> str:
    """A sentence for a rulebook."""
    rules, rating = part.rules, "the location's rating"
    rating += "" if has_one_table(part) else " in the weapon's table"
    add, multiply = f"Add {rating} to the weapon's DF", f"Multiply {rating} by the weapon's DF"
    formula = rules.damage_formula.words()
    named = formula.replace("weapon_df", "DF before Cool").replace("df", "DF")
    named = named.replace("toughness", "Toughness").replace("cool", "Cool spent")
    rounded = "" if set("/.").isdisjoint(formula) else ", and round down"
    damage = {
        "rating + df": add,
        "rating + df − armor": add + ", and take off any armor" * bool(part.armor),
        "rating × df": multiply,
        "rating × (df − armor)": multiply + " less any armor" * bool(part.armor),
    }.get(formula, f"With {rating}, work out {named}{rounded}")
    degrees = (
        f"{'at least' if tie == 'upper' else 'over'} "
        f"{rules.threshold_words(degree).removeprefix('1 × ')} is {degree_words(degree)}"
        for degree, tie in enumerate(rules.ties, start=1)
    )
    return f"{damage}: {listing(degrees)}."
