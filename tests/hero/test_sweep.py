import itertools
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from sim.hero import fight, survive, sweep
from sim.hero.attack import Attack
from sim.hero.attack_text import parse_attack
from sim.hero.rules import EDITIONS
from tests import icepool_hero

CASES = json.loads((Path(__file__).parents[1] / "data" / "hero-cases.json").read_text("utf-8"))
HERO = {"defense": 25, "resistant": 25, "stun": 40, "body": 10}
FIGURES = [
    "mean_stun_taken", "mean_body_taken", "p_no_damage", "p_stunned", "p_ko", "p_ko_phase",
    "p_ko_turn", "p_ko_minute", "p_ko_gm", "p_dying", "p_dead", "p_knockback", "mean_knockback",
]  # fmt: skip


@pytest.mark.parametrize("case", CASES)
def test_cases_from_other_peoples_tools_and_tables(starter, case):
    asked = {flag.replace("-", "_"): value for flag, value in case["flags"].items()}
    if case["command"] == "explain":
        found = sim.hero.explain(starter, **asked)
    else:
        found = sweep(starter, **asked, exact=True).iloc[0]
    for name, value in case["expect"].items():
        assert abs(found[name] - value) <= case.get("tolerance", 0), case["source"]


@pytest.mark.parametrize(
    ("edition", "attack", "known"),
    [
        ("classic", "12d6", [17.0022, 0.1376, 0.0, 2.8824]),
        ("classic", "4d6K", [16.2897, 0.3011, 0.1525, 3.6236]),
        ("6e", "4d6K", [7.2348, 0.0797, 0.0039, 6.8454]),
    ],
)
def test_the_known_sixty_point_attacks(starter, edition, attack, known):
    cell = {"edition": edition, "attack": attack, **HERO, "exact": True}
    found = sweep(starter, **cell, con=23).iloc[0][["mean_stun_taken", "p_stunned", "p_ko"]]
    hits = survive(starter, **cell)["mean_attacks"][0]
    assert [*found, hits] == pytest.approx(known, abs=5e-5)


def test_claws_get_through_thirty_resistant_on_13_hits_in_72(starter):
    frame = sweep(starter, attack="2d6K", defense=30, resistant=30, exact=True)
    assert 1 - frame["p_no_damage"][0] == pytest.approx(13 / 72)


def test_exact_figures_match_listing_every_roll(starter):
    rows = []
    for one, half, multiplier, *against in itertools.product(range(1, 7), repeat=6):
        body = one + (half + 1) // 2 + 1
        stun, hurt = max(body * (multiplier - 1) - 2, 0), max(body - 2, 0)
        left, inches = 9 - stun, max(body - sum(against), 0)
        bands = [-10 <= left <= 0, -20 <= left <= -11, -30 <= left <= -21, left < -30]
        states = [stun == hurt == 0, stun > 8, left <= 0, *bands, hurt >= 3, hurt >= 6]
        rows.append([stun, hurt, *states, inches > 0, inches])
    target = {"defense": 6, "resistant": 2, "con": 8, "stun": 9, "body": 3}
    found = sweep(starter, attack="1½d6+1K", **target, exact=True).iloc[0]
    assert found[FIGURES].tolist() == pytest.approx(np.mean(rows, axis=0))


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize(
    "attack", ["0d6+1K", "0.5d6", "3.5d6-4", "12d6", "27d6", "1d6-2K", "4.5d6K"]
)
def test_exact_figures_match_icepool(starter, edition, attack):
    axes = {"defense": "0,3,20", "resistant": "0,1,100%", "con": 12, "stun": 15, "body": 4}
    rolled = icepool_hero.attack_roll(EDITIONS[edition], parse_attack(attack))
    for cell in sweep(starter, edition=edition, attack=attack, **axes, exact=True).itertuples():
        expected = icepool_hero.hit_figures(rolled, cell.defense, cell.resistant, 12, 15, 4)
        for name in FIGURES:
            assert getattr(cell, name) == pytest.approx(float(expected[name]), rel=1e-11, abs=0)


def test_both_engines_give_the_same_columns_and_agree(starter):
    exact, sampled = sweep(starter, exact=True), sweep(starter, trials=200_000)
    axes = ["edition", "attack", "dc", "kind", "defense", "resistant", "resistant_share"]
    intervals = [name + end for name in FIGURES for end in ("", "_low", "_high")]
    assert (
        list(exact)
        == list(sampled)
        == [*axes, "con", "stun", "body", *intervals, "method", "trials"]
    )
    assert len(exact) == 16 * 9 * 3
    for name in FIGURES:
        width = sampled[f"{name}_high"] - sampled[f"{name}_low"]
        assert ((sampled[name] - exact[name]).abs() <= 1.2 * width + 1e-12).all()


@settings(max_examples=40)
@given(
    st.builds(Attack, st.integers(0, 9), st.booleans(), st.integers(-2, 2), st.booleans()),
    st.sampled_from(list(EDITIONS)),
    st.integers(1, 30),
)
def test_more_resistant_defense_never_hurts(starter, attack, edition, defense):
    axes = {"attack": str(attack), "defense": defense, "resistant": range(defense + 1)}
    frame = sweep(starter, edition=edition, **axes, stun=12, body=3, exact=True)
    harms = ["mean_stun_taken", "mean_body_taken", "p_stunned", "p_ko", "p_dying", "p_dead"]
    assert (np.diff(frame[harms], axis=0) <= 1e-12).all()
    assert np.allclose(frame[FIGURES[5:9]].sum(axis=1), frame["p_ko"])


def test_a_share_rounds_half_up_and_points_that_do_not_fit_are_left_out(starter, caplog):
    frame = sweep(starter, attack="1d6", defense="5,15", resistant="10%,50 %,6", exact=True)
    assert frame["resistant"].tolist() == [1, 3, 2, 8, 6]
    assert frame["resistant_share"].fillna(-1).tolist() == [0.1, 0.5, 0.1, 0.5, -1]
    assert "left out 1 cell " in caplog.text


def test_a_target_meets_each_attack_with_the_right_defense(starter):
    frame = sweep(starter, attack="2d6,2½d6 energy", target="BRICK", exact=True)
    columns = ["target", "defense", "resistant", "con", "stun", "body"]
    assert frame[columns].to_numpy().tolist() == [
        ["Brick", d, r, 28, 55, 15] for d, r in ((26, 20), (22, 16))
    ]
    assert frame["dc"].isna().tolist() == [False, True]


def test_house_rules_apply_to_the_designs_edition_and_set_to_every_row(write_design):
    edits = (
        ('edition = "classic"', 'edition = "5e"'),
        ('# stunned_dcv = "zero"', 'stunned_dcv = "zero"'),
    )
    design = sim.load(write_design(*edits))

    def labels(**asked):
        return sweep(design, attack="1d6", defense=0, resistant=0, exact=True, **asked)[
            "edition"
        ].tolist()

    assert labels() == ["5e+house"]
    assert labels(edition=iter(["5E", "classic"])) == ["5e", "classic"]
    assert labels(edition="5e,6e", set="stun_multiplier=1d3") == ["5e+house", "6e"]


@pytest.mark.parametrize(
    ("function", "asked", "cause"),
    [
        (sweep, {"attack": "2d6", "dc": 3}, "takes the place of dc"),
        (sweep, {"target": "Brik"}, 'did you mean "Brick"'),
        (sweep, {"edition": "4e"}, "unknown edition"),
        (sweep, {"dc": 101}, "limit of 100 dice"),
        (sweep, {"stun": 1001}, "limit of 1,000"),
        (sweep, {"body": 101}, "limit of 100"),
        (sweep, {"resistant": "150%"}, "0% to 100%"),
        (sweep, {"defense": "0-10000", "resistant": "0-10000"}, "limit of 1,000,000"),
        (survive, {"within": 1001}, "limit of 1,000"),
        (survive, {"hit_chance": 60}, 'write "60%"'),
        (fight, {"a": "Brick", "trace": True}, "two characters"),
    ],
)
def test_bad_input_names_its_cause(starter, function, asked, cause):
    with pytest.raises(sim.InputError, match=cause):
        function(starter, **asked)


def test_fight_pairs_the_cast(starter):
    def pairs(*names):
        return list(
            fight(starter, *names, trials=10)[["a", "b"]].itertuples(index=False, name=None)
        )

    cast = ["Brick", "Blaster", "Slasher", "Acrobat"]
    assert pairs() == list(itertools.combinations(cast, 2))
    assert pairs("slasher") == [("Slasher", other) for other in cast if other != "Slasher"]
    assert pairs("Brick", "Brick") == [("Brick", "Brick")]
