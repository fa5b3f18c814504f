"""The rules of a duel, applied to many duels at once.

Who acts when doesn't depend on the dice, so all the duels of one pairing keep step.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sim.engine.arrays import Bools, Ints
from sim.hero.character import Character
from sim.hero.damage import is_down, is_dying, is_stunned
from sim.hero.duels.recovery import regained
from sim.hero.duels.speed import SEGMENTS, TIME_LIMIT, order_of_action, segment_of
from sim.hero.rules import HeroRules

SIDES = (0, 1)


class Damage(NamedTuple):
    """What got through the defenses in each duel: 0 where nothing hit."""

    stun: Ints
    body: Ints


class Loop(ABC):
    """Each state is a pair of arrays: one for each side, with an entry for each duel.

    A subclass rolls the attacks, and is told how the duels end.
    """

    def __init__(
        self,
        rules: HeroRules,
        fighters: tuple[Character, Character],
        duels: int,
        kind: type[np.int16 | np.int64],
    ) -> None:
        self.rules, self.fighters = rules, fighters
        self.stun: list[Ints] = [np.full(duels, each.stun, dtype=kind) for each in fighters]
        self.body: list[Ints] = [np.full(duels, each.body, dtype=kind) for each in fighters]
        self.stunned: list[Bools] = [np.zeros(duels, dtype=bool) for _ in fighters]
        # A finished duel is played on until it is dropped, but its state is never read again.
        self.going: Bools = np.ones(duels, dtype=bool)
        self.left = duels
        self.second = 0

    @abstractmethod
    def attack(self, side: int, attacking: Bools | None) -> Damage:
        """Roll this side's attack in the duels where it is attacking (None: in all of them)."""

    @abstractmethod
    def lose(self, side: int, lost: Bools) -> None:
        """This side has just gone down in these duels, and the other hasn't."""

    @abstractmethod
    def draw(self, drawn: Bools) -> None:
        """These duels have just ended with no winner."""

    def fight(self) -> None:
        orders = [order_of_action(self.fighters, segment) for segment in range(1, SEGMENTS + 1)]
        for second in range(1, TIME_LIMIT + 1):
            self.second, segment = second, segment_of(second)
            for sides in orders[segment - 1]:
                self.act(sides)
                if not self.left:
                    return
            if segment == SEGMENTS:
                self.end_turn()
                if not self.left:
                    return
        self.draw(self.going)

    def act(self, sides: list[int]) -> None:
        """The Phases of the sides that act at once."""
        attacking = [self.start_phase(side) for side in sides]
        damages = [self.attack(*each) for each in zip(sides, attacking, strict=True)]
        for side, damage in zip(sides, damages, strict=True):
            self.take(1 - side, damage)
        self.settle(1 - side for side in sides)

    def end_turn(self) -> None:
        for side in SIDES:
            self.recover(side)
        for side in SIDES:
            self.bleed(side)
        self.settle(SIDES)

    def start_phase(self, side: int) -> Bools | None:
        """Stop being Stunned, and say in which duels this side attacks (None: in all of them)."""
        attacking = ~self.stunned[side] if self.rules.stunned_loses_phase else None
        self.stunned[side].fill(False)
        return attacking

    def take(self, side: int, taken: Damage) -> None:
        self.stun[side] -= taken.stun
        self.body[side] -= taken.body
        self.stunned[side] |= is_stunned(taken.stun, self.fighters[side].con)

    def recover(self, side: int) -> None:
        fighter, stun = self.fighters[side], self.stun[side]
        gain = regained(fighter, stun)
        if not self.rules.recover_while_stunned:
            gain *= ~self.stunned[side]
        stun += gain

    def bleed(self, side: int) -> None:
        self.body[side] -= is_dying(self.body[side])

    def settle(self, hurt: Iterable[int]) -> None:
        """End the duels in which one of the sides that may have been hurt is down."""
        down = {
            side: self.going & is_down(self.stun[side], self.body[side], self.fighters[side].body)
            for side in hurt
        }
        if len(down) == len(SIDES) and (both := down[0] & down[1]).any():
            self.draw(both)
            self.going ^= both
            down = {side: lost ^ both for side, lost in down.items()}
        for side, lost in down.items():
            if lost.any():
                self.lose(side, lost)
                self.going ^= lost
        self.left = int(np.count_nonzero(self.going))
        if 0 < 2 * self.left <= len(self.going):
            self.drop_finished()

    def drop_finished(self) -> None:
        kept = np.flatnonzero(self.going)
        self.stun = [each.take(kept, mode="wrap") for each in self.stun]
        self.body = [each.take(kept, mode="wrap") for each in self.body]
        self.stunned = [each.take(kept, mode="wrap") for each in self.stunned]
        self.going = np.ones(len(kept), dtype=bool)
