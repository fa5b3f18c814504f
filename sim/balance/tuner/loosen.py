"""How far one bound of a goal must move before a fix exists."""

import math
from collections.abc import Callable
from dataclasses import replace

from sim.balance.goals import judge
from sim.balance.tuner.found import Answer
from sim.balance.tuner.search import AnyFixer, checked_fix, fixer_for
from sim.design.model import Design, Goal

_FINEST = 1e-10  # values closer than this are one; well above the noise that a goal allows
_ANY_NUMBER = 1e300
_SIGNS = {"min": 1, "max": -1}  # the way that each tightens


def with_bound(goal: Goal, bound: str, value: float | None) -> Goal:
    return replace(goal, min=value) if bound == "min" else replace(goal, max=value)


def loosened(fixer: AnyFixer, goal: Goal, bound: str) -> tuple[float | None, Answer]:
    """The nearest value of a goal's "min" or "max" that allows a fix, and the cheapest fix."""

    def goals_with(value: float | None) -> list[Goal]:
        return [with_bound(goal, bound, value) if it is goal else it for it in fixer.goals]

    def fix_with(value: float | None, sure: bool) -> Answer:
        return checked_fix(fixer, goals_with(value)) if sure else fixer.any_fix(goals_with(value))

    to, answer = _nearest(goal, bound, fix_with)
    if to is None or (answer.doubt and not goal.question.sampled):
        return to, answer
    found, doubt = fixer_for(fixer.space, goals_with(to), fixer.budget).cheapest(checked=False)
    return to, Answer(found or answer.found, answer.doubt or doubt)


def _nearest(
    goal: Goal, bound: str, fix_with: Callable[[float | None, bool], Answer]
) -> tuple[float | None, Answer]:
    """The value nearest to a bound that can't be met at which a fix exists, and that fix.

    `fix_with` finds any fix once the bound is moved, and is told whether "none" must be sure.
    Asking for a little better than the best so far ends the search; asking for half way, while
    that finds fixes, only keeps it short.
    """
    best, doubt = fix_with(None, True)
    if best is None:
        return None, Answer(None, doubt)
    too_far, halve = getattr(goal, bound), False
    while True:
        reached, better = _reached(best.design, goal, bound)
        halve = halve and _SIGNS[bound] * (too_far - reached) > 2 * abs(better - reached)
        wanted = (reached + too_far) / 2 if halve else better
        found, doubt = fix_with(wanted, not halve)
        if found:
            best = found
        elif doubt or not halve:
            return reached if math.isfinite(reached) else None, Answer(best, doubt)
        else:
            too_far = wanted
        halve = bool(found) and not goal.question.sampled


def _reached(design: Design, goal: Goal, bound: str) -> tuple[float, float]:
    """The tightest value of this bound that the design surely meets, and one that it doesn't."""
    alone, sign = with_bound(goal, "max" if bound == "min" else "min", None), _SIGNS[bound]
    verdict = judge(design, alone)
    value = verdict.value
    if goal.question.sampled:
        return (verdict.low, verdict.high) if bound == "min" else (verdict.high, verdict.low)
    if math.isinf(value):
        return value, -sign * _ANY_NUMBER
    plain = round(value, 9) + 0.0  # without float noise
    if abs(plain - value) < _FINEST and judge(design, with_bound(alone, bound, plain)).passed:
        value = plain
    return value, value + sign * _FINEST * max(abs(value), 1)
