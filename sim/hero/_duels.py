"""Duels between a design's characters."""

from concurrent.futures import Executor
from dataclasses import asdict
from itertools import combinations

import numpy as np
import pandas as pd

from sim._results import result
from sim.core.errors import InputError
from sim.design.grid import AxisReader, Dimension, Grid
from sim.design.loading import as_design
from sim.design.model import Design, hero_editions, hero_part
from sim.design.switches import Settings
from sim.engine import axes
from sim.engine.axes import Axis, reusable
from sim.engine.estimates import Figures
from sim.engine.sampling import TRIALS, Sampling
from sim.hero import duels as duel


def fight(
    design: Design | None = None,
    a: Axis | None = None,
    b: Axis | None = None,
    *,
    edition: Axis | None = None,
    trace: bool = False,
    set: Settings | None = None,
    trials: float | str = TRIALS,
    seed: int | str = 0,
    workers: int | str | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Who wins a duel between `a` and `b`.

    With one name, that character meets each of the others; with none, each pair meets once.
    With `trace`, the rows tell one seeded duel instead, event by event.
    """
    design, sampling = as_design(design, set), Sampling.read(trials, seed, workers, executor)
    edition = reusable(edition)
    grid = _pairings(design, a, b, edition)
    if trace and (grid.size > 1 or a is None or b is None):
        raise InputError("trace: tells one duel, so give two characters and one edition")
    cells, editions, cast = grid.frame(), hero_editions(design, edition), hero_part(design)
    duels = [
        duel.Duel(editions[label], cast.character(one), cast.character(other))
        for label, one, other in cells.to_numpy()
    ]
    if trace:
        return pd.DataFrame(map(asdict, duel.trace(duels[0], sampling.seed).events))
    figures = Figures(duel.FIGURES, len(cells))
    figures.trials[:] = sampling.trials
    for row, tally in enumerate(sampling.run([each.job() for each in duels], "Fighting")):
        for name, estimate in duel.duel_figures(tally).items():
            figures.put(np.array([row]), name, estimate)
    return result(cells, figures, exact=False)


def _pairings(design: Design, a: object, b: object, edition: object) -> Grid:
    reader, cast = AxisReader({"edition": edition, "a": a, "b": b}), hero_part(design)
    everyone = [character.name for character in cast.characters]
    editions = reader.read("edition", lambda axis: tuple(hero_editions(design, axis)))
    firsts, seconds = (
        reader.read(side, lambda axis: axes.names(axis, cast.character_names))
        if side in reader.asked
        else tuple(everyone)
        for side in "ab"
    )
    reader.faults.raise_any()
    if a is not None and b is not None:
        sides = [Dimension.of(a=firsts), Dimension.of(b=seconds)]
        return reader.grid([Dimension.of(edition=editions), *sides])
    if len(everyone) < 2:
        raise InputError("a duel needs two characters; add them under [hero.characters]")

    def columns() -> dict[str, tuple[str, ...]]:
        pairs = (
            combinations(everyone, 2)
            if nobody_named
            else ((one, other) for one in firsts for other in seconds if one != other)
        )
        return dict(zip("ab", zip(*pairs, strict=True), strict=True))

    nobody_named = a is None and b is None
    size = min(len(firsts), len(seconds)) * (len(everyone) - 1) // (2 if nobody_named else 1)
    return reader.grid([Dimension.of(edition=editions), Dimension("pairs", size, columns)])
