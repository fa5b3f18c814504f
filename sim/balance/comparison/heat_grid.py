"""The shared tables before and after, for a heatmap."""

import numpy as np
import pandas as pd

from sim.balance.comparison.matching import shared
from sim.classified.axes import DEFAULT_DF
from sim.classified.blows import workable_dfs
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
    tables = shared(was.locations.tables, now.locations.tables) if was and now else []
    empty = pd.DataFrame(columns=list(types)).astype(types)
    if not (was and now and tables):
        return empty
    toughness, dfs, chances = sorted({*was.toughness, *now.toughness}), list(DEFAULT_DF), {}
    sides = list(zip(("old", "new"), (was, now), zip(*tables, strict=True), strict=True))
    for _, part, names in sides:
        dfs = workable_dfs(part, names, dfs, toughness)
    if not dfs:
        return empty
    for age, part, names in sides:
        grid = SWEEP.grid(part, {"table": names, "df": dfs, "toughness": toughness, "cool": 0})
        chances[f"{figure}_{age}"] = SWEEP.exactly(part, grid, [figure])[figure]
    return pd.DataFrame({name: grid[name] for name in _AXES} | chances).astype(types)
