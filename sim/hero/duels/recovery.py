"""The loser, left alone: when it wakes, and when it bleeds to death.

Time is counted in whole segments from the one in which it fell. What happens after a segment 12
belongs to that segment, so a loser can wake after 0 seconds.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

from sim.engine.arrays import Bools, Floats, Ints, Whole
from sim.hero.character import Character
from sim.hero.damage import (
    BANDS,
    HOPELESS,
    is_dead,
    is_dying,
    is_knocked_out,
    recovery_band,
    turns_to_death,
)
from sim.hero.duels.speed import SEGMENTS, has_phase

MINUTE = 60


class Recovery(NamedTuple):
    seconds: int
    in_phase: bool  # or else after segment 12
    stun: int  # after it


def regained(character: Character, stun_left: Ints) -> Ints:
    """By one recovery."""
    return (character.stun - stun_left).clip(0, character.rec)


def recovers_in_phase(stun_left: Whole) -> Bools:
    in_band = recovery_band(stun_left) == BANDS.index("phase")
    return np.asarray(is_knocked_out(stun_left) & in_band)


def recovers_after_turn(stun_left: Whole, turn_ends: Whole) -> Bools:
    """Of the knocked out. `turn_ends` counts the segment 12s since the fall, with this one."""
    band, a_minute = recovery_band(stun_left), turn_ends % (MINUTE // SEGMENTS) == 0
    in_time = (band <= BANDS.index("turn")) | ((band == BANDS.index("minute")) & a_minute)
    return np.asarray(is_knocked_out(stun_left) & in_time)


# For one loser at a time, which asks the same few things over and over.
_in_phase = lru_cache(maxsize=128)(recovers_in_phase)
_after_turn = lru_cache(maxsize=1024)(recovers_after_turn)


def recoveries(rec: int, spd: int, stun: int, fell_in: int) -> Iterator[Recovery]:
    """Each recovery until the loser wakes, if it lives that long. Empty if it never would."""
    turn_ends = 0
    for seconds in count():
        if not rec or not HOPELESS < stun <= 0:
            return
        segment = (fell_in + seconds - 1) % SEGMENTS + 1
        if seconds and _in_phase(stun) and has_phase(spd, segment):
            stun += rec
            yield Recovery(seconds, True, stun)
        if segment == SEGMENTS:
            turn_ends += 1
            if _after_turn(stun, turn_ends):
                stun += rec
                yield Recovery(seconds, False, stun)


@lru_cache(maxsize=256)
def _waking_times(rec: int, spd: int) -> Floats:
    """Leaving bleeding aside: a row for each segment, a column for each STUN, HOPELESS to 1."""
    times = np.full((SEGMENTS, 2 - HOPELESS), np.inf)
    times[:, -1] = 0
    for row, column in np.ndindex(times.shape):
        for recovery in recoveries(rec, spd, HOPELESS + column, row + 1):
            times[row, column] = recovery.seconds
    times.flags.writeable = False
    return times


def seconds_to_bleed(points: Whole, fell_in: Whole) -> Whole:
    """When a dying loser has lost this much more BODY."""
    return SEGMENTS * points - fell_in


def seconds_to_wake(
    character: Character, stun_left: Ints, body_left: Ints, segment: Ints | int
) -> Floats:
    """From a knockout in this segment until the loser wakes; inf if it never does."""
    stun, body, fell_in = (np.asarray(x, dtype=np.int64) for x in (stun_left, body_left, segment))
    times = _waking_times(character.rec, character.spd)
    wakes = times[fell_in - 1, stun.clip(HOPELESS, 1) - HOPELESS]
    dies = seconds_to_bleed(turns_to_death(body, character.body), fell_in)
    # The recovery after segment 12 comes before the bleeding.
    dies_first = is_dead(body, character.body) | (is_dying(body) & (dies < wakes))
    return np.where(dies_first, np.inf, wakes)


@lru_cache(maxsize=256)
def _least_to_be_up(character: Character, fell_in: int) -> tuple[int, int]:
    """The least STUN left to be awake a minute later, and the least BODY left to be alive."""
    awake = _waking_times(character.rec, character.spd)[fell_in - 1] <= MINUTE
    body = np.arange(-character.body, 2)
    dies = seconds_to_bleed(turns_to_death(body, character.body), fell_in)
    alive = ~is_dying(body) | (dies > MINUTE)
    return HOPELESS + int(awake.argmax()), int(body[alive.argmax()])


def is_out_a_minute(character: Character, stun_left: Ints, body_left: Ints, segment: int) -> Bools:
    """Unconscious or dead 60 seconds later. A loser can wake, and still bleed to death by then."""
    least_stun, least_body = _least_to_be_up(character, segment)
    return (stun_left < least_stun) | (body_left < least_body)
