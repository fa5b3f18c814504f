"""One hit: Cool, damage, the degree of injury, and what that does to the target."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sim.classified.effect import Effect
from sim.classified.effect_columns import SheetEffects
from sim.classified.rules import DURATIONS, ClassifiedRules
from sim.classified.section import ClassifiedDesign
from sim.classified.sites import Site
from sim.core import limits
from sim.core.errors import Fault, InputError
from sim.core.text import listing, printable, quote
from sim.core.toml import spell
from sim.engine.arrays import Array, Bools, Ints, Whole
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

    @property
    def has_effect(self) -> Bools:
        """The one that its site counts."""
        return np.asarray(self.site.counted >> self.degree & 1 == 1)


class Injury(NamedTuple):
    """What a hit does to its target. Each field is one value, or an array of them."""

    down: bool | Array
    degree: int | Array
    penalty: int | Array  # the skill that it costs at first
    scene_penalty: int | Array  # once the target has had a turn
    mission_penalty: int | Array  # in later fights
    loses: int | Array  # turns
    down_after: int | Array  # turns; 0 is never

    @property
    def is_safe(self) -> Bools:
        return np.asarray(np.logical_not(self.down) & (self.down_after == 0))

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


def _thresholds(rules: ClassifiedRules, toughness: Whole) -> list[Ratios]:
    values = {"toughness": toughness}
    try:
        found = [rules.threshold_formula(n + 1).value(values) for n in range(rules.top)]
        if any(isinstance(each, str) for each in rules.thresholds):  # numbers rose when read
            for degree, (low, high) in enumerate(pairwise(found), start=2):
                if (falls := np.asarray((high - low).top <= 0)).any():
                    lower, higher = map(rules.threshold_words, (degree - 1, degree))
                    cause = f"must rise, but {higher} is not above {lower}"
                    raise FormulaError.where(cause, falls, values)
    except FormulaError as fault:
        cause = f"{fault} at Toughness {fault.values['toughness']}"
        text = f"thresholds = {printable(spell(rules.thresholds))} {cause}"
        raise InputError(Fault(text, on_page=f"the rule for thresholds {cause}")) from None
    return found


def least_damages(rules: ClassifiedRules, toughness: Whole) -> list[Ints]:
    """The least damage that brings each degree, from 1DI up."""
    found = []
    for edge, tie in zip(_thresholds(rules, toughness), rules.ties, strict=True):
        least = -(-edge).rounded_down() if tie == "upper" else edge.rounded_down() + 1
        # A formula may give less than any damage, or more.
        found.append(np.asarray(np.minimum(np.maximum(least, 0), limits.DAMAGE + 1), np.int64))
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
        cause = f"{quote(formula.text)} {fault} with {listing(named) or 'any hit'}"
        error = DamageError(Fault(f"damage = {cause}", on_page=f"the damage formula {cause}"))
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


def usual_effect(rules: ClassifiedRules, degree: int) -> Effect:
    """What a degree does where the sheet's cell is empty, but for putting the target down."""
    return Effect("", penalty=(0, *rules.penalties)[degree], lasts=("round", *rules.lasts)[degree])


def injury_of(rules: ClassifiedRules, effects: Sequence[Effect], degree: int) -> Injury:
    """What one cell's effects do together."""
    usual = usual_effect(rules, degree)
    effects = effects or [usual]

    def penalty(durations: Sequence[str]) -> int:
        lasting = [it.penalty for it in effects if (it.lasts or usual.lasts) in durations]
        return sum(lasting) if rules.penalties_add else max(lasting, default=0)

    return Injury(
        down=any(it.down for it in effects),
        degree=degree,
        penalty=penalty(DURATIONS),
        scene_penalty=penalty(["scene", "mission"]),
        mission_penalty=penalty(["mission"]),
        loses=max(it.loses for it in effects),
        down_after=min((it.down_after for it in effects if it.down_after), default=0),
    )


@lru_cache(maxsize=16)
def _injuries(rules: ClassifiedRules, sheet: SheetEffects) -> tuple[Ints, Bools]:
    """By the row's number: each field by degree, and whether the top degree's cell is empty."""
    found = [[injury_of(rules, cell, n) for n, cell in enumerate(row)] for row in sheet.rows]
    return np.array(found).transpose(2, 0, 1), np.array([not row[-1] for row in sheet.rows])


def injury_at(part: ClassifiedDesign, site: Site, degree: Whole, down_at: int | None) -> Injury:
    """The degree is the one after stacking. `down_at` is the designer's, if they gave one."""
    fields, is_empty = _injuries(part.rules, part.sheet_effects)
    injury = Injury(*fields[:, site.effects, degree])
    by_default = (degree == part.rules.top) & is_empty[site.effects]
    by_degree = degree >= down_at if down_at else by_default
    return injury._replace(down=(injury.down > 0) | (by_degree & ~site.never_down))
