"""Repeated attacks on one target, until it is knocked out or dead: counted, or drawn."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sim.core.listener import check_cancelled
from sim.engine.arrays import Floats, Ints
from sim.engine.estimates import short_of_certain
from sim.engine.lifetimes import Survival, attacks_until_change, tally_lifetimes
from sim.engine.sampling import Job, random_points
from sim.engine.weighted_draws import WeightedValues
from sim.hero.damage import HeroHit, is_knocked_out, turns_to_death

_BLOCK = 1 << 16
_HITS_A_BLOCK = 1 << 23
# Each hit takes a point, so no target has more than 1,200 hits left in it. Once this share is all
# that stands, the rest of the chain can't move the last digit of any figure.
_NEGLIGIBLE = 2.0**-66
_MOST_DROPPED = 2**28  # states × hits, for the largest target
# States are scaled up, to keep the rarest clear of subnormal floats, which are very slow.
_WHOLE = 2.0**500
_TOO_SMALL_TO_SHOW = 2.0**-620


@dataclass(frozen=True)
class HurtingHits:
    """Each distinct hit that does some damage, least BODY first and then least STUN.

    One that puts the target down at once is given as taking all of both.
    """

    stun: int  # the STUN that puts the target down
    body: int  # and the BODY
    stun_taken: tuple[int, ...]
    body_taken: tuple[int, ...]
    ways: tuple[float, ...]  # to roll each

    @classmethod
    def of(
        cls, stun: int, body: int, stun_taken: Ints, body_taken: Ints, ways: Floats
    ) -> "HurtingHits":
        stun_taken, body_taken = np.minimum(stun_taken, stun), np.minimum(body_taken, body)
        # If every hit takes a larger share of one than of the other, the other never runs out
        # first, and needs no states.
        lead = stun_taken * body - body_taken * stun
        if lead.min() >= 0:
            body, body_taken = 1, np.zeros_like(body_taken)
        elif lead.max() <= 0:
            stun, stun_taken = 1, np.zeros_like(stun_taken)
        at_once = (stun_taken == stun) | (body_taken == body)
        places = np.where(at_once, body * (stun + 1) + stun, body_taken * (stun + 1) + stun_taken)
        places, which = np.unique(places, return_inverse=True)
        body_taken, stun_taken = np.divmod(places, stun + 1)
        columns = stun_taken, body_taken, np.bincount(which, ways)
        return cls(stun, body, *(tuple(column.tolist()) for column in columns))

    @property
    def roughly(self) -> float:
        """The mean number of hits to go down, within a small factor."""
        stun, body = np.average([self.stun_taken, self.body_taken], axis=1, weights=self.ways)
        return float(1 / max(stun / self.stun, body / self.body))

    @property
    def fewest(self) -> int:
        """That can put the target down."""
        pairs = (self.stun, max(self.stun_taken)), (self.body, max(self.body_taken))
        return min(math.ceil(needed / taken) for needed, taken in pairs if taken)

    def most(self, within: int) -> float:
        """That it can take to put the target down; infinite if that is more than `within`."""
        hits = _lightest(zip(self.body_taken, self.stun_taken, strict=True))
        states = [(0, 0)]
        for count in range(1, within + 1):
            after = ((body + b, stun + s) for body, stun in states for b, s in hits)
            states = _lightest(sorted((b, s) for b, s in after if b < self.body and s < self.stun))
            if not states:
                return count
        return math.inf

    def standing_and_down(self) -> tuple[Floats, Floats]:
        """The chances of each after 0, 1, 2 ... hits, until the target is down.

        Chances are only added and multiplied, so the tiniest keeps its digits. An FFT would bury
        it in noise.
        """
        chances = np.zeros((self.body + 1, self.stun + 1))  # of a hit, by BODY and STUN taken
        chances[self.body_taken, self.stun_taken] = np.divide(self.ways, sum(self.ways))
        light, at_once = chances[:-1, :-1], chances[-1, -1]
        # A state is the BODY and STUN taken so far. From each, the target falls to a hit that
        # takes at least the BODY left, or takes less than that but at least the STUN left.
        at_least_body = np.flipud(chances.sum(axis=1)[1:]).cumsum()
        at_least_stun = np.fliplr(chances[:-1, 1:]).cumsum(axis=1)
        falls = at_least_body[:, None] + np.flipud(at_least_stun.cumsum(axis=0))

        states = light * _WHOLE
        standing, down = [_WHOLE, states.sum()], [0.0, at_once * _WHOLE]
        hit = _one_more(light)
        while standing[-1] > _NEGLIGIBLE * _WHOLE:
            down.append(down[-1] + np.vdot(states, falls))
            states = hit(states)
            # All the states ever dropped are negligible beside the chance of being down already.
            states[states < max(down[-1] * _NEGLIGIBLE / _MOST_DROPPED, _TOO_SMALL_TO_SHOW)] = 0
            standing.append(states.sum())
        total = np.add(standing, down)
        return standing / total, down / total

    def standing_counts(self, bits: np.random.BitGenerator, trials: int) -> list[int]:
        """How many of `trials` targets still stand after 0, 1, 2 ... hits, until none does."""
        # BODY and STUN share one integer. Each half counts up, and sets its flag when it runs out.
        flag, half = 1 << 14, 1 << 16
        packed = (np.array(self.body_taken) * half + self.stun_taken).astype(np.int32)
        hits = WeightedValues(packed, map(int, self.ways))
        # The later bits have their own stream, so that runs with other weights stay in step.
        first_bits, later_bits = bits.spawn(2)
        states = np.full(trials, (flag - self.body) * half + flag - self.stun, dtype=np.int32)
        counts = []
        while len(states):
            counts.append(len(states))
            states += hits.at(random_points(first_bits, len(states)), later_bits)
            standing = states & (flag * half + flag) == 0
            if not standing.all():
                states = states.compress(standing)
        return counts


def _lightest(rising: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Of sorted amounts of BODY and STUN, those that no other is below in both."""
    kept: list[tuple[int, int]] = []
    for body, stun in rising:
        if not kept or stun < kept[-1][1]:
            kept.append((body, stun))
    return kept


def _one_more(hits: Floats) -> Callable[[Floats], Floats]:
    """Gives the states after one more of these hits, by a matrix product for each row of states."""
    (body, stun), (rows, columns) = hits.shape, np.nonzero(hits)
    if not len(rows):
        return np.zeros_like
    top, taken = int(rows[0]), np.unique(columns)
    left, right, block = int(taken[0]), int(taken[-1]), hits[top : rows[-1] + 1, taken]
    padded = np.zeros(right + stun)
    shifted = sliding_window_view(padded, stun)[::-1]  # the row, moved by each amount of STUN

    def hit(states: Floats) -> Floats:
        after = np.zeros(states.shape)
        for row in range(body - top):
            if len(filled := states[row].nonzero()[0]):
                check_cancelled()
                padded[right:] = states[row]
                span = slice(filled[0] + left, filled[-1] + right + 1)
                reached = after[row + top : row + top + len(block), span]
                reached += block[: len(reached)].dot(shifted[taken, span])
        return after

    return hit


@dataclass(frozen=True)
class HeroChain:
    """A target's STUN and BODY under attack, with no recoveries and no bleeding.

    It holds the damage and no rule, so every rule of one hit reaches it. The attacks that do no
    damage change nothing, and their number is geometric whatever state the target is in.
    """

    hits: HurtingHits | None  # those that do damage
    hurting: float  # the chance that an attack is one of them

    @classmethod
    def of(cls, hit: HeroHit, ways: Floats, hit_chance: float) -> "HeroChain":
        """From the hit of each outcome, and its ways."""
        target = hit.target
        stun, body = np.asarray(hit.stun.now), np.asarray(hit.body.now)
        hurts = (stun > 0) | (body > 0)
        if not hit_chance or not hurts.any():
            return cls(None, 0)
        to_knockout = int(is_knocked_out(target.stun - np.arange(int(target.stun) + 1)).argmax())
        to_death = int(turns_to_death(target.body, target.body))
        hits = HurtingHits.of(to_knockout, to_death, stun[hurts], body[hurts], ways[hurts])
        share = short_of_certain(ways[hurts].sum() / ways.sum(), True, not hurts.all())
        return cls(hits, float(hit_chance * share))

    @property
    def endless(self) -> bool:
        return self.hits is None

    def exact(self, within: int, with_mean: bool = True) -> Survival:
        assert self.hits
        standing, down = self.hits.standing_and_down()
        # Each pass allows one more attack, from each number of damaging hits already taken.
        curve, now, after_hit = np.empty(within), down[:-1], down[1:]
        for attack in range(within):
            now += self.hurting * (after_hit - now)
            curve[attack] = down[0]
        most = self.hits.most(within) if self.hurting == 1 else np.inf
        mean = standing.sum() / self.hurting
        return Survival.exact(np.maximum.accumulate(curve), self.hits.fewest, most, mean)

    def job(self) -> Job:
        assert self.hits
        block = min(_BLOCK, _HITS_A_BLOCK >> round(self.hits.roughly).bit_length())
        return Job("survive hero", partial(_walk, self.hits, self.hurting), block)


def _walk(hits: HurtingHits, hurting: float, bits: np.random.BitGenerator, trials: int) -> Floats:
    rng = np.random.Generator(bits)
    # The tally ignores order, so the trials that last longest are put first.
    attacks = np.zeros(trials)
    for standing in hits.standing_counts(bits, trials):
        attacks[:standing] += 1 if hurting == 1 else attacks_until_change(rng, hurting, standing)
    return tally_lifetimes(attacks)
