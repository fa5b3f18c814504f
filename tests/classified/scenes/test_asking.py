"""Sides, rows, traces and seeds."""

import pickle
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import sim
from sim.classified import scene
from sim.cli import run
from sim.core.text import Names
from sim.engine.sides import read_sides
from tests.advice.following import refusal
from tests.classified.twinned import random_design

KNOWN = Names("character", ["Bo", "Smith + Sons", "2 Bad", "Now then Ned", "Cy, Jr.", "Athena"])
SCENES = """
[[scenes]]
name = "Dock"
a = "Bo + Cy"
b = "1-2 Di"
first = "b"
[[scenes]]
name = "Hold"
a = "Bo"
b = "Di then Cy"
"""


@pytest.fixture
def ship(tmp_path):
    path = random_design(14).load(tmp_path).path
    path.write_text(path.read_text("utf-8") + SCENES, "utf-8")
    return sim.load(path)


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("bo+2×ATHENA", {"Bo + 2 Athena": [["Bo", "Athena", "Athena"]]}),
        ("1–2 bo", {"1 Bo": [["Bo"]], "2 Bo": [["Bo", "Bo"]]}),
        ("Bo + 0-1 Bo", {"Bo + 0 Bo": [["Bo"]], "Bo + 1 Bo": [["Bo", "Bo"]]}),
        ("2x Bo, Then Athena", {"2 Bo then Athena": [["Bo", "Bo"], ["Athena"]]}),
        ("Smith + Sons + Bo", {"Smith + Sons + Bo": [["Smith + Sons", "Bo"]]}),
        ("2 Bad, 2 2 Bad", {"2 Bad": [["2 Bad"]], "2 2 Bad": [["2 Bad", "2 Bad"]]}),
        ("Now then Ned then Bo", {"Now then Ned then Bo": [["Now then Ned"], ["Bo"]]}),
        ("Cy, Jr., Bo,", {"Cy, Jr.": [["Cy, Jr."]], "Bo": [["Bo"]]}),
    ],
)
def test_a_side_is_read_and_reads_back(text, sides):
    found = read_sides(text, KNOWN, missions=True)
    assert {str(side): [*map(list, side.fights)] for side in found} == sides
    assert read_sides([*map(str, found)], KNOWN, missions=True) == found


def test_the_columns(ship):
    figures = "p_win_a p_win_b p_draw mean_down_a mean_down_b mean_rounds mean_cool_spent_a"
    figures += " p_injured_a"
    ends = [f + end for f in figures.split() for end in ("", "_low", "_high")]
    frame = scene(ship, a="Bo", b="Cy")
    later = ["p_any_down_a", "p_any_down_a_low", "p_any_down_a_high"]
    assert list(frame) == ["a", "b", "first", *ends, "method", "trials", *later]
    assert frame["trials"].item() == 100_000
    frame = scene(ship, a="Bo + 1-2 Cy", b="Di then 2-3 Di, Cy", first="a,b", trials=1)
    assert frame["count_a"].tolist() == [2] * 6 + [3] * 6
    assert frame["count_b"].tolist() == [3, 3, 4, 4, 1, 1] * 2


def test_the_designs_scenes_are_the_default(ship):
    frame = scene(ship, trials=500)
    assert frame[["scene", "b", "first"]].values.tolist() == [
        ["Dock", "1 Di", "b"],
        ["Dock", "2 Di", "b"],
        ["Hold", "Di then Cy", "either"],
    ]
    alone = scene(ship, a="Bo + Cy", b="2 Di", first="b", trials=500)
    assert alone["mean_rounds"].item() == frame["mean_rounds"][1]
    assert scene(ship, set="first=a", trials=1)["first"].tolist() == ["b", "b", "a"]
    assert scene(ship, scene="dock", first="a", trials=1)["first"].tolist() == ["a", "a"]


def test_each_gives_the_trials_that_are_counted(ship):
    asked = {"across": {"Bo.skill": "3,15"}, "trials": 2000, "seed": 5}
    figures, trials = scene(ship, **asked), scene(ship, each=True, **asked)
    assert list(trials) == [
        *("Bo.skill", "scene", "a", "b", "count_b", "first"),
        *("trial", "winner", "down_a", "down_b", "rounds", "cool_spent_a"),
    ]
    assert trials["trial"].tolist() == [*range(1, 2001)] * 6
    cells = trials.assign(p_win_a=trials["winner"] == "a").groupby(np.arange(12_000) // 2000)
    for name in ("p_win_a", "down_a", "down_b", "rounds", "cool_spent_a"):
        figure = name if name in figures else f"mean_{name}"
        assert cells[name].mean().tolist() == pytest.approx(figures[figure].tolist())


class Pickling(ThreadPoolExecutor):
    def submit(self, task):
        return super().submit(pickle.loads(pickle.dumps(task)))


def test_figures_depend_on_the_seed_and_not_on_the_workers(starter):
    asked = {"a": "Agent", "b": "Guard then Guard", "trials": 270_000}
    one = scene(starter, **asked, workers=1)
    with Pickling(2) as pool:
        assert scene(starter, **asked, executor=pool).equals(one)
    assert scene(starter, **asked, workers=3).equals(one)
    assert not scene(starter, **asked, seed=1).equals(one)


def test_rows_share_their_dice(starter):
    trials = scene(starter, scene="Five guards", across="Agent.cool=6,7", each=True, trials=9999)
    less, more = (trials["winner"] == "a").to_numpy(float).reshape(2, -1)
    assert np.var(more - less) < (np.var(more) + np.var(less)) / 3  # unshared, they'd be equal


def test_traces_end_as_the_trials_do(ship):
    sides = {"a": "Bo + Di", "b": "Cy + Di then Di"}
    traces = [scene(ship, **sides, trace=True, seed=seed) for seed in range(120)]
    assert list(traces[0]) == ["fight", "round", "fighter", "event", "text"]
    assert traces[0].equals(scene(ship, **sides, trace=True))
    trials = scene(ship, **sides, each=True, trials=20_000)
    for told, rolled in (
        ([it.groupby("fight")["round"].max().sum() for it in traces], trials["rounds"]),
        ([(it["event"] == "down").sum() for it in traces], trials["down_a"] + trials["down_b"]),
    ):
        assert np.mean(told) == pytest.approx(rolled.mean(), abs=4 * rolled.std() / 120**0.5)


def test_a_trace_shows_true_sums(starter, capsys):
    assert run(["scene", "classified", "--scene", "The warehouse", "--trace", "--seed", "2"]) == 0
    text = " ".join(capsys.readouterr().out.split())
    assert text.startswith("Fight 1, Round 1 Agent (skill 14, Cool 6) against Guard 1 (skill 6)")
    sums = re.findall(r"rating (\d)\).*? (\d) × (\d) = (\d+)", text)
    assert sums and all(r == x and int(x) * int(df) == int(hurt) for r, x, df, hurt in sums)
    rolls = re.findall(r"skill (\d+) against \w+ (\d+) is ([\d.]+)%", text)
    assert rolls and all(
        round(100 * int(x) / (int(x) + int(y)), 1) == float(p) for x, y, p in rolls
    )


def test_the_largest_pool_and_stacking_are_played(starter):
    rules = {"Agent.cool": 100, "stacking": [30, 30], "penalties_add": True, "penalties": 1}
    row = scene(starter, a="40 Agent", b="40 Guard", set=rules, trials=200).iloc[0]
    assert row["p_win_a"] == 1 and row["mean_down_b"] == 40


def test_lookups_past_their_limit_are_refused(starter, ship, monkeypatch):
    crowded = starter.with_value("all.skill", 9000).with_value("penalties_add", True)
    assert "use lower skills" in refusal(scene, crowded.with_value("penalties", 1))
    monkeypatch.setattr("sim.core.limits.RESULTS", 50)
    assert "a smaller pool of Cool" in refusal(scene, ship.with_value("all.cool", 99))
    assert len(scene(ship, set=["all.cool=0", "stacking=0"], trials=1)) == 3


def test_a_division_by_zero_names_the_attack(ship):
    said = refusal(scene, ship, a="Bo", b="Cy", set=["to_hit=1/(skill-7)", "Bo.skill=7"])
    assert "divides by zero with skill 7 and against" in said and said.endswith("an attack by Bo")


def test_a_design_with_no_scenes_says_what_to_give(ship):
    bare = replace(ship, classified=replace(ship.classified, scenes=()))
    assert "give both sides, a and b, or add" in refusal(scene, bare)


def test_a_first_that_is_tried_beats_a_scenes_own(ship):
    for each in (False, True):
        frame = scene(ship, scene="Dock", across="first=a,b", trials=1, each=each)
        assert frame["first"].tolist() == ["a", "a", "b", "b"]


def test_all_is_each_of_a_characters_choices(ship):
    frame = scene(ship, scene="Hold", across=["Bo.armor=all", "Bo.policy=all"], trials=1)
    assert frame["Bo.armor"].unique().tolist() == ["none", "oak", "tin"] and len(frame) == 9


def test_a_trace_of_a_range_says_which_sides_to_give(ship):
    said = refusal(scene, ship, scene="Dock", trace=True)
    a, b = re.search(r'--a "(.*)" --b "(.*)"', said).groups()
    assert len(scene(ship, a=a, b=b, trace=True))


def test_a_trace_tells_each_step_of_stacking(starter):
    rules = {"Agent.toughness": 12, "Agent.cool": 0, "stacking": 2, "damage": "20"}
    events = scene(starter, a="Agent", b="40 Guard", set=rules, trace=True)
    assert events["text"][events["event"] == "stacks"].tolist()[-2:] == [
        "That makes 2 1DIs, so it counts as a 2DI.",
        "That makes 2 2DIs, so it counts as a 3DI.",
    ]
