"""What the two systems' findings on assumed rules have in common."""

from collections.abc import Iterable
from typing import NamedTuple

from sim.balance.audit.findings import Finding
from sim.balance.goals import Verdict, judge
from sim.core.text import listing
from sim.design.model import Design

_FLIP = 0.5  # the weight that a flipped goal adds


class Shift(NamedTuple):
    """The most that a change of rule does."""

    words: str  # follows "If ..., "
    size: float  # how far a chance moves; NaN if that can't be measured
    weight: float


def flips(before: Iterable[Verdict], changed: Design) -> list[Verdict]:
    """The new verdicts that differ from the old."""
    pairs = ((verdict, judge(changed, verdict.goal)) for verdict in before)
    return [new for old, new in pairs if old.passed != new.passed]


def assumption(
    design: Design, system: str, change: str, shift: Shift, flipped: list[Verdict]
) -> Finding:
    outcomes = [
        f"{listing(names, most=4)} would {verb}"
        for passed, verb in ((False, "fail"), (True, "pass"))
        if (names := [f'"{new.goal.name}"' for new in flipped if new.passed == passed])
    ]
    if outcomes:
        goals = f"; the goal{'s' * (len(flipped) > 1)} {', and '.join(outcomes)}"
    else:
        goals = "; no goal flips" * any(goal.system == system for goal in design.goals)
    sentence = f"If {change}, {shift.words}{goals}."
    weight = shift.weight + _FLIP * bool(flipped)
    return Finding("assumed rule", sentence, shift.size, weight, system)
