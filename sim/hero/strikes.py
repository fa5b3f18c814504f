"""One character's attacks on another: the roll to hit, and the damage, counted in whole ways."""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.engine.arrays import Array, Ints
from sim.engine.dice import Dice
from sim.hero.attack import Attack
from sim.hero.character import HeroCharacter, SectionalArmor
from sim.hero.damage import HOPELESS, resolve
from sim.hero.landing import WAYS, kinds_of_spot, lands, rolls_at, spots_by_roll
from sim.hero.rolling import DIE, Rolled, at_each_spot, attack_dice, rolled
from sim.hero.rules import HeroRules
from sim.tables.locations import LocationTable

TO_HIT = Dice("3d6", (DIE,) * 3)
BASE = 11


class Setting(NamedTuple):
    """What a fight is fought under."""

    rules: HeroRules
    locations: LocationTable


class Damages(NamedTuple):
    """By outcome of the dice."""

    stun: Ints
    body: Ints
    ways: Array  # Python's own whole numbers


def current_dcv(rules: HeroRules, dcv: int, stunned: bool) -> int:
    if not stunned:
        return dcv
    return (dcv + 1) // 2 if rules.stunned_dcv == "half" else 0


def roll_needed(ocv: int, dcv: int) -> int:
    """The highest 3d6 that hits. A 3 always does, and an 18 never."""
    return min(max(BASE + ocv - dcv, 3), 17)


@lru_cache(maxsize=32)
def exact_ways(dice: Dice) -> tuple[Ints, Array]:
    """Each total and the ways to roll it, as Python integers: `Dice.ways` rounds past 20d6."""
    totals, ways = np.zeros(1, dtype=np.intp), np.ones(1, dtype=object)
    for die in dice.dice:
        wider = np.zeros(totals[-1] + max(die) + 1, dtype=object)
        for score in die:
            wider[totals + score] += ways
        totals = np.flatnonzero(np.bincount(np.add.outer(totals, die).ravel()))
        ways = wider[totals]
    return totals, ways


def outcomes(
    setting: Setting, attack: Attack, armor: SectionalArmor = (), by_roll: bool = False
) -> tuple[Rolled, Array]:
    """Each thing that can be rolled, and the ways to roll it.

    With `by_roll`, they are in the same order for every target, whatever its armor.
    """
    rules, locations = setting
    totals, ways = exact_ways(attack_dice(rules, attack))
    if not lands(rules, attack):
        return rolled(rules, attack, totals), ways
    spots, spot_ways = spots_by_roll(locations, armor), WAYS
    if not by_roll:
        spots, there = kinds_of_spot(spots, rolls_at(locations, None))
        spot_ways = WAYS @ there
    roll = at_each_spot(rules, attack, totals, spots)
    return roll, np.outer(ways, spot_ways.astype(object)).ravel()


def _damages(setting: Setting, attack: Attack, target: HeroCharacter, by_roll: bool) -> Damages:
    roll, ways = outcomes(setting, attack, target.armor, by_roll)
    hit = resolve(setting.rules, attack, roll, target.as_target(attack))
    return Damages(np.asarray(hit.stun.now), np.asarray(hit.body.now), ways)


def damages(
    setting: Setting, attack: Attack, target: HeroCharacter, by_roll: bool = False
) -> Damages:
    """Cut to the most that changes any figure of a fight, which fits in 16 bits."""
    stun, body, ways = _damages(setting, attack, target, by_roll)
    return Damages(
        np.minimum(stun, target.stun - HOPELESS), np.minimum(body, 2 * target.body), ways
    )


@lru_cache(maxsize=4096)
def best_attack(setting: Setting, attacks: tuple[Attack, ...], target: HeroCharacter) -> Attack:
    """The one with the highest mean STUN taken; on a tie, the first."""

    def mean_stun(attack: Attack) -> Fraction:
        stun, _, ways = _damages(setting, attack, target, by_roll=False)
        return Fraction((stun.astype(object) * ways).sum(), ways.sum())

    return attacks[0] if len(attacks) == 1 else max(attacks, key=mean_stun)
