"""A killing attack's STUN multiplier, as a design gives it: a number, or one die with pips."""

import re
from functools import cache

import numpy as np

from sim.core import limits
from sim.core.errors import InputError
from sim.core.text import fold, quote
from sim.core.values import times, typed
from sim.engine.arrays import Ints, Whole
from sim.hero.locations import PARTS, multiplier_value, read_multiplier

NO_CAP = "none"
_DIE = re.compile(r"1?d(\d{1,3})([+-]\d{1,3})?")
_MOST_SIDES = 20


def read_stun_multiplier(value: object) -> str | int | float:
    text = typed(value).lower().replace(" ", "") if isinstance(value, str) else ""
    if found := _DIE.fullmatch(re.sub(r"^(½|1/2)d6", "d3", text)):
        sides, pips = int(found[1]), int(found[2] or 0)
        if 2 <= sides <= _MOST_SIDES:
            return f"1d{sides}{pips:+}" if pips else f"1d{sides}"
    try:
        return multiplier_value(read_multiplier(value))
    except InputError:
        raise InputError(
            f"expected a number from 0 to 100, or one die of 2 to {_MOST_SIDES} sides with pips, "
            f"such as 1d6-1 or 1d3, not {quote(value)}"
        ) from None


def read_cap(value: object) -> int | str:
    if isinstance(value, str) and fold(value) == NO_CAP:
        return NO_CAP
    try:
        return times(value)
    except InputError:
        raise InputError(
            f'expected a whole number up to {limits.STAT:,} or "{NO_CAP}", not {quote(value)}'
        ) from None


@cache
def face_values(stun_multiplier: str | int | float) -> tuple[int, ...]:
    """In PARTS, for each face of the die that is rolled: a d6, if one will do."""
    if not (found := _DIE.fullmatch(str(stun_multiplier))):
        return (read_multiplier(stun_multiplier),) * 6
    sides, pips = int(found[1]), int(found[2] or 0)
    faces = sides if 6 % sides else 6
    return tuple((face * sides // faces + 1 + pips) * PARTS for face in range(faces))


def multiplied(amount: Whole, parts: Whole, whole: int = PARTS) -> Ints:
    """To the nearest, and a half favours the target."""
    return np.asarray((2 * amount * parts + whole - 1) // (2 * whole))
