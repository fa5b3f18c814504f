"""The chance to hit, and what injuries do to skill."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.classified.injury import Injury
from sim.classified.rules import ClassifiedRules
from sim.classified.spending import Counts
from sim.core.errors import Fault, InputError
from sim.core.text import listing, printable, quote
from sim.engine.arrays import Floats, Whole
from sim.engine.formula import FormulaError
from sim.engine.ratios import Ratios


class Skill(NamedTuple):
    now: Whole
    after_attack: Whole  # without the penalties that last a round
    after_fight: Whole  # with just those that last the mission
    full: int

    @classmethod
    def unhurt(cls, skill: int) -> "Skill":
        return cls(skill, skill, skill, skill)

    def injured(self, rules: ClassifiedRules, injury: Injury) -> "Skill":
        def less(skill: Whole, penalty: Whole) -> Whole:
            if rules.penalties_add:
                return np.maximum(skill - penalty, 1)
            return np.maximum(np.minimum(skill, self.full - penalty), 1)

        return self._replace(
            now=less(self.now, injury.penalty),
            after_attack=less(self.after_attack, injury.scene_penalty),
            after_fight=less(self.after_fight, injury.mission_penalty),
        )

    def attacked(self) -> "Skill":
        return self._replace(now=self.after_attack)

    def rested(self) -> "Skill":
        """For the next fight."""
        return self._replace(now=self.after_fight, after_attack=self.after_fight)


def carried_counts(rules: ClassifiedRules, counts: Counts) -> Counts:
    """Those that the next fight starts with."""
    return tuple(
        n if lasts == "mission" else 0 for n, lasts in zip(counts, rules.lasts, strict=False)
    )


def hit_chances(
    rules: ClassifiedRules, attacker: str, skills: Sequence[int], against: Sequence[int]
) -> Floats:
    """By skill, and by what it is against."""
    formula, values = rules.to_hit_formula, {"skill": np.c_[skills], "against": np.array(against)}
    try:
        chance = formula.value(values).most(Ratios.of(0)).least(Ratios.of(1))
    except FormulaError as fault:
        named = listing(f"{name} {value}" for name, value in fault.values.items())
        cause = f"{quote(formula.text)} {fault} with {named}: an attack by {printable(attacker)}"
        raise InputError(
            Fault(f"to_hit = {cause}", on_page=f"the formula to hit {cause}")
        ) from None
    chances = np.asarray(chance.top / chance.bottom, dtype=float)
    return np.broadcast_to(chances, (len(skills), len(against)))
