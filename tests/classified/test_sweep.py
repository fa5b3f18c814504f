import itertools

import icepool
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from sim.classified import explain, roll, sweep

# The starter's sheet: faces, blunt, lethal.
ROWS = {
    "head": (7, 8, 6), "neck": (3, 7, 6), "chest": (18, 4, 5), "abdomen": (12, 5, 5),
    "groin": (3, 7, 5), "shoulder": (10, 3, 3), "arm": (14, 3, 3), "hand": (6, 4, 5),
    "thigh": (12, 3, 4), "knee": (4, 5, 4), "shin": (7, 3, 2), "foot": (4, 4, 4),
}  # fmt: skip
DEGREES = ["p_0di", "p_1di", "p_2di", "p_3di"]
FIGURES = [*DEGREES, "p_1di_plus", "p_2di_plus", "mean_degree", "mean_damage"]
SPLIT_SHEET = """Roll,Location,Blunt,2DI effect,3DI effect
1-10,Arm,2,,
11-70,Body,5,Ribs,Dead
71-100,Arm,4,,
"""
BARE = 'format = 1\n[classified]\nsheet = "locations.csv"\n'


@pytest.mark.parametrize(
    ("weapon", "location", "damage", "degrees"),
    [
        ("fist", "hand", 4, "1100000"),
        ("fist", "head", 8, "2111110"),
        ("crowbar", "head", 24, "3332221"),
        ("crowbar", "hand", 12, "3211111"),  # the post's 15 is the lethal rating × 3
        ("pistol", "hand", 30, "3333222"),
        ("pistol", "head", 36, "3333332"),
    ],
)
def test_the_posts_examples_at_toughness_2_to_8(starter, weapon, location, damage, degrees):
    hits = [explain(starter, weapon=weapon, location=location, toughness=t) for t in range(2, 9)]
    assert {hit["damage"] for hit in hits} == {damage}
    assert "".join(str(hit["degree"]) for hit in hits) == degrees
    frame = sweep(starter, weapon=weapon, location=location, cool=0, exact=True)
    assert frame["mean_degree"].tolist() == list(map(int, degrees))


def test_the_known_pistol_shot(starter):
    row = sweep(starter, weapon="pistol", toughness=5, cool=0, exact=True).iloc[0]
    assert [*row[DEGREES], row["mean_damage"]] == pytest.approx([0, 0.07, 0.44, 0.49, 25.26])


@pytest.mark.parametrize(("figure", "gap"), [("p_2di_plus", -0.04), ("p_2di", 0.16)])
def test_hands_against_heads(starter, figure, gap):
    axes = {"table": "lethal", "df": "4-8", "toughness": "3-7", "cool": 0}
    means = (
        sweep(starter, **axes, location="hand,head", exact=True).groupby("location")[figure].mean()
    )
    assert means["hand"] - means["head"] == pytest.approx(gap)


@pytest.mark.parametrize(
    "switches",
    [
        {},
        {"ties": ["upper", "lower", "upper"], "min_df": 0},
        {
            "thresholds": [2, 3, 7],
            "ties": ["lower", "upper", "lower"],
            "cool_per_df": 2,
            "min_df": 3,
        },
    ],
)
def test_exact_figures_match_icepool(starter, switches):
    rules = {
        "thresholds": [1, 3, 5],
        "ties": ["lower"] * 3,
        "cool_per_df": 1,
        "min_df": 1,
    } | switches
    frame = sweep(starter, toughness="2,5,8", cool="0,1,3,9", set=switches, exact=True)
    for cell in frame.itertuples():
        df = cell.df
        for _ in range(cell.cool // rules["cool_per_df"]):
            df -= df > rules["min_df"]
        column = 1 if cell.table == "blunt" else 2
        damage = icepool.Die([row[column] * df for row in ROWS.values() for _ in range(row[0])])
        steps = [
            times * cell.toughness + (tie == "lower")
            for times, tie in zip(rules["thresholds"], rules["ties"], strict=True)
        ]
        degree = damage.map(lambda dealt, steps=steps: sum(dealt >= step for step in steps))
        expected = [degree.probability(n) for n in range(4)]
        expected += [degree.probability(">=", n) for n in (1, 2)] + [degree.mean(), damage.mean()]
        assert [getattr(cell, name) for name in FIGURES] == pytest.approx(
            list(map(float, expected))
        )


def test_both_engines_give_the_same_columns_and_agree(starter):
    exact, sampled = sweep(starter, exact=True), sweep(starter)
    intervals = [name + end for name in FIGURES for end in ("", "_low", "_high")]
    axes = ["table", "df", "toughness", "cool"]
    assert list(exact) == list(sampled) == [*axes, *intervals, "method", "trials"]
    cells = itertools.product(["blunt", "lethal"], range(1, 9), range(2, 9), range(5))
    assert list(exact[axes].itertuples(index=False, name=None)) == list(cells)
    assert set(zip(exact["method"], exact["trials"], strict=True)) == {("exact", 0)}
    assert set(zip(sampled["method"], sampled["trials"], strict=True)) == {("sampled", 10**6)}
    for name in FIGURES:
        assert exact[name].equals(exact[f"{name}_low"]) and exact[name].equals(
            exact[f"{name}_high"]
        )
        width = sampled[f"{name}_high"] - sampled[f"{name}_low"]
        assert ((sampled[name] - exact[name]).abs() <= width + 1e-12).all()


def test_a_location_counts_only_the_rolls_that_landed_there(starter, caplog):
    frame = sweep(starter, weapon="club", toughness=5, cool=0, location=list(ROWS), trials=10**5)
    assert frame["trials"].sum() == 10**5
    assert frame["trials"].tolist() == pytest.approx([r[0] * 1000 for r in ROWS.values()], rel=0.08)
    once = sweep(starter, weapon="club", toughness=5, cool=0, location=list(ROWS), trials=1)
    assert once["p_1di"].isna().sum() == 11 and "no roll landed" in caplog.text


def test_rows_of_one_name_are_weighted_by_their_faces(write_design):
    design = sim.load(write_design(text=BARE, sheet=SPLIT_SHEET))
    frame = sweep(design, df=1, toughness=3, cool=0, location="ARM", exact=True)
    assert frame[["location", "p_1di", "mean_damage"]].to_numpy().tolist() == [["arm", 0.75, 3.5]]
    with pytest.raises(sim.InputError, match="different ratings"):
        explain(design, df=1, toughness=3, location="arm")
    assert explain(design, df=1, toughness=3, roll=71)["rating"] == 4


def test_explain_shows_its_working_and_the_sheets_own_effect(starter, write_design):
    hit = explain(starter, weapon="sledgehammer", location="hand", toughness=4, cool=1)
    assert "4 × 3 = 12, over 1 × 4 but not over 3 × 4: 1DI" in hit["working"]
    assert (hit["rating"], hit["df"], hit["effective_df"]) == (4, 4, 3)
    design = sim.load(write_design(text=BARE, sheet=SPLIT_SHEET))
    working = explain(design, df=3, toughness=5, location="body", set="ties=upper")["working"]
    assert "5 × 3 = 15, at least 3 × 5 but under 5 × 5: 2DI" in working
    assert working[-1] == "2DI effect: Ribs"


def test_roll_lists_the_hits_that_sweep_counts(starter):
    cell = {"weapon": "pistol", "toughness": 5, "cool": 1, "trials": 20_000, "seed": 4}
    hits = roll(starter, **cell)
    assert (
        hits["damage"] == hits["location"].map(lambda name: ROWS[name][2] * 5).astype(int)
    ).all()
    assert (hits["location"] == "head").equals(hits["roll"] <= 7)
    assert hits["roll"].agg(["min", "max"]).tolist() == [1, 100]
    assert (hits["degree"] == 2).mean() == sweep(starter, **cell)["p_2di"][0]


@settings(max_examples=40)
@given(
    thresholds=st.sets(st.integers(1, 9), min_size=3, max_size=3).map(sorted),
    ties=st.lists(st.sampled_from(["lower", "upper"]), min_size=3, max_size=3),
    cool_per_df=st.integers(1, 3),
    min_df=st.integers(0, 4),
)
def test_degrees_sum_to_one_and_more_toughness_or_cool_never_hurts(starter, **switches):
    frame = sweep(starter, set=switches, exact=True)
    assert np.allclose(frame[DEGREES].sum(axis=1), 1)
    for figure in ("p_1di_plus", "p_2di_plus", "p_3di", "mean_damage"):
        grid = frame[figure].to_numpy().reshape(2, 8, 7, 5)
        assert (np.diff(grid, axis=2) <= 0).all() and (np.diff(grid, axis=3) <= 0).all()


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"weapon": "pistl"}, 'did you mean "pistol"'),
        ({"weapon": "pistol", "df": 3}, "takes the place of df"),
        ({"table": "sharp", "toughness": 0}, "(?s)unknown table.*toughness: must be at least 1"),
        ({"cool": 101}, "limit of 100"),
        ({"df": "1-10000", "toughness": "1-10000"}, "limit of 1,000,000"),
        ({"trials": 10**11 + 1}, "limit of 100,000,000,000"),
        ({"trials": 0}, "at least 1"),
        ({"seed": -1}, "seed"),
        ({"set": "mindf=0"}, 'did you mean "min_df"'),
        ({"set": "thresholds=[3,1,5]"}, "must rise"),
        ({"set": {"never_down": ["hnad"]}}, 'did you mean "hand"'),
    ],
)
def test_bad_input_names_its_cause(starter, asked, cause):
    with pytest.raises(sim.InputError, match=cause):
        sweep(starter, **asked)


def test_single_hits_refuse_a_grid_and_too_many_rows(starter):
    with pytest.raises(sim.InputError, match="one toughness"):
        explain(starter, weapon="fist", location="hand")
    with pytest.raises(sim.InputError, match="limit of 100,000,000"):
        roll(starter, weapon="fist", toughness=3, trials=10**8 + 1)
