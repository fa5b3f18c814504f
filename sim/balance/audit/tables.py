"""Whether the design needs all its tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from sim.balance.audit.findings import Finding, flip_words, flips
from sim.balance.audit.scope import Scope
from sim.balance.goals import Verdict
from sim.classified.injury import DamageError, Target, resolve
from sim.classified.sites import RowKinds, Site
from sim.core.errors import InputError
from sim.core.listener import check_cancelled
from sim.core.text import count, listing, percent, runs
from sim.design.model import Design
from sim.engine.arrays import Ints
from sim.tables.sheet import AIMED_ONLY

_KIND = "tables"
_MOST_ROWS = 30  # in a sentence


class OneColumn(NamedTuple):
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


def best_column(scope: Scope, tables: Sequence[str]) -> OneColumn | None:
    """For each row, the one rating that changes the fewest results; None if no rating will do.

    A result is the degree that one weapon does to one Toughness, on one face of the die. On a
    tie a rating that the row already has is kept, or else the lowest is taken.
    """
    if not (options := _options(scope, tables)):
        return None
    column, lost = np.zeros_like(scope.faces), dict.fromkeys(tables, 0)
    # A rating acts alike on rows that differ in nothing else.
    kinds = RowKinds.of(*(_sites(scope, table).rated(0) for table in tables))
    for kind in range(len(kinds.rows)):
        rows = np.flatnonzero(kinds.of_row == kind).tolist()
        for row, rating, changes in _best_ratings(scope, tables, rows, options):
            column[row] = rating
            for table in tables:
                lost[table] += int(scope.faces[row]) * changes[table]
    results = {table: int(_copies(scope, table).sum()) * scope.die for table in tables}
    shares = {table: lost[table] / results[table] for table in tables}
    return OneColumn(column.tolist(), sum(lost.values()) / sum(results.values()), shares)


def _best_ratings(
    scope: Scope, tables: Sequence[str], rows: list[int], options: list[int]
) -> Iterator[tuple[int, int, dict[str, int]]]:
    """Each row, with its best rating and how many of a face's results that changes, by table."""
    sites = {table: _sites(scope, table).at(rows[0]) for table in tables}
    degrees = {
        table: _degrees(scope, table, sites[table].rated(np.array(options))) for table in tables
    }
    # Ratings that behave alike make a class, and the lowest of them stands for it.
    every = np.vstack(list(degrees.values()))
    _, first, class_of = np.unique(every, axis=1, return_index=True, return_inverse=True)
    classes = dict(zip(options, class_of.ravel().tolist(), strict=True))
    lowest = np.array(options)[first]

    @cache
    def changed(table: str, rating: int) -> Ints:
        """By class."""
        now = _degrees(scope, table, sites[table].rated(rating))
        return np.asarray(_copies(scope, table) @ (degrees[table][:, first] != now))

    for row in rows:
        own = {table: int(scope.ratings[table][row]) for table in tables}
        by_table = {table: changed(table, rating) for table, rating in own.items()}
        total = np.sum(list(by_table.values()), axis=0)
        best = total == total.min()
        kept = [rating for rating in own.values() if rating in classes and best[classes[rating]]]
        rating = kept[0] if kept else int(lowest[best].min())
        yield row, rating, {table: int(each[classes[rating]]) for table, each in by_table.items()}


def _sites(scope: Scope, table: str) -> Site:
    return Site.by_row(scope.part, table).for_one_hit()


def _copies(scope: Scope, table: str) -> Ints:
    """The weapons that each line of `_degrees` stands for."""
    weapons = [len(scope.weapons.get(blow, [blow])) for blow in scope.blows if blow[0] == table]
    return np.repeat(weapons, len(scope.toughness))


def _degrees(scope: Scope, table: str, sites: Site) -> Ints:
    """By the table's DFs and Toughness together, and by site."""
    check_cancelled()
    dfs = np.array([df for each, df in scope.blows if each == table])[:, None, None]
    hit = resolve(scope.rules, sites, dfs, Target(np.array(scope.toughness)[:, None]))
    return hit.degree.reshape(-1, sites.rating.size)


def _options(scope: Scope, tables: Sequence[str]) -> list[int]:
    """Every rating across the sheet's and the tuner's; the sheet's, if the formula fails on any."""

    def answers(ratings: list[int]) -> bool:
        try:
            for table in tables:
                sites = _sites(scope, table).rated(0)
                for row in RowKinds.of(sites).rows:
                    _degrees(scope, table, sites.at(row).rated(np.array(ratings)))
        except DamageError:
            return False
        return True

    own = np.unique([scope.ratings[table] for table in tables]).tolist()
    ends = [*own, *scope.part.tune.ratings]
    every = list(range(min(ends), max(ends) + 1))
    return every if answers(every) else [rating for rating in own if answers([rating])]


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
        f"{scope.unaimed_words()}"
    )
    try:
        flipped = flips(verdicts, _with_column(design, scope, tables, column.ratings))
        goals = flip_words(design, "classified", flipped)
    except InputError as error:
        goals = f"; a goal could then not be judged, since {error}"
    merged = f"in place of {listing(tables)}"
    if len(set(map(scope.effects_in, tables))) > 1:
        merged = f"of ratings for {listing(tables)}, which would each keep their own effects,"
    sentence = (
        f"One column {merged} would change {percent(column.share)} of results "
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
    if not (spans := scope.locations.rows[row].spans):
        return f"{place} ({AIMED_ONLY})"
    return f"{place} (from roll {scope.part.sheet.roll(spans[0][0])})"
