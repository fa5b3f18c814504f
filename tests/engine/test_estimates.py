import numpy as np
import pytest
from scipy.stats import binomtest

import sim
from sim.engine.estimates import Weights, wilson


@pytest.mark.parametrize(("seen", "trials"), [(0, 10), (3, 10), (10, 10), (1, 10**6)])
def test_wilson_agrees_with_scipy(seen, trials):
    ours = wilson(np.array(seen / trials), trials)
    theirs = binomtest(seen, trials).proportion_ci(method="wilson")
    assert (float(ours.low), float(ours.high)) == pytest.approx(tuple(theirs))


def test_a_mean_has_the_usual_interval():
    # 500 zeros and 500 tens: a standard error of 5 / √999.
    found = Weights(np.array([500.0, 500.0]), exact=False).estimate("mean", np.array([0, 10]))
    assert found.value == 5 and found.high - 5 == pytest.approx(1.96 * 5 / 999**0.5, rel=1e-4)


def test_a_mean_allows_for_an_outcome_that_was_never_seen():
    found = Weights(np.array([1000.0, 0.0]), exact=False).estimate("mean", np.array([0, 10]))
    assert found.value == found.low == 0 < found.high < 0.05


def test_intervals_cover_the_truth_95_times_in_100(starter):
    cell = {"attack": "4d6K", "defense": 20, "resistant": 10}
    truth = sim.hero.sweep(starter, **cell, exact=True).iloc[0]
    runs = [sim.hero.sweep(starter, **cell, trials=2000, seed=s, workers=1) for s in range(400)]
    for figure in ("p_ko", "mean_stun_taken"):
        covered = [r[f"{figure}_low"][0] <= truth[figure] <= r[f"{figure}_high"][0] for r in runs]
        assert 0.915 < np.mean(covered) < 0.985  # three standard errors each way
