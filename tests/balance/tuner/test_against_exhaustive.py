"""Steps, alternatives and conflicts, against trying every design."""

from functools import cache

import pytest

from sim.balance.goals import verdicts
from sim.balance.tuner import tune
from tests.balance.tuner.exhaustive import Everything, compare
from tests.balance.tuner.small_designs import VARIES, goal, make, random_design


@cache
def is_fixable(seed, vary):
    """None for a design that needs no edit, or has a goal that can't be met even alone."""
    design = random_design(seed, vary)
    if all(verdict.passed for verdict in verdicts(design)):
        return None
    everything = Everything(design, vary)
    alone = all(meets.any() for meets in everything.meets.values())
    return everything.meeting(everything.meets).any() if alone else None


def interesting(vary, fixable, wanted):
    """The first seeded designs that need an edit and have one, or whose goals clash in pairs."""
    for seed in range(1_000):
        if is_fixable(seed, vary) == fixable:
            yield random_design(seed, vary)
            wanted -= 1
        if not wanted:
            return
    raise AssertionError("too few such designs")


@pytest.mark.parametrize("vary", VARIES, ids=",".join)
def test_fixes_and_alternatives_are_the_cheapest(vary):
    for design in interesting(vary, fixable=True, wanted=8):
        compare(design, vary, tune(design, vary=vary))


@pytest.mark.parametrize("vary", VARIES, ids=",".join)
def test_conflicts_are_minimal(vary, no_unlocks):
    for design in interesting(vary, fixable=False, wanted=2):
        tuning = tune(design, vary=vary)
        assert len(tuning.conflict) > 1
        compare(design, vary, tuning)


@pytest.mark.parametrize("vary", VARIES, ids=",".join)
def test_designs_as_they_come(vary):
    for seed in range(4):
        design = random_design(seed, vary)
        compare(design, vary, tune(design, vary=vary))


def test_a_fix_that_presolve_loses_is_still_found():
    # With presolve, the HiGHS of scipy 1.17 calls this design's programme infeasible.
    design = random_design(380, ("ranges",))
    tuning = tune(design, vary="ranges")
    assert tuning.steps == 1
    compare(design, ("ranges",), tuning)


def test_rows_of_one_location_may_come_to_differ_while_faces_move():
    # A third of arm hits: one of the arm's rows must rise, and the arm must shrink to 3 faces.
    third = goal(
        "a third",
        "p_1di",
        1 / 3,
        1 / 3,
        table=("blunt",),
        df=(1,),
        toughness=(2,),
        location=("arm",),
    )
    design = make([("arm", 1, 2), ("leg", 2, 2), ("arm", 3, 2)], [third], [("club", "blunt", 1)])
    tuning = tune(design, vary="ratings,ranges")
    assert tuning.steps == 2
    compare(design, ("ratings", "ranges"), tuning)
