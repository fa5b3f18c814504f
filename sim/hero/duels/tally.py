"""Fighting a block of duels, and the figures that their tally gives."""

from dataclasses import astuple, dataclass

import numpy as np

from sim.engine.arrays import Array, Bools, Ints
from sim.engine.estimates import Estimate, sampled_mean, wilson
from sim.hero.character import Character
from sim.hero.damage import is_dying
from sim.hero.duels.loop import SIDES, Damage, Loop
from sim.hero.duels.recovery import is_out_a_minute
from sim.hero.duels.speed import TIME_LIMIT, segment_of
from sim.hero.duels.strikes import Strikes
from sim.hero.rules import HeroRules

FIGURES = ("p_win_a", "p_win_b", "p_draw", "mean_seconds", "p_loser_dying", "p_loser_out_a_minute")


@dataclass
class _Tally:
    wins_a: int = 0
    wins_b: int = 0
    draws: int = 0
    seconds: int = 0
    seconds_squared: int = 0
    losers_dying: int = 0
    losers_out: int = 0


def _count(flags: Bools) -> int:
    return int(np.count_nonzero(flags))


class _TalliedLoop(Loop):
    def __init__(
        self,
        rules: HeroRules,
        fighters: tuple[Character, Character],
        bits: np.random.BitGenerator,
        duels: int,
    ) -> None:
        super().__init__(rules, fighters, duels, np.int16)
        self.strikes = [
            Strikes(rules, fighters[side], fighters[1 - side], bits, duels) for side in SIDES
        ]
        self.tally = _Tally()

    def attack(self, side: int, attacking: Bools | None) -> Damage:
        return self.strikes[side].against(self.stunned[1 - side], attacking)

    def lose(self, side: int, lost: Bools) -> None:
        stun, body = self.stun[side], self.body[side]
        out = is_out_a_minute(self.fighters[side], stun, body, segment_of(self.second))
        self.tally.losers_out += _count(lost & out)
        self.tally.losers_dying += _count(lost & is_dying(body))
        if side:
            self.tally.wins_a += self._end(lost)
        else:
            self.tally.wins_b += self._end(lost)

    def draw(self, drawn: Bools) -> None:
        self.tally.draws += self._end(drawn)

    def _end(self, ended: Bools) -> int:
        duels = _count(ended)
        self.tally.seconds += duels * self.second
        self.tally.seconds_squared += duels * self.second**2
        return duels


def tally_duels(
    rules: HeroRules,
    fighters: tuple[Character, Character],
    bits: np.random.BitGenerator,
    duels: int,
) -> Ints:
    loop = _TalliedLoop(rules, fighters, bits, duels)
    loop.fight()
    return np.array(astuple(loop.tally), dtype=np.int64)


def duel_figures(tally: Array) -> dict[str, Estimate]:
    """From the sum of a job's tallies. The loser's figures are NaN if no duel was decided."""
    counts = _Tally(*tally.tolist())
    decided = counts.wins_a + counts.wins_b
    duels = decided + counts.draws

    def chance(seen: int, trials: int) -> Estimate:
        return wilson(np.array(seen / (trials or 1)), trials)

    variance = (counts.seconds_squared * duels - counts.seconds**2) / duels**2
    estimates = (
        chance(counts.wins_a, duels),
        chance(counts.wins_b, duels),
        chance(counts.draws, duels),
        sampled_mean(np.array(counts.seconds / duels), np.array(variance), duels, 1, TIME_LIMIT),
        chance(counts.losers_dying, decided),
        chance(counts.losers_out, decided),
    )
    return dict(zip(FIGURES, estimates, strict=True))
