"""Whether the design needs all its tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from sim.balance.audit.findings import Finding
from sim.balance.audit.flips import flip_words, flips
from sim.balance.audit.scope import Blow, Scope
from sim.balance.goals import Verdict
from sim.classified.injury import DamageError, Target, resolve
from sim.core.errors import InputError
from sim.core.listener import check_cancelled
from sim.core.text import count, listing, percent, runs
from sim.design.model import Design
from sim.engine.arrays import Ints

_KIND = "tables"
_MOST_ROWS = 30  # in a sentence


class Column(NamedTuple):
    ratings: list[int]  # by row
    share: float  # of the results, that it changes
    shares: dict[str, float]  # likewise, of each table's


def spare_tables(design: Design, scope: Scope, verdicts: list[Verdict]) -> Iterator[Finding]:
    used = scope.used_tables
    if idle := [table for table in scope.ratings if table not in used]:
        noun = "table" if len(idle) == 1 else "tables"
        sentence = (
            f"No weapon uses the {listing(idle, 'or')} {noun}, so no weapon's result would change"
        )
        yield Finding(_KIND, f"{sentence} without {'it' if len(idle) == 1 else 'them'}.", 0, 0.6)
    if len(used) > 1:
        yield from _single_column(design, scope, verdicts, used)
    if len(used) > 2:

        def distance(pair: tuple[str, str]) -> int:
            return int(np.abs(scope.ratings[pair[0]] - scope.ratings[pair[1]]) @ scope.faces)

        closest = min(combinations(used, 2), key=distance)
        yield from _single_column(design, scope, verdicts, closest)


def best_column(scope: Scope, tables: Sequence[str]) -> Column | None:
    """For each row, the one rating that changes the fewest results; None if no rating will do.

    A result is the degree that one weapon does to one Toughness, on one face of the die. On a
    tie a rating that the row already has is kept, or else the lowest is taken.
    """
    blows = {table: [blow for blow in scope.blows if blow[0] == table] for table in tables}
    own = np.column_stack([scope.ratings[table] for table in tables])
    options = _options(scope, own, [blow for table in tables for blow in blows[table]])
    if not options:
        return None
    # Ratings that behave alike make a class, and the lowest of them stands for it.
    every = np.vstack([_degrees(scope, blows[table], options) for table in tables])
    _, first, class_of = np.unique(every, axis=1, return_index=True, return_inverse=True)
    classes = dict(zip(options, class_of.ravel().tolist(), strict=True))
    lowest = np.array(options)[first]
    degrees = {table: _degrees(scope, blows[table], lowest.tolist()) for table in tables}
    copies = {
        table: np.repeat([len(scope.weapons.get(it, [it])) for it in found], len(scope.toughness))
        for table, found in blows.items()
    }

    @cache
    def changed(table: str, rating: int) -> Ints:
        """How many of one face's results each class would change."""
        return np.asarray(
            copies[table] @ (degrees[table] != _degrees(scope, blows[table], [rating]))
        )

    column, lost = [], dict.fromkeys(tables, 0)
    for row, faces in zip(own.tolist(), scope.faces.tolist(), strict=True):
        by_table = dict(zip(tables, map(changed, tables, row), strict=True))
        total = np.sum(list(by_table.values()), axis=0)
        best = total == total.min()
        kept = [rating for rating in row if rating in classes and best[classes[rating]]]
        column.append(kept[0] if kept else int(lowest[best].min()))
        for table in tables:
            lost[table] += faces * int(by_table[table][classes[column[-1]]])
    results = {table: int(copies[table].sum()) * scope.die for table in tables}
    shares = {table: lost[table] / results[table] for table in tables}
    return Column(column, sum(lost.values()) / sum(results.values()), shares)


def _degrees(scope: Scope, blows: Sequence[Blow], ratings: Sequence[int]) -> Ints:
    """By blow and Toughness together, and by rating."""
    check_cancelled()
    dfs = np.array([df for _, df in blows])[:, None, None]
    hit = resolve(scope.rules, np.array(ratings), dfs, Target(np.array(scope.toughness)[:, None]))
    return hit.degree.reshape(-1, len(ratings))


def _options(scope: Scope, own: Ints, blows: Sequence[Blow]) -> list[int]:
    """Every rating across the sheet's and the tuner's; the sheet's, if the formula fails on any."""

    def answers(ratings: Sequence[int]) -> bool:
        try:
            _degrees(scope, blows, ratings)
        except DamageError:
            return False
        return True

    ends = [int(own.min()), int(own.max()), *scope.part.tune.ratings]
    every = list(range(min(ends), max(ends) + 1))
    return every if answers(every) else [x for x in np.unique(own).tolist() if answers([x])]


def _single_column(
    design: Design, scope: Scope, verdicts: list[Verdict], tables: Sequence[str]
) -> Iterator[Finding]:
    if not (column := best_column(scope, tables)):
        return
    weapons = sum(weapon.table in tables for weapon in scope.part.weapons)
    shares = listing(f"{percent(share)} of {table} ones" for table, share in column.shares.items())
    over = (
        f"over {count(weapons, 'weapon') if weapons else 'DF 1-8'} and Toughness "
        f"{runs(scope.toughness)}, with no Cool{' or armor' if scope.armor else ''}"
    )
    try:
        flipped = flips(verdicts, _with_column(design, scope, tables, column.ratings))
        goals = flip_words(design, "classified", flipped)
    except InputError as error:
        goals = f"; a goal could then not be judged, since {error}"
    sentence = (
        f"One column in place of {listing(tables)} would change {percent(column.share)} of results "
        f"({f'{shares}, ' if column.share else ''}{over}), and the best one is "
        f"{_column_words(scope, tables, column.ratings)}{goals}."
    )
    yield Finding(_KIND, sentence, column.share, max(0.8 - 2 * column.share, 0.2))


def _with_column(design: Design, scope: Scope, tables: Sequence[str], column: list[int]) -> Design:
    locations = scope.locations
    for rating in set(column):
        rows = [row for row, each in enumerate(column) if each == rating]
        for table in tables:
            locations = locations.with_rating(rows, table, rating)
    return replace(design, classified=scope.part.with_locations(locations))


def _column_words(scope: Scope, tables: Sequence[str], column: list[int]) -> str:
    """As the nearest table with its exceptions."""
    differing = {table: np.flatnonzero(scope.ratings[table] != column) for table in tables}
    nearest = min(tables, key=lambda table: len(differing[table]))
    rows = differing[nearest].tolist()
    if not rows:
        return f"the {nearest} column as it stands"
    exceptions = (f"{column[row]} at {_row_words(scope, row)}" for row in rows)
    return f"the {nearest} column but with {listing(exceptions, most=_MOST_ROWS)}"


def _row_words(scope: Scope, row: int) -> str:
    place = scope.locations.row_locations[row]
    if len(scope.locations.rows_at(place)) == 1:
        return place
    return f"{place} (from roll {scope.part.sheet.roll(scope.locations.rows[row].spans[0][0])})"
