"""Asking the solver for fixes, and confirming each with the exact engine."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from sim.balance.goals import Verdict, judge
from sim.balance.tuner.budget import Budget, Stopped
from sim.balance.tuner.gaps import keep_watched_cells
from sim.balance.tuner.goal_cells import GoalCells
from sim.balance.tuner.goal_rows import GoalRows
from sim.balance.tuner.model import Model
from sim.balance.tuner.programme import ZERO, Constraint
from sim.balance.tuner.search_space import Plan, SearchSpace, broken_orders, steps_of
from sim.balance.tuner.shares import Shares
from sim.balance.tuner.solver import solve
from sim.design.model import Design, classified_part

_FIRST_REACH, _GROWTH = 4, 4


class Found(NamedTuple):
    plan: Plan
    design: Design
    verdicts: list[Verdict]  # one for each goal asked about


class Answer(NamedTuple):
    found: Found | None
    doubt: str = ""  # why the fix, or that there is none, is not proved; "" if it is


class Fixer:
    """Answers questions about any of these goals; questions share their programmes."""

    def __init__(
        self,
        space: SearchSpace,
        goals: Sequence[GoalCells],
        budget: Budget,
        most_nodes: float = math.inf,
    ) -> None:
        self.space, self.goals, self.budget = space, goals, budget
        self._solve = partial(solve, budget=budget, most_nodes=most_nodes)
        self._models: dict[int, Model] = {}
        self._avoided: list[Plan] = []
        self.has_gaps = False  # as a model's, of any that was built

    def avoid(self, plan: Plan) -> None:
        """From now on, fixes leave alone at least one thing that this plan edits."""
        self._avoided.append(plan)
        self._models.clear()

    def cheapest(self, checked: bool = True) -> Answer:
        """Lets ever more faces move, until moving yet more would cost as much as the best fix."""
        best, most = None, math.inf
        for wanted in self._reaches():
            reach = int(min(wanted, most))
            found, doubt = self._ask(self.goals, reach, most)
            if found:
                best, most = found, steps_of(found.plan) - 1
            if doubt or reach >= most:
                break
        if checked and not doubt:
            return self._check(best, most)
        return Answer(best, doubt)

    def _check(self, best: Found | None, most: float) -> Answer:
        """HiGHS's presolve now and then loses a fix, so its proofs are made again without it."""
        if most < 1 or (best is None and self.plainly_clash(self.goals, presolve=False)):
            return Answer(best)
        reach = int(min(self.space.movable_faces, most))
        found, doubt = self._ask(self.goals, reach, most, presolve=False)
        return Answer(found or best, doubt)

    def plainly_clash(self, goals: Sequence[GoalCells], presolve: bool = True) -> bool:
        """Whether even ratings and faces in fractions would fail, which is quick to prove."""
        try:
            model = self._model(self.space.movable_faces)
            rows = model.programme.rows(goals)
            values, doubt = self._solve(model.loose_variables(), rows, ZERO, presolve=presolve)
        except Stopped:
            return False
        return values is None and not doubt

    def any_fix(self, goals: Sequence[GoalCells], presolve: bool = True) -> Answer:
        if self.plainly_clash(goals, presolve):
            return Answer(None)
        for reach in sorted({0, self.space.movable_faces}):
            answer = self._ask(goals, reach, None, presolve)
            if answer.found:
                return Answer(answer.found)
        return answer

    def checked_fix(self, goals: Sequence[GoalCells]) -> Answer:
        """Any fix; that there is none is proved both with presolve and without."""
        answer = self.any_fix(goals)
        return answer if answer.found or answer.doubt else self.any_fix(goals, presolve=False)

    def _reaches(self) -> Iterator[int]:
        reach = 0
        while reach < self.space.movable_faces:
            yield reach
            reach = reach * _GROWTH or _FIRST_REACH
        yield self.space.movable_faces

    def _model(self, reach: int) -> Model:
        if reach not in self._models:
            model = Model(self.space, reach, self.budget)
            shares = Shares(model)
            for cells in self.goals:
                GoalRows(model, shares, cells).write()
            keep_watched_cells(model, shares)
            self.has_gaps |= model.has_gaps
            for plan in self._avoided:
                model.spare_one(plan)
            self._models[reach] = model
        return self._models[reach]

    def _ask(
        self, goals: Sequence[GoalCells], reach: int, most: float | None, presolve: bool = True
    ) -> Answer:
        """The cheapest fix of at most `most` steps, or with None any fix."""
        try:
            model = self._model(reach)
            programme, steps = model.programme, model.steps()
            cost = ZERO if most is None else model.cost()
            ceiling = (
                [] if most is None else [Constraint(steps.terms, -math.inf, most - steps.constant)]
            )
            while True:
                rows = programme.rows(goals) + ceiling
                values, doubt = self._solve(programme.variables, rows, cost, presolve=presolve)
                if values is None:
                    return Answer(None, doubt)
                if found := self._confirm(model, model.plan(values), goals):
                    return Answer(found, doubt)
        except Stopped as stop:
            return Answer(None, str(stop))

    def _confirm(self, model: Model, plan: Plan, goals: Sequence[GoalCells]) -> Found | None:
        """A plan that fails a goal is ruled out, with all that look the same to that goal."""
        design = self.space.apply(plan)
        if broken_orders(classified_part(design)):
            raise Stopped("the solver gave up")
        verdicts = [judge(design, cells.goal) for cells in goals]
        failed = [t for t, verdict in zip(goals, verdicts, strict=True) if not verdict.passed]
        for cells in failed:
            rows = cells.rows(model.part)
            names = [name for blow in cells.blows for name in (blow.table, blow.weapon) if name]
            model.programme.at_least(model.departure(plan, rows, names), 1, tag=cells)
        return None if failed else Found(plan, design, verdicts)
