"""What tuning found, as immutable records."""

from dataclasses import asdict, dataclass, field
from typing import Any

from sim.balance.comparison.edit_rows import edit_words
from sim.balance.goal_words import precisely, typed_bound, value_words
from sim.balance.goals import Verdict
from sim.balance.tuner.taste import Blemish
from sim.core.text import count, percent, printable, quote
from sim.design.model import Design, Goal
from sim.tables.sheet import Source


@dataclass(frozen=True)
class CellChange:
    """What to type in one cell of the designer's own sheet."""

    tab: str | None
    address: str
    value: str


@dataclass(frozen=True)
class FormulaCell:
    """A formula that a fix bears on. It has no `value`, since nothing is to be typed over it."""

    tab: str | None
    address: str
    formula: str
    # "changes" or "stays" if the design reads the cell; else "depends" or "may depend".
    role: str
    comes_to: str | None = None  # what it must give, if the design reads it


@dataclass(frozen=True)
class Edit:
    """One row's rating, one weapon's DF, one row's number of faces, or one free value."""

    kind: str  # "rating", "df", "range" or "value"
    name: str  # the location, the weapon or the path
    table: str | None  # None for a range, which every table shares, and for a value
    old: int
    new: int
    cells: tuple[CellChange, ...] = ()
    _rolls: str = field(default="", repr=False)  # where the name alone doesn't say enough
    formulas: tuple[FormulaCell, ...] = ()  # that it bears on; none is among its `cells`
    # The sheet that has its cells. A value of "all" may be both there and in the design file.
    _source: Source | None = field(default=None, compare=False, repr=False)
    _in_design_too: bool = field(default=False, compare=False, repr=False)

    def __str__(self) -> str:
        what = {"rating": f"{self.table} rating", "df": "DF", "range": "faces"}.get(self.kind, "")
        words = edit_words(self.name, what, self.old, self.new)
        return printable(f"{words} ({self._rolls})" if self._rolls else words)


@dataclass(frozen=True)
class SideEffect:
    """A change in the chance of one degree or effect, where no failing goal asked for any."""

    cell: str
    degree: str  # or the effect's name
    old: float
    new: float

    def __str__(self) -> str:
        return printable(f"{self.cell}: {self.degree} {percent(self.old)} → {percent(self.new)}")


@dataclass(frozen=True)
class Fix:
    steps: int
    edits: tuple[Edit, ...]
    side_effect: SideEffect | None
    blemishes: tuple[Blemish, ...] = ()
    design: Design | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Closest:
    """Where there is no fix: the cheapest of the edits that meet the most goals."""

    steps: int
    edits: tuple[Edit, ...]
    unmet: tuple[str, ...]
    design: Design
    searched_for: bool = True  # or it is only the nearest of the edits that were tried as fixes


@dataclass(frozen=True)
class Loosening:
    """A move of one goal's bound, after which a fix of `steps` steps exists."""

    goal: str
    bound: str  # "min" or "max"
    to: float
    steps: int
    _as_written: Goal = field(repr=False)

    def __str__(self) -> str:
        goal, verb = self._as_written, "Lower" if self.bound == "min" else "Raise"
        old, new = (
            precisely(goal, getattr(goal, self.bound)),
            typed_bound(goal, self.bound, self.to),
        )
        edit = (
            f"can be met in {count(self.steps, 'step')}" if self.steps else "is met, with no edit"
        )
        move = f"{verb} the {self.bound} of {quote(self.goal)} from {old} to {new}"
        return f"{move}: then every goal {edit}."


@dataclass(frozen=True)
class Offer:
    """A value to free, which was seen to move a goal toward its bound."""

    name: str  # its path
    system: str
    range: str  # to free it over
    old: int
    new: int  # the best that was tried
    before: Verdict = field(repr=False)
    after: Verdict = field(repr=False)

    def __str__(self) -> str:
        goal, after = quote(self.before.goal.name), value_words(self.after)
        seen = f"meets {goal}, at {after}"
        if not self.after.passed:
            seen = f"takes {goal} from {value_words(self.before)} to {after}, which isn't enough"
        return printable(f"{self.name}, over {self.range}: {self.old} → {self.new} {seen}.")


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
    blemishes: tuple[Blemish, ...] = ()
    tidy: Fix | None = None  # the cheapest fix with no blemish, if this one has any
    closest: Closest | None = None
    loosen: tuple[Loosening, ...] = ()
    offers: tuple[Offer, ...] = ()  # for each goal that is left unmet, the best first
    looser_keep: tuple[str, ...] | None = None  # one that allows a fix, if only `keep` forbids it
    untuned: tuple[str, ...] = ()  # HERO goals that fail, which `status` leaves out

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
            "tidy": _fix_dict(self.tidy) if self.tidy else None,
            "closest": _closest_dict(self.closest) if self.closest else None,
            "loosen": [
                {key: getattr(each, key) for key in ("goal", "bound", "to", "steps")}
                for each in self.loosen
            ],
            "offers": [
                {key: getattr(each, key) for key in ("name", "range", "old", "new")}
                | {"goal": each.before.goal.name, "met": each.after.passed}
                for each in self.offers
            ],
            "looser_keep": None if self.looser_keep is None else list(self.looser_keep),
            "untuned": list(self.untuned),
        }


def _edit_dicts(fix: Fix | Closest | Tuning) -> list[dict[str, Any]]:
    return [
        {key: getattr(edit, key) for key in ("kind", "name", "table", "old", "new")}
        | {"cells": [asdict(cell) for cell in edit.cells]}
        | {"formulas": [asdict(cell) for cell in edit.formulas]}
        for edit in fix.edits
    ]


def _fix_dict(fix: Fix | Tuning) -> dict[str, Any]:
    return {
        "steps": fix.steps,
        "edits": _edit_dicts(fix),
        "side_effect": asdict(fix.side_effect) if fix.side_effect else None,
        "blemishes": [asdict(blemish) for blemish in fix.blemishes],
    }


def _closest_dict(closest: Closest) -> dict[str, Any]:
    return {"steps": closest.steps, "edits": _edit_dicts(closest), "unmet": list(closest.unmet)}


def _goal_dict(change: GoalChange) -> dict[str, Any]:
    def judged(verdict: Verdict) -> dict[str, Any]:
        keys = ("passed", "value", "cell", "low", "high", "certain")
        return {key: getattr(verdict, key) for key in keys}

    return {
        "goal": change.name,
        "min": change.before.goal.min,
        "max": change.before.goal.max,
        "before": judged(change.before),
        "after": judged(change.after) if change.after else None,
        "metric": change.before.goal.metric,
    }
