"""A goal as rows of the programme. Every coefficient comes from the rule functions."""

import math
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sim.balance.goals import lenient_bounds
from sim.balance.tuner.budget import Stopped
from sim.balance.tuner.goal_cells import CellSet, GoalBlow, GoalCells, blows_of, targets_of
from sim.balance.tuner.model import Model
from sim.balance.tuner.programme import ONE, ZERO, Linear, total
from sim.balance.tuner.shares import Shares
from sim.balance.tuner.side_effects import watched_cells
from sim.classified.injury import DamageError, Hit, Target, resolve
from sim.classified.rules import ClassifiedRules
from sim.engine.arrays import Bools, Ints

_LARGEST_SCALE = 100_000
_MARGIN = 1e-12  # well inside the solver's tolerance: one near it gives solve errors
_MOST_COMPARED = 250_000
_FIGURES_A_TERM = 10  # numpy works out about this many for the cost of one term


class GoalRows:
    """Writes one goal's rows, tagged with its GoalCells.

    Values are scaled to whole numbers and bounds are rounded inwards, so no tolerance can flip a
    verdict. Where no scale will do, the bounds are eased instead: then no fix is lost, and the
    exact engine turns away any that only came close.
    """

    def __init__(self, model: Model, shares: Shares, cells: GoalCells) -> None:
        self.model, self.shares, self.cells = model, shares, cells
        self.programme, self.goal = model.programme, cells.goal

    def write(self) -> None:
        own, versus = self.cells.own, self.cells.versus
        if self.goal.over == "average":
            self._bound_average()
        elif versus:
            for blow, other in zip(own.blows, versus.blows, strict=True):
                self._bound_differences(blow, versus, other)
        else:
            for blow in own.blows:
                self._bound_each(blow)

    def _figures(self, side: CellSet, blow: GoalBlow) -> Ints:
        """The metric by the blow's DF, by target and by level."""
        model = self.model
        hit, valued = _possible_hits(model, self.shares, blow, side.targets)
        _avoid_gaps(model, self.shares, blow, valued, side.rows(model.part), GapsOf(self.cells))
        values = self.goal.question.figure(self.goal.metric).of(hit)
        if (values % 1).any():
            raise Stopped(f"the tuner needs a whole {self.goal.metric} from each hit")
        # No fix lands on a gap, so any number can stand there.
        figures = np.zeros((side.target_count, *valued.shape), dtype=np.int64)
        figures[:, valued] = values
        return figures.swapaxes(0, 1)

    def _value(self, blow: GoalBlow, place: str | None, figure: Ints, scale: int) -> Linear:
        return self.shares.mean(blow.column, place, figure.tolist(), scale)

    def _at_chosen_df(self, weapon: str | None, by_df: Sequence[Linear]) -> Linear:
        choice = self.model.df_choice(weapon)
        rises = zip(choice.shifts[1:], pairwise(by_df), strict=True)
        return by_df[0] + total(
            self.programme.product(choice.at_least(shift), value - before)
            for shift, (before, value) in rises
        )

    def _scaled(self, places: Sequence[str | None], cells: int) -> tuple[int, float, float]:
        """A scale for the sum of some cells at these places, and the bounds on that sum."""
        scale = math.lcm(*map(self.shares.denominator, places))
        low, high = lenient_bounds(self.goal)
        if scale > _LARGEST_SCALE or any(map(self.shares.is_fraction, places)):
            finest = math.prod(map(self.shares.most_faces, set(places)))
            low, high = _next_fraction(low * cells, finest), -_next_fraction(-high * cells, finest)
            scale = self.model.part.locations.die.all_ways
            return scale, (low - _MARGIN) * scale, (high + _MARGIN) * scale
        return (
            scale,
            math.ceil(Fraction(low) * scale * cells) if math.isfinite(low) else low,
            math.floor(Fraction(high) * scale * cells) if math.isfinite(high) else high,
        )

    def _bound_each(self, blow: GoalBlow) -> None:
        choice, figures = self.model.df_choice(blow.weapon), self._figures(self.cells.own, blow)
        for sign, given in ((1, self.goal.min), (-1, self.goal.max)):
            if given is None:
                continue
            needed = list(_binding(sign * figures))
            for place in self.cells.own.locations:
                scale, low, high = self._scaled([place], 1)
                for figure, dfs in needed:
                    value = self._value(blow, place, figure, scale)
                    when = choice.pick(dfs.tolist())
                    self.programme.at_least(value, low if sign > 0 else -high, when, self.cells)

    def _bound_differences(self, blow: GoalBlow, versus: CellSet, other: GoalBlow) -> None:
        own, choice = self.cells.own, self.model.df_choice(blow.weapon)
        ours, theirs = self._figures(own, blow), self._figures(versus, other)
        # Targets that fare alike need only one set of rows.
        by_target = zip(ours.swapaxes(0, 1), theirs.swapaxes(0, 1), strict=True)
        pairs = {(a.tobytes(), b.tobytes()): (a, b) for a, b in by_target}.values()
        for place, other_place in zip(own.locations, versus.locations, strict=True):
            scale, low, high = self._scaled([place, other_place], 1)
            for figures, other_figures in pairs:
                less = [self._value(other, other_place, each, scale) for each in other_figures]
                if other.weapon != blow.weapon:
                    less = [self._at_chosen_df(other.weapon, less)] * len(figures)
                for df, figure in enumerate(figures):
                    value = self._value(blow, place, figure, scale) - less[df]
                    when = choice.pick([each == df for each in range(len(figures))])
                    self.programme.at_least(value, low, when, self.cells)
                    self.programme.at_most(value, high, when, self.cells)

    def _bound_average(self) -> None:
        own, sides = self.cells.own, self.cells.sides
        size = len(own.blows) * len(own.locations) * own.target_count
        scale, low, high = self._scaled([place for side in sides for place in side.locations], size)
        sums: dict[str | None, dict[int, Linear]] = {}  # by weapon and DF
        for sign, side in zip((1, -1), sides, strict=False):
            for blow in side.blows:
                by_df = sums.setdefault(blow.weapon, {})
                for df, figure in enumerate(sign * self._figures(side, blow).sum(axis=1)):
                    values = (self._value(blow, place, figure, scale) for place in side.locations)
                    by_df[df] = by_df.get(df, ZERO) + total(values)
        value = total(self._at_chosen_df(name, [*by_df.values()]) for name, by_df in sums.items())
        self.programme.at_least(value, low, tag=self.cells)
        self.programme.at_most(value, high, tag=self.cells)


def _next_fraction(bound: float, finest: int) -> float:
    """The least fraction from `bound` up whose denominator is at most `finest`."""
    if finest > _LARGEST_SCALE:
        return bound
    denominators = np.arange(1, finest + 1)
    return float((np.ceil(bound * denominators) / denominators).min())


def _binding(figures: Ints) -> Iterator[tuple[Ints, Bools]]:
    """The figures whose means need a lower bound, each with the DFs at which it must hold.

    A figure that is at no level below another meets the bound whenever that other does. So it
    holds at the other's DFs too, and needs no row if those are all that it has.
    """
    uses: dict[tuple[int, ...], set[int]] = {}
    for df, cells in enumerate(figures.tolist()):
        for figure in cells:
            uses.setdefault(tuple(figure), set()).add(df)
    distinct = np.array(list(uses))
    dfs = np.zeros((len(uses), len(figures)), dtype=np.bool_)
    for index, used in enumerate(uses.values()):
        dfs[index, list(used)] = True
    if len(distinct) * distinct.size <= _MOST_COMPARED:
        above = (distinct[:, None] >= distinct).all(axis=2)
        dfs = above @ dfs
        reach = dfs.sum(axis=1)
        covered_by = above & (reach[:, None] == reach)  # one below it, with the same DFs
        needed = covered_by.sum(axis=1) == 1  # by itself alone
        distinct, dfs = distinct[needed], dfs[needed]
    return zip(distinct, dfs, strict=True)


class GapsOf(NamedTuple):
    """Tags the rows that keep a goal's cells off gaps. Even a goal that is missed needs them.

    A gap is a rating and DF at which the damage formula has no value.
    """

    cells: GoalCells


def _possible_hits(
    model: Model, shares: Shares, blow: GoalBlow, targets: Target
) -> tuple[Hit, Bools]:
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


def _avoid_gaps(
    model: Model, shares: Shares, blow: GoalBlow, valued: Bools, rows: Sequence[int], tag: Hashable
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
        _, valued = _possible_hits(model, shares, blow, targets)
        _avoid_gaps(model, shares, blow, valued, rows, None)
