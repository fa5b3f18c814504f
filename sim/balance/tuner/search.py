"""Searching for fixes, for goals and values that the integer programme can't hold."""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from sim.balance.goals import TRIALS, Verdict, judge, lenient_bounds
from sim.balance.tuner.budget import Budget, Stopped
from sim.balance.tuner.fixes import Fixer
from sim.balance.tuner.goal_cells import in_programme
from sim.balance.tuner.search_space import Answer, Found, Parameter, Plan, SearchSpace, steps_of
from sim.balance.tuner.side_effects import degree_chances
from sim.core.errors import InputError
from sim.design.model import Design, Goal

# Every plan is tried on these same dice. One that they don't rule out goes on to those of `check`.
_FIRST_TRIALS, _FIRST_SEED = (8_000, 50_000, 300_000), 1
# In the solver's nodes, for a budget without a clock.
_NODES_A_PLAN, _NODES_A_VERDICT, _NODES_A_RUN, _TRIALS_A_NODE = 0.05, 0.5, 5, 5_000
_FEW_PLANS = 500  # where a search must leave time for others
_TOO_CLOSE = "some edits were too close to call"
_TOO_MANY = "there are too many smaller edits to try them all within the time limit"
_FAR = 3  # steps; each one more multiplies the plans that a proof must try


class Nearness(NamedTuple):
    """How near a plan is to a fix."""

    distance: tuple[int, float]  # the tests that are left, then the goals' total shortfall
    to_move: frozenset[Parameter] = frozenset()  # any fix beyond this plan moves one of these
    found: Found | None = None
    doubtful: bool = False  # it fails only by goals that are too close to call
    failed: Sequence[Verdict] = ()  # perhaps not all, since the dearer goals wait for the cheap


class Candidates:
    """Judges the plans that a search tries: the cheap goals first, and none twice."""

    def __init__(self, space: SearchSpace, budget: Budget) -> None:
        self.space, self.budget = space, budget
        self._felt: dict[str, frozenset[Parameter]] = {}

    def _felt_by(self, goal: Goal) -> frozenset[Parameter]:
        if goal.name not in self._felt:
            self._felt[goal.name] = self.space.felt_by(goal)
        return self._felt[goal.name]

    def nearness(self, plan: Plan, goals: Sequence[Goal], misses: int) -> Nearness:
        self.budget.spend(_NODES_A_PLAN)
        try:
            return self._nearness(plan, self.space.apply(plan), goals, misses)
        except InputError:  # values that don't agree, or at which the formula has none
            return Nearness((5, 0), self.space.parameters)

    def _nearness(self, plan: Plan, design: Design, goals: Sequence[Goal], misses: int) -> Nearness:
        def missed(some: Sequence[Goal], first_dice: bool = False) -> list[Verdict]:
            verdicts = (self._verdict(plan, design, goal, first_dice) for goal in some)
            return [it for it in verdicts if not it.passed and it.certain]

        sampled = [goal for goal in goals if goal.question.sampled]
        failed = missed([goal for goal in goals if goal.asks == "sweep"])
        if len(failed) > misses:
            return self._short(4, failed, misses)
        failed += missed([goal for goal in goals if goal.asks == "survive"])
        if len(failed) > misses:
            return self._short(3, failed, misses)
        if not self.space.allows(design):
            return Nearness((2, 0), self.space.parameters)
        failed += missed(sampled, first_dice=True)
        if len(failed) > misses:
            return self._short(1, failed, misses)
        if design.classified:
            degree_chances(design)  # no fix may leave a weapon without a value
        verdicts = [self._verdict(plan, design, goal) for goal in goals]
        failed = [it for it in verdicts if not it.passed and it.certain]
        unsure = [it for it in verdicts if not it.certain and not self._will_do(it)]
        if len(failed) > misses:
            return self._short(1, failed, misses)
        if len(failed) + len(unsure) > misses:
            # Any of them may be what a further move settles.
            return self._short(1, failed + unsure, len(goals))._replace(doubtful=True)
        return Nearness((0, 0), found=Found(plan, design, verdicts))

    def _will_do(self, verdict: Verdict) -> bool:
        """Whether to take a pass that is too close to call, since no fix could be surer."""
        goal = verdict.goal
        if not verdict.passed:
            return False
        unedited = self._verdict({}, self.space.design, goal)
        at_an_end = verdict.value in (verdict.low, verdict.high)  # such as no draw ever seen
        return at_an_end or (unedited.passed and not unedited.certain)

    def _short(self, tests_left: int, failed: Sequence[Verdict], misses: int) -> Nearness:
        # Of any `misses` + 1 of them, a fix must mend one.
        fewest = sorted((self._felt_by(it.goal) for it in failed), key=len)[: misses + 1]
        distance = tests_left, sum(map(shortfall, failed))
        return Nearness(distance, frozenset().union(*fewest), failed=failed)

    def unmet(self, plan: Plan, goals: Sequence[Goal]) -> list[Verdict]:
        """All that it doesn't surely meet, on the first dice."""
        design = self.space.apply(plan)
        verdicts = (self._verdict(plan, design, goal, goal.question.sampled) for goal in goals)
        return [it for it in verdicts if not (it.passed and (it.certain or self._will_do(it)))]

    def along(
        self, value: Parameter, start: Plan, goals: Sequence[Goal]
    ) -> Iterator[tuple[Plan, Nearness]]:
        """A few plans that move one free value: each end of its range, and then by halving.

        This proves nothing, since a figure need not rise or fall with a value.
        """
        misses, shifts = _misses(self.unmet(start, goals)), self.space.shifts(value)
        for side in ([x for x in shifts if x > 0], [x for x in reversed(shifts) if x < 0]):
            too_near, far_enough, place = -1, len(side), len(side) - 1
            while too_near < place:
                plan = start | {value: side[place]}
                yield plan, (nearness := self.nearness(plan, goals, 0))
                if nearness.failed and (nearness.doubtful or _misses(nearness.failed) <= misses):
                    too_near = place
                else:  # a fix, or past one: it misses a bound that it used to meet
                    far_enough = place
                place = (too_near + far_enough) // 2

    def _verdict(self, plan: Plan, design: Design, goal: Goal, first_dice: bool = False) -> Verdict:
        felt = frozenset(pair for pair in plan.items() if pair[0] in self._felt_by(goal))
        key = goal.name, goal.min, goal.max, felt, first_dice
        # What was far from one bound, when that is loosened, needs no new dice to miss another.
        earlier = self.space.verdicts.get((goal.name, felt)) if first_dice else None
        if earlier and key not in self.space.verdicts:
            least, most = lenient_bounds(goal)
            if earlier.high < least or earlier.low > most:
                return replace(earlier, goal=goal, passed=False, certain=True)
        if key not in self.space.verdicts:
            self.budget.spend(_NODES_A_VERDICT)
            grid = goal.grid(design)
            trials, seed = (_FIRST_TRIALS, _FIRST_SEED) if first_dice else (TRIALS, 0)
            with self.budget.on_the_clock():
                self.space.verdicts[key] = judge(
                    design, goal, grid, self._paid(trials, grid.size), seed
                )
            self.space.verdicts[goal.name, felt] = self.space.verdicts[key]
        return self.space.verdicts[key]

    def _paid(self, trials: Iterable[int], cells: int) -> Iterator[int]:
        for each in trials:
            self.budget.nodes -= cells * (_NODES_A_RUN + each / _TRIALS_A_NODE)
            yield each


def _misses(verdicts: Iterable[Verdict]) -> set[tuple[str, bool]]:
    """Each goal, and whether it is under its least."""
    return {(it.goal.name, it.goal.min is not None and it.low < it.goal.min) for it in verdicts}


def shortfall(verdict: Verdict) -> float:
    """How far it is out of bounds: 1 at most, and for a chance about its points."""
    goal, value = verdict.goal, verdict.value
    bound = goal.min if goal.min is not None and value < goal.min else goal.max
    gap = abs(value - bound) / max(abs(bound), 1) if bound is not None else 0
    return gap / (1 + gap) if math.isfinite(gap) else 1


Order = Callable[[int, Nearness], tuple[object, ...]]  # which plan to go on from, by steps


def _nearest_first(steps: int, nearness: Nearness) -> tuple[object, ...]:
    return nearness.distance, steps


def _cheapest_first(steps: int, nearness: Nearness) -> tuple[object, ...]:
    return steps, nearness.distance


class Searcher:
    """Answers what a Fixer does. The programme still bounds and starts each search.

    A plan that fails a goal is taken further only by moves that the goal can feel. Every fix lies
    at the end of such moves, so a search that runs out of them has ruled out all the rest.
    """

    def __init__(
        self,
        space: SearchSpace,
        goals: Sequence[Goal],
        budget: Budget,
        most_nodes: float,
        fixer: Fixer | None,  # of the goals that the programme can hold
    ) -> None:
        self.space, self.goals, self.budget = space, goals, budget
        self._candidates = Candidates(space, budget)
        self._avoided: list[Plan] = []
        self._most_plans = _FEW_PLANS if math.isfinite(most_nodes) else math.inf
        self._fixer = fixer
        self.simple: Found | None = None  # a fix that halving found
        self.nearest: Found | None = None  # of those tried; its verdicts are only those it misses
        self._least_distance: tuple[tuple[int, float], int] = (5, 0), 0
        self.if_stuck: Callable[[], object] = lambda: None  # called while there is still time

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
        best = self.simple = None if misses else self._by_one_value(starts[0] if starts else {})
        enough = max(steps_of(best.plan) - 1, least) if best else math.inf
        with self.budget.portion(1 / 6 if best else 1 / 2):
            best, doubt = self._search(self.goals, misses, _nearest_first, enough, starts, best)
        if doubt and not (best or misses or self._avoided):
            self.if_stuck()
        return self._search(self.goals, misses, _cheapest_first, least, best=best)

    def better_than(self, best: Found | None) -> Answer:
        """With no help from the programme."""
        return self._search(self.goals, 0, _nearest_first, 0, best=best)

    def _by_one_value(self, start: Plan) -> Found | None:
        """The cheapest fix that halving finds, of those that add one free value to `start`."""
        fixes = []
        with self.budget.portion(1 / 2), suppress(Stopped, InputError):
            failing = self._candidates.unmet(start, self.goals) if self.space.design.free else ()
            for value in sorted({x for it in failing for x in self.space.values_felt_by(it.goal)}):
                if not self._is_avoided(start | {value: 1}):
                    for plan, nearness in self._candidates.along(value, start, self.goals):
                        fixes += [nearness.found] if nearness.found else []
                        self._note_if_nearest(plan, nearness)
        return min(fixes, key=lambda fix: steps_of(fix.plan), default=None)

    def _note_if_nearest(self, plan: Plan, nearness: Nearness) -> None:
        distance = nearness.distance, steps_of(plan)
        if nearness.failed and distance < self._least_distance and self.budget.has_clock:
            with suppress(InputError):
                if self.space.allows(design := self.space.apply(plan)):
                    unmet = [*self._candidates.unmet(plan, self.goals), *nearness.failed]
                    self.nearest, self._least_distance = Found(plan, design, unmet), distance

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
        starts += [self.nearest.plan] if self.nearest else []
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
        waiting: list[tuple[tuple[object, ...], int, Plan, Nearness]] = []
        numbers, plans = count(), [{}, *starts]
        # Whoever frees a value wants its answer, and not to wait on a proof that can't be finished.
        is_a_proof = best and order is _cheapest_first
        may_give_up = is_a_proof and self.space.design.free and self.budget.has_clock
        seconds_at_first, taken_further = self.budget.seconds_left(), 0
        try:
            while not (best and most <= enough):
                for plan in plans:
                    steps, key = steps_of(plan), frozenset(plan.items())
                    if steps >= most or key in seen or self._is_avoided(plan):
                        continue
                    if len(seen) >= self._most_plans:
                        raise Stopped("a search took too long")
                    seen.add(key)
                    nearness = self._candidates.nearness(plan, goals, misses)
                    if goals is self.goals and not misses and not best:
                        self._note_if_nearest(plan, nearness)
                    if nearness.found:
                        best, most = nearness.found, steps
                    else:
                        doubtful = min(doubtful, steps) if nearness.doubtful else doubtful
                        entry = order(steps, nearness), next(numbers), plan, nearness
                        heapq.heappush(waiting, entry)
                if not waiting:
                    break
                _, _, plan, nearness = heapq.heappop(waiting)
                if may_give_up and taken_further and steps_of(plan) + _FAR < most:
                    left = self.budget.seconds_left()
                    if 0 < left < len(waiting) * (seconds_at_first - left) / taken_further:
                        raise Stopped(_TOO_MANY)
                taken_further += 1
                further = steps_of(plan) + 1 < most
                plans = [*self.space.plans_after(plan, nearness.to_move)] if further else []
        except Stopped as stop:
            return Answer(best, str(stop))
        return Answer(best, _TOO_CLOSE if doubtful < most else "")

    def _held_of(self, goals: Sequence[Goal]) -> list[Goal]:
        names = {goal.name for goal in self._fixer.goals} if self._fixer else ()
        return [goal for goal in goals if goal.name in names]

    def _is_avoided(self, plan: Plan) -> bool:
        return any(avoided.keys() <= plan.keys() for avoided in self._avoided)


AnyFixer = Fixer | Searcher


def fixer_for(
    space: SearchSpace, goals: Sequence[Goal], budget: Budget, most_nodes: float = math.inf
) -> AnyFixer:
    """`most_nodes` is for each solve, and also keeps each search short."""
    # The programme can't see what a free value does to a goal.
    held = [goal for goal in goals if in_programme(goal) and not space.values_felt_by(goal)]
    if space.design.classified and len(held) == len(goals):
        return Fixer(space, goals, budget, most_nodes)
    fixer = Fixer(space, held, budget, most_nodes) if held else None
    return Searcher(space, goals, budget, most_nodes, fixer)


def checked_fix(fixer: AnyFixer, goals: Sequence[Goal]) -> Answer:
    """Any fix; a programme's proof that there is none is made both with presolve and without."""
    answer = fixer.any_fix(goals)
    return answer if answer.found or answer.doubt else fixer.any_fix(goals, presolve=False)
