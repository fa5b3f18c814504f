import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

import sim
from sim.classified import section
from sim.classified.character import STATS, ClassifiedCharacter
from sim.cli import run
from sim.design.games import GAMES
from sim.searches import builds
from sim.searches.amounts import read_off
from sim.searches.matchup import Matchup
from sim.searches.playing import sampling_with
from sim.searches.worth import curve
from tests.searches.tiny import ANN, BOB, tiny, wins

COSTS = "[classified.costs]\ntoughness = 6\nskill = 1\nweapon = { knife = 2, axe = 5, straw = 0 }\n"


def worth(design, system="classified", **asked):
    notices = []
    listener = sim.Listener(notice=notices.append)
    return listener.run(getattr(sim, system).worth, design, **{"workers": 1} | asked), notices


def row(frame, stat, change):
    [found] = frame[(frame["stat"] == stat) & (frame["change"] == str(change))].to_dict("records")
    return found


def test_each_gain_is_that_of_arithmetic_to_within_a_point(tmp_path):
    frame, _ = worth(tiny(tmp_path, COSTS), who="Ann", b="2 Bob")
    assert set(frame["stat"]) == {"toughness", "skill", "weapon", "cool", "policy"}
    for it in frame.itertuples():
        changed = ANN | {it.stat: it.value if pd.isna(it.steps) else int(it.value)}
        assert it.gain == pytest.approx(wins(changed, BOB, 2) - wins(ANN, BOB, 2), abs=0.015)
        assert max(it.gain_high - it.gain, it.gain - it.gain_low) <= 0.01
    # A cliff, and then a dead step.
    assert row(frame, "toughness", 1)["gain"] == row(frame, "toughness", 2)["gain"] > 0.2
    costs = [row(frame, *it)["cost"] for it in (("toughness", 2), ("weapon", "axe"))]
    assert costs == [12, 3] and np.isnan(row(frame, "cool", 1)["cost"])
    assert row(frame, "skill", 2)["gain_per_cost"] == row(frame, "skill", 2)["gain"] / 2


def test_intervals_are_paired_and_hold_as_often_as_they_say(tmp_path):
    matchup = Matchup(GAMES["classified"], tiny(tmp_path).classified, {"b": "Ann"})
    exact, held = wins(ANN | {"skill": 11}, ANN) - wins(ANN, ANN), 0
    for seed in range(100):
        sampling = sampling_with({"seed": seed, "workers": 1}, 1)
        [it] = curve(matchup, "skill", [1], sampling, 1_000).itertuples()
        held += it.gain_low <= exact <= it.gain_high
    assert 89 <= held < 100
    assert it.gain_high - it.gain_low < (it.p_win_a_high - it.p_win_a_low) / 2


def test_only_one_fighter_changes(tmp_path):
    design = tiny(tmp_path, 'Big = { toughness = 4, skill = 4, weapon = "knife" }')
    frame, _ = worth(design, who="Bob", a="2 Bob", b="2 Bob", trials=4_000)
    [by_hand] = sim.classified.scene(design, a="Big + Bob", b="2 Bob", trials=20_000)["p_win_a"]
    assert row(frame, "toughness", 1)["p_win_a"] == pytest.approx(by_hand, abs=0.025)


@pytest.mark.parametrize(
    ("asked", "sides"),
    [
        ({}, ("Ann", "Ann", "Ann")),
        ({"who": "bob", "a": "Ann"}, ("Bob", "Bob + Ann", "Bob + Ann")),
        ({"a": "Rat + Bob", "b": "Bob then Ann"}, ("Rat", "Rat + Bob", "Bob then Ann")),
    ],
)
def test_who_fights(tmp_path, asked, sides):
    columns = Matchup(GAMES["classified"], tiny(tmp_path).classified, asked).columns()
    assert (columns["who"], columns["a"], columns["b"]) == sides


def test_a_new_key_gets_its_rows(tmp_path, monkeypatch):
    @dataclass(frozen=True)
    class Lucky(ClassifiedCharacter):
        luck: int = 1

    def play(part, cell):
        cast = tuple(replace(it, skill=it.skill + 2 * it.luck - 2) for it in part.characters)
        return GAMES["classified"].play(replace(part, characters=cast), cell)

    part = tiny(tmp_path).classified
    part = replace(part, characters=tuple(Lucky(**vars(it)) for it in part.characters))
    monkeypatch.setattr(section, "STATS", [*STATS, "luck"])
    monkeypatch.setattr(sim.classified.api, "CLASSIFIED", replace(GAMES["classified"], play=play))
    frame, _ = worth(sim.Design("lucky", classified=part), trials=500)
    assert row(frame, "luck", 1)["gain"] == row(frame, "skill", 2)["gain"] > 0


def test_an_amount_is_read_off_the_unit_s_curve(tmp_path):
    frame, _ = worth(tiny(tmp_path), who="Bob", b="Ann", unit="skill")
    by_skill = [wins(BOB | {"skill": 4 + more}, ANN) for more in range(17)]
    tougher = np.interp(wins(BOB | {"toughness": 4}, ANN), by_skill, range(17))
    assert row(frame, "toughness", 1)["amount"] == pytest.approx(tougher, abs=0.5)
    assert row(frame, "weapon", "straw")["amount_beyond"] == -3  # skill stops at 1
    assert row(frame, "toughness", 3)["amount_beyond"] == 50


def test_no_amount_comes_from_a_flat_curve():
    flat, level = [(0, 0, 0), (5, 0.001, 0.002)], [(0, 0, 0), (2, 0.2, 0.01), (20, 0.2, 0.01)]
    assert np.isnan(read_off(flat, 0.1, 0.01)).all()
    assert read_off(level, 0.1, 0.01)[0] == pytest.approx(1)
    assert np.isnan(read_off(level, 0.2, 0.01)[0])
    assert read_off(level, 0.3, 0.01)[1] == 20


@pytest.mark.parametrize("every", [500, 5])
def test_a_budget_finds_the_best_build(tmp_path, monkeypatch, every):
    monkeypatch.setattr(builds, "_EVERY", every)
    frame, notices = worth(tiny(tmp_path, COSTS), who="Bob", b="Ann", budget=7, trials=3_000)
    prices = {"knife": 0, "axe": 3, "straw": -2}
    exact = [
        wins({"toughness": 3 + more, "skill": 4 + skill, "weapon": weapon}, ANN)
        for more, skill, weapon in product(range(2), range(10), prices)
        if 6 * more + skill + prices[weapon] <= 7
    ]
    best = frame.iloc[0]
    assert best["build"] == "toughness +1, skill +1"
    assert best["p_win_a_low"] < max(exact) < best["p_win_a_high"]
    assert frame["p_win_a"].is_monotonic_decreasing and frame["cost"].max() == 7
    assert frame.attrs["searched"] == any("searched" in it for it in notices) == (every == 5)
    assert frame.attrs["searched"] or frame.attrs["tried"] == len(exact)


def test_no_build_that_is_shown_wastes_points(tmp_path):
    # Cool can't lower a knife's DF of 1, and straw never wins.
    design = tiny(tmp_path, COSTS.replace("skill =", "cool = 1\nskill ="))
    frame, _ = worth(design, who="Bob", b="Ann", budget=7, trials=1_000)
    assert len(frame) > 1 and (frame["cost"] == 7).all()
    assert not frame["build"].str.contains("cool|straw").any()


def test_hero_s_steps_and_costs(starter):
    limits = {"Slasher.spd": 12, "Slasher.rpd": 17}
    asked = {"who": "Slasher", "b": "Brick", "set": limits, "trials": 300}
    sixth, _ = worth(starter, "hero", edition="6e", **asked)
    assert [row(sixth, it, 1)["cost"] for it in ("ocv", "stun", "dex")] == [5, 0.5, 2]
    assert [row(sixth, "attack", "1 die")[it] for it in ("value", "cost")] == ["4d6+1K", 15]
    assert np.isnan(row(sixth, "attack", "9d6")["cost"])
    assert sixth.attrs["at_limit"] == ["spd"]
    assert sixth.loc[sixth["stat"] == "rpd", "value"].tolist() == ["18"]
    fifth = Matchup(GAMES["hero"], starter.hero, {"edition": "5e"})
    assert [fifth.cost(*fifth.steps(it, [1])) for it in ("ocv", "stun", "dex")] == [None, 1, 3]


def test_a_settled_fight_names_a_closer_one(tmp_path):
    design = tiny(tmp_path, **{"Ann.skill": 20, "Ann.toughness": 5})
    _, [notice] = worth(design, b="Rat", trials=2_000)
    ann, rat = ANN | {"skill": 20, "toughness": 5}, {**BOB, "toughness": 1, "skill": 1}
    count = int(notice.split('against "')[1].split()[0])
    assert "Ann already wins" in notice and wins(ann, rat, count) == pytest.approx(0.5, abs=0.06)


class Pickling(ThreadPoolExecutor):
    def submit(self, task):
        return super().submit(pickle.loads(pickle.dumps(task)))


@pytest.mark.parametrize("name", ["worth", "encounters"])
def test_workers_change_no_figure_and_a_job_can_be_cancelled(tmp_path, name):
    design, ask = tiny(tmp_path), getattr(sim.classified, name)
    with Pickling(2) as pool:
        elsewhere = ask(design, b="Bob", trials=200, executor=pool)
    assert elsewhere.equals(ask(design, b="Bob", trials=200, workers=1))
    listener = sim.Listener(progress=lambda label, share: share and listener.cancel())
    with pytest.raises(sim.Cancelled):
        listener.run(ask, design, trials=1e9)


@pytest.mark.parametrize(
    ("more", "asked", "words"),
    [
        ("", {"who": "Anne"}, 'who: unknown character "Anne"'),
        ("", {"budget": 3}, r"budget: needs costs.*\[classified.costs\]"),
        (COSTS, {"budget": "-1"}, "budget: expected points"),
        (COSTS, {"budget": 1, "unit": "cool"}, "leave one out"),
        ("", {"unit": "weapon"}, "expected toughness, skill, cool or down_at"),
        ("", {"b": "1-3 Bob"}, "b: makes 3 fights"),
        ("[classified.costs]\nluck = 1", {}, 'classified.costs.luck: unknown stat "luck"'),
        ("[classified.costs]\nskill = 0", {}, "costs.skill: expected points from 0.01"),
        ("[classified.costs]\nweapon.bat = 1", {}, 'costs.weapon.bat: unknown weapon "bat"'),
    ],
)
def test_refusals(tmp_path, more, asked, words):
    with pytest.raises(sim.InputError, match=words):
        worth(tiny(tmp_path, more), **asked)


def test_the_command_shows_a_cliff_along_a_line(tmp_path, capsys):
    tiny(tmp_path, COSTS)
    assert run(["worth", "classified", "-d", str(tmp_path), "--b", "Ann", "--trials", "3000"]) == 0
    printed = capsys.readouterr().out
    [[_, first, second, third, cost, _]] = [
        line.split() for line in printed.splitlines() if line.startswith("toughness")
    ]
    assert first == second and float(third) > float(first) and cost == "6"
    assert "Steps of toughness are uneven" in printed
    assert "Nothing comes of changing cool or policy" in printed
