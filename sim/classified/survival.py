"""Repeated attacks on a target with a pool of Cool.

A state is the Cool left and the stacking counts. Cool only runs down, so each amount of it is a
level that is worked out by itself. Within a level the counts can go round. There are no turns, so
a hit that starts a `down_after` counts as down.
"""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from sim.classified.section import ClassifiedDesign
from sim.classified.spending import Defender, Results, results
from sim.core import limits
from sim.core.errors import Fault, InputError
from sim.core.listener import check_cancelled
from sim.engine.arrays import Floats, Ints
from sim.engine.lifetimes import Survival, attacks_until_change, tally_lifetimes
from sim.engine.sampling import Job

_BLOCK = 1 << 16
_DOWN = -1  # as a state; an array by state ends with an entry for it
_TIE = 1e-12  # means that differ by less than this share are equal, but for float noise


def moves(
    part: ClassifiedDesign, rows: Ints, ways: Ints, table: str, df: int, defender: Defender
) -> Ints:
    """The state after a hit, by Cool left, counts and row."""
    found = results(part, rows, table, df, defender)
    if defender.policy == "planned":
        found = found.choosing(_plan(found, ways)[..., None])
    return _states(found, np.arange(defender.pool + 1)[:, None, None])


def _states(found: Results, left: Ints | int) -> Ints:
    state = (left - found.spent) * found.down.shape[1] + found.counts
    return np.where(found.safe, state, _DOWN).astype(np.int32)


def _plan(options: Results, ways: Ints) -> Ints:
    """The `planned` spend, by Cool left and counts: policy iteration, a level at a time."""
    levels, size, _ = options.down.shape
    plan, hits = np.zeros((levels, size), dtype=np.int64), np.zeros(levels * size + 1)
    if options.safe[0].all():
        return plan
    counts = np.arange(size)
    for left in range(levels):
        after = _states(Results(*(each[: left + 1] for each in options)), left)
        while True:
            hits[left * size :][:size] = _level_means(after[plan[left], counts], ways, left, hits)
            worth = (hits[after] * ways).sum(axis=-1)
            as_good = worth >= worth.max(axis=0) * (1 - _TIE)
            if (kept := as_good[plan[left], counts]).all():
                break
            plan[left] = np.where(kept, plan[left], worth.argmax(axis=0))
        plan[left] = as_good.argmax(axis=0)
    return plan


def _level_means(
    after: Ints, ways: Ints, left: int, means: Floats, counted: Ints | None = None
) -> Floats:
    """Mean hits until down from each state of a level, given the `means` of those below it.

    With `counted`, only that many of each state's ways count as a hit. States are eliminated in
    turn, with no subtraction, so a tiny chance keeps its digits (Grassmann, Taksar and Heyman).
    """
    check_cancelled()
    size = len(after)
    stays = after >= left * size
    leaving = np.where(stays, 0.0, ways)
    total = (leaving * means[after]).sum(axis=1) + (ways.sum() if counted is None else counted)
    out = leaving.sum(axis=1)
    if size == 1:  # without stacking, there is nothing to eliminate
        return np.asarray(total / out)
    within, (states, kinds) = np.zeros((size, size)), np.nonzero(stays)
    np.add.at(within, (states, after[stays] - left * size), ways[kinds])
    for last in reversed(range(size)):
        onward = within[last, :last]
        changing = out[last] + onward.sum()
        onward /= changing
        out[last] /= changing
        total[last] /= changing
        if len(sources := np.flatnonzero(within[:last, last])):
            share = within[sources, last]
            within[sources, :last] += share[:, None] * onward
            out[sources] += share * out[last]
            total[sources] += share * total[last]
    for state in range(1, size):
        total[state] += (within[state, :state] * total[:state]).sum()
    return np.asarray(total)


@dataclass(frozen=True)
class CoolChain:
    """A target, as hits wear it down. Cells that differ in no move have equal chains."""

    outcomes: tuple[tuple[bytes, int], ...]  # each one's next state from every state, and its ways
    size: int  # states in a level
    hit_chance: float

    @classmethod
    def of(cls, after: Ints, ways: Ints, hit_chance: float) -> "CoolChain":
        """From `moves`, up to the Cool that the target starts with."""
        outcomes: Counter[bytes] = Counter()
        for kind, each in enumerate(ways.tolist()):
            outcomes[after[..., kind].tobytes()] += each
        return cls(tuple(sorted(outcomes.items())), after.shape[1], hit_chance)

    def arrays(self) -> tuple[Ints, Ints]:
        """The next state, by state and outcome; and each outcome's ways."""
        states, ways = zip(*self.outcomes, strict=True)
        after = np.frombuffer(b"".join(states), np.int32).reshape(len(ways), -1)
        return np.ascontiguousarray(after.T), np.array(ways)

    @property
    def endless(self) -> bool:
        return self.hit_chance == 0 or _DOWN not in self.arrays()[0]

    def _mean_hits(self, changes_only: bool = False) -> tuple[float, bool]:
        """Until down or safe, and whether it can end up safe.

        It can where spending Cool is what makes a hit dangerous, and `steady` spends it anyway.
        """
        (after, ways), size = self.arrays(), self.size
        means, ends_safe = np.zeros(len(after) + 1), np.zeros(len(after) + 1, dtype=np.bool_)
        changing = ((after != np.arange(len(after))[:, None]) * ways).sum(axis=1)
        for left in range(len(after) // size):
            level = slice(left * size, (left + 1) * size)
            if after[level].min() >= level.start:
                ends_safe[level] = True
                continue
            counted = changing[level] if changes_only else None
            means[level] = _level_means(after[level], ways, left, means, counted)
            ends_safe[level] = ends_safe[after[level]].any(axis=1)
        return means[level.start], ends_safe[level.start]

    def exact(self, within: int, with_mean: bool = True) -> Survival:
        after, ways = self.arrays()
        start, curve = len(after) - self.size, np.empty(within)
        down = np.append(np.zeros(len(after)), 1)
        may_fall, must_fall, fewest, most = down > 0, down > 0, np.inf, np.inf
        for attack in range(within):
            check_cancelled()
            if_hit = (ways * down[after]).sum(axis=1) / ways.sum()
            down[:-1] += self.hit_chance * (if_hit - down[:-1])
            curve[attack] = down[start]
            if not may_fall[start]:
                may_fall[:-1] = may_fall[after].any(axis=1)
                fewest = attack + 1 if may_fall[start] else fewest
            if self.hit_chance == 1 and not must_fall[start]:
                must_fall[:-1] = must_fall[after].all(axis=1)
                most = attack + 1 if must_fall[start] else most
        hits, ends_safe = self._mean_hits() if with_mean else (np.nan, False)
        return Survival.exact(curve, fewest, most, np.inf if ends_safe else hits / self.hit_chance)

    def job(self) -> Job:
        changes, ends_safe = self._mean_hits(changes_only=True)
        if changes > limits.SAMPLED_INJURIES:
            fault = Fault(
                f"a target here takes {changes:,.0f} stacking injuries on average before it falls, "
                f"past the limit of {limits.SAMPLED_INJURIES:,} for sampling"
            )
            raise InputError(fault.ending("; add --exact", ""))
        return Job("survive classified", partial(_tally, self, ends_safe), _BLOCK)


def _tally(chain: CoolChain, ends_safe: bool, bits: np.random.BitGenerator, trials: int) -> Floats:
    walk = _by_state if chain.size == 1 else _by_trial
    tally = tally_lifetimes(walk(chain, np.random.Generator(bits), trials))
    if ends_safe:  # the mean is infinite, however seldom that is seen
        tally[-2:] = np.inf
    return tally


def _by_state(chain: CoolChain, rng: np.random.Generator, trials: int) -> Floats:
    """Attacks until down, without stacking. Each state is left once, by all that reach it."""
    after, ways = chain.arrays()
    arrived = {len(after) - 1: [np.zeros(trials)], _DOWN: []}
    for state in filter(arrived.__contains__, reversed(range(len(after)))):
        attacks = np.concatenate(arrived.pop(state))
        if not (reached := np.unique(after[state][after[state] != state])[::-1].tolist()):
            arrived[_DOWN].append(attacks + np.inf)
            continue
        ends = np.cumsum([ways[after[state] == each].sum() for each in reached])
        change = chain.hit_chance * ends[-1] / ways.sum()
        attacks += attacks_until_change(rng, change, len(attacks))
        if len(reached) == 1:
            arrived.setdefault(reached[0], []).append(attacks)
            continue
        drawn = rng.integers(ends[-1], size=len(attacks)).astype(np.min_scalar_type(ends[-1]))
        for each, (start, end) in zip(reached, pairwise([0, *ends.tolist()]), strict=True):
            arrived.setdefault(each, []).append(attacks.compress((drawn >= start) & (drawn < end)))
    return np.concatenate(arrived[_DOWN])


def _by_trial(chain: CoolChain, rng: np.random.Generator, trials: int) -> Floats:
    """Attacks until down, among the many states of stacking. Each trial takes a step at a time."""
    (after, ways), size = chain.arrays(), chain.size
    states = np.arange(len(after))
    ends = ((after != states[:, None]) * ways).cumsum(axis=1)  # of the ways that change a state
    safe = (after.reshape(-1, size * len(ways)).min(axis=1) >= states[::size]).repeat(size)
    over = np.append(safe, True)
    state, attacks, ended = np.full(trials, len(after) - size), np.zeros(trials), []
    while len(state):
        if (done := over[state]).any():
            ended.append(np.where(state[done] == _DOWN, attacks[done], np.inf))
            state, attacks = state[~done], attacks[~done]
        changing = ends[state, -1]
        attacks += attacks_until_change(rng, chain.hit_chance * changing / ways.sum(), len(state))
        state = after[state, (rng.integers(changing)[:, None] >= ends[state]).sum(axis=1)]
    return np.concatenate(ended)
