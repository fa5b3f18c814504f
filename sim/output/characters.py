"""A HERO character's stats, as a reader sees them."""

from sim.core.text import exact_percent
from sim.hero.character import PART_OF, STATS, HeroCharacter

_RESISTANT = {"rpd": "resistant PD", "red": "resistant ED"}
# Each resistant part stands beside its total.
_ORDER = sorted(STATS, key=lambda stat: STATS.index(PART_OF[stat] if stat in _RESISTANT else stat))
_RARE = {
    "hardened_pd": "hardened PD",
    "hardened_ed": "hardened ED",
    "md": "mental defense",
    "pd_reduction": "physical reduction",
    "ed_reduction": "energy reduction",
    "md_reduction": "mental reduction",
}


def attack_words(character: HeroCharacter) -> str:
    return ", ".join(map(str, character.attacks))


def stat_words(character: HeroCharacter) -> dict[str, int | str | None]:
    """By label. A stat that most characters lack is None at 0."""
    shown: dict[str, int | str | None] = {}
    for stat in _ORDER:
        value = getattr(character, stat)
        if stat in _RARE and not value:
            value = None
        elif stat.endswith("_reduction"):
            value = exact_percent(value)
        shown[(_RESISTANT | _RARE).get(stat, stat.upper())] = value
    return shown
