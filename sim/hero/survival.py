"""Repeated attacks on one target, until it is knocked out or dead."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from sim.engine.arrays import Floats
from sim.engine.estimates import short_of_certain
from sim.engine.lifetimes import Survival, attacks_until_change, tally_lifetimes
from sim.engine.sampling import Job
from sim.hero.damage import Hit, is_knocked_out, turns_to_death
from sim.hero.hits_to_down import Hits

_BLOCK = 1 << 16
_HITS_A_BLOCK = 1 << 23


@dataclass(frozen=True)
class Chain:
    """A target's STUN and BODY under attack, with no recoveries and no bleeding.

    It holds the damage and no rule, so every rule of one hit reaches it. The attacks that do no
    damage change nothing, and their number is geometric whatever state the target is in.
    """

    hits: Hits | None  # those that do damage
    hurting: float  # the chance that an attack is one of them

    @classmethod
    def of(cls, hit: Hit, ways: Floats, hit_chance: float) -> "Chain":
        """From the hit of each outcome, and its ways."""
        target = hit.target
        stun, body = np.asarray(hit.stun.now), np.asarray(hit.body.now)
        hurts = (stun > 0) | (body > 0)
        if not hit_chance or not hurts.any():
            return cls(None, 0)
        to_knockout = int(is_knocked_out(target.stun - np.arange(int(target.stun) + 1)).argmax())
        to_death = int(turns_to_death(target.body, target.body))
        hits = Hits.of(to_knockout, to_death, stun[hurts], body[hurts], ways[hurts])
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


def _walk(hits: Hits, hurting: float, bits: np.random.BitGenerator, trials: int) -> Floats:
    rng = np.random.Generator(bits)
    # The tally ignores order, so the trials that last longest are put first.
    attacks = np.zeros(trials)
    for standing in hits.standing_counts(bits, trials):
        attacks[:standing] += 1 if hurting == 1 else attacks_until_change(rng, hurting, standing)
    return tally_lifetimes(attacks)
