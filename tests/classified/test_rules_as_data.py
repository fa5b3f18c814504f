"""Formulas, thresholds, armor and stacking in sweeps, survival and single hits."""

import math
from fractions import Fraction

import numpy as np
import pytest

import sim
from sim.classified import explain, roll, survive, sweep
from tests import slow_hit, slow_survival
from tests.advice.following import refusal
from tests.classified.twinned import PLACES, Twinned, random_design

PISTOL = {"weapon": "pistol", "cool": 0, "exact": True}


@pytest.mark.parametrize(
    ("asked", "figures"),
    [
        ({"toughness": 5, "armor": "vest"}, [0, 0.07, 0.74, 0.19, 22.26]),
        (
            {"toughness": 4, "set": ["damage=rating + df", "thresholds=[1, 2, 2.5]"]},
            [0, 0.07, 0.44, 0.49, 10.21],
        ),
        ({"toughness": 4, "set": "thresholds=[1,3,5,7]"}, [0, 0.07, 0.24, 0.2, 0.49, 25.26]),
    ],
)
def test_the_known_sweeps(starter, asked, figures):
    row = sweep(starter, **PISTOL, **asked).filter(regex=r"^p_\ddi$|^mean_damage$").iloc[0]
    assert row.tolist() == pytest.approx(figures)


def test_the_known_survival(starter):
    cell = {"weapon": "crowbar", "toughness": 5, "cool_pool": 2, "within": 5, "exact": True}
    frame = survive(starter, **cell, policy="clutch,wary", set="stacking=[0,2]")
    assert frame["p_down"].tolist() == pytest.approx([0.0143663338, 0.0124589458], rel=1e-9)


@pytest.mark.parametrize("seed", range(14))
def test_one_hit_equals_the_twin(seed, tmp_path):
    both = random_design(seed)
    design, rules, rows = both.load(tmp_path), both.slow_rules(), both.rows()
    frame = sweep(design, weapon="all", toughness="3,6", cool="0,3", armor="all", exact=True)
    assert ("p_2di_plus" in frame) == (len(rules.thresholds) > 2)
    for cell in frame.to_dict("records"):
        weapon = both.weapon(cell["weapon"])
        target = slow_hit.Character(
            cell["toughness"], 1, weapon, armor=both.armor.get(cell["armor"], {})
        )
        damage = [slow_hit.damage(rules, row, weapon, target, cell["cool"]) for row in rows]
        degrees = [slow_hit.degree_of(rules, each, target.toughness) for each in damage]
        shares = np.array([row.ways for row in rows]) / sum(row.ways for row in rows)
        chances = [cell[f"p_{degree}di"] for degree in range(len(rules.thresholds) + 1)]
        assert chances == pytest.approx(np.bincount(degrees, shares, len(chances)))
        assert cell["mean_damage"] == pytest.approx(shares @ damage)
    one = {name: cell[name] for name in ("weapon", "toughness", "cool", "armor")}
    rolled = roll(design, **one, trials=300).groupby("location", observed=False).first()
    for place, points, degree in zip(PLACES, damage, degrees, strict=True):
        for hit in (explain(design, **one, location=place), rolled.loc[place]):
            assert (hit["damage"], hit["degree"]) == (points, degree)
            assert hit["armor_points"] == target.armor.get(place, 0)


def survival_gaps(seed, folder):
    """Compares exact survival with brute force, and gives the frames, exact and sampled."""
    both = random_design(seed)
    design, rules, rows = both.load(folder), both.slow_rules(), both.rows()
    cell = {"weapon": "gun", "toughness": 3 + seed % 3, "armor": "oak", "within": "1-6"}
    cell |= {"cool_pool": "0,3", "policy": "all", "hit_chance": 0.6 if seed % 2 else 1}
    if seed % 4 == 3:
        cell["location"], rows = "deck", rows[1:2]
    frame = survive(design, **cell, exact=True)
    for (pool, policy), found in frame.groupby(["cool_pool", "policy"]):
        setting = rules, rows, both.weapon("gun"), cell["toughness"], 6, both.armor["oak"]
        down, mean = slow_survival.survive(*setting, pool, policy, None, cell["hit_chance"])
        assert found["p_down"].tolist() == pytest.approx(down, rel=1e-11, abs=0)
        assert [p in (0, 1) for p in found["p_down"]] == [p in (0, 1) for p in down]
        assert found["mean_attacks"].tolist() == pytest.approx([float(mean)] * 6, rel=1e-11)
    return frame, survive(design, **cell, trials=4000)


@pytest.mark.parametrize("seed", range(28))
def test_survival_equals_brute_force(seed, tmp_path):
    exact, sampled = survival_gaps(seed, tmp_path)
    assert np.isinf(sampled["mean_attacks"]).equals(np.isinf(exact["mean_attacks"]))
    for figure in ("p_down", "mean_attacks"):
        gap = (sampled[figure] - exact[figure]).abs()
        assert not (gap > 1.2 * (sampled[f"{figure}_high"] - sampled[f"{figure}_low"])).any()


def small(tmp_path, ratings, die=12, **rules):
    """The five places have 1, 4, 3, 2 and 2 faces of the d12."""
    return Twinned(die, {"ram": ratings}, rules, {"oar": {"table": "ram", "df": 1}}).load(tmp_path)


@pytest.mark.parametrize(("exact", "stacking"), [(True, 0), (False, 0), (False, 3)])
def test_spending_cool_may_be_the_only_danger(tmp_path, exact, stacking):
    design = small(tmp_path, [9, 1, 1, 1, 1], damage="rating * cool", stacking=stacking)
    cell = {"weapon": "oar", "toughness": 1, "cool_pool": 2, "within": 50, "trials": 30_000}
    frame = survive(design, **cell, policy="steady,planned", exact=exact)
    assert frame["p_down"].tolist() == pytest.approx([1 - (11 / 12) ** 2, 0], abs=0.008)
    assert frame["mean_attacks"].tolist() == [math.inf] * 2


def test_counts_that_go_round_for_long_keep_their_digits_and_are_not_sampled(tmp_path):
    (tmp_path / "hits.csv").write_text("Roll,Location,Ram\n12,Eye,9\n13-120,Hide,2")
    text = (
        'format = 1\n[classified]\nsheet = "hits.csv"\nrules = { die = "12d10", stacking = [7, 0] }'
    )
    (tmp_path / "design.toml").write_text(text)
    cell = {"df": 1, "toughness": 1, "cool_pool": 0, "within": 1}
    frame = survive(sim.load(tmp_path), **cell, exact=True)
    assert frame["mean_attacks"].item() == pytest.approx(1e12, rel=1e-13)
    assert refusal(survive, sim.load(tmp_path), **cell).endswith("add --exact")


def test_thresholds_and_formulas_are_exact(tmp_path):
    # In floats, 0.1 × 30 is a hair over 3, and 0.7 + 0.1 a hair under 0.8.
    design = small(tmp_path, [3] * 5, thresholds=[0.1], ties="upper")
    assert explain(design, weapon="oar", toughness=30, roll=1)["degree"] == 1
    hit = explain(design, weapon="oar", toughness=1, roll=1, set="damage=(0.7 + 0.1) * 10")
    assert hit["damage"] == 8
    third = float(Fraction(1, 3))
    frame = sweep(design, df=1111, toughness="9999,10000", cool=0, set={"thresholds": [third]})
    assert frame["p_1di"].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("damage", "told"),
    [
        ("rating * (df - armor)", "3 × 1 = 3, over 1 × 2 but not over 3 × 2: 1DI"),
        (
            "=RATING*df/2",
            "rating × df / 2 is 3 × 1 / 2 = 1.5, rounded down to 1, not over 1 × 2: 0DI",
        ),
        ("-rating/9", "−rating / 9 is −3 / 9 = −0.33…, which counts as 0, not over 1 × 2: 0DI"),
    ],
)
def test_explain_shows_the_formula_at_work(tmp_path, damage, told):
    design = small(tmp_path, [3] * 5, damage=damage)
    assert told in explain(design, weapon="oar", toughness=2, roll=1)["working"]


def test_a_division_by_zero_names_the_cell_before_any_dice_are_rolled(tmp_path):
    design = small(tmp_path, [3, 3, 5, 3, 3], damage="df / (rating - toughness)")
    for ask in (sweep, survive):
        said = refusal(ask, design, weapon="oar", toughness="4-5", trials=1e11)
        assert "divides by zero with rating 5, df 1 and toughness 5" in said
        assert said.endswith("oar (ram DF 1) to the keel, Toughness 5, Cool 0")
    assert len(sweep(design, toughness="4-5", location="mast", trials=99))


def test_variants_with_other_degrees_stand_side_by_side(tmp_path):
    across = {"thresholds": "[2], [1, 2, 3, 4]", "damage": "max(rating, df), 0"}
    cell = {"weapon": "oar", "toughness": 1, "cool": 0, "exact": True}
    frame = sweep(small(tmp_path, [5, 1, 1, 1, 3]), **cell, across=across)
    assert frame["p_1di"].tolist() == pytest.approx([3 / 12, 0, 0, 0])
    assert frame["p_4di"].tolist() == pytest.approx([np.nan, np.nan, 1 / 12, 0], nan_ok=True)


def test_down_at_is_a_switch_and_an_axis(tmp_path):
    design = small(tmp_path, [9, 4, 2, 1, 1], down_at=2)
    cell = {"weapon": "oar", "toughness": 1, "cool_pool": 0, "within": 1, "exact": True}
    assert survive(design, **cell)[["down_at", "p_down"]].values.tolist() == [[2, 5 / 12]]
    for asked in ({"down_at": "1-3"}, {"across": "down_at=1-3"}):
        frame = survive(design, **cell, **asked)
        assert frame["p_down"].tolist() == pytest.approx([8 / 12, 5 / 12, 1 / 12])
    assert "one or the other" in refusal(survive, design, down_at=1, across="down_at=1-3")
    assert survive(design, **cell, set="thresholds=[3]")["down_at"].item() == 1


def test_armor_that_the_formula_ignores_gets_a_notice(starter, caplog):
    sweep(starter, **PISTOL, armor="vest", set="damage=rating + df")
    assert 'armor does nothing, since damage = "rating + df"' in caplog.text
