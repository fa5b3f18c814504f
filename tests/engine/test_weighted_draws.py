from fractions import Fraction

import numpy as np
from scipy import stats

from sim.engine.sampling import random_points, stream
from sim.engine.weighted_draws import WeightedValues


class Point:
    """Random bits that spell one point between 0 and 1, as a draw reads them."""

    def __init__(self, point):
        self.rest, self.widths = point, [16, 48]

    def random_raw(self, count=None):
        if count == 0:
            return np.empty(0, dtype=np.uint64)
        width = self.widths.pop(0) if self.widths else 64
        word, self.rest = divmod(self.rest * 2**width, 1)
        return word if count is None else np.array([word << 16 * (width == 48)], dtype=np.uint64)


def draw(source, bits, count):
    return source.at(random_points(bits, count), bits)


def test_each_value_gets_exactly_its_share_however_rare():
    weights = [1, 6**100 // 3, 1, 2, 6**100 // 7, 6**90, 1]
    source, total = WeightedValues(np.arange(len(weights)), weights), sum(weights)
    for value, weight in enumerate(weights):
        start, hair = sum(weights[:value]), Fraction(1, 1000)
        for offset in (hair, Fraction(weight, 2), weight - hair):
            assert draw(source, Point((start + offset) / total), 1).tolist() == [value]


def test_values_too_rare_for_a_slot_are_still_drawn():
    weights, draws = np.array([198_000, *[1] * 2000]), 4_000_000
    source = WeightedValues(np.arange(2001), weights.tolist())
    counts = np.bincount(draw(source, stream(0, "", 0), draws))
    assert stats.chisquare(counts, weights / weights.sum() * draws).pvalue > 1e-3
