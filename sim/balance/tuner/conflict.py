"""Narrowing goals that can't all hold down to a minimal conflict."""

from collections.abc import Sequence

from sim.balance.tuner.fixes import Fixer
from sim.balance.tuner.targets import Target


def narrow(fixer: Fixer, targets: Sequence[Target]) -> tuple[list[Target], str]:
    """Goals that can't hold together, and a doubt unless they can with any one dropped.

    Each round finds, by halving, the shortest run from the front that still conflicts; its last
    goal is needed. So the conflict is drawn from the goals that come first.
    """
    needed: list[Target] = []
    rest = list(targets)
    while rest:
        holds, conflicts = -1, len(rest)  # lengths of runs, each taken with the needed goals
        while conflicts - holds > 1:
            # Most conflicts are small, so first ask whether this one is complete.
            size = 0 if holds < 0 else (holds + conflicts) // 2
            found, doubt = fixer.any_fix(needed + rest[:size])
            if doubt:
                return needed + rest[:conflicts], doubt
            holds, conflicts = (size, conflicts) if found else (holds, size)
        if not conflicts:
            break
        needed.append(rest[conflicts - 1])
        rest = rest[: conflicts - 1]
    return needed, ""
