"""A tuning, told in plain text."""

from collections.abc import Iterable

from sim.balance.goal_words import bound_words, interval_words, value_words
from sim.balance.goals import measure_words
from sim.balance.tuner.result import Closest, Fix, GoalChange, Tuning
from sim.core.text import count, listing, printable, quote


def tuning_lines(tuning: Tuning) -> list[str]:
    """The status, then the fix and its alternatives, or the conflict and what to unlock."""
    sections = [[*_headline(tuning), *_indented(map(str, tuning.edits))]]
    if tuning.edits:
        sections[0] += _drawbacks(tuning)
    if tidy := tuning.tidy:
        heading = f"A tidy fix, with no blemish, takes {count(tidy.steps, 'step')}:"
        advice = "  With --keep all, tune -o DIR writes this one."
        sections.append([heading, *_indented(map(str, tidy.edits)), *_drawbacks(tidy), advice])
    if tuning.conflict:
        sections.append([_conflict_heading(tuning), *_indented(map(printable, tuning.conflict))])
    if closest := tuning.closest:
        sections.append([closest_words(closest), *_indented(map(str, closest.edits))])
        if closest.edits:
            sections[-1].append("  With --closest, tune -o DIR writes this edit.")
    if tuning.loosen:
        sections.append(["What you could loosen:", *_indented(map(str, tuning.loosen))])
    if tuning.unlock:
        sections.append(["What you could unlock:", *_indented(tuning.unlock)])
    sections.append(list(tuning.notes))
    if tuning.goals:
        heading = "Goals, before → after:" if tuning.edits else "Goals:"
        lines = (line for goal in tuning.goals for line in _goal(goal, bool(tuning.edits)))
        sections.append([heading, *_indented(lines)])
    for number, fix in enumerate(tuning.alternatives, start=1):
        heading = f"Alternative {number}, in {count(fix.steps, 'step')}:"
        sections.append([heading, *_indented(map(str, fix.edits)), *_drawbacks(fix)])
    return [line for section in sections if section for line in ("", *section)][1:]


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _headline(tuning: Tuning) -> list[str]:
    if tuning.steps == 0:
        hero = any(change.before.goal.system == "hero" for change in tuning.goals)
        met = f"Optimal: every {'' if hero else 'Classified '}goal is already met, in 0 steps."
        return [met] if tuning.goals else []
    steps = count(tuning.steps or 0, "step")
    words = {
        "optimal": f"Optimal: the cheapest fix takes {steps}.",
        "feasible": f"Feasible: this fix takes {steps}, and is not proved to be the cheapest.",
        "impossible": "Impossible: no edit that tuning may make meets every goal and rule.",
        "undecided": "Undecided: no fix was found, and none was ruled out.",
    }
    return [words[tuning.status]]


def _conflict_heading(tuning: Tuning) -> str:
    if len(tuning.conflict) == 1:
        return "This goal can't be met, even on its own:"
    return "These goals can't hold together, though they can with any one dropped:"


def closest_words(closest: Closest) -> str:
    if not closest.edits:
        return "No edit meets more goals than the design does now."
    unmet = listing(map(quote, closest.unmet), most=50)
    return f"The closest edit takes {count(closest.steps, 'step')}, and misses only {unmet}:"


def side_effect_words(fix: Fix | Tuning) -> str:
    """Side effects are looked for in one Classified hit, so a free value may well have others."""
    unknown = any(edit.kind == "value" for edit in fix.edits)
    return str(fix.side_effect or ("not measured" if unknown else "none"))


def _drawbacks(fix: Fix | Tuning) -> list[str]:
    blemishes = (f"Blemish ({blemish.kind}): {blemish}" for blemish in fix.blemishes)
    return _indented([f"Largest side effect: {side_effect_words(fix)}", *blemishes])


def _goal(change: GoalChange, edited: bool) -> list[str]:
    verdicts = [change.before, change.after] if change.after and edited else [change.before]
    values = " → ".join(
        value_words(v) + interval_words(v) + ("" if v.passed else " (fails)") for v in verdicts
    )
    goal = change.before.goal
    words = f"  {measure_words(goal)}: {values}; wanted {bound_words(goal)}"
    return [printable(change.name), printable(words)]
