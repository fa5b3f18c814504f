"""Two characters and the rules that they fight by, as a job to sample."""

from dataclasses import astuple, dataclass, replace
from functools import partial

import numpy as np

from sim.engine.sampling import Job
from sim.hero.character import Character
from sim.hero.damage import taken
from sim.hero.duels.speed import SEGMENTS, TIME_LIMIT
from sim.hero.duels.tally import tally_duels
from sim.hero.duels.to_hit import TO_HIT, roll_needed
from sim.hero.rolling import outcomes
from sim.hero.rules import HeroRules

_BLOCK = 1 << 16  # small enough for Ctrl-C when two SPD 12 fighters go the whole 600 seconds
_NANOSECONDS_AN_ATTACK = 5


@dataclass(frozen=True)
class Duel:
    rules: HeroRules
    a: Character
    b: Character

    @property
    def stream_name(self) -> str:
        """Renaming a character doesn't change its dice."""
        stats = [astuple(replace(fighter, name="")) for fighter in (self.a, self.b)]
        return f"duel {astuple(self.rules)} {stats}"

    def job(self) -> Job:
        turns = min(self._turns_to_win(self.a, self.b), self._turns_to_win(self.b, self.a))
        attacks = 2 + turns * (self.a.spd + self.b.spd)
        tally = partial(tally_duels, self.rules, (self.a, self.b))
        return Job(self.stream_name, tally, _BLOCK, attacks * _NANOSECONDS_AN_ATTACK)

    def _turns_to_win(self, attacker: Character, target: Character) -> float:
        """A rough guess from mean damage, only to say how long a run will take."""
        attack, to_hit = attacker.attack, TO_HIT.ways()
        hits = attacker.spd * to_hit[: roll_needed(attacker.ocv, target.dcv) + 1].sum() / 6**3
        stun, body, ways = outcomes(self.rules, attack)
        through = taken(self.rules, attack.killing, stun, body, *target.defense_against(attack))
        stun_a_turn, body_a_turn = (hits * np.average(each, weights=ways) for each in through)
        share_a_turn = max((stun_a_turn - target.rec) / target.stun, body_a_turn / 2 / target.body)
        return float(1 / max(share_a_turn, SEGMENTS / TIME_LIMIT))
