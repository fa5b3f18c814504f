"""What a hit does to a target that has Cool to spend and injuries that stack."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from sim.classified.blows import hits_on
from sim.classified.character import ClassifiedCharacter
from sim.classified.injury import Target, injury_at
from sim.classified.section import ClassifiedDesign
from sim.core import limits
from sim.core.errors import InputError
from sim.engine.arrays import Array, Bools, Ints

Counts = tuple[int, ...]  # of the injuries of each degree from 1, since that one last stacked


def stack(stacking: tuple[int, ...], counts: Counts, degree: int) -> tuple[int, Counts]:
    """The degree that an injury counts as, and the counts after it."""
    after = list(counts)
    while 0 < degree <= len(stacking) and stacking[degree - 1]:
        after[degree - 1] = (after[degree - 1] + 1) % stacking[degree - 1]
        if after[degree - 1]:
            break
        degree += 1
    return degree, tuple(after)


@lru_cache(maxsize=8)
def every_counts(stacking: tuple[int, ...]) -> dict[Counts, int]:
    """Each with its number. An unhurt target's is 0."""
    every = product(*(range(each or 1) for each in stacking))
    return {counts: number for number, counts in enumerate(every)}


@lru_cache(maxsize=8)
def _stacked(stacking: tuple[int, ...]) -> Ints:
    """`stack` in numbers, by counts and degree."""
    numbers, degrees = every_counts(stacking), range(len(stacking) + 2)
    found = ([stack(stacking, counts, degree) for degree in degrees] for counts in numbers)
    return np.array([[(new, numbers[after]) for new, after in row] for row in found], np.int16)


class Results(NamedTuple):
    """By an amount of Cool, by the counts before the hit, and by the row hit."""

    spent: Array
    degree: Array  # after stacking
    counts: Array
    down: Array
    safe: Array  # neither down, nor on the way there

    def choosing(self, spend: Ints) -> "Results":
        """From results by Cool spent, those by Cool left, given what is spent with that much."""
        _, counts, rows = self.down.shape
        chosen = spend, np.arange(counts)[:, None], np.arange(rows)
        return Results(*(each[chosen] for each in self))


@dataclass(frozen=True)
class Defender:
    target: Target
    armor: str
    pool: int
    policy: str
    down_at: int | None  # None leaves it to the effects

    @classmethod
    def of(cls, part: ClassifiedDesign, who: ClassifiedCharacter) -> "Defender":
        down_at = who.down_at or part.firm_down_at
        return cls(Target(who.toughness), who.armor, who.cool, who.policy, down_at)


def check_size(part: ClassifiedDesign, pools_by_rows: int) -> None:
    size = pools_by_rows * len(every_counts(part.rules.stacking))
    if size > limits.RESULTS:
        raise InputError(
            f"{size:,} results (amounts of Cool × stacking counts × kinds of hit) are past the "
            f"limit of {limits.RESULTS:,}; use a smaller pool of Cool, or lower numbers in stacking"
        )


def results(part: ClassifiedDesign, rows: Ints, table: str, df: int, defender: Defender) -> Results:
    """By Cool left; but for `planned`, which must look ahead, by Cool spent."""
    check_size(part, (defender.pool + 1) * len(rows))
    rules, amounts = part.rules, np.arange(defender.pool + 1)
    if defender.policy == "steady":  # no other amount is tried, so none can be a fault
        amounts = np.where(amounts >= rules.cool_per_df, rules.cool_per_df, 0)
    spending = replace(defender.target, cool=amounts[:, None])
    hit = hits_on(part, rows, table, df, spending, defender.armor)
    degree, counts = _stacked(rules.stacking)[:, hit.degree].transpose(3, 1, 0, 2)
    spent = np.broadcast_to(amounts[:, None, None], degree.shape)
    # By degree and row first, since there are far fewer of those than of results.
    injuries = injury_at(part, hit.site, np.arange(rules.top + 1)[:, None], defender.down_at)
    down, safe = np.array([injuries.down, injuries.is_safe])[:, degree, np.arange(len(rows))]
    options = Results(spent, degree, counts, down, safe)
    if defender.policy == "planned":
        return options
    if defender.policy == "steady":
        changes_damage = (hit.damage != hit.damage[0]).any()
        return options.choosing(spent if changes_damage else np.zeros_like(spent))
    spend = _least(safe, otherwise=_least(~down, otherwise=0))
    if defender.policy == "wary":
        spend = _least(safe & (degree <= 1), otherwise=spend)
    return options.choosing(spend)


def _least(enough: Bools, otherwise: Ints | int) -> Ints:
    """By Cool left, the least amount that is enough."""
    affordable = np.logical_or.accumulate(enough, axis=0)
    return np.where(affordable, enough.argmax(axis=0), otherwise)
