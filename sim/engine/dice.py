"""Dice whose faces' scores are added up: counted exactly, or rolled without bias."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache, reduce
from typing import Any

import numpy as np
import pandas as pd

from sim.core.listener import check_cancelled
from sim.engine.arrays import Array, Floats, Ints
from sim.engine.sampling import Job, Sampling, random_points

FaceScores = tuple[int, ...]  # the score of each face; none is negative

_BLOCK = 1 << 22
_CHUNK_BYTES = 1 << 19  # long enough to keep two threads apart, short enough for the cache
_WORDS = 1 << 16


@dataclass(frozen=True)
class Dice:
    name: str  # names the random stream
    dice: tuple[FaceScores, ...]

    @property
    def size(self) -> int:
        """Every total is below this."""
        return sum(map(max, self.dice)) + 1

    def ways(self) -> Floats:
        """How many rolls give each total. Floats, since whole numbers overflow at 25d6."""
        return _ways(self)

    def roll(self, bits: np.random.BitGenerator, trials: int) -> Array:
        """The totals of `trials` rolls: the very rolls that `tally` counts."""
        roller, parts = _Roller(self, bits, trials), [np.empty(0, dtype=np.uint16)]
        while trials:
            totals = roller.attempt(min(trials, roller.chunk))
            parts.append(totals[totals < self.size])
            trials -= len(parts[-1])
        return np.concatenate(parts)

    def tally(self, bits: np.random.BitGenerator, trials: int) -> Ints:
        """How many of `trials` rolls gave each total."""
        roller, size = _Roller(self, bits, trials), self.size
        counts = np.zeros(size + 1, dtype=np.int64)
        while left := trials - int(counts[:size].sum()):
            counts += roller.count(left)
        return counts[:size]

    def job(self) -> Job:
        # A block has a fixed cost that threads can't share, so the quickest dice get longer ones.
        block = _BLOCK * (2 if _rolls(self.dice) <= _WORDS else 1)
        return Job(self.name, self.tally, block)

    def sample(self, sampling: Sampling) -> Array:
        """Every roll of a run, in order: the very rolls that its job tallies."""
        return np.concatenate(sampling.blocks(replace(self.job(), tally=self.roll)))


def total_counts(sets: Sequence[Dice], sampling: Sampling | None) -> list[Array]:
    """How often each set of dice gives each total: over every roll, or over those sampled."""
    if sampling is None:
        return [dice.ways() for dice in sets]
    new = [dice for dice in sets if dice not in sampling.tallied]
    sampling.tallied.update(zip(new, sampling.run([dice.job() for dice in new]), strict=True))
    return [sampling.tallied[dice] for dice in sets]


def each_roll(by_total: Mapping[str, Any], totals: Array) -> pd.DataFrame:
    """A row for each roll, from what each total of the dice means."""
    columns = {}
    for name, values in by_total.items():
        check_cancelled()
        # Wide enough for any value and a designer's own sums, at half the memory of 64 bits.
        whole = isinstance(values, np.ndarray) and values.dtype.kind == "i"
        columns[name] = (values.astype(np.int32) if whole else values)[totals]
    return pd.DataFrame(columns, copy=False)


@lru_cache(maxsize=128)
def _ways(dice: Dice) -> Floats:
    ways = np.ones(1)
    for die in dice.dice:
        wider = np.zeros(len(ways) + max(die))
        for score in die:
            wider[score : score + len(ways)] += ways
        ways = wider
    ways.flags.writeable = False
    return ways


def _handfuls(dice: tuple[FaceScores, ...]) -> list[tuple[FaceScores, ...]]:
    """Split the dice into handfuls, each rolled by one 16-bit draw, wasting the fewest draws."""

    def splits() -> Iterator[list[tuple[FaceScores, ...]]]:
        for each in range(1, 7):
            handfuls = [dice[start : start + each] for start in range(0, len(dice), each)]
            if all(_rolls(handful) <= _WORDS for handful in handfuls):
                yield handfuls

    def draws(handfuls: list[tuple[FaceScores, ...]]) -> float:
        kept = math.prod(1 - _WORDS % _rolls(handful) / _WORDS for handful in handfuls)
        return (len(handfuls) + 1) / kept

    return min(splits(), key=draws)


def _rolls(handful: tuple[FaceScores, ...]) -> int:
    return math.prod(map(len, handful))


@lru_cache(maxsize=32)
def _lookups(dice: Dice) -> tuple[Array, ...]:
    """For each handful, the total that each draw stands for.

    Every roll of the handful gets the same number of draws. The draws left over would bias the
    dice, so they score `size`, which voids the whole roll.
    """
    handfuls = _handfuls(dice.dice) or [((0,),)]
    draws = 256 if len(handfuls) == 1 and _rolls(handfuls[0]) <= 128 else _WORDS
    kind = np.uint16 if len(handfuls) * dice.size < _WORDS else np.int32
    tables: dict[tuple[FaceScores, ...], Array] = {}
    for handful in set(handfuls):
        totals = reduce(np.add.outer, map(np.array, handful)).ravel()
        fair = np.tile(totals, draws // len(totals))
        tables[handful] = np.pad(fair, (0, draws - len(fair)), constant_values=dice.size)
        tables[handful] = tables[handful].astype(kind)
    return tuple(tables[handful] for handful in handfuls)


class _Roller:
    """Rolls one block, reusing its buffers: fresh memory costs more than the dice do."""

    def __init__(self, dice: Dice, bits: np.random.BitGenerator, trials: int) -> None:
        self.bits, self.void, self.lookups = bits, dice.size, _lookups(dice)
        self.draw_bytes = 2 if len(self.lookups[0]) == _WORDS else 1
        self.chunk = _CHUNK_BYTES // self.draw_bytes // min(len(self.lookups), 2)
        self.row: Any = None
        room = min(trials, self.chunk)
        self.index = np.empty(room, dtype=np.intp)
        self.totals, self.part = np.empty((2, room), dtype=self.lookups[0].dtype)

    def attempt(self, count: int) -> Array:
        """The totals of `count` rolls, void ones included."""
        index, totals, part = self.index[:count], self.totals[:count], self.part[:count]
        for number, lookup in enumerate(self.lookups):
            np.copyto(index, random_points(self.bits, count, self.draw_bytes))
            lookup.take(index, mode="wrap", out=part if number else totals)
            if number:
                totals += part
        return totals

    def count(self, most: int) -> Ints:
        """A tally of up to `most` rolls, with the void ones last."""
        if len(self.lookups) == 1 and most >= _WORDS:
            return self._count_draws([self.chunk] * (most // self.chunk) or [most])
        totals = self.attempt(min(most, self.chunk))
        counts = self._count(totals, len(self.lookups) * self.void + 1)
        return np.append(counts[: self.void], 0)

    def _count_draws(self, chunks: list[int]) -> Ints:
        """One draw is a whole roll, so tally the draws first and look each up just once."""
        counts, odd = np.zeros(_WORDS, dtype=np.int32), []
        for chunk in chunks:
            draws = random_points(self.bits, chunk, self.draw_bytes)
            paired = chunk - chunk * self.draw_bytes % 2  # bytes are tallied two at a time
            counts += self._count(draws[:paired].view("<u2"), _WORDS)
            odd += draws[paired:].tolist()
        if self.draw_bytes == 1:
            pairs = counts.reshape(256, 256)
            counts = pairs.sum(axis=0, dtype=np.int32) + pairs.sum(axis=1, dtype=np.int32)
            counts[odd] += 1
        return np.bincount(self.lookups[0], counts, self.void + 1).astype(np.int64)

    def _count(self, values: Array, bins: int) -> Array:
        if len(values) < _WORDS // 2:
            return np.bincount(values, minlength=bins)
        # bincount mostly holds the GIL. A sparse row adds up its repeated entries without it.
        if self.row is None or (self.row.nnz, self.row.shape[1]) != (len(values), bins):
            from scipy.sparse import csr_array

            ends = np.array([0, len(values)], dtype=np.int32)
            parts = _ones()[: len(values)], values.astype(np.int32), ends
            self.row = csr_array(parts, shape=(1, bins))
        else:
            np.copyto(self.row.indices, values)
        return np.asarray(self.row.toarray()[0])


@cache
def _ones() -> Array:
    return np.ones(_CHUNK_BYTES // 2, dtype=np.int32)
