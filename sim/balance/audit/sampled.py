"""How far a change of rule moves chances that can only be sampled."""

from typing import NamedTuple

import numpy as np

from sim.balance.audit.assumed import Shift
from sim.balance.comparison.shifts import DIGITS, points
from sim.engine.arrays import Floats

TRIALS = 20_000
# The 95% error of a difference between two sampled chances is 1 point at the most. The largest
# of several differences needs twice that before it is believed.
_NOISE = 0.02


class Move(NamedTuple):
    at: int  # its place among the chances, row by row
    was: float  # to a whole point
    now: float
    size: float


def largest_move(old: Floats, new: Floats) -> Move | None:
    """None if it may be noise."""
    at = int(np.argmax(np.abs(new - old).round(DIGITS)))
    was, now = round(float(old.flat[at]), 2), round(float(new.flat[at]), 2)
    size = round(abs(now - was), 2)
    return Move(at, was, now, size) if size > _NOISE else None


def moved(move: Move, among: str, chance: str, trials: str) -> Shift:
    words = (
        f"the largest shift{among} would be about {points(move.size)}: {chance} would go from "
        f"{move.was:.0%} to {move.now:.0%} {_precision(trials)}"
    )
    return Shift(words, move.size, move.size)


def unmoved(no_chance: str, trials: str) -> Shift:
    words = f"{no_chance} would move by more than about {points(_NOISE)} {_precision(trials)}"
    return Shift(words, 0, 0)


def _precision(trials: str) -> str:
    return f"(sampled from {TRIALS:,} {trials}, so good to about 1 point)"
