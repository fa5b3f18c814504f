"""The duel against a plain die-by-die one that shares no rule with it."""

import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.hero.attack import Attack
from sim.hero.rules import EDITIONS, HeroRules
from sim.hero.scenes.clock import has_phase
from sim.hero.scenes.duel import is_out_a_minute, seconds_to_wake
from tests.hero.duels.cast import (
    ACROBAT,
    BLASTER,
    BRICK,
    SLASHER,
    character,
    duel_figures,
    duel_of,
    plain,
    tell,
)
from tests.slow_duel import SPEED_CHART, Fighter, leave_alone, slow_duel, slow_duels, slow_samples

RULES = {
    **EDITIONS,
    "house": HeroRules(
        stun_multiplier="1d3",
        min_stun_multiplier=2,
        killing_stun_defense="total-if-resistant",
        stunned_loses_phase=True,
    ),
}
PAIRS = {
    "normal": (BRICK, BLASTER),
    "killing": (SLASHER, ACROBAT),
    "mirror": (SLASHER, SLASHER),
    "equal DEX": (replace(SLASHER, spd=7, dcv=9), replace(BLASTER, dex=24, spd=3, ocv=10)),
    "bleeding": (
        plain("A", "1.5d6K", stun=90, body=3, spd=1, rec=0),
        plain("B", "1d6-1K", stun=30, body=5, spd=1, rpd=1, pd=3, dex=9),
    ),
    "hit while Stunned": (
        plain("A", "3d6", spd=9, ocv=1, stun=30),
        plain("B", "4d6", spd=2, con=6, stun=60, body=30, dex=11),
    ),
    "slow to wake": (plain("A", "4d6", spd=1, rec=2), plain("B", "4d6", spd=3, rec=2, stun=10)),
    "one blow kills": (plain("A", "0d6+30K", spd=1, pd=12), plain("B", stun=1000)),
    "STUN past 16 bits": (
        plain("A", "0d6+10000K", spd=1, pd=12),
        plain("B", stun=1000, pd=10_000, rpd=10_000, rec=10_000),
    ),
    "limits": (
        plain("A", "100d6+10000K", stun=1000, body=100, pd=9000, rpd=0, rec=10_000, ocv=0, spd=12),
        plain("B", "30d6+9200", stun=1000, body=100, pd=10_000, rpd=10_000, dcv=10_000, con=10_000),
    ),
}


def assert_agree(rules, a, b, slow_trials):
    trials = 50_000
    fast = duel_figures(duel_of(rules, a, b), trials)
    slow = slow_samples(slow_duels(rules, a, b, slow_trials))
    assert tuple(fast) == tuple(slow)
    for figure, values in slow.items():
        value = fast[figure].value
        variance = value * (1 - value) if figure.startswith("p_") else np.var(values)
        error = np.sqrt(variance / len(values) * (1 + slow_trials / trials))
        assert value == pytest.approx(np.mean(values), abs=4 * error + 1 / len(values)), figure


@pytest.mark.parametrize("pair", PAIRS)
@pytest.mark.parametrize("edition", RULES)
def test_every_figure_agrees(edition, pair):
    assert_agree(RULES[edition], *PAIRS[pair], 300 if pair == "limits" else 2000)


def test_figures_agree_when_time_often_runs_out():
    a, b = plain("A", "2d6", pd=11, rec=0, stun=2, spd=1), plain("B", pd=10, rec=0, stun=3, spd=1)
    assert_agree(EDITIONS["classic"], a, b, 500)


@st.composite
def characters(draw, name):
    def number(least, most):
        return draw(st.integers(least, most))

    killing = draw(st.booleans())
    dice = number(1, 3) if killing else number(3, 9)
    attack = Attack(dice, draw(st.booleans()), number(-2, 2), killing, draw(st.booleans()))
    pd, ed = number(0, 10), number(0, 10)
    return character(
        *(name, attack, number(1, 50), number(1, 12), number(1, 20)),
        *(pd, number(0, pd), ed, number(0, ed)),
        *(number(0, 12), number(1, 12), number(1, 3), number(0, 9), number(0, 9)),
    )


house_rules = st.builds(
    HeroRules,
    hit_locations=st.booleans(),
    stun_multiplier=st.sampled_from(["1d6-1", "1d3", 3]),
    min_stun_multiplier=st.integers(0, 2),
    killing_stun_defense=st.sampled_from(["resistant", "total-if-resistant", "total"]),
    stun_at_least_body=st.booleans(),
    stunned_dcv=st.sampled_from(["zero", "half"]),
    stunned_loses_phase=st.booleans(),
    recover_while_stunned=st.booleans(),
)


@settings(max_examples=150)
@given(house_rules, characters("a"), characters("b"), st.integers(0, 10**6))
def test_the_same_dice_give_the_same_duel(rules, a, b, seed):
    rng = random.Random(seed)
    told = tell(rules, a, b, lambda dice: [rng.randint(1, 6) for _ in range(dice)])
    slow = slow_duel(rules, a, b, random.Random(seed))
    assert (told.winner, told.seconds) == (slow.winner, slow.seconds)
    if told.winner:
        loser, side = (b, "b") if told.winner == "a" else (a, "a")
        last = [event for event in told.events if event.second <= told.seconds + 60][-1]
        stun, body = getattr(last, f"stun_{side}"), getattr(last, f"body_{side}")
        assert (stun <= 0 or body <= -loser.body) == slow.loser_out_a_minute


def test_the_speed_chart():
    chart = {spd: {s for s in range(1, 13) if has_phase(spd, s)} for spd in range(1, 13)}
    assert chart == SPEED_CHART


@pytest.mark.parametrize(("rec", "spd"), [(0, 4), (1, 12), (3, 1), (7, 5), (25, 2), (10_000, 3)])
def test_waking_agrees_with_stepping_through_the_seconds(rec, spd):
    loser = plain("A", body=7, rec=rec, spd=spd)
    stuns = [-53_000, -31, -30, -27, -21, -20, -14, -11, -10, -7, -1, 0, 1]
    stun, body = (each.ravel() for each in np.meshgrid(stuns, [-8, -7, -6, -2, -1, 0, 1]))
    for segment in range(1, 13):
        wakes, out = [], []
        for state in zip(stun.tolist(), body.tolist(), strict=True):
            fighter = Fighter(loser, *state)
            woke = leave_alone(fighter, segment, 60)
            out.append(fighter.down())
            if state[0] > 0:
                woke = None if state[1] <= -7 else 0
            elif woke is None and rec and state[0] >= -30:
                woke = leave_alone(Fighter(loser, *state), segment, 900)
            wakes.append(np.inf if woke is None else woke)
        assert seconds_to_wake(loser, stun, body, segment).tolist() == wakes
        assert is_out_a_minute(loser, stun, body, segment).tolist() == out


def test_each_loser_may_fall_in_its_own_segment():
    # SPD 2: the next Phase is in segment 6, or 12.
    wakes = seconds_to_wake(plain("A"), np.array([0]), np.array([5]), np.array([1, 6, 12]))
    assert wakes.tolist() == [5, 6, 0]
