"""Classified's questions and their figures."""

from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from sim.classified import axes
from sim.classified.blows import hits_on, rows_hit
from sim.classified.character import NO_ARMOR
from sim.classified.injury import DEGREES, SERIOUS, Hit, Target, degree_words
from sim.classified.rules import ClassifiedRules
from sim.classified.scenes.loop import ClassifiedPlay
from sim.classified.section import ClassifiedDesign
from sim.classified.sites import RowKinds, Site
from sim.classified.spending import Defender
from sim.classified.survival import CoolChain, moves
from sim.core.listener import progress
from sim.engine import lifetimes, scenes
from sim.engine.arrays import Ints
from sim.engine.dice import total_counts
from sim.engine.estimates import Estimates, Figure, Weights
from sim.engine.grid import Cell, Grid, from_cell
from sim.engine.questions import Question, note_unseen
from sim.engine.sampling import Sampling
from sim.tables.die import Die


def _exactly(degree: int) -> Figure:
    return Figure(
        f"p_{degree}di",
        DEGREES[degree],
        f"Chance of {degree_words(degree)}",
        lambda hit: hit.degree == degree,
        rank=0 if degree == 0 else 1 if degree > SERIOUS else 3,
        applies=lambda part: degree <= part.rules.top,
    )


def _or_worse(degree: int) -> Figure:
    return Figure(
        f"p_{degree}di_plus",
        f"{DEGREES[degree]}+",
        f"Chance of {degree_words(degree)} or worse",
        lambda hit: hit.degree >= degree,
        rank=2 if degree == SERIOUS else 4,
        applies=lambda part: degree <= part.rules.top,
        repeats=lambda part: degree == part.rules.top,
    )


_FIGURES = (
    *map(_exactly, range(len(DEGREES))),
    *map(_or_worse, range(1, len(DEGREES))),
    Figure("mean_degree", "mean degree", "Mean injury degree", lambda hit: hit.degree),
    Figure("mean_damage", "mean damage", "Mean damage", lambda hit: hit.damage),
    Figure(
        "p_effect", "effect chance", "Chance of the effect", lambda x: x.has_effect, needs="effect"
    ),
)


def _sweep(
    part: ClassifiedDesign, grid: Grid, estimates: Estimates, sampling: Sampling | None
) -> None:
    """The die is rolled once, and those rolls are tried on every cell."""
    locations = part.locations
    if sampling:
        if part.rules.damage != ClassifiedRules.damage:  # a fault in it is found before the rolls
            _sweep(part, grid, Estimates.empty([], grid.size), None)
        [faces] = total_counts([locations.die.dice], sampling)
        rolled = np.bincount(locations.row_of_face(), faces)
    dfs, targets = grid["df"], grid.records(Target)

    def hit(rows: Ints, table: str, armor: str, effect: str | None, cells: Ints) -> Hit:
        return hits_on(part, rows, table, dfs[cells, None], targets(cells), armor, effect)

    with progress("Judging hits", grid.size):
        for cell, cells in grid.groups(("table", "armor", "location", "effect")):
            table, armor = cell["table"], cell.get("armor", NO_ARMOR)
            (rows, hits), effect = rows_hit(part, cell.get("location")), cell.get("effect")
            if sampling and locations.rows[rows[0]].spans:
                hits = rolled[rows]
            elif sampling:  # every trial is aimed there, and a die picks among its rows
                [hits] = total_counts([Die(len(rows)).dice], sampling)
            kinds = RowKinds.of(Site.by_row(part, table, armor, effect).for_one_hit(), among=rows)
            weights = Weights(kinds.total(hits).astype(float), exact=not sampling)
            estimates.fill(cells, weights, partial(hit, kinds.rows, table, armor, effect))
    if sampling:
        note_unseen(grid, estimates)


def _survive(
    part: ClassifiedDesign, grid: Grid, estimates: Estimates, sampling: Sampling | None
) -> None:
    # What is spent with some Cool left doesn't depend on the pool, so the largest serves for all.
    most = int(grid["cool_pool"].max())

    @lru_cache(maxsize=64)
    def kinds_at(table: str, place: str | None, armor: str) -> tuple[Ints, Ints]:
        rows, ways = rows_hit(part, place)
        kinds = RowKinds.of(Site.by_row(part, table, armor), among=rows)
        return kinds.rows, kinds.total(ways)

    @lru_cache(maxsize=64)
    def moves_of(table: str, df: int, place: str | None, defender: Defender) -> tuple[Ints, Ints]:
        rows, ways = kinds_at(table, place, defender.armor)
        return moves(part, rows, ways, table, df, defender), ways

    def chain(cell: Cell) -> CoolChain:
        target, armor = from_cell(Target, cell), cell.get("armor", NO_ARMOR)
        defender = Defender(target, armor, most, cell["policy"], cell["down_at"])
        after, ways = moves_of(cell["table"], cell["df"], cell.get("location"), defender)
        return CoolChain.of(after[: cell["cool_pool"] + 1], ways, cell["hit_chance"])

    lifetimes.fill_survival(grid, estimates, chain, sampling)


def play_in(part: ClassifiedDesign, cell: Cell) -> ClassifiedPlay:
    return ClassifiedPlay.of(part, cell["a"], cell["b"], cell["first"], cell.get("effect", ()))


_SCENE_FIGURES = (
    *scenes.FIGURES,
    scenes.figure("mean_rounds", "mean rounds", "Mean length (rounds)", "rounds"),
    scenes.figure("mean_cool_spent_a", "A's Cool spent", "Mean Cool spent by A", "cool_spent_a"),
    scenes.figure("p_injured_a", "A injured", "Chance of a 2DI or worse on side A", "injured_a"),
    *(
        scenes.figure(
            f"p_effect_{side}",
            f"effect on {side.upper()}",
            f"Chance of the effect on side {side.upper()}",
            f"effect_{side}",
            needs="effect",
        )
        for side in "ab"
    ),
)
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
SCENE = Question(
    "classified",
    "scene",
    "How does a whole fight go?",
    'hitlab scene classified --a Agent --b "1-8 Guard"',
    axes.SCENE,
    _SCENE_FIGURES,
    ("p_win_a",),
    partial(scenes.fill_scenes, play_in),
    axes.pairings,
    sampled=True,
    inputs=scenes.INPUTS,
)
EXPLAIN = replace(
    SWEEP,
    name="explain",
    axes=axes.ONE_HIT,
    asks="Why did this hit do that?",
    example="hitlab explain classified --weapon crowbar --location hand --toughness 4",
    inputs={
        "cool": "Cool spent on this hit. Default: 0.",
        "location": "Where it hits.",
        "roll": "The location die's roll, in place of the location.",
    },
)
