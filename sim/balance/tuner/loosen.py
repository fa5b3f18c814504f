"""How far one bound of a goal must move before a fix exists, and how to print that."""

from collections.abc import Callable
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

from sim.balance.goal_words import precisely
from sim.balance.goals import judge
from sim.balance.tuner.found import Answer
from sim.design.model import Design, Goal

_FINEST = 1e-10  # values closer than this are one; well above the noise that a goal allows
_PRINTED = Decimal("0.0001")


def with_bound(goal: Goal, bound: str, value: float | None) -> Goal:
    return replace(goal, min=value) if bound == "min" else replace(goal, max=value)


def nearest_bound(
    goal: Goal, bound: str, fix_with: Callable[[Goal, bool], Answer]
) -> tuple[float | None, Answer]:
    """The value nearest to a bound that can't be met at which a fix exists, and that fix.

    `fix_with` finds any fix once this goal is replaced, and is told whether "none" must be sure.
    Asking for a little better than the best so far ends the search; asking for half way, in
    between, only keeps it short.
    """
    best, doubt = fix_with(with_bound(goal, bound, None), True)
    if best is None:
        return None, Answer(None, doubt)
    too_far, halve, sign = getattr(goal, bound), False, 1 if bound == "min" else -1
    while True:
        reached = _reached(best.design, goal, bound)
        better = reached + _FINEST * max(abs(reached), 1) * sign
        halve = halve and sign * (too_far - reached) > 2 * abs(better - reached)
        wanted = (reached + too_far) / 2 if halve else better
        found, doubt = fix_with(with_bound(goal, bound, wanted), not halve)
        if found:
            best = found
        elif doubt or not halve:
            return reached, Answer(best, doubt)
        else:
            too_far = wanted
        halve = not halve


def _reached(design: Design, goal: Goal, bound: str) -> float:
    """The tightest value of this bound that the design meets, less float noise."""
    alone = with_bound(goal, "max" if bound == "min" else "min", None)
    value = judge(design, alone).value
    plain = round(value, 9) + 0.0
    if abs(plain - value) < _FINEST and judge(design, with_bound(alone, bound, plain)).passed:
        return plain
    return value


def typed_bound(goal: Goal, bound: str, value: float) -> str:
    """Rounded away from the goal, so that it still allows the fix when it is typed in."""
    rounding = ROUND_FLOOR if bound == "min" else ROUND_CEILING
    return precisely(goal, float(Decimal(repr(value)).quantize(_PRINTED, rounding)) + 0.0)
