"""A Classified scene in plain Python, die by die, written straight from the rules.

It uses nothing of sim's, so it can check it. It is also the benchmark's baseline.
"""

import random
from bisect import bisect
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

from tests.slow_hit import injure, no_counts, spend

MAX_ROUNDS = 100


class Result(NamedTuple):
    winner: str  # "a", "b" or "draw"
    down_a: int
    down_b: int
    rounds: int
    cool_spent_a: int
    injured_a: bool


class Fighter:
    __slots__ = ("character", "cool", "counts", "injured", "injuries", "skill")

    def __init__(self, rules, character):
        self.character = character
        self.cool = character.cool
        self.counts = no_counts(rules)
        self.injured = False
        self.injuries = []  # the degrees whose penalties are in force
        self.skill = character.skill

    def set_injuries(self, rules, injuries):
        self.injuries = injuries
        costs = [rules.penalties[degree - 1] for degree in injuries]
        cost = sum(costs) if rules.penalties_add else max(costs, default=0)
        self.skill = max(self.character.skill - cost, 1)

    def end_attack(self, rules):
        kept = [degree for degree in self.injuries if rules.lasts[degree - 1] != "round"]
        if len(kept) < len(self.injuries):
            self.set_injuries(rules, kept)

    def end_fight(self, rules):
        carries = [lasts == "mission" for lasts in rules.lasts]
        self.set_injuries(rules, [degree for degree in self.injuries if carries[degree - 1]])
        self.counts = tuple(count if carries[i] else 0 for i, count in enumerate(self.counts))

    def take_hit(self, rules, rows, row, weapon):
        """Gives whether the hit puts this fighter down."""
        cool = spend(rules, rows, row, weapon, self.character, self.counts, self.cool)
        self.cool -= cool
        degree, self.counts, down = injure(rules, row, weapon, self.character, self.counts, cool)
        if degree >= 2:
            self.injured = True
        if degree and not down:
            self.set_injuries(rules, [*self.injuries, degree])
        return down


def fight(rules, rows, a, b, first, rng):
    """Gives the winner and the rounds, and takes the fallen out of `a` and `b`."""
    roll = rng.random
    ends = list(accumulate(row.ways for row in rows))
    focus = rules.targeting == "focus"
    if first == "either":
        first = "a" if roll() < 0.5 else "b"
    turns = [(a, b), (b, a)] if first == "a" else [(b, a), (a, b)]
    for rounds in range(1, MAX_ROUNDS + 1):
        for side, enemies in turns:
            for fighter in side:
                target = enemies[0 if focus else int(roll() * len(enemies))]
                weapon = fighter.character.weapon
                against = target.skill if weapon.difficulty is None else weapon.difficulty
                # A chance outside 0 to 1 needs no clamping to compare with the roll.
                hit = roll() < rules.to_hit(skill=fighter.skill, against=against)
                if fighter.injuries:
                    fighter.end_attack(rules)
                if not hit:
                    continue
                row = rows[bisect(ends, roll() * ends[-1])]
                if target.take_hit(rules, rows, row, weapon):
                    enemies.remove(target)
                    if not enemies:
                        return "a" if side is a else "b", rounds
    return "draw", MAX_ROUNDS


def play(rules, rows, a, fights, first, rng):
    """One trial: the characters `a` meet each list of characters in `fights` while they win."""
    team = [Fighter(rules, character) for character in a]
    standing = list(team)
    down_b = rounds = 0
    for number, b in enumerate(fights):
        if number:
            for fighter in standing:
                fighter.end_fight(rules)
        enemies = [Fighter(rules, character) for character in b]
        winner, length = fight(rules, rows, standing, enemies, first, rng)
        rounds += length
        down_b += len(b) - len(enemies)
        if winner != "a":
            break
    spent = sum(fighter.character.cool - fighter.cool for fighter in team)
    injured = any(fighter.injured for fighter in team)
    return Result(winner, len(team) - len(standing), down_b, rounds, spent, injured)


def samples(results):
    """For each figure, the values that it is the mean of."""
    winners, down_a, down_b, rounds, spent, injured = zip(*results, strict=True)
    return {
        "p_win_a": [winner == "a" for winner in winners],
        "p_win_b": [winner == "b" for winner in winners],
        "p_draw": [winner == "draw" for winner in winners],
        "mean_down_a": down_a,
        "mean_down_b": down_b,
        "mean_rounds": rounds,
        "mean_cool_spent_a": spent,
        "p_injured_a": injured,
    }


def figures(rules, rows, a, fights, first, trials, seed=0):
    rng = random.Random(seed)
    results = [play(rules, rows, a, fights, first, rng) for _ in range(trials)]
    return {figure: fmean(values) for figure, values in samples(results).items()}
