import itertools
import math
from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

from sim.engine.dice import Dice, _lookups
from sim.engine.sampling import stream
from sim.hero.attack_text import parse_attack
from sim.hero.rolling import attack_dice
from sim.hero.rules import HeroRules

D6 = (1, 2, 3, 4, 5, 6)
ATTACKS = ["1d6", "2d6K", "4d6K", "5d6K", "6d6", "3.5d6", "12d6", "10.5d6K", "30d6", "100d6"]
SAMPLERS = [Dice(f"d{n}", (tuple(range(n)),)) for n in (2, 20, 100, 128, 129, 1000, 10_000)] + [
    attack_dice(HeroRules(), parse_attack(attack)) for attack in ATTACKS
]


def p_value(counts, ways):
    """Chi-square, with the outcomes that are too rare for it pooled."""
    expected = ways / ways.sum() * counts.sum()
    common = expected >= 20
    if not expected[~common].sum():
        return chisquare(counts[common], expected[common]).pvalue
    pooled = (np.append(each[common], each[~common].sum()) for each in (counts, expected))
    return chisquare(*pooled).pvalue


def test_ways_match_listing_every_roll():
    dice = (D6, D6, (1, 1, 2, 2, 3, 3), (0, 10))
    listed = Counter(map(sum, itertools.product(*dice)))
    assert Dice("mixed", dice).ways().tolist() == [listed[total] for total in range(26)]


def test_ways_do_not_overflow_at_a_hundred_dice():
    ways = Dice("100d6", (D6,) * 100).ways()
    assert math.isclose(ways.sum(), 6**100) and ways[100] == 1 and ways[101] == 100


@pytest.mark.parametrize("dice", SAMPLERS, ids=lambda dice: dice.name)
def test_each_sampler_is_fair(dice):
    trials = 4_000_000 if len(dice.dice) < 20 else 400_000
    counts = dice.tally(stream(1, dice.name, 0), trials)
    assert counts.sum() == trials and not counts[dice.ways() == 0].any()
    assert p_value(counts, dice.ways()) > 1e-4


@pytest.mark.parametrize(("bits", "sides", "dice"), [(8, 6, 12), (8, 100, 1), (16, 6**4, 1)])
def test_that_test_would_catch_modulo_bias(bits, sides, dice):
    draws = np.random.default_rng(1).integers(2**bits, size=(dice, 4_000_000), dtype=np.uint16)
    counts = np.bincount((draws % sides).sum(axis=0, dtype=np.int64))
    ways = Dice("biased", (tuple(range(sides)),) * dice).ways()
    assert p_value(np.pad(counts, (0, len(ways) - len(counts))), ways) < 1e-6


@pytest.mark.parametrize("sides", [6, 100, 129, 10_000])
def test_every_face_gets_exactly_as_many_draws(sides):
    [lookup] = _lookups(Dice("die", (tuple(range(sides)),)))
    assert set(np.bincount(lookup)[:sides]) == {len(lookup) // sides}


@pytest.mark.parametrize("trials", [1, 7, 70_001, 1_200_003])
@pytest.mark.parametrize("dice", SAMPLERS[2::3], ids=lambda dice: dice.name)
def test_a_tally_counts_the_same_rolls_that_roll_lists(dice, trials):
    listed = np.bincount(dice.roll(stream(3, "x", 0), trials), minlength=dice.size)
    assert (dice.tally(stream(3, "x", 0), trials) == listed).all()


def test_no_dice_always_total_nothing():
    assert Dice("none", ()).tally(stream(0, "x", 0), 600_000).tolist() == [600_000]
