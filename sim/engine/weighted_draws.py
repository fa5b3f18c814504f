"""Drawing from whole-number weights at the cost of one lookup, with no chance rounded."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

import numpy as np

from sim.engine.arrays import Array, Ints

_FIRST_BITS = 16
_OTHER_BITS = 64 - _FIRST_BITS
_UNDECIDED = -1


class WeightedValues:
    """The values share the line from 0 to 1 by weight, and a draw is a random point on it.

    The point's first 16 bits nearly always decide the value. Where they don't, more are drawn
    until they do, so the rarest value keeps its true chance.
    """

    def __init__(self, values: Ints, weights: Iterable[int]) -> None:
        """No value is negative."""
        self.values = values
        *self.borders, self.total = accumulate(weights)
        self.marks = np.array([(each << 64) // self.total for each in self.borders], np.uint64)
        slots = (self.marks >> _OTHER_BITS).astype(np.intp)
        self.lookup = values.repeat(np.diff(slots, prepend=0, append=1 << _FIRST_BITS))
        self.lookup[slots] = _UNDECIDED

    def at(self, slots: Array, later_bits: np.random.BitGenerator) -> Ints:
        """The values at points with these first 16 bits."""
        drawn = self.lookup.take(slots, mode="wrap")
        if len(undecided := (drawn == _UNDECIDED).nonzero()[0]):
            points = slots[undecided].astype(np.uint64) << _OTHER_BITS
            points |= later_bits.random_raw(len(undecided)) >> _FIRST_BITS
            passed = self.marks.searchsorted(points)
            for tied in np.flatnonzero(passed != self.marks.searchsorted(points, side="right")):
                passed[tied] = self._break_tie(int(points[tied]), later_bits)
            drawn[undecided] = self.values[passed]
        return drawn

    def _break_tie(self, point: int, later_bits: np.random.BitGenerator) -> int:
        """How many borders a point has passed, when its first 64 bits are those of a border."""
        borders, total, length = self.borders, self.total, 64
        while True:
            least = bisect_right(borders, point * total >> length)
            if least == bisect_right(borders, ((point + 1) * total - 1) >> length):
                return least
            point, length = point << 64 | int(later_bits.random_raw()), length + 64
