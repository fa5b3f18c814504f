"""How much of a Classified design a report shows, and the sweeps over that."""

from collections.abc import Iterable
from functools import cached_property
from statistics import median_low
from typing import Any

import pandas as pd

from sim import classified
from sim.classified.axes import DEFAULT_DF
from sim.classified.blows import workable_dfs
from sim.classified.injury import SERIOUS
from sim.classified.rules import ClassifiedRules
from sim.design.model import Design, classified_part
from sim.engine.lists import spread
from sim.output.labels import cell_words, injury_words, or_worse

MOST_WEAPONS, MOST_TABLES, MOST_STEPS = 60, 6, 12
_TELLING = 0.1  # the least share of a heatmap's cells that must differ from the rest


class Coverage:
    def __init__(self, design: Design) -> None:
        self.design, self.part = design, classified_part(design)
        self.rules = self.part.rules
        self.usual_damage = self.rules.damage == ClassifiedRules.damage
        self.toughness = median_low(self.part.toughness)
        self.toughnesses = sorted(
            {self.toughness, *spread(sorted(self.part.toughness), MOST_STEPS)}
        )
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
        self.bad_degree = self._telling_degree()
        self.bad = or_worse(self.bad_degree, self.rules.top)
        self.bad_words = injury_words(self.bad)

    def _workable(self, dfs: Iterable[int]) -> list[int]:
        return workable_dfs(self.part, self.tables, dfs, self.toughnesses)

    def _telling_degree(self) -> int:
        """A 2DI, or the one below `down_at`; but the next best if that would show little."""
        top = self.rules.top
        usual = min(max(SERIOUS, self.rules.down_at - 1), top)
        by_attack = self.sweep(**self.blows, cool=0)

        def merit(degree: int) -> tuple[bool, bool, int]:
            figure, varied = or_worse(degree, top), False
            if self.dfs:
                cells = self.by_df_and_toughness[figure].round(9)
                varied = cells.value_counts(normalize=True).max() <= 1 - _TELLING
            reached = degree <= SERIOUS or bool(by_attack[figure].any())
            return reached, varied, -abs(degree - usual)

        return max(range(1, top + 1), key=merit)

    @cached_property
    def by_df_and_toughness(self) -> pd.DataFrame:
        return self.sweep(table=self.tables, df=self.dfs, toughness=self.toughnesses, cool=0)

    def sweep(self, **axes: Any) -> pd.DataFrame:
        """Exact, and at the middle Toughness unless told otherwise."""
        axes.setdefault("toughness", self.toughness)
        return classified.sweep(self.design, **axes, exact=True)

    def blow(self, row: "pd.Series[Any]") -> tuple[str, dict[str, Any]]:
        """A row's attack, in words and as axes."""
        cell = {axis: row[axis] for axis in self.lead}
        return cell_words(cell), cell
