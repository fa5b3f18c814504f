"""One hit: Cool, damage, the degree of injury, and what that does to the target."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.classified.rules import ClassifiedRules
from sim.classified.sites import Site
from sim.core import limits
from sim.core.errors import InputError
from sim.core.text import listing, quote
from sim.engine.arrays import Array, Ints, Whole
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
    site: Site
    effective_df: Ints
    damage: Ints
    degree: Ints
    working: Mapping[str, Whole]  # what each name in the damage formula stood for


class Injury(NamedTuple):
    """What a hit does to its target. Each field is one value, or an array of them."""

    down: bool | Array
    degree: int | Array
    penalty: int | Array
    lasts: str | Array

    def each(self) -> list["Injury"]:
        """One of plain values for each hit."""
        return list(map(Injury, *(field.ravel().tolist() for field in np.broadcast_arrays(*self))))


class DamageError(InputError):
    """The damage formula has no answer for one hit."""

    working: Mapping[str, int]
    site: int  # its place among the sites that were given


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


def _damage(rules: ClassifiedRules, site: Site, working: Mapping[str, Whole]) -> Ints:
    formula, places = rules.damage_formula, np.arange(site.rating.size).reshape(site.rating.shape)
    working = {**working, "site": places}
    try:
        damage = formula.value(working).rounded_down()
        if (too_much := np.asarray(damage > limits.DAMAGE)).any():
            raise FormulaError.where(f"is past the limit of {limits.DAMAGE:,}", too_much, working)
    except FormulaError as fault:
        named = (f"{name} {value}" for name, value in fault.values.items() if name in formula.names)
        error = DamageError(
            f"damage = {quote(formula.text)} {fault} with {listing(named) or 'any hit'}"
        )
        error.working, error.site = fault.values, fault.values["site"]
        raise error from None
    return np.asarray(np.where(damage > 0, damage, 0), dtype=np.int64)


def resolve(rules: ClassifiedRules, site: Site, df: Whole, target: Target) -> Hit:
    rating, armor = site.rating, site.armor
    lowered = effective_df(rules, df, target.cool)
    working = {"rating": rating, "df": lowered, "weapon_df": df, "armor": armor, **vars(target)}
    damage = _damage(rules, site, working)
    # A formula need not name every value, but a hit has the shape of them all.
    degree = np.zeros(np.broadcast(*working.values()).shape, dtype=np.int8)
    for least in least_damages(rules, target.toughness):
        degree += damage >= least
    return Hit(site, lowered, np.broadcast_to(damage, degree.shape), degree, working)


def usual_injury(rules: ClassifiedRules, degree: Whole, down_at: int) -> Injury:
    """At a site with no rule of its own."""
    penalties, lasts = np.array([0, *rules.penalties]), np.array(["round", *rules.lasts])
    return Injury(degree >= down_at, degree, penalties[degree], lasts[degree])


def injury_at(rules: ClassifiedRules, site: Site, degree: Whole, down_at: int) -> Injury:
    """The degree is the one after stacking."""
    injury = usual_injury(rules, degree, down_at)
    return injury._replace(down=injury.down & ~site.never_down)
