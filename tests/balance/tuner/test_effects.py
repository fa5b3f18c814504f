"""Tuning goals on effects, of which more damage need not give more."""

from itertools import count, islice

import pytest

import sim
from sim.balance.goals import verdicts
from sim.balance.tuner import sheet_change_lines, tune
from sim.core.errors import InputError
from tests.balance.tuner.exhaustive import Everything, compare
from tests.balance.tuner.small_designs import VARIES, effects_design, goal, make, with_effects


def failing(vary, fixable, survival=False):
    for design in (effects_design(seed, vary, survival) for seed in count()):
        if not all(verdict.passed for verdict in verdicts(design)):
            everything = Everything(design, vary)
            small = not survival or everything.steps.size <= 500
            if small and everything.meeting(everything.meets).any() == fixable:
                yield design


@pytest.mark.parametrize("vary", VARIES, ids=",".join)
def test_effects_are_tuned_as_by_trying_everything(vary, no_unlocks):
    for design in (*islice(failing(vary, True), 2), next(failing(vary, False))):
        compare(design, vary, tune(design, vary=vary))


def test_the_search_agrees_too(no_unlocks):
    for design in islice(failing(("ratings",), True, survival=True), 2):
        compare(design, ("ratings",), tune(design, vary="ratings", time_limit=600))


def body(rating, texts, **bounds):
    """At DF 1 and Toughness 2, a 1DI takes a rating of 3, a 2DI 7 and a 3DI 11."""
    cut = goal("cut", "p_effect", weapon="club", toughness=2, effect="Cut", **bounds)
    design = make([("body", 6, rating)], [cut], [("club", "blunt", 1)], ratings=(1, 12))
    return with_effects(design, ("0DI", "1DI", "2DI", "3DI"), lambda row: texts)


@pytest.mark.parametrize(
    ("rating", "texts", "bounds", "tuned"),
    [
        (12, ["", "Cut", "", ""], {"min": 1}, 6),  # less damage, for more of it
        (6, ["", "Cut", "Lame", ""], {"max": 0}, 2),
        (7, ["", "Cut", "Lame", ""], {"max": 0}, 11),  # more damage, for less of it
        (1, ["Cut", "Cut", "Cut", ""], {"max": 0}, 11),
    ],
)
def test_a_fix_goes_either_way(rating, texts, bounds, tuned):
    assert [edit.new for edit in tune(body(rating, texts, **bounds)).edits] == [tuned]


def test_an_unlock_may_lie_below():
    design = body(12, ["Cut", "", "", ""], min=1)
    design = make([("body", 6, 12)], design.goals, [("club", "blunt", 1)], ratings=(5, 12))
    design = with_effects(design, ("0DI",), lambda row: ["Cut"])
    assert "Widen the allowed ratings to 2-12: then every goal can be met." in tune(design).unlock


def test_a_side_effect_may_be_an_effect():
    # At DF 2 against Toughness 4 each row rises a degree, so no degree moves by more than a third.
    rows = [("arm", 1, 2), ("leg", 1, 4), ("head", 1, 7)]
    hurts = goal("hurts", "p_0di", max=0, weapon="club", toughness=3)
    design = make(rows, [hurts], [("club", "blunt", 1, (1, 2))])
    texts = {"arm": ["Cut", "", ""], "leg": ["Cut", "Cut", ""], "head": ["", "Cut", "Cut"]}
    design = with_effects(design, ("1DI", "2DI", "3DI"), lambda row: texts[row.location])
    effect = tune(design, vary="df").side_effect
    # At Toughness 4, damage of 2, 4 and 7 cuts nothing; 4, 8 and 14 cuts the leg and the head.
    assert (effect.degree, effect.old) == ("Cut", 0)
    assert effect.new >= 2 / 3


# Every hit lands. The Cat acts first and makes the Rat bleed; the Rat kills on half its turns.
DUEL = """format = 1
[classified]
sheet = "locations.csv"
effects_sheet = "effects.csv"
rules = { die = 2, thresholds = [1], to_hit = "1", first = "a" }
weapons = { claw = { table = "claw", df = 1 }, tooth = { table = "tooth", df = 1 } }
characters.Cat = { toughness = 1, skill = 9, weapon = "claw" }
characters.Rat = { toughness = 1, skill = 9, weapon = "tooth" }
tune.free = { "Bleeds, v2.0.down_after" = "1-6" }
[[goals]]
name = "Cats die"
question = "scene"
a = "Cat"
b = "Rat"
effect = "Dead"
metric = "p_effect_a"
"""
SHEET = 'Roll,Location,Claw,Tooth,1DI,1DI tooth\n1,Neck,2,2,"Bleeds, v2.0",Dead\n'
SHEET += '2,Tail,2,0,"Bleeds, v2.0",\n'


@pytest.fixture
def duel(write_design, tmp_path):
    (tmp_path / "effects.csv").write_text('Name,down,down_after\nDead,yes,\n"Bleeds, v2.0",,2\n')
    return lambda bound, *edits: sim.load(write_design(*edits, text=DUEL + bound, sheet=SHEET))


# With n turns left, the Rat kills 1 - 1/2^n of the time.
@pytest.mark.parametrize(("bound", "turns"), [("max = 0.6", 1), ("min = 0.9", 4)])
def test_an_effects_value_is_tuned_in_its_sheet(duel, bound, turns):
    tuning = tune(duel(bound), vary="df")
    assert (tuning.status, [edit.new for edit in tuning.edits]) == ("optimal", [turns])
    assert sheet_change_lines(tuning)[1].split()[:2] == ["C3:", str(turns)]


def test_a_down_at_that_is_left_to_the_effects_has_no_steps_to_count(duel):
    with pytest.raises(InputError, match="down_at is not one whole number now"):
        tune(duel("max = 0.6", ('"Bleeds, v2.0.down_after" = "1-6"', "down_at = 1")))
