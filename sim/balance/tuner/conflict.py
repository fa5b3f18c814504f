"""Narrowing goals that can't all hold down to a minimal conflict."""

from collections.abc import Callable, Sequence
from functools import partial

from sim.balance.tuner.budget import Stopped
from sim.balance.tuner.search import AnyFixer
from sim.design.model import Goal

Goals = Sequence[Goal]


def narrow(fixer: AnyFixer, goals: Goals) -> tuple[list[Goal], str]:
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
