"""What a search for a fix gives back."""

from typing import NamedTuple

from sim.balance.goals import Verdict
from sim.balance.tuner.search_space import Plan
from sim.design.model import Design


class Found(NamedTuple):
    plan: Plan
    design: Design
    verdicts: list[Verdict]  # one for each goal asked about

    @property
    def unmet(self) -> tuple[str, ...]:
        return tuple(verdict.goal.name for verdict in self.verdicts if not verdict.passed)


class Answer(NamedTuple):
    found: Found | None
    doubt: str = ""  # why the fix, or that there is none, is not proved; "" if it is


def unfinished(doubt: str, so: str) -> str:
    """A note on what a doubt leaves open."""
    return f"{doubt[0].upper()}{doubt[1:]}, so {so}."
