"""The edits that a search may try, one move at a time, and those that each goal can feel."""

from collections.abc import Iterator
from itertools import permutations

from sim.balance.tuner.search_space import Parameter, Plan, SearchSpace
from sim.design.model import Design, Goal, classified_part


class Moves:
    def __init__(self, space: SearchSpace) -> None:
        self.space = space
        parameters = [Parameter("value", free.path) for free in space.design.free]
        self._faces: list[Parameter] = []
        if part := space.design.classified:
            parameters += [Parameter("df", weapon.name) for weapon in part.weapons]
            for table in part.locations.tables:
                parameters += [Parameter("ratings", table, g) for g in dict.fromkeys(space.groups)]
            self._faces = [Parameter("ranges", rows=(row,)) for row in space.movable_rows]
        shifts = {each: space.shifts(each) for each in parameters}
        self._shifts = {each: list(some) for each, some in shifts.items() if len(some) > 1}
        self.parameters = frozenset((*self._shifts, *self._faces))

    def after(self, plan: Plan, wanted: frozenset[Parameter]) -> Iterator[Plan]:
        """Each plan that takes one of these parameters a move further from where it began."""
        for parameter, shifts in self._shifts.items():
            if parameter in wanted:
                now = plan.get(parameter, 0)
                place = shifts.index(now)
                if now >= 0 and place + 1 < len(shifts):
                    yield plan | {parameter: shifts[place + 1]}
                if now <= 0 and place > 0:
                    yield plan | {parameter: shifts[place - 1]}
        for giver, taker in permutations([each for each in self._faces if each in wanted], 2):
            lost, gained = plan.get(giver, 0), plan.get(taker, 0)
            if (
                lost <= 0 <= gained
                and self.space.part.locations.rows[giver.rows[0]].faces + lost > 1
            ):
                yield plan | {giver: lost - 1, taker: gained + 1}

    def felt_by(self, goal: Goal) -> frozenset[Parameter]:
        """Every parameter that could move its figures, and perhaps some that can't."""
        values = {
            each
            for each in self.parameters
            if each.kind == "value"
            and each.name.startswith(f"{goal.system}.")
            and (goal.asks == "scene" or not each.name.startswith("classified.characters."))
        }
        if goal.system != "classified":
            return frozenset(values)
        design, part = self.space.design, self.space.part
        grids, weapons = goal.grids(design), weapons_in(design, goal)
        tables = {part.weapon(name).table for name in weapons}
        tables.update(table for grid in grids if "table" in grid for table in grid["table"])
        rows = set(range(len(part.locations.rows)))
        if goal.asks == "sweep" and all("location" in grid for grid in grids):
            rows = set(part.locations.rows_in({name for it in grids for name in it["location"]}))
        return frozenset(
            each
            for each in self.parameters
            if each in values
            or each.kind == "ranges"
            or (each.kind == "df" and each.name in weapons)
            or (each.kind == "ratings" and each.name in tables and rows.intersection(each.rows))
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
