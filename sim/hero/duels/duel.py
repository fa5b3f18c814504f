"""Two characters and their rules, as a job to sample, and the figures that its tally gives."""

from dataclasses import astuple, dataclass

import numpy as np

from sim.engine.arrays import Bools, Ints
from sim.engine.estimates import Estimate, Figure, sampled_mean, wilson
from sim.engine.sampling import Job
from sim.hero.character import Character
from sim.hero.damage import is_dying
from sim.hero.duels.loop import Damage, Loop
from sim.hero.duels.recovery import is_out_a_minute
from sim.hero.duels.speed import TIME_LIMIT, segment_of
from sim.hero.duels.strikes import Strikes
from sim.hero.locations import STANDARD
from sim.hero.rules import HeroRules
from sim.hero.strikes import Setting
from sim.tables.locations import LocationTable

_BLOCK = 1 << 16  # small enough for Ctrl-C when two SPD 12 fighters go the whole 600 seconds


@dataclass
class Tally:
    wins_a: int = 0
    wins_b: int = 0
    draws: int = 0
    seconds: int = 0
    seconds_squared: int = 0
    losers_dying: int = 0
    losers_out: int = 0

    @property
    def duels(self) -> int:
        return self.wins_a + self.wins_b + self.draws

    def of_all(self, seen: int) -> Estimate:
        return wilson(np.array(seen / self.duels), self.duels)

    def of_decided(self, seen: int) -> Estimate:
        """NaN if no duel was decided."""
        decided = self.wins_a + self.wins_b
        return wilson(np.array(seen / (decided or 1)), decided)

    def length(self) -> Estimate:
        duels = self.duels
        variance = np.array((self.seconds_squared * duels - self.seconds**2) / duels**2)
        return sampled_mean(np.array(self.seconds / duels), variance, duels, 1, TIME_LIMIT)


FIGURES = (
    Figure("p_win_a", "A wins", "Chance that A wins", lambda tally: tally.of_all(tally.wins_a)),
    Figure("p_win_b", "B wins", "Chance that B wins", lambda tally: tally.of_all(tally.wins_b)),
    Figure("p_draw", "draw", "Chance of a draw", lambda tally: tally.of_all(tally.draws)),
    Figure("mean_seconds", "mean seconds", "Mean length (seconds)", Tally.length),
    Figure(
        "p_loser_dying",
        "loser dying",
        "Chance that the loser is dying or dead",
        lambda tally: tally.of_decided(tally.losers_dying),
    ),
    Figure(
        "p_loser_out_a_minute",
        "loser out a minute",
        "Chance that the loser is out for a minute",
        lambda tally: tally.of_decided(tally.losers_out),
    ),
)


def _count(flags: Bools) -> int:
    return int(np.count_nonzero(flags))


class _TalliedLoop(Loop):
    def __init__(self, duel: "Duel", bits: np.random.BitGenerator, duels: int) -> None:
        super().__init__(duel.rules, (duel.a, duel.b), duels, np.int16)
        pairs = (duel.a, duel.b), (duel.b, duel.a)
        self.strikes = [Strikes(duel.setting, *pair, bits, duels) for pair in pairs]
        self.tally = Tally()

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


@dataclass(frozen=True)
class Duel:
    rules: HeroRules
    a: Character
    b: Character
    locations: LocationTable = STANDARD.locations

    @property
    def setting(self) -> Setting:
        return Setting(self.rules, self.locations)

    def job(self) -> Job:
        return Job("duel", self._tally, _BLOCK)

    def _tally(self, bits: np.random.BitGenerator, duels: int) -> Ints:
        loop = _TalliedLoop(self, bits, duels)
        loop.fight()
        return np.array(astuple(loop.tally), dtype=np.int64)
