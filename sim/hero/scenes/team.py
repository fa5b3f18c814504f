"""One side of many trials, and the rules of what happens to it. Arrays are by fighter and trial.

What follows a segment 12 belongs to the second of that segment.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from sim.engine.arrays import Array, Bools, Ints, Whole
from sim.engine.standing import Standing
from sim.hero.character import HeroCharacter
from sim.hero.damage import BANDS, is_dead, is_down, is_dying, is_stunned, recovery_band
from sim.hero.rules import HeroRules
from sim.hero.scenes.clock import MINUTE, SEGMENTS, has_phase, segment_of

FighterPlaces: TypeAlias = Ints | slice  # in a team's arrays, flattened
# The floor changes no state, and keeps many hits at once from overflowing.
_STUN_KEPT = {it: (it(np.iinfo(it).min // 2), it(np.iinfo(it).max)) for it in (np.int16, np.int64)}


@dataclass
class Team:
    fighters: Sequence[HeroCharacter]
    stun: Array
    body: Array
    stunned: Bools
    up: Bools  # as of the latest `settle`
    fell: Array  # the second of its latest fall
    standing: Standing | None  # a lone fighter needs no list

    @classmethod
    def of(
        cls, fighters: Sequence[HeroCharacter], stun: Array, body: Array, fell: Array | int = 0
    ) -> "Team":
        up = ~is_down(stun, body, _column(fighters, "body"))
        fell = np.full_like(stun, fell)
        standing = Standing.of(up) if len(fighters) > 1 else None
        return cls(fighters, stun, body, np.zeros_like(up), up, fell, standing)

    @classmethod
    def unhurt(
        cls, fighters: Sequence[HeroCharacter], trials: int, kind: type = np.int16
    ) -> "Team":
        wide: Array = np.ones(trials, dtype=kind)
        stun, body = (_column(fighters, stat) * wide for stat in ("stun", "body"))
        return cls.of(fighters, stun, body)

    @classmethod
    def rested(cls, fighters: Sequence[HeroCharacter], body: Array, up: Bools) -> "Team":
        """For a mission's next fight. The fallen take no part in it, so they count as dead."""
        team = cls.unhurt(fighters, body.shape[1], body.dtype.type)
        return cls.of(fighters, team.stun, np.where(up, body, -team.body))

    @property
    def alone(self) -> bool:
        """Its one fighter's fall ends the fight, so the rules for the fallen can be skipped."""
        return len(self.fighters) == 1

    def only(self, trials: Ints) -> "Team":
        arrays: dict[str, Any] = {
            name: value.take(trials, axis=1, mode="wrap")
            for name, value in vars(self).items()
            if isinstance(value, np.ndarray)
        }
        return replace(self, **arrays, standing=self.standing and self.standing.only(trials))

    def aimed_at(
        self, points: Array | None, rng: np.random.Generator
    ) -> tuple[Array, FighterPlaces]:
        """In each trial, the fighter that an attack goes to, and its place."""
        if not self.standing:
            return np.zeros(self.up.size, dtype=np.uint8), slice(None)
        targets = self.standing.picked(points, rng)
        return targets, self.standing.places(targets, np.arange(len(targets)))

    def start_phase(self, rules: HeroRules, fighter: int) -> Bools:
        """Stop being Stunned, and say in which trials this fighter attacks."""
        attacking: Bools = self.up[fighter].copy()
        if rules.stunned_loses_phase:
            attacking &= ~self.stunned[fighter]
        self.stunned[fighter] = False
        return attacking

    def take(
        self, places: FighterPlaces, targets: Array | int, stun_taken: Whole, body_taken: Whole
    ) -> None:
        """One attacker's hits, at most one in a trial."""
        stun, body, stunned = self.stun.ravel(), self.body.ravel(), self.stunned.ravel()
        stun[places] = (stun[places] - stun_taken).clip(*_STUN_KEPT[stun.dtype.type])
        body[places] -= body_taken
        con = _column(self.fighters, "con").take(targets, mode="wrap")
        stunned[places] |= is_stunned(stun_taken, con)

    def settle(self, second: int) -> None:
        """Who is standing, now that STUN or BODY has changed."""
        up = ~is_down(self.stun, self.body, _column(self.fighters, "body"))
        self.stunned &= up
        np.maximum(self.fell, (self.up & ~up) * np.int16(second), out=self.fell)
        if self.standing:
            trials = np.flatnonzero((up != self.up).any(axis=0))
            self.standing.relist(trials, up.take(trials, axis=1))
        self.up = up

    def recover_in_phase(self, second: int) -> None:
        """The fallen, at the end of a segment; but not of the one in which they fell."""
        segment = segment_of(second)
        if acting := [n for n, it in enumerate(self.fighters) if has_phase(it.spd, segment)]:
            in_band = recovery_band(self.stun) == BANDS.index("phase")
            recovers = self.knocked_out() & in_band & (self.fell < second)
            for fighter in acting:
                self.recover(fighter, recovers[fighter], in_phase=True)
            self.settle(second)

    def may_recover(self, rules: HeroRules) -> Bools:
        """Those standing who get the recovery after a segment 12."""
        return self.up if rules.recover_while_stunned else self.up & ~self.stunned

    def fallen_may_recover(self, second: int) -> Bools:
        """After this segment 12. In the minute band, only after every fifth since the fall."""
        band, out_for = recovery_band(self.stun), second - self.fell
        fifth = (out_for + SEGMENTS) // MINUTE > out_for // MINUTE  # % is many times slower
        in_time = (band <= BANDS.index("turn")) | ((band == BANDS.index("minute")) & fifth)
        return np.asarray(self.knocked_out() & in_time)

    def recover_after_turn(self, recovers: Bools) -> None:
        for fighter, where in enumerate(recovers):
            self.recover(fighter, where)

    def recover(self, fighter: int, where: Bools, in_phase: bool = False) -> None:
        """`in_phase` changes only how a trace tells it."""
        who, stun = self.fighters[fighter], self.stun[fighter]
        stun += (who.stun - stun).clip(0, who.rec) * where

    def bleed(self, second: int) -> None:
        """After the recoveries that follow a segment 12."""
        self.body -= is_dying(self.body) & ~self.dead()
        self.settle(second)

    def dead(self) -> Bools:
        return is_dead(self.body, _column(self.fighters, "body"))

    def knocked_out(self) -> Bools:
        """And alive."""
        return ~(self.up | self.dead())


def _column(fighters: Sequence[HeroCharacter], stat: str) -> Array:
    return np.array([[getattr(each, stat)] for each in fighters], dtype=np.int16)
