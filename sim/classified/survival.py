"""Repeated attacks on a target with a pool of Cool, under each spending policy."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, partial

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
    """How many faces need 0, 1, 2 ... steps of DF bought off to leave the target standing.

    The last entry is for the faces that no amount of Cool would save.
    """
    rules, locations = part.rules, part.locations
    most = min(df - int(effective_df(rules, df, df * rules.cool_per_df)), limits.COOL)
    spending = replace(target, cool=np.arange(most + 1)[:, None] * rules.cool_per_df)
    down = resolve(rules, locations.ratings(table), df, spending).degree >= down_at
    for location in rules.never_down:
        down[:, locations.rows_at(location)] = False
    # Less DF never hurts more, so the steps that leave it down come first.
    return tuple(np.bincount(down.sum(axis=0), locations.faces(), most + 2).astype(int).tolist())


@lru_cache(maxsize=256)
def _plan(faces: tuple[int, ...], pool: int) -> tuple[int, ...]:
    """The `planned` spend for each size of pool. In fractions, so that a tie is a true tie."""
    standing = [Fraction(sum(faces[: spend + 1]), sum(faces)) for spend in range(len(faces) - 1)]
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

    faces: tuple[int, ...]  # from `needs`
    policy: str
    pool: int
    hit_chance: float

    @property
    def endless(self) -> bool:
        return self.hit_chance == 0 or not any(self.faces[1:])

    def moves(self) -> Ints:
        """The pool after a hit, by the pool before it and the hit's need; -1 is down."""
        left = np.arange(self.pool + 1)[:, None]
        need = np.arange(len(self.faces))
        affordable = np.minimum(left, len(self.faces) - 2)
        if self.policy == "steady":
            spend = np.minimum(affordable, 1)
        elif self.policy == "planned":
            spend = np.array(_plan(self.faces, self.pool))[:, None]
        else:
            spend = np.where(need <= affordable, need, 0)
        return np.where(spend >= need, left - spend, -1)

    def exact(self, within: int) -> Survival:
        moves, faces, die = self.moves(), np.array(self.faces), sum(self.faces)
        # Both arrays end with the entry that a move of -1 picks: the target is down.
        hits, down = np.zeros(self.pool + 2), np.append(np.zeros(self.pool + 1), 1)
        fewest, most = {-1: 0.0}, {-1: 0.0}  # hits until down, from each pool
        for left, after in enumerate(moves):
            changing = faces * (after != left)
            hits[left] = (die + (changing * hits[after]).sum()) / changing.sum()
            reached = set(after[faces > 0].tolist())
            fewest[left] = 1 + min(fewest[pool] for pool in reached - {left})
            most[left] = np.inf if left in reached else 1 + max(most[pool] for pool in reached)
        curve = np.empty(within)
        for attack in range(within):
            if_hit = (faces * down[moves]).sum(axis=1) / die
            down[:-1] += self.hit_chance * (if_hit - down[:-1])
            curve[attack] = down[self.pool]
        certain = most[self.pool] if self.hit_chance == 1 else np.inf
        return Survival.exact(curve, fewest[self.pool], certain, hits[self.pool] / self.hit_chance)

    def job(self) -> Job:
        return Job("survive classified", partial(_walk, self), _BLOCK)


def _walk(chain: Chain, bits: np.random.BitGenerator, trials: int) -> Floats:
    """A pool only shrinks, so each size is visited once, by all the trials that reach it."""
    rng, moves, faces = np.random.Generator(bits), chain.moves(), np.array(chain.faces)
    arrived: list[list[Floats]] = [[] for _ in range(chain.pool + 2)]
    arrived[chain.pool].append(np.zeros(trials))
    for left in range(chain.pool, -1, -1):
        if not arrived[left]:
            continue
        attacks = np.concatenate(arrived[left])
        arrived[left] = []
        outcomes = np.repeat(moves[left], faces * (moves[left] != left))
        change = chain.hit_chance * len(outcomes) / faces.sum()
        attacks += attacks_until_change(rng, change, len(attacks))
        pools = np.unique(outcomes)
        if len(pools) == 1:
            arrived[pools[0]].append(attacks)
            continue
        after = outcomes.astype(np.int8).take(rng.integers(len(outcomes), size=len(attacks)))
        for pool in pools:
            arrived[pool].append(attacks.compress(after == pool))
    return tally_lifetimes(np.concatenate(arrived[-1]))
