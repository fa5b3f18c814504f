"""Judging a design's goals, exactly."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from sim.classified._grids import hit_estimates as classified_estimates
from sim.core.errors import notice
from sim.core.progress import estimated
from sim.core.text import count, percent
from sim.design.cells import goal_cells
from sim.design.grid import cell_words
from sim.design.loading import SheetPath, as_design
from sim.design.model import Design, Goal, classified_part, hero_editions
from sim.design.saving import refuse_left_out
from sim.design.switches import Settings
from sim.engine.arrays import Floats
from sim.engine.estimates import is_chance
from sim.hero._grids import hit_estimates as hero_estimates

_NOISE = 1e-12
_SECONDS = {"classified": 1e-6, "hero": 2e-5}  # roughly, for one cell


@dataclass(frozen=True)
class Verdict:
    goal: Goal
    passed: bool
    value: float  # the mean, or that of the cell with the least slack
    cell: str


def check(
    design: Design | None = None, *, sheet: SheetPath | None = None, set: Settings | None = None
) -> pd.DataFrame:
    """Judge every goal: a row each, with `goal`, `passed`, `value`, `min`, `max` and `cell`.

    The frame's `attrs["metrics"]` gives each goal's metric, by the goal's name.
    """
    return verdict_frame(checked(as_design(design, set, sheet)))


def checked(design: Design) -> list[Verdict]:
    refuse_left_out(design, "checked")
    if not design.goals:
        notice("the design has no goals; add some as [[goals]], or try the audit")
    return verdicts(design)


def verdict_frame(found: list[Verdict]) -> pd.DataFrame:
    rows = [(v.goal.name, v.passed, v.value, v.goal.min, v.goal.max, v.cell) for v in found]
    frame = pd.DataFrame(rows, columns=["goal", "passed", "value", "min", "max", "cell"])
    frame = frame.astype({"passed": bool, "value": float, "min": float, "max": float})
    frame.attrs["metrics"] = {verdict.goal.name: verdict.goal.metric for verdict in found}
    return frame


def verdicts(design: Design) -> list[Verdict]:
    work = sum(goal_cells(design, goal).size * _SECONDS[goal.system] for goal in design.goals)
    with estimated(work):
        return [judge(design, goal) for goal in design.goals]


def goal_values(design: Design, goal: Goal) -> tuple[pd.DataFrame, Floats]:
    """A goal's cells, and its metric in each, less that at its `versus` location."""
    cells = goal_cells(design, goal).frame()
    if goal.system == "hero":
        editions = hero_editions(design, dict(goal.axes).get("edition"))
        return cells, hero_estimates(editions, cells).values(goal.metric)
    part = classified_part(design)
    values = classified_estimates(part, cells).values(goal.metric)
    if goal.versus is not None:
        there = cells.assign(location=goal.versus)
        values = values - classified_estimates(part, there).values(goal.metric)
    return cells, values


def lenient_bounds(goal: Goal) -> tuple[float, float]:
    """The bounds, widened by float noise.

    The engine gives "never" and "always" as exactly 0 and 1, so those get no allowance: a goal
    of 0% must fail on a chance of one in a trillion.
    """

    def noise(bound: float) -> float:
        if goal.versus is not None:
            return _NOISE * max(abs(bound), 1)
        return 0 if is_chance(goal.metric) and bound == 1 else _NOISE * abs(bound)

    return (
        -np.inf if goal.min is None else goal.min - noise(goal.min),
        np.inf if goal.max is None else goal.max + noise(goal.max),
    )


def judge(design: Design, goal: Goal) -> Verdict:
    cells, values = goal_values(design, goal)
    low, high = lenient_bounds(goal)
    if goal.over == "average" and len(cells) > 1:
        value = float(values.mean())
        shared = {name: cells[name].iloc[0] for name in cells if cells[name].nunique() == 1}
        where = ": ".join(
            filter(None, [f"average of {count(len(cells), 'cell')}", cell_words(shared)])
        )
    else:
        worst = int(np.argmin(np.minimum(values - low, high - values)))
        value, where = float(values[worst]), cell_words(cells.iloc[worst].to_dict())
    versus = f", versus {goal.versus}" if goal.versus else ""
    return Verdict(goal, low <= value <= high, value, where + versus)


def amount(goal: Goal, value: float) -> str:
    """A value in the units of the goal's metric."""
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
    if is_chance(goal.metric) and goal.versus is None and (goal.min == 1 or goal.max == 0):
        return f"{low or high}"
    return f"at least {low}" if low else f"at most {high}"
