"""Dead steps: a point of DF or Cool that changes the degree of no hit."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from sim.balance.audit.findings import Finding, by_use
from sim.balance.audit.scope import Scope, at_toughness
from sim.classified.injury import DEGREES, effective_df
from sim.core import limits
from sim.core.text import count, listing, runs

_KIND = "dead step"
_CAUSES = {
    "top": f"every hit is a {DEGREES[-1]} either way",
    "bottom": f"every hit is a {DEGREES[0]} either way",
    "between": "no location crosses a threshold",
}


def dead_steps(scope: Scope) -> Iterator[Finding]:
    for table in scope.ratings:
        yield from _dead_df(scope, table)
    yield from _dead_cool(scope)


def _dead_at(scope: Scope, table: str, df: int, other: int) -> Iterator[tuple[int, str]]:
    """Each Toughness at which two DFs are alike, and why.

    More DF never hurts less, so if the degrees' chances are the same, so is every hit's degree.
    """
    one, two = scope.faces_by_degree(table, df), scope.faces_by_degree(table, other)
    for at in np.flatnonzero((one == two).all(axis=1)):
        top, bottom = one[at, -1] == scope.die, one[at, 0] == scope.die
        yield scope.toughness[at], "top" if top else "bottom" if bottom else "between"


def _weight(dead: int, steps: int, used: int) -> float:
    # Even one dead step is worth a mention, and all of them are as bad as the steepest cliff.
    return by_use(0.3 + 0.7 * dead / steps, used)


def _dead_df(scope: Scope, table: str) -> Iterator[Finding]:
    steps = [low for low, high in pairwise(scope.dfs) if high == low + 1]
    found: dict[str, dict[int, list[int]]] = {}
    for df in steps:
        for toughness, cause in _dead_at(scope, table, df, df + 1):
            found.setdefault(cause, {}).setdefault(df, []).append(toughness)

    def used(df: int) -> int:
        return scope.uses(table, df) + scope.uses(table, df + 1)

    def words(df: int) -> str:
        low, high = (scope.weapons.get((table, each)) for each in (df, df + 1))
        return f"DF {df} to {df + 1}" + (f" ({low[0]} to {high[0]})" if low and high else "")

    total = len(steps) * len(scope.toughness)
    for cause, by_df in found.items():
        dead = sum(map(len, by_df.values()))
        cases = {words(df): by_df[df] for df in sorted(by_df, key=lambda df: -used(df))}
        sentence = (
            f"One more point of {table} DF changes nothing in {dead:,} of {count(total, 'case')}, "
            f"because {_CAUSES[cause]}: {at_toughness(cases, 5)}."
        )
        yield Finding(_KIND, sentence, dead, _weight(dead, total, max(map(used, by_df))))


def _dead_cool(scope: Scope) -> Iterator[Finding]:
    """Steps run from each amount of Cool that the design lists to the next."""
    rules, steps = scope.rules, list(pairwise(scope.cool))
    floored: dict[tuple[str, int], list[int]] = {}
    remainders: list[int] = []
    unmoved: dict[str, list[int]] = {}

    def names(table: str, df: int) -> list[str]:
        return scope.weapons.get((table, df), [f"{table} DF {df}"])

    for table, df in scope.blows:
        blow = listing(names(table, df), "or", 3)
        floor = effective_df(rules, df, limits.STAT * rules.cool_per_df)
        for less, more in steps:
            before, after = (int(effective_df(rules, df, cool)) for cool in (less, more))
            if before == floor:
                floored.setdefault((table, df), []).append(less)
            elif before == after:
                remainders.append(more)
            elif dead := [toughness for toughness, _ in _dead_at(scope, table, before, after)]:
                unmoved[f"Cool {less} to {more} against {blow}"] = dead

    each = len(scope.toughness)
    total = len(scope.blows) * len(steps) * each

    def finding(dead: int, why: str, by_rule: bool = True) -> Finding:
        sentence = f"More Cool changes nothing in {dead:,} of {count(total, 'case')} {why}."
        # A switch that does what it says is less of a surprise than a flat stretch of the table.
        return Finding(_KIND, sentence, dead, _weight(dead, total, used=0 if by_rule else 2))

    if floored:
        against: dict[int, list[str]] = {}
        for struck, cools in floored.items():
            against.setdefault(cools[0], []).extend(names(*struck))
        wasted = [
            f"{f'past {cool}' if cool else 'altogether'} against {listing(found, 'or', 3)}"
            for cool, found in sorted(against.items())[:5]
        ]
        yield finding(
            each * sum(map(len, floored.values())),
            f"because it can't take a DF below {rules.min_df} (min_df), "
            f"so it is wasted {'; '.join(wasted)}",
        )
    if remainders:
        yield finding(
            each * len(remainders),
            f"because a point of DF costs {rules.cool_per_df} Cool (cool_per_df), "
            f"so spending {runs(remainders)} leaves a remainder that buys nothing",
        )
    if unmoved:
        why = f"where it lowers the DF but no hit's degree: {at_toughness(unmoved, 3)}"
        yield finding(sum(map(len, unmoved.values())), why, by_rule=False)
