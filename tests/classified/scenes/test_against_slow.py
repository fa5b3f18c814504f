"""Scenes against the die-by-die twin, the known answers and a closed form."""

import random

import numpy as np
import pytest

from sim.classified import scene
from tests import slow_scene
from tests.classified.twinned import Twinned, random_design


def random_scene(seed):
    rng = random.Random(seed)

    def side():
        return rng.choices(("Bo", "Cy", "Di"), k=rng.randint(1, 3))

    return (
        side(),
        [side() for _ in range(rng.choice((1, 1, 2, 3)))],
        rng.choice(("a", "b", "either")),
    )


def gaps(seed, folder, trials=20_000, slow_rounds=8_000):
    """How many standard errors each figure is from the twin's."""
    twinned, (a, fights, first), rng = random_design(seed), random_scene(seed), random.Random(seed)
    sides = {"a": "+".join(a), "b": " then ".join(map("+".join, fights))}
    row = scene(twinned.load(folder), **sides, first=first, trials=trials).iloc[0]
    slow_trials = int(slow_rounds / row["mean_rounds"])
    setting = twinned.slow_rules(), twinned.rows(), twinned.side(a), [*map(twinned.side, fights)]
    results = [slow_scene.play(*setting, first, rng) for _ in range(slow_trials)]
    found = {}
    for figure, values in slow_scene.samples(results).items():
        # The larger run knows the spread better, where the twin has seen nothing rare.
        ours = (row[f"{figure}_high"] - row[f"{figure}_low"]) / 3.92
        error = np.hypot(max(np.std(values), ours * trials**0.5) / slow_trials**0.5, ours)
        found[figure] = (row[figure] - np.mean(values)) / (error or 1e-12)
    return found


@pytest.mark.parametrize("seed", range(21))
def test_the_twin_agrees_on_random_designs(seed, tmp_path):
    found = gaps(seed, tmp_path)
    assert max(map(abs, found.values())) < 4, found


def test_the_known_answers(starter):
    frame = scene(starter, a="Agent", b="3 Guard, 5 Guard, 2 Guard then Henchman")
    assert frame["p_win_a"].tolist() == pytest.approx([0.952, 0.569, 0.856], abs=0.007)
    assert frame["mean_rounds"].tolist() == pytest.approx([6.12, 8.13, 13.6], abs=0.1)
    assert frame["mean_cool_spent_a"].tolist() == pytest.approx([2.28, 4.69, 3.26], abs=0.04)


@pytest.mark.parametrize("first", ["a", "b", "either"])
def test_with_no_cool_or_penalties_there_is_a_closed_form(first, tmp_path):
    # A hit puts down only at the mast and the stern, 9 ways in 36.
    design = Twinned(
        "2d6",
        {"shot": [6, 1, 2, 1, 7]},
        {"penalties": 0},
        {"gun": {"table": "shot", "df": 1, "difficulty": 6}},
        characters={
            "Ace": {"toughness": 1, "skill": 18, "weapon": "gun"},
            "Hand": {"toughness": 1, "skill": 1, "weapon": "gun"},
        },
    ).load(tmp_path)
    fells, spares = 18 / 24 / 4, 1 - 1 / 7 / 4
    # By the hands left, from the start of a round: the chance to win, and the mean rounds.
    wins, rounds = {}, {}
    for side in "ab":
        win, length = [1], [0]
        for hands in range(1, 6):
            stays = (1 - fells) * spares**hands
            onward = fells * spares ** (hands - 1 if side == "a" else hands)
            win.append(onward * win[-1] / (1 - stays))
            length.append((1 + onward * length[-1]) / (1 - stays))
        wins[side], rounds[side] = np.array(win[1:]), np.array(length[1:])
    frame = scene(design, a="Ace", b="1-5 Hand", first=first)
    for figure, by_side in (("p_win_a", wins), ("mean_rounds", rounds)):
        true = by_side[first] if first in by_side else (by_side["a"] + by_side["b"]) / 2
        assert (abs(frame[figure] - true) < frame[f"{figure}_high"] - frame[f"{figure}_low"]).all()
