"""Ratings and DFs at which the damage formula has no value, and keeping fixes off them."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from sim.balance.tuner.goal_cells import Blow, GoalCells, blows_of, targets_of
from sim.balance.tuner.model import Model
from sim.balance.tuner.programme import ONE, ZERO
from sim.balance.tuner.shares import Shares
from sim.balance.tuner.side_effects import watched_cells
from sim.classified.injury import DamageError, Hit, Target, resolve
from sim.classified.rules import ClassifiedRules
from sim.engine.arrays import Bools

_FIGURES_A_TERM = 10  # numpy works out about this many for the cost of one term


class GapsOf(NamedTuple):
    """Tags the rows that keep a goal's cells off gaps. Even a goal that is missed needs them."""

    cells: GoalCells


def possible_hits(model: Model, shares: Shares, blow: Blow, targets: Target) -> tuple[Hit, Bools]:
    """The blow's hits, and by DF and level whether it has a value against every target.

    The hits have a row for each target, and a column for each DF and level that has.
    """
    sites = shares.sites(blow.column)
    dfs = blow.df + np.array(model.df_shifts(blow.weapon))
    valued = np.ones((len(dfs), len(sites.rating)), dtype=np.bool_)
    while True:
        model.programme.spend(valued.size * np.size(targets.toughness) // _FIGURES_A_TERM + 10)
        df, level = np.nonzero(valued)
        try:
            hit = resolve(model.part.rules, sites.at(level), dfs[df], targets)
        except DamageError as error:
            valued[df[error.site], level[error.site]] = False
        else:
            return hit, valued


def avoid_gaps(
    model: Model, shares: Shares, blow: Blow, valued: Bools, rows: Sequence[int], tag: Hashable
) -> None:
    """None of these rows may have a level at which the blow, with its chosen DF, has no value."""
    for level, by_df in zip(shares.levels(blow.column), valued.T, strict=True):
        if by_df.all():
            continue
        at_df = model.df_choice(blow.weapon).pick((~by_df).tolist()) if by_df.any() else ONE
        model.programme.spend(len(rows))
        for row in rows:
            if (at_level := shares.has(blow.column, row, level)) != ZERO:
                model.programme.at_most(at_level + at_df, 1, tag=tag)
                model.has_gaps = True


def keep_watched_cells(model: Model, shares: Shares) -> None:
    """A fix must not break a weapon, even one that no goal names."""
    if model.part.rules.damage == ClassifiedRules.damage:  # which always has a value
        return
    grid, rows = watched_cells(model.space.design), range(len(model.part.locations.rows))
    targets = targets_of(grid)
    for blow in blows_of(grid):
        _, valued = possible_hits(model, shares, blow, targets)
        avoid_gaps(model, shares, blow, valued, rows, None)
