"""One hit: Cool, damage and the degree of injury."""

from dataclasses import dataclass

import numpy as np

from sim.classified.rules import ClassifiedRules
from sim.engine.arrays import Ints, Whole

DEGREES = ("0DI", "1DI", "2DI", "3DI")
MEANINGS = (
    "is shaken off",
    "hinders for a round: about −4 skill, or a dropped item",
    "is a break or the like, and lasts the scene or longer",
    "disables the location; to the head it means unconscious (blunt) or dead (lethal)",
)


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
    working: tuple[str | Whole, ...]  # of the damage, as words and numbers


def effective_df(rules: ClassifiedRules, df: Whole, cool: Whole) -> Ints:
    floor = np.minimum(df, rules.min_df)  # Cool never raises a DF
    return np.asarray(np.maximum(df - cool // rules.cool_per_df, floor))


def degree(rules: ClassifiedRules, damage: Whole, toughness: Whole) -> Ints:
    passed = (
        np.greater_equal(damage, times * toughness)
        if tie == "upper"
        else np.greater(damage, times * toughness)
        for times, tie in zip(rules.thresholds, rules.ties, strict=True)
    )
    return np.asarray(sum(step.astype(np.int8) for step in passed))


def resolve(rules: ClassifiedRules, rating: Whole, df: Whole, target: Target) -> Hit:
    lowered = effective_df(rules, df, target.cool)
    damage, working = rating * lowered, (rating, "×", lowered)
    injury = degree(rules, damage, target.toughness)
    return Hit(lowered, np.broadcast_to(damage, injury.shape), injury, working)
