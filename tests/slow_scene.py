"""A Classified scene in plain Python, die by die, written straight from the rules.

It uses nothing of sim's, so it can check it. It is also the benchmark's baseline.
"""

import random
from bisect import bisect
from dataclasses import dataclass
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

from tests.slow_hit import Character, injure, no_counts, spend

MAX_ROUNDS = 100


class Result(NamedTuple):
    winner: str  # "a", "b" or "draw"
    down_a: int
    down_b: int
    rounds: int
    cool_spent_a: int
    injured_a: bool


@dataclass(slots=True, eq=False)
class Fighter:
    character: Character
    skill: int
    cool: int
    counts: tuple
    suffered: set  # the effects' names, shared by its side
    injured: bool = False
    penalties: tuple = ()  # those in force, as (points, lasts)
    round_penalty: bool = False  # whether it has one
    loses: int = 0  # the turns that it has yet to skip
    turns_left: int | None = None  # until a `down_after` puts it down

    def set_penalties(self, rules, penalties):
        self.penalties = penalties
        self.round_penalty, cost = False, 0
        for points, lasts in penalties:
            cost = cost + points if rules.penalties_add else max(cost, points)
            if lasts == "round":
                self.round_penalty = True
        self.skill = max(self.character.skill - cost, 1)

    def end_turn(self, rules):
        self.set_penalties(rules, [each for each in self.penalties if each[1] != "round"])

    def end_fight(self, rules):
        self.set_penalties(rules, [each for each in self.penalties if each[1] == "mission"])
        carries = [lasts == "mission" for lasts in rules.lasts]
        self.counts = tuple(count if carries[i] else 0 for i, count in enumerate(self.counts))
        self.loses, self.turns_left = 0, None

    def take_hit(self, rules, rows, row, weapon):
        """Gives whether the hit puts this fighter down."""
        cool = spend(rules, rows, row, weapon, self.character, self.counts, self.cool)
        self.cool -= cool
        degree, self.counts, cell, down = injure(
            rules, row, weapon, self.character, self.counts, cool
        )
        if degree >= 2:
            self.injured = True
        if cell:
            self.suffered |= cell.names
            if not down:
                self.take_effects(rules, cell, degree)
        elif degree and not down:
            usual = rules.penalties[degree - 1], rules.lasts[degree - 1]
            self.set_penalties(rules, [*self.penalties, usual])
        return down

    def take_effects(self, rules, cell, degree):
        if cell.penalties:
            usual = rules.lasts[degree - 1] if degree else "round"
            new = [(points, lasts or usual) for points, lasts in cell.penalties]
            self.set_penalties(rules, [*self.penalties, *new])
        self.loses = max(self.loses, cell.loses)
        if cell.down_after:
            self.turns_left = min(self.turns_left or cell.down_after, cell.down_after)


def muster(rules, characters, suffered):
    counts = no_counts(rules)
    return [Fighter(each, each.skill, each.cool, counts, suffered) for each in characters]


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
            for fighter in side.copy():  # one may fall in its own turn
                if fighter.loses:
                    fighter.loses -= 1
                else:
                    target = enemies[0 if focus else int(roll() * len(enemies))]
                    weapon = fighter.character.weapon
                    against = target.skill if weapon.difficulty is None else weapon.difficulty
                    # A chance outside 0 to 1 needs no clamping to compare with the roll.
                    if roll() < rules.to_hit(skill=fighter.skill, against=against):
                        row = rows[bisect(ends, roll() * ends[-1])]
                        if target.take_hit(rules, rows, row, weapon):
                            enemies.remove(target)
                            if not enemies:
                                return "a" if side is a else "b", rounds
                if fighter.round_penalty:
                    fighter.end_turn(rules)
                if fighter.turns_left:
                    fighter.turns_left -= 1
                    if not fighter.turns_left:
                        side.remove(fighter)
                        if not side:
                            return "b" if side is a else "a", rounds
    return "draw", MAX_ROUNDS


def play(rules, rows, a, fights, first, rng, suffered=None):
    """One trial: the characters `a` meet each list of characters in `fights` while they win.

    `suffered` is a set for each side, to which the names of its effects are added.
    """
    suffered_a, suffered_b = suffered or (set(), set())
    team = muster(rules, a, suffered_a)
    standing = list(team)
    down_b = rounds = 0
    for number, b in enumerate(fights):
        if number:
            for fighter in standing:
                fighter.end_fight(rules)
        enemies = muster(rules, b, suffered_b)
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
        "p_any_down_a": [down > 0 for down in down_a],
        "mean_down_a": down_a,
        "mean_down_b": down_b,
        "mean_rounds": rounds,
        "mean_cool_spent_a": spent,
        "p_injured_a": injured,
    }


def effect_samples(suffered, effect):
    """The same for one effect, from each trial's `suffered`."""
    return {
        "p_effect_a": [effect in names for names, _ in suffered],
        "p_effect_b": [effect in names for _, names in suffered],
    }


def plays(rules, rows, a, fights, first, trials, seed=0):
    """Each trial's result, and each trial's `suffered`."""
    rng = random.Random(seed)
    suffered = [(set(), set()) for _ in range(trials)]
    return [play(rules, rows, a, fights, first, rng, each) for each in suffered], suffered


def figures(rules, rows, a, fights, first, trials, seed=0, effect=None):
    results, suffered = plays(rules, rows, a, fights, first, trials, seed)
    found = samples(results) | (effect_samples(suffered, effect) if effect else {})
    return {figure: fmean(values) for figure, values in found.items()}
