"""Who wins most, over all of a cast's duels."""

import pandas as pd

from sim.engine.estimates import ENDS


def from_both_sides(duels: pd.DataFrame) -> pd.DataFrame:
    """Each duel of a `fight` twice, with each fighter's name and wins as side A's."""
    return pd.concat(
        duels.assign(a=duels[one], b=duels[other]).assign(
            **{f"p_win_a{end}": duels[f"p_win_{one}{end}"] for end in ENDS}
        )
        for one, other in ("ab", "ba")
    )


def ranking(duels: pd.DataFrame) -> pd.DataFrame:
    """Each character's mean wins, the most first. It `leads` if no other is certainly ahead."""
    by_name = from_both_sides(duels).groupby("a", sort=False, observed=True)
    means = by_name[[f"p_win_a{end}" for end in ENDS]].mean()
    means["leads"] = means["p_win_a_high"] >= means["p_win_a_low"].max()
    return means.sort_values("p_win_a", ascending=False, kind="stable")
