"""The hit location table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate

import numpy as np

from sim.core.text import Names, fold
from sim.engine.arrays import Ints
from sim.tables.die import Die, Span
from sim.tables.groups import Group, Places


@dataclass(frozen=True)
class Row:
    """One line of the sheet. Several rows may be one location."""

    location: str  # as the designer wrote it
    spans: tuple[Span, ...]  # its faces of the die, rising; none if it can only be aimed at
    ratings: tuple[int, ...]  # one for each table
    texts: tuple[str, ...] = ()  # one for each text column

    @property
    def faces(self) -> int:
        return sum(last - first + 1 for first, last in self.spans)


@dataclass(frozen=True)
class LocationTable:
    """Rows in order of their first face, which between them cover each face of the die once.

    Those that can only be aimed at come last.
    """

    headers: tuple[str, ...]  # the tables' names, as the designer wrote them
    rows: tuple[Row, ...]
    text_headers: tuple[str, ...] = ()
    several_dice: Die | None = None  # or else one die, with as many faces as the rows have
    groups: tuple[Group, ...] = ()  # those that the design names
    scratch: tuple[int, ...] = field(default=(), compare=False)  # of the texts, those never printed

    @cached_property
    def tables(self) -> tuple[str, ...]:
        return tuple(header.lower() for header in self.headers)

    @cached_property
    def row_locations(self) -> tuple[str, ...]:
        """Each row's location, spelled as results spell it."""
        first: dict[str, str] = {}
        return tuple(first.setdefault(fold(r.location), r.location.lower()) for r in self.rows)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.row_locations))

    @cached_property
    def table_names(self) -> Names:
        return Names("table", self.tables)

    @cached_property
    def location_names(self) -> Places:
        return Places(self.names, self.groups)

    @cached_property
    def _rows_by_location(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index, location in enumerate(self.row_locations):
            found.setdefault(location, []).append(index)
        return found

    @cached_property
    def die(self) -> Die:
        return self.several_dice or Die(sum(row.faces for row in self.rows))

    @cached_property
    def _numbers(self) -> Ints:
        """By row: the ways, and then each table's rating."""
        rows = [(self.die.ways(row.spans), *row.ratings) for row in self.rows]
        numbers = np.array(rows, dtype=np.int64).T
        numbers.flags.writeable = False
        return numbers

    def ways(self) -> Ints:
        """In how many of the die's equally likely ways each row is hit."""
        return np.asarray(self._numbers[0])

    def ratings(self, table: str) -> Ints:
        """Each row's rating in one table."""
        return np.asarray(self._numbers[1 + self.tables.index(table)])

    def rows_at(self, place: str) -> list[int]:
        """Of a location or a group."""
        return list(self._rows_by_location.get(place) or self.rows_in([place]))

    def rows_in(self, places: Iterable[str]) -> list[int]:
        names = {name for place in places for name in self.location_names.members(place)}
        return sorted(row for name in names for row in self._rows_by_location.get(name, ()))

    def weights(self, place: str | None = None) -> dict[int, int]:
        """The rows that a hit at this place, or else anywhere, can land on, and how often.

        That is their ways; but where no row has any, the hit is aimed, and they weigh alike.
        """
        rows = range(len(self.rows)) if place is None else self.rows_at(place)
        ways = self.ways()
        return {row: int(ways[row]) for row in rows if ways[row]} or dict.fromkeys(rows, 1)

    def is_rolled(self, place: str) -> bool:
        """Whether a hit can land there without being aimed."""
        return any(self.rows[row].spans for row in self.rows_at(place))

    def row_of_face(self) -> Ints:
        """The row that each face lands on, from the lowest face up."""
        rows = np.empty(len(self.die.rolls), dtype=np.int64)
        for index, row in enumerate(self.rows):
            for first, last in row.spans:
                rows[first - 1 : last] = index
        return rows

    def with_rating(self, rows: Sequence[int], table: str, rating: int) -> "LocationTable":
        column = self.tables.index(table)
        edited = list(self.rows)
        for index in rows:
            ratings = list(edited[index].ratings)
            ratings[column] = rating
            edited[index] = replace(edited[index], ratings=tuple(ratings))
        return replace(self, rows=tuple(edited))

    def with_faces(self, faces: Sequence[int]) -> "LocationTable":
        """The same rows with these numbers of faces, laid end to end."""
        if list(faces) == [row.faces for row in self.rows]:
            return self
        rows = (
            replace(row, spans=((last - size + 1, last),) if size else ())
            for row, size, last in zip(self.rows, faces, accumulate(faces), strict=True)
        )
        return replace(self, rows=tuple(rows))
