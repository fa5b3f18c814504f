"""The rule switches. An edition is a named set of them."""

from dataclasses import dataclass, replace

from sim.core.values import times
from sim.engine.switches import ASSUMED, STATED, switch

HOUSE = "+house"
# What each face of a d6, from 1 to 6, is worth as a multiplier die.
MULTIPLIERS = {"1d6-1": (0, 1, 2, 3, 4, 5), "1d3": (1, 1, 2, 2, 3, 3)}
_EVERY_HIT, _DUELS = ("sweep", "survive", "fight"), ("fight",)


@dataclass(frozen=True)
class HeroRules:
    """The defaults are the classic edition."""

    stun_multiplier: str = switch(
        "1d6-1", "A killing attack's multiplier die", STATED, _EVERY_HIT, choices=tuple(MULTIPLIERS)
    )
    min_stun_multiplier: int = switch(
        0,
        "The least that the multiplier can be",
        ASSUMED,
        _EVERY_HIT,
        read=times,
        what_if="a STUN multiplier were at least {new}, not {old}",
    )
    killing_stun_defense: str = switch(
        "resistant",
        "The defense that reduces a killing attack's STUN",
        STATED,
        _EVERY_HIT,
        choices=("resistant", "total-if-resistant", "total"),
    )
    stun_at_least_body: bool = switch(
        False,
        "STUN taken is raised to BODY taken",
        ASSUMED,
        _EVERY_HIT,
        what_if={
            True: "the STUN taken were never less than the BODY taken",
            False: "the STUN taken could be less than the BODY taken",
        },
    )
    stunned_dcv: str = switch(
        "zero", "A Stunned fighter's DCV", STATED, _DUELS, choices=("zero", "half")
    )
    stunned_loses_phase: bool = switch(
        False,
        "Shaking off being Stunned takes the whole Phase",
        ASSUMED,
        _DUELS,
        what_if={
            True: "shaking off being Stunned took the whole Phase",
            False: "shaking off being Stunned did not cost a Phase",
        },
    )
    recover_while_stunned: bool = switch(
        False, "A Stunned fighter gets the recovery after segment 12", STATED, _DUELS
    )


_FIFTH = HeroRules(
    min_stun_multiplier=1,
    killing_stun_defense="total-if-resistant",
    stun_at_least_body=True,
    stunned_dcv="half",
    stunned_loses_phase=True,
    recover_while_stunned=True,
)
EDITIONS = {
    "classic": HeroRules(),
    "5e": _FIFTH,
    "6e": replace(_FIFTH, stun_multiplier="1d3", killing_stun_defense="total"),
}


@dataclass(frozen=True)
class Edition:
    """An edition as it is played."""

    name: str
    rules: HeroRules

    def __str__(self) -> str:
        return self.name if self.rules == EDITIONS[self.name] else self.name + HOUSE
