"""What tuning found, as immutable records."""

from dataclasses import asdict, dataclass, field
from typing import Any

from sim.balance.comparison.edit_rows import edit_words
from sim.balance.goals import Verdict
from sim.balance.tuner.cell_change import CellChange
from sim.core.text import percent, printable
from sim.design.model import Design


@dataclass(frozen=True)
class Edit:
    """One row's rating, one weapon's DF, or one row's number of faces."""

    kind: str  # "rating", "df" or "range"
    name: str  # the location or the weapon
    table: str | None  # None for a range, which every table shares
    old: int
    new: int
    cells: tuple[CellChange, ...] = ()
    _rolls: str = field(default="", repr=False)  # where the name alone doesn't say enough

    def __str__(self) -> str:
        what = {"rating": f"{self.table} rating", "df": "DF", "range": "faces"}[self.kind]
        words = edit_words(self.name, what, self.old, self.new)
        return printable(f"{words} ({self._rolls})" if self._rolls else words)


@dataclass(frozen=True)
class SideEffect:
    """A change in the chance of one degree, where no failing goal asked for any."""

    cell: str
    degree: str
    old: float
    new: float

    def __str__(self) -> str:
        return f"{printable(self.cell)}: {self.degree} {percent(self.old)} → {percent(self.new)}"


@dataclass(frozen=True)
class Fix:
    steps: int
    edits: tuple[Edit, ...]
    side_effect: SideEffect | None


@dataclass(frozen=True)
class GoalChange:
    name: str
    before: Verdict
    after: Verdict | None  # None without a fix


@dataclass(frozen=True)
class Tuning:
    """The result of `sim.tune`.

    `status` is optimal, feasible (a fix, not proved the cheapest), impossible or undecided.
    `notes` holds every caveat, such as what was left unproved when time ran out.
    """

    status: str
    steps: int | None = None
    edits: tuple[Edit, ...] = ()
    alternatives: tuple[Fix, ...] = ()
    conflict: tuple[str, ...] = ()  # empty unless proved minimal
    unlock: tuple[str, ...] = ()
    design: Design | None = None
    goals: tuple[GoalChange, ...] = field(default=(), repr=False)
    side_effect: SideEffect | None = None
    notes: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """The result in plain JSON types."""
        return {
            "status": self.status,
            **_fix_dict(self),
            "alternatives": [_fix_dict(fix) for fix in self.alternatives],
            "conflict": list(self.conflict),
            "unlock": list(self.unlock),
            "goals": [_goal_dict(change) for change in self.goals],
            "notes": list(self.notes),
        }


def _fix_dict(fix: Fix | Tuning) -> dict[str, Any]:
    edits = [
        {key: getattr(edit, key) for key in ("kind", "name", "table", "old", "new")}
        | {"cells": [asdict(cell) for cell in edit.cells]}
        for edit in fix.edits
    ]
    effect = asdict(fix.side_effect) if fix.side_effect else None
    return {"steps": fix.steps, "edits": edits, "side_effect": effect}


def _goal_dict(change: GoalChange) -> dict[str, Any]:
    def judged(verdict: Verdict) -> dict[str, Any]:
        return {"passed": bool(verdict.passed), "value": verdict.value, "cell": verdict.cell}

    return {
        "goal": change.name,
        "min": change.before.goal.min,
        "max": change.before.goal.max,
        "before": judged(change.before),
        "after": judged(change.after) if change.after else None,
    }
