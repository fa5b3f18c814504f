"""One character's attacks on another: the roll to hit, and the damage, counted in whole ways."""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.engine.arrays import Array, Ints
from sim.engine.dice import Dice
from sim.hero.attack import Attack
from sim.hero.character import HeroCharacter, SectionalArmor
from sim.hero.damage import HeroHit, resolve
from sim.hero.landing import WAYS, lands, spots_by_roll
from sim.hero.rolling import DIE, Rolled, at_each_spot, attack_dice, rolled
from sim.hero.rules import HeroRules
from sim.tables.locations import LocationTable

TO_HIT = Dice("3d6", (DIE,) * 3)
BASE = 11


class Setting(NamedTuple):
    """What a fight is fought under."""

    rules: HeroRules
    locations: LocationTable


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


def outcomes(setting: Setting, attack: Attack, armor: SectionalArmor = ()) -> tuple[Rolled, Array]:
    """Each thing that can be rolled, and the ways to roll it. No armor changes their order."""
    rules, locations = setting
    totals, ways = exact_ways(attack_dice(rules, attack))
    if not lands(rules, attack):
        return rolled(rules, attack, totals), ways
    roll = at_each_spot(rules, attack, totals, spots_by_roll(locations, armor))
    return roll, np.outer(ways, WAYS.astype(object)).ravel()


def every_hit(setting: Setting, attack: Attack, target: HeroCharacter) -> tuple[HeroHit, Array]:
    """With the ways to roll each."""
    roll, ways = outcomes(setting, attack, target.armor)
    return resolve(setting.rules, attack, roll, target.as_target(attack)), ways


@lru_cache(maxsize=4096)
def best_attack(setting: Setting, attacks: tuple[Attack, ...], target: HeroCharacter) -> Attack:
    """The one with the highest mean STUN taken; on a tie, the first."""

    def mean_stun(attack: Attack) -> Fraction:
        hit, ways = every_hit(setting, attack, target)
        return Fraction((ways * hit.stun.now).sum(), ways.sum())

    return attacks[0] if len(attacks) == 1 else max(attacks, key=mean_stun)
