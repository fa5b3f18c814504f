"""Nothing unproved is claimed, however the work is cut short."""

import _thread
import ctypes
import itertools
import math
import os
import signal
import threading

import pytest
import scipy.optimize

import sim
from sim.balance.tuner import budget, goal_rows, tune, tune_without_clock, tuning_lines
from tests.balance.tuner.exhaustive import compare
from tests.balance.tuner.small_designs import goal, hard_design, make

MILP = scipy.optimize.milp


def run_out_after(monkeypatch, solves, results):
    """Stop the clock, and put it past any limit once this many solves are done.

    Until then every run makes the same solves, so each is made once, and kept in `results`.
    """
    done = []

    def milp(*args, **options):
        if len(done) == len(results):
            results.append(MILP(*args, **options))
        done.append(results[len(done)])
        return done[-1]

    monkeypatch.setattr(scipy.optimize, "milp", milp)
    monkeypatch.setattr(budget, "monotonic", lambda: 30.1 if len(done) >= solves else 0)


def every_cut(monkeypatch, vary):
    design, results = sim.load(), []
    whole = tune(design, vary=vary)
    for solves in itertools.chain(range(1, 12), itertools.count(12, 5)):
        run_out_after(monkeypatch, solves, results)
        if (tuning := tune(design, vary=vary)) == whole:
            return
        assert any("The time limit of 30 s ran out" in line for line in tuning_lines(tuning))
        yield tuning, whole


def test_a_fix_cut_short(monkeypatch):
    seen = set()
    for tuning, whole in every_cut(monkeypatch, "ratings,df"):
        assert tuning.edits == whole.edits
        assert "No alternative" not in " ".join(tuning.notes)
        seen.add((tuning.status, len(tuning.alternatives)))
    assert {("feasible", 0), ("optimal", 0), ("optimal", 1)} <= seen


def test_a_conflict_cut_short(monkeypatch):
    seen = set()
    for tuning, whole in every_cut(monkeypatch, "ratings"):
        seen.add((tuning.status, tuning.conflict == whole.conflict, bool(tuning.conflict)))
        if tuning.status == "impossible":
            assert tuning.closest == whole.closest or "close" in " ".join(tuning.notes)
            assert tuning.loosen == whole.loosen or "loosen" in " ".join(tuning.notes)
    assert seen == {
        ("undecided", False, False),
        ("impossible", False, False),
        ("impossible", True, True),
    }


def test_a_solver_out_of_time_with_a_fix_in_hand(monkeypatch):
    def milp(*args, **options):
        return scipy.optimize.OptimizeResult(MILP(*args, **options), status=1)

    monkeypatch.setattr(scipy.optimize, "milp", milp)
    tuning = tune()
    assert (tuning.status, tuning.steps) == ("feasible", 2)
    assert "not proved to be the cheapest" in tuning_lines(tuning)[0]


@pytest.mark.parametrize("seconds", [0, 0.3])
def test_a_hard_design_is_undecided(seconds):
    tuning = tune(hard_design(), time_limit=seconds)
    assert (tuning.status, tuning.steps, tuning.design) == ("undecided", None, None)
    assert tuning.notes == (
        f"The time limit of {seconds} s ran out, so a fix may or may not exist.",
    )


def test_the_node_limit_owes_nothing_to_the_clock(monkeypatch):
    monkeypatch.setattr(budget, "monotonic", itertools.count(step=1_000).__next__)
    assert tune_without_clock(sim.load()).status == "optimal"
    tuning = tune_without_clock(sim.load(), nodes=1)
    assert tuning.status == "feasible"
    assert tuning.notes[0].startswith("The work limit was reached")


@pytest.fixture
def ctrl_c():
    """A shell starts a background job with Ctrl-C ignored, and Python then leaves it so."""
    old = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, old)


def test_ctrl_c_is_heard_while_the_solver_runs(monkeypatch, ctrl_c):
    release, finished = threading.Event(), []

    def milp(*args, **options):
        _thread.interrupt_main()
        finished.append(release.wait(20))

    monkeypatch.setattr(scipy.optimize, "milp", milp)
    with pytest.raises(KeyboardInterrupt):
        tune()
    assert not finished
    release.set()


@pytest.mark.skipif(os.name == "nt", reason="prints through the C library of a Unix")
def test_only_the_solver_is_kept_off_standard_output(monkeypatch, capfd):
    def milp(*args, **options):
        os.write(1, b"mine\n")
        ctypes.CDLL(None).puts(b"HighsMipSolverData::transformNewIntegerFeasibleSolution run();")
        return MILP(*args, **options)

    monkeypatch.setattr(scipy.optimize, "milp", milp)
    tune()
    ctypes.CDLL(None).fflush(None)
    assert set(capfd.readouterr().out.splitlines()) == {"mine"}


def test_an_answer_that_the_exact_engine_turns_away_is_ruled_out(monkeypatch):
    monkeypatch.setattr(goal_rows, "lenient_bounds", lambda goal: (goal.min - 1, math.inf))
    hurts = goal("hurts", "mean_damage", min=7, weapon=("club",), toughness=(5,))
    design = make(
        [("head", 1, 3), ("arm", 2, 2)], [hurts], [("club", "blunt", 2, (1, 3))], ratings=(1, 4)
    )
    for vary in [("ratings",), ("ratings", "df", "ranges")]:
        compare(design, vary, tune(design, vary=vary))


@pytest.mark.parametrize(
    ("rows", "ratings", "toughness", "limit"),
    [
        (10_000, (1, 9), 5, "variables"),
        (3, (0, 10_000), 5, "variables"),
        (3, (1, 9), "1-10000", "cells"),
    ],
)
def test_a_design_that_is_too_large_names_the_limit(rows, ratings, toughness, limit):
    hurts = goal("hurts", "p_3di", min=0.5, df="1-30", toughness=toughness)
    tuning = tune(make([(f"spot {n}", 1, 2) for n in range(rows)], [hurts], ratings=ratings))
    assert tuning.status == "undecided"
    assert "past the tuner's limit" in tuning.notes[0] and limit in tuning.notes[0]
