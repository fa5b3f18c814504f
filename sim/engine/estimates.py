"""Figures and their 95% intervals, as weighted means of a rule over outcomes."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sim.core.errors import InputError
from sim.core.listener import advance
from sim.core.text import quote
from sim.core.values import chance, decimal_number, is_percent
from sim.engine.arrays import Array, Floats, Ints

Z = NormalDist().inv_cdf(0.975)
_z = ContextVar("z", default=Z)
_CHUNK = 1 << 16  # cells × outcomes worked at once: small enough for the cache
ENDS = ("", "_low", "_high")  # of a figure's three columns
_NEAR_0, _NEAR_1 = np.finfo(float).tiny, np.nextafter(1, 0)


@dataclass(frozen=True)
class Figure:
    """A column of a result. Its name starts with p_ if it is a chance."""

    name: str
    label: str  # as a heading
    title: str  # in full
    # For one hit, what it counts under each outcome; else its Estimate, from the question's work.
    of: Callable[..., Any] = float
    rank: float = math.inf  # where chances move alike, a comparison tells of the lowest
    applies: Callable[[Any], bool] = lambda part: True  # to this part of a design
    repeats: Callable[[Any], bool] = lambda part: False  # another figure, so only goals name it
    ignores: tuple[str, ...] = ()  # axes that can't move it
    needs: str = ""  # an axis without which a result lacks it
    last: bool = False  # it follows `trials`, so that the columns of earlier releases stay in place


class Estimate(NamedTuple):
    value: Floats
    low: Floats
    high: Floats


def is_chance(figure: str) -> bool:
    return figure.startswith("p_") and "." not in figure  # a path is no figure


def bound_reader(metric: str, difference: bool = False) -> Callable[[object], float]:
    def read(value: object) -> float:
        if is_chance(metric):
            return chance(value, least=-1 if difference else 0)
        with suppress(InputError):  # its advice is for a chance
            if not (metric and is_percent(value)):
                return float(decimal_number(value))
        cause = f"{metric} is not a chance; " if metric else ""
        raise InputError(f"{cause}give a plain number, not {quote(value)}")

    return read


def short_of_certain(chance: Floats, can_happen: ArrayLike, can_fail: ArrayLike) -> Floats:
    """Floats round the nearly certain to 0 or 1, which are kept for "never" and "always"."""
    least, most = np.where(can_happen, _NEAR_0, 0), np.where(can_fail, _NEAR_1, 1)
    return np.minimum(np.maximum(chance, least), most)


def exactly(value: Floats) -> Estimate:
    return Estimate(value, value, value)


@contextmanager
def confidence(level: float) -> Iterator[None]:
    """Intervals made in here hold this share, in place of 95%."""
    token = _z.set(NormalDist().inv_cdf((1 + level) / 2))
    try:
        yield
    finally:
        _z.reset(token)


def wilson(share: Floats, trials: float) -> Estimate:
    """A chance that was seen in this share of the trials."""
    if not trials:
        return Estimate(np.full_like(share, np.nan), np.zeros_like(share), np.ones_like(share))
    z = _z.get()
    pull = z * z / trials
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
    z = _z.get()
    half = z * np.sqrt(np.maximum(variance, 0) / (trials - 1)) if trials > 1 else np.inf
    unseen = z * z / (trials + z * z)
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
            if is_chance(figure) and (mean >= 1).any():
                mean = short_of_certain(mean, False, (values < 1).any(axis=-1))
            return exactly(mean)
        if is_chance(figure):
            return wilson(mean, self.trials)
        least, most = values.min(axis=-1).astype(float), values.max(axis=-1).astype(float)
        if not self.trials:
            return Estimate(mean, least, most)
        variance = self._mean((values - mean[..., None]) ** 2)
        return sampled_mean(mean, variance, self.trials, least, most)


@dataclass(frozen=True)
class Estimates:
    """The figures of a grid, filled in a few cells at a time."""

    figures: Sequence[Figure]
    numbers: dict[str, Floats]  # for each figure, a row each for the value, low and high
    trials: Ints

    @classmethod
    def empty(cls, figures: Sequence[Figure], cells: int) -> "Estimates":
        numbers = {figure.name: np.full((3, cells), np.nan) for figure in figures}
        return cls(figures, numbers, np.zeros(cells, dtype=np.int64))

    def of(self, cells: slice, figures: Sequence[Figure]) -> "Estimates":
        """A view of some cells and figures, to be filled in."""
        numbers = {figure.name: self.numbers[figure.name][:, cells] for figure in figures}
        return Estimates(figures, numbers, self.trials[cells])

    def columns(self, last: bool) -> dict[str, Floats]:
        return {
            figure.name + end: row
            for figure in self.figures
            if figure.last == last
            for end, row in zip(ENDS, self.numbers[figure.name], strict=True)
        }

    def put(self, cells: Ints | int, figure: Figure, estimate: Estimate) -> None:
        for row, values in zip(self.numbers[figure.name], estimate, strict=True):
            row[cells] = values

    def fill(self, cells: Ints, weights: Weights, resolve: Callable[[Ints], object]) -> None:
        """`resolve` gives the hit of every outcome on some of the cells."""
        self.trials[cells] = weights.trials
        step = max(1, _CHUNK // len(weights.counts))
        for start in range(0, len(cells), step):
            some = cells[start : start + step]
            hit = resolve(some)
            for figure in self.figures:
                self.put(some, figure, weights.estimate(figure.name, figure.of(hit)))
            advance(len(some))
