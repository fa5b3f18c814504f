"""One hit: what gets through the defenses, and the state that it leaves the target in."""

from functools import cache

import numpy as np

from sim.engine.arrays import Array, Bools, Floats, Ints, Whole
from sim.engine.dice import Dice
from sim.hero.rolling import DIE
from sim.hero.rules import HeroRules

BANDS = ("phase", "turn", "minute", "gm")
BAND_MEANINGS = (
    "recovers on each of its Phases and after segment 12",
    "recovers only after segment 12",
    "recovers once a minute",
    "out until the GM says otherwise",
)
BAND_FLOORS = (-10, -20, -30)  # the least STUN in each band but the last
FIGURES = (
    *("mean_stun_taken", "mean_body_taken", "p_no_damage", "p_stunned", "p_ko"),
    *(f"p_ko_{band}" for band in BANDS),
    *("p_dying", "p_dead", "p_knockback", "mean_knockback"),
)


def defenses(
    rules: HeroRules, killing: bool, defense: Whole, resistant: Whole
) -> tuple[Whole, Whole]:
    """What an attack loses from its STUN, and from its BODY."""
    if not killing:
        return defense, defense
    if rules.killing_stun_defense == "resistant":
        return resistant, resistant
    if rules.killing_stun_defense == "total":
        return defense, resistant
    return np.where(np.greater(resistant, 0), defense, 0), resistant


def taken(
    rules: HeroRules, killing: bool, stun: Whole, body: Whole, defense: Whole, resistant: Whole
) -> tuple[Ints, Ints]:
    """The STUN and BODY that get through, of those rolled."""
    against_stun, against_body = defenses(rules, killing, defense, resistant)
    body_taken = np.maximum(body - against_body, 0)
    least_stun = body_taken if rules.stun_at_least_body else 0
    return np.asarray(np.maximum(stun - against_stun, least_stun)), np.asarray(body_taken)


def is_stunned(stun_taken: Whole, con: Whole) -> Bools:
    return np.asarray(stun_taken > con)


def is_knocked_out(stun_left: Whole) -> Bools:
    return np.asarray(stun_left <= 0)


def recovery_band(stun_left: Whole) -> Ints:
    """An index into BANDS, for a target that is knocked out."""
    return np.asarray(sum(np.less(stun_left, floor).astype(np.int8) for floor in BAND_FLOORS))


def is_dying(body_left: Whole) -> Bools:
    return np.asarray(body_left <= 0)


def turns_to_death(body_left: Whole, body: Whole) -> Ints:
    """How much more BODY would kill: a dying target loses 1 a Turn."""
    return np.asarray(body_left + body)


def is_dead(body_left: Whole, body: Whole) -> Bools:
    return turns_to_death(body_left, body) <= 0


def is_down(stun_left: Whole, body_left: Whole, body: Whole) -> Bools:
    return is_knocked_out(stun_left) | is_dead(body_left, body)


@cache
def knockback_dice(killing: bool) -> Dice:
    return Dice("knockback", (DIE,) * (3 if killing else 2))


def knockback(rolled_body: Whole, knockback_roll: Whole) -> Ints:
    """In inches."""
    return np.asarray(np.maximum(rolled_body - knockback_roll, 0))


def knockback_figures(killing: bool, rolled_body: Ints) -> dict[str, Floats]:
    """Averaged over knockback's own dice, given the BODY rolled. No defense changes it."""
    ways = knockback_dice(killing).ways()
    inches = knockback(rolled_body[:, None], np.arange(len(ways)))
    return {
        "p_knockback": ((inches > 0) * ways).sum(axis=1) / ways.sum(),
        "mean_knockback": (inches * ways).sum(axis=1) / ways.sum(),
    }


def hit_figures(
    stun_taken: Ints, body_taken: Ints, con: Whole, stun: Whole, body: Whole
) -> dict[str, Array]:
    """What each figure counts for a hit on a fresh target. A figure is its mean over hits."""
    stun_left, body_left = stun - stun_taken, body - body_taken
    knocked_out, band = is_knocked_out(stun_left), recovery_band(stun_left)
    return {
        "mean_stun_taken": stun_taken,
        "mean_body_taken": body_taken,
        "p_no_damage": (stun_taken == 0) & (body_taken == 0),
        "p_stunned": is_stunned(stun_taken, con),
        "p_ko": knocked_out,
        **{f"p_ko_{name}": knocked_out & (band == index) for index, name in enumerate(BANDS)},
        "p_dying": is_dying(body_left),
        "p_dead": is_dead(body_left, body),
    }
