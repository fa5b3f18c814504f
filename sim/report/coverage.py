"""How much of a Classified design a report shows, and the sweeps over that."""

from collections.abc import Iterable, Sequence
from statistics import median_low
from typing import Any

import numpy as np
import pandas as pd

from sim import classified
from sim.classified.axes import DEFAULT_DF
from sim.classified.injury import SERIOUS, DamageError, Target, resolve
from sim.classified.rules import ClassifiedRules
from sim.classified.section import ClassifiedDesign
from sim.design.model import Design, classified_part
from sim.engine.lists import spread
from sim.output.labels import cell_words, injury_words, or_worse

MOST_WEAPONS, MOST_TABLES, MOST_STEPS = 60, 6, 12


class Coverage:
    def __init__(self, design: Design, method: dict[str, Any]) -> None:
        self.design, self.method, self.part = design, method, classified_part(design)
        self.rules = self.part.rules
        self.usual_damage = self.rules.damage == ClassifiedRules.damage
        # With many degrees, nearly every hit is a 2DI or worse.
        self.bad = or_worse(max(SERIOUS, self.rules.down_at - 1), self.rules.top)
        self.bad_words = injury_words(self.bad)
        self.toughness = median_low(self.part.toughness)
        self.toughnesses = spread(sorted(self.part.toughness), MOST_STEPS)
        self.tables = self.part.locations.tables[:MOST_TABLES]
        weapons = self.part.weapons[:MOST_WEAPONS]
        self.wanted_dfs = sorted({*DEFAULT_DF, *(weapon.df for weapon in weapons)})
        self.used_dfs = self._workable(self.wanted_dfs)
        self.dfs = spread(self.used_dfs, MOST_STEPS)
        # Titles speak of the DFs between those too, whether they are drawn or not.
        between = range(self.dfs[0], self.dfs[-1] + 1) if self.dfs else ()
        self.every_df = self._workable(between)
        self.lead = ["weapon"] if weapons else ["table", "df"]
        self.blows: dict[str, Any] = (
            {"weapon": [weapon.name for weapon in weapons]}
            if weapons
            else {"table": self.tables, "df": self.dfs or self.wanted_dfs}
        )

    def _workable(self, dfs: Iterable[int]) -> list[int]:
        return workable_dfs(self.part, self.tables, dfs, [self.toughness, *self.toughnesses])

    def sweep(self, **axes: Any) -> pd.DataFrame:
        return classified.sweep(self.design, **axes, **self.method)

    def exactly(self, **axes: Any) -> pd.DataFrame:
        return classified.sweep(self.design, **axes, toughness=self.toughness, exact=True)

    def blow(self, row: "pd.Series[Any]") -> tuple[str, dict[str, Any]]:
        """A row's attack, in words and as axes."""
        cell = {axis: row[axis] for axis in self.lead}
        return cell_words(cell), cell


def workable_dfs(
    part: ClassifiedDesign,
    tables: Sequence[str],
    dfs: Iterable[int],
    toughnesses: Sequence[int],
    cools: Sequence[int] = (0,),
) -> list[int]:
    """Those at which the damage formula has an answer. It may lack one where no weapon goes."""
    ratings = np.unique([part.locations.ratings(table) for table in tables])
    target = Target(np.array(toughnesses)[:, None, None], np.array(cools)[:, None])

    def works(df: int) -> bool:
        try:
            resolve(part.rules, ratings, df, target)
        except DamageError:
            return False
        return True

    return [df for df in dfs if works(df)]
