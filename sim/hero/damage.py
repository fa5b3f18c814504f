"""One hit: what gets through the defenses, and the state that it leaves the target in."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sim.engine.arrays import Bools, Floats, Ints, Whole
from sim.engine.dice import Dice
from sim.hero.attack import Attack
from sim.hero.locations import multiplied, multiplier_words
from sim.hero.rolling import DIE, Rolled
from sim.hero.rules import HeroRules

BANDS = ("phase", "turn", "minute", "gm")
BAND_MEANINGS = (
    "recovers on each of its Phases and after segment 12",
    "recovers only after segment 12",
    "recovers once a minute",
    "out until the GM says otherwise",
)
BAND_FLOORS = (-10, -20, -30)  # the least STUN in each band but the last
HOPELESS = BAND_FLOORS[-1] - 1  # this STUN, and any lower, is in the last band
REDUCTION_PARTS = 10_000  # a damage reduction is a whole number of these


@dataclass(frozen=True)
class HeroTarget:
    """Each field is the axis of that name."""

    defense: Whole
    resistant: Whole
    stun: Whole
    body: Whole
    con: Whole = 0
    hardened: Whole = 0
    reduction: float | Floats = 0


class Step(NamedTuple):
    words: str  # with {} for the number
    number: Any
    result: Whole
    always_told: bool = False  # even where it changes nothing


class Amount:
    """STUN, BODY or a defense, as the rules change it. It keeps its working, for `narrate`."""

    def __init__(self, rolled: Whole) -> None:
        self.rolled = self.now = rolled
        self.steps: list[Step] = []

    def step(self, words: str, number: Any, result: Whole, always_told: bool = False) -> None:
        self.steps.append(Step(words, number, result, always_told))
        self.now = result

    def less(self, points: Whole, defense: str) -> None:
        self.step(f"less {{}} {defense} leaves", points, np.maximum(self.now - points, 0), True)

    def times(self, parts: Whole, what: str) -> None:
        self.step(f"× {{}} ({what}) is", Multiplier(parts), multiplied(self.now, parts))


class Multiplier(NamedTuple):
    parts: Whole

    def __format__(self, spec: str) -> str:
        return multiplier_words(int(self.parts))


@dataclass(frozen=True)
class HeroHit:
    """Its numbers may be arrays, which broadcast."""

    attack: Attack
    target: HeroTarget
    stun: Amount
    body: Amount
    before: tuple[Whole, Whole]  # the target's STUN and BODY
    defenses: tuple[Amount, Amount]  # total and resistant

    @cached_property
    def stun_left(self) -> Ints:
        return np.asarray(self.before[0] - self.stun.now)

    @cached_property
    def body_left(self) -> Ints:
        return np.asarray(self.before[1] - self.body.now)

    @property
    def knocked_out(self) -> Bools:
        return is_knocked_out(self.stun_left)

    @cached_property
    def band(self) -> Ints:
        """An index into BANDS, or -1 if the target is not knocked out."""
        return np.where(self.knocked_out, recovery_band(self.stun_left), np.int8(-1))

    @property
    def stunned(self) -> Bools:
        return is_stunned(self.stun.now, self.target.con)

    @property
    def knockback_body(self) -> Whole:
        """The BODY that knockback is worked out from."""
        return self.body.rolled if self.attack.does_body else np.zeros_like(self.body.rolled)

    @property
    def dying(self) -> Bools:
        return is_dying(self.body_left)

    @property
    def dead(self) -> Bools:
        return is_dead(self.body_left, self.target.body)


def resolve(
    rules: HeroRules,
    attack: Attack,
    rolled: Rolled,
    target: HeroTarget,
    before: tuple[Whole, Whole] | None = None,
    was_out: bool = False,
) -> HeroHit:
    """`before` is the STUN and BODY of a target that is already hurt, or that `was_out`."""
    stun, body = Amount(rolled.stun), Amount(rolled.body)
    if was_out and rules.double_stun_when_out:
        stun.step("doubled, as the target is knocked out, is", 2, 2 * stun.now)
    total, resistant = _defenses(attack, target, rolled.spot.armor if rolled.spot else 0)
    if attack.nnd:
        stun.step("meets no defense, which leaves", 0, stun.now, always_told=True)
    elif attack.mental:
        stun.less(total.now, "mental defense")
    elif attack.killing:
        stun.less(*_against_killing_stun(rules, total.now, resistant.now))
    else:
        stun.less(total.now, "defense")
    if not attack.does_body:
        body.step("counts for nothing in this attack:", 0, np.zeros_like(body.now), True)
    elif attack.killing:
        body.less(resistant.now, "resistant defense")
    else:
        body.less(total.now, "defense")
    if rolled.spot:
        if not attack.killing:
            stun.times(rolled.spot.n_stun, "N STUN")
        body.times(rolled.spot.bodyx, "BODYx")
    if np.any(target.reduction) and not attack.nnd:
        kept = REDUCTION_PARTS - np.rint(target.reduction * REDUCTION_PARTS).astype(np.int64)
        for amount in (stun, body):
            left = multiplied(amount.now, kept, REDUCTION_PARTS)
            amount.step("less {:g}% reduction leaves", 100 * target.reduction, left)
    if rules.stun_at_least_body:
        stun.step("raised to the BODY taken:", body.now, np.maximum(stun.now, body.now))
    before = before or (target.stun, target.body)
    return HeroHit(attack, target, stun, body, before, (total, resistant))


def _defenses(attack: Attack, target: HeroTarget, armor: Whole) -> tuple[Amount, Amount]:
    defenses = Amount(target.defense), Amount(target.resistant)
    for each in defenses:
        if np.any(armor):
            each.step("plus {} of sectional armor is", armor, each.now + armor)
        if attack.piercing:
            hardened = np.minimum(target.hardened, each.rolled)  # the resistant points, first
            halved = hardened + (each.now - hardened + 1) // 2
            each.step("pierced, with {} of it hardened, is", hardened, halved)
    return defenses


def _against_killing_stun(rules: HeroRules, total: Whole, resistant: Whole) -> tuple[Whole, str]:
    if rules.killing_stun_defense == "resistant":
        return resistant, "resistant defense"
    if rules.killing_stun_defense == "total":
        return total, "defense"
    points = np.where(np.greater(resistant, 0), total, 0)
    return points, "defense (none counts unless some is resistant)"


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


def knockback_dice(killing: bool) -> Dice:
    return Dice("knockback", (DIE,) * (3 if killing else 2))


def knockback(rolled_body: Whole, knockback_roll: Whole) -> Ints:
    """In inches."""
    return np.asarray(np.maximum(rolled_body - knockback_roll, 0))
