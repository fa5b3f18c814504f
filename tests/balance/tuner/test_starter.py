"""The known answers for the starter design, and the shape of a result."""

import dataclasses
import json

import pytest

import sim
from sim.balance.tuner import sheet_change_lines, tune, tune_without_clock, tuning_lines

SHAKEN, CLUBS = "Weapons are rarely shaken off", "Clubs can maim, but usually don't"


@pytest.fixture(scope="module")
def tuning():
    return tune()


def test_the_cheapest_fix_takes_two_steps(tuning):
    assert (tuning.status, tuning.steps) == ("optimal", 2)
    assert list(map(str, tuning.edits)) == ["club: DF 2 → 3", "shin: lethal rating 2 → 1"]
    assert tuning.design == sim.load().with_df("club", 3).with_rating("shin", "lethal", 1)
    assert [fix.steps for fix in tuning.alternatives] == [2, 3]


def test_ratings_alone_are_impossible():
    tuning = tune(vary=["Ratings"])
    assert (tuning.status, tuning.steps, tuning.edits) == ("impossible", None, ())
    assert tuning.conflict == (SHAKEN, CLUBS)
    assert tuning.unlock == ("Vary df too: then every goal can be met.",)
    assert {f"  {SHAKEN}", f"  {CLUBS}", f"  {tuning.unlock[0]}"} <= set(tuning_lines(tuning))
    assert sheet_change_lines(tuning) == []


def test_free_ranges_find_nothing_cheaper():
    tuning = tune(vary="ratings, df, ranges")
    assert (tuning.status, tuning.steps) == ("optimal", 2)


def test_every_run_gives_the_same_fix(tuning):
    assert tune() == tuning == tune_without_clock(sim.load())


def test_the_tuned_design_saves_reloads_and_passes(tuning, tmp_path):
    reloaded = sim.load(sim.save(tuning.design, tmp_path))
    assert sim.check(reloaded)["passed"].all()
    again = tune(reloaded)
    assert (again.status, again.steps, again.edits, again.design) == ("optimal", 0, (), reloaded)
    assert "already met" in tuning_lines(again)[0]


def test_a_design_with_moved_ranges_saves_and_passes(tmp_path):
    design = sim.load().with_df("shotgun", 7)
    part = dataclasses.replace(design.classified.tune, lock_weapons=("club",))
    design = dataclasses.replace(
        design, classified=dataclasses.replace(design.classified, tune=part)
    )
    tuning = tune(design, vary="df,ranges")
    assert "range" in {edit.kind for edit in tuning.edits}
    assert sim.check(sim.load(sim.save(tuning.design, tmp_path)))["passed"].all()


def test_the_side_effect_lies_outside_the_failing_cells(tuning):
    # Toughness 8 shakes off DF 2 on ratings up to 4, which is 71 faces, and DF 3 on none.
    assert str(tuning.side_effect) == "club, Toughness 8: 0DI 71% → 0%"


def test_the_account_gives_each_goal_before_and_after(tuning):
    lines = tuning_lines(tuning)
    assert lines[:2] == ["Optimal: the cheapest fix takes 2 steps.", "  club: DF 2 → 3"]
    # At Toughness 6, DF 2 is shaken off on ratings of 3: 10 + 14 + 12 + 7 faces.
    # Afterwards it shakes off only a knife to the shin: 7 faces.
    assert lines[lines.index(f"  {SHAKEN}") + 1] == (
        "    Chance of a 0DI: 43% (fails) → 7%; wanted at most 10%"
    )
    assert "Alternative 2, in 3 steps:" in lines
    assert sum("Largest side effect" in line for line in lines) == 3


def test_the_json_object(tuning):
    found = tuning.to_dict()
    assert json.loads(json.dumps(found, allow_nan=False)) == found
    assert (found["status"], found["steps"], found["conflict"]) == ("optimal", 2, [])
    assert found["edits"][1] == {
        "kind": "rating",
        "name": "shin",
        "table": "lethal",
        "old": 2,
        "new": 1,
        "cells": [{"tab": None, "address": "E12", "value": "1"}],
        "formulas": [],
    }
    assert [set(fix) for fix in found["alternatives"]] == [
        {"steps", "edits", "side_effect", "blemishes"}
    ] * 2
    assert [goal["before"]["passed"] for goal in found["goals"]].count(False) == 2


def test_a_switch_can_be_set():
    # The fist's 4 damage to the hand now hurts Toughness 4, and nothing about it may change.
    tuning = tune(set={"ties": ["upper", "lower", "lower"]})
    assert tuning.conflict == ("A punch to the hand is shaken off",)


def test_a_failing_hero_goal_gets_a_notice_and_no_say(caplog):
    design = sim.load()
    tune(design)
    assert "HERO" not in caplog.text
    strict = dataclasses.replace(design.goals[-1], max=0.01)
    assert tune(dataclasses.replace(design, goals=(*design.goals[:-1], strict))).steps == 2
    assert strict.name in caplog.text


@pytest.mark.parametrize("classified", [True, False])
def test_no_classified_goals(classified):
    design = sim.load()
    part = design.classified if classified else None
    tuning = tune(dataclasses.replace(design, classified=part, goals=design.goals[-1:]))
    assert (tuning.status, tuning.steps) == ("optimal", 0)
    assert tuning_lines(tuning) == [
        "The design has no Classified goals, so there is nothing to tune."
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vary": "rating"}, 'vary: .*did you mean "ratings"'),
        ({"vary": ""}, "vary: is empty"),
        ({"time_limit": -1}, "time_limit: expected a number of seconds"),
        ({"time_limit": float("nan")}, "time_limit: expected a number of seconds"),
        ({"time_limit": "soon"}, "time_limit: expected a number of seconds"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(sim.InputError, match=message):
        tune(**options)
