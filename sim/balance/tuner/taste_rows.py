"""`order`, `location_order` and `keep` as rows of the programme. `taste` checks the answers."""

from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise, product
from typing import NamedTuple

from sim.balance.tuner.model import Choice, Model
from sim.balance.tuner.programme import ZERO, Linear, total
from sim.balance.tuner.search_space import Parameter
from sim.balance.tuner.taste import paired_locations


class _Value(NamedTuple):
    """A rating or a DF."""

    now: int
    choice: Choice

    @property
    def options(self) -> list[int]:
        return [self.now + shift for shift in self.choice.shifts]

    def at_least(self, number: int) -> Linear:
        return self.choice.at_least(number - self.now)

    def equals(self, number: int) -> Linear:
        return self.at_least(number) - self.at_least(number + 1)


def keep_taste(model: Model) -> None:
    part, keep, locations = model.part, model.space.keep, model.part.locations
    for names in part.tune.order:
        for weaker, stronger in pairwise(_dfs(model, names)):
            _not_above(model, weaker, stronger, gap=1)
    for table in locations.tables:
        for places in part.tune.location_order:
            _in_order(model, [_ratings(model, table, locations.rows_at(each)) for each in places])
        weapons = [weapon.name for weapon in part.weapons if weapon.table == table]
        if "rank" in keep:
            _keep_rank(model, _dfs(model, weapons))
            _keep_rank(model, _ratings(model, table, range(len(locations.rows))))
        if "distinct" in keep:
            _keep_distinct(model, _dfs(model, weapons))
    if "pairs" in keep:  # their ratings already move as one, in the search space
        for names in paired_locations(part):
            rows = map(locations.rows_at, names)
            gains = (total(model.gains.get(row, ZERO) for row in each) for each in rows)
            for one, other in pairwise(gains):
                model.programme.equal(one, other)


def _dfs(model: Model, weapons: Iterable[str]) -> list[_Value]:
    return [_Value(model.part.weapon(name).df, model.df_choice(name)) for name in weapons]


def _ratings(model: Model, table: str, rows: Iterable[int]) -> list[_Value]:
    now, groups = model.part.locations.ratings(table).tolist(), model.space.groups
    return [_Value(now[r], model.choice(Parameter("ratings", table, groups[r]))) for r in rows]


def _not_above(model: Model, low: _Value, high: _Value, gap: int = 0) -> None:
    for number in low.options:
        model.programme.at_least(high.at_least(number + gap) - low.at_least(number), 0)


def _in_order(model: Model, ranks: Sequence[Sequence[_Value]]) -> None:
    """No value is above any of the next rank."""
    for lows, highs in pairwise(ranks):
        pairs: Iterable[tuple[_Value, _Value]] = product(lows, highs)
        if len(lows) * len(highs) > len(lows) + len(highs):  # fewer rows by a number between them
            options = sorted({number for low in lows for number in low.options})
            between = _Value(0, Choice(model.programme, options))
            pairs = [*product(lows, [between]), *product([between], highs)]
        for low, high in pairs:
            _not_above(model, low, high)


def _keep_rank(model: Model, values: Sequence[_Value]) -> None:
    numbers = sorted({value.now for value in values})
    _in_order(model, [[value for value in values if value.now == number] for number in numbers])


def _keep_distinct(model: Model, values: Sequence[_Value]) -> None:
    for one, other in combinations(values, 2):
        if one.now != other.now:
            for number in one.options:
                model.programme.at_most(one.equals(number) + other.equals(number), 1)
