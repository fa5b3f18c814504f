"""How far the chances of the same cells differ between two results."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from sim.engine.arrays import Floats
from sim.engine.estimates import is_chance
from sim.output.labels import FIGURES

DIGITS = 12  # past these, a difference between chances is float noise
Results = pd.DataFrame | Mapping[str, Floats]


def most_moved(old: Results, new: Results, first: Collection[str] = ()) -> pd.DataFrame:
    """Each cell's most-moved chance: `figure`, `old`, `new` and `change`, which may be 0.

    Of chances that moved alike, those in `first` are preferred.
    """
    chances = [name for name in FIGURES if is_chance(name) and name in old and name in new]
    chances.sort(key=lambda name: (name not in first, FIGURES[name].rank))
    before, after = (np.column_stack([each[name] for name in chances]) for each in (old, new))
    change = (after - before).round(DIGITS)
    at = np.arange(len(change)), np.abs(change).argmax(axis=1)
    columns = {"old": before[at], "new": after[at], "change": change[at]}
    return pd.DataFrame({"figure": np.array(chances, dtype=object)[at[1]], **columns})


def chance_words(figure: str) -> str:
    """For the middle of a sentence."""
    title = FIGURES[figure].title
    return title[0].lower() + title[1:]


def points(shift: float) -> str:
    """A difference between two chances, in percentage points."""
    size = round(abs(shift) * 100, 1)
    if not size:
        return "less than 0.1 points"
    return "1 point" if size == 1 else f"{size:g} points"
