"""How much work tuning may do: by the clock, or by a count that is the same on every run."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from sim.core.listener import advance, time_limit

_SEARCH_LESS = "lock more locations, or narrow the goals' axes, the ratings or a DF's range"


class Stopped(Exception):
    """The work can't go on. The message says why, as a clause."""


class TooLarge(Stopped):
    def __init__(self, what: str, limit: int, fix: str = _SEARCH_LESS) -> None:
        super().__init__(f"the design is past the tuner's limit of {limit:,} {what} ({fix})")


def unfinished(doubt: str, so: str) -> str:
    """A note on what a doubt leaves open."""
    return f"{doubt[0].upper()}{doubt[1:]}, so {so}."


class Budget:
    def __init__(self, seconds: float = math.inf, nodes: float = math.inf) -> None:
        self.seconds, self.nodes = seconds, nodes
        self.is_stopped: Callable[[], bool] = lambda: False  # by the designer, which ends the time
        self._start, self._share = monotonic(), 0.0
        self._held_seconds = 0.0

    @property
    def has_clock(self) -> bool:
        return math.isfinite(self.seconds)

    @contextmanager
    def portion(self, share: float) -> Iterator[None]:
        """Allow only this share of what is left, so that later work still gets its turn."""
        seconds, nodes = (
            max(left, 0) * (1 - share) if math.isfinite(left) else 0
            for left in (self.seconds_left(), self.nodes)
        )
        self._held_seconds += seconds
        self.nodes -= nodes
        try:
            yield
        finally:
            self._held_seconds -= seconds
            self.nodes += nodes

    def seconds_left(self) -> float:
        """Also hears a cancel, and shows the share of the time that is used as progress."""
        used = monotonic() - self._start
        share = 1 if used >= self.seconds else used / self.seconds
        advance(share - self._share)
        self._share = share
        return -math.inf if self.is_stopped() else self.seconds - self._held_seconds - used

    def check(self) -> None:
        if self.seconds_left() <= 0 or self.nodes <= 0:
            raise Stopped(self.ran_out)

    def spend(self, nodes: float) -> None:
        self.check()
        self.nodes -= nodes

    @contextmanager
    def on_the_clock(self) -> Iterator[None]:
        """For the engine's work, which knows of no budget."""
        try:
            with time_limit(self.seconds_left()):
                yield
        except TimeoutError:
            raise Stopped(self.ran_out) from None

    @property
    def ran_out(self) -> str:
        if self.is_stopped():
            return "the search was stopped"
        if not self.has_clock:
            return "the work limit was reached"
        if self._held_seconds and monotonic() - self._start < self.seconds:
            return f"one part of the work used up its share of the {self.seconds:g} s time limit"
        return f"the time limit of {self.seconds:g} s ran out"
