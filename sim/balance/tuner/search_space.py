"""What tuning may change in a design, which goals feel it, and what a search gives back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

from sim.balance.goals import Verdict
from sim.balance.tuner.taste import blemishes, broken_order_words, paired_locations
from sim.classified.section import ClassifiedDesign
from sim.design.free import value_now
from sim.design.model import Design, Goal, changed, classified_part

VARY = ("ratings", "df", "ranges")
_UNFELT = {  # by question, the starts of the paths that can't move its figures
    "sweep": ("classified.characters.", "classified.effects."),
    "survive": ("classified.characters.",),
}


class Parameter(NamedTuple):
    """One thing that can be edited."""

    kind: str  # one of VARY, or "value"
    name: str = ""  # the ratings' table, the weapon, or a free value's full path
    rows: tuple[int, ...] = ()  # the rows whose ratings move together, or the range's row


Plan = dict[Parameter, int]  # how far each edited parameter moves


class Found(NamedTuple):
    plan: Plan
    design: Design
    verdicts: list[Verdict]  # one for each goal asked about

    @property
    def unmet(self) -> tuple[str, ...]:
        return tuple(verdict.goal.name for verdict in self.verdicts if not verdict.passed)


class Answer(NamedTuple):
    found: Found | None
    doubt: str = ""  # why the fix, or that there is none, is not proved; "" if it is


@dataclass(frozen=True)
class SearchSpace:
    design: Design
    vary: frozenset[str]
    keep: frozenset[str] = frozenset()  # the kinds of blemish that no fix may have
    # Those of a search. A space made from this one has the same design's values, and shares them.
    verdicts: dict[object, Verdict] = field(default_factory=dict, compare=False, repr=False)

    @property
    def part(self) -> ClassifiedDesign:
        return classified_part(self.design)

    @cached_property
    def locked_rows(self) -> frozenset[int]:
        return frozenset(self.part.locations.rows_in(self.part.tune.lock_locations))

    @cached_property
    def groups(self) -> list[tuple[int, ...]]:
        """For each row, the rows whose ratings move with its own. Lists that overlap are one."""
        groups: list[tuple[int, ...]] = [(row,) for row in range(len(self.part.locations.rows))]
        tied = paired_locations(self.part) if "pairs" in self.keep else self.part.tune.together
        for names in tied:
            touched = {groups[row][0] for row in self.part.locations.rows_in(names)}
            joined = tuple(sorted(row for first in touched for row in groups[first]))
            for row in joined:
                groups[row] = joined
        return groups

    @cached_property
    def movable_rows(self) -> list[int]:
        """The rows that may gain or lose faces."""
        rows = [row for row in self.part.locations.weights() if row not in self.locked_rows]
        return rows if "ranges" in self.vary and len(rows) > 1 else []

    @cached_property
    def movable_faces(self) -> int:
        return sum(self.part.locations.rows[row].faces - 1 for row in self.movable_rows)

    @cached_property
    def free_now(self) -> dict[str, int]:
        return {free.path: value_now(self.design, free) for free in self.design.free}

    def shifts(self, parameter: Parameter) -> Sequence[int]:
        """The amounts that it may move by, rising. Staying put is always allowed."""
        if parameter.kind == "value":
            free = next(it for it in self.design.free if it.path == parameter.name)
            values = () if free.locked else free.values
            return sorted({0, *(value - self.free_now[parameter.name] for value in values)})
        part, allowed = self.part, range(0)
        if parameter.kind == "ratings" and self.locked_rows.isdisjoint(parameter.rows):
            column = part.locations.tables.index(parameter.name)
            now = [part.locations.rows[row].ratings[column] for row in parameter.rows]
            allowed = range(part.tune.ratings[0] - min(now), part.tune.ratings[1] - max(now) + 1)
        elif parameter.kind == "df" and parameter.name not in part.tune.lock_weapons:
            weapon = part.weapon(parameter.name)
            low, high = weapon.df_range or (weapon.df, weapon.df)
            allowed = range(low - weapon.df, high - weapon.df + 1)
        return sorted({0, *allowed}) if parameter.kind in self.vary else [0]

    @cached_property
    def _movable(self) -> dict[Parameter, Sequence[int]]:
        """With their shifts. Faces move in pairs, so they are not among these."""
        every = [Parameter("value", free.path) for free in self.design.free]
        if part := self.design.classified:
            every += [Parameter("df", weapon.name) for weapon in part.weapons]
            for table in part.locations.tables:
                every += [Parameter("ratings", table, rows) for rows in dict.fromkeys(self.groups)]
        return {each: shifts for each in every if len(shifts := self.shifts(each)) > 1}

    @cached_property
    def _ranges(self) -> list[Parameter]:
        rows = self.movable_rows if self.design.classified else ()
        return [Parameter("ranges", rows=(row,)) for row in rows]

    @cached_property
    def parameters(self) -> frozenset[Parameter]:
        return frozenset((*self._movable, *self._ranges))

    def plans_after(self, plan: Plan, wanted: frozenset[Parameter]) -> Iterator[Plan]:
        """Each plan that takes one of these parameters a move further from where it began."""
        for parameter, shifts in self._movable.items():
            if parameter in wanted:
                now = plan.get(parameter, 0)
                place = shifts.index(now)
                if now >= 0 and place + 1 < len(shifts):
                    yield plan | {parameter: shifts[place + 1]}
                if now <= 0 and place > 0:
                    yield plan | {parameter: shifts[place - 1]}
        for giver, taker in permutations([each for each in self._ranges if each in wanted], 2):
            lost, gained = plan.get(giver, 0), plan.get(taker, 0)
            if lost <= 0 <= gained and self.part.locations.rows[giver.rows[0]].faces + lost > 1:
                yield plan | {giver: lost - 1, taker: gained + 1}

    def values_felt_by(self, goal: Goal) -> frozenset[Parameter]:
        """The free values that could move its figures."""
        values = (Parameter("value", x.path) for x in self.design.free if x.system == goal.system)
        unfelt = _UNFELT.get(goal.asks, ())
        return frozenset(x for x in values if x in self._movable and not x.name.startswith(unfelt))

    def felt_by(self, goal: Goal) -> frozenset[Parameter]:
        """Every parameter that could move its figures, and perhaps some that can't."""
        if goal.system != "classified":
            return self.values_felt_by(goal)
        part, grids, weapons = self.part, goal.grids(self.design), weapons_in(self.design, goal)
        tables = {part.weapon(name).table for name in weapons}
        tables.update(table for grid in grids if "table" in grid for table in grid["table"])
        rows = set(range(len(part.locations.rows)))
        if goal.asks == "sweep" and all("location" in grid for grid in grids):
            rows = set(part.locations.rows_in({name for it in grids for name in it["location"]}))
        return self.values_felt_by(goal) | {
            each
            for each in self.parameters
            if each.kind == "ranges"
            or (each.kind == "df" and each.name in weapons)
            or (each.kind == "ratings" and each.name in tables and rows.intersection(each.rows))
        }

    def allows(self, edited: Design) -> bool:
        """Whether an edited design obeys `order`, `location_order` and `keep`."""
        if edited.classified and broken_order_words(edited.classified):
            return False
        return not self.keep or self.keep.isdisjoint(b.kind for b in blemishes(self.design, edited))

    def apply(self, plan: Plan) -> Design:
        """Raises InputError if its free values don't agree with the rest."""
        values = {each: shift for each, shift in plan.items() if each.kind == "value"}
        others = {each: shift for each, shift in plan.items() if each not in values}
        pairs = [(each.name, self.free_now[each.name] + shift) for each, shift in values.items()]
        return changed(self._with_sheets(others) if others else self.design, {"free": pairs})

    def _with_sheets(self, plan: Plan) -> Design:
        part, locations = self.part, self.part.locations
        faces = [row.faces for row in locations.rows]
        for (kind, name, rows), shift in plan.items():
            if kind == "ranges":
                faces[rows[0]] += shift
            elif kind == "df":
                part = part.with_weapons([name], "df", part.weapon(name).df + shift)
            else:
                old = self.part.locations.ratings(name)
                for rating in sorted(set(old[list(rows)].tolist())):
                    alike = [row for row in rows if old[row] == rating]
                    locations = locations.with_rating(alike, name, rating + shift)
        return replace(self.design, classified=part.with_locations(locations.with_faces(faces)))


def steps_of(plan: Plan) -> int:
    """A face is counted where it arrives, and not again where it left."""
    return sum(
        max(shift, 0) if parameter.kind == "ranges" else abs(shift) * max(len(parameter.rows), 1)
        for parameter, shift in plan.items()
    )


def weapons_in(design: Design, goal: Goal) -> set[str]:
    found: set[str] = set()
    for grid in goal.grids(design) if goal.system == "classified" else ():
        if "weapon" in grid:
            found.update(grid["weapon"])
        elif "a" in grid:
            sides = (grid.cell(row)[side] for row in range(grid.size) for side in "ab")
            names = {name for side in sides for fight in side.fights for name in fight}
            found.update(classified_part(design).character(name).weapon for name in names)
    return found
