"""A goal and its verdict, in words."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

from sim.balance.goals import Verdict
from sim.core.text import percent
from sim.design.model import Goal
from sim.engine.estimates import is_chance


def state_words(verdict: Verdict, loud: bool = False) -> str:
    """`loud` makes a failure stand out in a table."""
    if not verdict.certain:
        return "too close to call"
    return "passes" if verdict.passed else "FAILS" if loud else "fails"


def interval_words(verdict: Verdict) -> str:
    """Empty for an exact value."""
    if not verdict.goal.question.sampled:
        return ""
    return f" ({amount(verdict.goal, verdict.low)} to {amount(verdict.goal, verdict.high)})"


def amount(goal: Goal, value: float) -> str:
    """A value in the units of the goal's metric."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else f"{'minus ' * (value < 0)}endless"
    return percent(value) if is_chance(goal.metric) else f"{round(value, 3) + 0.0:,.10g}"


def value_words(verdict: Verdict) -> str:
    """The value, with more digits where rounding would hide that it misses a bound."""
    goal, value = verdict.goal, verdict.value
    shown = amount(goal, value)
    bounds = [bound for bound in (goal.min, goal.max) if bound is not None]
    if not verdict.passed and any(amount(goal, bound) == shown for bound in bounds):
        return precisely(goal, value)
    return shown


def precisely(goal: Goal, value: float) -> str:
    return f"{value * 100:.10g}%" if is_chance(goal.metric) else f"{value:.10g}"


def bound_words(goal: Goal) -> str:
    low, high = (None if b is None else precisely(goal, b) for b in (goal.min, goal.max))
    if low and high:
        return f"exactly {low}" if low == high else f"{low} to {high}"
    if is_chance(goal.metric) and not goal.versus and (goal.min == 1 or goal.max == 0):
        return f"{low or high}"
    return f"at least {low}" if low else f"at most {high}"


def typed_bound(goal: Goal, bound: str, value: float) -> str:
    """Rounded away from the goal, so that it still allows the fix when it is typed in."""
    rounding = ROUND_FLOOR if bound == "min" else ROUND_CEILING
    exact = Decimal(repr(value))
    last_place = Decimal(10) ** max(exact.adjusted() - 7, -4)  # fewer digits than are printed
    return precisely(goal, float((exact / last_place).to_integral(rounding) * last_place) + 0.0)
