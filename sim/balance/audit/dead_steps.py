"""Dead steps: a point of DF or Cool that changes the degree of no hit."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from sim.balance.audit.findings import Finding, by_use
from sim.balance.audit.scope import Scope, at_toughness
from sim.classified.injury import degree_words, effective_df
from sim.core import limits
from sim.core.text import count, listing, quote, runs
from sim.engine.arrays import Ints

_KIND = "dead step"


def dead_steps(scope: Scope) -> Iterator[Finding]:
    for table in scope.tables:
        yield from _dead_df(scope, table)
    yield from _dead_cool(scope)


def _dead_at(scope: Scope, one: Ints, other: Ints) -> Iterator[tuple[int, str]]:
    """Each Toughness at which every hit has the same degree in both, and why."""
    for at in np.flatnonzero((one == other).all(axis=1)):
        why = "no location crosses a threshold"
        for end in (0, scope.rules.top):
            if (one[at] == end).all():
                why = f"every hit is {degree_words(end)} either way"
        yield scope.toughness[at], why


def _nothing_in(scope: Scope, dead: int, total: int) -> str:
    # A step that is dead without armor may still count against it.
    bare = " without armor" if scope.armor else ""
    return f"changes nothing in {dead:,} of {count(total, 'case')}{bare}"


def _weight(dead: int, steps: int, used: int) -> float:
    # Even one dead step is worth a mention, and all of them are as bad as the steepest cliff.
    return by_use(0.3 + 0.7 * dead / steps, used)


def _dead_df(scope: Scope, table: str) -> Iterator[Finding]:
    steps = [low for low, high in pairwise(scope.dfs) if high == low + 1]
    found: dict[str, dict[int, list[int]]] = {}
    for df in steps:
        degrees = scope.degrees(table, df), scope.degrees(table, df + 1)
        for toughness, cause in _dead_at(scope, *degrees):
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
            f"One more point of {table} DF {_nothing_in(scope, dead, total)}, "
            f"because {cause}: {at_toughness(cases, 5)}."
        )
        yield Finding(_KIND, sentence, dead, _weight(dead, total, max(map(used, by_df))))


def _dead_cool(scope: Scope) -> Iterator[Finding]:
    """Steps run from each amount of Cool that the design lists to the next."""
    rules, steps = scope.rules, list(pairwise(scope.cool))
    named = rules.damage_formula.names
    # Only where Cool acts through the DF alone is a step dead because it leaves the DF as it was.
    by_df_alone = "df" in named and "cool" not in named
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
            degrees = scope.degrees(table, df, less), scope.degrees(table, df, more)
            if by_df_alone and before == floor:
                floored.setdefault((table, df), []).append(less)
            elif by_df_alone and before == after:
                remainders.append(more)
            elif dead := [toughness for toughness, _ in _dead_at(scope, *degrees)]:
                unmoved[f"Cool {less} to {more} against {blow}"] = dead

    each = len(scope.toughness)
    total = len(scope.blows) * len(steps) * each

    def finding(dead: int, why: str, by_rule: bool = True) -> Finding:
        sentence = f"More Cool {_nothing_in(scope, dead, total)}, {why}."
        # A switch that does what it says is less of a surprise than a flat stretch of the table.
        weight = _weight(dead, total, used=0 if by_rule else 2)
        on_page = sentence.replace(" (min_df),", ",").replace(" (cool_per_df),", ",")
        return Finding(_KIND, sentence, dead, weight, on_page=on_page)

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
        if by_df_alone:
            why = f"where it lowers the DF but changes no hit's degree: {at_toughness(unmoved, 3)}"
        elif "cool" in named:
            why = f"where no location crosses a threshold: {at_toughness(unmoved, 3)}"
        else:
            why = f"because the formula {quote(rules.damage)} names neither df nor cool"
        yield finding(sum(map(len, unmoved.values())), why, by_rule=False)
