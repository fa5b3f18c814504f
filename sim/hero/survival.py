"""Repeated attacks on one target, until it is knocked out or dead: counted, or drawn."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sim.core.listener import check_cancelled
from sim.engine.arrays import Floats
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
class HeroChain:
    """A target's STUN and BODY under attack, with no recoveries and no bleeding.

    It holds the damage and no rule, so every rule of one hit reaches it. The attacks that do no
    damage change nothing, and their number is geometric whatever state the target is in.
    """

    hurting: float  # the chance that an attack does damage
    stun: int = 0  # the STUN that puts the target down
    body: int = 0  # and the BODY
    # Each distinct hit that does damage, least BODY first and then least STUN. One that puts the
    # target down at once is given as taking all of both.
    stun_taken: tuple[int, ...] = ()
    body_taken: tuple[int, ...] = ()
    ways: tuple[float, ...] = ()

    @classmethod
    def of(cls, hit: HeroHit, ways: Floats, hit_chance: float) -> "HeroChain":
        """From the hit of each outcome, and its ways."""
        target = hit.target
        stun_taken, body_taken = np.asarray(hit.stun.now), np.asarray(hit.body.now)
        hurts = (stun_taken > 0) | (body_taken > 0)
        if not hit_chance or not hurts.any():
            return cls(0)
        share = short_of_certain(ways[hurts].sum() / ways.sum(), True, not hurts.all())
        stun = int(is_knocked_out(target.stun - np.arange(int(target.stun) + 1)).argmax())
        body = int(turns_to_death(target.body, target.body))
        stun_taken, body_taken = stun_taken[hurts].clip(max=stun), body_taken[hurts].clip(max=body)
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
        columns = stun_taken, body_taken, np.bincount(which, ways[hurts])
        return cls(float(hit_chance * share), stun, body, *(tuple(it.tolist()) for it in columns))

    @property
    def endless(self) -> bool:
        return not self.ways

    def exact(self, within: int, with_mean: bool = True) -> Survival:
        standing, down = self._standing_and_down()
        # Each pass allows one more attack, from each number of damaging hits already taken.
        curve, now, after_hit = np.empty(within), down[:-1], down[1:]
        for attack in range(within):
            now += self.hurting * (after_hit - now)
            curve[attack] = down[0]
        pairs = (self.stun, max(self.stun_taken)), (self.body, max(self.body_taken))
        fewest = min(math.ceil(needed / taken) for needed, taken in pairs if taken)
        most = self._most_hits(within) if self.hurting == 1 else np.inf
        mean = standing.sum() / self.hurting
        return Survival.exact(np.maximum.accumulate(curve), fewest, most, mean)

    def _most_hits(self, within: int) -> float:
        """That it can take to put the target down; infinite if that is more than `within`."""
        hits = _lightest(zip(self.body_taken, self.stun_taken, strict=True))
        states = [(0, 0)]
        for count in range(1, within + 1):
            after = ((body + b, stun + s) for body, stun in states for b, s in hits)
            states = _lightest(sorted((b, s) for b, s in after if b < self.body and s < self.stun))
            if not states:
                return count
        return math.inf

    def _standing_and_down(self) -> tuple[Floats, Floats]:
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

    def job(self) -> Job:
        stun, body = np.average([self.stun_taken, self.body_taken], axis=1, weights=self.ways)
        hits = round(1 / max(stun / self.stun, body / self.body))  # to go down, roughly
        return Job("survive hero", self._tally, min(_BLOCK, _HITS_A_BLOCK >> hits.bit_length()))

    def _tally(self, bits: np.random.BitGenerator, trials: int) -> Floats:
        # BODY and STUN share one integer. Each half counts up, and sets its flag when it runs out.
        flag, half = 1 << 14, 1 << 16
        packed = (np.array(self.body_taken) * half + self.stun_taken).astype(np.int32)
        hits = WeightedValues(packed, map(int, self.ways))
        # The later bits have their own stream, so that runs with other weights stay in step.
        first_bits, later_bits = bits.spawn(2)
        states = np.full(trials, (flag - self.body) * half + flag - self.stun, dtype=np.int32)
        rng, attacks, always = np.random.Generator(bits), np.zeros(trials), self.hurting == 1
        while left := len(states):
            # The tally ignores order, so the trials that last longest are put first.
            attacks[:left] += 1 if always else attacks_until_change(rng, self.hurting, left)
            states += hits.at(random_points(first_bits, left), later_bits)
            standing = states & (flag * half + flag) == 0
            if not standing.all():
                states = states.compress(standing)
        return tally_lifetimes(attacks)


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
