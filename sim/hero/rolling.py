"""What an attack's dice come to, before any defense."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.engine.arrays import Array, Ints, Whole
from sim.engine.dice import Dice
from sim.hero.attack import Attack
from sim.hero.landing import Spot, lands
from sim.hero.locations import PARTS, multiplied
from sim.hero.rules import HeroRules, face_values

# What each face of a d6, from 1 to 6, is worth.
DIE = (1, 2, 3, 4, 5, 6)
HALF_DIE = (1, 1, 2, 2, 3, 3)
DIE_BODY = (0, 1, 1, 1, 1, 2)
HALF_DIE_BODY = (0, 0, 0, 1, 1, 1)


class Rolled(NamedTuple):
    stun: Whole
    body: Whole
    spot: Spot | None = None  # where it lands, if it rolls a location


def _stride(rules: HeroRules, attack: Attack) -> int:
    if attack.killing:
        return len(DIE if lands(rules, attack) else face_values(rules.stun_multiplier))
    return 2 * attack.dice + attack.half + 1


def attack_dice(rules: HeroRules, attack: Attack) -> Dice:
    """The whole dice, the half die, then the multiplier die.

    One total carries two sums: the dice's × a stride, plus BODY (normal) or the multiplier die's
    face (killing). Pips and switches come later, so every edition is tried on the same rolls. For
    that, the multiplier die is there even where a number or a location takes its place.
    """
    stride = _stride(rules, attack)

    def die(values: tuple[int, ...], bodies: tuple[int, ...]) -> tuple[int, ...]:
        pairs = zip(values, bodies, strict=True)
        return tuple(value * stride + (0 if attack.killing else body) for value, body in pairs)

    dice = [die(DIE, DIE_BODY)] * attack.dice
    if attack.half:
        dice.append(die(HALF_DIE, HALF_DIE_BODY))
    if attack.killing:
        dice.append(tuple(range(stride)))
    return Dice(str(Attack(attack.dice, attack.half, killing=attack.killing)), tuple(dice))


def rolls_multiplier(rules: HeroRules, attack: Attack) -> bool:
    return attack.killing and not lands(rules, attack) and isinstance(rules.stun_multiplier, str)


def dice_to_roll(rules: HeroRules, attack: Attack) -> list[int]:
    """The sides of each die that a player would roll."""
    sides = [len(DIE)] * (attack.dice + attack.half)
    return [*sides, _stride(rules, attack)] if rolls_multiplier(rules, attack) else sides


def multiplier_steps(
    rules: HeroRules, attack: Attack, face: Whole, spot: Spot | None
) -> tuple[Whole, Whole, Whole, Ints]:
    """In PARTS: as it is rolled or looked up, after the floor, after the cap, and with levels."""
    if spot:
        shown = raised = cut = spot.stunx
    else:
        shown = np.array(face_values(rules.stun_multiplier))[face - 1]
        raised = cut = np.maximum(shown, rules.min_stun_multiplier * PARTS)
        if isinstance(rules.max_stun_multiplier, int):
            cut = np.minimum(raised, rules.max_stun_multiplier * PARTS)
    # Levels never take it below 1, and leave one that is there already.
    return shown, raised, cut, np.maximum(cut + attack.levels * PARTS, np.minimum(cut, PARTS))


def killing_stun(
    rules: HeroRules, attack: Attack, body: Whole, face: Whole, spot: Spot | None
) -> Ints:
    return multiplied(body, multiplier_steps(rules, attack, face, spot)[-1])


def rolled(
    rules: HeroRules, attack: Attack, totals: int | Array, spot: Spot | None = None
) -> Rolled:
    """From totals of `attack_dice`."""
    dice_sum, rest = np.divmod(np.asarray(totals, dtype=np.int64), _stride(rules, attack))
    amount = np.maximum(dice_sum + attack.pips, 0)
    if attack.killing:
        return Rolled(killing_stun(rules, attack, amount, rest + 1, spot), amount, spot)
    return Rolled(amount, rest, spot)


def from_faces(rules: HeroRules, attack: Attack, faces: Sequence[int], spot: Spot | None) -> Rolled:
    """Those of `dice_to_roll`. A multiplier die that isn't rolled adds nothing to the total."""
    dice = zip(attack_dice(rules, attack).dice, faces, strict=False)
    return rolled(rules, attack, sum(die[face - 1] for die, face in dice), spot)


def at_each_spot(rules: HeroRules, attack: Attack, totals: Array, spots: Spot) -> Rolled:
    """Each total at each of the spots, which change fastest."""
    count = np.size(spots.armor)
    return rolled(
        rules, attack, totals.repeat(count), spots.at(np.tile(np.arange(count), len(totals)))
    )
