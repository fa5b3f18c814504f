"""What an attack's dice come to, before any defense."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.engine.arrays import Array, Floats, Ints, Whole
from sim.engine.dice import Dice
from sim.hero.attack import Attack
from sim.hero.rules import MULTIPLIERS, HeroRules

# What each face of a d6, from 1 to 6, is worth.
DIE = (1, 2, 3, 4, 5, 6)
HALF_DIE = (1, 1, 2, 2, 3, 3)
DIE_BODY = (0, 1, 1, 1, 1, 2)
HALF_DIE_BODY = (0, 0, 0, 1, 1, 1)


class Rolled(NamedTuple):
    stun: Whole
    body: Whole


def _stride(attack: Attack) -> int:
    return len(DIE) if attack.killing else 2 * attack.dice + attack.half + 1


def attack_dice(attack: Attack) -> Dice:
    """The whole dice, the half die, then the multiplier die.

    One total carries two sums: the dice's × a stride, plus BODY (normal) or the multiplier die's
    face (killing). Pips and switches come later, so every edition is tried on the same rolls.
    """
    stride = _stride(attack)

    def die(values: tuple[int, ...], bodies: tuple[int, ...]) -> tuple[int, ...]:
        pairs = zip(values, bodies, strict=True)
        return tuple(value * stride + (0 if attack.killing else body) for value, body in pairs)

    dice = [die(DIE, DIE_BODY)] * attack.dice
    if attack.half:
        dice.append(die(HALF_DIE, HALF_DIE_BODY))
    if attack.killing:
        dice.append(tuple(range(len(DIE))))
    return Dice(str(Attack(attack.dice, attack.half, killing=attack.killing)), tuple(dice))


def total_of(attack: Attack, faces: Sequence[int]) -> int:
    """The total of `attack_dice` when they show these d6 faces."""
    return sum(die[face - 1] for die, face in zip(attack_dice(attack).dice, faces, strict=True))


def stun_multiplier(rules: HeroRules, face: Whole) -> Ints:
    shown = np.array(MULTIPLIERS[rules.stun_multiplier])[face - 1]
    return np.asarray(np.maximum(shown, rules.min_stun_multiplier))


def rolled(rules: HeroRules, attack: Attack, totals: int | Array) -> Rolled:
    """From totals of `attack_dice`."""
    dice_sum, rest = np.divmod(np.asarray(totals, dtype=np.int64), _stride(attack))
    amount = np.maximum(dice_sum + attack.pips, 0)
    if attack.killing:
        return Rolled(amount * stun_multiplier(rules, rest + 1), amount)
    return Rolled(amount, rest)


def outcomes(rules: HeroRules, attack: Attack) -> tuple[Rolled, Floats]:
    """Every STUN and BODY that the attack can roll, and in how many ways."""
    ways = attack_dice(attack).ways()
    totals = np.flatnonzero(ways)
    return rolled(rules, attack, totals), ways[totals]
