"""How far the chances of the same cells differ between two results."""

import numpy as np
import pandas as pd

from sim.hero.damage import BANDS

# Where two chances of a cell move alike, the earlier one is shown.
CHANCES = {
    "classified": {
        "p_0di": "chance of a 0DI",
        "p_3di": "chance of a 3DI",
        "p_2di_plus": "chance of a 2DI or worse",
        "p_1di": "chance of a 1DI",
        "p_2di": "chance of a 2DI",
    },
    "hero": {
        "p_stunned": "chance to stun",
        "p_ko": "chance of a knockout",
        "p_no_damage": "chance of no damage",
        "p_dying": "chance to leave the target dying",
        "p_dead": "chance to kill",
        "p_knockback": "chance of knockback",
        **{f"p_ko_{band}": f"chance of a knockout in the {band} band" for band in BANDS},
    },
}
DIGITS = 12  # past these, a difference between chances is float noise


def most_moved(system: str, old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """Each cell's most-moved chance: `figure`, `old`, `new` and `change`, which may be 0."""
    figures = list(CHANCES[system])
    before, after = old[figures].to_numpy(), new[figures].to_numpy()
    change = (after - before).round(DIGITS)
    at = np.arange(len(old)), np.abs(change).argmax(axis=1)
    columns = {"old": before[at], "new": after[at], "change": change[at]}
    return pd.DataFrame({"figure": np.array(figures, dtype=object)[at[1]], **columns})


def points(shift: float) -> str:
    """A difference between two chances, in percentage points."""
    size = round(abs(shift) * 100, 1)
    return f"{size:g} point{'s' * (size != 1)}" if size else "less than 0.1 points"
