"""Comparing two designs, exactly."""

import os
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from sim.balance.comparison.edits import Edit, edits
from sim.balance.comparison.matching import matched
from sim.balance.comparison.moved import heat_grid, moved_cells
from sim.balance.goals import Verdict, judge
from sim.design.loading import as_design
from sim.design.model import Design, with_settings
from sim.design.switches import Settings, read_settings, switches_of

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
    old: Design | str | os.PathLike[str],
    new: Design | str | os.PathLike[str],
    *,
    set: Settings | None = None,
) -> Comparison:
    """What moved between two designs, or design files. `set` applies to both.

    The result has four frames: the `edits`; the `goals` of either design, each judged on its own;
    the `cells` whose chances moved, largest first; and a `grid` for a before-and-after heatmap.
    All four are empty if the designs don't differ.
    """
    was, now = load_both(old, new, set)
    edited = pd.DataFrame(list(edits(was, now)), columns=list(Edit._fields), dtype=object)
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


def load_both(old: object, new: object, set: Settings | None = None) -> list[Design]:
    """Both designs, with `set`. A Classified switch needs only one of them to have that system."""
    settings = read_settings(set)
    later = {key: settings[key] for key in switches_of("classified") if key in settings}
    later.pop("die", None)  # the sheet is read with it
    first = {key: value for key, value in settings.items() if key not in later}
    designs = [as_design(design, first) for design in (old, new)]
    neither = not any(design.classified for design in designs)
    return [with_settings(d, later) if d.classified or neither else d for d in designs]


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
