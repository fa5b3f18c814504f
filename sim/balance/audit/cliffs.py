"""Cliffs: one point of DF or Toughness moves a degree's chance by 30 points or more."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sim.balance.audit.findings import Finding, by_use
from sim.balance.audit.scope import Scope
from sim.classified.injury import DEGREES
from sim.core.text import count
from sim.engine.arrays import Floats, Ints

_POINTS = 30


class _Cliff(NamedTuple):
    step: str
    used: int
    degree: int
    before: int  # faces
    after: int
    cause: int | None  # the rating that makes up half of the shift or more

    @property
    def shift(self) -> int:
        return abs(self.after - self.before)


def cliffs(scope: Scope) -> Iterator[Finding]:
    for table in scope.tables:
        by_cause: dict[int | None, list[_Cliff]] = {}
        for cliff in _cliffs(scope, table):
            by_cause.setdefault(cliff.cause, []).append(cliff)
        for group in by_cause.values():
            yield _finding(scope, table, group)


def _cliffs(scope: Scope, table: str) -> Iterator[_Cliff]:
    faces = {df: _faces_by_degree(scope, table, df) for df in scope.dfs}
    ratings, rating_of_kind = np.unique(scope.ratings[table][scope.kinds], return_inverse=True)

    def with_degree(df: int, at: int, degree: int) -> Floats:
        """Faces by rating."""
        has_it = scope.degrees(table, df)[at] == degree
        return np.asarray(np.bincount(rating_of_kind, scope.kind_faces * has_it))

    for start, end in _steps(scope):
        before, after = faces[start[0]][start[1]], faces[end[0]][end[1]]
        shifts = np.abs(after - before)
        if 100 * shifts.max() < _POINTS * scope.die:
            continue
        # Of two degrees that trade the same faces, the worse one is named.
        degree = int(np.flatnonzero(shifts == shifts.max())[-1])
        moved = with_degree(*end, degree) - with_degree(*start, degree)
        moved *= np.sign(after[degree] - before[degree])
        cause = int(ratings[moved.argmax()]) if 2 * moved.max() >= shifts[degree] else None
        used = scope.uses(table, start[0]) + scope.uses(table, end[0])
        step = _step_words(scope, table, start, end)
        yield _Cliff(step, used, degree, int(before[degree]), int(after[degree]), cause)


def _faces_by_degree(scope: Scope, table: str, df: int) -> Ints:
    """By Toughness and degree."""
    degrees, every = scope.degrees(table, df), range(scope.rules.top + 1)
    return np.column_stack([(degrees == degree) @ scope.kind_faces for degree in every])


def _steps(scope: Scope) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """Pairs of cells one point apart. A cell is a DF and a place in the list of Toughness."""
    for df in scope.dfs:
        for at, (low, high) in enumerate(pairwise(scope.toughness)):
            if high == low + 1:
                yield (df, at), (df, at + 1)
    for low, high in pairwise(scope.dfs):
        if high == low + 1:
            yield from (((low, at), (high, at)) for at in range(len(scope.toughness)))


def _step_words(scope: Scope, table: str, start: tuple[int, int], end: tuple[int, int]) -> str:
    toughness, blow = scope.toughness[start[1]], scope.blow_words(table, start[0])
    if start[0] == end[0]:
        return f"against {blow}, going from Toughness {toughness} to {toughness + 1}"
    return f"against Toughness {toughness}, going from {blow} to {scope.blow_words(table, end[0])}"


def _finding(scope: Scope, table: str, group: list[_Cliff]) -> Finding:
    worst = max(group, key=lambda cliff: (cliff.used, cliff.shift))
    many = "a cliff" if len(group) == 1 else count(len(group), "cliff")
    if worst.cause is None:
        cause = f"Several {table} ratings change degree at once, which makes {many}"
    else:
        rows = np.flatnonzero((scope.ratings[table] == worst.cause) & (scope.faces > 0))
        cause = (
            f"The {table} rating of {worst.cause} covers {scope.share(scope.faces[rows].sum())} "
            f"of hits ({scope.places(rows)}), which change degree together and are the main "
            f"cause of {many}"
        )
    sentence = (
        f"{cause}{':' if len(group) == 1 else '; for one,'} {worst.step} takes the chance of a "
        f"{DEGREES[worst.degree]} from {scope.share(worst.before)} to {scope.share(worst.after)}."
    )
    size = worst.shift / scope.die
    # A cause that makes many cliffs is the one worth fixing.
    weight = size * len(group) / (len(group) + 1)
    return Finding("cliff", sentence, size, by_use(weight, worst.used))
