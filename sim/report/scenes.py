"""The design's scenes: who wins, and at what cost."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import isqrt
from typing import Any

import pandas as pd

from sim.balance.scenes import play, scenes_words
from sim.classified.injury import SERIOUS
from sim.core.text import count
from sim.design.games import GAMES
from sim.design.model import Design, classified_part, game_part
from sim.engine.lists import spread
from sim.engine.sides import Scene
from sim.output.labels import pairing_words
from sim.plots._bars import outcomes
from sim.report.parts import Block, Exhibit, Table, bar_panels, shown, where

MOST_TRIALS, _MOST_ROWS = 10_000, 16


def bounded(sampling: dict[str, Any]) -> dict[str, Any]:
    """Every scene in a report is played as often, so one fight has one figure throughout."""
    # Threads only get in each other's way on so few trials.
    return sampling | {"trials": min(sampling["trials"], MOST_TRIALS), "workers": 1}


def method(sampling: dict[str, Any]) -> str:
    trials = bounded(sampling)["trials"]
    # The 95% interval of an even chance, which is the widest.
    error = min(100, 98 / trials**0.5)
    return f"Sampled, {count(trials, 'trial')} a scene, so within about ±{error:.2g} points"


def played(design: Design, system: str, sampling: dict[str, Any]) -> pd.DataFrame:
    return play(design, system, _few(game_part(design, system).scenes), **bounded(sampling))


def scene_blocks(design: Design, system: str, sampling: dict[str, Any]) -> Iterator[Block]:
    scenes = game_part(design, system).scenes
    if not scenes:
        return
    frame = played(design, system, sampling)
    if system == "hero":
        topic, means = "HERO scenes", "those down at the end and the seconds are means"
    else:
        topic, means = "Scenes", "those down, the rounds and the Cool are means"
        if classified_part(design).rules.top < SERIOUS:
            frame = frame.drop(columns="p_injured_a")
        else:
            means += ", and A is injured if anyone on that side takes a 2DI or worse"
    figures = (figure.name for figure in GAMES[system].questions["scene"].figures)
    columns = [name for name in ("first", *figures) if name in frame]
    shows = (
        f"How each of {scenes_words(design, system)} ends, in percent. A is the side named first. "
        f"In the numbers, {means}"
    )
    if (rows := _rows(scenes)) > len(frame):
        shows += f". These are {len(frame)} of the {rows:,} pairings of sides"
    yield Exhibit(
        topic,
        _title(frame),
        f"{shows}.",
        method(sampling),
        list(bar_panels({"": frame}, outcomes)),
        [Table.of(frame, "scene", "a", "b", *columns)],
    )


def _rows(scenes: Sequence[Scene]) -> int:
    return sum(len(scene.a) * len(scene.b) for scene in scenes)


def _few(scenes: Sequence[Scene]) -> tuple[Scene, ...]:
    """The first scenes, with as many of the sides that each lists as there is room for."""
    scenes = scenes[:_MOST_ROWS]
    trimmed = ([_trimmed(scene, most) for scene in scenes] for most in range(_MOST_ROWS, 0, -1))
    return tuple(next(each for each in trimmed if _rows(each) <= _MOST_ROWS))


def _trimmed(scene: Scene, most: int) -> Scene:
    """Where both sides list many, they share the room."""
    a = spread(scene.a, max(isqrt(most), most // len(scene.b)))
    return replace(scene, a=tuple(a), b=tuple(spread(scene.b, most // len(a))))


def _title(frame: pd.DataFrame) -> str:
    ranked = frame.sort_values("p_win_a", kind="stable")
    worst, best = ranked.iloc[[0]], ranked.iloc[[-1]]

    def rate(row: pd.DataFrame) -> str:
        cell = row[["scene", "a", "b"]].iloc[0].to_dict()
        alone = len(where(frame, scene=cell["scene"])) == 1
        return f"{shown(row, 'p_win_a')} ({cell['scene'] if alone else pairing_words(cell)})"

    if len(frame) == 1:
        return f"In the scenes played, side A won {rate(best)}"
    if shown(worst, "p_win_a") == shown(best, "p_win_a"):
        return f"In the scenes played, side A won {shown(best, 'p_win_a')} with each of these sides"
    return f"In the scenes played, side A won from {rate(worst)} to {rate(best)}"
