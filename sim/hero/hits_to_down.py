"""Hits that wear down STUN and BODY until either runs out: how many it takes, counted or drawn."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sim.engine.arrays import Floats, Ints

# Each hit takes a point, so no target has more than 1,200 hits left in it. Once this share is all
# that stands, the rest of the chain can't move the last digit of any figure.
_NEGLIGIBLE = 2.0**-66
_MOST_DROPPED = 2**28  # states × hits, for the largest target
# States are scaled up, to keep the rarest clear of subnormal floats, which are very slow.
_WHOLE = 2.0**500
_TOO_SMALL_TO_SHOW = 2.0**-620
_GATHERED = 1 << 17  # states × hits worked at once: small enough for the cache
_SLOTS = 1 << 16

Step = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Wear:
    """Each distinct hit that does some damage. None takes more than the target has."""

    stun: int  # the STUN that puts the target down
    body: int  # and the BODY
    stun_taken: Ints
    body_taken: Ints
    chances: Floats  # add up to 1

    @classmethod
    def of(cls, stun: int, body: int, stun_taken: Ints, body_taken: Ints, ways: Floats) -> "Wear":
        stun_taken, body_taken = np.minimum(stun_taken, stun), np.minimum(body_taken, body)
        # If every hit takes a larger share of one than of the other, the other never runs out
        # first, and needs no states.
        lead = stun_taken * body - body_taken * stun
        if lead.min() >= 0:
            body, body_taken = 1, np.zeros_like(body_taken)
        elif lead.max() <= 0:
            stun, stun_taken = 1, np.zeros_like(stun_taken)
        felling = (stun_taken == stun) | (body_taken == body)
        hits = np.where(felling, body * (stun + 1) + stun, body_taken * (stun + 1) + stun_taken)
        ways = np.bincount(hits, ways).astype(float)
        hits = np.flatnonzero(ways)
        return cls(stun, body, hits % (stun + 1), hits // (stun + 1), ways[hits] / ways.sum())

    @property
    def rough_hits(self) -> float:
        """The mean number of hits to go down, within a small factor."""
        shares = (self.stun_taken / self.stun, self.body_taken / self.body)
        return 1 / max(float((share * self.chances).sum()) for share in shares)

    @property
    def exact_seconds(self) -> float:
        per_state = 1 + min(_costs(self._by_damage()[:-1, :-1]).values())
        return (2 * self.rough_hits + 6) * (3e-5 + 1e-9 * self.stun * self.body * per_state)

    def _by_damage(self) -> Floats:
        """A hit's chances by BODY and STUN taken. The last cell is for going down at once."""
        chances = np.zeros((self.body + 1, self.stun + 1))
        chances[self.body_taken, self.stun_taken] = self.chances
        return chances

    def standing_and_down(self) -> tuple[Floats, Floats]:
        """The chances of each after 0, 1, 2 ... hits, until the target is down.

        Chances are only added and multiplied, so the tiniest keeps its digits and an impossibility
        is exactly 0. An FFT would bury both in noise.
        """
        by_damage = self._by_damage()
        light, at_once = by_damage[:-1, :-1], by_damage[-1, -1]
        # From each state: the chance that a hit takes all the BODY left, or else all the STUN.
        by_body = by_damage.sum(axis=1)[:0:-1].cumsum()
        by_stun = by_damage[:-1, :0:-1].cumsum(axis=1).cumsum(axis=0)[::-1]
        falls = by_body[:, None] + by_stun

        costs = _costs(light)
        hit = min(costs, key=costs.__getitem__)(light)
        states = light * _WHOLE  # by the BODY and STUN taken so far
        standing, down = [_WHOLE, states.sum()], [0.0, at_once * _WHOLE]
        while standing[-1] > _NEGLIGIBLE * _WHOLE:
            down.append(down[-1] + (states * falls).sum())
            states = hit(states)
            # All the states ever dropped are negligible beside the chance of being down already.
            states[states < max(down[-1] * _NEGLIGIBLE / _MOST_DROPPED, _TOO_SMALL_TO_SHOW)] = 0
            standing.append(states.sum())
        total = np.add(standing, down)
        return standing / total, down / total

    def standing_counts(self, rng: np.random.Generator, trials: int) -> list[int]:
        """How many of `trials` targets still stand after 0, 1, 2 ... hits, until none does."""
        # BODY and STUN share one integer. Each half counts up, and sets its flag when it runs out.
        flag, half = 1 << 14, 1 << 16
        draw = _drawer(rng, self.body_taken * half + self.stun_taken, self.chances)
        states = np.full(trials, (flag - self.body) * half + flag - self.stun, dtype=np.int32)
        counts = []
        while len(states):
            counts.append(len(states))
            states += draw(len(states))
            standing = states & (flag * half + flag) == 0
            if not standing.all():
                states = states.compress(standing)
        return counts


def _shifted_copies(hits: Floats) -> Step:
    """One more hit, as a copy of the states for each of `hits`: best when those are scattered."""
    rows, columns = np.nonzero(hits)
    chances, top, left = hits[rows, columns], rows.max(initial=0), columns.max(initial=0)
    padded = np.zeros((top + hits.shape[0], left + hits.shape[1]))
    shifted = sliding_window_view(padded, hits.shape)[::-1, ::-1]
    step = max(1, _GATHERED // hits.size)
    batches = [slice(start, start + step) for start in range(0, len(chances), step)]

    def hit(states: Floats) -> Floats:
        padded[top:, left:] = states
        after = np.zeros_like(states)
        for batch in batches:
            row, column = rows[batch.start], columns[batch].min()
            copies = shifted[rows[batch], columns[batch], row:, column:]
            after[row:, column:] += np.einsum("k,kij->ij", chances[batch], copies)
        return after

    return hit


def _row_products(hits: Floats) -> Step:
    """The same, as a matrix product for each row of states: best when `hits` fill a block."""
    (body, stun), (rows, columns) = hits.shape, np.nonzero(hits)
    top, left, right = rows.min(), columns.min(), columns.max()
    block = hits[top : rows.max() + 1, left : right + 1].copy()
    padded = np.zeros(right + stun)
    shifted = sliding_window_view(padded, stun)[::-1][left:]

    def hit(states: Floats) -> Floats:
        after = np.zeros_like(states)
        for row in np.flatnonzero(states[: body - top].any(axis=1)):
            padded[right:] = states[row]
            first, last = np.flatnonzero(states[row])[[0, -1]]
            span = slice(first + left, last + right + 1)
            reached = after[row + top :][: len(block), span]
            reached += block[: len(reached)] @ shifted[:, span].copy()
        return after

    return hit


def _costs(hits: Floats) -> dict[Callable[[Floats], Step], float]:
    """Roughly the nanoseconds that each way takes for one state."""
    rows, columns = np.nonzero(hits)
    if len(rows) < 2:
        return {_shifted_copies: 1}
    height, width = np.ptp(rows) + 1, np.ptp(columns) + 1
    return {
        _shifted_copies: 0.8 * len(rows),
        _row_products: width * (0.3 + 0.02 * height) + 15_000 / hits.shape[1],
    }


def _drawer(rng: np.random.Generator, values: Ints, chances: Floats) -> Callable[[int], Ints]:
    """Draws from values above 0, with no chance rounded to fit a table.

    Each value fills as many whole slots as its chance covers. The slots left over hold 0, and a
    draw that lands on one is settled among the remainders.
    """
    whole, remainders = np.divmod(chances * _SLOTS, 1)
    slots = np.zeros(_SLOTS, dtype=np.int32)
    slots[: int(whole.sum())] = np.repeat(values, whole.astype(np.intp))
    rarest_first = np.argsort(remainders, kind="stable")  # or a running sum would swallow them
    edges = remainders[rarest_first].cumsum()

    def draw(count: int) -> Ints:
        raw = np.asarray(rng.bit_generator.random_raw(-(-count // 4)), dtype="<u8")
        drawn = slots.take(raw.view("<u2")[:count], mode="wrap")
        unsettled = np.flatnonzero(drawn == 0)
        spots = rng.random(len(unsettled)) * edges[-1]
        drawn[unsettled] = values[rarest_first[edges[:-1].searchsorted(spots, side="right")]]
        return drawn

    return draw
