"""Classified's `survive` by brute force in fractions, written straight from the rules.

It uses nothing of sim's, so it can check it. A state is (Cool left, stacking counts), and its
moves are the chances of the states that one hit leads to. What they lack of 1 is going down.
"""

from collections import defaultdict
from fractions import Fraction
from functools import partial
from itertools import product
from math import inf
from typing import NamedTuple

from tests.slow_hit import Character, injure, no_counts, spend


class Survival(NamedTuple):
    down_within: list  # for 1 to n attacks
    mean_attacks: Fraction | float  # inf if the target may never fall


def moves_from(rules, rows, weapon, target, state, amount=None):
    """The moves when this amount is spent wherever the hit lands, or else by the policy."""
    left, counts = state
    total = sum(row.ways for row in rows)
    moves = defaultdict(Fraction)
    for row in rows:
        cool = spend(rules, rows, row, weapon, target, counts, left) if amount is None else amount
        _, after, cell, down = injure(rules, row, weapon, target, counts, cool)
        # There are no turns here, so a `down_after` counts as down.
        if row.ways and not down and not (cell and cell.down_after):
            moves[left - cool, after] += Fraction(row.ways, total)
    return moves


def solve(matrix):
    """Gaussian elimination, on equations that each end with their right-hand side."""
    for i in range(len(matrix)):
        pivot = next(j for j in range(i, len(matrix)) if matrix[j][i])
        matrix[i], matrix[pivot] = matrix[pivot], matrix[i]
        matrix[i] = [x / matrix[i][i] for x in matrix[i]]
        for j, row in enumerate(matrix):
            if j != i and row[i]:
                matrix[j] = [x - row[i] * y for x, y in zip(row, matrix[i], strict=True)]
    return [row[-1] for row in matrix]


def reaching(layer, goals):
    """The goals, and the layer's states that can lead to one."""
    found = set(goals)
    while more := {s for s in layer if s not in found and found & layer[s].keys()}:
        found |= more
    return found


def evaluate(layer, means):
    """Mean hits until down from each state of one amount of Cool, given the means with less."""
    leaks = [s for s in layer if sum(p for t, p in layer[s].items() if t in layer) < 1]
    trapped = layer.keys() - reaching(layer, leaks)
    below = {t for moves in layer.values() for t in moves if t not in layer}
    endless = reaching(layer, trapped | {t for t in below if means[t] == inf})
    finite = [s for s in layer if s not in endless]
    matrix = [
        [Fraction(s == t) - layer[s].get(t, 0) for t in finite]
        + [Fraction(1) + sum(p * means[t] for t, p in layer[s].items() if t in below)]
        for s in finite
    ]
    return dict.fromkeys(layer, inf) | dict(zip(finite, solve(matrix), strict=True))


def plan(options, means):
    """Policy iteration. `options` has each state's moves for every amount, from 0 up."""
    amounts = dict.fromkeys(options, 0)
    while True:
        layer = {s: options[s][amounts[s]] for s in options}
        values = means | evaluate(layer, means)
        best = {}
        for state, choices in options.items():
            worths = [sum(p * values[t] for t, p in moves.items()) for moves in choices]
            best[state] = worths.index(max(worths))  # on a tie, the less
        if best == amounts:
            return layer
        amounts = best


def survive(
    rules,
    rows,
    weapon,
    toughness,
    n,
    armor=None,
    pool=0,
    policy="clutch",
    down_at=None,
    hit_chance=1,
):
    target = Character(toughness, 1, weapon, pool, policy, armor or {}, down_at)
    step = partial(moves_from, rules, rows, weapon, target)
    hit_chance = Fraction(str(hit_chance))

    # Cool never rises, so each amount left is solved from those below it.
    moves, means = {}, {}
    for left in range(pool + 1):
        states = [(left, counts) for counts in product(*(range(k or 1) for k in rules.stacking))]
        if policy == "planned":
            layer = plan({s: [step(s, cool) for cool in range(left + 1)] for s in states}, means)
        else:
            layer = {s: step(s) for s in states}
        moves |= layer
        means |= evaluate(layer, means)

    start = (pool, no_counts(rules))
    standing, down_within = {start: Fraction(1)}, []
    for _ in range(n):
        after = defaultdict(Fraction)
        for state, chance in standing.items():
            after[state] += chance * (1 - hit_chance)
            for following, p in moves[state].items():
                after[following] += chance * hit_chance * p
        standing = after
        down_within.append(1 - sum(standing.values()))
    return Survival(down_within, means[start] / hit_chance if hit_chance else inf)
