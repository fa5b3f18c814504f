"""Who is still standing on one side of many trials, and which of them an attack goes to."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sim.engine.arrays import Array, Bools, Ints
from sim.engine.trial_dice import picks


class Targets(NamedTuple):
    """Both are places in a flattened array by fighter and trial."""

    fighters: Ints
    slots: Ints  # in the list of the standing


@dataclass
class Standing:
    """Each trial lists its standing fighters first, so a pick costs the same in any crowd."""

    listed: Array  # by slot and trial: a fighter. Until one falls, the first fighter is last
    count: Array

    @classmethod
    def of(cls, up: Bools) -> "Standing":
        """From whether each fighter is standing, by fighter and trial."""
        size, trials = up.shape
        listed = np.arange(size, dtype=np.uint8)[::-1, None].repeat(trials, axis=1)
        standing = cls(np.ascontiguousarray(listed), np.full(trials, size, dtype=np.uint8))
        some_down = np.flatnonzero(~up.all(axis=0))
        standing.relist(some_down, up.take(some_down, axis=1))
        return standing

    def relist(self, trials: Ints, up: Bools) -> None:
        """`up` has a column for each of these trials."""
        slots, width = trials.copy(), len(self.count)
        for fighter in reversed(range(len(up))):
            # One who is down is written over by the next.
            self.listed.ravel()[slots] = fighter
            slots += up[fighter] * width
        self.count[trials] = up.sum(axis=0, dtype=np.uint8)

    def only(self, trials: Ints) -> "Standing":
        return Standing(self.listed.take(trials, axis=1), self.count.take(trials))

    def targets(self, trials: Ints, points: Array | None, rng: np.random.Generator) -> Targets:
        """At random, or with no points the first listed. Where nobody stands, one of the fallen."""
        if len(self.listed) == 1:
            return Targets(trials, trials)
        slots = self._slots(trials, self.count.take(trials, mode="wrap"), points, rng)
        return Targets(self.places(self.listed.take(slots, mode="wrap"), trials), slots)

    def picked(self, points: Array | None, rng: np.random.Generator) -> Array:
        """As `targets`, but the fighter itself, and in every trial."""
        slots = self._slots(np.arange(len(self.count)), self.count, points, rng)
        return self.listed.take(slots, mode="wrap")

    def _slots(
        self, trials: Ints, count: Array, points: Array | None, rng: np.random.Generator
    ) -> Ints:
        slots = count - (count > 0) if points is None else picks(points, count, rng)
        return self.places(slots, trials)

    def places(self, rows: Array, trials: Ints) -> Ints:
        """In a flattened array by row and trial."""
        places = rows.astype(np.intp)  # numpy is slow to convert as it multiplies
        places *= len(self.count)
        places += trials
        return places

    def drop(self, trials: Ints, slots: Ints) -> None:
        """One fighter has fallen in each of these trials."""
        count = self.count.take(trials, mode="wrap") - 1
        self.count[trials] = count
        if len(self.listed) > 1:
            self.listed.ravel()[slots] = self.listed.take(self.places(count, trials), mode="wrap")
