"""Judging a design's goals: exactly, or for duels and scenes until the dice leave no doubt."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from sim.core.files import FilePath
from sim.core.listener import notice, progress, step
from sim.core.text import count, fold, listing, quote
from sim.design.loading import as_design
from sim.design.model import Design, Goal, game_part
from sim.design.paths import Settings
from sim.design.saving import refuse_left_out
from sim.engine.arrays import Bools, Floats
from sim.engine.estimates import Estimates, confidence, is_chance, short_of_certain
from sim.engine.grid import Cell, Grid, for_result
from sim.engine.sampling import Sampling
from sim.output.labels import cell_words

_NOISE, _ENDLESS = 1e-12, 1e300
CONFIDENCE = 0.999
TRIALS = (100_000, 500_000, 2_000_000)


@dataclass(frozen=True)
class Verdict:
    goal: Goal
    passed: bool
    value: float  # the mean, or that of the cell with the least slack
    cell: str
    low: float  # with `high`, the value's interval
    high: float
    certain: bool  # whether the intervals clear the bounds
    row: int = 0  # of the goal's grid, where the value is a cell's
    values: Sequence[float] = field(default=(), compare=False, repr=False)  # by row; or the mean


def check(
    design: Design | None = None,
    *,
    variant: str | None = None,
    sheet: FilePath | None = None,
    set: Settings = None,
) -> pd.DataFrame:
    """Judge every goal: a row each, with `goal`, `passed`, `value`, `min`, `max` and `cell`.

    Then come `metric`, the value's 99.9% interval from `low` to `high`, and `certain`, which is
    false if a sampled goal is too close to call. By goal, `attrs["metrics"]` has each metric, and
    `attrs["measures"]` says it in words.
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
    rest = [(v.goal.metric, v.low, v.high, v.certain) for v in found]
    frame = frame.join(pd.DataFrame(rest, columns=["metric", "low", "high", "certain"])).astype(
        dict.fromkeys(("passed", "certain"), bool)
        | dict.fromkeys(("value", "min", "max", "low", "high"), float)
    )
    frame.attrs["metrics"] = {verdict.goal.name: verdict.goal.metric for verdict in found}
    frame.attrs["measures"] = {each.goal.name: measure_words(each.goal) for each in found}
    return frame


def measure_words(goal: Goal) -> str:
    """What a goal bounds: "Chance of a 2DI or worse, less that for ppk"."""
    words = goal.figure.title
    if needed := goal.figure.needs:
        asked = dict(goal.axes)[needed]
        names = asked if isinstance(asked, tuple) else (asked,)
        named = f"{'each of ' if names[1:] else ''}{listing(map(quote, names), most=6)}"
        named = f"each {needed}" if fold(str(names[0])) == "all" else named
        words = words.replace(f"the {needed}", named)
    if goal.versus:
        words += f", less that for {cell_words(dict(goal.versus))}"
    return words + (", on average" if goal.over == "average" else "")


def verdicts(design: Design) -> list[Verdict]:
    grids, found = [goal.grid(design) for goal in design.goals], []
    with progress("Judging goals", sum(grid.size for grid in grids)):
        for goal, grid in zip(design.goals, grids, strict=True):
            with step(grid.size):
                found.append(judge(design, goal, grid))
    return found


def goal_values(design: Design, goal: Goal, grid: Grid) -> Floats:
    """An exact goal's metric in each of its cells, less that of its `versus`."""
    versus = goal.versus_grid(design) if goal.versus else None
    return np.asarray(_estimates(design, goal, grid, versus)[0])


def _estimates(
    design: Design, goal: Goal, grid: Grid, versus: Grid | None, sampling: Sampling | None = None
) -> Floats:
    """A row each for the cells' values, lows and highs."""

    def metric(grid: Grid) -> Floats:
        found = Estimates.empty([goal.figure], grid.size)
        goal.question.answer(game_part(design, goal.system), grid, found, sampling)
        return found.numbers[goal.metric]

    if versus is None:
        return metric(grid)
    with np.errstate(invalid="ignore"):  # two targets may both last for ever
        # The two share their dice, so the interval allows for any correlation.
        return np.asarray(metric(grid) - metric(versus)[[0, 2, 1]])


def lenient_bounds(goal: Goal) -> tuple[float, float]:
    """The bounds, widened by float noise.

    The engine gives "never" and "always" as exactly 0 and 1, so those get no allowance: a goal
    of 0% must fail on a chance of one in a trillion.
    """

    def noise(bound: float) -> float:
        if goal.versus:
            return _NOISE * max(abs(bound), 1)
        return 0 if is_chance(goal.metric) and bound == 1 else _NOISE * abs(bound)

    return (
        -np.inf if goal.min is None else goal.min - noise(goal.min),
        np.inf if goal.max is None else goal.max + noise(goal.max),
    )


def judge(
    design: Design,
    goal: Goal,
    grid: Grid | None = None,
    trials: Iterable[int] = TRIALS,
    seed: int = 0,
) -> Verdict:
    """A sampled goal takes each number of `trials` in turn, until its verdict is certain."""
    grid, versus = grid or goal.grid(design), goal.versus_grid(design) if goal.versus else None
    goal.question.note_left_out(grid)
    if not goal.is_measured(design):
        notice(f"these rules have no {goal.metric}, so it is 0 for the goal {quote(goal.name)}")
    for axis in goal.lost_axes(design):
        notice(f"these rules have no {axis}, so the goal {quote(goal.name)} is judged without one")
    if not goal.question.sampled:
        return _verdict(goal, grid, _estimates(design, goal, grid, versus))
    numbers, rows = np.empty((3, grid.size)), np.arange(grid.size)
    for each_time in trials:
        with confidence(CONFIDENCE):
            some = grid.only(rows), versus and versus.only(rows)
            numbers[:, rows] = _estimates(design, goal, *some, Sampling.read(each_time, seed))
        if (verdict := _verdict(goal, grid, numbers)).certain:
            break
        if goal.over == "each":
            rows = np.flatnonzero(~_within(goal, numbers).all(axis=0))
    return verdict


def _within(goal: Goal, values: Floats) -> Bools:
    low, high = lenient_bounds(goal)
    return (low <= values) & (values <= high)


def _verdict(goal: Goal, grid: Grid, numbers: Floats) -> Verdict:
    low, high = lenient_bounds(goal)
    ignored = goal.figure.ignores
    if goal.over == "average" and grid.size > 1:
        with np.errstate(invalid="ignore"):
            means = numbers.mean(axis=1)
        if is_chance(goal.metric) and not goal.versus:
            means = short_of_certain(means, numbers.max(axis=1) > 0, numbers.min(axis=1) < 1)
        numbers, worst = means[:, None], 0
        shared = {name: v for name, v in grid.cell(0).items() if len(pd.unique(grid[name])) == 1}
        where = f"average of {count(grid.size, 'cell')}"
        if words := _cell_words(shared, ignored):
            where += f": {words}"
    else:
        finite = np.clip(numbers[0], -_ENDLESS, _ENDLESS)
        worst = int(np.argmin(np.minimum(finite - low, high - finite)))
        where = _cell_words(grid.cell(worst), ignored)
    if goal.versus:
        where += f", versus {cell_words(dict(goal.versus))}"
    outside = (numbers[2] < low) | (numbers[1] > high)
    certain = not goal.question.sampled or _within(goal, numbers).all() or outside.any()
    value, least, most = numbers[:, worst].tolist()
    passed = _within(goal, numbers[0]).all()
    values = numbers[0].tolist()
    return Verdict(goal, bool(passed), value, where, least, most, bool(certain), worst, values)


def _cell_words(cell: Cell, ignored: Sequence[str]) -> str:
    return cell_words({name: for_result(v) for name, v in cell.items() if name not in ignored})
