"""Locations that behave alike everywhere."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import chain

import numpy as np

from sim.balance.audit.findings import Finding
from sim.balance.audit.scope import Scope
from sim.classified.sites import RowKinds
from sim.core.text import listing
from sim.engine.arrays import Ints
from sim.tables.groups import left_and_right


def alike_locations(scope: Scope) -> Iterator[Finding]:
    # Ratings need only act alike, but all else must be the same.
    others = RowKinds.of(*(site.rated(0) for site in scope.sites())).of_row.tolist()
    classes = [_classes(scope, table)[scope.kind_of_row].tolist() for table in scope.ratings]
    groups: dict[Hashable, list[str]] = {}
    for place in scope.locations.names:
        rows = scope.locations.weights(place).items()
        mixes = (_mix([((of[row], others[row]), size) for row, size in rows]) for of in classes)
        groups.setdefault(tuple(mixes), []).append(place)
    pairs = left_and_right(scope.locations.names)
    pair_of = {place: pair for pair in pairs for place in pair.members}
    for places in groups.values():
        # A left and a right are meant to be alike, so they count as one.
        alike = set(places)
        names = dict.fromkeys(
            pair.name if (pair := pair_of.get(place)) and alike.issuperset(pair.members) else place
            for place in places
        )
        if len(names) > 1:
            yield _finding(scope, places, list(names))


def _classes(scope: Scope, table: str) -> Ints:
    """A number for each kind of row, which two share if they take the same degree everywhere."""
    if table not in scope.tables:  # it has no degrees to go by
        return scope.ratings[table][scope.kinds]
    in_play = (scope.degrees_in_play(*blow) for blow in scope.blows if blow[0] == table)
    classes = np.zeros(len(scope.kinds), dtype=np.int64)
    first = np.zeros(1, dtype=np.int64)  # the first kind in each class
    for degrees in chain((scope.degrees(table, df) for df in scope.dfs), *in_play):
        if (degrees != degrees[:, first[classes]]).any():  # seldom, and sorting is slow
            both = np.vstack([classes, degrees])
            _, first, classes = np.unique(both, axis=1, return_index=True, return_inverse=True)
            classes = classes.ravel()
    return classes


def _mix(rows: list[tuple[Hashable, int]]) -> frozenset[tuple[Hashable, int]]:
    """The proportions in which a location's faces fall in each class of row."""
    faces: Counter[Hashable] = Counter()
    for row_class, size in rows:
        faces[row_class] += size
    unit = math.gcd(*faces.values())
    return frozenset((row_class, size // unit) for row_class, size in faces.items())


def _finding(scope: Scope, places: list[str], names: list[str]) -> Finding:
    rows = [row for place in places for row in scope.locations.weights(place)]
    faces = int(scope.faces[rows].sum())
    ratings = {table: np.unique(column[rows]).tolist() for table, column in scope.ratings.items()}
    spelled = ", ".join(f"{table} {listing(found, 'or', 4)}" for table, found in ratings.items())
    if len(set(scope.kind_of_row[rows])) == 1:
        why = f"have the same ratings ({spelled}), so they always take the same degree of injury"
    else:
        why = f"have the same chance of each degree throughout {scope.grid_words()} ({spelled})"
    named = listing(names, most=6)
    hits = f"{scope.share(faces)} of hits between them" if faces else "which can only be aimed at"
    sentence = f"The locations {named}, {hits}, {why}."
    size = faces / scope.die
    return Finding("alike locations", sentence, size, 0.2 + size / 2)
