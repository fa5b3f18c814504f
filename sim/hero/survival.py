"""Repeated attacks on one target, until it is knocked out or dead."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from sim.engine.arrays import Floats, Ints
from sim.engine.lifetimes import Survival, attacks_until_change, tally_lifetimes
from sim.engine.sampling import Job
from sim.hero.attack import Attack
from sim.hero.damage import defenses, is_knocked_out, taken, turns_to_death
from sim.hero.hits_to_down import Wear
from sim.hero.rolling import attack_dice, outcomes, rolled
from sim.hero.rules import HeroRules

_BLOCK = 1 << 16
_HITS_A_BLOCK = 1 << 23


@dataclass(frozen=True)
class Chain:
    """A target's STUN and BODY as attacks wear them down, with no recoveries and no bleeding.

    Most of the work is over the hits that do damage. The attacks between them change nothing,
    and their number is geometric whatever state the target is in.
    """

    rules: HeroRules
    attack: Attack
    defense: int
    resistant: int
    stun: int
    body: int
    hit_chance: float

    @classmethod
    def of(
        cls,
        rules: HeroRules,
        attack: Attack,
        defense: int,
        resistant: int,
        stun: int,
        body: int,
        hit_chance: float,
    ) -> "Chain":
        """Drops whatever can't matter, so that cells with the same chain compare equal."""
        against_stun, against_body = defenses(rules, attack.killing, defense, resistant)
        if attack.killing:
            kept = HeroRules(
                stun_multiplier=rules.stun_multiplier,
                min_stun_multiplier=rules.min_stun_multiplier,
                killing_stun_defense="total",
                stun_at_least_body=rules.stun_at_least_body,
            )
        else:
            # Only pips can take a normal attack's STUN below its BODY.
            kept = HeroRules(stun_at_least_body=rules.stun_at_least_body and attack.pips < 0)
        return cls(
            kept,
            replace(attack, energy=False),
            int(against_stun),
            int(against_body) if attack.killing else 0,
            int(stun),
            int(body),
            float(hit_chance),
        )

    @cached_property
    def endless(self) -> bool:
        all_sixes = attack_dice(self.attack).size - 1
        return self.hit_chance == 0 or not any(
            self._taken(*rolled(self.rules, self.attack, all_sixes))
        )

    def _taken(self, stun: Ints, body: Ints) -> tuple[Ints, Ints]:
        return taken(self.rules, self.attack.killing, stun, body, self.defense, self.resistant)

    def _wear(self) -> tuple[Wear, float]:
        """The hits that do damage, and the chance that an attack is one of them."""
        stun, body, ways = outcomes(self.rules, self.attack)
        stun, body = self._taken(stun, body)
        hurts = (stun > 0) | (body > 0)
        to_knockout = int(is_knocked_out(self.stun - np.arange(self.stun + 1)).argmax())
        to_death = int(turns_to_death(self.body, self.body))
        wear = Wear.of(to_knockout, to_death, stun[hurts], body[hurts], ways[hurts])
        return wear, self.hit_chance * min(ways[hurts].sum() / ways.sum(), 1)

    def exact(self, within: int) -> Survival:
        if self.endless:
            return Survival.never()
        wear, change = self._wear()
        standing, down = wear.standing_and_down()
        # Each pass allows one more attack, from each number of damaging hits already taken.
        curve, now, after_hit = np.empty(within), down[:-1], down[1:]
        for attack in range(within):
            now += change * (after_hit - now)
            curve[attack] = down[0]
        with np.errstate(divide="ignore", over="ignore"):
            return Survival.exact(np.maximum.accumulate(curve), standing.sum() / change)

    def exact_seconds(self, within: int) -> float:
        return 0.0 if self.endless else 3e-4 + 3e-6 * within + self._wear()[0].exact_seconds

    def job(self) -> Job:
        """For a chain that isn't endless."""
        hits = self._wear()[0].rough_hits
        block = min(_BLOCK, _HITS_A_BLOCK >> round(hits).bit_length())
        return Job(repr(self), partial(_walk, self), block, nanoseconds=15 + 12 * hits)


def _walk(chain: Chain, bits: np.random.BitGenerator, trials: int) -> Floats:
    rng, (wear, change) = np.random.Generator(bits), chain._wear()
    # The tally ignores order, so the trials that last longest are put first.
    attacks = np.zeros(trials)
    for standing in wear.standing_counts(rng, trials):
        attacks[:standing] += 1 if change == 1 else attacks_until_change(rng, change, standing)
    return tally_lifetimes(attacks)
