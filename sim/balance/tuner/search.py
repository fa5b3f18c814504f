"""Searching for fixes, for goals and values that the integer programme can't hold."""

import heapq
import math
from collections.abc import Callable, Sequence
from itertools import count

from sim.balance.tuner.budget import Budget, Stopped
from sim.balance.tuner.candidates import Candidates, Standing
from sim.balance.tuner.fixes import Fixer
from sim.balance.tuner.found import Answer, Found
from sim.balance.tuner.goal_cells import in_programme
from sim.balance.tuner.moves import Moves
from sim.balance.tuner.search_space import Plan, SearchSpace, steps_of
from sim.design.model import Goal

_FEW_PLANS = 500  # where a search must leave time for others
_TOO_CLOSE = "some edits were too close to call"
Order = Callable[[int, Standing], tuple[object, ...]]  # which plan to go on from, by steps


def _nearest_first(steps: int, standing: Standing) -> tuple[object, ...]:
    return standing.distance, steps


def _cheapest_first(steps: int, standing: Standing) -> tuple[object, ...]:
    return steps, standing.distance


def _held(space: SearchSpace, goals: Sequence[Goal]) -> list[Goal]:
    """Those that the programme can hold. It can't see what a free value does to one."""
    one_hit = [goal for goal in goals if in_programme(goal)]
    if not space.design.free:
        return one_hit
    moves = Moves(space)
    return [goal for goal in one_hit if all(it.kind != "value" for it in moves.felt_by(goal))]


class Searcher:
    """Answers what a Fixer does. The programme still bounds and starts each search.

    A plan that fails a goal is taken further only by moves that the goal can feel. Every fix lies
    at the end of such moves, so a search that runs out of them has ruled out all the rest.
    """

    def __init__(
        self, space: SearchSpace, goals: Sequence[Goal], budget: Budget, most_nodes: float
    ) -> None:
        self.space, self.goals, self.budget = space, goals, budget
        self._candidates = Candidates(space, budget)
        self._avoided: list[Plan] = []
        self._most_plans = _FEW_PLANS if math.isfinite(most_nodes) else math.inf
        self._held = _held(space, goals)
        self._fixer = Fixer(space, self._held, budget, most_nodes) if self._held else None

    @property
    def has_gaps(self) -> bool:
        return bool(self._fixer and self._fixer.has_gaps)

    def avoid(self, plan: Plan) -> None:
        self._avoided.append(plan)
        # The programme has no say in free values, so a fix may spare one of those instead.
        if self._fixer and all(each.kind != "value" for each in plan):
            self._fixer.avoid(plan)

    def cheapest(self, checked: bool = True, misses: int = 0) -> Answer:
        least, starts = 0, []
        if self._fixer:
            with self.budget.portion(1 / 3):
                found, doubt = self._fixer.cheapest(checked, misses)
            if not found and not doubt:
                return Answer(None)
            if found:
                least, starts = 0 if doubt else steps_of(found.plan), [found.plan]
        # A fix first, in case time runs out; then the proof that none is cheaper.
        with self.budget.portion(1 / 2):
            best, _ = self._search(self.goals, misses, _nearest_first, math.inf, starts)
        return self._search(self.goals, misses, _cheapest_first, least, best=best)

    def closest(self) -> Answer:
        doubts = []
        for misses in range(1, len(self.goals) + 1):
            with self.budget.portion(2 / 3):
                found, doubt = self.cheapest(misses=misses)
            doubts.append(doubt)
            if found:
                break
        return Answer(found, next(filter(None, doubts), ""))

    def plainly_clash(self, goals: Sequence[Goal], presolve: bool = True) -> bool:
        return bool(self._fixer and self._fixer.plainly_clash(self._held_of(goals), presolve))

    def any_fix(self, goals: Sequence[Goal], presolve: bool = True) -> Answer:
        starts = []
        if self._fixer and (held := self._held_of(goals)):
            found, doubt = self._fixer.any_fix(held, presolve)
            if len(held) == len(goals) or not (found or doubt):
                return Answer(found, doubt)
            # The search never takes an edit back, so it must start from few.
            starts = [(self._fixer.small_fix(held) or found).plan] if found else []
        with self.budget.portion(1 / 8):  # the nearest edits may all lead nowhere
            found, doubt = self._search(goals, 0, _nearest_first, math.inf, starts)
        if doubt and not found:
            found, doubt = self._search(goals, 0, _cheapest_first, math.inf)
        return Answer(found, "" if found else doubt)

    def _search(
        self,
        goals: Sequence[Goal],
        misses: int,
        order: Order,
        enough: float,
        starts: Sequence[Plan] = (),
        best: Found | None = None,
    ) -> Answer:
        """The cheapest fix, or the first that takes no more steps than are `enough`."""
        most = steps_of(best.plan) if best else math.inf
        doubtful = math.inf  # the steps of the cheapest plan that was too close to call
        seen: set[frozenset[object]] = set()
        waiting: list[tuple[tuple[object, ...], int, Plan, Standing]] = []
        numbers, plans = count(), [{}, *starts]
        try:
            while not (best and most <= enough):
                for plan in plans:
                    steps, key = steps_of(plan), frozenset(plan.items())
                    if steps >= most or key in seen or self._is_avoided(plan):
                        continue
                    if len(seen) >= self._most_plans:
                        raise Stopped("a search took too long")
                    seen.add(key)
                    standing = self._candidates.standing(plan, goals, misses)
                    if standing.found:
                        best, most = standing.found, steps
                    else:
                        doubtful = min(doubtful, steps) if standing.doubtful else doubtful
                        entry = order(steps, standing), next(numbers), plan, standing
                        heapq.heappush(waiting, entry)
                if not waiting:
                    break
                _, _, plan, standing = heapq.heappop(waiting)
                further = steps_of(plan) + 1 < most
                plans = [*self._candidates.moves.after(plan, standing.to_move)] if further else []
        except Stopped as stop:
            return Answer(best, str(stop))
        return Answer(best, _TOO_CLOSE if doubtful < most else "")

    def _held_of(self, goals: Sequence[Goal]) -> list[Goal]:
        names = {goal.name for goal in self._held}
        return [goal for goal in goals if goal.name in names]

    def _is_avoided(self, plan: Plan) -> bool:
        return any(avoided.keys() <= plan.keys() for avoided in self._avoided)


AnyFixer = Fixer | Searcher


def fixer_for(
    space: SearchSpace, goals: Sequence[Goal], budget: Budget, most_nodes: float = math.inf
) -> AnyFixer:
    """`most_nodes` is for each solve, and also keeps each search short."""
    kind = Fixer if space.design.classified and len(_held(space, goals)) == len(goals) else Searcher
    return kind(space, goals, budget, most_nodes)


def checked_fix(fixer: AnyFixer, goals: Sequence[Goal]) -> Answer:
    """Any fix; a programme's proof that there is none is made both with presolve and without."""
    answer = fixer.any_fix(goals)
    return answer if answer.found or answer.doubt else fixer.any_fix(goals, presolve=False)
