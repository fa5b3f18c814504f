"""Each rule, in a scene with no luck in it, beside the same scene without that rule.

Every rating and Toughness is 1, so a weapon's DF says its degree. An attack hits if its skill is 10
or more. Attacks go to the first enemy listed, and side a acts first.
"""

import random

import pytest

from sim.classified import scene
from tests import slow_scene
from tests.classified.twinned import PLACES, Twinned

WEAPONS = {"feather": 1, "tap": 2, "cut": 4, "kill": 6}  # 0DI to 3DI
CAST = {
    "Idle": {"weapon": "feather", "skill": 1},
    "Frail": {"weapon": "feather", "skill": 1, "down_at": 2},
    "Tickler": {"weapon": "feather"},
    "Tapper": {"weapon": "tap"},
    "Cutter": {"weapon": "cut"},
    "Killer": {"weapon": "kill"},
    "Ace": {"weapon": "kill", "skill": 14},
    "Fencer": {"weapon": "cut", "skill": 12},
    "Novice": {"weapon": "kill", "skill": 8},
    "Sniper": {"weapon": "rifle", "skill": 8},
    "Cool1": {"weapon": "kill", "skill": 14, "cool": 1},
    "Cool2": {"weapon": "kill", "skill": 14, "cool": 2},
    "Clutch": {"weapon": "kill", "cool": 1},
    "Wary": {"weapon": "kill", "cool": 1, "policy": "wary"},
    "Steady": {"weapon": "kill", "skill": 14, "cool": 3, "policy": "steady"},
    "Knight": {"weapon": "kill", "skill": 14, "armor": "plate"},
}
B_FIRST, MISSION = {"first": "b"}, {"lasts": ["mission"] * 3}
NO_1DI = {"penalties": [0, 4, 4]}
OPPOSED = {"to_hit": "skill - against"}
SPARED = {"never_down": list(PLACES)}


def hundredth(count):
    return {"thresholds": [1, 3], "stacking": [count]}


# For each rule: the sides, the switches, and then the winner, the rounds, those down on each side,
# the Cool spent and whether side a took a 2DI.
RULES = {
    "first": [
        ("Killer", "Killer", {}, "a 1 0 1 0 0"),
        ("Killer", "Killer", B_FIRST, "b 1 1 0 0 1"),
    ],
    "focus is on the first listed": [
        ("Killer", "Idle+Killer", {}, "b 1 1 1 0 1"),
        ("Killer", "Killer+Idle", {}, "a 2 0 2 0 0"),
    ],
    "a side acts in the order listed": [
        ("Cutter+Killer", "Frail+Idle", {}, "a 1 0 2 0 0"),
        ("Killer+Cutter", "Frail+Idle", {}, "a 2 0 2 0 0"),
    ],
    "a round's penalty ends with the next attack, even a miss": [
        ("Tapper", "Killer+Cutter", {}, "b 2 1 0 0 1"),
        ("Tapper", "Killer+Cutter", {"lasts": ["scene"] * 3}, "draw 100 0 0 0 1"),
    ],
    "each degree has its own penalty": [
        ("Tapper", "Killer", {}, "draw 100 0 0 0 0"),
        ("Tapper", "Killer", NO_1DI, "b 1 1 0 0 1"),
    ],
    "only the largest penalty counts": [
        ("Cutter+Cutter", "Ace", {}, "b 2 2 0 0 1"),
        ("Cutter+Cutter", "Ace", {"penalties_add": True}, "draw 100 0 0 0 0"),
    ],
    "skill stops at 1": [
        ("Cutter", "Killer", {"penalties": [50] * 3, "to_hit": "skill"}, "b 1 1 0 0 1"),
        ("Cutter", "Killer", {"penalties": [50] * 3, "to_hit": "skill - 1"}, "draw 100 0 0 0 0"),
    ],
    "an attack is against the target's skill now, or else the difficulty": [
        ("Fencer+Novice", "Tickler", OPPOSED, "a 1 0 1 0 0"),
        ("Fencer+Sniper", "Tickler", OPPOSED, "draw 100 0 0 0 0"),
    ],
    "Cool doesn't refill": [
        ("Cool1", "Killer then Killer", B_FIRST, "b 2 1 1 1 1"),
        ("Cool2", "Killer then Killer", B_FIRST, "a 2 0 2 2 1"),
    ],
    "only a mission's penalties carry over": [
        ("Ace", "Cutter then Cutter", B_FIRST | {"penalties_add": True}, "a 2 0 2 0 1"),
        (
            "Ace",
            "Cutter then Cutter",
            B_FIRST | MISSION | {"penalties_add": True},
            "draw 101 0 1 0 1",
        ),
    ],
    "only a mission's counts carry over": [
        ("Ace", "Cutter then Cutter", B_FIRST | {"stacking": [0, 2]}, "a 2 0 2 0 1"),
        ("Ace", "Cutter then Cutter", B_FIRST | MISSION | {"stacking": [0, 2]}, "b 2 1 1 0 1"),
    ],
    "a round's penalty ends with the fight": [
        ("Killer+Killer", "Tapper then Idle+Idle", B_FIRST, "a 2 0 3 0 0"),
        ("Killer+Killer", "Tapper then Idle+Idle", B_FIRST | MISSION, "a 3 0 3 0 0"),
    ],
    "the fallen stay down": [
        ("Idle+Killer", "Killer then Killer", B_FIRST, "b 2 2 1 0 1"),
        ("Idle+Idle+Killer", "Killer then Killer", B_FIRST, "a 2 2 2 0 1"),
    ],
    "a mission ends at a draw": [
        ("Idle", "Idle then Killer", {}, "draw 100 0 0 0 0"),
        ("Idle", "Killer then Idle", {}, "b 1 1 0 0 1"),
    ],
    "an injury that can't put down still hinders": [
        ("Killer", "Killer", SPARED, "draw 100 0 0 0 0"),
        ("Killer", "Killer", SPARED | {"penalties": [4, 4, 0]}, "draw 100 0 0 0 1"),
    ],
    "wary spends where clutch doesn't": [
        ("Wary", "Cutter", B_FIRST | NO_1DI, "a 1 0 1 1 0"),
        ("Clutch", "Cutter", B_FIRST | NO_1DI, "draw 100 0 0 0 1"),
    ],
    "steady spends if that changes the damage": [
        ("Steady", "Tapper", B_FIRST | {"cool_per_df": 2}, "a 1 0 1 2 0"),
        ("Steady", "Tickler", B_FIRST | {"cool_per_df": 2}, "a 1 0 1 0 0"),
    ],
    "armor": [
        ("Knight", "Killer", B_FIRST, "a 1 0 1 0 1"),
        ("Ace", "Killer", B_FIRST, "b 1 1 0 0 1"),
    ],
    "a fall is an injury only from a 2DI up": [
        ("Idle", "Tapper", {"down_at": 1}, "b 1 1 0 0 0"),
        ("Idle", "Cutter", {"down_at": 1}, "b 1 1 0 0 1"),
    ],
    "injuries stack in turn": [
        ("Idle", "Tapper", {"stacking": [3, 2]}, "b 6 1 0 0 1"),
        ("Idle", "Tapper", {"stacking": [3, 0]}, "draw 100 0 0 0 1"),
        ("Idle", "Tapper", {}, "draw 100 0 0 0 0"),
    ],
    "the penalty is that of the degree after stacking": [
        ("Tapper", "Killer", NO_1DI | {"stacking": [1, 0]}, "draw 100 0 0 0 0"),
        ("Tapper", "Killer", NO_1DI, "b 1 1 0 0 1"),
    ],
    "each side has 100 turns, whichever is first": [
        ("Tapper", "Idle", B_FIRST | hundredth(100), "a 100 0 1 0 0"),
        ("Idle", "Tapper", hundredth(100), "b 100 1 0 0 1"),
        ("Tapper", "Idle", hundredth(101), "draw 100 0 0 0 0"),
    ],
}


def twinned(rules):
    return Twinned(
        12,
        {"flat": [1] * len(PLACES)},
        {"to_hit": "skill - 9", "targeting": "focus", "first": "a"} | rules,
        {name: {"table": "flat", "df": df} for name, df in WEAPONS.items()}
        | {"rifle": {"table": "flat", "df": 6, "difficulty": 10}},
        {"plate": dict.fromkeys(PLACES, 2)},
        {name: {"toughness": 1, "skill": 10} | stats for name, stats in CAST.items()},
    )


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_decides_its_scene(rule, tmp_path):
    assert len({expected for *_, expected in RULES[rule]}) == len(RULES[rule])
    for a, b, rules, expected in RULES[rule]:
        winner, *numbers = expected.split()
        rounds, down_a, down_b, cool, injured = map(int, numbers)
        both = twinned(rules)
        design = both.load(tmp_path)

        row = scene(design, a=a, b=b, trials=3).iloc[0]
        assert row["p_draw" if winner == "draw" else f"p_win_{winner}"] == 1
        means = [row[f"mean_{name}"] for name in ("rounds", "down_a", "down_b", "cool_spent_a")]
        assert [*means, row["p_injured_a"]] == [rounds, down_a, down_b, cool, injured]

        events = scene(design, a=a, b=b, trace=True)
        assert {"a": "A wins", "b": "B wins"}.get(winner, "draw") in events["text"].iloc[-1]
        assert events.groupby("fight")["round"].max().sum() == rounds
        assert (events["event"] == "down").sum() == down_a + down_b
        assert events["text"].str.extract(r"spends (\d+)")[0].astype(float).sum() == cool

        fights = [both.side(fight.split("+")) for fight in b.split(" then ")]
        setting = both.slow_rules(), both.rows(), both.side(a.split("+")), fights
        slow = slow_scene.play(*setting, both.rules["first"], random.Random(0))
        assert slow == (winner, down_a, down_b, rounds, cool, injured)


def test_a_coin_is_tossed_for_each_fight(tmp_path):
    design = twinned({"first": "either"}).load(tmp_path)
    frame = scene(design, a="Killer", b="Killer, Killer then Killer", trials=40_000)
    assert frame["p_win_a"].tolist() == pytest.approx([1 / 2, 1 / 4], abs=0.01)
    assert frame["mean_rounds"].tolist() == pytest.approx([1, 1.5], abs=0.01)


@pytest.mark.parametrize("weapon", ["Killer", "Sniper"])
def test_a_random_target_is_any_standing_enemy(weapon, tmp_path):
    # Side a wins if it fells the one killer among five before that one's first turn.
    rules = {"targeting": "random", "to_hit": "skill - 1"}
    sides = {"a": f"1-4 {weapon}", "b": "2 Idle + Killer + 2 Idle"}
    trials = scene(twinned(rules).load(tmp_path), **sides, each=True, trials=20_000)
    unhurt = (trials["down_a"] == 0).groupby(trials["count_a"]).mean()
    assert unhurt.tolist() == pytest.approx([1 / 5, 2 / 5, 3 / 5, 4 / 5], abs=0.012)
