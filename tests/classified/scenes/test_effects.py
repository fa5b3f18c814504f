"""Each rule of effects, in a scene with no luck in it, for the engine, its trace and the twin.

Every rating and Toughness is 1, and an attack hits if its skill is 10 or more. Attacks go to the
first enemy listed, and side b acts first. A Killer fells one enemy a turn, so the rounds that it
takes to clear a row of Idles tell how many turns were lost.
"""

import random

import numpy as np
import pytest

import sim
from sim.classified import scene
from tests import slow_hit, slow_scene
from tests.classified.cast import EFFECTS, effects_rows, starter_side
from tests.classified.twinned import PLACES, Twinned

DEFINED = {
    "Noted": {},
    "Dead": {"down": True},
    "Dazed": {"penalty": 4, "loses": 1},
    "Limping": {"penalty": 4, "loses": 1, "lasts": "scene"},
    "Lame": {"penalty": 4, "lasts": "mission"},
    "Sore": {"penalty": 2},
    "Stiff": {"penalty": 2, "also": ["Sore", "Stiff"]},
    **{f"Out {turns}": {"loses": turns} for turns in (3, 6)},
    **{f"Bleeds {turns}": {"down_after": turns} for turns in (1, 2, 3)},
}
# Each has a table of its own. Its DF, where 1, 2, 4 and 6 do 0DI to 3DI, and its cells by degree.
ATTACKERS = {
    "Killer": (6, {}),
    "Daze": (2, {1: "Dazed"}),
    "Limp": (2, {1: "Limping"}),
    "Lame": (2, {1: "Lame"}),
    "Out3": (2, {1: "Out 3"}),
    "Out6": (2, {1: "Out 6"}),
    "Bleed1": (2, {1: "Bleeds 1"}),
    "Bleed2": (2, {1: "Bleeds 2"}),
    "Bleed3": (2, {1: "Bleeds 3"}),
    "Both": (2, {1: "Bleeds 2; Out 3"}),
    "Graze": (1, {0: "Sore"}),
    "Gash": (4, {2: "Sore"}),
    "Twice": (2, {1: "Sore; Stiff"}),
    "Mark": (2, {1: "Noted"}),
    "Maul": (6, {3: "Noted"}),
    "Poison": (1, {0: "Dead"}),
    "Slash": (6, {2: "Bleeds 1"}),
    "Nick": (3, {1: "Bleeds 1"}),
}
OTHERS = {
    "Idle": {"skill": 1},
    "Able": {"skill": 13},
    "Expert": {"skill": 14},
    "Frail": {"down_at": 3},
    **{f"Cool{cool}": {"skill": 14, "cool": cool} for cool in (1, 3)},
    "Wary": {"skill": 14, "cool": 2, "policy": "wary"},
}
ADD, SPARED = {"penalties_add": True}, {"never_down": list(PLACES)}

# For each rule: the sides, the switches, and then the winner, the rounds, those down on each side
# and the Cool spent.
RULES = {
    "a skipped turn ends round penalties, and no others": [
        ("2 Killer", "Daze + 4 Idle", {}, "a 3 0 5 0"),
        ("2 Killer", "Limp + 4 Idle", {}, "a 5 0 5 0"),
    ],
    "of two losses of turns, the larger counts": [
        ("3 Killer", "Out3 + Out3 + 16 Idle", {}, "a 7 0 18 0"),
        ("3 Killer", "Out3 + Out6 + 16 Idle", {}, "a 8 0 18 0"),
        ("3 Killer", "Out6 + Out3 + 16 Idle", {}, "a 8 0 18 0"),
    ],
    "a bleeding fighter falls at the end of its nth turn, skipped or not": [
        ("Killer", "5 Idle + Bleed2", {}, "b 2 1 2 0"),
        ("Killer", "5 Idle + Bleed2", {"first": "a"}, "b 3 1 3 0"),
        ("Killer", "5 Idle + Both", {}, "b 2 1 0 0"),
    ],
    "of two times to fall, the earlier holds": [
        ("Idle", "Bleed3", {}, "b 3 1 0 0"),
        ("Idle", "Bleed3 + Bleed2", {}, "b 2 1 0 0"),
        ("Idle", "Bleed2 + Bleed3", {}, "b 2 1 0 0"),
    ],
    "the fight ends first if the bleeding fighter fells the last enemy, but not if an ally does": [
        ("Killer", "Bleed1", {}, "a 1 0 1 0"),
        ("Killer", "Bleed1 + Idle", {}, "b 1 1 1 0"),
        ("2 Killer", "Bleed1 + Idle", {}, "a 1 1 2 0"),
    ],
    "when the first in line bleeds out, the next acts in that turn, and is then the target": [
        ("3 Killer", "9 Idle + Bleed1", {}, "b 3 3 6 0"),
    ],
    "lost turns and bleeding end with the fight, and a mission's penalty doesn't": [
        ("Killer", "Bleed2 then 3 Idle", {}, "a 4 0 4 0"),
        ("Killer", "Bleed1 then 3 Idle", {}, "a 4 0 4 0"),
        ("2 Killer", "Out3 then 4 Idle", {}, "a 3 0 5 0"),
        ("2 Killer", "Limp then 4 Idle", {}, "a 3 0 5 0"),
        ("2 Killer", "Lame then 4 Idle", {}, "a 5 0 5 0"),
    ],
    "a penalty lasts as its degree's does, and a round for a 0DI": [
        ("2 Killer", "Graze + 4 Idle", {"lasts": "scene"}, "a 3 0 5 0"),
        ("2 Killer", "Gash + 4 Idle", {}, "a 5 0 5 0"),
    ],
    "each effect of a hit counts once, and they combine as penalties do": [
        ("Able", "Twice", {}, "a 1 0 1 0"),
        ("Able", "Twice", ADD, "draw 100 0 0 0"),
        ("Expert", "Twice", ADD, "a 1 0 1 0"),
    ],
    "a cell replaces its degree's penalty and going down, unless a down_at is given": [
        ("Killer", "Mark", {}, "a 1 0 1 0"),
        ("Killer", "Maul", {}, "a 1 0 1 0"),
        ("Killer", "Maul", {"down_at": 3}, "b 1 1 0 0"),
        ("Frail", "Maul", {}, "b 1 1 0 0"),
    ],
    "never_down limits only going down by degree": [
        ("Frail", "Maul", SPARED, "draw 100 0 0 0"),
        ("Idle", "Poison", SPARED, "b 1 1 0 0"),
        ("Idle", "Bleed2", SPARED, "b 2 1 0 0"),
    ],
    "the cell is that of the degree after stacking": [
        ("Idle", "Maul", {}, "draw 100 0 0 0"),
        ("Idle", "Mark", {"stacking": [2, 2]}, "b 4 1 0 0"),
    ],
    "Cool buys a safe hit; failing that, one that leaves it standing; failing that, nothing": [
        ("Cool3", "Slash + Idle", {}, "a 2 0 2 3"),
        ("Cool1", "Slash + Idle", {}, "b 1 1 1 1"),
        ("Cool1", "Nick + Idle", {}, "b 1 1 1 0"),
        ("Wary", "Nick + Idle", {}, "a 2 0 2 2"),
    ],
}


def twinned(rules):
    weapons, texts = {}, {}
    for name, (df, cells) in ATTACKERS.items():
        weapons[f"{name} arm"] = {"table": name.lower(), "df": df}
        for degree, text in cells.items():
            texts[f"{degree}DI {name.lower()}"] = [text] * len(PLACES)
    cast = {name: {"weapon": f"{name} arm"} for name in ATTACKERS} | OTHERS
    usual = {"toughness": 1, "skill": 10, "weapon": "Killer arm"}
    return Twinned(
        12,
        {name.lower(): [1] * len(PLACES) for name in ATTACKERS},
        {"to_hit": "skill - 9", "targeting": "focus", "first": "b"} | rules,
        weapons,
        characters={name: usual | stats for name, stats in cast.items()},
        effects=DEFINED,
        texts=texts,
    )


def slow_side(both, text):
    parts = (part.rpartition(" ") for part in text.split(" + "))
    return both.side([name for count, _, name in parts for _ in range(int(count or 1))])


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_decides_its_scene(rule, tmp_path):
    for a, b, rules, expected in RULES[rule]:
        winner, *numbers = expected.split()
        rounds, down_a, down_b, cool = map(int, numbers)
        both = twinned(rules)

        fights = [slow_side(both, fight) for fight in b.split(" then ")]
        setting = both.slow_rules(), both.rows(), slow_side(both, a), fights
        slow = slow_scene.play(*setting, both.rules["first"], random.Random(0))
        assert slow[:5] == (winner, down_a, down_b, rounds, cool), b

        design = both.load(tmp_path)
        row = scene(design, a=a, b=b, trials=3).iloc[0]
        assert row["p_draw" if winner == "draw" else f"p_win_{winner}"] == 1, b
        means = [row[f"mean_{name}"] for name in ("rounds", "down_a", "down_b", "cool_spent_a")]
        assert [*means, row["p_any_down_a"]] == [rounds, down_a, down_b, cool, down_a > 0], b

        events = scene(design, a=a, b=b, trace=True)
        assert {"a": "A wins", "b": "B wins"}.get(winner, "draw") in events["text"].iloc[-1], b
        assert events.groupby("fight")["round"].max().sum() == rounds, b
        assert events["event"].isin(["down", "falls"]).sum() == down_a + down_b, b


def test_a_bleeding_fighter_falls_in_its_own_place_in_the_line(tmp_path):
    # One of four is hit. Only the two listed before the Killer have a turn before the fight ends.
    design = twinned({"targeting": "random"}).load(tmp_path)
    row = scene(design, a="2 Idle + Killer + Idle", b="Bleed1", effect="Bleeds 1", trials=20_000)
    assert row[["p_win_a", "p_effect_a", "p_effect_b"]].values.tolist() == [[1, 1, 0]]
    assert row["p_any_down_a"].item() == pytest.approx(1 / 2, abs=0.012)


def test_traces_win_as_often_as_the_twin():
    # Without its effects, the Agent wins this 57% of the time.
    design, a, b, runs = sim.load(EFFECTS), "Agent", "5 Guard", 100
    setting = slow_hit.Rules(), effects_rows(), *starter_side(a), starter_side(b)
    wins = slow_scene.figures(*setting, "either", 4_000)["p_win_a"]
    traces = [scene(design, a=a, b=b, trace=True, seed=seed) for seed in range(runs)]
    won = np.mean(["A wins" in events["text"].iloc[-1] for events in traces])
    assert won == pytest.approx(wins, abs=3 * (wins * (1 - wins) / runs) ** 0.5)
