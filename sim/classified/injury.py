"""One hit: Cool, damage and the degree of injury."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import numpy as np

from sim.classified.rules import ClassifiedRules
from sim.core import limits
from sim.core.errors import InputError
from sim.core.text import listing, quote
from sim.engine.arrays import Ints, Whole
from sim.engine.formula import FormulaError
from sim.engine.ratios import Ratios

DEGREES = tuple(f"{degree}DI" for degree in range(limits.THRESHOLDS + 1))  # that any rules have
SERIOUS = 2  # the degree that "a bad injury" starts at, where the rules have one


def degree_words(degree: int) -> str:
    return f"{'an' if degree == 8 else 'a'} {DEGREES[degree]}"


@dataclass(frozen=True)
class Target:
    """Each field is the axis of that name."""

    toughness: Whole
    cool: Whole = 0  # spent on this hit


@dataclass(frozen=True)
class Hit:
    effective_df: Ints
    damage: Ints
    degree: Ints
    working: Mapping[str, Whole]  # what each name in the damage formula stood for


class DamageError(InputError):
    """The damage formula has no answer for one hit."""

    working: Mapping[str, int]


def effective_df(rules: ClassifiedRules, df: Whole, cool: Whole) -> Ints:
    floor = np.minimum(df, rules.min_df)  # Cool never raises a DF
    return np.asarray(np.maximum(df - cool // rules.cool_per_df, floor))


@lru_cache(maxsize=64)
def _as_written(threshold: float) -> Ratios:
    return Ratios.of(Fraction(str(threshold)))


def least_damages(rules: ClassifiedRules, toughness: Whole) -> list[Ints]:
    """The least damage that brings each degree, from 1DI up."""
    found, unit = [], Ratios.of(toughness)
    for times, tie in zip(rules.thresholds, rules.ties, strict=True):
        edge = _as_written(times) * unit
        least = -(-edge).rounded_down() if tie == "upper" else edge.rounded_down() + 1
        found.append(np.asarray(least, dtype=np.int64))
    return found


def _damage(rules: ClassifiedRules, working: Mapping[str, Whole]) -> Ints:
    formula = rules.damage_formula
    try:
        damage = formula.value(working).rounded_down()
        if (too_much := np.asarray(damage > limits.DAMAGE)).any():
            raise FormulaError.where(f"is past the limit of {limits.DAMAGE:,}", too_much, working)
    except FormulaError as fault:
        named = (f"{name} {value}" for name, value in fault.values.items() if name in formula.names)
        error = DamageError(
            f"damage = {quote(formula.text)} {fault} with {listing(named) or 'any hit'}"
        )
        error.working = fault.values
        raise error from None
    return np.asarray(np.where(damage > 0, damage, 0), dtype=np.int64)


def resolve(
    rules: ClassifiedRules, rating: Whole, df: Whole, target: Target, armor: Whole = 0
) -> Hit:
    """`rating` and `armor` are those at the location hit."""
    lowered = effective_df(rules, df, target.cool)
    working = {"rating": rating, "df": lowered, "weapon_df": df, "armor": armor, **vars(target)}
    damage = _damage(rules, working)
    # A formula need not name every value, but a hit has the shape of them all.
    degree = np.zeros(np.broadcast(*working.values()).shape, dtype=np.int8)
    for least in least_damages(rules, target.toughness):
        degree += damage >= least
    return Hit(lowered, np.broadcast_to(damage, degree.shape), degree, working)
