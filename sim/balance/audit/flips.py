"""The goals that a change to the design would flip."""

from collections.abc import Iterable

from sim.balance.goals import Verdict, judge
from sim.core.text import listing
from sim.design.model import Design


def flips(before: Iterable[Verdict], changed: Design) -> list[Verdict]:
    """The new verdicts that differ from the old, where neither is too close to call."""
    pairs = ((verdict, judge(changed, verdict.goal)) for verdict in before if verdict.certain)
    return [new for old, new in pairs if new.certain and old.passed != new.passed]


def flip_words(design: Design, system: str, flipped: list[Verdict]) -> str:
    """To end a sentence with. Empty if the system has no goals."""
    if not flipped:
        return "; no goal flips" if any(goal.system == system for goal in design.goals) else ""
    outcomes = [
        f"{listing(names, most=4)} would {verb}"
        for passed, verb in ((False, "fail"), (True, "pass"))
        if (names := [f'"{new.goal.name}"' for new in flipped if new.passed == passed])
    ]
    return f"; the {'goal' if len(flipped) == 1 else 'goals'} {', and '.join(outcomes)}"
