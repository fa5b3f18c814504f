"""One side of many trials, and what happens to it. Arrays are by fighter and trial."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sim.engine.arrays import Array, Bools, Ints
from sim.engine.standing import Standing
from sim.hero.character import Character
from sim.hero.damage import HOPELESS, is_dead, is_dying, is_knocked_out, is_stunned
from sim.hero.duels.recovery import recovers_after_turn, recovers_in_phase, regained
from sim.hero.duels.speed import has_phase
from sim.hero.rules import HeroRules


class Hits(NamedTuple):
    """One attacker's, at most one in a trial."""

    trials: Ints
    targets: Ints
    stun: Array
    body: Array


@dataclass
class Team:
    fighters: Sequence[Character]
    stun: Array
    body: Array
    stunned: Bools
    up: Bools
    just_fell: Bools  # in this segment
    turn_ends: Array  # since its latest fall
    standing: Standing

    @classmethod
    def fresh(cls, fighters: Sequence[Character], body: Array, up: Bools) -> "Team":
        """Those who are not `up` take no part."""
        stun = np.where(up, _column(fighters, "stun"), HOPELESS).astype(body.dtype)
        stunned, just_fell = np.zeros((2, *up.shape), dtype=np.bool_)
        turn_ends = np.zeros(up.shape, dtype=np.uint8)
        return cls(fighters, stun, body, stunned, up, just_fell, turn_ends, Standing.of(up))

    @classmethod
    def unhurt(cls, fighters: Sequence[Character], trials: int, kind: type = np.int16) -> "Team":
        body: Array = _column(fighters, "body").astype(kind).repeat(trials, axis=1)
        return cls.fresh(fighters, body, np.ones(body.shape, dtype=np.bool_))

    def only(self, trials: Ints) -> "Team":
        arrays = {k: v.take(trials, axis=1) for k, v in vars(self).items() if hasattr(v, "take")}
        return replace(self, **arrays, standing=self.standing.only(trials))

    def start_phase(self, rules: HeroRules, fighter: int) -> Bools:
        """Stop being Stunned, and say in which trials this fighter attacks."""
        attacking: Bools = self.up[fighter].copy()
        if rules.stunned_loses_phase:
            attacking &= ~self.stunned[fighter]
        self.stunned[fighter] = False
        return attacking

    def take(self, hits: Hits) -> None:
        at = hits.targets * self.up.shape[1] + hits.trials
        stun, body = (each.take(at, mode="wrap") for each in (self.stun, self.body))
        stun -= hits.stun
        body -= hits.body
        # The floor changes no state, and keeps many hits at once from overflowing.
        self.stun.ravel()[at] = np.maximum(stun, np.iinfo(stun.dtype).min // 2)
        self.body.ravel()[at] = body
        con = _column(self.fighters, "con").take(hits.targets, mode="wrap")
        self.stunned.ravel()[at.compress(is_stunned(hits.stun, con))] = True

    def settle(self) -> None:
        """Who is standing, now that STUN or BODY has changed."""
        up = ~(is_knocked_out(self.stun) | self._dead())
        changed = up != self.up
        if len(trials := np.flatnonzero(changed.any(axis=0))):
            self.just_fell |= changed & self.up
            self.turn_ends *= ~changed
            self.stunned &= up
            self.up = up
            self.standing.relist(trials, up.take(trials, axis=1))

    def end_segment(self, segment: int) -> None:
        acting = [n for n, it in enumerate(self.fighters) if has_phase(it.spd, segment)]
        for fighter in acting:
            who, stun = self.fighters[fighter], self.stun[fighter]
            recovers = recovers_in_phase(stun) & ~self.just_fell[fighter]
            stun += regained(who, stun) * (recovers & ~is_dead(self.body[fighter], who.body))
        self.just_fell[:] = False
        if acting:
            self.settle()

    def end_turn(self, rules: HeroRules) -> None:
        """What follows a segment 12: recovery, and then bleeding."""
        self.turn_ends += 1
        may_recover = self.up if rules.recover_while_stunned else self.up & ~self.stunned
        alive = ~self._dead()
        recovers = may_recover | (alive & recovers_after_turn(self.stun, self.turn_ends))
        for who, stun, gains in zip(self.fighters, self.stun, recovers, strict=True):
            stun += regained(who, stun) * gains
        self.body -= is_dying(self.body) & alive
        self.settle()
        self.just_fell[:] = False

    def _dead(self) -> Bools:
        return is_dead(self.body, _column(self.fighters, "body"))


def _column(fighters: Sequence[Character], stat: str) -> Array:
    return np.array([[getattr(each, stat)] for each in fighters], dtype=np.int16)
