"""A HERO character."""

from dataclasses import dataclass

from sim.hero.attack import Attack


@dataclass(frozen=True)
class Character:
    name: str
    attack: Attack
    stun: int
    body: int
    con: int
    pd: int
    rpd: int  # the part of PD that is resistant
    ed: int
    red: int
    rec: int
    spd: int
    dex: int
    ocv: int
    dcv: int

    def defense_against(self, attack: Attack) -> tuple[int, int]:
        """The total defense that this attack meets, and the part that is resistant."""
        return (self.ed, self.red) if attack.energy else (self.pd, self.rpd)
