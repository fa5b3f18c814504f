"""Duels as a job: exact draws, known answers, and the same figures however they are worked."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

from sim.engine.sampling import stream
from sim.engine.scenes import tally_job
from sim.hero import fight
from sim.hero.attack_text import parse_attack
from sim.hero.rolling import attack_dice
from sim.hero.rules import EDITIONS, HeroRules
from sim.hero.strikes import exact_ways
from tests.hero.duels.cast import (
    ACROBAT,
    BLASTER,
    BRICK,
    SLASHER,
    duel_figures,
    duel_of,
    plain,
    tally,
)

CLASSIC = EDITIONS["classic"]


def values(duel, trials):
    return {name: each.value for name, each in duel_figures(duel, trials).items()}


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("fighter", [BRICK, SLASHER])
def test_a_mirror_match_is_even(edition, fighter):
    figures = values(duel_of(EDITIONS[edition], fighter, fighter), 200_000)
    assert figures["p_win_a"] == pytest.approx(figures["p_win_b"], abs=4 / 200_000**0.5)
    assert figures["p_draw"] > 0
    assert figures["p_win_a"] + figures["p_win_b"] + figures["p_draw"] == pytest.approx(1)


def test_when_the_first_hit_wins_the_figures_are_geometric():
    # Each hits on 10 or less, half the time, every second; A swings first.
    a, b = (plain("", "0d6+10000", spd=12, dcv=6, dex=dex) for dex in (2, 1))
    figures = values(duel_of(CLASSIC, a, b), 400_000)
    assert figures["p_win_a"] == pytest.approx(2 / 3, abs=0.003)
    assert figures["mean_seconds"] == pytest.approx(4 / 3, abs=0.004)
    assert (figures["p_loser_dying"], figures["p_loser_out_a_minute"]) == (0, 1)


def test_when_nobody_can_be_hurt_there_is_no_loser():
    wall = plain("Wall", pd=12)
    figures = values(duel_of(CLASSIC, wall, wall), 100)
    assert (figures["p_draw"], figures["mean_seconds"]) == (1, 600)
    assert np.isnan(figures["p_loser_dying"]) and np.isnan(figures["p_loser_out_a_minute"])


def test_the_tally_is_the_same_whatever_the_workers():
    duel = duel_of(CLASSIC, BRICK, BLASTER)
    alone = tally(duel, 300_001)
    assert alone[:3].sum() == 300_001
    assert alone.tolist() == tally(duel, 300_001, workers=3).tolist()
    assert alone.tolist() != tally(duel, 300_001, seed=1).tolist()


def test_a_job_pickles_and_its_dice_ignore_names():
    job = tally_job(duel_of(CLASSIC, BRICK, ACROBAT))
    renamed = duel_of(CLASSIC, replace(BRICK, name="Wall"), ACROBAT)
    copy = pickle.loads(pickle.dumps(tally_job(renamed)))
    first, second = (each.tally(stream(0, each.what, 0), 999).tolist() for each in (job, copy))
    assert first == second


def test_a_trace_follows_its_seed(starter):
    first, again, other = (
        fight(starter, "Brick", "Slasher", trace=True, seed=n) for n in (0, 0, 1)
    )
    assert first.equals(again) and not first.equals(other)


def test_no_way_to_roll_is_rounded():
    _, ways = exact_ways(attack_dice(HeroRules(), parse_attack("40d6")))
    assert (ways.sum(), ways[0], ways[-1]) == (6**40, 1, 1)
