"""The attacks and the target that stand for a HERO cast."""

from dataclasses import dataclass, replace
from typing import Any

from sim.balance.normal_vs_killing import typical, typical_dc
from sim.design.model import Design, hero_part
from sim.hero.attack import KINDS, Attack


@dataclass(frozen=True)
class Typical:
    dc: int
    attacks: tuple[Attack, ...]  # normal and killing, of equal cost
    defense_name: str  # the one that most of the cast's attacks meet
    defense: int
    resistant: int
    con: int
    stun: int
    body: int

    @classmethod
    def of(cls, design: Design) -> "Typical":
        own = [attack for each in hero_part(design).characters for attack in each.attacks]
        dc = typical_dc(design)
        # A normal and a killing attack meet PD or ED, so mental attacks and NNDs have no say.
        physical = [not each.energy for each in own if each.has_location]
        energy = 2 * sum(physical) < len(physical)
        attacks = tuple(replace(Attack.of_dc(dc, kind), energy=energy) for kind in KINDS)
        defense = "ed" if energy else "pd"
        stats = (typical(design, stat) for stat in (defense, f"r{defense}", "con", "stun", "body"))
        return cls(dc, attacks, defense.upper(), *stats)

    @property
    def names(self) -> list[str]:
        return [str(attack) for attack in self.attacks]

    @property
    def target(self) -> dict[str, Any]:
        """As keywords of `sweep` and `survive`."""
        return {name: getattr(self, name) for name in ("defense", "resistant", "stun", "body")}

    @property
    def target_words(self) -> str:
        return f"{self.defense_name} {self.defense} ({self.resistant} resistant)"
