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
        if up.all():
            order = np.arange(size, dtype=np.uint8)[::-1, None].repeat(trials, axis=1)
        else:
            order = (size - 1 - np.argsort(~up[::-1], axis=0, kind="stable")).astype(np.uint8)
        return cls(np.ascontiguousarray(order), up.sum(axis=0, dtype=np.uint8))

    def only(self, trials: Ints) -> "Standing":
        return Standing(self.listed.take(trials, axis=1), self.count.take(trials))

    def targets(self, trials: Ints, points: Array | None, rng: np.random.Generator) -> Targets:
        """At random, or with no points the first listed. Where nobody stands, one of the fallen."""
        if len(self.listed) == 1:
            return Targets(trials, trials)
        count, width = self.count.take(trials, mode="wrap"), len(self.count)
        slots = np.maximum(count, 1) - 1 if points is None else picks(points, count, rng)
        slots = np.multiply(slots, width, dtype=np.intp)
        slots += trials
        fighters = np.multiply(self.listed.take(slots, mode="wrap"), width, dtype=np.intp)
        fighters += trials
        return Targets(fighters, slots)

    def drop(self, trials: Ints, slots: Ints) -> None:
        """One fighter has fallen in each of these trials."""
        count = self.count.take(trials, mode="wrap") - 1
        self.count[trials] = count
        if len(self.listed) > 1:
            last = np.multiply(count, len(self.count), dtype=np.intp) + trials
            self.listed.ravel()[slots] = self.listed.take(last, mode="wrap")
