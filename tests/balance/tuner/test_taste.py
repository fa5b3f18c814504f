"""Blemishes, `keep`, the tidy fix and `location_order`."""

from dataclasses import replace

import pytest

import sim
from sim.balance.tuner import tune, tuning_lines
from sim.balance.tuner.taste import blemishes
from sim.report.commands import Commands
from sim.report.fix import fix_blocks
from tests.balance.tuner.exhaustive import compare
from tests.balance.tuner.small_designs import VARIES, goal, make, tasteful_design

ROWS = [("head", 1, 5), ("left arm", 2, 2), ("right arm", 2, 2), ("chest", 5, 3)]
WEAPONS = [("sap", "blunt", 2, (2, 5)), ("bar", "blunt", 3, (3, 4))]


def hurting(least, **tune):
    """The sap's mean damage is 5.6: a point on an arm adds 0.4, on the chest 1, and of DF 2.8."""
    hurts = goal("hurts", "mean_damage", min=least, weapon=("sap",), toughness=(4,))
    return make(ROWS, [hurts], WEAPONS, **tune)


def starter_with(tmp_path, line):
    path = sim.init(tmp_path)
    text = path.read_text("utf-8").replace("[classified.tune]", f"[classified.tune]\n{line}")
    path.write_text(text, "utf-8")
    return sim.load(path)


@pytest.mark.parametrize("vary", VARIES, ids=",".join)
def test_taste_and_versus_equal_exhaustive_search(vary):
    for seed in (4, 6, 14):
        design = tasteful_design(seed, vary)
        compare(design, vary, tune(design, vary=vary))


def test_each_blemish_is_told():
    design = hurting(0)
    edited = design.with_rating("left arm", "blunt", 4).with_df("sap", 3)
    assert [(each.kind, each.text) for each in blemishes(design, edited)] == [
        ("pairs", "left arm and right arm change by different amounts in their blunt ratings"),
        ("rank", "the blunt rating of left arm was below that of chest, and is now above"),
        ("distinct", "sap and bar now have the same DF, 3"),
    ]
    assert [each.text for each in blemishes(design, design.with_df("bar", 1))] == [
        "the DF of bar was above that of sap, and is now below"
    ]
    assert not blemishes(design, design.with_rating("chest", "blunt", 5))


def test_the_tidy_fix_stands_beside_the_cheapest_and_keep_gives_it():
    design = hurting(8.4)
    tuning, tidy = tune(design), ["sap: DF 2 → 3", "bar: DF 3 → 4"]
    assert (tuning.steps, [each.kind for each in tuning.blemishes]) == (1, ["distinct"])
    assert list(map(str, tuning.tidy.edits)) == tidy
    assert tuning.to_dict()["tidy"]["steps"] == 2
    assert "A tidy fix, with no blemish, takes 2 steps:" in tuning_lines(tuning)
    assert tidy in [getattr(block, "items", None) for block in fix_blocks(tuning, Commands(()))]
    kept = tune(design, keep="all")
    assert (kept.edits, kept.blemishes, kept.tidy) == (tuning.tidy.edits, (), None)


def test_keep_is_read_saved_compared_and_overridden(tmp_path):
    design = starter_with(tmp_path / "a", 'keep = "all"\nlocation_order = [["shin", "head"]]')
    settings = sim.load(sim.save(design, tmp_path / "b")).classified.tune
    assert settings.keep == ("pairs", "rank", "distinct")
    assert settings.location_order == (("shin", "head"),)
    assert list(sim.compare(sim.load(), design).edits["name"]) == ["location_order", "keep"]
    # The club must rise to the DF of the crowbar, which is locked.
    tuning = tune(design)
    assert tuning.status == "impossible"
    assert "Leave distinct out of keep: then every goal can be met." in tuning.unlock
    assert tune(design, keep="pairs,rank").steps == tune(design, keep="none").steps == 2


@pytest.mark.parametrize(
    ("keep", "message"), [("pair", 'keep: .*did you mean "pairs"'), ("none,rank", "give it alone")]
)
def test_a_bad_keep(keep, message):
    with pytest.raises(sim.InputError, match=message):
        tune(keep=keep)


def test_a_broken_location_order_is_mended_or_offered_to_drop():
    design = hurting(0, location_order=(("head", "chest"),))
    tuning = tune(design)
    assert tuning.steps == 2
    assert "breaks its location_order head ≤ chest" in tuning.notes[0]
    stuck = tune(design, vary="df")
    assert (stuck.status, stuck.conflict, stuck.closest) == ("impossible", (), None)
    assert "Drop the location_order head ≤ chest: then every goal can be met." in stuck.unlock


def test_one_weapon_is_made_to_beat_another():
    # The mean rating is 2.8, so the sap needs a DF above the bar's.
    [hurts] = hurting(2).goals
    design = replace(hurting(2), goals=(replace(hurts, versus=(("weapon", "bar"),)),))
    tuning = tune(design)
    assert list(map(str, tuning.edits)) == ["sap: DF 2 → 4"]
    assert tuning.notes[0] == "There is no tidy fix: every fix has a blemish."
