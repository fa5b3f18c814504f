"""Comparing two designs, exactly."""

from dataclasses import dataclass, field
from types import EllipsisType
from typing import Any

import numpy as np
import pandas as pd

from sim.balance.comparison.edits import EditRow, edits
from sim.balance.comparison.matching import matched
from sim.balance.comparison.moved import heat_grid, moved_cells
from sim.balance.goals import Verdict, judge
from sim.core.errors import InputError
from sim.core.files import FilePath
from sim.design import paths
from sim.design.loading import opened
from sim.design.model import Design, changed, parts_of
from sim.design.paths import Settings

_GOALS = {
    "goal": "str",
    **dict.fromkeys(("passed_old", "passed_new"), "boolean"),
    **dict.fromkeys(("value_old", "value_new"), "float64"),
    "flipped": "bool",
}
Verdicts = tuple[Verdict | None, Verdict | None]


@dataclass(frozen=True, eq=False)
class Comparison:
    """What was edited, how each goal fared, and which cells moved. See `compare`."""

    edits: pd.DataFrame
    goals: pd.DataFrame
    cells: pd.DataFrame
    grid: pd.DataFrame
    # Old and new, for each row of `goals`: they know the units of its values.
    _verdicts: tuple[Verdicts, ...] = field(default=(), repr=False)

    def to_dict(self) -> dict[str, list[dict[str, Any]]]:
        """The four frames as lists of rows, in JSON's types. What is missing is None."""
        return {name: _rows(getattr(self, name)) for name in ("edits", "goals", "cells", "grid")}


def _rows(frame: pd.DataFrame) -> list[dict[str, Any]]:
    return [
        {str(name): None if pd.isna(value) else value for name, value in row.items()}
        for row in frame.to_dict("records")
    ]


def compare(
    old: Design | FilePath | None = None,
    new: Design | FilePath | EllipsisType = ...,
    *,
    variant: str | None = None,
    set: Settings = None,
) -> Comparison:
    """What moved between two designs or design files, or between one and its `variant`.

    `set` applies to both. The result has four frames: the `edits`; the `goals` of either design,
    each judged on its own; the `cells` whose chances moved, largest first; and a `grid` for a
    before-and-after heatmap. All four are empty if the designs don't differ.
    """
    if (new is ...) == (variant is None):
        raise InputError("give two designs, or else one design and a variant of it")
    was, now = load_both(old, old if new is ... else new, set, variant)
    edited = pd.DataFrame(list(edits(was, now)), columns=list(EditRow._fields), dtype=object)
    cells, grid = moved_cells(was, now), heat_grid(was, now)
    if edited.empty and cells.empty:
        return Comparison(edited, _goal_frame(()), cells, grid.iloc[:0])
    verdicts = tuple(
        (
            None if before is None else judge(was, before),
            None if after is None else judge(now, after),
        )
        for before, after in matched(was.goals, now.goals)
    )
    return Comparison(edited, _goal_frame(verdicts), cells, grid, verdicts)


def load_both(old: object, new: object, set: Settings, variant: str | None = None) -> list[Design]:
    """Both, with `set`, and the new one with `variant`. A path need be in only one of them."""
    settings = paths.pairs(set)
    was = opened(old, None, settings)
    now = was if new is old else opened(new, None, settings)

    def has(design: Design, path: str) -> bool:
        try:
            return bool(paths.find(parts_of(design), path))
        except InputError:
            return False

    def own(design: Design, other: Design) -> dict[str, paths.Pairs]:
        return {"set": [(p, v) for p, v in settings if has(design, p) or not has(other, p)]}

    return [changed(was, own(was, now)), changed(now, own(now, was), variant)]


def _goal_frame(verdicts: tuple[Verdicts, ...]) -> pd.DataFrame:
    rows = [
        (
            next(verdict.goal.name for verdict in (after, before) if verdict),
            *(verdict.passed if verdict else None for verdict in (before, after)),
            *(verdict.value if verdict else np.nan for verdict in (before, after)),
            bool(before and after and before.passed != after.passed),
        )
        for before, after in verdicts
    ]
    return pd.DataFrame(rows, columns=list(_GOALS)).astype(_GOALS)
