"""A HERO duel in plain Python, die by die, written straight from the rules.

It uses none of sim's rule functions, so it can check them. It is also the benchmark's baseline.
"""

import random
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from tests.slow_hero_hit import STANDARD, best_aim, roll_hit

SPEED_CHART = {
    1: {7},
    2: {6, 12},
    3: {4, 8, 12},
    4: {3, 6, 9, 12},
    5: {3, 5, 8, 10, 12},
    6: {2, 4, 6, 8, 10, 12},
    7: {2, 4, 6, 7, 9, 11, 12},
    8: {2, 3, 5, 6, 8, 9, 11, 12},
    9: {2, 3, 4, 6, 7, 8, 10, 11, 12},
    10: {2, 3, 4, 5, 6, 8, 9, 10, 11, 12},
    11: {2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12},
    12: {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12},
}


class Result(NamedTuple):
    winner: str | None  # "a" or "b"
    seconds: int
    loser_dying: bool = False
    loser_out_a_minute: bool = False


@dataclass(slots=True)
class Fighter:
    character: object
    stun: int
    body: int
    stunned: bool = False

    def dead(self):
        return self.body <= -self.character.body

    def down(self):
        return self.stun <= 0 or self.dead()

    def recover(self):
        self.stun = min(self.stun + self.character.rec, self.character.stun)


def roll_attack(rules, attacker, target, aim, rng):
    """The STUN and BODY that the target takes."""
    dcv = target.character.dcv
    if target.stunned:
        dcv = 0 if rules.stunned_dcv == "zero" else (dcv + 1) // 2
    roll = rng.randint(1, 6) + rng.randint(1, 6) + rng.randint(1, 6)
    if roll == 18 or (roll != 3 and roll > 11 + attacker.character.ocv - dcv):
        return 0, 0
    return roll_hit(aim, rng)


def act(rules, phases, rng):
    """The Phase of one (fighter, target, aim), or of two at once."""
    attacking = []
    for fighter, target, aim in phases:
        if not (fighter.stunned and rules.stunned_loses_phase):
            attacking.append((fighter, target, aim))
        fighter.stunned = False
    hits = [
        (target, roll_attack(rules, fighter, target, aim, rng))
        for fighter, target, aim in attacking
    ]
    for target, (stun, body) in hits:
        target.stun -= stun
        target.body -= body
        if stun > target.character.con:
            target.stunned = True


def leave_alone(loser, segment, seconds):
    """Step through this many more seconds. Gives the second in which the loser woke, if any."""
    woke, turn_ends = None, 0
    phases = SPEED_CHART[loser.character.spd]
    for second in range(seconds + 1):
        if loser.dead() or (loser.stun > 0 and loser.body > 0):
            break
        if second > 0 and segment in phases and -10 <= loser.stun <= 0:
            loser.recover()
        if segment == 12:
            turn_ends += 1
            if -20 <= loser.stun <= 0 or (-30 <= loser.stun <= -21 and turn_ends % 5 == 0):
                loser.recover()
            if loser.body <= 0:
                loser.body -= 1
        if woke is None and loser.stun > 0:
            woke = second
        segment = segment % 12 + 1
    return woke


def ending(a, b, second, segment):
    if a.down() and b.down():
        return Result(None, second)
    winner, loser = ("a", b) if b.down() else ("b", a)
    dying = loser.body <= 0
    leave_alone(loser, segment, 60)
    return Result(winner, second, dying, loser.down())


def duel(rules, character_a, character_b, aim_a, aim_b, rng):
    a = Fighter(character_a, character_a.stun, character_a.body)
    b = Fighter(character_b, character_b.stun, character_b.body)
    by_dex = [(a, b, aim_a), (b, a, aim_b)]
    if character_a.dex < character_b.dex:
        by_dex.reverse()
    at_once = character_a.dex == character_b.dex
    segment = 12
    for second in range(1, 601):
        acting = [phase for phase in by_dex if segment in SPEED_CHART[phase[0].character.spd]]
        if acting:
            for phases in [acting] if at_once else [[phase] for phase in acting]:
                act(rules, phases, rng)
                if a.down() or b.down():
                    return ending(a, b, second, segment)
        if segment == 12:
            for fighter in (a, b):
                if rules.recover_while_stunned or not fighter.stunned:
                    fighter.recover()
                if fighter.body <= 0:
                    fighter.body -= 1
            if a.down() or b.down():
                return ending(a, b, second, segment)
        segment = segment % 12 + 1
    return Result(None, 600)


def slow_duel(rules, a, b, rng, table=STANDARD):
    """One trial. For many, `slow_duels` chooses the attacks only once."""
    return duel(rules, a, b, best_aim(rules, a, b, table), best_aim(rules, b, a, table), rng)


def slow_duels(rules, a, b, trials, seed=0, table=STANDARD):
    rng = random.Random(seed)
    aim_a, aim_b = best_aim(rules, a, b, table), best_aim(rules, b, a, table)
    return [duel(rules, a, b, aim_a, aim_b, rng) for _ in range(trials)]


def slow_samples(results):
    """For each figure, the values that it is the mean of."""
    decided = [result for result in results if result.winner]
    return {
        "p_win_a": [result.winner == "a" for result in results],
        "p_win_b": [result.winner == "b" for result in results],
        "p_draw": [result.winner is None for result in results],
        "mean_seconds": [result.seconds for result in results],
        "p_loser_dying": [result.loser_dying for result in decided],
        "p_loser_out_a_minute": [result.loser_out_a_minute for result in decided],
    }


def slow_figures(results):
    samples = slow_samples(results).items()
    return {figure: fmean(values) if values else float("nan") for figure, values in samples}
