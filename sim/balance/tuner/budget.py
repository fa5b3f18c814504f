"""How much work tuning may do: by the clock, or by a count that is the same on every run."""

import math
from collections.abc import Callable
from time import monotonic

TICKS = 100


class Stopped(Exception):
    """The work can't go on. The message says why, as a clause."""


class TooLarge(Stopped):
    def __init__(self, what: str, limit: int) -> None:
        super().__init__(
            f"the design is past the tuner's limit of {limit:,} {what} (lock locations, or narrow "
            "the goals' axes, the allowed ratings or a df_range)"
        )


class Budget:
    def __init__(self, seconds: float = math.inf, nodes: float = math.inf) -> None:
        self.seconds, self.nodes = seconds, nodes
        self.advance: Callable[[int], None] = lambda ticks: None
        self._start, self._ticks = monotonic(), 0

    def seconds_left(self) -> float:
        """Also moves the progress bar, which shows the share of the time that is used."""
        used = monotonic() - self._start
        ticks = TICKS if used >= self.seconds else int(TICKS * used / self.seconds)
        self.advance(ticks - self._ticks)
        self._ticks = ticks
        return self.seconds - used

    def check(self) -> None:
        if self.seconds_left() <= 0 or self.nodes <= 0:
            raise Stopped(self.ran_out)

    @property
    def ran_out(self) -> str:
        if math.isinf(self.seconds):
            return "the work limit was reached"
        return f"the time limit of {self.seconds:g} s ran out"
