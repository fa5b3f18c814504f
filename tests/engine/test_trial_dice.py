import numpy as np
import pytest
from scipy import stats

from sim.engine.sampling import stream
from sim.engine.trial_dice import Chances, next_dice, picks, succeeds, trial_seeds

EVERY_POINT = np.arange(1 << 16, dtype=np.uint16)


def test_a_chance_finer_than_16_bits_is_not_rounded():
    rng, chances = np.random.default_rng(0), Chances.of(np.array([0, 0.25 / 65_536, 1]))
    for which, point, share in ((0, 0, 0), (1, 0, 0.25), (1, 1, 0), (2, 65_535, 1)):
        points = np.full(20_000, point, np.uint16)
        found = np.flatnonzero(succeeds(points, chances, np.full(20_000, which), rng))
        assert len(found) / 20_000 == pytest.approx(share, abs=0.01 if 0 < share < 1 else 0)


@pytest.mark.parametrize("among", [1, 3, 7, 40])
def test_each_pick_has_just_its_share(among):
    class Rest:
        """Gives each value of a point's later digit in turn."""

        def integers(self, high):
            return np.full(len(high), rest)

    counts = 0
    for rest in range(among):  # noqa: B007
        counts += np.bincount(picks(EVERY_POINT, np.full(1 << 16, among, np.uint8), Rest()))
    assert counts.tolist() == [1 << 16] * among


def test_a_trial_keeps_its_dice_when_others_end():
    every, some, [die] = np.arange(100), np.arange(0, 90, 30), next_dice(stream(0, "die", 0), 1)
    rolls = [die.roll(trial_seeds(stream(0, "", 0), trials)) for trials in (every, some)]
    assert (rolls[0][some] == rolls[1]).all()


def test_counts_of_rolls_vary_as_those_of_independent_dice_do():
    """Three dice in quarters have 64 equal outcomes, so this is chi-squared with 63 degrees."""
    found = []
    for block in range(400):
        bits = stream(0, "", block)
        seeds = trial_seeds(bits, np.arange(6_400))
        one, two, three = (die.roll(seeds) >> 14 for die in next_dice(bits, 3))
        counts = np.bincount(one * 16 + two * 4 + three, minlength=64)
        found.append(((counts - 100) ** 2 / 100).sum())
    assert stats.kstest(found, stats.chi2(63).cdf).pvalue > 0.01
    assert max(found) < stats.chi2(63).isf(1e-6)
