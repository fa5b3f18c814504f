"""The clock and the Speed chart: who acts when."""

from collections.abc import Sequence

from sim.hero.character import HeroCharacter

SEGMENTS = 12  # in a Turn, a second each
MINUTE = 60
TIME_LIMIT = 600  # seconds; then the fight is a draw


def segment_of(second: int) -> int:
    """Second 1 is segment 12."""
    return (second - 2) % SEGMENTS + 1


def turn_of(second: int) -> int:
    """The opening segment 12 is all there is of Turn 1."""
    return (second - 2) // SEGMENTS + 2


def has_phase(spd: int, segment: int) -> bool:
    """The Speed chart spreads Phases evenly, ending on segment 12. SPD 1 is its one exception."""
    if spd == 1:
        return segment == 7
    return segment * spd // SEGMENTS > (segment - 1) * spd // SEGMENTS


def order_of_action(fighters: Sequence[HeroCharacter], segment: int) -> list[list[int]]:
    """The places of those who have a Phase, highest DEX first, in groups that act at once."""
    acting = [place for place, each in enumerate(fighters) if has_phase(each.spd, segment)]
    dexes = sorted({fighters[place].dex for place in acting}, reverse=True)
    return [[place for place in acting if fighters[place].dex == dex] for dex in dexes]
