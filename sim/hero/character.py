"""A HERO character."""

from dataclasses import dataclass, fields, replace
from typing import Any

from sim.core import limits
from sim.core.values import whole_number
from sim.hero.attack import Attack
from sim.hero.damage import Target


@dataclass(frozen=True)
class Character:
    name: str
    attack: Attack
    stun: int
    body: int
    con: int
    pd: int
    rpd: int
    ed: int
    red: int
    rec: int
    spd: int
    dex: int
    ocv: int
    dcv: int

    def as_target(self, attack: Attack) -> Target:
        defense, resistant = (self.ed, self.red) if attack.energy else (self.pd, self.rpd)
        return Target(defense, resistant, self.stun, self.body, self.con)

    def with_stat(self, stat: str, value: Any) -> "Character":
        """A `dc` changes the attack's dice, and keeps its kind."""
        if stat == "dc":
            attack = Attack.of_dc(value, self.attack.kind)
            return replace(self, attack=replace(attack, energy=self.attack.energy))
        return replace(self, **{stat: value})

    def faults(self) -> dict[str, str]:
        """By the stat that is at fault."""
        return {
            part: f"is part of {total}, so it can't be above {getattr(self, total)}"
            for part, total in RESISTANT.items()
            if getattr(self, part) > getattr(self, total)
        }


STATS = [field.name for field in fields(Character) if field.name not in ("name", "attack")]
RESISTANT = {"rpd": "pd", "red": "ed"}  # each is a part of that defense
_BOUNDS = {
    "stun": (1, limits.STUN),
    "body": (1, limits.BODY),
    "spd": (1, 12),
    "dc": (1, 3 * limits.DICE),
}


def bounds(stat: str) -> tuple[int, int]:
    return _BOUNDS.get(stat, (0, limits.STAT))


def read_stat(stat: str, value: object) -> int:
    return whole_number(value, *bounds(stat))
