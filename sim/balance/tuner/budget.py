"""How much work tuning may do: by the clock, or by a count that is the same on every run."""

import math
from time import monotonic

from sim.core.listener import advance

_SEARCH_LESS = "add to `lock_locations`, or narrow the goals' axes, `ratings` or a `df_range`"


class Stopped(Exception):
    """The work can't go on. The message says why, as a clause."""


class TooLarge(Stopped):
    def __init__(self, what: str, limit: int, fix: str = _SEARCH_LESS) -> None:
        super().__init__(f"the design is past the tuner's limit of {limit:,} {what} ({fix})")


class Budget:
    def __init__(self, seconds: float = math.inf, nodes: float = math.inf) -> None:
        self.seconds, self.nodes = seconds, nodes
        self._start, self._share = monotonic(), 0.0

    def seconds_left(self) -> float:
        """Also hears a cancel, and shows the share of the time that is used as progress."""
        used = monotonic() - self._start
        share = 1 if used >= self.seconds else used / self.seconds
        advance(share - self._share)
        self._share = share
        return self.seconds - used

    def check(self) -> None:
        if self.seconds_left() <= 0 or self.nodes <= 0:
            raise Stopped(self.ran_out)

    @property
    def ran_out(self) -> str:
        if math.isinf(self.seconds):
            return "the work limit was reached"
        return f"the time limit of {self.seconds:g} s ran out"
