"""A fighter's rolls to hit and its damage, worked out once for every target and every roll."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sim.core.listener import check_cancelled
from sim.engine.arrays import Array, Bools, Ints
from sim.engine.dice import Dice
from sim.engine.trial_dice import Chances, succeeds
from sim.engine.weighted_draws import WeightedValues
from sim.hero.attack import Attack
from sim.hero.character import HeroCharacter, SectionalArmor
from sim.hero.damage import HOPELESS, HeroHit, resolve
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


@dataclass(frozen=True)
class Strike:
    """One attack. What it does is at its drawn outcome, plus the target's place in its side."""

    outcomes: WeightedValues
    stun: Array
    body: Array

    def damage(self, points: Array, targets: Array, rng: Generator) -> tuple[Array, Array]:
        outcome = (self.outcomes.at(points, rng.bit_generator) + targets).astype(np.intp)
        return self.stun.take(outcome, mode="wrap"), self.body.take(outcome, mode="wrap")


@dataclass(frozen=True)
class Attacker:
    chances: Chances  # to hit, by twice the target's place, plus 1 if it is Stunned
    strikes: tuple[Strike, ...]
    choice: Array  # by target, a place in `strikes`

    def hits(self, points: Array, targets: Array, stunned: Bools, rng: Generator) -> Bools:
        return succeeds(points, self.chances, 2 * targets + stunned, rng)

    def damage(self, points: Array, targets: Array, rng: Generator) -> tuple[Array, Array]:
        """The STUN and the BODY that each hit does."""
        if len(self.strikes) == 1:
            return self.strikes[0].damage(points, targets, rng)
        stun, body = np.empty((2, len(points)), dtype=np.int16)
        for number, strike in enumerate(self.strikes):
            these = np.flatnonzero(self.choice.take(targets) == number)
            stun[these], body[these] = strike.damage(points[these], targets[these], rng)
        return stun, body


def attackers(
    setting: Setting, side: Sequence[HeroCharacter], enemies: Sequence[HeroCharacter]
) -> tuple[Attacker, ...]:
    strike = lru_cache(maxsize=None)(lambda attack: _strike(setting, attack, enemies))
    at_most = TO_HIT.ways().cumsum() / TO_HIT.ways().sum()
    found = []
    for who in side:
        dcvs = [current_dcv(setting.rules, it.dcv, out) for it in enemies for out in (False, True)]
        chances = Chances.of(at_most[[roll_needed(who.ocv, dcv) for dcv in dcvs]])
        chosen = [best_attack(setting, who.attacks, enemy) for enemy in enemies]
        used = list(dict.fromkeys(chosen))
        choice = np.array([used.index(each) for each in chosen], dtype=np.uint8)
        found.append(Attacker(chances, tuple(map(strike, used)), choice))
    return tuple(found)


def _strike(setting: Setting, attack: Attack, enemies: Sequence[HeroCharacter]) -> Strike:
    different, columns = list(dict.fromkeys(enemies)), []
    for enemy in different:
        check_cancelled()
        hit, ways = every_hit(setting, attack, enemy)
        # Cut to the most that changes any figure of a fight, which fits in 16 bits.
        columns.append(np.minimum(hit.stun.now, enemy.stun - HOPELESS))
        columns.append(np.minimum(hit.body.now, 2 * enemy.body))
    # Outcomes that do the same to everyone are one. They are in order, so that the same draw is a
    # like hit under other rules. A column at a time is many times quicker than np.unique by rows.
    outcome = np.zeros(len(ways), dtype=np.int64)
    for each in columns:
        _, first, outcome = np.unique(outcome << 16 | each, return_index=True, return_inverse=True)
    taken, weights = np.column_stack(columns)[first], np.zeros(len(first), dtype=object)
    np.add.at(weights, outcome, ways)
    by_enemy = np.array([2 * different.index(each) for each in enemies])
    stun, body = (taken[:, by_enemy + part].astype(np.int16).ravel() for part in (0, 1))
    starts = np.arange(0, len(stun), len(enemies), dtype=np.min_scalar_type(-len(stun)))
    return Strike(WeightedValues(starts, weights), stun, body)
