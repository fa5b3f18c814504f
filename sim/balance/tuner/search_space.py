"""What tuning may change in a design, and by how much."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from sim.balance.goals import Verdict
from sim.balance.tuner.taste import blemishes, broken_order_words, paired_locations
from sim.classified.section import ClassifiedDesign
from sim.design.free import value_now
from sim.design.model import Design, changed, classified_part

VARY = ("ratings", "df", "ranges")


class Parameter(NamedTuple):
    """One thing that can be edited."""

    kind: str  # one of VARY, or "value"
    name: str = ""  # the ratings' table, the weapon, or a free value's full path
    rows: tuple[int, ...] = ()  # the rows whose ratings move together, or the range's row


Plan = dict[Parameter, int]  # how far each edited parameter moves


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
        rows = [row for row in range(len(self.part.locations.rows)) if row not in self.locked_rows]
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
            values = next(it.values for it in self.design.free if it.path == parameter.name)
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
