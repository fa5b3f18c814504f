"""Whether the design needs all its tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from sim.balance.audit.findings import Finding, flip_words, flips
from sim.balance.audit.scope import Scope
from sim.balance.goals import Verdict
from sim.balance.simpler.fitting import best_ratings, degrees, with_columns
from sim.core.errors import InputError
from sim.core.text import count, listing, percent, runs
from sim.design.model import Design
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

    A result is the degree that one weapon does to one Toughness, on one face of the die. The DFs
    and the thresholds stay, so this is the best that there is.
    """
    blows = {it: len(scope.weapons.get(it, [it])) for it in scope.blows if it[0] in tables}
    if (column := best_ratings(scope.part, blows)) is None:
        return None
    new = with_columns(scope.part, dict.fromkeys(tables, column))
    lost, weapons = dict.fromkeys(tables, 0.0), dict.fromkeys(tables, 0)
    for blow, copies in blows.items():
        differs = degrees(scope.part, blow) != degrees(new, blow)
        lost[blow[0]] += copies * differs.mean(axis=1) @ scope.faces / scope.die
        weapons[blow[0]] += copies
    shares = {table: lost[table] / weapons[table] for table in tables}
    return OneColumn(column.tolist(), sum(lost.values()) / sum(weapons.values()), shares)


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
        part = with_columns(scope.part, dict.fromkeys(tables, np.array(column.ratings)))
        flipped = flips(verdicts, replace(design, classified=part))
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
