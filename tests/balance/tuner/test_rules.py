"""Locks, bounds, `together` and `order`, and what is said when they stand in the way."""

import pytest

import sim
from sim.balance.tuner import tune, tuning_lines
from tests.balance.tuner.small_designs import goal, make

ROWS = [("head", 2, 4), ("arm", 4, 2), ("leg", 4, 2)]
CLUB = ("club", "blunt", 2, (1, 3))


def damage(at_least, name="hurts", **axes):
    return goal(name, "mean_damage", min=at_least, **{"weapon": "club", "toughness": 5} | axes)


def edits(tuning):
    return list(map(str, tuning.edits))


def test_a_rating_outside_the_range_may_stay_but_jumps_in_if_changed():
    design = make(ROWS, [damage(6, location="arm")], [CLUB], ratings=(5, 9))
    assert edits(tune(design, vary="ratings")) == ["arm: blunt rating 2 → 5"]


def test_together_moves_both_rows_and_counts_both():
    design = make(ROWS, [damage(6, location="arm")], [CLUB], together=(("arm", "leg"),))
    tuning = tune(design, vary="ratings")
    assert (tuning.steps, edits(tuning)) == (
        2,
        ["arm: blunt rating 2 → 3", "leg: blunt rating 2 → 3"],
    )
    assert tuning.alternatives == ()
    assert tuning.notes == ("No alternative exists that edits other things.",)


@pytest.mark.parametrize(
    ("weapon", "rules", "vary", "expected"),
    [
        (
            CLUB,
            {"lock_locations": ("arm",)},
            "ratings,df",
            ["Widen the df_range of club to 1-4", "Unlock the location arm"],
        ),
        (
            CLUB,
            {"lock_locations": ("leg",), "together": (("arm", "leg"),)},
            "ratings",
            ["Unlock the location leg", "Drop the together rule [arm, leg]"],
        ),
        (CLUB, {"ratings": (1, 3)}, "ratings", ["Widen the allowed ratings to 1-4", "Vary df too"]),
        (("club", "blunt", 2), {}, "df", ["Set the df_range of club to 2-4", "Vary ratings too"]),
        (
            ("club", "blunt", 2, (1, 4)),
            {"lock_weapons": ("club",)},
            "df",
            ["Unlock the weapon club", "Vary ratings too"],
        ),
        (
            ("club", "blunt", 2),
            {"lock_weapons": ("club",), "lock_locations": ("arm",)},
            "df",
            ["Unlock the weapon club and set the df_range of club to 2-4"],
        ),
    ],
)
def test_what_could_be_unlocked(weapon, rules, vary, expected):
    # 8 damage to the arm takes a rating of 4 at DF 2, or DF 4 at a rating of 2.
    tuning = tune(make(ROWS, [damage(8, location="arm")], [weapon], **rules), vary=vary)
    assert tuning.conflict == ("hurts",)
    assert list(tuning.unlock) == [f"{words}: then every goal can be met." for words in expected]


def test_an_unlock_that_leaves_another_conflict_says_so():
    goals = [damage(8, "arm", location="arm"), damage(8, "leg", location="leg")]
    tuning = tune(make(ROWS, goals, [CLUB], lock_locations=("arm", "leg")), vary="ratings")
    assert tuning.conflict == ("arm",)
    assert tuning.unlock == (
        "Unlock the location arm: that resolves this conflict, but another remains.",
    )


def test_several_things_are_unlocked_when_no_one_is_enough():
    design = make(ROWS, [damage(60, location="arm")], [CLUB], ratings=(1, 2))
    [sentence] = tune(design).unlock
    assert "df_range of club" in sentence and "allowed ratings" in sentence


def test_goals_that_contradict_each_other_have_no_unlock():
    cap = goal("cap", "mean_damage", max=5, weapon="club", toughness=5)
    tuning = tune(make(ROWS, [damage(6), damage(1, "easy"), cap], [CLUB]))
    assert (tuning.conflict, tuning.unlock) == (("hurts", "cap"), ())
    assert "loosen a goal" in tuning.notes[0]


def test_a_broken_order_is_mended_even_if_the_goals_are_met():
    design = make(ROWS, [damage(1)], [CLUB, ("axe", "blunt", 2)], order=(("club", "axe"),))
    tuning = tune(design)
    assert edits(tuning) == ["club: DF 2 → 1"]
    assert "breaks its order club < axe" in tuning.notes[0]


def test_an_order_that_is_impossible_by_itself():
    design = make(ROWS, [damage(1)], [CLUB, ("axe", "blunt", 1)], order=(("club", "axe"),))
    tuning = tune(design)
    assert (tuning.status, tuning.conflict) == ("impossible", ())
    assert any("keep the order, whatever the goals" in line for line in tuning_lines(tuning))
    assert "Drop the order club < axe: then every goal can be met." in tuning.unlock


@pytest.mark.parametrize("axes", [{"location": "arm"}, {"versus": "arm"}])
def test_ranges_are_refused_against_a_location_whose_rows_differ(axes):
    design = make([*ROWS, ("arm", 2, 3)], [damage(99, **axes)], [CLUB])
    with pytest.raises(sim.InputError, match=r'goal "hurts".*rows of "arm" differ'):
        tune(design, vary="ranges")
    assert not any("ranges" in sentence for sentence in tune(design).unlock)


def test_an_edit_names_its_row_where_a_location_has_several():
    design = make([*ROWS, ("arm", 2, 3)], [damage(6, location="arm")], [CLUB])
    assert edits(tune(design, vary="ratings")) == ["arm: blunt rating 2 → 3 (rolls 3-6)"]


@pytest.mark.parametrize(("bound", "steps"), [(0.3, 1), (0.3 + 1e-10, 2), (0.1 + 0.2, 1)])
def test_bounds_are_inclusive_to_the_last_digit(bound, steps):
    hurt = goal("hurt", "p_1di", min=bound, weapon="club", toughness=4)  # only the head is hurt
    assert tune(make(ROWS, [hurt], [CLUB]), vary="ranges").steps == steps


def test_without_weapons_side_effects_are_by_table_and_df():
    design = make(ROWS, [goal("hurts", "mean_damage", min=3, df=1, toughness=5, location="arm")])
    # At DF 1 and Toughness 2, the arm's 4 faces of 10 now hurt, and the leg's still don't.
    assert str(tune(design).side_effect) == "blunt, DF 1, Toughness 2: 0DI 80% → 40%"
