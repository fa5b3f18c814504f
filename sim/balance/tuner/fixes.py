"""Asking the solver for fixes, and confirming each with the exact engine."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

from sim.balance.goals import judge
from sim.balance.tuner.budget import Budget, Stopped
from sim.balance.tuner.goal_cells import GoalCells
from sim.balance.tuner.goal_rows import GapsOf, GoalRows, keep_watched_cells
from sim.balance.tuner.model import Model, keep_taste
from sim.balance.tuner.programme import ZERO, Constraint, Linear, total
from sim.balance.tuner.search_space import Answer, Found, Plan, SearchSpace, steps_of
from sim.balance.tuner.shares import Shares
from sim.balance.tuner.solver import solve
from sim.design.model import Goal

_FIRST_REACH, _GROWTH = 4, 4


class _Written:
    """A model, with the rows of each goal that it has been asked about."""

    def __init__(self, model: Model) -> None:
        self.model, self.shares = model, Shares(model)
        self._cells: dict[int, GoalCells] = {}

    def cells(self, goal: Goal) -> GoalCells:
        if id(goal) not in self._cells:
            cells = GoalCells.of(self.model.space.design, goal)
            GoalRows(self.model, self.shares, cells).write()
            self._cells[id(goal)] = cells
        return self._cells[id(goal)]


class Fixer:
    """Answers questions about any of these goals, with any bounds, from shared programmes."""

    def __init__(
        self,
        space: SearchSpace,
        goals: Sequence[Goal],
        budget: Budget,
        most_nodes: float = math.inf,
    ) -> None:
        self.space, self.goals, self.budget = space, goals, budget
        self._solve = partial(solve, budget=budget, most_nodes=most_nodes)
        self._models: dict[int, _Written] = {}
        self._avoided: list[Plan] = []
        self.has_gaps = False  # as a model's, of any that was built

    def avoid(self, plan: Plan) -> None:
        """From now on, fixes leave alone at least one thing that this plan edits."""
        self._avoided.append(plan)
        self._models.clear()

    def cheapest(self, checked: bool = True, misses: int = 0) -> Answer:
        """The cheapest edit that meets all the goals but `misses` of them.

        Lets ever more faces move, until moving yet more would cost as much as the best fix.
        """
        best, most = None, math.inf
        for wanted in self._reaches():
            reach = int(min(wanted, most))
            found, doubt = self._ask(self.goals, reach, most, misses=misses)
            if found:
                best, most = found, steps_of(found.plan) - 1
            if doubt or reach >= most:
                break
        if checked and not doubt:
            return self._check(best, most, misses)
        return Answer(best, doubt)

    def _check(self, best: Found | None, most: float, misses: int) -> Answer:
        """HiGHS's presolve now and then loses a fix, so its proofs are made again without it."""
        if most < 1 or (not best and not misses and self.plainly_clash(self.goals, presolve=False)):
            return Answer(best)
        reach = int(min(self.space.movable_faces, most))
        found, doubt = self._ask(self.goals, reach, most, presolve=False, misses=misses)
        return Answer(found or best, doubt)

    def closest(self) -> Answer:
        """Of goals that can't all be met: the cheapest of the edits that meet the most."""
        design, every = self.space.design, self.space.movable_faces
        unedited = Found({}, design, [judge(design, goal) for goal in self.goals])
        best = unedited if self.space.allows(design) else None
        for reach, presolve in dict.fromkeys([(0, True), (every, True), (every, False)]):
            fewer = len(best.unmet) - 1 if best else len(self.goals)
            if not fewer:
                break
            found, doubt = self._ask(self.goals, reach, None, presolve, misses=fewer)
            best = found or best
            if doubt:
                return Answer(None if best is unedited else best, doubt)
        if best is None or best is unedited:
            return Answer(best)
        found, doubt = self.cheapest(misses=len(best.unmet))
        return Answer(found or best, doubt)

    def plainly_clash(self, goals: Sequence[Goal], presolve: bool = True) -> bool:
        """Whether even ratings and faces in fractions would fail, which is quick to prove."""
        try:
            model, cells = self._model(self.space.movable_faces, goals)
            rows = _rows(model, cells, {})
            values, doubt = self._solve(model.loose_variables(), rows, ZERO, presolve=presolve)
        except Stopped:
            return False
        return values is None and not doubt

    def any_fix(self, goals: Sequence[Goal], presolve: bool = True) -> Answer:
        if self.plainly_clash(goals, presolve):
            return Answer(None)
        for reach in sorted({0, self.space.movable_faces}):
            answer = self._ask(goals, reach, None, presolve)
            if answer.found:
                return Answer(answer.found)
        return answer

    def small_fix(self, goals: Sequence[Goal]) -> Found | None:
        """The cheapest that moves no faces, with no proof."""
        return self._ask(goals, 0, math.inf).found

    def _reaches(self) -> Iterator[int]:
        reach = 0
        while reach < self.space.movable_faces:
            yield reach
            reach = reach * _GROWTH or _FIRST_REACH
        yield self.space.movable_faces

    def _model(self, reach: int, asked: Sequence[Goal]) -> tuple[Model, list[GoalCells]]:
        if reach not in self._models:
            model = Model(self.space, reach, self.budget)
            keep_taste(model)
            written = _Written(model)
            for goal in self.goals:
                written.cells(goal)
            keep_watched_cells(model, written.shares)
            self.has_gaps |= model.has_gaps
            for plan in self._avoided:
                model.spare_one(plan)
            self._models[reach] = written
        return self._models[reach].model, list(map(self._models[reach].cells, asked))

    def _ask(
        self,
        asked: Sequence[Goal],
        reach: int,
        most: float | None,
        presolve: bool = True,
        misses: int = 0,
    ) -> Answer:
        """The cheapest fix of at most `most` steps, or with None any that misses the fewest goals.

        It may miss up to `misses` of them.
        """
        try:
            model, goals = self._model(reach, asked)
            programme = model.programme
            missed = {cells: programme.variable() for cells in goals if misses}
            cost = total(missed.values()) if most is None else model.cost()
            ceilings = [] if most is None else [_ceiling(model.steps(), most)]
            if misses:
                ceilings.append(_ceiling(total(missed.values()), misses))
            while True:
                rows = _rows(model, goals, missed) + ceilings
                values, doubt = self._solve(programme.variables, rows, cost, presolve=presolve)
                if values is None:
                    return Answer(None, doubt)
                excused = [cells for cells, switch in missed.items() if switch.at(values) > 0.5]
                if found := self._confirm(model, model.plan(values), goals, excused):
                    return Answer(found, doubt)
        except Stopped as stop:
            return Answer(None, str(stop))

    def _confirm(
        self, model: Model, plan: Plan, goals: Sequence[GoalCells], excused: Sequence[GoalCells]
    ) -> Found | None:
        """A plan that fails a goal is ruled out, with all that look the same to that goal."""
        design = self.space.apply(plan)
        if not self.space.allows(design):
            raise Stopped("the solver gave up")
        verdicts = [judge(design, cells.goal) for cells in goals]
        judged = zip(goals, verdicts, strict=True)
        failed = [cells for cells, verdict in judged if not verdict.passed and cells not in excused]
        for cells in failed:
            rows = cells.rows(model.part)
            names = [name for blow in cells.blows for name in (blow.table, blow.weapon) if name]
            model.programme.at_least(model.departure(plan, rows, names), 1, tag=cells)
        return None if failed else Found(plan, design, verdicts)


def _rows(
    model: Model, goals: Sequence[GoalCells], missed: dict[GoalCells, Linear]
) -> list[Constraint]:
    """A goal with a switch in `missed` need hold only while that is 0."""
    programme, firm = model.programme, [cells for cells in goals if cells not in missed]
    eased = [row for cells, on in missed.items() for row in programme.rows_unless(cells, on)]
    return programme.rows([*map(GapsOf, goals), *firm]) + eased


def _ceiling(value: Linear, most: float) -> Constraint:
    return Constraint(value.terms, -math.inf, most - value.constant)
