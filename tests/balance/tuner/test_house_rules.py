"""Damage formulas, other numbers of degrees, and armor."""

from dataclasses import replace
from itertools import count, cycle

import pytest

import sim
from sim.balance.goals import verdicts
from sim.balance.tuner import tune
from sim.tables.groups import Group
from tests.balance.tuner.exhaustive import FORMULAS, compare
from tests.balance.tuner.small_designs import VARIES, goal, house_ruled_design, make

ROWS = [("head", 2, 4), ("arm", 4, 2), ("leg", 4, 2)]
CLUB = ("club", "blunt", 2, (1, 3))
FALLING = {"damage": "df * 12 / rating"}
LEFT_OUT = "Ratings and DFs at which the damage formula has no value were left out of the search."


def damage(min=None, max=None, **axes):
    return goal("hurts", "mean_damage", min, max, **{"weapon": "club", "toughness": 5} | axes)


def edits(tuning):
    return list(map(str, tuning.edits))


@pytest.mark.parametrize(("formula", "vary"), list(zip([*FORMULAS] * 3, cycle(VARIES))))
def test_against_exhaustive_search(formula, vary):
    designs = (house_ruled_design(seed, vary, formula) for seed in count())
    design = next(each for each in designs if not all(v.passed for v in verdicts(each)))
    compare(design, vary, tune(design, vary=vary))


def test_armor_counts_only_where_it_is_worn():
    # Through the pads an arm takes its rating × (2 − 1), so 4 damage needs a rating of 4.
    hurts = damage(4, location=("arm", "leg"), armor="pads")
    design = make(ROWS, [hurts], [CLUB], armor={"pads": {"arm": 1}})
    assert edits(tune(design, vary="ratings")) == ["arm: blunt rating 2 → 4"]


def test_faces_move_off_the_armor():
    # Of 10 faces the head's 2 do 8, the arm's 4 nothing and the leg's 4 do 4: 32, of 48 wanted.
    design = make(ROWS, [damage(4.8, armor="pads")], [CLUB], armor={"pads": {"arm": 2}})
    assert edits(tune(design, vary="ranges")) == [
        "head: faces 2 → 4 (rolls 1-2 → 1-4)",
        "arm: faces 4 → 2 (rolls 3-6 → 5-6)",
    ]


@pytest.mark.parametrize("key", ["location", "versus"])
def test_ranges_are_refused_against_a_group_whose_armor_differs(key, no_unlocks):
    def design(armor):
        hurts = damage(99, armor=armor, **{key: "limbs"})
        made = make(ROWS, [hurts], [CLUB], armor={"pads": {"arm": 1}, "suit": {"limbs": 1}})
        locations = replace(made.classified.locations, groups=(Group("limbs", ("arm", "leg")),))
        return replace(made, classified=made.classified.with_locations(locations))

    with pytest.raises(sim.InputError, match=r'rows of "limbs" differ in .* armor "pads"'):
        tune(design("none,pads"), vary="ranges")
    assert tune(design("none,pads")).status == "impossible"
    assert tune(design("suit"), vary="ranges").status == "impossible"


@pytest.mark.parametrize("armor", ["pads", "none,pads"])
def test_a_goal_that_fails_only_under_armor_asks_for_nothing_without(armor):
    # Unarmored, the arm's 4 damage becomes 8: at Toughness 2 a 1DI becomes a 2DI.
    hurts = damage(4, location="arm", armor=armor, toughness=2)
    design = make(ROWS, [hurts], [CLUB], armor={"pads": {"arm": 1}})
    effect = tune(design, vary="ratings").side_effect
    assert str(effect) == "club, Toughness 2: 1DI 80% → 40%"


def test_a_side_effect_may_be_on_a_fifth_degree():
    rules = {"thresholds": (0.1, 0.2, 0.3, 0.4, 2.5), "ties": ("lower",) * 5}
    # At Toughness 2, the arm's 4 damage was a 4DI, as the leg's still is, and 6 is a 5DI.
    design = make(ROWS, [damage(6, location="arm")], [CLUB], rules)
    assert str(tune(design, vary="ratings").side_effect) == "club, Toughness 2: 4DI 80% → 40%"


def test_a_falling_formula_lowers_a_rating_but_not_to_zero():
    design = make(ROWS, [damage(24, location="arm")], [CLUB], FALLING, ratings=(0, 9))
    tuning = tune(design, vary="ratings")
    assert edits(tuning) == ["arm: blunt rating 2 → 1"]
    assert LEFT_OUT in tuning.notes
    assert LEFT_OUT not in tune(make(ROWS, design.goals, [CLUB], FALLING)).notes


def test_no_value_is_not_taken_for_no_damage():
    # A rating of 0 is 2 steps away; 24 ÷ 5 is the first to round down to 4.
    design = make(ROWS, [damage(max=4, location="arm")], [CLUB], FALLING, ratings=(0, 9))
    assert edits(tune(design, vary="ratings")) == ["arm: blunt rating 2 → 5"]


def test_a_fix_never_breaks_a_weapon_that_no_goal_names():
    # The club does 12 ÷ (rating − 1) to the arm: 6 at a rating of 3, which is the axe's DF.
    weapons = [("club", "blunt", 1), ("axe", "blunt", 3)]
    rules = {"damage": "12 / (rating - df)"}
    design = make(ROWS, [damage(1, 6, location="arm")], weapons, rules)
    assert edits(tune(design)) == ["arm: blunt rating 2 → 4"]


def test_a_widened_range_steps_over_a_df_with_no_value():
    # The arm takes 24 ÷ (DF − 5), which is nothing below DF 5.
    rules = {"damage": "rating * 12 / (df - 5)"}
    tuning = tune(make(ROWS, [damage(1, location="arm")], [CLUB], rules), vary="df")
    assert tuning.unlock == ("Widen the df_range of club to 1-6: then every goal can be met.",)


def test_a_weapon_that_has_no_value_already_is_named():
    weapons = [CLUB, ("axe", "blunt", 4)]
    design = make(ROWS, [damage(99)], weapons, {"damage": "rating / (4 - df)"})
    with pytest.raises(sim.InputError, match=r"divides by zero with .*: axe \(blunt DF 4\)"):
        tune(design)


def test_what_one_hit_cannot_feel_leaves_a_location_even():
    aim = goal("g", "p_0di", min=0.75, df=1, toughness=2)
    arms = goal("arms", "p_0di", min=1, df=1, toughness=2, location="arm")
    rows = [("left arm", 1, 1), ("right arm", 1, 1), ("head", 2, 5)]
    design = make(rows, [aim, arms], rules={"never_down": ("left arm",)})
    assert tune(design, vary="ranges").steps == 1
