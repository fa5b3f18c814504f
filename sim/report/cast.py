"""The HERO characters: how many hits each takes, who wins, and how long a loser stays out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sim import hero, plots
from sim.core.text import count, listing
from sim.design.model import Design, hero_part
from sim.hero.character import Character
from sim.hero.damage import BAND_FLOORS
from sim.hero.questions import FIGHT
from sim.hero.scenes.clock import SEGMENTS
from sim.hero.scenes.duel import seconds_to_wake
from sim.output.ranking import from_both_sides, ranking
from sim.output.rounding import rounded
from sim.plots._style import whole_percent
from sim.report.parts import Block, Exhibit, Panel, Table, Text, shown, where

DUELS, MOST_FIGHTERS = 100_000, 12
_MANY_DRAWS = 0.1  # a share of duels that the headline must mention


def cast_blocks(design: Design, sampling: dict[str, Any]) -> Iterator[Block]:
    part = hero_part(design)
    cast = part.characters[:MOST_FIGHTERS]
    if len(cast) < len(part.characters):
        words = f"What follows covers the first {len(cast)} of {len(part.characters)} characters."
        yield Text(words, aside=True)
    if cast:
        yield _hits_to_drop(design, cast)
    if recovering := [each for each in cast if each.rec]:
        yield _waking(recovering)
    if len(cast) < 2:
        yield Text("The design needs two characters for a duel.", lead="No duels.", aside=True)
        return
    yield _duel_exhibit(duels(design, {**sampling, "trials": DUELS}))


def duels(design: Design, sampling: dict[str, Any]) -> pd.DataFrame:
    part = hero_part(design)
    first = replace(part, characters=part.characters[:MOST_FIGHTERS])
    return hero.fight(replace(design, hero=first), **sampling)


def _hits_to_drop(design: Design, cast: Sequence[Character]) -> Table:
    """Each real attack meets the defense that is its own, with any reduction and armor."""
    users: dict[str, list[str]] = {}
    for each in cast:
        for attack in each.attacks:
            users.setdefault(str(attack), []).append(each.name)
    names = [each.name for each in cast]
    frame = hero.survive(design, attack=list(users), target=names, within=1, exact=True)
    rows = [
        [f"{attack} ({listing(who)})", *rounded(where(frame, attack=attack), "mean_attacks")]
        for attack, who in users.items()
    ]
    heading = "Mean hits that each character's attack needs to drop each character. Exact"
    return Table(["Attack", *names], rows, heading)


def _waking(cast: Sequence[Character]) -> Exhibit:
    depths = np.arange(0, BAND_FLOORS[-1] - 1, -1)
    frames = []
    for each in cast:
        stun, segment = np.meshgrid(depths, np.arange(1, SEGMENTS + 1))
        seconds = seconds_to_wake(each, stun, np.full_like(stun, each.body), segment)
        columns = {
            "target": each.name,
            "stun_left": depths,
            "mean_seconds_out": seconds.mean(axis=0),
        }
        frames.append(pd.DataFrame(columns))
    times = pd.concat(frames)
    light, deep = (
        where(times, stun_left=floor).nlargest(1, "mean_seconds_out").iloc[0]
        for floor in BAND_FLOORS[::2]
    )
    edges = [0, *(floor + step for floor in BAND_FLOORS for step in (5, 0, -1))]
    drawn = times[times["stun_left"].isin(edges)].round()

    def draw(ax: Axes) -> None:
        plots.heatmap(drawn, ax, figure="mean_seconds_out", x="stun_left", y="target")
        ax.set_ylabel("Character")
        ax.invert_yaxis()

    return Exhibit(
        "Time to wake",
        f"On average, waking takes up to {light['mean_seconds_out']:.0f} seconds from STUN "
        f"{BAND_FLOORS[0]}, and up to {deep['mean_seconds_out']:.0f} from {BAND_FLOORS[-1]} "
        f"({deep['target']})",
        "Seconds from a knockout until a character that is left alone, and isn't dying, wakes: the "
        f"mean over the segments it could fall in. Below STUN {BAND_FLOORS[-1]} the GM decides. "
        "Characters with REC 0 never wake, and are left out.",
        "Exact",
        [Panel("", draw, 2.2 + 0.25 * len(cast))],
        [Table.across(times, ["stun_left"], "target", "mean_seconds_out")],
        dense=True,
    )


def _duel_exhibit(frame: pd.DataFrame) -> Exhibit:
    best = from_both_sides(frame).sort_values("p_win_a", kind="stable").iloc[[-1]]
    overall = ranking(frame)
    leaders = list(overall.index[overall["leads"]])
    lead = f"{leaders[0]} wins most often,"
    if leaders[1:]:
        lead = f"{listing(leaders, most=4)} lead, too close to call, and win about"
    title = (
        f"{lead} {shown(overall, 'p_win_a')} of duels; the most lopsided is "
        f"{best['a'].iloc[0]} against {best['b'].iloc[0]}, at {shown(best, 'p_win_a')}"
    )
    if (draws := frame["p_draw"].mean()) >= _MANY_DRAWS:
        title += f"; {whole_percent(draws)}% are draws"
    fighters = len(overall)
    longest = min(max(len(name) for name in overall.index), 22)
    return Exhibit(
        "Duels",
        title if overall["p_win_a"].any() else "Nobody can win: every duel is a draw",
        "How often the character on the left beats the one below, in percent.",
        f"Sampled, {count(DUELS, 'duel')} a pair",
        [Panel("", partial(plots.win_rates, frame), 2.4 + 0.25 * fighters + 0.05 * longest)],
        [Table.of(frame, "a", "b", *(figure.name for figure in FIGHT.figures))],
        dense=True,
    )
