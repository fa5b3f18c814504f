"""Where a killing attack overtakes a normal one."""

import math
import re
from collections import Counter
from fractions import Fraction

import pytest

from sim.balance.audit import audit
from tests.balance.audit.making import classified, found, hero

MULTIPLIERS = {"classic": (0, 1, 2, 3, 4, 5), "5e": (1, 1, 2, 3, 4, 5), "6e": (1, 2, 3)}


def sums(dice):
    ways = Counter({0: 1})
    for _ in range(dice):
        rolled = Counter()
        for total, number in ways.items():
            rolled.update({total + face: number for face in range(1, 7)})
        ways = rolled
    return ways


def first_ahead(edition, dc, figure):
    """In fractions. With all defense resistant, the editions differ only in the multiplier."""
    killing = Counter()
    for body, ways in sums(dc // 3).items():
        for times in MULTIPLIERS[edition]:
            killing[body * times] += ways

    def mean(ways, defense):
        total = sum(figure(max(stun - defense, 0)) * number for stun, number in ways.items())
        return Fraction(total, ways.total())

    normal = sums(dc)
    return next((d for d in range(200) if mean(killing, d) > mean(normal, d)), None)


def defense(text, measure):
    if f"never overtakes it on {measure}" in text:
        return None
    return int(re.search(rf"it on {measure} (?:at|from) defense (\d+)", text)[1])


def editions(text):
    return re.split(", | and ", re.match(r"In (.*?), against CON", text)[1])


def test_the_starter_shows_the_known_crossover():
    [text] = audit().query("kind == 'crossover'")["finding"]
    assert text.startswith("In classic and 5e, against CON 23 with all defense resistant, 4d6K")
    assert (defense(text, "mean STUN"), defense(text, "the chance to stun")) == (27, 21)


@pytest.mark.parametrize(("dc", "con"), [(12, 23), (3, 10), (3, 40), (6, 33), (18, 15), (30, 30)])
def test_crossovers_match_exact_fractions(tmp_path, dc, con):
    findings = found(hero(tmp_path, A={"attack": f"{dc}d6", "con": con}), "crossover")
    each = [(edition, text, size) for text, size in findings for edition in editions(text)]
    assert [edition for edition, *_ in each] == list(MULTIPLIERS)
    for edition, text, size in each:
        assert f", against CON {con} with" in text
        assert size == defense(text, "mean STUN") or math.isnan(size)
        assert defense(text, "mean STUN") == first_ahead(edition, dc, lambda stun: stun)
        stuns = first_ahead(edition, dc, lambda stun: stun > con)
        assert defense(text, "the chance to stun") == stuns


def test_a_killing_attack_may_never_overtake(tmp_path):
    # In 6e a pip of killing damage does 1-3 STUN, and 1d6 does 1-6.
    [(text, size), *_] = found(hero(tmp_path, "6e", A={"attack": "1d6"}), "crossover")
    assert text.startswith("In 6e")
    assert "never overtakes it on mean STUN," in text
    assert math.isnan(size)


def test_the_cast_gives_the_dc_and_con(tmp_path):
    cast = {
        "A": {"attack": "2d6K", "con": 10},
        "B": {"attack": "6d6 energy", "con": 15},
        "C": {"attack": "14d6", "con": 40},
    }
    for design, words in (
        (hero(tmp_path, **cast), "CON 15 with all defense resistant, 2d6K"),
        (hero(tmp_path), "CON 23 with all defense resistant, 4d6K"),
    ):
        findings = found(design, "crossover", words)
        assert [name for text, _ in findings for name in editions(text)] == list(MULTIPLIERS)


def test_house_rules_get_a_crossover_of_their_own(tmp_path):
    design = hero(tmp_path, more='[hero.rules]\nstun_multiplier = "1d3"\n')
    (text, size), *published = found(design, "crossover")
    # With all defense resistant, that multiplier is all that sets 6e apart.
    assert text.startswith("In the design's classic+house and 6e, against")
    assert size == first_ahead("6e", 12, lambda stun: stun)
    assert [editions(text) for text, _ in published] == [["classic", "5e"]]


def test_editions_that_house_rules_make_alike_share_a_finding(tmp_path):
    # A location gives the multiplier in every edition.
    [(text, _)] = found(hero(tmp_path, more="[hero.overrides]\nhit_locations = true"), "crossover")
    assert text.startswith("In classic+house, 5e+house and 6e+house, with hit locations, against")


def test_no_crossover_without_hero(tmp_path):
    assert not found(classified(tmp_path, [("arm", 10, 3)]), "crossover")
