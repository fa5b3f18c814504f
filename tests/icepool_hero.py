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
HALF = Fraction(1, 2)
# Lowest roll, highest roll, name, STUNx, N STUN, BODYx.
STANDARD = [
    (3, 5, "Head", 5, 2, 2),
    (6, 6, "Hands", 1, HALF, HALF),
    (7, 8, "Arms", 2, HALF, HALF),
    (9, 9, "Shoulders", 3, 1, 1),
    (10, 11, "Chest", 3, 1, 1),
    (12, 12, "Stomach", 4, 3 * HALF, 1),
    (13, 13, "Vitals", 4, 3 * HALF, 2),
    (14, 14, "Thighs", 2, 1, 1),
    (15, 16, "Legs", 2, HALF, HALF),
    (17, 18, "Feet", 1, HALF, HALF),
]


class Roll(NamedTuple):
    """What an attack does before any defense. Build it once and try it on every target."""

    rules: object
    attack: object
    die: Die  # of (STUN, BODY); with `table`, a killing attack's STUN is still to be multiplied
    knockback: Die  # in inches
    table: list | None  # if it rolls a location


def nearest(amount):
    """A half favours the target."""
    return amount if isinstance(amount, int) else math.ceil(amount - HALF)


def multiplier_die(rules):
    _, is_die, rest = str(rules.stun_multiplier).partition("d")
    if is_die:
        sides, *pips = rest.replace("-", "+-").split("+")
        die = icepool.d(int(sides)) + sum(map(int, pips))
    else:
        die = Die([Fraction(str(rules.stun_multiplier))])
    die = die.clip(rules.min_stun_multiplier, None)
    return die if rules.max_stun_multiplier == "none" else die.clip(None, rules.max_stun_multiplier)


def raised(multiplier, levels):
    if levels >= 0:
        return multiplier + levels
    return multiplier if multiplier < 1 else max(multiplier + levels, 1)


def attack_roll(rules, attack, table=STANDARD):
    special = attack.mental or attack.nnd
    if special or not rules.hit_locations:
        table = None
    if attack.killing:
        amount = (attack.dice @ d6 + (d3 if attack.half else 0) + attack.pips).clip(0, None)
        multiplier = 1 if table else multiplier_die(rules).map(lambda m: raised(m, attack.levels))
        die = icepool.map(lambda body, times: (nearest(body * times), body), amount, multiplier)
    else:
        total = attack.dice @ d6.map(lambda face: Vector((face, (face > 1) + (face == 6))))
        if not attack.dice:
            total = Die([Vector((0, 0))])
        if attack.half:
            total += d6.map(lambda face: Vector(((face + 1) // 2, int(face >= 4))))
        die = total.map(lambda stun, body: (max(stun + attack.pips, 0), body), star=True)
    if special or attack.stun_only:
        die = die.map(lambda stun, body: (stun, 0), star=True)
    knockback = (die.marginals[1] - (3 if attack.killing else 2) @ d6).clip(0, None)
    return Roll(rules, attack, die, knockback, table)


def defenses_of(character, attack):
    """The keywords of `damage_taken` for this attack against a character."""
    c = character
    if attack.mental:
        found = c.md, 0, 0, c.md_reduction
    elif attack.energy:
        found = c.ed, c.red, c.hardened_ed, c.ed_reduction
    else:
        found = c.pd, c.rpd, c.hardened_pd, c.pd_reduction
    names = ("defense", "resistant", "hardened", "reduction", "armor")
    return dict(zip(names, (*found, c.armor), strict=True))


def covers(key, number, name):
    ends = key.split("-")
    if all(end.isdigit() for end in ends):
        return number in range(int(ends[0]), int(ends[-1]) + 1)
    return key == name.lower()


def damage_taken(
    roll, defense, resistant, *, hardened=0, reduction=0, armor=(), at=None, out=False
):
    """A die of the (STUN, BODY) that get through.

    Against a mental attack, `defense` is mental defense. `armor` has (key, points) pairs. With
    `at`, the hit is known to be at one of those 3d6 numbers. `out`: already knocked out.
    """
    rules, attack = roll.rules, roll.attack
    if attack.nnd:
        defense = resistant = hardened = reduction = 0
    elif attack.mental:
        resistant = defense
    kept = 1 - Fraction(str(reduction)) if reduction else 1
    at_least_body = rules.stun_at_least_body

    def hit(die, points=0, stun_factor=1, body_factor=1):
        against_stun, against_body = defense + points, resistant + points
        if attack.piercing:
            against_stun -= (points + defense - hardened) // 2
            against_body -= (points + max(resistant - hardened, 0)) // 2
        if attack.killing:
            against_stun = {
                "resistant": against_body,
                "total": against_stun,
                "total-if-resistant": against_stun if against_body else 0,
            }[rules.killing_stun_defense]
        else:
            against_body = against_stun
        if out and rules.double_stun_when_out:
            die = die.map(lambda stun, body: (2 * stun, body), star=True)

        def through(stun, body):
            body = max(body - against_body, 0)
            return max(stun - against_stun, body if at_least_body else 0), body

        def through_and_scaled(stun, body):
            stun = nearest(nearest(max(stun - against_stun, 0) * stun_factor) * kept)
            body = nearest(nearest(max(body - against_body, 0) * body_factor) * kept)
            return max(stun, body if at_least_body else 0), body

        whole = stun_factor == body_factor == kept == 1
        return die.map(through if whole else through_and_scaled, star=True)

    def hit_at(number):
        ((name, stun_x, n_stun, body_x),) = (r[2:] for r in roll.table if r[0] <= number <= r[1])
        points = sum(piece for key, piece in armor if covers(key, number, name))
        if not attack.killing:
            return hit(roll.die, points, n_stun, body_x)
        times = raised(stun_x, attack.levels)
        die = roll.die.map(lambda stun, body: (nearest(stun * times), body), star=True)
        return hit(die, points, 1, body_x)

    if not roll.table:
        return hit(roll.die)
    return Die({n: ways for n, ways in (3 @ d6).items() if at is None or n in at}).map(hit_at)


def hit_figures(roll, defense, resistant, con, stun, body, **target):
    """The 13 figures of `sweep hero`. `target` has keywords of `damage_taken`."""
    hit = damage_taken(roll, defense, resistant, **{"out": stun <= 0, **target})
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


def hits_to_down(roll, defense, resistant, stun, body, within=20, **target):
    """The chances of being down within 1, 2 ... `within` hits, and the mean number of hits.

    Each state's die of next states is built once, and the mean is a recursion over those dice.
    That is faster than mapping over (state, hit) pairs and calling `mean_time_to_absorb`.
    """
    hit = damage_taken(roll, defense, resistant, **target).simplify()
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
