"""One hit: Cool, damage and the degree of injury."""

from dataclasses import dataclass

import numpy as np

from sim.engine.arrays import Array, Ints, Whole
from sim.engine.dice import Dice

DEGREES = ("0DI", "1DI", "2DI", "3DI")
MEANINGS = (
    "is shaken off",
    "hinders for a round: about −4 skill, or a dropped item",
    "is a break or the like, and lasts the scene or longer",
    "disables the location; to the head it means unconscious (blunt) or dead (lethal)",
)
FIGURES = (
    *("p_0di", "p_1di", "p_2di", "p_3di", "p_1di_plus", "p_2di_plus"),
    *("mean_degree", "mean_damage"),
)


@dataclass(frozen=True)
class ClassifiedRules:
    die: int = 100
    thresholds: tuple[int, ...] = (1, 3, 5)
    ties: tuple[str, ...] = ("lower", "lower", "lower")
    cool_per_df: int = 1
    min_df: int = 1
    never_down: tuple[str, ...] = ()


def location_die(rules: ClassifiedRules) -> Dice:
    """Its totals are the faces, counted from 0."""
    return Dice(f"d{rules.die}", (tuple(range(rules.die)),))


def effective_df(rules: ClassifiedRules, df: Whole, cool: Whole) -> Ints:
    floor = np.minimum(df, rules.min_df)  # Cool never raises a DF
    return np.asarray(np.maximum(df - cool // rules.cool_per_df, floor))


def damage(rules: ClassifiedRules, rating: Whole, df: Whole, cool: Whole = 0) -> Ints:
    return rating * effective_df(rules, df, cool)


def degree(rules: ClassifiedRules, damage: Whole, toughness: Whole) -> Ints:
    passed = (
        np.greater_equal(damage, times * toughness)
        if tie == "upper"
        else np.greater(damage, times * toughness)
        for times, tie in zip(rules.thresholds, rules.ties, strict=True)
    )
    return np.asarray(sum(step.astype(np.int8) for step in passed))


def hit_figures(
    rules: ClassifiedRules, rating: Whole, df: Whole, toughness: Whole, cool: Whole
) -> dict[str, Array]:
    """What each figure counts for a hit. A figure is the mean of this over hits."""
    dealt = damage(rules, rating, df, cool)
    injury = degree(rules, dealt, toughness)
    return {
        **{f"p_{number}di": injury == number for number in range(len(DEGREES))},
        "p_1di_plus": injury >= 1,
        "p_2di_plus": injury >= 2,
        "mean_degree": injury,
        "mean_damage": np.broadcast_to(dealt, injury.shape),
    }
