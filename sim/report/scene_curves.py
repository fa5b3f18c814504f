"""How a scene's odds move with the number of enemies, and with Cool."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from sim import plots
from sim.balance.scenes import play
from sim.classified.character import Character
from sim.core import limits
from sim.core.text import listing
from sim.design.model import Design, classified_part, game_part
from sim.engine.lists import spread
from sim.engine.sides import Scene, Side
from sim.output.rounding import rounded
from sim.report import scenes
from sim.report.parts import Block, Exhibit, Panel, Table, Text, shown, where

_MOST_SCENES, _MOST_NUMBERS, _MOST_POOLS = 4, 10, 7
_WINS = ["p_win_a", "p_win_a_low", "p_win_a_high", "method"]


def against_enemies(design: Design, system: str, sampling: dict[str, Any]) -> Iterator[Block]:
    rows = []
    for scene in _chosen(design, system):
        [a], [b] = scene.a, scene.b
        first, *later = b.fights
        enemy = max(first, key=first.count)
        own, start = first.count(enemy), first.index(enemy)
        others = [name for name in first if name != enemy]
        most = min(max(2 * own, 4), limits.FIGHTERS - len(others))
        after = [_side_words(fight) for fight in later]
        fight = [_side_words(others[:start]), f"n {enemy}", _side_words(others[start:])]
        text = " then ".join([" + ".join(filter(None, fight)), *after])
        for number in sorted({own, *spread(range(1, most + 1), _MOST_NUMBERS)}):
            side = Side(text, (_with_number(first, enemy, number), *later))
            rows.append((f"{scene.name}: {a} against {text}", number, replace(scene, b=(side,))))
    if rows:
        frame = _wins(design, system, rows, "enemies", sampling)
        yield _exhibit(
            "More enemies" if system == "classified" else "More HERO enemies",
            frame,
            "enemies",
            "n = {}",
            "by the number n of the most numerous enemy in its first fight",
            design,
            system,
            sampling,
        )


def _with_number(fighters: Sequence[str], name: str, number: int) -> tuple[str, ...]:
    """The order counts, so the last of this name leave, and more join after the last."""
    places = [place for place, each in enumerate(fighters) if each == name]
    end = places[:number][-1] + 1
    later = (each for each in fighters[end:] if each != name)
    return (*fighters[:end], *[name] * (number - len(places)), *later)


def against_cool(design: Design, sampling: dict[str, Any]) -> Iterator[Block]:
    part, rows, copies = classified_part(design), [], dict[str, Character]()
    step = part.rules.cool_per_df
    for scene in _chosen(design, "classified"):
        [a], [b] = scene.a, scene.b
        team = [part.character(name) for name in a.fights[0]]
        own = max(each.cool for each in team)
        most = min(max(2 * own, 6 * step), limits.COOL)
        for cool in sorted({own, *spread(range(0, most + 1, step), _MOST_POOLS)}):
            # Copies, since the other side may have the same character. No file can name one so.
            cast = [replace(each, name=f"{each.name}\0{cool}", cool=cool) for each in team]
            copies |= {each.name: each for each in cast}
            side = Side(a.text, (tuple(each.name for each in cast),))
            rows.append((f"{scene.name}: {a} against {b}", cool, replace(scene, a=(side,))))
    if rows:
        part = replace(part, characters=(*part.characters, *copies.values()))
        frame = _wins(replace(design, classified=part), "classified", rows, "cool_pool", sampling)
        yield _exhibit(
            "Cool in scenes",
            frame,
            "cool_pool",
            "{} Cool",
            "by the Cool that each fighter on that side starts with",
            design,
            "classified",
            sampling,
        )


def _chosen(design: Design, system: str) -> list[Scene]:
    """The first few. Of the sides that one lists, the middle one stands for the rest."""
    return [
        replace(scene, a=(scene.a[len(scene.a) // 2],), b=(scene.b[len(scene.b) // 2],))
        for scene in game_part(design, system).scenes[:_MOST_SCENES]
    ]


def _side_words(names: Sequence[str]) -> str:
    groups = ((name, len(list(same))) for name, same in groupby(names))
    return " + ".join(f"{number} {name}" if number > 1 else name for name, number in groups)


def _wins(
    design: Design,
    system: str,
    rows: Sequence[tuple[str, int, Scene]],
    axis: str,
    sampling: dict[str, Any],
) -> pd.DataFrame:
    """Each row is a line's name, a value of the axis, and the scene to play there."""
    lines, values, each = zip(*rows, strict=True)
    numbered = (replace(scene, name=f"row {number}") for number, scene in enumerate(each))
    frame = play(design, system, numbered, **scenes.bounded(sampling))
    return frame[_WINS].assign(scene=lines, **{axis: values})


def _exhibit(
    topic: str,
    frame: pd.DataFrame,
    axis: str,
    point: str,
    by: str,
    design: Design,
    system: str,
    sampling: dict[str, Any],
) -> Block:
    lines = [where(frame, scene=name) for name in frame["scene"].unique()]
    line = max(lines, key=lambda rows: rows["p_win_a"].max() - rows["p_win_a"].min())
    even = int((line["p_win_a"] - 0.5).abs().argmin())
    claims = [
        f"{shown(line.iloc[[at]], 'p_win_a')} with {point.format(line[axis].iloc[at])}"
        for at in sorted({0, even, len(line) - 1})
    ]
    shows = f"The chance that the side named first wins, {by}."
    if (every := len(game_part(design, system).scenes)) > len(lines):
        shows += f" These are the first {len(lines)} of {every} scenes."

    if len(chances := set(rounded(frame, "p_win_a"))) == 1:
        scene = listing(frame["scene"].unique())
        words = f"{scene}. The chance to win is {chances.pop()} at every number tried."
        return Text(f"{words} {scenes.method(sampling)}.", lead=f"{topic}.")

    def draw(rows: pd.DataFrame, ax: Axes) -> None:
        plots.curves(rows, ax, figure="p_win_a", x=axis)
        ax.set(ylim=(-0.03, 1.04), ylabel="Chance to win")

    return Exhibit(
        topic,
        f"{line['scene'].iloc[0]}. The chance to win is {', '.join(claims)}",
        shows,
        scenes.method(sampling),
        [Panel(lines[0]["scene"].iloc[0] if len(lines) == 1 else "", partial(draw, frame), 3.8)],
        [Table.of(frame, "scene", axis, "p_win_a")],
    )
