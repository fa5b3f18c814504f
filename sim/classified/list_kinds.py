"""What [classified] may list on tabs."""

import re

from sim.classified.character import STATS, ClassifiedCharacter
from sim.classified.effect import EFFECT_KEYS, Effect
from sim.classified.weapons_sheet import WEAPONS
from sim.tables.lists.entries import CHARACTER_HEADERS, KeyColumn, ListKind, columns_for


def _degree_in(cell: str) -> str:
    """A report writes it as 2DI."""
    return re.sub(r"(?i)(?<=\d) ?DI$", "", cell)


EFFECTS = ListKind(
    "classified",
    "effects",
    "effect",
    "effects.csv",
    ("Name", "Effect name", "Effects", "Effect"),  # beside a "Name", an "Effect" says what it does
    columns_for(Effect, EFFECT_KEYS),
)
_CHARACTER_COLUMNS = columns_for(ClassifiedCharacter, STATS)
CHARACTERS = ListKind(
    "classified",
    "characters",
    "character",
    "characters.csv",
    CHARACTER_HEADERS,
    {
        **_CHARACTER_COLUMNS,
        "armor": KeyColumn(("Armor", "Armour")),
        "down_at": KeyColumn(_CHARACTER_COLUMNS["down_at"].headers, _degree_in),
    },
    needed=("weapon", "skill", "toughness"),
    naming=("weapon", "armor"),
    whole="character with a Toughness, a skill and a weapon",
)
LIST_KINDS = (WEAPONS, EFFECTS, CHARACTERS)
