import pytest

import sim
from sim.hero import explain, roll, sweep

CLAWS = {"attack": "2d6K", "faces": "4,5,4"}
PUNCH = {"kind": "normal", "rolled_body": 0}


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        (CLAWS, {"rolled_stun": 27, "rolled_body": 9}),
        (CLAWS | {"defense": 30, "resistant": 30}, {"stun_taken": 0, "body_taken": 0}),
        (CLAWS | {"defense": 10}, {"stun_taken": 27, "body_taken": 9}),
        (
            PUNCH | {"rolled_stun": 25, "rolled_body": 8, "defense": 10},
            {"stun_taken": 15, "body_taken": 0},
        ),
        (PUNCH | {"rolled_stun": 20, "con": 18}, {"stunned": True, "recovery": None}),
        (PUNCH | {"rolled_stun": 18, "con": 18}, {"stunned": False}),
        (
            PUNCH | {"rolled_stun": 15, "stun_left": 7},
            {"stun_left": -8, "knocked_out": True, "recovery": "phase"},
        ),
        (
            PUNCH | {"rolled_stun": 0, "rolled_body": 14},
            {"body_left": -4, "dying": True, "dead": False, "turns_to_death": 6},
        ),
        (
            PUNCH | {"rolled_stun": 0, "rolled_body": 20},
            {"dying": True, "dead": True, "turns_to_death": None},
        ),
        # Faults that other HERO tools have shipped.
        ({"attack": "3½d6K", "faces": [4, 4, 4, 3, 2]}, {"rolled_body": 14}),
        ({"attack": "3d6", "faces": "6,5,1"}, {"rolled_stun": 12, "rolled_body": 3}),
        ({"attack": "0d6+1"}, {"rolled_stun": 1, "rolled_body": 0}),
        ({"attack": "½d6", "faces": 3}, {"rolled_stun": 2, "rolled_body": 0}),
        ({"attack": "1d6-1K", "faces": "6,2"}, {"rolled_body": 5}),
        # The switches.
        ({"attack": "1d6-3", "faces": "2"}, {"rolled_stun": 0, "rolled_body": 1}),
        ({"attack": "1d6K", "faces": "6,1"}, {"rolled_stun": 0, "stun_taken": 0}),
        ({"attack": "1d6K", "faces": "6,1", "set": "stun_at_least_body=true"}, {"stun_taken": 6}),
        (CLAWS | {"edition": "5e", "defense": 10}, {"stun_taken": 27}),
        (CLAWS | {"edition": "5e", "defense": 10, "resistant": 1}, {"stun_taken": 17}),
        (CLAWS | {"edition": "6e", "defense": 5}, {"rolled_stun": 18, "stun_taken": 13}),
        ({"attack": "2d6K energy", "faces": "6,6,6", "target": "brick"}, {"stun_taken": 60 - 16}),
    ],
)
def test_known_hits(starter, asked, expected):
    hit = explain(starter, **asked)
    assert {name: hit[name] for name in expected} == expected


def test_the_edges_of_the_recovery_bands(starter):
    lefts = (1, 0, -10, -11, -20, -21, -30, -31)
    bands = [explain(starter, **PUNCH, rolled_stun=40 - left)["recovery"] for left in lefts]
    assert bands == [None, "phase", "phase", "turn", "turn", "minute", "minute", "gm"]


def test_the_working_shows_each_step(starter):
    working = " ".join(explain(starter, **CLAWS, defense=10, resistant=4, con=18)["working"])
    for step in ("4 + 5 = 9 BODY", "9 × 3 = 27 STUN", "less 4 resistant", "over CON 18: Stunned"):
        assert step in working


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({}, "give an attack"),
        ({"attack": "2d6K", "faces": "4,5"}, "needs 3 faces"),
        ({"attack": "1d6", "faces": "7"}, "1 to 6"),
        ({"kind": "normal", "rolled_stun": 3}, "both rolled_stun and rolled_body"),
        (CLAWS | {"defense": "1-3"}, "one cell"),
        (CLAWS | {"resistant": 3}, "more than the defense"),
        (CLAWS | {"stun_left": 41}, "above the target's full"),
    ],
)
def test_bad_input_names_its_cause(starter, asked, cause):
    with pytest.raises(sim.InputError, match=cause):
        explain(starter, **asked)


def test_roll_lists_the_hits_that_sweep_counts(starter):
    cell = {"attack": "4d6K", "defense": 10, "resistant": 5, "trials": 50_000, "seed": 2}
    hits, figures = roll(starter, **cell), sweep(starter, **cell).iloc[0]
    assert hits["stun_taken"].equals((hits["rolled_stun"] - 5).clip(lower=0))
    assert hits["stun_taken"].mean() == figures["mean_stun_taken"]
    assert (hits["recovery"] == "turn").mean() == figures["p_ko_turn"]
    assert hits["knockback"].mean() == pytest.approx(figures["mean_knockback"], abs=0.05)
