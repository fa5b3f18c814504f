"""Goals that can't all hold: the fewest that conflict, the closest edit, and bounds to loosen."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from sim.balance.goals import Verdict, judge
from sim.balance.tuner.budget import Stopped, unfinished
from sim.balance.tuner.edits import edits_of
from sim.balance.tuner.offers import offers_for
from sim.balance.tuner.result import Closest, Loosening, Tuning
from sim.balance.tuner.search import AnyFixer, checked_fix, fixer_for
from sim.balance.tuner.search_space import Answer, steps_of
from sim.balance.tuner.unlock import looser_keep, unlocks
from sim.classified.section import KEEP
from sim.core.text import listing, quote
from sim.design.model import Design, Goal

Goals = Sequence[Goal]

_NO_ORDER = "No values that tuning may choose keep the order, whatever the goals."
_FINEST = 1e-10  # values closer than this are one; well above the noise that a goal allows
_ANY_NUMBER = 1e300
_WORTHWHILE = 3  # widths of a sampled figure's interval
_SIGNS = {"min": 1, "max": -1}  # the way that each tightens


def impossible(fixer: AnyFixer, before: Sequence[Verdict]) -> Tuning:
    # Failing goals go first: they are what the designer came about.
    ranked = sorted(zip(before, fixer.goals, strict=True), key=lambda pair: pair[0].passed)
    conflict, doubt = _narrow(fixer, [goal for _, goal in ranked])
    names = tuple(goal.name for goal in fixer.goals if goal in conflict)
    if doubt:
        among = f"the conflict was narrowed no further than {listing(map(quote, names))}"
        so = f"{among}, and neither the closest edit nor a bound to loosen was looked for"
        return Tuning("impossible", notes=(unfinished(doubt, so),))
    with fixer.budget.portion(1 / 3):
        keep = looser_keep(fixer.space, fixer.goals, fixer.budget)
    notes = [] if names or keep is not None else [_NO_ORDER]
    if keep is not None:
        kinds = listing(kind for kind in KEEP if kind in fixer.space.keep.difference(keep))
        notes.append(f"Only `keep` is in the way: without {kinds} in it, there is a fix.")
    with fixer.budget.portion(1 / 3):
        offers, note = offers_for(fixer.space.design, before, conflict, fixer.budget)
    notes.append(note)
    closest, note = _closest(fixer) if names else (None, "")
    notes.append(note)
    loosen: list[Loosening] = []
    if closest and len(closest.unmet) > 1 and not note:
        notes.append("No one bound can be loosened enough, since at least two goals must give way.")
    elif names:
        loosen, note = _loosenings(fixer, [goal for goal in fixer.goals if goal in conflict])
        notes.append(note)
    # With a way on in hand, don't keep the designer waiting on long searches for another.
    in_hand = any(each.after.passed and each.after.goal.question.sampled for each in offers)
    with fixer.budget.portion(1 / 4 if in_hand else 1):
        sentences, doubt = unlocks(fixer.space, conflict, fixer.goals, fixer.budget)
    if doubt:
        notes.append(unfinished(doubt, "not every way to resolve the conflict was tried"))
    elif not (sentences or offers) and keep is None:
        notes.append("Nothing that was unlocked or widened resolved it, so loosen a goal.")
    return Tuning(
        "impossible",
        conflict=names,
        unlock=tuple(sentences),
        notes=tuple(filter(None, notes)),
        closest=closest,
        loosen=tuple(loosen),
        offers=tuple(offers),
        looser_keep=keep,
    )


def _closest(fixer: AnyFixer) -> tuple[Closest | None, str]:
    with fixer.budget.portion(1 / 2):
        found, doubt = fixer.closest()
    if found is None:
        return None, doubt and unfinished(doubt, "the closest edit was not found")
    closest = Closest(steps_of(found.plan), edits_of(fixer.space, found), found.unmet, found.design)
    return closest, doubt and unfinished(doubt, "a closer or cheaper edit may exist")


def _loosenings(fixer: AnyFixer, conflict: Sequence[Goal]) -> tuple[list[Loosening], str]:
    bounds = [
        (g, bound) for g in conflict for bound in ("min", "max") if getattr(g, bound) is not None
    ]
    loosen, doubts = [], []
    with fixer.budget.portion(2 / 3):
        for goal, bound in bounds:
            to, (found, doubt) = _loosened(fixer, goal, bound)
            doubts.append(doubt)
            if found and to is not None:
                loosen.append(Loosening(goal.name, bound, to, steps_of(found.plan), goal))
    if doubt := next(filter(None, doubts), ""):
        so = "loosening another bound, or by less, may be enough, and may take fewer steps"
        return loosen, unfinished(doubt, so if loosen else "no bound to loosen was found")
    return loosen, "" if loosen else "Loosening any one bound by itself is not enough."


def _narrow(fixer: AnyFixer, goals: Goals) -> tuple[list[Goal], str]:
    """Goals that can't hold together, and a doubt unless they can with any one dropped.

    Goals that come first are preferred.
    """

    def clash(goals: Goals, presolve: bool = True) -> bool:
        found, doubt = fixer.any_fix(goals, presolve)
        if doubt:
            raise Stopped(doubt)
        return not found

    suspects = list(goals)
    try:
        # The quick test usually clears most goals, and leaves few for the full one.
        if fixer.plainly_clash(suspects):
            _shrink(suspects, fixer.plainly_clash)
        _shrink(suspects, clash)
        if not clash(suspects, presolve=False):  # presolve lost a fix on the way
            suspects = list(goals)
            _shrink(suspects, partial(clash, presolve=False))
    except Stopped as stop:
        return suspects, str(stop)
    return suspects, ""


def _shrink(suspects: list[Goal], clash: Callable[[Goals], bool]) -> None:
    """Drop goals in place, so that the list clashes whenever the work is stopped.

    Each round finds, by halving, the shortest run from the front that still clashes. Its last
    goal is needed, and goes to the front.
    """
    needed = 0
    while needed < len(suspects):
        if clash(suspects[:needed]):
            del suspects[needed:]
            return
        holds = needed
        while len(suspects) - holds > 1:
            middle = (holds + len(suspects)) // 2
            if clash(suspects[:middle]):
                del suspects[middle:]
            else:
                holds = middle
        suspects.insert(0, suspects.pop())
        needed += 1


def _with_bound(goal: Goal, bound: str, value: float | None) -> Goal:
    return replace(goal, min=value) if bound == "min" else replace(goal, max=value)


def _loosened(fixer: AnyFixer, goal: Goal, bound: str) -> tuple[float | None, Answer]:
    """The nearest value of a goal's "min" or "max" that allows a fix, and the cheapest fix."""

    def goals_with(value: float | None) -> list[Goal]:
        return [_with_bound(goal, bound, value) if it is goal else it for it in fixer.goals]

    def fix_with(value: float | None, sure: bool) -> Answer:
        return checked_fix(fixer, goals_with(value)) if sure else fixer.any_fix(goals_with(value))

    to, answer = _nearest(goal, bound, fix_with)
    if to is None or (answer.doubt and not goal.question.sampled):
        return to, answer
    found, doubt = fixer_for(fixer.space, goals_with(to), fixer.budget).cheapest(checked=False)
    return to, Answer(found or answer.found, answer.doubt or doubt)


def _nearest(
    goal: Goal, bound: str, fix_with: Callable[[float | None, bool], Answer]
) -> tuple[float | None, Answer]:
    """The value nearest to a bound that can't be met at which a fix exists, and that fix.

    `fix_with` finds any fix once the bound is moved, and is told whether "none" must be sure.
    Asking for a little better than the best so far ends the search; asking for half way, while
    that finds fixes, only keeps it short.
    """
    best, doubt = fix_with(None, True)
    if best is None:
        return None, Answer(None, doubt)
    too_far, halve = getattr(goal, bound), False
    while True:
        reached, better = _reached(best.design, goal, bound)
        halve = halve and _SIGNS[bound] * (too_far - reached) > 2 * abs(better - reached)
        wanted = (reached + too_far) / 2 if halve else better
        found, doubt = fix_with(wanted, not halve)
        if found:
            best = found
        elif doubt or not halve:
            return reached if math.isfinite(reached) else None, Answer(best, doubt)
        else:
            too_far = wanted
        halve = bool(found) and not goal.question.sampled


def _reached(design: Design, goal: Goal, bound: str) -> tuple[float, float]:
    """The tightest value of this bound that the design surely meets, and one that it doesn't."""
    alone, sign = _with_bound(goal, "max" if bound == "min" else "min", None), _SIGNS[bound]
    verdict = judge(design, alone)
    value = verdict.value
    if goal.question.sampled:
        # A smaller gain would take long runs to rule out, at every value on a plateau.
        gain = _WORTHWHILE * (verdict.high - verdict.low) or _FINEST
        return verdict.low if bound == "min" else verdict.high, value + sign * gain
    if math.isinf(value):
        return value, -sign * _ANY_NUMBER
    plain = round(value, 9) + 0.0  # without float noise
    if abs(plain - value) < _FINEST and judge(design, _with_bound(alone, bound, plain)).passed:
        value = plain
    return value, value + sign * _FINEST * max(abs(value), 1)
