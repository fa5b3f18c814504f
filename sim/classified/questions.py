"""Classified's questions and their figures."""

from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from sim.classified import axes
from sim.classified.injury import DEGREES, Hit, Target, resolve
from sim.classified.section import ClassifiedDesign
from sim.classified.survival import Chain, needs
from sim.core.listener import notice, progress
from sim.core.text import listing
from sim.engine import lifetimes
from sim.engine.arrays import Array, Ints
from sim.engine.dice import total_counts
from sim.engine.estimates import Estimates, Figure, Weights
from sim.engine.grid import Cell, Grid, from_cell
from sim.engine.questions import Question
from sim.engine.sampling import Sampling


def _exactly(degree: int) -> Figure:
    return Figure(
        f"p_{degree}di",
        DEGREES[degree],
        f"Chance of a {DEGREES[degree]}",
        lambda hit: hit.degree == degree,
        rank={0: 0, 3: 1}.get(degree, 3),
        applies=lambda part: degree <= len(part.rules.thresholds),
    )


def _or_worse(degree: int) -> Figure:
    return Figure(
        f"p_{degree}di_plus",
        f"{DEGREES[degree]}+",
        f"Chance of a {DEGREES[degree]} or worse",
        lambda hit: hit.degree >= degree,
        rank=2 if degree == 2 else 4,
        applies=lambda part: degree < len(part.rules.thresholds),
    )


_FIGURES = (
    *map(_exactly, range(len(DEGREES))),
    *map(_or_worse, range(1, len(DEGREES) - 1)),
    Figure("mean_degree", "mean degree", "Mean injury degree", lambda hit: hit.degree),
    Figure("mean_damage", "mean damage", "Mean damage", lambda hit: hit.damage),
)


def _sweep(
    part: ClassifiedDesign, grid: Grid, estimates: Estimates, sampling: Sampling | None
) -> None:
    """The die is rolled once, and those rolls are tried on every cell."""
    locations = part.locations
    hits: Array = locations.ways()
    if sampling:
        [faces] = total_counts([locations.die.dice], sampling)
        hits = np.bincount(locations.row_of_face(), faces)
    dfs, targets = grid["df"], grid.records(Target)

    def hit(rating: Ints, cells: Ints) -> Hit:
        return resolve(part.rules, rating, dfs[cells, None], targets(cells))

    with progress("Judging hits", grid.size):
        for cell, cells in grid.groups(("table", "location")):
            rows = locations.rows_at(cell["location"]) if "location" in cell else slice(None)
            rating, outcome = np.unique(locations.ratings(cell["table"])[rows], return_inverse=True)
            weights = Weights(np.bincount(outcome, hits[rows]).astype(float), exact=not sampling)
            estimates.fill(cells, weights, partial(hit, rating))
    if sampling and not estimates.trials.all():
        missed = dict.fromkeys(grid["location"][estimates.trials == 0])
        notice(f"no roll landed on {listing(missed)}, so figures are empty; use more trials")


def _survive(
    part: ClassifiedDesign, grid: Grid, estimates: Estimates, sampling: Sampling | None
) -> None:
    needs_of = lru_cache(maxsize=8)(partial(needs, part))

    def chain(cell: Cell) -> Chain:
        ways = needs_of(cell["table"], cell["df"], from_cell(Target, cell), cell["down_at"])
        steps = cell["cool_pool"] // part.rules.cool_per_df
        return Chain(ways, cell["policy"], steps, cell["hit_chance"])

    lifetimes.fill_survival(grid, estimates, chain, sampling)


SWEEP = Question(
    "classified",
    "sweep",
    "What does one hit do?",
    "hitlab sweep classified --weapon pistol,knife --toughness 3-6 --cool 0",
    axes.SWEEP,
    _FIGURES,
    ("p_2di_plus", "mean_degree", "mean_damage"),
    _sweep,
    axes.together,
)
SURVIVE = Question(
    "classified",
    "survive",
    "How long does a target last?",
    "hitlab survive classified --weapon pistol --toughness 5 --within 9",
    axes.SURVIVE,
    lifetimes.FIGURES,
    ("p_down",),
    _survive,
    axes.together,
)
EXPLAIN = replace(
    SWEEP,
    name="explain",
    asks="Why did this hit do that?",
    example="hitlab explain classified --weapon crowbar --location hand --toughness 4",
    inputs={
        "cool": "Cool spent on this hit. Default: 0.",
        "location": "Where it hits.",
        "roll": "The location die's roll, in place of the location.",
    },
)
