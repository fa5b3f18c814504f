"""How many attacks a target lasts: what the two games' survival figures have in common."""

from collections.abc import Callable, Hashable
from itertools import islice
from typing import NamedTuple, Protocol

import numpy as np

from sim.core import limits
from sim.core.errors import InputError
from sim.core.listener import advance, check_cancelled, progress, step
from sim.core.text import quote
from sim.core.values import chance
from sim.engine import lists
from sim.engine.arrays import Floats, Ints
from sim.engine.estimates import (
    Estimate,
    Estimates,
    Figure,
    exactly,
    sampled_mean,
    short_of_certain,
    wilson,
)
from sim.engine.grid import Axis, Cell, Grid, numbers
from sim.engine.sampling import Job, Sampling

_CHAINS = 256  # built at a time


def _hit_chance(item: object) -> list[float]:
    if 0 < (value := chance(item)) < limits.LEAST_HIT_CHANCE:
        raise InputError(f"{quote(item)} is below the limit of {limits.LEAST_HIT_CHANCE}")
    return [value]


AXES = (
    Axis(
        "hit_chance",
        "Hit chance",
        "{} to hit",
        help="Such as 0.6 or 60%.",
        read=lambda part, asked: lists.read_list(asked, _hit_chance),
        default=1,
        share=True,
    ),
    Axis(
        "within",
        "Attacks",
        "within {} attacks",
        help="Numbers of attacks.",
        read=numbers(1, limits.WITHIN),
        default="1-20",
        x_rank=0,
    ),
)
FIGURES = (
    Figure("p_down", "down", "Chance of being down", lambda it: it.p_down),
    Figure(
        "mean_attacks",
        "mean attacks",
        "Mean attacks until down",
        lambda it: it.mean_attacks,
        ignores=("within",),
    ),
)


class Survival(NamedTuple):
    p_down: Estimate  # within 1, 2, 3 ... attacks
    mean_attacks: Estimate

    @classmethod
    def exact(cls, p_down: Floats, fewest: float, most: float, mean: float) -> "Survival":
        """The target can fall from the `fewest` attacks on, and has surely fallen by the `most`."""
        attacks = np.arange(1, len(p_down) + 1)
        p_down = np.where(attacks < most, p_down, 1)
        curve = short_of_certain(p_down, attacks >= fewest, attacks < most)
        return cls(exactly(curve), exactly(np.array(mean, dtype=float)))

    @classmethod
    def never(cls) -> "Survival":
        """A target that can't be put down. That is known, so it needs no trials."""
        return cls(exactly(np.zeros(limits.WITHIN)), exactly(np.array(np.inf)))

    @classmethod
    def sampled(cls, tally: Floats) -> "Survival":
        """From the sum of the blocks' `tally_lifetimes`."""
        counts, total, squares = tally[:-2], tally[-2], tally[-1]
        trials = counts.sum()
        mean = np.array(total / trials)
        p_down = wilson(counts[1:-1].cumsum() / trials, trials)
        if np.isinf(mean):
            return cls(p_down, exactly(mean))
        return cls(p_down, sampled_mean(mean, squares / trials - mean**2, trials, 1, np.inf))

    def within(self, attacks: Ints) -> "Survival":
        return self._replace(p_down=Estimate(*(values[attacks - 1] for values in self.p_down)))


class Chain(Hashable, Protocol):
    """A target under repeated attack."""

    @property
    def endless(self) -> bool: ...
    # These two only if it is not endless. Without `with_mean`, the mean may be left as NaN.
    def exact(self, within: int, with_mean: bool = True) -> Survival: ...
    def job(self) -> Job: ...


def fill_survival(
    grid: Grid, estimates: Estimates, chain_of: Callable[[Cell], Chain], sampling: Sampling | None
) -> None:
    """Cells that lie near each other and have equal chains are worked once."""
    within, groups = grid["within"], grid.groups(name for name in grid if name != "within")
    with_mean = "mean_attacks" in estimates.numbers
    estimates.trials[:] = sampling.trials if sampling else 0
    with progress("Rolling" if sampling else "Counting", grid.size):
        while batch := list(islice(groups, _CHAINS)):
            rows_of: dict[Chain, list[Ints]] = {}
            for cell, rows in batch:
                check_cancelled()
                rows_of.setdefault(chain_of(cell), []).append(rows)
            with step(sum(len(rows) for _, rows in batch)):
                chains = [chain for chain in rows_of if not chain.endless]
                found = _survivals(chains, within.max(), with_mean, sampling)
            for chain, parts in rows_of.items():
                rows = np.concatenate(parts)
                survival = (found.get(chain) or Survival.never()).within(within[rows])
                for figure in estimates.figures:
                    estimates.put(rows, figure, figure.of(survival))


def _survivals(
    chains: list[Chain], within: int, with_mean: bool, sampling: Sampling | None
) -> dict[Chain, Survival]:
    if sampling:
        tallies = sampling.run([chain.job() for chain in chains])
        return dict(zip(chains, map(Survival.sampled, tallies), strict=True))
    found = {}
    with progress("Counting", len(chains)):
        for chain in chains:
            found[chain] = chain.exact(within, with_mean)
            advance(1)
    return found


def tally_lifetimes(attacks: Floats) -> Floats:
    """Counts of each lifetime up to the limit of `within`, then their sum and sum of squares."""
    capped = np.minimum(attacks, limits.WITHIN + 1).astype(np.intp)
    counts = np.bincount(capped, minlength=limits.WITHIN + 2)
    return np.append(counts, [attacks.sum(), np.square(attacks).sum()])


def attacks_until_change(rng: np.random.Generator, chance: float | Floats, trials: int) -> Floats:
    """Skips a run of attacks that change nothing with one geometric draw.

    In floats, since `Generator.geometric` overflows when the chance is tiny.
    """
    with np.errstate(divide="ignore"):
        rate = -np.log1p(-np.asarray(chance, dtype=float))
    attacks = rng.standard_exponential(trials)
    attacks /= rate
    np.floor(attacks, out=attacks)
    attacks += 1
    return attacks
