"""Dice for many trials at once, which stay the same for a trial whatever becomes of the others.

A roll is a point between 0 and 1, given by its first 16 bits. Those nearly always decide, and
where they don't the rest of the point is drawn, so no chance is rounded.

Each trial has a random 32-bit seed, and each die two random numbers. The die's roll in a trial is
the top half of `times * seed + plus`, which is multiply-shift hashing (Dietzfelbinger, 1996). So
it can be worked out for just the trials that need it. `plus` makes each trial's rolls exactly
uniform and independent. A block's trials are a sample of the 2^32 that its dice could give, which
adds only about one part in 30,000 to the variance.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sim.engine.arrays import Array, Bools, Floats, Ints
from sim.engine.sampling import random_points

_POINTS = 1 << 16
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
        return cls(first.astype(np.uint32), chances * _POINTS - first)


def trial_seeds(bits: np.random.BitGenerator, trials: Ints) -> Array:
    """For these trials of a block."""
    return random_points(bits, int(trials.max(initial=0)) + 1, width=4).take(trials)


class TrialDie(NamedTuple):
    times: np.uint32
    plus: np.uint32

    def roll(self, seeds: Array) -> Array:
        """A point for each trial."""
        points: Array = seeds * self.times
        points += self.plus
        points >>= 16
        return points


def next_dice(bits: np.random.BitGenerator, count: int) -> list[TrialDie]:
    """Each fighter has bits of its own, so that one more fighter re-rolls nobody else."""
    numbers = random_points(bits, 2 * count, width=4)
    return list(map(TrialDie, numbers[:count] | 1, numbers[count:]))


def worth_dropping(going: Bools) -> bool:
    """Whether enough trials have finished."""
    return len(going) > _FEW and bool(np.count_nonzero(going) <= len(going) * (1 - _DROP_AT))


def succeeds(points: Array, chances: Chances, which: Array, rng: np.random.Generator) -> Bools:
    """Whether each point is under its chance. `which` says whose is which."""
    first = chances.first.take(which, mode="wrap")
    under: Bools = points < first
    if len(tied := (points == first).nonzero()[0]):
        under[tied] = rng.random(len(tied)) < chances.rest[which[tied]]
    return under


def picks(points: Array, among: Array, rng: np.random.Generator) -> Array:
    """For each point, a number from 0 up to but not including its `among`; 0 if that is 0."""
    among = among.astype(np.uint32)
    scaled: Array = points * among
    picked = scaled >> 16
    scaled += among
    if len(near := (scaled >> 16 != picked).nonzero()[0]):
        rest = rng.integers(among[near])
        picked[near] = (scaled[near] - among[near] + rest) >> 16
    return picked
