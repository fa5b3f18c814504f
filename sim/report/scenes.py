"""The design's scenes: who wins, and at what cost."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from sim.balance.scenes import play, scenes_words
from sim.classified.injury import SERIOUS
from sim.design.games import GAMES
from sim.design.model import Design, game_part
from sim.engine.lists import spread
from sim.engine.sides import Scene
from sim.output.labels import method_words, pairing_words
from sim.plots._bars import bars_height, outcomes
from sim.report.coverage import Coverage
from sim.report.parts import Block, Exhibit, Panel, Table, shown, where

MOST_TRIALS, _MOST_ROWS = 100_000, 16


def classified_scenes(covered: Coverage) -> Iterator[Block]:
    means, left_out = "those down, the rounds and the Cool are means", []
    if covered.rules.top < SERIOUS:
        left_out.append("p_injured_a")
    else:
        means += ", and A is injured if anyone on that side takes a 2DI or worse"
    sampling = {name: value for name, value in covered.method.items() if name != "exact"}
    return _scenes("Scenes", covered.design, "classified", sampling, means, left_out)


def hero_scenes(design: Design, sampling: dict[str, Any]) -> Iterator[Block]:
    means = "those down at the end and the seconds are means"
    return _scenes("HERO scenes", design, "hero", sampling, means)


def _scenes(
    topic: str,
    design: Design,
    system: str,
    sampling: dict[str, Any],
    means: str,
    left_out: Sequence[str] = (),
) -> Iterator[Block]:
    scenes = game_part(design, system).scenes
    if not scenes:
        return
    sampling = sampling | {"trials": min(sampling["trials"], MOST_TRIALS)}
    frame = play(design, system, _few(scenes), **sampling)
    figures = (figure.name for figure in GAMES[system].questions["scene"].figures)
    columns = [name for name in ("first", *figures) if name in frame and name not in left_out]
    shows = f"How each of {scenes_words(design, system)} ends, in percent. In the numbers, {means}"
    if (rows := _rows(scenes)) > len(frame):
        shows += f". These are {len(frame)} of the {rows:,} pairings of sides"
    yield Exhibit(
        topic,
        _title(frame),
        f"{shows}.",
        method_words(frame),
        [Panel("", partial(outcomes, frame), bars_height(frame))],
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
    b = spread(scene.b, most)
    return replace(scene, a=tuple(spread(scene.a, most // len(b))), b=tuple(b))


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
