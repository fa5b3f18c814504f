"""One fighter's attacks on the other side, worked out once for every target and every roll."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sim.core.listener import check_cancelled
from sim.engine.arrays import Array
from sim.engine.trial_dice import Chances
from sim.engine.weighted_draws import WeightedValues
from sim.hero.attack import Attack
from sim.hero.character import Character
from sim.hero.duels.to_hit import TO_HIT, current_dcv, roll_needed
from sim.hero.strikes import Setting, best_attack, damages


@dataclass(frozen=True)
class Blow:
    """One attack. What it does is at its drawn outcome, plus the target's place in its side."""

    outcomes: WeightedValues
    stun: Array
    body: Array


@dataclass(frozen=True)
class Attacker:
    chances: Chances  # to hit, by twice the target's place, plus 1 if it is Stunned
    blows: tuple[Blow, ...]
    choice: Array  # by target, a place in `blows`


def attackers(
    setting: Setting, side: Sequence[Character], enemies: Sequence[Character]
) -> tuple[Attacker, ...]:
    blow = lru_cache(maxsize=None)(lambda attack: _blow(setting, attack, enemies))
    at_most = TO_HIT.ways().cumsum() / TO_HIT.ways().sum()
    found = []
    for who in side:
        dcvs = [current_dcv(setting.rules, it.dcv, out) for it in enemies for out in (False, True)]
        chances = Chances.of(at_most[[roll_needed(who.ocv, dcv) for dcv in dcvs]])
        chosen = [best_attack(setting, who.attacks, enemy) for enemy in enemies]
        used = list(dict.fromkeys(chosen))
        choice = np.array([used.index(each) for each in chosen], dtype=np.uint8)
        found.append(Attacker(chances, tuple(map(blow, used)), choice))
    return tuple(found)


def _blow(setting: Setting, attack: Attack, enemies: Sequence[Character]) -> Blow:
    different = list(dict.fromkeys(enemies))
    armored, columns = any(each.armor for each in different), []
    for enemy in different:
        check_cancelled()
        stun, body, ways = damages(setting, attack, enemy, by_roll=armored)
        columns += [stun, body]
    # Outcomes that do the same to everyone are one. They are in order, so that the same draw is a
    # like hit under other rules.
    taken, outcome = np.unique(np.column_stack(columns), axis=0, return_inverse=True)
    weights = np.zeros(len(taken), dtype=object)
    np.add.at(weights, outcome.ravel(), ways)
    by_enemy = np.array([2 * different.index(each) for each in enemies])
    stun, body = (taken[:, by_enemy + part].astype(np.int16).ravel() for part in (0, 1))
    starts = np.arange(0, len(stun), len(enemies), dtype=np.min_scalar_type(-len(stun)))
    return Blow(WeightedValues(starts, weights), stun, body)
