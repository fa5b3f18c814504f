"""How many of the hits on a place meet each level or a higher one.

A figure is a weighted sum of these shares, whether or not it rises with the level, so every goal
is linear in them. A place is a location, or None for a hit anywhere.
"""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sim.balance.tuner.goal_cells import ArmoredTable
from sim.balance.tuner.model import Choice, Model
from sim.balance.tuner.programme import ONE, ZERO, Linear, total, weighted
from sim.balance.tuner.search_space import Parameter
from sim.classified.sites import RowKinds, Site


class Level(NamedTuple):
    """A site that a row could have. Levels are ordered as tuples are."""

    kind: int  # of row, by all but the rating; no edit moves it
    rating: int


class Shares:
    def __init__(self, model: Model) -> None:
        self._model, self._programme, self._locations = model, model.programme, model.part.locations
        self.levels, self.weights = cache(self._levels), cache(self._weights)
        self._rows = cache(self._read_rows)
        self._reaching = cache(self._count_reaching)
        self._spare: dict[ArmoredTable, dict[Level, Linear]] = {}

    def _read_rows(self, column: ArmoredTable) -> tuple[Site, RowKinds]:
        sites = Site.by_row(self._model.part, *column).for_one_hit()
        return sites, RowKinds.of(sites.rated(0))

    def _now(self, column: ArmoredTable, row: int) -> Level:
        sites, kinds = self._rows(column)
        return Level(int(kinds.of_row[row]), int(sites.rating[row]))

    def sites(self, column: ArmoredTable) -> Site:
        """One for each of `levels`."""
        (sites, kinds), (kind, rating) = self._rows(column), np.array(self.levels(column)).T
        return sites.at(kinds.rows[kind]).rated(rating)

    def _choice(self, column: ArmoredTable, row: int) -> Choice:
        return self._model.choice(Parameter("ratings", column.table, self._model.space.groups[row]))

    def _levels(self, column: ArmoredTable) -> list[Level]:
        """Every level that a row could have."""
        found: set[Level] = set()
        for row in range(len(self._locations.rows)):
            now, choice = self._now(column, row), self._choice(column, row)
            self._programme.spend(len(choice.shifts))
            found.update(Level(now.kind, now.rating + shift) for shift in choice.shifts)
        return sorted(found)

    def has(self, column: ArmoredTable, row: int, level: Level) -> Linear:
        """1 if the row is at this level."""
        above = Level(level.kind, level.rating + 1)
        return self._reaches(column, row, level) - self._reaches(column, row, above)

    def _reaches(self, column: ArmoredTable, row: int, level: Level) -> Linear:
        now = self._now(column, row)
        if now.kind != level.kind:
            return ONE if now.kind > level.kind else ZERO
        return self._choice(column, row).at_least(level.rating - now.rating)

    def _weights(self, place: str | None) -> dict[int, int]:
        """The rows' ways before any move; in lowest terms, where no move matters."""
        faces = self._locations.weights(place)
        if self._model.gains and (place is None or self.is_fraction(place)):
            return faces
        common = math.gcd(*faces.values())
        return {row: number // common for row, number in faces.items()}

    def is_fraction(self, place: str | None) -> bool:
        """Whether the place's rows can come to differ while its number of faces changes too."""
        if place is None or "ratings" not in self._model.space.vary:
            return False
        rows, groups = self._locations.weights(place), self._model.space.groups
        movable = any(row in self._model.gains for row in rows)
        return movable and len({groups[row][0] for row in rows}) > 1

    def denominator(self, place: str | None) -> int:
        return 1 if self.is_fraction(place) else sum(self.weights(place).values())

    def most_faces(self, place: str | None) -> int:
        """No share of this place, in lowest terms, has a larger denominator."""
        spare = self._model.reach if self.is_fraction(place) else 0
        return sum(self.weights(place).values()) + spare

    def mean(
        self, column: ArmoredTable, place: str | None, values: Sequence[int], scale: int
    ) -> Linear:
        """The mean over hits there, times `scale`, of a figure with a value for each level."""
        unit = scale / self.denominator(place)
        rises = zip(self.levels(column)[1:], pairwise(values), strict=True)
        parts = [
            ((value - before) * unit, self._reaching(column, place, level))
            for level, (before, value) in rises
            if value != before
        ]
        self._programme.spend(len(parts) + 1)
        return weighted(parts) + values[0] * scale

    def _count_reaching(self, column: ArmoredTable, place: str | None, level: Level) -> Linear:
        """The share of hits at this level or above, times the place's denominator."""
        programme, weights = self._programme, self.weights(place)
        programme.spend(len(weights))
        reached = {row: self._reaches(column, row, level) for row in weights}
        count = weighted((weights[row], switch) for row, switch in reached.items())
        if self.is_fraction(place):
            return self._fraction(count + self._gained(reached), reached)
        if place is not None or not self._model.gains:
            return programme.named(count, 0, self.denominator(place))
        count = programme.named(count + self._gained(reached), 0, self._locations.die.all_ways)
        self._nest(column, level, count, reached)
        return count

    def _nest(
        self, column: ArmoredTable, level: Level, count: Linear, reached: dict[int, Linear]
    ) -> None:
        """The faces that reach a level reach all lower ones: the solver is slow to see that."""
        fewest = {
            row: self._locations.rows[row].faces + self._programme.span(self._gain(row))[0]
            for row in reached
        }
        spare = self._spare.setdefault(column, {})
        spare[level] = count - weighted((fewest[row], on) for row, on in reached.items())
        for lower, higher in pairwise(sorted(spare)):
            if level in (lower, higher):
                self._programme.at_least(spare[lower] - spare[higher], 0)

    def _gain(self, row: int) -> Linear:
        return self._model.gains.get(row, ZERO)

    def _gained(self, reached: dict[int, Linear]) -> Linear:
        """The faces that moves add to the rows that reach a level."""
        model, programme = self._model, self._programme
        gained = total(programme.product(on, self._gain(row)) for row, on in reached.items())
        # True of any whole answer, but it spares the solver most of its branching.
        programme.at_most(gained - model.moved, 0)
        programme.at_least(gained + model.moved, 0)
        return programme.named(gained, -model.reach, model.reach)

    def _fraction(self, count: Linear, reached: dict[int, Linear]) -> Linear:
        """count / faces, as share × faces = count, with the faces written in binary."""
        programme = self._programme
        faces = total(self._gain(row) + self._locations.rows[row].faces for row in reached)
        share = programme.variable(whole=False)
        most = int(programme.span(faces)[1])
        bits = [(2**power, programme.variable()) for power in range(most.bit_length())]
        programme.equal(weighted(bits), faces)
        programme.equal(weighted((size, programme.product(on, share)) for size, on in bits), count)
        # While the rows agree it is all or nothing, whatever their faces.
        programme.at_least(total(reached.values()) - share, 0)
        programme.at_most(total(reached.values()) - share, len(reached) - 1)
        return share
