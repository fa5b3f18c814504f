"""One fighter's attacks on the other side, worked out once for every target and every roll."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from sim.core.listener import check_cancelled
from sim.engine.arrays import Array, Bools
from sim.engine.trial_dice import Chances, succeeds
from sim.engine.weighted_draws import WeightedValues
from sim.hero.attack import Attack
from sim.hero.character import HeroCharacter
from sim.hero.damage import HOPELESS
from sim.hero.strikes import TO_HIT, Setting, best_attack, current_dcv, every_hit, roll_needed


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
    # like hit under other rules.
    taken, outcome = np.unique(np.column_stack(columns), axis=0, return_inverse=True)
    weights = np.zeros(len(taken), dtype=object)
    np.add.at(weights, outcome.ravel(), ways)
    by_enemy = np.array([2 * different.index(each) for each in enemies])
    stun, body = (taken[:, by_enemy + part].astype(np.int16).ravel() for part in (0, 1))
    starts = np.arange(0, len(stun), len(enemies), dtype=np.min_scalar_type(-len(stun)))
    return Strike(WeightedValues(starts, weights), stun, body)
