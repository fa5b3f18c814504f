"""A design's hits as a search takes them, and a fit as a design's numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sim.balance.simpler.kinds import KINDS, NUMBERS, Kind, adds, has_one_table, threshold_options
from sim.balance.simpler.search import Fit, Search
from sim.classified.blows import Blow, hits_on
from sim.classified.character import NO_ARMOR
from sim.classified.injury import DamageError, Target, least_damages, resolve
from sim.classified.section import ClassifiedDesign
from sim.classified.sites import RowKinds, Site
from sim.core.listener import check_cancelled
from sim.engine.arrays import Array, Bools, Ints


def degrees(
    part: ClassifiedDesign, blow: Blow, cool: Sequence[int] = (0,), armor: str = NO_ARMOR
) -> Ints:
    """By row, and by Cool spent and Toughness together."""
    check_cancelled()
    target = Target(np.array(part.toughness), np.array(cool)[:, None])
    rows = np.arange(len(part.locations.rows))
    return hits_on(part, rows[:, None, None], *blow, target, armor).degree.reshape(len(rows), -1)


def with_columns(part: ClassifiedDesign, columns: Mapping[str, Ints]) -> ClassifiedDesign:
    """With these ratings, by table and row."""
    locations = part.locations
    every = np.array([columns.get(it, locations.ratings(it)) for it in locations.tables]).T.tolist()
    rows = (replace(row, ratings=tuple(x)) for row, x in zip(locations.rows, every, strict=True))
    return part.with_locations(replace(locations, rows=tuple(rows)))


class Fitting:
    """Rows that were rated alike are one kind of row, and weapons that were alike are one blow."""

    def __init__(
        self,
        part: ClassifiedDesign,
        kind: Kind,
        blows: Mapping[Blow, int],
        only: Sequence[int] = (),
    ) -> None:
        """`blows` counts weapons. With `only`, just ratings are fitted, from among those."""
        self.old, self.rules, self.blows = part, kind.rules(part.rules), list(blows)
        self.ratings = np.array(only or NUMBERS)
        self.dfs = np.unique([df for _, df in blows]) if only else np.array(NUMBERS)
        self.is_one_table = kind.one_table or has_one_table(part)
        sites = {table: Site.by_row(part, table).for_one_hit() for table, _ in blows}
        # The tables that share a new column. Kinds of row are numbered on from one to the next.
        columns = [[*sites]] if self.is_one_table else [[table] for table in sites]
        alike = [RowKinds.of(*(sites[table] for table in column)) for column in columns]
        tables = [column for column, it in zip(columns, alike, strict=True) for _ in it.rows]
        rows = np.concatenate([it.rows for it in alike])
        self.kind_of_row = {
            table: tables.index(column) + it.of_row
            for column, it in zip(columns, alike, strict=True)
            for table in column
        }
        # A rating acts alike on rows that differ in nothing else.
        unrated = next(iter(sites.values())).rated(0)
        places = RowKinds.of(unrated)
        damage, allowed = self._damage(unrated.at(places.rows))
        self.options = {} if only else threshold_options(self.rules, part.toughness, damage.max())
        gains, outcomes = self._gains(rows, places)
        # In a sum, a point may stand in the ratings or in the DFs, where Cool can take it off.
        rating_size = 1 + sum(blows.values()) * adds(self.rules)
        self.search = Search(
            gains,
            outcomes,
            weapons=np.array([[n * (x in it) for it in tables] for (x, _), n in blows.items()]),
            ways=np.concatenate([it.total(part.locations.ways()) for it in alike]).astype(float),
            passed=self._passed(damage),
            allowed=allowed,
            row_sizes=rating_size * np.concatenate([np.bincount(it.of_row) for it in alike]),
            blow_sizes=np.array([*blows.values()]),
            option_sizes=np.array([*self.options.values()] or [0]),
        )
        self.own = Fit(
            tuple(int(sites[it[0]].rating[row]) for it, row in zip(tables, rows, strict=True)),
            tuple(np.searchsorted(self.dfs[:-1], [df for _, df in blows]).tolist()),
            self._own_thresholds(),
        )

    def _own_thresholds(self) -> tuple[int, ...]:
        """Or else the first options."""
        own, options = self.rules.thresholds, list(self.options)
        if not options:
            return (0,) * len(own)
        return tuple(map(options.index, own) if {*own} <= {*options} else range(len(own)))

    def _gains(self, rows: Ints, places: RowKinds) -> tuple[Array, Ints]:
        """A case is a Toughness at one of the `places`, and a row has no degree at the others."""
        old = np.array([degrees(self.old, blow)[rows] for blow in self.blows])
        is_there = places.of_row[rows, None] == np.arange(len(places.rows))
        old = np.where(is_there[:, :, None], old[:, :, None], -1)
        distinct, outcomes = np.unique(old.reshape(-1, old[0, 0].size), axis=0, return_inverse=True)
        above = distinct[:, None] - np.arange(self.rules.top)[:, None]
        return (above == 1).astype(np.float32) - (above == 0), outcomes.reshape(old.shape[:2])

    def _damage(self, sites: Site) -> tuple[Ints, Bools]:
        """By case, rating and DF; and where the formula has an answer, with Cool and armor too."""
        part = self.old
        points = {0, *(points for armor in part.armor for _, points in armor.points)}
        cools = {0, *part.cool, *(n for who in part.characters for n in range(who.cool + 1))}
        armor, cool, place, toughness, _ = np.ix_(
            sorted(points), sorted(cools), range(len(sites.rating)), part.toughness, [0]
        )
        site, target = sites.at(place)._replace(armor=armor), Target(toughness, cool)
        shape = place.size * toughness.size, len(self.ratings), len(self.dfs)
        damage, allowed = np.zeros(shape, np.int64), np.zeros(shape[1:], np.bool_)

        def fill(ratings: Ints, df: int) -> None:
            check_cancelled()
            try:
                hit = resolve(self.rules, site.rated(self.ratings[ratings]), self.dfs[df], target)
                damage[:, ratings, df] = hit.damage[0, 0].reshape(shape[0], -1)
                allowed[ratings, df] = True
            except DamageError:
                for half in np.array_split(ratings, 2) if len(ratings) > 1 else ():
                    fill(half, df)

        for df in range(len(self.dfs)):
            fill(np.arange(len(self.ratings)), df)
        return damage, allowed

    def _passed(self, damage: Ints) -> Ints:
        rules, toughness = self.rules, np.resize(self.old.toughness, len(damage))
        if not self.options:
            return np.array([damage >= x[:, None, None] for x in least_damages(rules, toughness)])
        by_tie = {}
        for tie in set(rules.ties):
            each = (replace(rules, thresholds=(option,), ties=(tie,)) for option in self.options)
            least = np.array([least_damages(it, toughness)[0] for it in each]).T
            by_tie[tie] = [np.searchsorted(*x, "right") for x in zip(least, damage, strict=True)]
        return np.array([by_tie[tie] for tie in rules.ties], np.int16)

    def part(self, fit: Fit) -> ClassifiedDesign:
        """The design with these numbers, and nothing else changed."""
        old, ratings = self.old, self.ratings[list(fit.ratings)]
        columns = {table: ratings[kinds] for table, kinds in self.kind_of_row.items()}
        if self.is_one_table:  # even those that no weapon uses
            columns = dict.fromkeys(old.locations.tables, columns[self.blows[0][0]])
        dfs = dict(zip(self.blows, self.dfs[list(fit.dfs)].tolist(), strict=True))
        weapons = tuple(replace(it, df=dfs[it.table, it.df]) for it in old.weapons)
        rules, options = self.rules, list(self.options)
        if options:
            rules = replace(rules, thresholds=tuple(options[n] for n in fit.thresholds))
        return replace(with_columns(old, columns), rules=rules, weapons=weapons)


def best_ratings(part: ClassifiedDesign, blows: Mapping[Blow, int]) -> Ints | None:
    """By row, the best rating for these blows as they are, across the sheet's and the tuner's.

    Of equals it is one that the row has, or else the lowest. None if the formula allows none.
    """
    used = {table for table, _ in blows}
    own = np.array([part.locations.ratings(it) for it in part.locations.tables if it in used])
    ends = [own.min(), own.max(), *part.tune.ratings]
    fitting = Fitting(part, KINDS["one-table"], blows, only=range(min(ends), max(ends) + 1))
    search, places = fitting.search, own - min(ends)
    # There may be thousands of ratings. The lowest stands for all that act alike.
    acts = np.hstack([search.allowed, *search.passed.reshape(-1, *search.allowed.shape)])
    _, first, class_of = np.unique(acts, axis=0, return_index=True, return_inverse=True)
    if not search.allowed.all(axis=1).any():
        return None
    search = replace(search, passed=search.passed[:, :, first], allowed=search.allowed[first])
    kept = search.by_rating(fitting.own)[fitting.kind_of_row[fitting.blows[0][0]]]
    is_best, rows = kept == kept.max(axis=1, keepdims=True), np.arange(len(kept))
    column = np.where(is_best, fitting.ratings[first], max(ends)).min(axis=1)
    for place in places[::-1]:
        column = np.where(is_best[rows, class_of.ravel()[place]], fitting.ratings[place], column)
    return np.asarray(column)
