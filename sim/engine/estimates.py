"""Figures and their 95% intervals, as weighted means of a rule over outcomes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from sim.engine.arrays import Array, Floats, Ints

Z = NormalDist().inv_cdf(0.975)
_CHUNK = 1 << 16  # cells × outcomes worked at once: small enough for the cache


class Estimate(NamedTuple):
    value: Floats
    low: Floats
    high: Floats


def is_chance(figure: str) -> bool:
    return figure.startswith("p_")


def exactly(value: Floats) -> Estimate:
    return Estimate(value, value, value)


def wilson(share: Floats, trials: float) -> Estimate:
    """A chance that was seen in this share of the trials."""
    if not trials:
        return Estimate(np.full_like(share, np.nan), np.zeros_like(share), np.ones_like(share))
    pull = Z * Z / trials
    centre = (share + pull / 2) / (1 + pull)
    half = np.sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull)
    return Estimate(share, np.clip(centre - half, 0, share), np.clip(centre + half, share, 1))


def sampled_mean(
    mean: Floats, variance: Floats, trials: float, least: Array | float, most: Array | float
) -> Estimate:
    """A mean of values known to lie from `least` to `most`. `variance` divides by `trials`.

    The interval is the usual one, widened to allow for an outcome too rare to have been seen:
    without that, a run in which nothing got through would claim that nothing can.
    """
    half = Z * np.sqrt(np.maximum(variance, 0) / (trials - 1)) if trials > 1 else np.inf
    unseen = Z * Z / (trials + Z * Z)
    below = np.maximum(half, unseen * (mean - least))
    above = np.maximum(half, np.where(np.isfinite(most), unseen * (most - mean), 0))
    return Estimate(mean, np.clip(mean - below, least, mean), np.clip(mean + above, mean, most))


@dataclass(frozen=True)
class Weights:
    """How often each possible outcome comes up: in every roll there is, or in those rolled."""

    counts: Floats
    exact: bool

    @property
    def trials(self) -> int:
        return 0 if self.exact else int(self.counts.sum())

    def _mean(self, values: Array) -> Floats:
        # Summed row by row, not by BLAS, so that no cell's last digit depends on its neighbours
        # and a certainty is exactly 1.
        total = self.counts.sum()
        return np.asarray((values * self.counts).sum(axis=-1) / (total or np.nan))

    def estimate(self, figure: str, values: Array) -> Estimate:
        """`values` has a row for each cell and a column for each outcome."""
        mean = self._mean(values)
        if self.exact:
            return exactly(mean)
        if is_chance(figure):
            return wilson(mean, self.trials)
        least, most = values.min(axis=-1).astype(float), values.max(axis=-1).astype(float)
        if not self.trials:
            return Estimate(mean, least, most)
        variance = self._mean((values - mean[..., None]) ** 2)
        return sampled_mean(mean, variance, self.trials, least, most)


class Figures:
    """The result columns of a grid, filled in a few cells at a time."""

    def __init__(self, names: tuple[str, ...], cells: int) -> None:
        self.names = names
        self.table = np.empty((len(names) * 3, cells))
        self.trials = np.zeros(cells, dtype=np.int64)

    @property
    def columns(self) -> list[str]:
        return [name + end for name in self.names for end in ("", "_low", "_high")]

    def values(self, figure: str) -> Floats:
        return np.asarray(self.table[3 * self.names.index(figure)])

    def put(self, cells: Ints, figure: str, estimate: Estimate) -> None:
        for row, values in enumerate(estimate, start=3 * self.names.index(figure)):
            self.table[row, cells] = values

    def fill(
        self,
        cells: Ints,
        weights: Weights,
        rule: Callable[[Ints], Mapping[str, Array]],
        advance: Callable[[int], None],
    ) -> None:
        """`rule` gives, for some of the cells, every figure's value under every outcome."""
        self.trials[cells] = weights.trials
        step = max(1, _CHUNK // len(weights.counts))
        for start in range(0, len(cells), step):
            some = cells[start : start + step]
            for figure, values in rule(some).items():
                self.put(some, figure, weights.estimate(figure, values))
            advance(len(some))
