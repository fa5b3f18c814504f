"""Judging a design's goals, exactly."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from sim.core.files import FilePath
from sim.core.listener import notice, progress, step
from sim.core.text import count, percent, quote
from sim.design.loading import as_design
from sim.design.model import Design, Goal, game_part
from sim.design.paths import Settings
from sim.design.saving import refuse_left_out
from sim.engine.arrays import Floats
from sim.engine.estimates import is_chance, short_of_certain
from sim.engine.grid import Grid
from sim.output.labels import cell_words

_NOISE = 1e-12


@dataclass(frozen=True)
class Verdict:
    goal: Goal
    passed: bool
    value: float  # the mean, or that of the cell with the least slack
    cell: str


def check(
    design: Design | None = None,
    *,
    variant: str | None = None,
    sheet: FilePath | None = None,
    set: Settings = None,
) -> pd.DataFrame:
    """Judge every goal: a row each, with `goal`, `passed`, `value`, `min`, `max` and `cell`.

    The frame's `attrs["metrics"]` gives each goal's metric, by the goal's name.
    """
    return verdict_frame(checked(as_design(design, set, sheet, variant, in_full=True)))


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
    grids, found = [goal.grid(design) for goal in design.goals], []
    with progress("Judging goals", sum(grid.size for grid in grids)):
        for goal, grid in zip(design.goals, grids, strict=True):
            with step(grid.size):
                found.append(judge(design, goal, grid))
    return found


def goal_values(design: Design, goal: Goal, grid: Grid) -> Floats:
    """A goal's metric in each of its cells, less that at its `versus` location."""

    def metric(grid: Grid) -> Floats:
        part = game_part(design, goal.system)
        return goal.question.exactly(part, grid, [goal.metric])[goal.metric]

    goal.question.note_left_out(grid)
    if not goal.is_measured(design):
        notice(f"these rules have no {goal.metric}, so it is 0 for the goal {quote(goal.name)}")
    for axis in goal.lost_axes(design):
        notice(f"these rules have no {axis}, so the goal {quote(goal.name)} is judged without one")
    if goal.versus is None:
        return metric(grid)
    return metric(grid) - metric(grid.with_value("location", goal.versus))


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


def judge(design: Design, goal: Goal, grid: Grid | None = None) -> Verdict:
    grid = grid or goal.grid(design)
    values, (low, high) = goal_values(design, goal, grid), lenient_bounds(goal)
    if goal.over == "average" and grid.size > 1:
        value = float(values.mean())
        if is_chance(goal.metric) and goal.versus is None:
            value = float(short_of_certain(values.mean(), values.max() > 0, values.min() < 1))
        shared = {name: v for name, v in grid.cell(0).items() if len(pd.unique(grid[name])) == 1}
        where = f"average of {count(grid.size, 'cell')}: {cell_words(shared)}".removesuffix(": ")
    else:
        worst = int(np.argmin(np.minimum(values - low, high - values)))
        value, where = float(values[worst]), cell_words(grid.cell(worst))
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
