"""Simpler rules, with the one that costs least set beside the design."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from sim import classified, plots
from sim.balance.simpler import simpler, words
from sim.core.errors import InputError
from sim.design.model import Design
from sim.engine.sampling import Sampling
from sim.report.commands import Commands
from sim.report.parts import Bullets, PageBlock, Text, bounded
from sim.views.parts import Table, bar_panels
from sim.views.showing import ShownView
from sim.views.suited import Suited


def simpler_blocks(
    design: Design, sampling: dict[str, Any], commands: Commands
) -> Iterator[PageBlock]:
    if not design.weapons or design.left_out:
        return
    try:
        result = simpler(design, sampling=Sampling.read(**bounded(sampling)))
    except InputError as error:
        yield Text(f"No simpler rule can be fitted: {error}.", aside=True)
        return
    yield Text(
        "New ratings, DFs and thresholds are fitted to each easier rule: one table for every "
        "weapon, adding in place of multiplying, and both."
    )
    yield Bullets([f"{name}: {result.headline(name)}" for name in result.found])
    if not result.candidates:
        return
    name, suited = result.best, Suited(design)
    best = result.candidates[name]
    yield Bullets([*words.account(design, best)], f"The one that costs least is {name}")
    yield Text(" ".join([*words.remarks(design), words.method(design, result.trials)]), aside=True)
    cells = {"weapon": suited.blows["weapon"], "toughness": suited.toughness, "cool": 0}
    frames = {
        title: classified.sweep(each, **cells, exact=True).drop(columns=["table", "df"])
        for title, each in (("Now", design), (name, best.design))
    }
    yield ShownView(
        "Old against new",
        f"With {name}, {result.headline(name).lower().removesuffix('.')}",
        pd.concat(frames),
        f"Each weapon's hits by degree, at Toughness {suited.toughness} with no Cool or armor.",
        "Exact",
        list(bar_panels(frames, plots.degrees)),
        [
            Table(list(table), list(zip(*table.values(), strict=True)), words.NUMBERS)
            for table in words.number_tables(design, {name: best})
        ],
    )
    yield commands.offer("For each kind in full, and to write one as a design", "simplify")
