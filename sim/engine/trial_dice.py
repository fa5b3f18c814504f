"""Dice for many trials at once, which stay the same for a trial whatever becomes of the others.

A roll is a point between 0 and 1, given by its first 16 bits. Those nearly always decide, and
where they don't the rest of the point is drawn, so no chance is rounded.
"""

from dataclasses import dataclass

import numpy as np

from sim.engine.arrays import Array, Bools, Floats, Ints
from sim.engine.sampling import random_points

_POINTS = 1 << 16
_FEWEST_IN_STEP = 1 / 4  # of a block; with fewer trials left, rolling for them all is a waste
_DROP_AT = 1 / 3  # the share of finished trials that is worth the cost of dropping them
_FEW = 500  # trials; with so few, dropping some saves less than it costs


@dataclass(frozen=True)
class Chances:
    """A table of them, as the first 16 bits of each and what follows those."""

    first: Array
    rest: Floats

    @classmethod
    def of(cls, chances: Floats) -> "Chances":
        first = np.minimum(np.floor(chances * _POINTS), _POINTS - 1)
        return cls(first.astype(np.uint16), chances * _POINTS - first)


class TrialDice:
    """One fighter's dice."""

    def __init__(self, bits: np.random.BitGenerator, block: int) -> None:
        self.bits, self.block = bits, block

    @classmethod
    def for_each(cls, bits: np.random.BitGenerator, fighters: int, block: int) -> "list[TrialDice]":
        """Each has its own, so that one more fighter re-rolls nobody else."""
        return [cls(each, block) for each in bits.spawn(fighters)]

    def roll(self, dice: int, trials: Ints) -> Array:
        """By die, a point for each of these trials of the block, which rise."""
        in_step = len(trials) >= self.block * _FEWEST_IN_STEP
        width = self.block if in_step else len(trials)
        points = random_points(self.bits, dice * width).reshape(dice, width)
        return points if width == len(trials) else points.take(trials, axis=1, mode="wrap")


def worth_dropping(going: Bools) -> bool:
    """Whether enough trials have finished."""
    return len(going) > _FEW and bool(np.count_nonzero(going) <= len(going) * (1 - _DROP_AT))


def succeeds(points: Array, chances: Chances, which: Array, rng: np.random.Generator) -> Bools:
    """Whether each point is under its chance. `which` says whose is which."""
    first = chances.first.take(which, mode="wrap")
    under: Bools = points < first
    if len(tied := np.flatnonzero(points == first)):
        under[tied] = rng.random(len(tied)) < chances.rest[which[tied]]
    return under


def picks(points: Array, among: Array, rng: np.random.Generator) -> Array:
    """For each point, a number from 0 up to but not including its `among`; 0 if that is 0."""
    scaled = np.multiply(points, among, dtype=np.uint32)
    picked = scaled >> 16
    scaled += among
    if len(near := np.flatnonzero(scaled >> 16 != picked)):
        rest = rng.integers(among[near])
        picked[near] = (scaled[near] - among[near] + rest) >> 16
    return picked
