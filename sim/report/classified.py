"""The Classified section."""

from collections.abc import Iterator
from functools import partial
from statistics import median_low
from typing import Any

import numpy as np
import pandas as pd

from sim import classified, plots
from sim.classified.axes import DEFAULT_DF
from sim.classified.character import POLICIES
from sim.classified.injury import DEGREES
from sim.classified.narrate import meaning
from sim.core import limits
from sim.core.text import count, listing
from sim.design.model import Design, classified_part
from sim.engine.lists import spread
from sim.output.labels import cell_words, with_standing
from sim.plots._bars import bars_height
from sim.report.parts import (
    Block,
    Bullets,
    Exhibit,
    Panel,
    Table,
    Text,
    method_under_title,
    shown,
    where,
)
from sim.report.play_aid import play_aids

_MOST_WEAPONS, _MOST_TABLES, _MOST_STEPS = 60, 6, 12
_POLICY_MEANINGS = (
    "steady buys one point of DF on every hit; planned buys what lasts longest on average; both "
    "decide before the location roll. clutch waits for the roll, and buys only what avoids going "
    "down"
)


class ClassifiedSection:
    def __init__(self, design: Design, method: dict[str, Any]) -> None:
        self.design, self.method, self.part = design, method, classified_part(design)
        self.toughness = median_low(self.part.toughness)
        self.toughnesses = spread(sorted(self.part.toughness), _MOST_STEPS)
        self.tables = self.part.locations.tables[:_MOST_TABLES]
        weapons = self.part.weapons[:_MOST_WEAPONS]
        self.used_dfs = sorted({*DEFAULT_DF, *(weapon.df for weapon in weapons)})
        self.dfs = spread(self.used_dfs, _MOST_STEPS)
        self.lead = ["weapon"] if weapons else ["table", "df"]
        self.blows: dict[str, Any] = (
            {"weapon": [weapon.name for weapon in weapons]}
            if weapons
            else {"table": self.tables, "df": self.dfs}
        )

    def blocks(self) -> Iterator[Block]:
        rules = self.part.rules
        meanings = (f"A {DEGREES[n]} {meaning(rules, n)}." for n in range(rules.top + 1))
        yield Text(
            "A hit rolls a location. Its rating × the weapon's Damage Factor (DF) is the damage, "
            "and damage against Toughness gives a degree of injury (DI):"
        )
        yield Bullets(list(meanings))
        for things, most, noun in (
            (self.part.weapons, _MOST_WEAPONS, "weapons"),
            (self.part.locations.tables, _MOST_TABLES, "tables"),
            (self.part.toughness, _MOST_STEPS, "values of Toughness"),
            (self.used_dfs, _MOST_STEPS, "DFs; the printable grids have them all"),
        ):
            if len(things) > most:
                yield Text(f"The figures show {most} of the {len(things):,} {noun}.", aside=True)
        yield self._degrees()
        yield self._heatmaps()
        yield from play_aids(
            self.part, self.tables, self.used_dfs, self.toughness, self.toughnesses
        )
        yield self._cool()
        yield from self._survival()

    def _sweep(self, **axes: Any) -> pd.DataFrame:
        return classified.sweep(self.design, **axes, **self.method)

    def _exactly(self, **axes: Any) -> pd.DataFrame:
        return classified.sweep(self.design, **axes, toughness=self.toughness, exact=True)

    def _blow(self, row: "pd.Series[Any]") -> tuple[str, dict[str, Any]]:
        cell = {axis: row[axis] for axis in self.lead}
        return cell_words(cell), cell

    def _degrees(self) -> Exhibit:
        chosen = sorted({self.toughnesses[0], self.toughness, self.toughnesses[-1]})
        frame = self._sweep(**self.blows, toughness=sorted({*self.toughnesses, *chosen}), cool=0)
        middle = self._exactly(**self.blows, cool=0)
        ranked = middle.sort_values("p_2di_plus", kind="stable")
        (least, low), (most, high) = (
            (name, shown(middle, "p_2di_plus", **cell))
            for name, cell in map(self._blow, (ranked.iloc[0], ranked.iloc[-1]))
        )
        reach = f"is {low}" if low == high else f"runs from {low} ({least}) to {high} ({most})"
        height = bars_height(middle) + 0.25
        return Exhibit(
            "Injury degrees",
            f"At Toughness {self.toughness}, the chance of a 2DI or worse {reach}",
            "The share of hits at each degree of injury, in percent, with no Cool spent.",
            method_under_title(frame),
            [
                Panel(f"Toughness {t}", partial(plots.degrees, where(frame, toughness=t)), height)
                for t in chosen
            ],
            [Table.of(frame, *self.lead, "toughness", "p_0di", "p_1di", "p_2di", "p_3di")],
        )

    def _heatmaps(self) -> Exhibit:
        frame = self._sweep(table=self.tables, df=self.dfs, toughness=self.toughnesses, cool=0)
        every = self._exactly(table=self.tables, df=range(1, self.dfs[-1] + 1), cool=0)
        firsts = every[every["p_2di_plus"] > 0.5].groupby("table", sort=False)["df"].min()
        reached = [
            f"from DF {df} on {listing(tables.index)}" for df, tables in firsts.groupby(firsts)
        ]
        claims = [f"most hits are a 2DI or worse {'; '.join(reached)}"] if reached else []
        if mild := [table for table in self.tables if table not in firsts]:
            claims.append(
                f"no DF up to {self.dfs[-1]} makes most hits a 2DI or worse on "
                + listing(mild, "or")
            )
        return Exhibit(
            "DF and Toughness",
            f"At Toughness {self.toughness}, {', but '.join(claims)}",
            "The chance of a 2DI or worse, in percent, by DF and Toughness, with no Cool spent.",
            method_under_title(frame),
            [Panel(t, partial(plots.heatmap, where(frame, table=t))) for t in self.tables],
            [Table.across(frame, ["table", "df"], "toughness", "p_2di_plus")],
        )

    def _cool(self) -> Exhibit:
        step = self.part.rules.cool_per_df
        cools = sorted({0, step, *spread(sorted(self.part.cool), _MOST_STEPS)})
        frame = self._sweep(**self.blows, toughness=self.toughness, cool=cools)
        before, after = (self._exactly(**self.blows, cool=cool) for cool in (0, step))
        drop = (before["p_2di_plus"] - after["p_2di_plus"]).to_numpy()
        name, cell = self._blow(before.iloc[int(drop.argmax())])
        was, now = (shown(rows, "p_2di_plus", **cell) for rows in (before, after))
        title = f"{step} Cool does most against {name}: a 2DI or worse falls from {was} to {now}"
        if not drop.any():
            title = (
                f"{step} Cool saves nobody of Toughness {self.toughness} from these attacks' 2DIs"
            )
        by_harm = np.argsort(-before["mean_degree"].to_numpy(), kind="stable").tolist()
        picks = {int(drop.argmax()), *spread(by_harm, 4)}
        few = pd.concat(
            where(frame, **self._blow(before.iloc[i])[1]) for i in by_harm if i in picks
        )
        height = 3.4 + sum(len(self._blow(before.iloc[i])[0]) for i in picks) / 160
        return Exhibit(
            "Cool",
            title,
            f"Injuries as Cool is spent on one hit, at Toughness {self.toughness}, for "
            f"{len(picks)} of {count(len(before), 'attack')}; the numbers cover them all.",
            method_under_title(frame),
            [
                Panel(heading, partial(plots.curves, few, figure=figure, x="cool"), height)
                for heading, figure in (("2DI or worse", "p_2di_plus"), ("3DI", "p_3di"))
            ],
            [Table.across(frame, self.lead, "cool", figure) for figure in ("p_2di_plus", "p_3di")],
        )

    def _survival(self) -> Iterator[Block]:
        # The attack that is nearest to an even chance of a 3DI shows best what Cool does.
        step = self.part.rules.cool_per_df
        survive = partial(classified.survive, self.design, toughness=self.toughness, exact=True)
        first = survive(**self.blows, cool_pool=0, within=1)
        ending = first[first["p_down"] > 0]
        if ending.empty:
            yield Text(
                f"No attack can put a target of Toughness {self.toughness} down, so there are no "
                "survival curves to draw.",
                lead="Survival.",
            )
            return
        distance = (ending["p_down"] - 0.5).abs().round(9).to_numpy()[::-1]
        name, cell = self._blow(ending.iloc[-1 - int(distance.argmin())])
        pools = [pool for pool in range(0, 11 * step, step) if pool <= limits.COOL]
        frame = survive(**cell, cool_pool=pools, policy=POLICIES)
        frame, few = with_standing(frame), [pools[min(i, len(pools) - 1)] for i in (0, 2, 4, 8)]
        curves = frame[frame["cool_pool"].isin(few)]
        means = where(frame, within=1)
        lasts = {p: shown(means, "mean_attacks", policy=p, cool_pool=few[-1]) for p in POLICIES}
        setting = (
            f"Every attack hits, the target has Toughness {self.toughness}, and a 3DI is down."
        )
        yield Exhibit(
            "Survival",
            f"Against {name}, a target lasts {shown(means, 'mean_attacks', cool_pool=0)} hits on "
            f"average with no Cool; with {few[-1]} Cool, {lasts['steady']} if it is spent steadily "
            f"and {lasts['clutch']} if it is saved for the clutch",
            f"The chance of still standing, by pool of Cool. {setting} The rules don't say when "
            f"Cool is spent, so there are three policies: {_POLICY_MEANINGS}.",
            "Exact",
            [Panel(p, partial(plots.survival, where(curves, policy=p))) for p in POLICIES],
            [Table.across(curves, ["policy", "within"], "cool_pool", "p_standing")],
        )
        yield _worth_of_cool(means, name, step, setting)


def _worth_of_cool(means: pd.DataFrame, name: str, step: int, setting: str) -> Exhibit:
    gain = means.groupby("policy", sort=False)["mean_attacks"].diff()
    gains = means.assign(mean_gain=gain).dropna(subset="mean_gain")

    def worth(policy: str) -> str:
        ranked = where(gains, policy=policy).sort_values("mean_gain")
        low, high = (shown(ranked.iloc[[end]], "mean_gain") for end in (0, -1))
        return low if low == high else f"{low} to {high}"

    draw = partial(plots.curves, x="cool_pool")

    unit = "point of Cool" if step == 1 else f"{step} Cool"
    return Exhibit(
        "What Cool buys",
        f"Against {name}, each further {unit} buys {worth('clutch')} more hits in the clutch, "
        f"and {worth('steady')} when spent steadily",
        f"Mean hits until down, and what the last {unit} in the pool adds to it. {setting}",
        "Exact",
        [
            Panel("In all", partial(draw, means, figure="mean_attacks")),
            Panel(f"From the last {unit}", partial(draw, gains, figure="mean_gain")),
        ],
        [
            Table.across(means, ["cool_pool"], "policy", "mean_attacks"),
            Table.across(gains, ["cool_pool"], "policy", "mean_gain"),
        ],
    )
