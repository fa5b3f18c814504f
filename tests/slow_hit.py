"""One hit in Classified, in plain Python, written straight from the rules.

It uses nothing of sim's, so the scenes and survival built on it can check sim. Locations are
always named one by one: there are no groups here.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from math import floor


def default_damage(rating, df, weapon_df, cool, armor, toughness):
    return rating * (df - armor)


def default_to_hit(skill, against):
    return skill / (skill + against)


@dataclass(slots=True)
class Row:
    name: str
    ways: int  # how many of the die's equally likely rolls land here
    ratings: dict  # by table
    cells: dict | None = None  # its effects, from slow_effects.read_cells


@dataclass(slots=True)
class Weapon:
    table: str
    df: int
    difficulty: int | None = None


@dataclass(slots=True)
class Character:
    toughness: int
    skill: int
    weapon: Weapon
    cool: int = 0
    policy: str = "clutch"
    armor: dict = field(default_factory=dict)  # points by location
    down_at: int | None = None


@dataclass(slots=True)
class Rules:
    """The formulas are called with keywords. The lists by degree start at degree 1."""

    damage: Callable = default_damage
    thresholds: tuple = (1, 3, 5)  # each a multiple of Toughness, or a formula
    ties: tuple | None = None
    down_at: int | None = None  # stays None unless the designer gave one
    stacking: tuple | None = None
    never_down: tuple = ()
    cool_per_df: int = 1
    min_df: int = 1
    to_hit: Callable = default_to_hit
    targeting: str = "random"
    penalties: tuple | None = None
    penalties_add: bool = False
    lasts: tuple | None = None
    limits: dict = field(default_factory=dict, init=False)  # the thresholds' values by Toughness

    def __post_init__(self):
        # A threshold means the decimal as written: 0.1 × 30 is exactly 3.
        self.thresholds = [Fraction(str(t)) if isinstance(t, float) else t for t in self.thresholds]
        top = len(self.thresholds)
        if self.ties is None:
            self.ties = ["lower"] * top
        if self.stacking is None:
            self.stacking = [0] * (top - 1)
        if self.penalties is None:
            self.penalties = [4] * top
        if self.lasts is None:
            self.lasts = ["round"] if top == 1 else ["round", *["scene"] * (top - 2), "mission"]


def damage(rules, row, weapon, target, cool):
    df = weapon.df
    if cool and df > rules.min_df:
        df = max(df - cool // rules.cool_per_df, rules.min_df)
    value = rules.damage(
        rating=row.ratings[weapon.table],
        df=df,
        weapon_df=weapon.df,
        cool=cool,
        armor=target.armor.get(row.name, 0),
        toughness=target.toughness,
    )
    return max(floor(value), 0)


def degree_of(rules, points, toughness):
    if toughness not in rules.limits:
        rules.limits[toughness] = [
            t(toughness=toughness) if callable(t) else t * toughness for t in rules.thresholds
        ]
    degree = 0
    for limit in rules.limits[toughness]:
        if points < limit or (points == limit and rules.ties[degree] == "lower"):
            break
        degree += 1
    return degree


def no_counts(rules):
    return (0,) * len(rules.stacking)


def stack(rules, degree, counts):
    """The degree that an injury counts as, and the counts after it."""
    while 0 < degree <= len(counts) and rules.stacking[degree - 1]:
        count = (counts[degree - 1] + 1) % rules.stacking[degree - 1]
        counts = (*counts[: degree - 1], count, *counts[degree:])
        if count:
            break
        degree += 1
    return degree, counts


def injure(rules, row, weapon, target, counts, cool):
    """With this much Cool spent: the degree after stacking, the counts, the cell, and if down."""
    degree = degree_of(rules, damage(rules, row, weapon, target, cool), target.toughness)
    degree, counts = stack(rules, degree, counts)
    cell = row.cells and row.cells[weapon.table][degree]
    if cell and cell.down:
        return degree, counts, cell, True
    down_at = target.down_at or rules.down_at
    by_degree = degree >= down_at if down_at else not cell and degree == len(rules.thresholds)
    return degree, counts, cell, by_degree and row.name not in rules.never_down


def steady(rules, rows, weapon, target, left):
    price = rules.cool_per_df
    if left >= price:
        for row in rows:
            if damage(rules, row, weapon, target, price) != damage(rules, row, weapon, target, 0):
                return price
    return 0


def clutch(rules, row, weapon, target, counts, left):
    standing = None
    for cool in range(left + 1):
        _, _, cell, down = injure(rules, row, weapon, target, counts, cool)
        if not down:
            if not (cell and cell.down_after):
                return cool
            if standing is None:
                standing = cool
    return standing or 0


def wary(rules, row, weapon, target, counts, left):
    for cool in range(left + 1):
        degree, _, cell, down = injure(rules, row, weapon, target, counts, cool)
        if degree <= 1 and not down and not (cell and cell.down_after):
            return cool
    return clutch(rules, row, weapon, target, counts, left)


def spend(rules, rows, row, weapon, target, counts, left):
    """The Cool that the target's policy spends on a hit at this row."""
    if not left:
        return 0
    if target.policy == "clutch":
        return clutch(rules, row, weapon, target, counts, left)
    if target.policy == "wary":
        return wary(rules, row, weapon, target, counts, left)
    if target.policy == "steady":
        return steady(rules, rows, weapon, target, left)
    raise ValueError(f"not a policy for one hit: {target.policy}")
