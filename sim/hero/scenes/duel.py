"""A duel: a scene of one against one, and then what becomes of the loser, left alone."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from sim.engine import scenes
from sim.engine.arrays import Bools, Floats, Ints
from sim.engine.scenes import WINNERS, Trials, winners
from sim.hero.character import HeroCharacter
from sim.hero.damage import HOPELESS, is_dying, is_knocked_out
from sim.hero.scenes.clock import MINUTE, SEGMENTS, TIME_LIMIT, segment_of
from sim.hero.scenes.loop import Mission
from sim.hero.scenes.team import Team
from sim.hero.strikes import Setting

# A column about the loser. A draw has 0, which is outside its span and so isn't counted.
_NO, _YES = 1, 2
_START = 2  # the first second that is a segment 1
_SEGMENT_OF = np.array([segment_of(second) for second in range(TIME_LIMIT + 1)], dtype=np.int32)
LOSER_FIGURES = (
    scenes.figure(
        "p_loser_dying", "loser dying", "Chance that the loser is dying or dead", "dying", _YES
    ),
    scenes.figure(
        "p_loser_out_a_minute",
        "loser out a minute",
        "Chance that the loser is out for a minute",
        "out",
        _YES,
    ),
)


class Duel(Mission):
    def __init__(self, setting: Setting, a: HeroCharacter, b: HeroCharacter) -> None:
        super().__init__(setting, (a,), ((b,),))

    @property
    def spans(self) -> Mapping[str, range]:
        return {
            "winner": range(len(WINNERS)),
            "seconds": range(1, TIME_LIMIT + 1),
            "dying": range(_NO, _YES + 1),
            "out": range(_NO, _YES + 1),
        }

    def trials(self, bits: np.random.BitGenerator, count: int) -> Trials:
        """The shortest first."""
        (b,) = self.fights
        ends = self.fight(Team.unhurt(self.a, count), b, bits, np.arange(count))
        segments = _SEGMENT_OF.take(ends.seconds, mode="wrap")
        dying, out = np.zeros((2, count), dtype=np.uint8)
        for side, who in enumerate(self.a + b):
            lost, stun, body = ends.up[1 - side] & ~ends.up[side], ends.stun[side], ends.body[side]
            dying += lost * (_NO + is_dying(body).astype(np.uint8))
            out += lost * (_NO + is_out_a_minute(who, stun, body, segments).astype(np.uint8))
        return {"winner": winners(*ends.up), "seconds": ends.seconds, "dying": dying, "out": out}


def leave_alone(loser: Team, second: int) -> None:
    """For this second. Once it has woken, it only bleeds."""
    loser.recover_in_phase(second)
    if segment_of(second) == SEGMENTS:
        loser.recover_after_turn(loser.fallen_may_recover(second))
        loser.bleed(second)


def may_wake(loser: Team) -> Bools:
    """By itself, and if it lives that long."""
    return loser.knocked_out() & (loser.stun > HOPELESS) & (loser.fighters[0].rec > 0)


def _fallen(who: HeroCharacter, stun: Ints, body: Ints, segment: Ints | int) -> Team:
    """A trial for each. Nothing happens to one before its fall, which is in the first full Turn."""
    rows = np.array(np.broadcast_arrays(stun, body, segment + _START - 1)).reshape(3, 1, -1)
    return Team.of((who,), *rows)


def seconds_to_wake(who: HeroCharacter, stun: Ints, body: Ints, segment: Ints | int) -> Floats:
    """From a knockout in this segment until the loser wakes; inf if it never does."""
    loser, second = _fallen(who, stun, body, segment), _START
    fell, times = loser.fell.copy(), np.where(loser.up, 0, np.inf)
    while (waking := may_wake(loser)).any():
        leave_alone(loser, second)
        woke = waking & ~is_knocked_out(loser.stun)
        times[woke] = second - fell[woke]
        second += 1
    return times.reshape(np.broadcast(stun, body, segment).shape)


@lru_cache(maxsize=256)
def _out_a_minute(who: HeroCharacter) -> Bools:
    """By segment, STUN from HOPELESS to 1, and BODY from dead to 1."""
    ranges = range(1, SEGMENTS + 1), range(HOPELESS, 2), range(-who.body, 2)
    segment, stun, body = np.meshgrid(*(np.array(it, np.int16) for it in ranges), indexing="ij")
    loser, down = _fallen(who, stun, body, segment), []
    for second in range(_START, _START + MINUTE + SEGMENTS):
        leave_alone(loser, second)
        if second >= _START + MINUTE:
            down.append(~loser.up.reshape(stun.shape)[segment_of(second) - 1])
    return np.array(down)


def is_out_a_minute(who: HeroCharacter, stun: Ints, body: Ints, segment: Ints | int) -> Bools:
    """Unconscious or dead 60 seconds later. A loser can wake, and still bleed to death by then."""
    table = _out_a_minute(who)
    _, stuns, bodies = table.shape
    stun, body = stun.clip(HOPELESS, 1) - HOPELESS, body.clip(-who.body, 1) + who.body
    places: Ints = (segment - 1) * (stuns * bodies) + (stun * bodies + body)
    return table.take(places, mode="wrap")
