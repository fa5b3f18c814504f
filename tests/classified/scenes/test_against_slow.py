"""Scenes against the die-by-die twin, the known answers and a closed form."""

import random

import numpy as np
import pytest

import sim
from sim.classified import scene
from tests import slow_hit, slow_scene
from tests.classified.cast import EFFECTS, effects_rows, starter_side
from tests.classified.twinned import WITH_EFFECTS, Twinned, random_design
from tests.design.plain import write_plain


def random_scene(seed):
    rng = random.Random(seed)

    def side():
        return rng.choices(("Bo", "Cy", "Di"), k=rng.randint(1, 3))

    return (
        side(),
        [side() for _ in range(rng.choice((1, 1, 2, 3)))],
        rng.choice(("a", "b", "either")),
    )


def gap(row, figure, values, trials):
    """How many standard errors a figure is from the mean of the twin's values."""
    # The larger run knows the spread better, where the twin has seen nothing rare.
    ours = (row[f"{figure}_high"] - row[f"{figure}_low"]) / 3.92
    error = np.hypot(max(np.std(values), ours * trials**0.5) / len(values) ** 0.5, ours)
    return (row[figure] - np.mean(values)) / (error or 1e-12)


def gaps(seed, folder, trials=20_000, slow_rounds=8_000):
    twinned, (a, fights, first) = random_design(seed), random_scene(seed)
    asked = {"a": "+".join(a), "b": " then ".join(map("+".join, fights)), "first": first}
    asked["effect"] = "all" if twinned.effects else None
    rows = scene(twinned.load(folder), **asked, trials=trials).to_dict("records")
    slow_trials = int(slow_rounds / rows[0]["mean_rounds"])
    setting = twinned.slow_rules(), twinned.rows(), twinned.side(a), [*map(twinned.side, fights)]
    results, suffered = slow_scene.plays(*setting, first, slow_trials, seed)
    found = {}
    for figure, values in slow_scene.samples(results).items():
        found[figure] = gap(rows[0], figure, values, trials)
    for effect in twinned.effects:
        [row] = [row for row in rows if row["effect"] == effect]
        for figure, values in slow_scene.effect_samples(suffered, effect).items():
            found[figure, effect] = gap(row, figure, values, trials)
    return found


@pytest.mark.parametrize("seed", [*range(21), *range(WITH_EFFECTS, WITH_EFFECTS + 11)])
def test_the_twin_agrees_on_random_designs(seed, tmp_path):
    found = gaps(seed, tmp_path)
    assert max(map(abs, found.values())) < 4, found


@pytest.mark.parametrize(
    ("b", "chances", "means"),
    [
        ("3 Guard", [0.769, 0.129, 0.567], [6.80, 3.195]),
        ("2 Thug then 2 Guard", [0.948, 0.027, 0.884], [12.07, 1.748]),
    ],
)
def test_the_known_answers_with_effects(b, chances, means):
    row = scene(sim.load(EFFECTS), a="Agent", b=b, effect="Dead", trials=200_000).iloc[0]
    assert row[["p_win_a", "p_effect_a", "p_effect_b"]].tolist() == pytest.approx(
        chances, abs=0.005
    )
    assert row[["mean_rounds", "mean_cool_spent_a"]].tolist() == pytest.approx(means, rel=0.01)

    setting = slow_hit.Rules(), effects_rows(), *starter_side("Agent"), starter_side(b)
    results, suffered = slow_scene.plays(*setting, "either", 2_000)
    slow = slow_scene.samples(results) | slow_scene.effect_samples(suffered, "Dead")
    assert all(abs(gap(row, figure, slow[figure], 200_000)) < 4 for figure in slow)


def test_the_known_answers(tmp_path):
    plain = sim.load(write_plain(tmp_path))
    frame = scene(plain, a="Agent", b="3 Guard, 5 Guard, 2 Guard then Henchman")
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
