"""Repeated attacks on a target with a pool of Cool, under each spending policy."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, partial
from itertools import pairwise

import numpy as np

from sim.classified.injury import Target, effective_df, resolve
from sim.classified.section import ClassifiedDesign
from sim.core import limits
from sim.engine.arrays import Floats, Ints
from sim.engine.lifetimes import Survival, attacks_until_change, tally_lifetimes
from sim.engine.sampling import Job

_BLOCK = 1 << 16


def needs(
    part: ClassifiedDesign, table: str, df: int, target: Target, down_at: int
) -> tuple[int, ...]:
    """How many ways need 0, 1, 2 ... steps of DF bought off to leave the target standing.

    The last entry is for the ways that no amount of Cool would save.
    """
    rules, locations = part.rules, part.locations
    most = min(df - int(effective_df(rules, df, df * rules.cool_per_df)), limits.COOL)
    spending = replace(target, cool=np.arange(most + 1)[:, None] * rules.cool_per_df)
    down = resolve(rules, locations.ratings(table), df, spending).degree >= down_at
    down[:, locations.rows_in(rules.never_down)] = False
    # Less DF never hurts more, so the steps that leave it down come first.
    return tuple(
        np.bincount(down.sum(axis=0), locations.ways(), most + 2).astype(np.int64).tolist()
    )


@lru_cache(maxsize=256)
def _plan(ways: tuple[int, ...], pool: int) -> tuple[int, ...]:
    """The `planned` spend for each size of pool. In fractions, so that a tie is a true tie."""
    standing = [Fraction(sum(ways[: spend + 1]), sum(ways)) for spend in range(len(ways) - 1)]
    plan, hits = [0], [1 / (1 - standing[0])]
    for left in range(1, pool + 1):
        options = [hits[0]] + [
            1 + standing[spend] * hits[left - spend]
            for spend in range(1, min(left + 1, len(standing)))
        ]
        hits.append(max(options))
        plan.append(options.index(hits[-1]))
    return tuple(plan)


@dataclass(frozen=True)
class Chain:
    """A target's pool, in steps of DF, as hits wear it down."""

    ways: tuple[int, ...]  # from `needs`
    policy: str
    pool: int
    hit_chance: float

    @property
    def endless(self) -> bool:
        return self.hit_chance == 0 or not any(self.ways[1:])

    def moves(self) -> Ints:
        """The pool after a hit, by the pool before it and the hit's need; -1 is down."""
        left = np.arange(self.pool + 1)[:, None]
        need = np.arange(len(self.ways))
        affordable = np.minimum(left, len(self.ways) - 2)
        if self.policy == "steady":
            spend = np.minimum(affordable, 1)
        elif self.policy == "planned":
            spend = np.array(_plan(self.ways, self.pool))[:, None]
        else:
            spend = np.where(need <= affordable, need, 0)
        return np.where(spend >= need, left - spend, -1)

    def exact(self, within: int) -> Survival:
        moves, ways, die = self.moves(), np.array(self.ways), sum(self.ways)
        # Both arrays end with the entry that a move of -1 picks: the target is down.
        hits, down = np.zeros(self.pool + 2), np.append(np.zeros(self.pool + 1), 1)
        fewest, most = {-1: 0.0}, {-1: 0.0}  # hits until down, from each pool
        for left, after in enumerate(moves):
            changing = ways * (after != left)
            hits[left] = (die + (changing * hits[after]).sum()) / changing.sum()
            reached = set(after[ways > 0].tolist())
            fewest[left] = 1 + min(fewest[pool] for pool in reached - {left})
            most[left] = np.inf if left in reached else 1 + max(most[pool] for pool in reached)
        curve = np.empty(within)
        for attack in range(within):
            if_hit = (ways * down[moves]).sum(axis=1) / die
            down[:-1] += self.hit_chance * (if_hit - down[:-1])
            curve[attack] = down[self.pool]
        certain = most[self.pool] if self.hit_chance == 1 else np.inf
        return Survival.exact(curve, fewest[self.pool], certain, hits[self.pool] / self.hit_chance)

    def job(self) -> Job:
        return Job("survive classified", partial(_walk, self), _BLOCK)


def _walk(chain: Chain, bits: np.random.BitGenerator, trials: int) -> Floats:
    """A pool only shrinks, so each size is visited once, by all the trials that reach it."""
    rng, moves, ways = np.random.Generator(bits), chain.moves(), np.array(chain.ways)
    arrived: list[list[Floats]] = [[] for _ in range(chain.pool + 2)]
    arrived[chain.pool].append(np.zeros(trials))
    for left in range(chain.pool, -1, -1):
        if not arrived[left]:
            continue
        attacks = np.concatenate(arrived[left])
        arrived[left] = []
        reached = moves[left][(ways > 0) & (moves[left] != left)]
        pools = np.unique(reached)[::-1]
        ends = np.cumsum([ways[moves[left] == pool].sum() for pool in pools])
        change = chain.hit_chance * ends[-1] / ways.sum()
        attacks += attacks_until_change(rng, change, len(attacks))
        if len(pools) == 1:
            arrived[pools[0]].append(attacks)
            continue
        drawn = rng.integers(ends[-1], size=len(attacks)).astype(np.min_scalar_type(ends[-1]))
        for pool, (start, end) in zip(pools, pairwise([0, *ends.tolist()]), strict=True):
            arrived[pool].append(attacks.compress((drawn >= start) & (drawn < end)))
    return tally_lifetimes(np.concatenate(arrived[-1]))
