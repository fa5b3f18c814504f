"""Two characters and the rules that they fight by, as a job to sample."""

from dataclasses import dataclass
from functools import partial

from sim.engine.sampling import Job
from sim.hero.character import Character
from sim.hero.duels.tally import tally_duels
from sim.hero.rules import HeroRules

_BLOCK = 1 << 16  # small enough for Ctrl-C when two SPD 12 fighters go the whole 600 seconds


@dataclass(frozen=True)
class Duel:
    rules: HeroRules
    a: Character
    b: Character

    def job(self) -> Job:
        return Job("duel", partial(tally_duels, self.rules, (self.a, self.b)), _BLOCK)
