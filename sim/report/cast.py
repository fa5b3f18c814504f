"""The HERO characters: how many hits each takes, and how long a loser stays out."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sim import hero, plots
from sim.core.text import listing
from sim.design.model import Design, hero_part
from sim.hero.character import HeroCharacter
from sim.hero.damage import BAND_FLOORS
from sim.hero.scenes.clock import SEGMENTS
from sim.hero.scenes.duel import seconds_to_wake
from sim.output.rounding import rounded
from sim.report.parts import Exhibit, PageBlock, Text
from sim.views.parts import Panel, Table, where
from sim.views.suited import MOST_FIGHTERS


def cast_blocks(design: Design) -> Iterator[PageBlock]:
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


def _hits_to_drop(design: Design, cast: Sequence[HeroCharacter]) -> Table:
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


def _waking(cast: Sequence[HeroCharacter]) -> Exhibit:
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
