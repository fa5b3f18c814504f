"""The Classified cells that an audit looks at, and what each rating does in them."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from sim.classified.axes import DEFAULT_DF
from sim.classified.injury import DEGREES, Target, effective_df, resolve
from sim.classified.rules import ClassifiedRules
from sim.classified.section import ClassifiedDesign
from sim.core import limits
from sim.core.text import count, listing, percent, runs
from sim.engine.arrays import Ints

Blow = tuple[str, int]  # a table and a DF
BEYOND = limits.STAT + 1  # above every rating


def least_ratings(rules: ClassifiedRules, dfs: Sequence[int], toughness: Sequence[int]) -> Ints:
    """The least rating that brings 1DI, 2DI and 3DI, by DF and Toughness; BEYOND if none does.

    These say all that the rules do to one hit, however many rows the sheet has.
    """
    df, tough = np.array(dfs)[:, None, None], np.array(toughness)[:, None]
    wanted = np.arange(1, len(DEGREES))
    low = np.zeros((len(dfs), len(toughness), len(wanted)), dtype=np.int64)
    high = low + BEYOND
    while (low < high).any():
        middle = (low + high) // 2
        enough = resolve(rules, middle, df, Target(tough)).degree >= wanted
        low = np.where(enough, low, np.minimum(middle + 1, high))
        high = np.where(enough, middle, high)
    return low


class Scope:
    """DF 1-8 and every DF that a weapon can strike with, against the design's Toughness."""

    def __init__(self, part: ClassifiedDesign) -> None:
        self.part, self.rules, self.locations = part, part.rules, part.locations
        self.faces = self.locations.ways()
        self.die = int(self.faces.sum())
        self.ratings = {table: self.locations.ratings(table) for table in self.locations.tables}
        self.toughness, self.cool = sorted(part.toughness), sorted(part.cool)
        self.weapons: dict[Blow, list[str]] = {}
        for weapon in part.weapons:
            self.weapons.setdefault((weapon.table, weapon.df), []).append(weapon.name)
        # A design with no weapons is taken to use every table at DF 1-8.
        self.blows = list(self.weapons) or [(t, df) for t in self.ratings for df in DEFAULT_DF]
        dfs = {*DEFAULT_DF}
        for _, df in self.weapons:
            dfs |= {df, max(df - 1, 1), *effective_df(self.rules, df, np.array(self.cool)).tolist()}
        self.dfs = sorted(dfs - {0})
        every = [0, *self.dfs]
        self._cuts = dict(zip(every, least_ratings(self.rules, every, self.toughness), strict=True))
        self.cuts = np.array([self._cuts[df] for df in self.dfs])  # by DF, Toughness and degree
        self._faces_below = {
            table: np.append(0, np.bincount(ratings, self.faces, BEYOND).cumsum()).astype(np.int64)
            for table, ratings in self.ratings.items()
        }

    def cuts_at(self, df: int) -> Ints:
        return np.asarray(self._cuts[df])

    def degrees(self, rating: int) -> Ints:
        """By DF and Toughness."""
        return np.asarray((rating >= self.cuts).sum(axis=-1))

    def faces_below(self, table: str, ratings: Ints) -> Ints:
        """How many faces have a lower rating than each of these."""
        return np.asarray(self._faces_below[table][ratings])

    def faces_by_degree(self, table: str, df: int) -> Ints:
        """By Toughness and degree."""
        below = self.faces_below(table, self.cuts_at(df))
        return np.asarray(np.diff(below, prepend=0, append=self.die))

    def uses(self, table: str, df: int) -> bool:
        return not self.weapons or (table, df) in self.weapons

    def share(self, faces: float) -> str:
        return percent(faces / self.die)

    def places(self, rows: Iterable[int]) -> str:
        """The locations of these rows, saying so where they are only part of one."""
        found: dict[str, int] = {}
        for row in rows:
            place = self.locations.row_locations[row]
            found[place] = found.get(place, 0) + 1
        names = (
            place if size == len(self.locations.rows_at(place)) else f"part of {place}"
            for place, size in found.items()
        )
        return listing(names, most=6)

    def blow_words(self, table: str, df: int) -> str:
        """As in "club (blunt DF 2)", or "blunt DF 5" where there is no such weapon."""
        names = self.weapons.get((table, df))
        return f"{listing(names, 'or', 3)} ({table} DF {df})" if names else f"{table} DF {df}"

    def grid_words(self) -> str:
        return f"DF {runs(self.dfs)} and Toughness {runs(self.toughness)}"


def at_toughness(cases: Mapping[str, Sequence[int]], most: int, brief: bool = False) -> str:
    """The first few cases, each with its Toughness, and a count of the rest.

    If `brief`, only the first has the word: "DF 1 at Toughness 2-3; DF 2 at 5".
    """
    listed = list(cases.items())
    words = [
        f"{case} at {'' if brief and number else 'Toughness '}{runs(toughness)}"
        for number, (case, toughness) in enumerate(listed[:most])
    ]
    if rest := sum(len(toughness) for _, toughness in listed[most:]):
        words.append(f"and {count(rest, 'more case')}")
    return "; ".join(words)
