"""HERO damage written with icepool: the tests' oracle and the benchmarks' baseline.

It shares no rule with `sim`. `rules` and `attack` are read as plain records, and every figure is
an exact fraction.
"""

import math
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import icepool
from icepool import Die, Vector, d3, d6

DOWN = (0, 0)


class Roll(NamedTuple):
    """What an attack does before any defense. Build it once and try it on every target."""

    rules: object
    killing: bool
    die: Die  # of (STUN, BODY)
    knockback: Die  # in inches


def attack_roll(rules, attack):
    if attack.killing:
        amount = (attack.dice @ d6 + (d3 if attack.half else 0) + attack.pips).clip(0, None)
        multiplier = {"1d6-1": d6 - 1, "1d3": d3}[rules.stun_multiplier]
        multiplier = multiplier.clip(rules.min_stun_multiplier, None)
        die = icepool.map(lambda body, times: (body * times, body), amount, multiplier)
    else:
        total = attack.dice @ d6.map(lambda face: Vector((face, (face > 1) + (face == 6))))
        if attack.half:
            total += d6.map(lambda face: Vector(((face + 1) // 2, int(face >= 4))))
        die = total.map(lambda stun, body: (max(stun + attack.pips, 0), body), star=True)
    knockback = (die.marginals[1] - (3 if attack.killing else 2) @ d6).clip(0, None)
    return Roll(rules, attack.killing, die, knockback)


def damage_taken(roll, defense, resistant):
    """A die of the (STUN, BODY) that get through."""
    against_stun = against_body = defense
    if roll.killing:
        against_body = resistant
        against_stun = {
            "resistant": resistant,
            "total": defense,
            "total-if-resistant": defense if resistant else 0,
        }[roll.rules.killing_stun_defense]
    at_least_body = roll.rules.stun_at_least_body

    def through(stun, body):
        body = max(body - against_body, 0)
        return max(stun - against_stun, body if at_least_body else 0), body

    return roll.die.map(through, star=True)


def hit_figures(roll, defense, resistant, con, stun, body):
    """The 13 figures of `sweep hero`."""
    hit = damage_taken(roll, defense, resistant)
    stun_taken, body_taken = hit.marginals
    ko, past_phase, past_turn, past_minute = (
        stun_taken.probability(">=", stun + depth) for depth in (0, 11, 21, 31)
    )
    return {
        "mean_stun_taken": stun_taken.mean(),
        "mean_body_taken": body_taken.mean(),
        "p_no_damage": hit.probability((0, 0)),
        "p_stunned": stun_taken.probability(">", con),
        "p_ko": ko,
        "p_ko_phase": ko - past_phase,
        "p_ko_turn": past_phase - past_turn,
        "p_ko_minute": past_turn - past_minute,
        "p_ko_gm": past_minute,
        "p_dying": body_taken.probability(">=", body),
        "p_dead": body_taken.probability(">=", 2 * body),
        "p_knockback": roll.knockback.probability(">", 0),
        "mean_knockback": roll.knockback.mean(),
    }


def hits_to_down(roll, defense, resistant, stun, body, within=20):
    """The chances of being down within 1, 2 ... `within` hits, and the mean number of hits.

    Each state's die of next states is built once, and the mean is a recursion over those dice.
    That is faster than mapping over (state, hit) pairs and calling `mean_time_to_absorb`.
    """
    hit = damage_taken(roll, defense, resistant).simplify()
    if hit.probability((0, 0)) == 1:
        return [Fraction(0)] * within, math.inf

    @cache
    def after_hit(state):
        stun_left, body_to_death = state

        def take(stun_taken, body_taken):
            if stun_taken >= stun_left or body_taken >= body_to_death:
                return DOWN
            return stun_left - stun_taken, body_to_death - body_taken

        return hit.map(take, star=True)

    @cache
    def mean_hits(state):
        if state == DOWN:
            return 0
        after = after_hit(state)
        onward = sum(ways * mean_hits(to) for to, ways in after.items() if to != state)
        return Fraction(after.denominator() + onward, after.denominator() - after.quantity(state))

    fresh = (stun, 2 * body)
    states, curve = Die([fresh]), []
    for _ in range(within):
        states = states.map(after_hit, star=False)
        curve.append(states.probability(DOWN))
    return curve, mean_hits(fresh)
