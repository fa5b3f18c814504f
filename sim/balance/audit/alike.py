"""Locations that behave alike everywhere."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator

import numpy as np

from sim.balance.audit.findings import Finding
from sim.balance.audit.scope import Scope
from sim.core.text import listing


def alike_locations(scope: Scope) -> Iterator[Finding]:
    # Two ratings behave alike unless a degree begins between them in some cell.
    cuts = np.unique(scope.cuts)
    classes = [np.searchsorted(cuts, column, "right").tolist() for column in scope.ratings.values()]
    faces, spared = scope.faces.tolist(), set(scope.locations.rows_in(scope.rules.never_down))
    groups: dict[Hashable, list[str]] = {}
    for place in scope.locations.names:
        rows = scope.locations.rows_at(place)
        mixes = tuple(_mix([(column[row], faces[row]) for row in rows]) for column in classes)
        groups.setdefault((mixes, rows[0] in spared), []).append(place)
    for places in groups.values():
        if len(places) > 1:
            yield _finding(scope, places)


def _mix(rows: list[tuple[int, int]]) -> frozenset[tuple[int, int]]:
    """The proportions in which a location's faces fall in each class of rating."""
    faces: Counter[int] = Counter()
    for rating_class, size in rows:
        faces[rating_class] += size
    unit = math.gcd(*faces.values())
    return frozenset((rating_class, size // unit) for rating_class, size in faces.items())


def _finding(scope: Scope, places: list[str]) -> Finding:
    rows = [row for place in places for row in scope.locations.rows_at(place)]
    faces = int(scope.faces[rows].sum())
    ratings = {table: np.unique(column[rows]).tolist() for table, column in scope.ratings.items()}
    spelled = ", ".join(f"{table} {listing(found, 'or', 4)}" for table, found in ratings.items())
    if all(len(found) == 1 for found in ratings.values()):
        why = f"have the same ratings ({spelled}), so they always take the same degree of injury"
    else:
        why = f"have the same chance of each degree throughout {scope.grid_words()} ({spelled})"
    names = listing(places, most=6)
    sentence = f"The locations {names}, {scope.share(faces)} of hits between them, {why}."
    size = faces / scope.die
    return Finding("alike locations", sentence, size, 0.2 + size / 2)
