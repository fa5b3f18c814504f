"""The rule switches. An edition is a named set of them."""

from dataclasses import dataclass, replace

from sim.core.values import times
from sim.engine.scenes import targeting_switch
from sim.engine.switches import ASSUMED, OUTSIDE, STATED, switch
from sim.hero.multiplier import NO_CAP, read_cap, read_stun_multiplier

HOUSE = "+house"
_FIGHTS = ("fight", "scene")
_EVERY_HIT = ("sweep", "survive", *_FIGHTS)


@dataclass(frozen=True)
class HeroRules:
    """The defaults are the classic edition."""

    hit_locations: bool = switch(
        False, "3d6 picks a location, which multiplies the damage", OUTSIDE, _EVERY_HIT
    )
    stun_multiplier: str | int | float = switch(
        "1d6-1",
        "A killing attack's multiplier without locations: a number, or one die with pips",
        STATED,
        _EVERY_HIT,
        read=read_stun_multiplier,
        choices=("1d6-1", "1d3"),
    )
    min_stun_multiplier: int = switch(
        0,
        "The least that the multiplier can be",
        ASSUMED,
        _EVERY_HIT,
        read=times,
        what_if="a STUN multiplier were at least {new}, not {old}",
    )
    max_stun_multiplier: int | str = switch(
        NO_CAP, "The most that the multiplier can be", STATED, _EVERY_HIT, read=read_cap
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
    double_stun_when_out: bool = switch(
        False,
        "A target that is knocked out takes double STUN; only `explain` has such a target",
        ASSUMED,
        (),
    )
    stunned_dcv: str = switch(
        "zero", "A Stunned fighter's DCV", STATED, _FIGHTS, choices=("zero", "half")
    )
    stunned_loses_phase: bool = switch(
        False,
        "Shaking off being Stunned takes the whole Phase",
        ASSUMED,
        _FIGHTS,
        what_if={
            True: "shaking off being Stunned took the whole Phase",
            False: "shaking off being Stunned did not cost a Phase",
        },
    )
    recover_while_stunned: bool = switch(
        False, "A Stunned fighter gets the recovery after segment 12", STATED, _FIGHTS
    )
    targeting: str = targeting_switch()


_FIFTH = HeroRules(
    min_stun_multiplier=1,
    killing_stun_defense="total-if-resistant",
    stun_at_least_body=True,
    double_stun_when_out=True,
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
