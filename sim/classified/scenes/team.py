"""One side in many trials of a fight. Arrays are by fighter and trial."""

from dataclasses import dataclass

import numpy as np

from sim.classified.scenes.lookups import SideLookups, Wounds
from sim.engine.arrays import Array, Bools, Ints
from sim.engine.standing import Standing


@dataclass
class Team:
    """Turns are those of both sides, counted from the fight's start."""

    lookups: SideLookups
    names: tuple[str, ...]
    reserve: Array
    condition: Array
    standing: Standing
    # These two have no rows on a side that can take no such injury.
    acts_from: Array  # the turn after the last that it loses
    falls_at: Array  # the turn at whose end it goes down

    @classmethod
    def of(
        cls, side: SideLookups, names: tuple[str, ...], reserve: Array, condition: Array
    ) -> "Team":
        """At the start of a fight."""
        standing, injuries = Standing.of((side.conditions.skill > 0).take(condition)), side.injuries
        acts_from, falls_at = (
            np.full((len(names) if np.ptp(turns) else 0, reserve.shape[1]), turns[0])
            for turns in (injuries.acts_from[0], injuries.falls_at[0])
        )
        return cls(side, names, reserve, condition, standing, acts_from, falls_at)

    @classmethod
    def fresh(cls, side: SideLookups, names: tuple[str, ...], trials: int) -> "Team":
        reserve, condition = (
            np.array([[each.fresh[name]] for name in names], each.rested.dtype).repeat(trials, 1)
            for each in (side.reserves, side.conditions)
        )
        return cls.of(side, names, reserve, condition)

    def only(self, trials: Ints) -> "Team":
        arrays = self.reserve, self.condition, self.acts_from, self.falls_at
        reserve, condition, *turns = (each.take(trials, axis=1, mode="wrap") for each in arrays)
        standing = self.standing.only(trials)
        return Team(self.lookups, self.names, reserve, condition, standing, *turns)

    def take_hits(self, at: Ints, wounds: Wounds, kinds: Array) -> Array:
        """Gives each one's injury."""
        entry = (kinds + self.reserve.take(at, mode="wrap")).astype(np.intp)
        self.reserve.ravel()[at] = wounds.reserve.take(entry, mode="wrap")
        injury = wounds.injury.take(entry, mode="wrap")
        condition = self.condition.take(at, mode="wrap")
        self.condition.ravel()[at] = self.lookups.conditions.after(condition, injury)
        return injury

    def set_turns(self, at: Ints, injury: Array, turn: int) -> None:
        """For those who took these injuries in this turn."""
        injuries = self.lookups.injuries
        for own, by_injury, pick in (
            (self.acts_from, injuries.acts_from, np.maximum),
            (self.falls_at, injuries.falls_at, np.minimum),
        ):
            if len(own):
                new = by_injury[turn].take(injury, mode="wrap")
                own.ravel()[at] = pick(own.take(at, mode="wrap"), new)

    def fall(self, falling: Bools) -> None:
        """By fighter and trial. Some may be down already."""
        if falling.any():
            trials, at = np.flatnonzero(falling.any(axis=0)), np.flatnonzero(falling)
            side = self.lookups
            self.condition.ravel()[at] = side.conditions.fallen.take(self.condition.take(at))
            up = (side.conditions.skill > 0).take(self.condition.take(trials, axis=1))
            self.standing.relist(trials, up)
