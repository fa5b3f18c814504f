"""What the figures rest on: the assumptions, and the method."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

import sim
from sim.classified.rules import ClassifiedRules
from sim.core.text import count
from sim.core.toml import spell
from sim.design.games import GAMES
from sim.design.model import Design
from sim.engine.estimates import is_chance
from sim.engine.lists import spread
from sim.engine.switches import OUTSIDE, switches
from sim.hero.rules import EDITIONS
from sim.output.labels import FIGURES, free_axes, words_for
from sim.report.parts import Block, Bullets, Table, Text


def assumptions(design: Design) -> Iterator[Block]:
    if design.note:
        yield Text(design.note, lead="The design's note.", aside=True)
    yield Text(
        "A rule is stated if the posts that describe the game say so, from an outside source if "
        "it was read from other HERO tools and rules summaries, and assumed if nothing settles "
        "it. Change a switch in the design file, or for one run like this:",
        command=f"hitlab report --set {'min_df=0' if design.classified else 'stunned_dcv=half'}",
    )
    if design.classified:
        yield _switches(design.classified.rules, ClassifiedRules(), "Classified")
        yield Bullets(GAMES["classified"].assumed, "Also assumed for Classified")
    if design.hero:
        played = design.hero.played()
        status = "" if played.name == "classic" else OUTSIDE
        yield _switches(played.rules, EDITIONS[played.name], f"HERO, {played}", status)
        yield Bullets(GAMES["hero"].assumed, "Also assumed for HERO")


def _switches(rules: object, published: object, name: str, status: str = "") -> Table:
    rows = []
    for key, switch in switches(type(rules)).items():
        value, default = getattr(rules, key), getattr(published, key)
        standing = status or switch.status
        if value != default:
            standing = f"house rule, in place of {spell(default)} ({standing})"
        rows.append([key, spell(value), standing, switch.meaning])
    return Table(["Switch", "Value", "Status", "Meaning"], rows, f"Switches: {name}")


def method(design: Design, sampling: dict[str, Any]) -> Iterator[Block]:
    yield Text(
        f"Made by hitlab {sim.__version__} with seed {sampling['seed']}. A sampled figure comes "
        f"from {count(sampling['trials'], 'roll')} of simulated dice, and is rounded to its 95% "
        "interval. An exact figure counts every possible roll. Goals, the fix and comparisons are "
        "always exact, and duels always sampled.",
        lead="Method.",
    )
    sweeps: dict[str, Any] = {}
    if design.classified:
        axes = {
            "table": design.classified.locations.tables[:6],
            "toughness": spread(design.classified.toughness, 12),
            "cool": spread(design.classified.cool, 12),
        }
        sweeps["Classified"] = sim.classified.sweep, axes
    if design.hero:
        sweeps["HERO"] = sim.hero.sweep, {}
    rows = [
        [
            system,
            *_largest_gap(sweep(design, **axes, **sampling), sweep(design, **axes, exact=True)),
        ]
        for system, (sweep, axes) in sweeps.items()
    ]
    if rows:
        headings = ["System", "Chances compared", "Largest gap", "95% interval there", "Where"]
        yield Table(headings, rows, "The largest gap between sampled and exact figures")
        yield Text(
            "The two engines share the rules but not the dice, so each checks the other. The "
            "largest of so many gaps will often lie a little outside its own interval."
        )


def _largest_gap(sampled: pd.DataFrame, exact: pd.DataFrame) -> list[str]:
    chances = [name for name in FIGURES if name in exact and is_chance(name)]
    gaps = np.abs(sampled[chances].to_numpy() - exact[chances].to_numpy()).round(12)
    row, column = divmod(int(gaps.argmax()), len(chances))
    cell, figure = sampled.iloc[row], chances[column]
    return [
        f"{gaps.size:,}",
        f"{gaps.max() * 100:.2g} points",
        f"±{(cell[f'{figure}_high'] - cell[f'{figure}_low']) * 50:.2g} points",
        f"{FIGURES[figure].title}: {words_for(sampled.iloc[[row]], free_axes(sampled))}",
    ]
