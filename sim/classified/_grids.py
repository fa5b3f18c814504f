"""Classified figures over a grid."""

from concurrent.futures import Executor
from functools import lru_cache, partial

import numpy as np
import pandas as pd

from sim._results import groups, result, survival_result
from sim.classified.injury import FIGURES, hit_figures, location_die
from sim.classified.survival import Chain, needs
from sim.core.errors import notice
from sim.core.progress import progress, warn_if_long
from sim.core.text import listing
from sim.design.cells import classified_hits, classified_survival
from sim.design.loading import SheetPath, as_design
from sim.design.model import ClassifiedDesign, Design, classified_part
from sim.design.switches import Settings
from sim.engine.arrays import Array, Ints
from sim.engine.axes import Axis
from sim.engine.estimates import Figures, Weights
from sim.engine.sampling import TRIALS, Sampling


def sweep(
    design: Design | None = None,
    *,
    weapon: Axis | None = None,
    table: Axis | None = None,
    df: Axis | None = None,
    toughness: Axis | None = None,
    cool: Axis | None = None,
    location: Axis | None = None,
    sheet: SheetPath | None = None,
    set: Settings | None = None,
    exact: bool = False,
    trials: float | str = TRIALS,
    seed: int | str = 0,
    workers: int | str | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """What one hit does: the chance of each injury degree, and the mean degree and damage.

    Left out, `table` is every table, `df` is 1-8, and `toughness` and `cool` are the design's.
    `weapon` takes the place of `table` and `df`. With `location`, figures are given a hit there.
    """
    design, sampling = as_design(design, set, sheet), Sampling.read(trials, seed, workers, executor)
    asked = {"weapon": weapon, "table": table, "df": df, "toughness": toughness}
    cells = classified_hits(design, asked | {"cool": cool, "location": location}).frame()
    figures = hit_estimates(classified_part(design), cells, None if exact else sampling)
    return result(cells, figures, exact)


def hit_estimates(
    part: ClassifiedDesign, cells: pd.DataFrame, sampling: Sampling | None = None
) -> Figures:
    """The die is rolled once, and those rolls are tried on every cell."""
    sheet, located = part.locations, "location" in cells
    ratings = {table: sheet.ratings(table) for table in sheet.tables}
    widest = 1 if located else max(len(np.unique(column)) for column in ratings.values())
    warn_if_long(len(cells) * widest * 4e-8)
    hits: Array = sheet.faces()
    if sampling:
        [faces] = sampling.run([location_die(part.rules).job()])
        hits = np.bincount(sheet.row_of_face(), faces)
    df, toughness, cool = (cells[name].to_numpy()[:, None] for name in ("df", "toughness", "cool"))

    def rule(rating: Ints, some: Ints) -> dict[str, Array]:
        return hit_figures(part.rules, rating, df[some], toughness[some], cool[some])

    figures = Figures(FIGURES, len(cells))
    with progress("Judging hits", len(cells)) as advance:
        for (table, *location), where in groups(cells, ["table", "location"][: 1 + located]):
            rows = sheet.rows_at(*location) if located else slice(None)
            rating, outcome = np.unique(ratings[table][rows], return_inverse=True)
            counts = np.bincount(outcome, hits[rows]).astype(float)
            figures.fill(where, Weights(counts, not sampling), partial(rule, rating), advance)
    if sampling and not figures.trials.all():
        missed = cells["location"][figures.trials == 0].unique()
        notice(f"no roll landed on {listing(missed)}, so figures are empty; use more trials")
    return figures


def survive(
    design: Design | None = None,
    *,
    weapon: Axis | None = None,
    table: Axis | None = None,
    df: Axis | None = None,
    toughness: Axis | None = None,
    cool_pool: Axis | None = None,
    policy: Axis | None = None,
    down_at: Axis | None = None,
    hit_chance: Axis | None = None,
    within: Axis | None = None,
    sheet: SheetPath | None = None,
    set: Settings | None = None,
    exact: bool = False,
    trials: float | str = TRIALS,
    seed: int | str = 0,
    workers: int | str | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """How many attacks a target lasts, spending a pool of Cool under a policy.

    Left out, `cool_pool` is 0-10, `policy` is clutch, `down_at` is 3 (a 3DI), `hit_chance` is 1
    and `within` is 1-20. The other axes are those of `sweep`.
    """
    design, sampling = as_design(design, set, sheet), Sampling.read(trials, seed, workers, executor)
    asked = {"weapon": weapon, "table": table, "df": df, "toughness": toughness}
    asked |= {"cool_pool": cool_pool, "policy": policy, "down_at": down_at}
    cells = classified_survival(design, asked | {"hit_chance": hit_chance, "within": within})
    part = classified_part(design)
    faces = lru_cache(maxsize=8)(partial(needs, part.rules, part.locations))

    def chain(
        table: str, df: int, toughness: int, down_at: int, policy: str, cool: int, hit: float
    ) -> Chain:
        steps = cool // part.rules.cool_per_df
        return Chain(faces(table, df, toughness, down_at), policy, steps, hit)

    columns = ("table", "df", "toughness", "down_at", "policy", "cool_pool", "hit_chance")
    return survival_result(cells.columns(), columns, chain, None if exact else sampling)
