"""An edition is a named set of switches."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class HeroRules:
    stun_multiplier: str = "1d6-1"
    min_stun_multiplier: int = 0
    killing_stun_defense: str = "resistant"
    stun_at_least_body: bool = False
    stunned_dcv: str = "zero"
    stunned_loses_phase: bool = False
    recover_while_stunned: bool = False


_FIFTH = HeroRules(
    stun_multiplier="1d6-1",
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


def label(edition: str, rules: HeroRules) -> str:
    return edition if rules == EDITIONS[edition] else f"{edition}+house"
