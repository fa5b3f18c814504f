"""What a designer would dislike in a fix, as plain checks of the edited design."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import NamedTuple

from sim.classified.section import ClassifiedDesign
from sim.core.text import listing, printable
from sim.design.model import Design
from sim.tables.groups import left_and_right


@dataclass(frozen=True)
class Blemish:
    kind: str  # the word of `keep` that forbids it
    text: str

    def __str__(self) -> str:
        return printable(self.text)


class _Moved(NamedTuple):
    name: str
    old: int
    new: int


def blemishes(before: Design, after: Design) -> tuple[Blemish, ...]:
    old, new = before.classified, after.classified
    if old is None or new is None:
        return ()
    texts = {"pairs": _pairs(old, new), "rank": _rank(old, new), "distinct": _distinct(old, new)}
    return tuple(Blemish(kind, text) for kind in texts for text in dict.fromkeys(texts[kind]))


def paired_locations(part: ClassifiedDesign) -> list[tuple[str, ...]]:
    """The locations of each left-and-right group, and of each `together` list."""
    members = part.locations.location_names.members
    together = (
        tuple(dict.fromkeys(name for place in places for name in members(place)))
        for places in part.tune.together
    )
    return [*(group.members for group in left_and_right(part.locations.names)), *together]


def broken_orders(part: ClassifiedDesign) -> list[tuple[str, ...]]:
    return [
        names
        for names in part.tune.order
        if any(part.weapon(a).df >= part.weapon(b).df for a, b in pairwise(names))
    ]


def broken_location_orders(part: ClassifiedDesign) -> list[tuple[str, ...]]:
    locations = part.locations
    return [
        places
        for places in part.tune.location_order
        if any(
            ratings[locations.rows_at(low)].max() > ratings[locations.rows_at(high)].min()
            for ratings in map(locations.ratings, locations.tables)
            for low, high in pairwise(places)
        )
    ]


def broken_order_words(part: ClassifiedDesign) -> list[str]:
    return [
        *(f"order {' < '.join(names)}" for names in broken_orders(part)),
        *(f"location_order {' ≤ '.join(places)}" for places in broken_location_orders(part)),
    ]


def _pairs(old: ClassifiedDesign, new: ClassifiedDesign) -> Iterator[str]:
    before, after = old.locations, new.locations
    gains = [now.faces - was.faces for was, now in zip(before.rows, after.rows, strict=True)]
    for names in paired_locations(old):
        for table in before.tables:
            shifts = after.ratings(table) - before.ratings(table)
            if len(set(shifts[before.rows_in(names)])) > 1:
                yield f"{listing(names)} change by different amounts in their {table} ratings"
        rolled = list(filter(before.is_rolled, names))
        if len({sum(gains[row] for row in before.rows_at(name)) for name in rolled}) > 1:
            yield f"{listing(rolled)} change by different numbers of faces"


def _dfs(old: ClassifiedDesign, new: ClassifiedDesign, table: str) -> list[_Moved]:
    weapons = zip(old.weapons, new.weapons, strict=True)
    return [_Moved(was.name, was.df, now.df) for was, now in weapons if was.table == table]


def _rank(old: ClassifiedDesign, new: ClassifiedDesign) -> Iterator[str]:
    for table in old.locations.tables:
        yield from _passings(_dfs(old, new, table), "DF")
        columns = (part.locations.ratings(table).tolist() for part in (old, new))
        ratings = list(map(_Moved, old.locations.row_locations, *columns))
        yield from _passings(ratings, f"{table} rating")


def _passings(values: Sequence[_Moved], what: str) -> Iterator[str]:
    """Two values that change places are told of once, under the one that moved further."""
    ranked = sorted(values, key=lambda value: -abs(value.new - value.old))
    for index, value in enumerate(ranked):
        if value.new == value.old:
            return
        passed = dict.fromkeys(
            other.name
            for other in ranked[index + 1 :]
            if (value.old - other.old) * (value.new - other.new) < 0
        )
        if passed:
            was, now = ("below", "above") if value.new > value.old else ("above", "below")
            others = listing(passed)
            yield f"the {what} of {value.name} was {was} that of {others}, and is now {now}"


def _distinct(old: ClassifiedDesign, new: ClassifiedDesign) -> Iterator[str]:
    for table in old.locations.tables:
        for one, other in combinations(_dfs(old, new, table), 2):
            if one.old != other.old and one.new == other.new:
                yield f"{one.name} and {other.name} now have the same DF, {one.new}"
