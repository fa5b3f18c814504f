"""Goals, judged in the order in which their answers can be had, and told as sentences."""

from sim.balance.goal_words import bound_words
from sim.balance.goals import TRIALS, Verdict, judge, measure_words
from sim.bench.results.views import SAMPLES
from sim.core.errors import InputError
from sim.core.text import listing
from sim.design.model import Design, Goal
from sim.output.labels import axis_of

Verdicts = dict[str, Verdict | str]  # by goal; text says why it can't be judged
# The last is how `check` judges.
STAGES = (SAMPLES[:1], SAMPLES[1:2], TRIALS)


def is_quick(goal: Goal) -> bool:
    return goal.asks == "sweep"


def quick_verdicts(design: Design) -> Verdicts:
    return {goal.name: one_verdict(design, goal) for goal in design.goals if is_quick(goal)}


def slow_verdicts(design: Design, trials: tuple[int, ...]) -> Verdicts:
    """Survival is exact, so it is judged at the first stage only."""
    goals = (x for x in design.goals if x.question.sampled or trials == STAGES[0])
    return {goal.name: one_verdict(design, goal, trials) for goal in goals if not is_quick(goal)}


def one_verdict(design: Design, goal: Goal, trials: tuple[int, ...] = TRIALS) -> Verdict | str:
    try:
        return judge(design, goal, trials=trials)
    except InputError as error:
        return str(error)


def sentence(goal: Goal) -> str:
    """As in "For club or knife, Toughness 3-6, the chance of a 0DI must be at most 10%"."""
    given, parts = dict(goal.axes), []
    for axis in (axis for axis in goal.question.axes if axis.name in given):
        values = given[axis.name] if isinstance(given[axis.name], tuple) else [given[axis.name]]
        parts.append(axis_of(axis.name).words.format(listing(values, "or")))
    measure = measure_words(goal)
    measure = measure[0].lower() + measure[1:] + ("," if "," in measure else "")
    start = f"For {', '.join(parts)}, the" if parts else "The"
    return f"{start} {measure} must be {bound_words(goal)}."
