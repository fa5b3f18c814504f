"""What a change adds to side a's chance of winning. A draw is no win.

A changed fight has the dice of the unchanged one, trial for trial. So a gain is the share of trials
that the change turns into wins, less the share that it turns away, and only those add to its error.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sim.core.listener import progress, step
from sim.engine.arrays import Bools
from sim.engine.estimates import Estimate, sampled_mean, wilson
from sim.engine.sampling import Sampling
from sim.engine.scenes import wins_job
from sim.searches.matchup import Build, Matchup
from sim.searches.playing import played

DICE = "worth"  # of every gain, so that two can be compared
ERROR = 0.01  # that a gain is measured to, unless its trials are given
_FIRST = 10_000  # trials, which do for most gains; starting a second batch costs about as much
_MOST = 1 << 15  # in a batch, which must be one block


class Tally(NamedTuple):
    trials: int = 0
    wins: int = 0
    gained: int = 0  # trials won only with the change
    lost: int = 0  # and only without it

    def adding(self, wins: Bools, before: Bools) -> "Tally":
        """Each trial's result, with the change and without."""
        seen = [len(wins), *(int(it.sum()) for it in (wins, wins > before, wins < before))]
        return Tally(*(old + new for old, new in zip(self, seen, strict=True)))

    @property
    def p_win(self) -> Estimate:
        return wilson(np.asarray(self.wins / self.trials), self.trials)

    @property
    def gain(self) -> Estimate:
        mean = np.asarray((self.gained - self.lost) / self.trials)
        # One more of each keeps the interval honest where few trials differ (Bonett and Price).
        variance = (self.gained + self.lost + 2) / self.trials - mean**2
        return sampled_mean(mean, variance, self.trials, -1, 1)

    @property
    def error(self) -> float:
        gain = self.gain
        return float(max(gain.high - gain.value, gain.value - gain.low))


def measure(
    matchup: Matchup, builds: Iterable[Build], sampling: Sampling, trials: int | None, dice: str
) -> dict[Build, Tally]:
    """Those that the game allows, and the unchanged fight as (). Each is played `trials` times.

    With None, each is played until its error is within ERROR. That looks at the spread and never
    at the gain, so stopping favours no answer.
    """
    tallies = dict.fromkeys([(), *builds], Tally())
    going, done, wanted = list(tallies)[1:], 0, trials or _FIRST
    with progress("Playing", wanted, timed=bool(trials)):
        while done < wanted:
            size, batch = min(wanted - done, _MOST), f"{dice} after {done}"
            plays = ((it, play) for it in going if (play := matchup.play(it)))
            with step(size):
                before = matchup.wins_unchanged(sampling, batch, size)
                for build, wins in [((), before), *played(plays, wins_job, sampling, batch, size)]:
                    tallies[build] = tallies[build].adding(wins, before)
            done, going = done + size, [it for it in going if tallies[it].trials]
            if not trials:
                going = [it for it in going if tallies[it].error > ERROR]
                wanted = max((_trials_needed(tallies[it]) for it in going), default=done)
    return {build: tally for build, tally in tallies.items() if tally.trials}


def _trials_needed(tally: Tally) -> int:
    """With some to spare, so that one more batch will nearly always do."""
    return math.ceil(1.1 * tally.trials * (tally.error / ERROR) ** 2)
