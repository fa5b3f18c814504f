"""Duels with chosen dice, for each numbered rule. Expected values are worked from the rules."""

from dataclasses import replace

import pytest

from sim.hero.rules import EDITIONS
from tests.hero.duels.cast import plain, tell

CLASSIC, FIFTH = EDITIONS["classic"], EDITIONS["5e"]
HIT, MISS = [1, 1, 1], [6, 6, 6]
FIRST, SECOND = plain("A", dex=11), plain("B")


def scripted(rules, a, b, *rolls):
    """When the script runs out, every attack misses."""
    script = list(rolls)

    def roll(dice):
        faces = script.pop(0) if script else MISS
        assert len(faces) == dice
        return faces

    told = tell(rules, a, b, roll)
    assert not script
    return told


def of(told, *words):
    return [event for event in told.events if event.event in words]


def story(told, until=600):
    return [(e.second, e.fighter, e.event) for e in told.events if e.second <= until]


def test_rule_1_it_starts_on_segment_12_and_is_a_draw_after_600_seconds():
    told = scripted(CLASSIC, plain("A", spd=12), plain("B", spd=1))
    clock = [(e.second, e.turn, e.segment) for e in of(told, "miss") if e.fighter == "A"]
    assert clock[:3] == [(1, 1, 12), (2, 2, 1), (3, 2, 2)]
    assert (len(clock), clock[-1]) == (600, (600, 51, 11))
    assert (told.winner, told.seconds, told.events[-1].event) == (None, 600, "draw")


def test_rule_1_a_knockout_in_the_last_second_counts():
    a, b = plain("A", "1d6+20", spd=12), plain("B", spd=1)
    told = scripted(CLASSIC, a, b, *[MISS] * (599 + 50), HIT, [1])
    assert (told.winner, told.seconds) == ("A", 600)


def test_rule_2_phases_follow_the_speed_chart_and_higher_dex_acts_first():
    told = scripted(CLASSIC, plain("A", spd=3), plain("B", spd=2, dex=11))
    acts = [(e.segment, e.fighter) for e in told.events[:7]]
    assert acts == [(12, "B"), (12, "A"), (4, "A"), (6, "B"), (8, "A"), (12, "B"), (12, "A")]


@pytest.mark.parametrize(("rules", "attacks"), [(CLASSIC, [(1, "B", "miss")]), (FIFTH, [])])
def test_rule_3_being_stunned_ends_in_the_next_phase(rules, attacks):
    told = scripted(rules, FIRST, SECOND, HIT, [5, 6])
    assert story(told, 7)[3:] == [
        *[(1, "B", "stunned"), (1, "B", "unstunned"), *attacks, (1, "B", "recovery")],
        *[(7, "A", "miss"), (7, "B", "miss")],
    ]


def test_stun_equal_to_con_does_not_stun():
    assert not of(scripted(CLASSIC, FIRST, SECOND, HIT, [5, 5]), "stunned")


@pytest.mark.parametrize(
    ("ocv", "dcv", "faces", "hits"),
    [
        (7, 5, [4, 4, 5], True),
        (7, 5, [4, 5, 5], False),
        (0, 10_000, [1, 1, 1], True),
        (0, 10_000, [1, 1, 2], False),
        (10_000, 0, [5, 6, 6], True),
        (10_000, 0, [6, 6, 6], False),
    ],
)
def test_rule_4_the_to_hit_roll(ocv, dcv, faces, hits):
    a, b = replace(FIRST, ocv=ocv), replace(SECOND, dcv=dcv)
    told = scripted(CLASSIC, a, b, faces, *[[1, 1]] * hits)
    assert told.events[0].event == ("hit" if hits else "miss")


@pytest.mark.parametrize(("rules", "dcv", "needed"), [(FIFTH, 3, 13), (CLASSIC, 0, 16)])
def test_a_stunned_dcv_of_5_is_3_when_halved(rules, dcv, needed):
    a, b = plain("A", spd=12), plain("B", spd=1)
    just, over = [6, needed - 10, 4], [6, needed - 10, 5]
    told = scripted(rules, a, b, HIT, [5, 6], just, [1, 1], over)
    attacks = of(told, "hit", "miss")
    assert [event.event for event in attacks[1:3]] == ["hit", "miss"]
    assert f"needing {needed} or less (11 + OCV 5 - Stunned DCV {dcv})" in attacks[1].text


def test_rule_5_with_equal_dex_a_hit_does_not_stop_or_ease_the_reply():
    # B's 12 would hit only a Stunned A, and A's 12 a Stunned B.
    told = scripted(FIFTH, plain("A"), plain("B"), HIT, [5, 6], [4, 4, 4])
    assert story(told, 1)[:5] == [
        *[(1, "A", "hit"), (1, "A", "roll"), (1, "B", "miss")],
        *[(1, "B", "damage"), (1, "B", "stunned")],
    ]


def test_rule_5_both_settle_being_stunned_before_either_attacks():
    told = scripted(CLASSIC, plain("A"), plain("B"), HIT, [5, 6], MISS, [4, 4, 4])
    assert story(told, 7)[-3:] == [(7, "B", "unstunned"), (7, "A", "miss"), (7, "B", "miss")]


def test_rule_5_equal_dex_acts_alone_in_a_segment_that_is_not_shared():
    told = scripted(CLASSIC, plain("A", "1d6+20", spd=3), plain("B"), MISS, MISS, HIT, [1])
    assert (told.winner, told.seconds) == ("A", 5)


def test_rule_6_recovery_stops_at_starting_stun():
    told = scripted(CLASSIC, FIRST, SECOND, HIT, [3, 3])
    assert [(e.second, e.stun_b) for e in of(told, "recovery")] == [(1, 18), (13, 20)]


@pytest.mark.parametrize(
    ("rules", "event", "stun"), [(CLASSIC, "no_recovery", 9), (FIFTH, "recovery", 13)]
)
def test_rule_6_the_recovery_after_segment_12_does_not_end_being_stunned(rules, event, stun):
    told = scripted(rules, SECOND, FIRST, MISS, HIT, [5, 6])
    after = of(told, "recovery", "no_recovery", "unstunned")
    assert [(e.second, e.event, e.stun_b) for e in after[:2]] == [
        (1, event, stun),
        (7, "unstunned", stun),
    ]


def test_rule_6_a_dying_fighter_fights_on_until_it_bleeds_to_death():
    # 14 BODY and no STUN: -4, and dead after 6 Turns.
    told = scripted(CLASSIC, plain("A", "3d6K", dex=11), SECOND, HIT, [4, 5, 5, 1])
    assert [(e.second, e.body_b) for e in of(told, "bleeding")] == [
        *[(1, -5), (13, -6), (25, -7), (37, -8), (49, -9), (61, -10)]
    ]
    assert story(told)[-4:] == [
        *[(61, "B", "miss"), (61, "B", "bleeding"), (61, "B", "dead"), (61, "A", "win")]
    ]


def test_rule_7_the_duel_ends_at_once_with_no_reply_and_no_recovery():
    told = scripted(CLASSIC, FIRST, replace(SECOND, stun=2), HIT, [1, 1])
    assert [event for *_, event in story(told)][:5] == ["hit", "roll", "damage", "knockout", "win"]
    assert (told.winner, told.seconds) == ("A", 1)


def test_rule_7_two_knockouts_at_once_are_a_draw():
    told = scripted(CLASSIC, plain("A", stun=2), plain("B", stun=2), HIT, [1, 1], HIT, [1, 1])
    assert (told.winner, told.seconds, len(of(told, "knockout"))) == (None, 1, 2)


def test_rule_7_both_bleeding_to_death_at_once_is_a_draw():
    a, b = plain("A", "3d6K"), plain("B", "3d6K")
    told = scripted(CLASSIC, a, b, HIT, [6, 6, 6, 1], HIT, [6, 6, 6, 1])
    assert (told.winner, told.seconds, len(of(told, "dead"))) == (None, 13, 2)


def knocked_to(stun, **stats):
    """B falls in the opening segment 12, to a hit that does no BODY."""
    a = plain("A", f"1d6+{19 - stun}", dex=11)
    return scripted(CLASSIC, a, replace(SECOND, **stats), HIT, [1])


@pytest.mark.parametrize(
    ("stun", "steps"),
    [
        (-3, [(1, 1)]),
        (-8, [(1, -4), (7, 0), (13, 4)]),
        (-15, [(1, -11), (13, -7), (19, -3), (25, 1)]),
        (-25, [(49, -21), (109, -17), (121, -13), (133, -9), (139, -5), (145, -1), (145, 3)]),
    ],
)
def test_rule_8_the_loser_recovers_by_its_current_band(stun, steps):
    told = knocked_to(stun)
    assert [(e.second, e.stun_b) for e in of(told, "recovery")] == steps
    assert (story(told)[-1], told.seconds) == ((steps[-1][0], "B", "wakes"), 1)


def test_rule_8_some_losers_never_wake():
    assert knocked_to(-31).events[-1].event == "stays_out"
    assert knocked_to(0, rec=0).events[-1].event == "stays_out"


def test_rule_8_a_dying_loser_keeps_bleeding_even_after_it_wakes():
    told = scripted(CLASSIC, plain("A", "3d6K", dex=11), plain("B", stun=14), HIT, [6, 6, 6, 2])
    assert story(told)[-7:] == [
        *[(1, "A", "win"), (1, "B", "recovery"), (1, "B", "bleeding")],
        *[(7, "B", "recovery"), (7, "B", "wakes"), (13, "B", "bleeding"), (13, "B", "dead")],
    ]


def test_a_trace_shows_the_working():
    a = plain("A", "1.5d6+1K", dex=11)
    told = scripted(FIFTH, a, plain("B", pd=9, rpd=2), [2, 3, 6], [4, 5, 1])
    assert [event.text for event in told.events[:3]] == [
        "A hits: rolls 2+3+6 = 11, needing 11 or less (11 + OCV 5 - DCV 5).",
        "A rolls damage. The half die shows 5, which counts 3. 1.5d6+1K rolls 4 + 3 + 1 = 8 BODY. "
        "The multiplier die (1d6-1) shows 1, which counts 0, raised to the least multiplier, 1: "
        "8 × 1 = 8 STUN.",
        "B takes it on PD. 8 STUN less 9 defense (none counts unless some is resistant) leaves 0,"
        " raised to the BODY taken: 6 STUN taken. 8 BODY less 2 resistant defense leaves 6 BODY "
        "taken.",
    ]
    assert (told.events[2].stun_b, told.events[2].body_b) == (14, 4)


def test_a_mirror_match_tells_its_fighters_apart():
    twin = plain("A", stun=2)
    assert scripted(CLASSIC, twin, twin, MISS, HIT, [1, 1]).winner == "A (b)"
