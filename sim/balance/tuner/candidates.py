"""Judging the plans that a search tries: the cheap goals first, and none twice."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sim.balance.goals import TRIALS, Verdict, judge
from sim.balance.tuner.budget import Budget
from sim.balance.tuner.found import Found
from sim.balance.tuner.moves import Moves
from sim.balance.tuner.search_space import Parameter, Plan, SearchSpace
from sim.balance.tuner.side_effects import degree_chances
from sim.core.errors import InputError
from sim.design.model import Design, Goal

# Every plan is tried on these same dice. One that they don't rule out goes on to those of `check`.
_FIRST_TRIALS, _FIRST_SEED = (8_000, 50_000, 300_000), 1
# In the solver's nodes, for a budget without a clock.
_NODES_A_PLAN, _NODES_A_VERDICT, _NODES_A_RUN, _TRIALS_A_NODE = 0.05, 0.5, 5, 5_000


class Standing(NamedTuple):
    """How near a plan is to a fix."""

    distance: tuple[int, float]  # the tests that are left, then the goals' total shortfall
    to_move: frozenset[Parameter] = frozenset()  # any fix beyond this plan moves one of these
    found: Found | None = None
    doubtful: bool = False  # it fails only by goals that are too close to call


class Candidates:
    def __init__(self, space: SearchSpace, budget: Budget) -> None:
        self.space, self.budget, self.moves = space, budget, Moves(space)
        self._felt: dict[str, frozenset[Parameter]] = {}

    def felt_by(self, goal: Goal) -> frozenset[Parameter]:
        if goal.name not in self._felt:
            self._felt[goal.name] = self.moves.felt_by(goal)
        return self._felt[goal.name]

    def standing(self, plan: Plan, goals: Sequence[Goal], misses: int) -> Standing:
        self.budget.spend(_NODES_A_PLAN)
        try:
            return self._standing(plan, self.space.apply(plan), goals, misses)
        except InputError:  # values that don't agree, or at which the formula has none
            return Standing((5, 0), self.moves.parameters)

    def _standing(self, plan: Plan, design: Design, goals: Sequence[Goal], misses: int) -> Standing:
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
            return Standing((2, 0), self.moves.parameters)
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
        return Standing((0, 0), found=Found(plan, design, verdicts))

    def _will_do(self, verdict: Verdict) -> bool:
        """Whether to take a pass that is too close to call, since no fix could be surer."""
        goal = verdict.goal
        if not verdict.passed:
            return False
        unedited = self._verdict({}, self.space.design, goal)
        at_an_end = verdict.value in (verdict.low, verdict.high)  # such as no draw ever seen
        return at_an_end or (unedited.passed and not unedited.certain)

    def _short(self, tests_left: int, failed: Sequence[Verdict], misses: int) -> Standing:
        # Of any `misses` + 1 of them, a fix must mend one.
        fewest = sorted((self.felt_by(it.goal) for it in failed), key=len)[: misses + 1]
        return Standing((tests_left, sum(map(_shortfall, failed))), frozenset().union(*fewest))

    def _verdict(self, plan: Plan, design: Design, goal: Goal, first_dice: bool = False) -> Verdict:
        felt = frozenset(pair for pair in plan.items() if pair[0] in self.felt_by(goal))
        key = goal.name, goal.min, goal.max, felt, first_dice
        if key not in self.space.verdicts:
            self.budget.spend(_NODES_A_VERDICT)
            grid = goal.grid(design)
            trials, seed = (_FIRST_TRIALS, _FIRST_SEED) if first_dice else (TRIALS, 0)
            with self.budget.on_the_clock():
                self.space.verdicts[key] = judge(
                    design, goal, grid, self._paid(trials, grid.size), seed
                )
        return self.space.verdicts[key]

    def _paid(self, trials: Iterable[int], cells: int) -> Iterator[int]:
        for each in trials:
            self.budget.nodes -= cells * (_NODES_A_RUN + each / _TRIALS_A_NODE)
            yield each


def _shortfall(verdict: Verdict) -> float:
    """How far it is out of bounds: 1 at most, and for a chance about its points."""
    goal, value = verdict.goal, verdict.value
    bound = goal.min if goal.min is not None and value < goal.min else goal.max
    gap = abs(value - bound) / max(abs(bound), 1) if bound is not None else 0
    return gap / (1 + gap) if math.isfinite(gap) else 1
