"""The HERO characters: who wins, and how long a loser stays out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sim import hero, plots
from sim.design.model import Design, hero_part
from sim.games.hero import duel
from sim.games.hero.character import Character
from sim.games.hero.damage import BAND_FLOORS
from sim.report.parts import Block, Exhibit, Panel, Table, Text, shown, spread
from sim.text import count

DUELS, MOST_FIGHTERS = 100_000, 12
_SEGMENTS = np.arange(1, 13)


def cast_blocks(design: Design, sampling: dict[str, Any]) -> Iterator[Block]:
    part = hero_part(design)
    cast = part.characters[:MOST_FIGHTERS]
    if recovering := [each for each in cast if each.rec]:
        yield _waking(recovering)
    if len(cast) < 2:
        yield Text("The design needs two characters for a duel.", lead="No duels.", aside=True)
        return
    design = replace(design, hero=replace(part, characters=cast))
    sampling = {**sampling, "trials": DUELS}
    yield _duels(hero.fight(design, **sampling), len(part.characters))


def _waking(cast: Sequence[Character]) -> Exhibit:
    depths = np.arange(0, BAND_FLOORS[-1] - 1, -1)
    frames = []
    for each in cast:
        stun, segment = np.meshgrid(depths, _SEGMENTS)
        seconds = duel.seconds_to_wake(each, stun, np.full_like(stun, each.body), segment)
        columns = {
            "target": each.name,
            "stun_left": depths,
            "mean_seconds_out": seconds.mean(axis=0),
        }
        frames.append(pd.DataFrame(columns))
    frames.sort(key=lambda rows: rows["mean_seconds_out"].sum())
    slowest, few = frames[-1], pd.concat(spread(frames, 5))
    light, deep = (slowest["mean_seconds_out"].iloc[-floor] for floor in BAND_FLOORS[::2])

    def draw(ax: Axes) -> None:
        plots.curves(
            few.rename(columns={"target": "a"}), ax, figure="mean_seconds_out", x="stun_left"
        )
        ax.invert_xaxis()

    return Exhibit(
        "Time to wake",
        f"{slowest['target'].iloc[0]} is slowest to wake: {light:.0f} seconds from STUN "
        f"{BAND_FLOORS[0]}, and {deep:.0f} from {BAND_FLOORS[-1]}",
        "Seconds from a knockout until a character that is left alone, and isn't dying, wakes: the "
        f"mean over the segments it could fall in. Below STUN {BAND_FLOORS[-1]} the GM decides.",
        "Exact",
        [Panel("", draw)],
        [Table.across(pd.concat(frames), ["stun_left"], "target", "mean_seconds_out")],
    )


def _duels(frame: pd.DataFrame, cast: int) -> Exhibit:
    wins = pd.concat(
        frame.assign(a=frame[one], b=frame[other]).assign(
            **{f"p_win_a{end}": frame[f"p_win_{one}{end}"] for end in ("", "_low", "_high")}
        )
        for one, other in ("ab", "ba")
    )
    best = wins.sort_values("p_win_a", kind="stable").iloc[[-1]]
    overall = wins.groupby("a", sort=False)["p_win_a"].mean()
    title = (
        f"{overall.idxmax()} wins most often, {overall.max():.0%} of duels; the most lopsided is "
        f"{best['a'].iloc[0]} against {best['b'].iloc[0]}, at {shown(best, 'p_win_a')}"
    )
    fighters = len(overall)
    longest = min(max(len(name) for name in overall.index), 22)
    return Exhibit(
        "Duels",
        title if overall.max() else "Nobody can win: every duel is a draw",
        "How often the character on the left beats the one below, in percent. A report fights at "
        f"most {MOST_FIGHTERS} characters"
        + (f": these are the first {fighters} of {cast}." if cast > fighters else "."),
        f"Sampled, {count(DUELS, 'duel')} a pair",
        [Panel("", partial(plots.win_rates, frame), 2.4 + 0.25 * fighters + 0.05 * longest)],
        [Table.of(frame, "a", "b", *duel.FIGURES)],
    )
