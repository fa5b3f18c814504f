"""One hit: what gets through the defenses, and the state that it leaves the target in."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from sim.engine.arrays import Bools, Ints, Whole
from sim.engine.dice import Dice
from sim.hero.attack import Attack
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


@dataclass(frozen=True)
class Target:
    """Each field is the axis of that name."""

    defense: Whole
    resistant: Whole
    stun: Whole
    body: Whole
    con: Whole = 0


class Step(NamedTuple):
    words: str  # with {} for the number
    number: Whole
    result: Whole
    always_told: bool = False  # even where it changes nothing


class Amount:
    """STUN or BODY on its way through the defenses. It keeps its working, for `narrate`."""

    def __init__(self, rolled: Whole) -> None:
        self.rolled = self.now = rolled
        self.steps: list[Step] = []

    def step(self, words: str, number: Whole, result: Whole, always_told: bool = False) -> None:
        self.steps.append(Step(words, number, result, always_told))
        self.now = result

    def less(self, points: Whole, defense: str) -> None:
        self.step(f"less {{}} {defense} leaves", points, np.maximum(self.now - points, 0), True)


@dataclass(frozen=True)
class Hit:
    """Its numbers may be arrays, which broadcast."""

    attack: Attack
    target: Target
    stun: Amount
    body: Amount
    before: tuple[Whole, Whole]  # the target's STUN and BODY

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
    def dying(self) -> Bools:
        return is_dying(self.body_left)

    @property
    def dead(self) -> Bools:
        return is_dead(self.body_left, self.target.body)


def resolve(
    rules: HeroRules,
    attack: Attack,
    rolled: Rolled,
    target: Target,
    before: tuple[Whole, Whole] | None = None,
) -> Hit:
    """`before` is the STUN and BODY of a target that is already hurt."""
    stun, body = Amount(rolled.stun), Amount(rolled.body)
    if attack.killing:
        stun.less(*_against_killing_stun(rules, target))
        body.less(target.resistant, "resistant defense")
    else:
        stun.less(target.defense, "defense")
        body.less(target.defense, "defense")
    if rules.stun_at_least_body:
        stun.step("raised to the BODY taken:", body.now, np.maximum(stun.now, body.now))
    return Hit(attack, target, stun, body, before or (target.stun, target.body))


def _against_killing_stun(rules: HeroRules, target: Target) -> tuple[Whole, str]:
    if rules.killing_stun_defense == "resistant":
        return target.resistant, "resistant defense"
    if rules.killing_stun_defense == "total":
        return target.defense, "defense"
    points = np.where(np.greater(target.resistant, 0), target.defense, 0)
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


@cache
def knockback_dice(killing: bool) -> Dice:
    return Dice("knockback", (DIE,) * (3 if killing else 2))


def knockback(rolled_body: Whole, knockback_roll: Whole) -> Ints:
    """In inches."""
    return np.asarray(np.maximum(rolled_body - knockback_roll, 0))
