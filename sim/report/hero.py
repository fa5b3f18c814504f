"""The HERO section."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sim import hero, plots
from sim.balance.normal_vs_killing import by_kind, cast_dcs, leads, race, typical, typical_dc
from sim.core.text import listing, percent
from sim.design.model import Design, hero_part
from sim.engine.arrays import Floats
from sim.engine.estimates import short_of_certain
from sim.hero.attack import KINDS, Attack
from sim.hero.damage import BAND_MEANINGS, BANDS
from sim.hero.locations import STANDARD
from sim.hero.strikes import Setting, outcomes
from sim.plots._bars import bars_height
from sim.plots._distributions import shares_of
from sim.report.parts import Block, Exhibit, Panel, Table, Text, method_under_title, shown, where

_SHARES = (0.0, 0.5, 1.0)
_WORTH_DRAWING = 0.0005  # a smaller chance rounds to nothing


class HeroSection:
    def __init__(self, design: Design, method: dict[str, Any]) -> None:
        self.design, dc = design, typical_dc(design)
        self.part = hero_part(design)
        self.edition = self.part.played()
        self.attacks = [Attack.of_dc(dc, kind) for kind in KINDS]
        self.normal, self.killing = names = [str(attack) for attack in self.attacks]
        self.con = typical(design, "con")
        self.target: dict[str, Any] = {stat: typical(design, stat) for stat in ("stun", "body")}
        step = -(-dc // 15)
        self.top = min(40, 5 * -(-dc * 4 // 5)) if step == 1 else 40 * step
        sweep = partial(
            hero.sweep,
            design,
            attack=names,
            defense=range(0, self.top + 1, step),
            resistant=[percent(share) for share in _SHARES],
            con=self.con,
            **self.target,
        )
        self.cells, self.exact = sweep(**method), sweep(exact=True)
        self.armoured = where(self.cells, resistant_share=1)
        self.defenses = list(range(0, self.top + 1, 5 * step if self.top > 10 else 1))

    def blocks(self) -> Iterator[Block]:
        yield self._setting()
        yield from (self._rolls(), self._race())
        if self.exact["p_ko"].max() >= _WORTH_DRAWING:
            yield from (self._knockouts(), self._depth())
        else:
            yield Text(
                "Even with no defense, the chance that one hit knocks this target out is "
                f"{percent(self.exact['p_ko'].max())}, so there is nothing to draw.",
                lead="Knockouts.",
            )
        yield self._hits()

    def _setting(self) -> Text:
        follow = "These follow the design's characters, where it has any."
        if self.part.characters and not cast_dcs(self.design):
            follow = (
                "The target follows the design's characters, whose attacks give no DC to follow."
            )
        if self.edition.rules.hit_locations:
            table = "standard" if self.part.locations == STANDARD.locations else "design's own"
            follow += (
                f" Each hit rolls a location on the {table} table, and this target wears no "
                "sectional armor."
            )
        return Text(
            f"Edition: {self.edition}. {self.normal} (normal) and {self.killing} (killing) cost "
            f"the same. The target has CON {self.con}, STUN {self.target['stun']} and BODY "
            f"{self.target['body']}. {follow}"
        )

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
        exact, figures = race(self.design), {"mean_stun_taken": "Mean STUN", "p_stunned": "Stunned"}
        won, lost = [], []
        for figure, measure in zip(figures, ("on mean STUN", "on the chance to stun"), strict=True):
            normal, killing = by_kind(exact, figure)
            if (ahead := leads(killing, normal)).any():
                won.append(f"{measure} at defense {ahead.argmax()}")
            else:
                lost.append(measure)
        claims = [f"first leads {self.normal} {listing(won)}"] if won else []
        if lost:
            claims.append(f"never leads {self.normal} {listing(lost, 'or')}")
        return Exhibit(
            "Normal against killing",
            f"With all defense resistant, {self.killing} {', but '.join(claims)}",
            f"Mean STUN taken, and the chance that one hit leaves a target of CON {self.con} "
            "Stunned, as its defense rises.",
            method_under_title(self.cells),
            [Panel(t, partial(plots.curves, self.armoured, figure=f)) for f, t in figures.items()],
            [Table.across(self.armoured, ["defense"], "attack", figure) for figure in figures],
        )

    def _knockouts(self) -> Exhibit:
        middle = self.defenses[len(self.defenses) // 2]
        bare, armoured, normal = (
            shown(self.exact, "p_ko", attack=attack, defense=middle, resistant_share=share)
            for attack, share in ((self.killing, 0), (self.killing, 1), (self.normal, 1))
        )
        top = max(self.cells["p_ko"].max() * 1.06, 0.01)

        def draw(share: float, ax: Axes) -> None:
            plots.curves(where(self.cells, resistant_share=share), ax, figure="p_ko")
            ax.set_ylim(-0.03 * top, top)

        return Exhibit(
            "Knockout chance",
            f"Against defense {middle}, {self.killing} knocks out on {bare} of hits if none of it "
            f"is resistant and {armoured} if all is; {self.normal} on {normal}",
            f"The chance that one hit knocks out a fresh target with STUN {self.target['stun']}.",
            method_under_title(self.cells),
            [Panel(f"{percent(share)} resistant", partial(draw, share)) for share in _SHARES],
            [Table.across(self.cells, ["defense", "attack"], "resistant_share", "p_ko")],
        )

    def _depth(self) -> Exhibit:
        frame = self.armoured[self.armoured["defense"].isin(self.defenses)]
        rows = {name: where(frame, attack=name) for name in (self.normal, self.killing)}
        middle = self.defenses[len(self.defenses) // 2]
        worst = [
            shown(self.exact, "p_ko_gm", attack=name, defense=middle, resistant_share=1)
            for name in rows
        ]
        most, height = max(frame["p_ko"].max(), 0.01), bars_height(rows[self.normal]) + 0.25
        bands = "; ".join(f"{b}: {m}" for b, m in zip(BANDS, BAND_MEANINGS, strict=True))
        return Exhibit(
            "Knockout depth",
            f"Through {middle} resistant defense, {worst[1]} of {self.killing} hits leave the "
            f"target out until the GM says, and {worst[0]} of {self.normal} hits",
            "One hit's knockouts by recovery band, in percent, with all defense resistant. "
            f"The bands are {bands}.",
            method_under_title(frame),
            [
                Panel(name, partial(plots.knockout_depth, each, most=most), height)
                for name, each in rows.items()
            ],
            [Table.of(frame, "attack", "defense", "p_ko", *(f"p_ko_{band}" for band in BANDS))],
        )

    def _hits(self) -> Exhibit:
        defense, resistant = typical(self.design, "pd"), typical(self.design, "rpd")
        frame = hero.survive(
            self.design,
            attack=[self.normal, self.killing],
            defense=defense,
            resistant=resistant,
            **self.target,
            exact=True,
        )
        # Past this, both attacks have all but surely done it.
        unsettled = frame["within"][frame["p_down"] < 0.999]
        frame = frame[frame["within"] <= max(5, unsettled.max() + 1 if len(unsettled) else 0)]
        earlier = frame.groupby("attack")["p_down"].shift(fill_value=0)
        frame = frame.assign(p_falls=frame["p_down"] - earlier)
        claims = [
            f"{name} never does" if mean == "never" else f"{name} needs {mean} hits on average"
            for name in (self.normal, self.killing)
            for mean in [shown(frame, "mean_attacks", attack=name)]
        ]
        return Exhibit(
            "Hits to knockout",
            f"To drop a target with defense {defense} ({resistant} resistant), {listing(claims)}",
            "The hit on which the target is knocked out or killed, with no recoveries.",
            "Exact",
            [
                Panel("Falls on this hit", partial(plots.curves, frame, figure="p_falls")),
                Panel("Still standing", partial(plots.survival, frame)),
            ],
            [Table.across(frame, ["within"], "attack", f) for f in ("p_falls", "p_down")],
        )
