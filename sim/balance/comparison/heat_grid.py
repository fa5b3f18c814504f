"""The shared tables before and after, for a heatmap."""

import numpy as np
import pandas as pd

from sim.balance.comparison.cells import table_cells
from sim.balance.shifts import shifts
from sim.classified.injury import SERIOUS
from sim.classified.questions import SWEEP
from sim.design.model import Design

_AXES = {"table": str, "df": np.int64, "toughness": np.int64}


def heat_grid(old: Design, new: Design, degree: int = SERIOUS) -> pd.DataFrame:
    """For this degree or worse, or else for the highest that both have."""
    was, now = old.classified, new.classified
    degree = min([degree, *(part.rules.top for part in (was, now) if part)])
    figure = f"p_{degree}di_plus"
    types = _AXES | {f"{figure}_old": float, f"{figure}_new": float}
    cells = table_cells(was, now, cools=[0]) if was and now else {}
    if not cells.get("df"):
        return pd.DataFrame(columns=list(types)).astype(types)
    moved = shifts(SWEEP, cells | {"cool": 0}, old, new, [figure])
    columns = [*map(moved.new.axis, _AXES), moved.old.values(figure), moved.new.values(figure)]
    return pd.DataFrame(dict(zip(types, columns, strict=True))).astype(types)
