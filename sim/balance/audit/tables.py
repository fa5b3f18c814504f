"""Whether the design needs all its tables."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

import numpy as np

from sim.balance.audit.findings import Finding
from sim.balance.audit.scope import BEYOND, Scope
from sim.core.text import count, listing, percent, runs
from sim.engine.arrays import Ints

_KIND = "tables"
_MOST_ROWS = 30  # in a sentence


def spare_tables(scope: Scope) -> Iterator[Finding]:
    used = [table for table in scope.ratings if any(blow[0] == table for blow in scope.blows)]
    if idle := [table for table in scope.ratings if table not in used]:
        noun = "table" if len(idle) == 1 else "tables"
        sentence = (
            f"No weapon uses the {listing(idle, 'or')} {noun}, so no weapon's result would change"
        )
        yield Finding(_KIND, f"{sentence} without {'it' if len(idle) == 1 else 'them'}.", 0, 0.6)
    if len(used) > 1:
        yield _single_column(scope, used)
    if len(used) > 2:

        def distance(pair: tuple[str, str]) -> int:
            return int(np.abs(scope.ratings[pair[0]] - scope.ratings[pair[1]]) @ scope.faces)

        yield _single_column(scope, min(combinations(used, 2), key=distance))


def best_column(scope: Scope, tables: Sequence[str]) -> tuple[list[int], float]:
    """For each row, the one rating that changes the fewest results; and the share it changes.

    A result is the degree that one weapon does to one Toughness, on one face of the die. On a
    tie a rating that the row already has is kept.
    """
    blows = [blow for blow in scope.blows if blow[0] in tables]
    cuts = np.concatenate([scope.cuts_at(df) for _, df in blows])
    each = len(scope.toughness)
    column = np.repeat([tables.index(table) for table, _ in blows], each)
    copies = np.repeat([len(scope.weapons.get(blow, [blow])) for blow in blows], each)
    # Ratings fall in classes that behave alike. `starts` has the least rating of each.
    starts = np.unique([0, BEYOND, *cuts.ravel()])
    edges = np.searchsorted(starts, np.pad(cuts, ((0, 0), (1, 1)), constant_values=(0, BEYOND)))
    cells = np.arange(len(cuts))

    @cache
    def best(own: tuple[int, ...]) -> tuple[int, int]:
        # A cell's result holds over one run of classes, so count the runs that cover each class.
        degree = (np.array(own)[column, None] >= edges[:, 1:-1]).sum(axis=1)
        begin = np.bincount(edges[cells, degree], copies, len(starts))
        end = np.bincount(edges[cells, degree + 1], copies, len(starts))
        kept = (begin - end).cumsum()
        chosen = max([*own, int(kept.argmax())], key=lambda option: kept[option])
        return chosen, int(copies.sum() - kept[chosen])

    ratings: Ints = np.column_stack([scope.ratings[table] for table in tables])
    classes = np.searchsorted(starts, ratings, "right") - 1
    found, changed = [], 0
    for row, own, faces in zip(ratings.tolist(), classes.tolist(), scope.faces, strict=True):
        chosen, lost = best(tuple(own))
        found.append(row[own.index(chosen)] if chosen in own else int(starts[chosen]))
        changed += lost * int(faces)
    return found, changed / (int(copies.sum()) * scope.die)


def _single_column(scope: Scope, tables: Sequence[str]) -> Finding:
    column, share = best_column(scope, tables)
    weapons = sum(weapon.table in tables for weapon in scope.part.weapons)
    over = count(weapons, "weapon") if weapons else "DF 1-8"
    sentence = (
        f"One column in place of {listing(tables)} would change {percent(share)} of results "
        f"(over {over} and Toughness {runs(scope.toughness)}), and the best one is "
        f"{_column_words(scope, tables, column)}."
    )
    return Finding(_KIND, sentence, share, max(0.8 - 2 * share, 0.2))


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
