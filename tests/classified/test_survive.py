import itertools
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

from sim.classified import survive
from tests.classified.test_sweep import ROWS

PISTOL = {"weapon": "pistol", "toughness": 5}
POLICIES = ["steady", "planned", "clutch"]


@pytest.mark.parametrize(
    ("policy", "means"),
    [("steady", [2.0408, 2.8367, 4.1978, 5.3002]), ("clutch", [2.0408, 3.6651, 7.0664, 10.4567])],
)
def test_the_known_mean_hits(plain, policy, means):
    frame = survive(plain, **PISTOL, cool_pool="0,1,3,5", policy=policy, within=1, exact=True)
    assert frame["mean_attacks"].tolist() == pytest.approx(means, abs=5e-5)


def test_standing_through_nine_shots_nine_times_in_ten_takes_8_cool(plain):
    frame = survive(plain, **PISTOL, within=9, exact=True)
    assert frame["cool_pool"][frame["p_down"] <= 0.1].min() == 8


def slow_twin(df, toughness, down_at, policy, price, min_df, safe, hit):
    """The rules, location by location, in fractions: the chance of being down, and the mean."""

    def down(name, steps):
        damage = ROWS[name][2] * (df - steps)
        return name not in safe and damage > (1, 3, 5)[down_at - 1] * toughness

    def options(pool):
        return range(min(pool // price, max(df - min_df, 0)) + 1)

    def mean_with(pool, spend):
        results = [(Fraction(ROWS[n][0], 100), spend(n), down(n, spend(n))) for n in ROWS]
        stay = sum(p for p, steps, fell in results if not fell and not steps)
        onward = sum(
            p * mean(pool - steps * price) for p, steps, fell in results if steps and not fell
        )
        return (1 + onward) / (1 - stay)

    @cache
    def spent(pool, name):
        if policy == "steady":
            return min(1, options(pool)[-1])
        if policy == "planned":
            return max(options(pool), key=lambda steps: mean_with(pool, lambda _: steps))
        return next((steps for steps in options(pool) if not down(name, steps)), 0)

    @cache
    def mean(pool):
        return mean_with(pool, lambda name: spent(pool, name))

    @cache
    def p_down(pool, attacks):
        if not attacks:
            return 0
        after = {n: p_down(pool - spent(pool, n) * price, attacks - 1) for n in ROWS}
        if_hit = sum(ROWS[n][0] * (1 if down(n, spent(pool, n)) else after[n]) for n in ROWS) / 100
        return hit * if_hit + (1 - hit) * p_down(pool, attacks - 1)

    return p_down, lambda pool: mean(pool) / hit


@pytest.mark.parametrize(
    ("df", "toughness", "down_at", "price", "min_df", "safe", "hit"),
    [
        (8, 5, 3, 1, 1, (), 1),
        (6, 5, 2, 1, 1, ("hand",), 0.6),
        (7, 4, 3, 2, 4, (), 0.25),
        (2, 3, 1, 1, 0, ("shin",), 1),
        (4, 3, 3, 1, 5, (), 1),
    ],
)
def test_exact_matches_a_slow_twin(plain, df, toughness, down_at, price, min_df, safe, hit):
    axes = {"df": df, "toughness": toughness, "down_at": down_at, "hit_chance": hit}
    switches = {"cool_per_df": price, "min_df": min_df, "never_down": safe}
    for policy in POLICIES:
        p_down, mean = slow_twin(df, toughness, down_at, policy, price, min_df, safe, hit)
        frame = survive(
            plain, table="lethal", **axes, policy=policy, within="1-6", set=switches, exact=True
        )
        for row in frame.itertuples():
            assert row.p_down == pytest.approx(p_down(row.cool_pool, row.within))
            assert row.mean_attacks == pytest.approx(float(mean(row.cool_pool)))


def test_sampled_agrees_with_exact(plain):
    axes = {"weapon": "pistol,shotgun,crowbar", "toughness": 4, "cool_pool": "0,3,7"}
    axes |= {"policy": POLICIES, "down_at": "2,3", "hit_chance": "30%,1"}
    exact, sampled = survive(plain, **axes, exact=True), survive(plain, **axes, trials=30_000)
    assert list(exact) == list(sampled)
    for figure in ("p_down", "mean_attacks"):
        low, high = sampled[f"{figure}_low"], sampled[f"{figure}_high"]
        assert ((sampled[figure] - exact[figure]).abs() <= 1.2 * (high - low)).all()
        assert exact[figure].between(low, high).mean() > 0.9


def test_clutch_is_never_worse_than_planned_nor_planned_than_steady(plain):
    frame = survive(plain, policy=POLICIES, down_at="2,3", toughness="2-8:2", within=1, exact=True)
    means = [frame["mean_attacks"][frame["policy"] == policy].to_numpy() for policy in POLICIES]
    for worse, better in itertools.pairwise(means):
        assert (better >= worse * (1 - 1e-12)).all() and (better > worse * 1.01).any()


@pytest.mark.parametrize("axes", [{"weapon": "fist"}, {"weapon": "pistol", "hit_chance": 0}])
def test_a_target_that_cannot_fall_lasts_forever_at_once(plain, axes):
    frame = survive(plain, **axes, toughness=8, trials=1e11)
    assert np.isinf(frame["mean_attacks"]).all() and not frame["p_down"].any()


def test_no_trial_is_cut_short(plain):
    row = survive(plain, **PISTOL, cool_pool=0, hit_chance=1e-9, within=1, trials=1e5).iloc[0]
    assert row["mean_attacks"] == pytest.approx(1e9 / 0.49, rel=0.02)
