"""Finding the ratings, DFs and thresholds that change the fewest hits.

It knows no rule, and every number is a place in a rising list of options. Given two of the three,
the best of the third is exact. The search takes them in turn, from many starts.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from sim.core.listener import advance, progress
from sim.engine.arrays import Array, Bools, Floats, Ints
from sim.engine.sampling import stream

_STARTS, _LEADERS, _TRIES = 60, 6, 50  # each of the best few starts is then nudged, so many times
_MOST_WORK = 200_000  # in one step; past it there are fewer starts and tries


class Fit(NamedTuple):
    ratings: tuple[int, ...]  # by kind of row
    dfs: tuple[int, ...]  # by blow: the weapons of one table and DF
    thresholds: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Search:
    """A case is a Toughness. An outcome is a degree for each case, as the original gives them."""

    # By outcome, threshold and case: whether passing it wins the right degree (1) or loses it (-1).
    gains: Array
    outcomes: Ints  # by blow and kind of row
    weapons: Floats  # likewise: how many strike there
    ways: Floats  # by kind of row: how often it is hit
    passed: Ints  # by threshold, case, rating and DF: how many of the options the damage passes
    allowed: Bools  # by rating and DF
    # How much each counts towards the size of a fit's numbers.
    row_sizes: Ints
    blow_sizes: Ints
    option_sizes: Ints
    _known: dict[tuple[int, ...], Array] = field(default_factory=dict)

    def _kept(self, thresholds: tuple[int, ...]) -> Array:
        """By outcome, rating and DF: the cases that keep their degree, less a constant."""
        if thresholds not in self._known:
            if len(self._known) > _STARTS:
                self._known.clear()
            passes = self.passed > np.array(thresholds)[:, None, None, None]
            kept = np.tensordot(self.gains, passes.astype(self.gains.dtype))
            self._known[thresholds] = np.where(self.allowed, kept, -1e30)
        return self._known[thresholds]

    def by_rating(self, fit: Fit) -> Floats:
        """What each kind of row would keep with each rating, even a row that is never hit."""
        kept = self._kept(fit.thresholds)[self.outcomes, :, np.array(fit.dfs)[:, None]]
        return np.asarray(np.einsum("bk,bkr->kr", self.weapons, kept))

    def _by_df(self, fit: Fit) -> Floats:
        kept = self._kept(fit.thresholds)[self.outcomes, np.array(fit.ratings)]
        return np.asarray(np.einsum("bk,bkd->bd", self.weapons * self.ways, kept))

    @property
    def _most(self) -> tuple[int, ...]:
        """The last option, for each part of a fit."""
        return tuple(size - 1 for size in (*self.allowed.shape, len(self.option_sizes)))

    @cached_property
    def _weighted_gains(self) -> Floats:
        """By threshold, case and hit: a blow on a kind of row that it strikes."""
        hits = self.weapons.nonzero()
        gains = self.gains[self.outcomes[hits]].transpose(1, 2, 0)
        return np.ascontiguousarray(gains * (self.weapons * self.ways)[hits])

    def _passed(self, fit: Fit) -> Ints:
        """Likewise."""
        blows, rows = self.weapons.nonzero()
        return self.passed[:, :, np.array(fit.ratings)[rows], np.array(fit.dfs)[blows]]

    def _best_thresholds(self, fit: Fit) -> tuple[int, ...]:
        """While they rise, what one gains doesn't depend on the others."""
        passed, gains = self._passed(fit), self._weighted_gains
        size = self.option_sizes / (2 * len(passed) * (self.option_sizes.max() + 1))  # under a hit
        totals, below = [], np.zeros(len(size))
        for own, gain in zip(passed, gains, strict=True):
            lost = np.bincount(own.ravel(), gain.ravel(), len(size) + 1).cumsum()[:-1]
            totals.append(below - lost - size)
            below = np.append(-np.inf, np.maximum.accumulate(totals[-1])[:-1])
        found = [len(size)]
        for total in reversed(totals):
            found.append(int(total[: found[-1]].argmax()))
        return tuple(found[:0:-1])

    def rank(self, fit: Fit) -> tuple[float, int]:
        """The less the better: the hits that change, less a constant, and then the size."""
        ratings, dfs = np.array(fit.ratings), np.array(fit.dfs)
        kept = self._kept(fit.thresholds)[self.outcomes, ratings, dfs[:, None]]
        size = self.row_sizes @ ratings + self.blow_sizes @ dfs
        size += self.option_sizes[list(fit.thresholds)].sum()
        return -float((kept * self.weapons).sum(axis=0) @ self.ways), int(size)

    def _step(self, fit: Fit, part: str, rng: np.random.Generator | None) -> Fit:
        """With the best of one part. Of equals the smallest, or with `rng` any."""
        if part == "thresholds":
            fitted = len(self.option_sizes) > 1
            return fit._replace(thresholds=self._best_thresholds(fit)) if fitted else fit
        kept = self.by_rating(fit) if part == "ratings" else self._by_df(fit)
        kept = kept + rng.random(kept.shape) / 2 if rng else kept
        return fit._replace(**{part: tuple(kept.argmax(axis=1).tolist())})

    def _settled(self, fit: Fit, first: int, rng: np.random.Generator | None = None) -> Fit:
        """`first` is the place of the part to begin with."""
        before = np.inf
        while True:
            for part in Fit._fields[first:] + Fit._fields[:first]:
                fit = self._step(fit, part, rng)
            if (now := self.rank(fit)[0]) >= before:
                return fit
            before = now

    def _start(self, own: Fit, rng: np.random.Generator) -> Fit:
        """The design's own numbers, stretched and bent."""
        power = 0.2 + rng.random()

        def bent(numbers: tuple[int, ...], most: int) -> tuple[int, ...]:
            shares = (np.array(numbers) / max(*numbers, 1)) ** power
            return _whole(shares * most * (0.2 + 0.8 * rng.random()), most)

        return Fit(bent(own.ratings, self._most[0]), bent(own.dfs, self._most[1]), own.thresholds)

    def _nudged(self, fit: Fit, rng: np.random.Generator) -> Fit:
        """Each part is shaken, scaled, shifted or left."""

        def nudged(numbers: tuple[int, ...], most: int) -> tuple[int, ...]:
            now, (way, amount) = np.array(numbers), rng.random(2) * (4, 2) - (0, 1)
            shaken = now + 2.4 * (rng.random(len(now)) - 0.5)
            return _whole([shaken, now * (1 + amount / 3), now + 2 * amount, now][int(way)], most)

        ratings, dfs, thresholds = map(nudged, fit, self._most)
        rises = (np.diff(thresholds) > 0).all()
        return Fit(ratings, dfs, thresholds if rises else fit.thresholds)

    def _shifted(self, fit: Fit) -> Iterator[Fit]:
        """By one, for one table or for all. In a sum, one number then makes up for another."""
        struck = self.weapons > 0
        for rows in (*np.unique(struck, axis=0), np.ones(len(fit.ratings), np.bool_)):
            for rating, df, k in product((-1, 0, 1), repeat=3):
                new = (
                    fit.ratings + rating * rows,
                    fit.dfs + df * (struck @ rows),
                    np.array(fit.thresholds) + k,
                )
                if all(0 <= min(x) <= max(x) <= n for x, n in zip(new, self._most, strict=True)):
                    yield Fit(*(tuple(x.tolist()) for x in new))

    def _smallest(self, fit: Fit) -> Fit:
        while (new := self._best([self._settled(fit, 0), *self._shifted(fit)])[0]) != fit:
            fit = new
        return fit

    def _best(self, fits: Iterable[Fit]) -> list[Fit]:
        """Those that change the fewest hits, smallest first."""
        ranked = sorted((self.rank(fit), fit) for fit in {*fits})
        return [fit for rank, fit in ranked if rank[0] == ranked[0][0][0]]

    def closest(self, own: Fit) -> list[Fit]:
        """The best that it finds. `own` has the design's own numbers."""
        rng, found = np.random.Generator(stream(0, "simplify", 0)), dict[Fit, float]()

        def tried(fit: Fit, first: int) -> Fit:
            fit = self._settled(fit, first, rng)
            found[fit] = self.rank(fit)[0]
            advance(1)
            return fit

        # Never by the clock, so that it can be repeated.
        work = self._weighted_gains.size + 7 * self.weapons.size + 10 * self.gains.size
        starts, tries = (math.ceil(n * min(_MOST_WORK / work, 1)) for n in (_STARTS, _TRIES))
        with progress("Searching", 1 + starts + _LEADERS * tries):
            tried(own, 0)
            for _ in range(starts):
                tried(self._start(own, rng), 2)
            for fit in sorted(found, key=found.__getitem__)[:_LEADERS]:
                for turn in range(tries):
                    fit = min(tried(self._nudged(fit, rng), turn % 3), fit, key=found.__getitem__)
        fewest = min(found.values())
        best = [fit for fit in found if found[fit] == fewest]
        return self._best([*best, *map(self._smallest, self.unlike(best)[:_LEADERS])])

    def finished(self, fit: Fit) -> Fit:
        """A row that is never hit counts for nothing in a fit, but it too gets its best rating."""
        kept = self.by_rating(fit)
        is_best = kept[np.arange(len(kept)), fit.ratings] == kept.max(axis=1)
        ratings = np.where(is_best, fit.ratings, kept.argmax(axis=1))
        return fit._replace(ratings=tuple(ratings.tolist()))

    def beside(self, fit: Fit) -> Iterator[Fit]:
        """Those that are as close, and differ in one rating or one DF."""
        for part, kept in (("ratings", self.by_rating(fit)), ("dfs", self._by_df(fit))):
            now = getattr(fit, part)
            for place, new in np.argwhere(kept == kept.max(axis=1, keepdims=True)).tolist():
                yield fit._replace(**{part: (*now[:place], new, *now[place + 1 :])})

    def unlike(self, fits: Iterable[Fit]) -> list[Fit]:
        """Smallest first, but those that give the very degrees of an earlier one go last."""
        fits, first = self._best(fits), dict[bytes, Fit]()
        for fit in fits:
            passes = self._passed(fit) > np.array(fit.thresholds)[:, None, None]
            first.setdefault(passes.tobytes(), fit)
        return list(dict.fromkeys([*first.values(), *fits]))


def _whole(numbers: Array, most: int) -> tuple[int, ...]:
    return tuple(np.clip(numbers.round(), 0, most).astype(int).tolist())
