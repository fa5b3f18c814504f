"""Effects and formula thresholds in sweeps and survival, against known answers and the twin."""

import numpy as np
import pytest

import sim
from sim.classified import survive, sweep
from tests import slow_hit, slow_survival
from tests.classified.cast import EFFECTS, effects_rows
from tests.classified.twinned import WITH_EFFECTS, random_design

KNOWN = {  # p_effect at Toughness 4 and 5, of the crowbar and then the pistol
    "Dead": [0, 0, 0.28, 0.28],
    "Knocked out": [0.13, 0, 0.03, 0.03],
    "Maimed": [0, 0, 0.06, 0.06],
    "Drops weapon": [0.06, 0.06, 0.20, 0.20],
    "Bleeding": [0.12, 0.03, 0.24, 0.12],
}


@pytest.mark.parametrize("effect", KNOWN)
def test_the_known_chances_of_an_effect(effect):
    cell = {"weapon": "crowbar,pistol", "toughness": "4,5", "cool": 0, "effect": effect}
    frame = sweep(sim.load(EFFECTS), **cell, exact=True).sort_values(["weapon", "toughness"])
    assert frame["p_effect"].tolist() == pytest.approx(KNOWN[effect])


def test_the_known_survival():
    known = pytest.approx([0, 0.0561, 0.156916, 0.28065034])
    cell = {"weapon": "pistol", "toughness": 5, "cool_pool": 4, "within": "1-4"}
    assert survive(sim.load(EFFECTS), **cell, exact=True)["p_down"].tolist() == known
    setting = slow_hit.Rules(), effects_rows(), slow_hit.Weapon("lethal", 6)
    assert slow_survival.survive(*setting, toughness=5, n=4, pool=4).down_within == known


@pytest.mark.parametrize("seed", range(WITH_EFFECTS, WITH_EFFECTS + 8))
def test_one_hit_equals_the_twin(seed, tmp_path):
    both = random_design(seed)
    rules, rows = both.slow_rules(), both.rows()
    asked = {"weapon": "all", "toughness": "2,5", "cool": "0,3", "armor": "none,oak"}
    if seed % 4 == 3:
        asked["location"], rows = "deck", rows[1:2]
    frame = sweep(both.load(tmp_path), **asked, effect="all", exact=True)
    assert len(frame) == 16 * len(both.effects)
    shares = np.array([row.ways for row in rows]) / sum(row.ways for row in rows)
    for cell in frame.to_dict("records"):
        weapon, armor = both.weapon(cell["weapon"]), both.armor.get(cell["armor"], {})
        target = slow_hit.Character(cell["toughness"], 1, weapon, armor=armor)
        damage = [slow_hit.damage(rules, row, weapon, target, cell["cool"]) for row in rows]
        degrees = [slow_hit.degree_of(rules, each, target.toughness) for each in damage]
        chances = [cell[f"p_{degree}di"] for degree in range(len(rules.thresholds) + 1)]
        assert chances == pytest.approx(np.bincount(degrees, shares, len(chances)))
        met = [row.cells[weapon.table][degree] for row, degree in zip(rows, degrees, strict=True)]
        has = [each is not None and cell["effect"] in each.names for each in met]
        assert cell["p_effect"] == pytest.approx(shares @ has), cell


@pytest.mark.parametrize("seed", range(WITH_EFFECTS, WITH_EFFECTS + 15))
def test_survival_equals_brute_force(seed, tmp_path):
    both = random_design(seed)
    design, rules, rows = both.load(tmp_path), both.slow_rules(), both.rows()
    weapon, toughness = ("gun", "oar")[seed // 3 % 2], 3 + seed % 4
    # At the top degree, a `down_at` differs from none: it holds where a cell isn't empty.
    down_at = (None, len(rules.thresholds), None, 1, None)[seed % 5]
    cell = {"weapon": weapon, "toughness": toughness, "armor": "oak", "down_at": down_at}
    cell |= {
        "cool_pool": "0,3",
        "policy": "all",
        "within": "1-5",
        "hit_chance": 0.6 if seed % 2 else 1,
    }
    exact, sampled = survive(design, **cell, exact=True), survive(design, **cell, trials=4000)
    assert len(exact) == 2 * 4 * 5
    for (pool, policy), found in exact.groupby(["cool_pool", "policy"]):
        setting = rules, rows, both.weapon(weapon), toughness, 5, both.armor["oak"]
        down, mean = slow_survival.survive(*setting, pool, policy, down_at, cell["hit_chance"])
        assert found["p_down"].tolist() == pytest.approx(down, rel=1e-11, abs=0), policy
        assert found["mean_attacks"].tolist() == pytest.approx([float(mean)] * 5, rel=1e-11)
    assert np.isinf(sampled["mean_attacks"]).equals(np.isinf(exact["mean_attacks"]))
    for figure in ("p_down", "mean_attacks"):
        gap = (sampled[figure] - exact[figure]).abs()
        assert not (gap > 1.2 * (sampled[f"{figure}_high"] - sampled[f"{figure}_low"])).any()
