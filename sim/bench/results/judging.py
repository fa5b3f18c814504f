"""Goals, judged in the order in which their answers can be had, and told as sentences."""

from collections.abc import Sequence

from sim.balance.goal_words import bound_words, interval_words, state_words, value_words
from sim.balance.goals import TRIALS, Verdict, judge, measure_words
from sim.core.errors import InputError
from sim.core.text import left_to_right, listing
from sim.design.model import Design, Goal
from sim.engine import scenes
from sim.output.labels import axis_of

SAMPLES = (2_000, 20_000, scenes.TRIALS)  # trials, from the first rough figures to the last
Verdicts = dict[str, Verdict | str]  # by goal; text says why it can't be judged


def is_quick(goal: Goal) -> bool:
    return goal.asks == "sweep"


def stages(goals: Sequence[Goal]) -> list[tuple[list[Goal], tuple[int, ...]]]:
    """The goals to judge in turn, with their trials. The last are those of `check`."""
    quick, slow = [x for x in goals if is_quick(x)], [x for x in goals if not is_quick(x)]
    sampled = [goal for goal in slow if goal.question.sampled]
    later = [(slow, SAMPLES[:1]), (sampled, SAMPLES[1:2]), (sampled, TRIALS)]
    return [(quick, TRIALS), *(stage for stage in later if stage[0])]


def verdicts(design: Design, goals: Sequence[Goal], trials: tuple[int, ...] = TRIALS) -> Verdicts:
    found: Verdicts = {}
    for goal in goals:
        try:
            found[goal.name] = judge(design, goal, trials=trials)
        except InputError as error:
            found[goal.name] = str(error)
    return found


def standing(verdict: Verdict) -> str:
    """After "It": "fails, at 43%: club, Toughness 6."."""
    state = state_words(verdict) if verdict.certain else f"is {state_words(verdict)}"
    return f"{state}, at {value_words(verdict)}{interval_words(verdict)}: {verdict.cell}."


def sentence(goal: Goal) -> str:
    """As in "For club or knife, Toughness 3-6, the chance of a 0DI must be at most 10%"."""
    given, parts = dict(goal.axes), []
    for axis in (axis for axis in goal.question.axes if axis.name in given):
        values = given[axis.name] if isinstance(given[axis.name], tuple) else [given[axis.name]]
        parts.append(axis_of(axis.name).words.format(listing(values, "or")))
    measure = measure_words(goal)
    measure = measure[0].lower() + measure[1:] + ("," if "," in measure else "")
    start = f"For {', '.join(parts)}, the" if parts else "The"
    return left_to_right(f"{start} {measure} must be {bound_words(goal)}.")
