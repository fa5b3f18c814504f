import math
import pickle
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from sim.engine.lifetimes import Survival
from sim.engine.sampling import Sampling, stream
from sim.hero.attack import Attack
from sim.hero.attack_text import parse_attack
from sim.hero.damage import HeroTarget, resolve
from sim.hero.rolling import attack_dice, rolled
from sim.hero.rules import EDITIONS, HeroRules
from sim.hero.survival import HeroChain
from tests import icepool_hero


def chain_of(rules, attack, target, hit_chance):
    ways = attack_dice(rules, attack).ways()
    totals = np.flatnonzero(ways)
    hit = resolve(rules, attack, rolled(rules, attack, totals), target)
    return HeroChain.of(hit, ways[totals], hit_chance)


def chain(attack, defense=0, resistant=0, stun=40, body=10, hit_chance=1, edition="classic"):
    attack = parse_attack(attack)
    return chain_of(
        EDITIONS[edition], attack, HeroTarget(defense, resistant, stun, body), hit_chance
    )


def exact(chain, within=20):
    survival = Survival.never() if chain.endless else chain.exact(within)
    return survival.p_down.value[:within], float(survival.mean_attacks.value)


def assert_matches(figures, expected):
    """Relative error only, so that a tiny chance must be right and a 0 must be 0."""
    np.testing.assert_allclose(figures[0], np.array(expected[0], dtype=float), rtol=1e-11, atol=0)
    assert figures[1] == pytest.approx(float(expected[1]), rel=1e-11)


def tally(chain, trials, seed=0, workers=1):
    [total] = Sampling(trials, seed, workers).run([chain.job()])
    return total


def every_hit(rules, attack, defense, resistant):
    """The (STUN, BODY) taken from each roll, die by die."""
    for faces in product(range(1, 7), repeat=attack.dice + attack.half + attack.killing):
        whole, half = faces[: attack.dice], faces[attack.dice] if attack.half else 0
        total = max(sum(whole) + math.ceil(half / 2) + attack.pips, 0)
        if attack.killing:
            times = faces[-1] - 1 if rules.stun_multiplier == "1d6-1" else math.ceil(faces[-1] / 2)
            stun, body = total * max(times, rules.min_stun_multiplier), total - resistant
            if rules.killing_stun_defense == "resistant":
                stun -= resistant
            elif rules.killing_stun_defense == "total" or resistant:
                stun -= defense
        else:
            body = len(whole) - whole.count(1) + whole.count(6) + (half >= 4) - defense
            stun = total - defense
        yield max(stun, body * rules.stun_at_least_body, 0), max(body, 0)


def brute_force(rules, attack, defense, resistant, stun, body, hit_chance, within):
    hits = list(every_hit(rules, attack, defense, resistant))
    chances = Counter({(0, 0): 1 - hit_chance})
    for hit in hits:
        chances[hit] += hit_chance / len(hits)
    if chances[0, 0] == 1:
        return [0] * within, math.inf

    def is_down(stun_left, body_left):
        return stun_left <= 0 or body_left <= -body

    @cache
    def down(stun_left, body_left, attacks):
        if is_down(stun_left, body_left) or not attacks:
            return is_down(stun_left, body_left)
        return sum(
            p * down(stun_left - s, body_left - b, attacks - 1) for (s, b), p in chances.items()
        )

    @cache
    def mean(stun_left, body_left):
        if is_down(stun_left, body_left):
            return 0
        onward = (p * mean(stun_left - s, body_left - b) for (s, b), p in chances.items() if s or b)
        return (1 + sum(onward)) / (1 - chances[0, 0])

    return [down(stun, body, attacks + 1) for attacks in range(within)], mean(stun, body)


@pytest.mark.parametrize(
    ("attack", "edition", "knocked_out", "mean"),
    [
        ("12d6", "classic", 0.0000, 2.8824),
        ("4d6K", "classic", 0.1525, 3.6236),
        ("4d6K", "6e", 0.0039, 6.8454),
    ],
)
def test_known_answers(attack, edition, knocked_out, mean):
    curve, found = exact(chain(attack, 25, 25, edition=edition))
    assert (curve[0], found) == pytest.approx((knocked_out, mean), abs=5e-5)


@settings(max_examples=150)
@given(
    rules=st.sampled_from(list(EDITIONS.values()))
    | st.builds(
        HeroRules,
        stun_multiplier=st.sampled_from(["1d6-1", "1d3"]),
        min_stun_multiplier=st.integers(0, 2),
        killing_stun_defense=st.sampled_from(["resistant", "total", "total-if-resistant"]),
        stun_at_least_body=st.booleans(),
    ),
    attack=st.builds(Attack, st.integers(0, 2), st.booleans(), st.integers(-3, 2), st.booleans()),
    defense=st.tuples(st.integers(0, 6), st.integers(0, 3)),
    stun=st.integers(1, 14),
    body=st.integers(1, 3),
    hit_chance=st.sampled_from([Fraction(1), Fraction(5, 8)]),
)
def test_exact_matches_brute_force(rules, attack, defense, stun, body, hit_chance):
    cell = rules, attack, max(defense), min(defense), stun, body
    expected = brute_force(*cell, hit_chance, within=5)
    target = chain_of(rules, attack, HeroTarget(*cell[2:]), float(hit_chance))
    assert_matches(exact(target, 5), expected)
    assert (exact(target, 5)[0] == 1).tolist() == [chance == 1 for chance in expected[0]]
    assert target.endless == (expected[1] == math.inf)


CELLS = [
    ("12d6", 25, 25, 40, 12),
    ("5.5d6", 2, 0, 50, 4),
    ("3d6-6", 1, 0, 12, 3),
    ("4d6K", 20, 16, 30, 4),
    ("2d6+1K", 12, 0, 45, 6),
    ("1.5d6K", 6, 3, 60, 3),
]


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("cell", CELLS, ids=str)
def test_exact_matches_icepool(cell, edition):
    roll = icepool_hero.attack_roll(EDITIONS[edition], parse_attack(cell[0]))
    expected = icepool_hero.hits_to_down(roll, *cell[1:], within=10)
    assert_matches(exact(chain(*cell, edition=edition), 10), expected)


@pytest.mark.parametrize("edition", EDITIONS)
def test_death_can_come_before_knockout(edition):
    # Two hits of 1d6K do at most 60 STUN, and BODY 2 is dead after 4.
    curve, mean = exact(chain("1d6K", stun=61, body=2, edition=edition), 4)
    assert curve == pytest.approx([3 / 6, 1 - 3 / 36, 1 - 1 / 216, 1])
    assert mean == pytest.approx((7 / 6) ** 3)


@pytest.mark.parametrize(
    "cell", [("12d6", 4, 0, 200, 20), ("20d6-50", 18, 0, 60, 8), ("4d6K", 15, 10, 150, 15)], ids=str
)
def test_a_large_target_matches_a_plain_sum_over_its_states(cell):
    attack, defense, resistant, stun, body = cell
    roll = icepool_hero.attack_roll(EDITIONS["classic"], parse_attack(attack))
    hits = icepool_hero.damage_taken(roll, defense, resistant)
    standing, down = np.zeros((stun, 2 * body)), [0]
    standing[0, 0] = 1
    for _ in range(60):
        after, fallen = np.zeros((stun + 200, 2 * body + 50)), down[-1]
        for (s, b), ways in hits.items():
            after[s : s + stun, b : b + 2 * body] += standing * (ways / hits.denominator())
        standing = after[:stun, : 2 * body]
        down.append(fallen + after[stun:].sum() + after[:stun, 2 * body :].sum())
    np.testing.assert_allclose(exact(chain(*cell), 60)[0], down[1:], rtol=1e-11, atol=0)


def test_impossible_is_exactly_0_and_certain_exactly_1():
    # 12d6 takes 7 to 67 STUN and at most 19 BODY a hit.
    curve, _ = exact(chain("12d6", 5, stun=268, body=39), 50)
    assert curve[:3].tolist() == [0] * 3
    assert curve[3] == pytest.approx(6.0**-48, rel=1e-11, abs=0)
    assert curve[38:].tolist() == [1] * 12
    assert exact(chain("12d6", stun=12), 3)[0].tolist() == [1] * 3
    assert exact(chain("1d6", stun=2), 3)[0].tolist() == [pytest.approx(5 / 6), 1, 1]


@pytest.mark.parametrize("hit_chance", [1, 0.3])
def test_the_curve_never_falls_and_ignores_how_far_it_goes(hit_chance):
    target = chain("3d6K", 12, 12, 90, 9, hit_chance)
    curve, mean = exact(target, 1000)
    assert (np.diff(curve) >= 0).all()
    assert mean == pytest.approx(1 + (1 - curve).sum())
    for within in (1, 7):
        short, same_mean = exact(target, within)
        assert (short.tolist(), same_mean) == (curve[:within].tolist(), mean)


def test_hit_chance_gives_a_negative_binomial():
    curve, mean = exact(chain("0d6+3", stun=10, hit_chance=0.25), 40)
    assert_matches((curve, mean), (stats.binom.sf(3, np.arange(1, 41), 0.25), 16))


@pytest.mark.parametrize(
    "target",
    [
        chain("12d6", hit_chance=0),
        chain("2d6", 12),
        chain("2d6K", 60, 60),
        chain("2d6K", 36, 12, edition="6e"),
        chain("1d6-6K"),
    ],
)
def test_a_target_that_cant_be_hurt_lasts_forever(target):
    curve, mean = exact(target)
    assert target.endless
    assert (curve.tolist(), mean) == ([0] * 20, math.inf)


def test_one_point_less_defense_is_not_endless():
    assert not chain("2d6", 11).endless
    assert not chain("2d6K", 59, 59).endless
    assert not chain("2d6K", 1000, 11, edition="6e").endless


@pytest.mark.parametrize("dice", [40, 100])
def test_rare_hits_give_a_huge_mean(dice):
    # Only all sixes get through, for 1 STUN.
    target, chance = chain(f"{dice}d6", 6 * dice - 1, stun=3), 6.0**-dice
    expected = [math.comb(attacks, 3) * chance**3 for attacks in range(1, 21)]
    assert_matches(exact(target), (expected, 3 / chance))
    sampled = Survival.sampled(tally(target, 20_000))
    assert sampled.mean_attacks.value == pytest.approx(3 / chance, rel=0.02)
    assert not sampled.p_down.value.any()


def test_the_largest_target():
    curve, mean = exact(chain("0d6+1", stun=1000, body=100), 1000)
    assert (curve.tolist(), mean) == ([0] * 999 + [1], 1000)
    # A hit takes at most 340 STUN and 100 BODY, so two kill only with 120 sixes.
    target = chain("60d6", 20, stun=1000, body=100)
    curve, mean = exact(target, 1000)
    assert curve[[0, 1, -1]].tolist() == [0, pytest.approx(6.0**-120, rel=1e-11, abs=0), 1]
    assert Survival.sampled(tally(target, 50_000)).mean_attacks.value == pytest.approx(mean, 2e-3)


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("hit_chance", [1, 0.6])
@pytest.mark.parametrize("cell", CELLS, ids=str)
def test_sampled_matches_exact(cell, hit_chance, edition):
    target, trials = chain(*cell, hit_chance, edition), 100_000
    curve, mean = exact(target, 1000)
    total = tally(target, trials)
    seen, expected = total[1:-2], np.diff(curve, prepend=0, append=1) * trials
    common = expected > 20
    assert seen.sum() == trials
    assert not seen[: np.count_nonzero(curve == 0)].any()
    rest = stats.binomtest(int(seen[~common].sum()), trials, expected[~common].sum() / trials)
    assert rest.pvalue > 1e-4
    expected = expected[common] * seen[common].sum() / expected[common].sum()
    assert stats.chisquare(seen[common], expected).pvalue > 1e-4
    sampled = Survival.sampled(total).mean_attacks
    assert abs(sampled.value - mean) < sampled.high - sampled.low


def test_no_trial_is_cut_short():
    total = tally(chain("0d6+1", stun=1000, hit_chance=0.1), 2_000)
    assert Survival.sampled(total).mean_attacks.value == pytest.approx(10_000, rel=0.005)


def test_a_job_rolls_the_same_wherever_it_runs():
    target = chain("4d6K", 20, 10, hit_chance=0.5)
    job = target.job()
    sent = pickle.loads(pickle.dumps(job))
    assert (sent.tally(stream(1, sent.what, 0), 99) == job.tally(stream(1, job.what, 0), 99)).all()
    assert (tally(target, 150_000) == tally(target, 150_000, workers=2)).all()
    assert (tally(target, 1_000) != tally(target, 1_000, seed=1)).any()


def test_cells_with_the_same_chain_are_equal():
    same = [
        (chain("8d6", 10, 0), chain("8d6 energy", np.int64(10), 10, hit_chance=1.0, edition="6e")),
        (chain("2d6K", 30, 5), chain("2d6K", 5, 5)),
        (chain("2d6K", 30, 0, edition="5e"), chain("2d6K", 0, 0, edition="5e")),
    ]
    for one, other in same:
        assert len({one, other}) == 1
    duel_only = replace(EDITIONS["classic"], stunned_dcv="half")
    assert chain_of(duel_only, parse_attack("2d6K"), HeroTarget(5, 5, 40, 10), 1) == chain(
        "2d6K", 5, 5
    )
    assert chain("2d6K", 30, 5, edition="6e") != chain("2d6K", 5, 5, edition="6e")
