"""A design's ratings, DFs and faces as the variables of a programme, and the rules on them."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise, product
from typing import NamedTuple

from sim.balance.tuner.budget import Budget
from sim.balance.tuner.programme import ONE, ZERO, Linear, Programme, Variable, total, weighted
from sim.balance.tuner.search_space import Parameter, Plan, SearchSpace
from sim.balance.tuner.taste import paired_locations


class Choice:
    """One of some rising shifts, held as switches that each say "this one or a higher one"."""

    def __init__(self, programme: Programme, shifts: Sequence[int]) -> None:
        self.shifts = shifts
        switches = [programme.variable() for _ in shifts[1:]]
        for lower, higher in pairwise(switches):
            programme.at_least(lower - higher, 0)
        self._reached = [ONE, *switches, ZERO]
        self.shift = self.pick(shifts)

    def at_least(self, shift: int) -> Linear:
        return self._reached[bisect_left(self.shifts, shift)]

    def pick(self, values: Sequence[int]) -> Linear:
        """The value that goes with the chosen shift."""
        rises = (value - before for before, value in pairwise([0, *values]))
        return weighted(zip(rises, self._reached, strict=False))


class Model:
    """At most `reach` faces move. The solver's bounds are far tighter when that is small."""

    def __init__(self, space: SearchSpace, reach: int, budget: Budget) -> None:
        self.space, self.part, self.programme = space, space.part, Programme(budget)
        self._choices: dict[Parameter, Choice] = {}
        self.gains: dict[int, Linear] = {}  # the faces that each movable row gains
        self.moved = ZERO
        self.reach = reach
        self.has_gaps = False  # whether values were left out, for the damage formula's sake
        if reach:
            self._free_faces()

    def choice(self, parameter: Parameter) -> Choice:
        """Made on first use, so what no goal or rule looks at is never edited."""
        if parameter not in self._choices:
            self._choices[parameter] = Choice(self.programme, self.space.shifts(parameter))
        return self._choices[parameter]

    def df_shifts(self, weapon: str | None) -> Sequence[int]:
        """Those of `df_choice`, without making it."""
        return [0] if weapon is None else self.space.shifts(Parameter("df", weapon))

    def df_choice(self, weapon: str | None) -> Choice:
        """Without a weapon, the DF stays."""
        if weapon is None:
            return Choice(self.programme, [0])
        return self.choice(Parameter("df", weapon))

    def _free_faces(self) -> None:
        programme, rows, arriving = self.programme, self.part.locations.rows, []
        for row in self.space.movable_rows:
            spare = rows[row].faces - 1
            most = min(self.reach, self.space.movable_faces - spare)
            self.gains[row] = programme.variable(-min(self.reach, spare), most)
            arriving.append(programme.variable(0, most))
            programme.at_least(arriving[-1] - self.gains[row], 0)
        programme.equal(total(self.gains.values()), ZERO)
        self.moved = programme.variable(0, self.reach)
        programme.equal(self.moved, total(arriving))

    def steps(self) -> Linear:
        return self.moved + weighted(
            (max(len(parameter.rows), 1), choice.pick([abs(shift) for shift in choice.shifts]))
            for parameter, choice in self._choices.items()
        )

    def cost(self) -> Linear:
        """Steps first; among equals, the edits that touch the fewest faces of the die.

        Once faces move, settling ties would take far longer than finding the fix.
        """
        if self.reach:
            return self.steps()
        ways, die = self.part.locations.ways(), self.part.locations.die.all_ways
        touched = {x: int(ways[list(x.rows)].sum()) if x.rows else die for x in self._choices}
        ties = weighted((count, ONE - self._untouched(each)) for each, count in touched.items())
        return self.steps() * (sum(touched.values()) + 1) + ties

    def loose_variables(self) -> list[Variable]:
        """The variables, with only the DFs held to whole numbers."""
        dfs = (choice.shift for each, choice in self._choices.items() if each.kind == "df")
        whole = {index for shift in dfs for index in shift.terms}
        return [v._replace(whole=i in whole) for i, v in enumerate(self.programme.variables)]

    def _shifts(self) -> dict[Parameter, Linear]:
        faces = {Parameter("ranges", rows=(row,)): gain for row, gain in self.gains.items()}
        return {parameter: choice.shift for parameter, choice in self._choices.items()} | faces

    def plan(self, values: Sequence[float]) -> Plan:
        whole = [round(value) for value in values]
        shifts = {parameter: round(shift.at(whole)) for parameter, shift in self._shifts().items()}
        return {parameter: shift for parameter, shift in shifts.items() if shift}

    def spare_one(self, parameters: Iterable[Parameter]) -> None:
        """Leave at least one of these as the designer has it."""
        self.programme.at_least(total(map(self._untouched, parameters)), 1)

    def _untouched(self, parameter: Parameter) -> Linear:
        if parameter.kind != "ranges":
            return self.choice(parameter).at_least(0) - self.choice(parameter).at_least(1)
        gain, kept = self.gains.get(parameter.rows[0], ZERO), self.programme.variable()
        self.programme.at_least(gain, 0, kept)
        self.programme.at_most(gain, 0, kept)
        return kept

    def departure(self, plan: Plan, rows: Iterable[int], names: Iterable[str]) -> Linear:
        """Above 0 only if these rows, or these tables and weapons, are not as in the plan."""
        rows, names = set(rows), set(names)
        return total(
            self.programme.differs(shift, plan.get(parameter, 0))
            for parameter, shift in self._shifts().items()
            if (parameter.kind == "ranges" or parameter.name in names)
            and (parameter.kind == "df" or not rows.isdisjoint(parameter.rows))
        )


class _Tunable(NamedTuple):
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
    """`order`, `location_order` and `keep`, as rows. `taste` checks the answers."""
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
            rows = map(locations.rows_at, filter(locations.is_rolled, names))
            gains = (total(model.gains.get(row, ZERO) for row in each) for each in rows)
            for one, other in pairwise(gains):
                model.programme.equal(one, other)


def _dfs(model: Model, weapons: Iterable[str]) -> list[_Tunable]:
    return [_Tunable(model.part.weapon(name).df, model.df_choice(name)) for name in weapons]


def _ratings(model: Model, table: str, rows: Iterable[int]) -> list[_Tunable]:
    now, groups = model.part.locations.ratings(table).tolist(), model.space.groups
    return [_Tunable(now[r], model.choice(Parameter("ratings", table, groups[r]))) for r in rows]


def _not_above(model: Model, low: _Tunable, high: _Tunable, gap: int = 0) -> None:
    for number in low.options:
        model.programme.at_least(high.at_least(number + gap) - low.at_least(number), 0)


def _in_order(model: Model, ranks: Sequence[Sequence[_Tunable]]) -> None:
    """No value is above any of the next rank."""
    for lows, highs in pairwise(ranks):
        pairs: Iterable[tuple[_Tunable, _Tunable]] = product(lows, highs)
        if len(lows) * len(highs) > len(lows) + len(highs):  # fewer rows by a number between them
            options = sorted({number for low in lows for number in low.options})
            between = _Tunable(0, Choice(model.programme, options))
            pairs = [*product(lows, [between]), *product([between], highs)]
        for low, high in pairs:
            _not_above(model, low, high)


def _keep_rank(model: Model, values: Sequence[_Tunable]) -> None:
    numbers = sorted({value.now for value in values})
    _in_order(model, [[value for value in values if value.now == number] for number in numbers])


def _keep_distinct(model: Model, values: Sequence[_Tunable]) -> None:
    for one, other in combinations(values, 2):
        if one.now != other.now:
            for number in one.options:
                model.programme.at_most(one.equals(number) + other.equals(number), 1)
