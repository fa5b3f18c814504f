"""The HERO section."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sim import hero, plots
from sim.balance.normal_vs_killing import by_kind, cast_dcs, leads, race
from sim.core.text import listing, percent
from sim.design.model import Design, hero_part
from sim.engine.arrays import Floats
from sim.engine.estimates import short_of_certain
from sim.hero.attack import Attack
from sim.hero.damage import BAND_MEANINGS, BANDS
from sim.hero.locations import STANDARD
from sim.hero.strikes import Setting, outcomes
from sim.plots._bars import mean_stun
from sim.plots._distributions import shares_of
from sim.report import roster
from sim.report.hero_typical import Typical
from sim.report.parts import Block, Exhibit, Panel, Table, Text, bar_panels, shown, where

_SHARES = (0.0, 0.5, 1.0)
_WORTH_DRAWING = 0.005  # a smaller chance can't be told from 0 in a chart
_DEPTHS = {
    "phase": "out, to recover on each Phase",
    "turn": "out, to recover only after segment 12",
    "minute": "out, to recover once a minute",
    "gm": "out until the GM says",
}


class HeroSection:
    def __init__(self, design: Design) -> None:
        self.design, self.part, self.usual = design, hero_part(design), Typical.of(design)
        self.edition, self.attacks, dc = self.part.played(), self.usual.attacks, self.usual.dc
        self.normal, self.killing = self.usual.names
        step = -(-dc // 15)
        top = min(40, 5 * -(-dc * 4 // 5)) if step == 1 else 40 * step
        self.defenses = list(range(0, top + 1, 5 * step if top > 15 else 1 + top // 10))
        self.axes: dict[str, Any] = self.usual.target | {
            "attack": self.usual.names,
            "defense": range(0, top + 1, step),
            "resistant": [percent(share) for share in _SHARES],
            "con": self.usual.con,
        }
        self.cells = hero.sweep(design, **self.axes, exact=True)
        self.armoured = where(self.cells, resistant_share=1)

    def blocks(self) -> Iterator[Block]:
        yield from (self._setting(), self._rolls(), self._race())
        if self.cells["p_ko"].max() >= _WORTH_DRAWING:
            yield from (self._knockouts(), self._depth())
        else:
            yield Text(
                "Even with no defense, the chance that one hit knocks this target out is at most "
                f"{percent(self.cells['p_ko'].max())}, so there is nothing to draw.",
                lead="Knockouts.",
            )
        yield self._hits()
        if self.edition.rules.hit_locations:
            yield self._locations()
            yield from roster.hero_locations(self.part)

    def _setting(self) -> Text:
        usual, follow = self.usual, "The design has no characters for these to follow."
        if self.part.characters:
            follow = "These follow the characters' most common Damage Class and middle stats."
            if not cast_dcs(self.design):
                follow += " Their attacks have no plain DC, so only the dice are followed."
            own = (attack for each in self.part.characters for attack in each.attacks)
            if special := dict.fromkeys(str(attack) for attack in own if not attack.dc):
                follow += (
                    f" These two don't stand for {listing(special, 'or', 4)}: see the table of "
                    "mean hits for each character's attack."
                )
        if self.edition.rules.hit_locations:
            table = "standard" if self.part.locations == STANDARD.locations else "design's own"
            follow += (
                f" Each hit rolls a location on the {table} table, and this target wears no "
                "sectional armor."
            )
        return Text(
            f"Edition: {self.edition}. {self.normal} (normal) and {self.killing} (killing) cost "
            f"the same. The target has CON {usual.con}, STUN {usual.stun} and BODY {usual.body}, "
            f"and its defense is {usual.defense_name}. {follow}"
        )

    def _headline_defense(self) -> int:
        """The middle one, or else the highest at which knockouts are still worth telling of."""
        likely = set(self.armoured["defense"][self.armoured["p_ko"] >= _WORTH_DRAWING])
        lower = self.defenses[: len(self.defenses) // 2 + 1]
        return max((defense for defense in lower if defense in likely), default=0)

    def _stun_rolled(self, attack: Attack) -> Floats:
        """The chance of each amount, from 0."""
        roll, ways = outcomes(Setting(self.edition.rules, self.part.locations), attack)
        return np.asarray(np.bincount(roll.stun, (ways / ways.sum()).astype(float)))

    def _rolls(self) -> Exhibit:
        spreads = [self._stun_rolled(attack) for attack in self.attacks]
        size = max(map(len, spreads))
        shares = np.array([np.pad(each, (0, size - len(each))) for each in spreads])
        from_the_top = np.fliplr(shares).cumsum(axis=1)
        can_be_less = shares.cumsum(axis=1) - shares > 0
        at_least = np.where(can_be_less, short_of_certain(np.fliplr(from_the_top), False, True), 1)
        means = shares @ np.arange(size)
        big = int(np.ceil(round(means[0] * 4 / 3, 6)))
        odds = [percent(row[big] if big < size else 0) for row in at_least]
        frame = pd.DataFrame(
            {
                "attack": np.repeat([self.normal, self.killing], size),
                "rolled_stun": np.tile(np.arange(size), 2),
                "p_exactly": shares.ravel(),
                "p_at_least": at_least.ravel(),
            }
        )

        def draw(ax: Axes) -> None:
            for attack, each in zip(self.attacks, spreads, strict=True):
                shares_of(ax, np.flatnonzero(each), each[each > 0], str(attack))
            ax.set_xlabel("STUN rolled")

        shows = (
            "The STUN that a normal and a killing attack of equal cost roll, before any defense."
        )
        before = ""
        if self.edition.rules.hit_locations:
            before = "Before N STUN, "
            shows += (
                " The killing attack's includes the location's STUNx. The normal attack's leaves "
                "out N STUN, which multiplies what gets through the defense."
            )
        tail = partial(plots.curves, frame, figure="p_at_least", x="rolled_stun")
        return Exhibit(
            "STUN rolled",
            f"{before}{self.killing} averages {means[1]:.1f} STUN to {self.normal}'s "
            f"{means[0]:.1f}, and rolls {big} or more on {odds[1]} of hits to {self.normal}'s "
            f"{odds[0]}",
            shows,
            "Exact",
            [Panel("Each total", draw), Panel("That total or more", tail)],
            [
                Table.across(frame, ["rolled_stun"], "attack", f)
                for f in ("p_exactly", "p_at_least")
            ],
        )

    def _race(self) -> Exhibit:
        exact = race(self.design)
        figures = {"mean_stun_taken": "Mean STUN", "p_stunned": "Stunned"}
        measures = {"mean_stun_taken": "on mean STUN", "p_stunned": "on the chance to stun"}
        shows = (
            "Mean STUN taken, and the chance that one hit leaves a target of CON "
            f"{self.usual.con} Stunned, as its defense rises."
        )
        if (most := self.armoured["p_stunned"].max()) < _WORTH_DRAWING:
            del figures["p_stunned"]
            shows = (
                "Mean STUN taken, as the defense rises. Even with none, the chance that one hit "
                f"leaves a target of CON {self.usual.con} Stunned is at most {percent(most)}."
            )
        won, lost = [], []
        for figure in figures:
            normal, killing = by_kind(exact, figure)
            if (ahead := leads(killing, normal)).any():
                won.append(f"{measures[figure]} at defense {ahead.argmax()}")
            else:
                lost.append(measures[figure])
        claims = [f"first leads {self.normal} {listing(won)}"] if won else []
        if lost:
            claims.append(f"never leads {self.normal} {listing(lost, 'or')}")
        return Exhibit(
            "Normal against killing",
            f"With all defense resistant, {self.killing} {', but '.join(claims)}",
            shows,
            "Exact",
            [Panel(t, partial(plots.curves, self.armoured, figure=f)) for f, t in figures.items()],
            [Table.across(self.armoured, ["defense"], "attack", figure) for figure in figures],
        )

    def _knockouts(self) -> Exhibit:
        defense = self._headline_defense()
        bare, armoured, normal = (
            shown(self.cells, "p_ko", attack=attack, defense=defense, resistant_share=share)
            for attack, share in ((self.killing, 0), (self.killing, 1), (self.normal, 1))
        )
        title = (
            f"Against defense {defense}, {self.killing} knocks out on {bare} of hits if none of it "
            f"is resistant and {armoured} if all is; {self.normal} on {normal}"
        )
        if bare == armoured:
            title = (
                f"Against defense {defense}, {self.killing} knocks out on {bare} of hits, and "
                f"{self.normal} on {normal}"
            )
        top = self.cells["p_ko"].max() * 1.06

        def draw(share: float, ax: Axes) -> None:
            plots.curves(where(self.cells, resistant_share=share), ax, figure="p_ko")
            ax.set_ylim(-0.03 * top, top)

        panels = [Panel(f"{percent(share)} resistant", partial(draw, share)) for share in _SHARES]
        if (self.cells.groupby(["attack", "defense"])["p_ko"].nunique() == 1).all():
            panels = [Panel("Resistant or not", partial(draw, 1))]
        return Exhibit(
            "Knockout chance",
            title,
            f"The chance that one hit knocks out a fresh target with STUN {self.usual.stun}.",
            "Exact",
            panels,
            [Table.across(self.cells, ["defense", "attack"], "resistant_share", "p_ko")],
        )

    def _depth(self) -> Exhibit:
        frame = self.armoured[self.armoured["defense"].isin(self.defenses)]
        defense = self._headline_defense()
        there = where(frame, defense=defense)
        deepest = max(BANDS, key=lambda b: (there[f"p_ko_{b}"].max() >= 0.001, BANDS.index(b)))
        normal, killing = (shown(there, f"p_ko_{deepest}", attack=it) for it in self.usual.names)
        every = {name: where(frame, attack=name) for name in self.usual.names}
        drawn = {name: it for name, it in every.items() if it["p_ko"].max() >= _WORTH_DRAWING}
        bands = "; ".join(f"{b}: {m}" for b, m in zip(BANDS, BAND_MEANINGS, strict=True))
        plot = partial(plots.knockout_depth, most=max(frame["p_ko"].max(), 0.01))
        return Exhibit(
            "Knockout depth",
            f"Through {defense} resistant defense, {killing} of {self.killing} hits leave the "
            f"target {_DEPTHS[deepest]}, and {normal} of {self.normal} hits",
            "One hit's knockouts by recovery band, in percent, with all defense resistant. "
            f"The bands are {bands}.",
            "Exact",
            list(bar_panels(drawn, plot)),
            [Table.of(frame, "attack", "defense", "p_ko", *(f"p_ko_{band}" for band in BANDS))],
        )

    def _hits(self) -> Block:
        frame = hero.survive(self.design, attack=self.usual.names, **self.usual.target, exact=True)
        claims = [
            f"{name} never does" if mean == "never" else f"{name} needs {mean} hits on average"
            for name in self.usual.names
            for mean in [shown(frame, "mean_attacks", attack=name)]
        ]
        title = f"To drop a target with {self.usual.target_words}, {listing(claims)}"
        if frame["p_down"].max() < _WORTH_DRAWING:
            return Text(f"{title}.", lead="Hits to knockout.")
        # Past this, both attacks have all but surely done it.
        unsettled = frame["within"][frame["p_down"] < 0.999]
        frame = frame[frame["within"] <= max(5, unsettled.max() + 1 if len(unsettled) else 0)]
        earlier = frame.groupby("attack")["p_down"].shift(fill_value=0)
        frame = frame.assign(p_falls=frame["p_down"] - earlier)
        return Exhibit(
            "Hits to knockout",
            title,
            "The hit on which the target is knocked out or killed, with no recoveries.",
            "Exact",
            [
                Panel("Falls on this hit", partial(plots.curves, frame, figure="p_falls")),
                Panel("Still standing", partial(plots.survival, frame)),
            ],
            [Table.across(frame, ["within"], "attack", f) for f in ("p_falls", "p_down")],
        )

    def _locations(self) -> Exhibit:
        usual, figure = self.usual, "mean_stun_taken"
        asked: dict[str, Any] = self.axes | usual.target | {"location": self.part.locations.names}
        frame, target = hero.sweep(self.design, **asked, exact=True), usual.target_words
        if frame[figure].max() < 0.5:  # the attacks barely get through
            asked.update(defense=0, resistant=0)
            frame = hero.sweep(self.design, **asked, exact=True)
            target = "no defense"
        by_attack = {name: where(frame, attack=name) for name in usual.names}
        claims = []
        for name, rows in by_attack.items():
            least, most = rows.nsmallest(1, figure), rows.nlargest(1, figure)
            low, high = (f"{shown(it, figure)} ({it['location'].iloc[0]})" for it in (least, most))
            same = shown(least, figure) == shown(most, figure)
            reach = f"{shown(most, figure)} anywhere" if same else f"from {low} to {high}"
            claims.append(f"{name} does {reach}")
        return Exhibit(
            "Hit locations",
            f"In mean STUN through {target}, {listing(claims)}",
            "The mean STUN taken from a hit at each location, with no sectional armor.",
            "Exact",
            list(bar_panels(by_attack, partial(mean_stun, most=frame[figure].max()))),
            [Table.of(frame, "attack", "location", figure, "mean_body_taken", "p_stunned", "p_ko")],
        )
