"""Drawing from whole-number weights at the cost of one lookup, with no chance rounded."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

import numpy as np

from sim.engine.arrays import Ints

_FIRST_BITS = 16
_OTHER_BITS = 64 - _FIRST_BITS
_UNDECIDED = -1


class Lottery:
    """The prizes share the line from 0 to 1 by weight, and a draw is a random point on it.

    The point's first 16 bits nearly always decide the prize. Where they don't, more are drawn
    until they do, so the rarest prize keeps its true chance.
    """

    def __init__(self, prizes: Ints, weights: Iterable[int]) -> None:
        """No prize is negative."""
        self.prizes = prizes
        *self.borders, self.total = accumulate(weights)
        self.marks = np.array([(each << 64) // self.total for each in self.borders], np.uint64)
        cells = (self.marks >> _OTHER_BITS).astype(np.intp)
        crossed = np.bincount(cells, minlength=1 << _FIRST_BITS)
        self.lookup = prizes[crossed.cumsum()]
        self.lookup[cells] = _UNDECIDED

    def draw(self, bits: np.random.BitGenerator, drawn: Ints, scratch: Ints) -> None:
        """Fill `drawn` with prizes. `scratch` is an index array of the same length."""
        count = len(drawn)
        first = np.asarray(bits.random_raw(-(-count // 4)), dtype="<u8").view("<u2")[:count]
        np.copyto(scratch, first)
        self.lookup.take(scratch, mode="wrap", out=drawn)
        undecided = np.flatnonzero(drawn == _UNDECIDED)
        points = first[undecided].astype(np.uint64) << _OTHER_BITS
        points |= bits.random_raw(len(undecided)) >> _FIRST_BITS
        passed = self.marks.searchsorted(points)
        for tied in np.flatnonzero(passed != self.marks.searchsorted(points, side="right")):
            passed[tied] = self._break_tie(bits, int(points[tied]))
        drawn[undecided] = self.prizes[passed]

    def _break_tie(self, bits: np.random.BitGenerator, point: int) -> int:
        """How many borders a point has passed, when its first 64 bits are those of a border."""
        length = 64
        while True:
            least = bisect_right(self.borders, point * self.total >> length)
            if least == bisect_right(self.borders, ((point + 1) * self.total - 1) >> length):
                return least
            point, length = point << 64 | int(bits.random_raw()), length + 64
