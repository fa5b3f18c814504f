"""Where a design uses the name of one of its weapons, groups, effects, characters and so on."""

import re
from collections.abc import Iterator
from typing import Any

from sim.classified import character as classified_character
from sim.classified.effect import EFFECT_KEYS
from sim.classified.game import CLASSIFIED
from sim.core.text import fold
from sim.design.document import (
    Keys,
    Values,
    by_name,
    folded,
    is_list,
    value_at,
    with_key,
    with_value,
)
from sim.hero import character as hero_character

# By kind, the keys whose values name one.
_NAMED_BY = {
    "weapons": ("weapon", "lock_weapons", "order"),
    "armor": ("armor",),
    "groups": (
        *("location", "versus", "lock_locations", "together", "location_order"),
        *(name for name, switch in CLASSIFIED.switches.items() if switch.names),
    ),
    "characters": ("a", "b", "target", "attack"),
    "scenes": ("scene",),
    "effects": ("effect", "also"),
}
# By kind, how its paths end. A location may share a weapon's name, and its paths end in a table.
_STATS = {
    "weapons": {"df", "difficulty"},
    "effects": {*EFFECT_KEYS},
    "characters": {*classified_character.STATS, *hero_character.STATS, "attack", "dc"},
}
_JOINS = r"[,+]|\bthen\b"
_OTHER_GAME = {"classified": "hero", "hero": "classified"}


def with_name(values: Values, keys: Keys, name: str) -> Values:
    """A copy in which the thing has this name, wherever it is used."""
    if with_key(values, keys, name) is values:
        return values
    for place, new, is_key in [*uses(values, keys, name), (keys, name, True)]:
        values = (with_key if is_key else with_value)(values, place, new)
    return values


def uses(values: Values, keys: Keys, name: str) -> Iterator[tuple[Keys, Any, bool]]:
    """Of the thing at `keys`: each place, what it becomes with this name, and whether it is a key.

    A key comes after what is inside it.
    """
    *_, kind, old = keys
    other_game = _OTHER_GAME.get(keys[0])

    def in_value(value: Any) -> Any:
        """As a whole item of a list or of a side, after any count."""
        if not isinstance(value, str):
            return [*map(in_value, value)] if isinstance(value, list) else value
        item = rf"((?:^|{_JOINS})\s*(?:[\d:-]+\s*[x×]?\s*)??){re.escape(old)}(?=\s*(?:$|{_JOINS}))"
        return re.sub(item, lambda found: found[1] + name, value, flags=re.IGNORECASE)

    def in_key(key: str, value: Any, above: Keys) -> str:
        has_paths = above[2:3] == ("free",) or (above[:1] == ("variants",) and above[1:])
        if has_paths and kind in _kinds_of_paths(key, value):
            start = rf"^((?:{keys[0]}\.)?(?:\w+\.)??){re.escape(old)}(?=\.|$)"
            return re.sub(start, lambda found: found[1] + name, key, flags=re.IGNORECASE)
        is_piece = kind == "groups" and above[:2] == ("classified", "armor") and above[2:]
        return name if is_piece and fold(key) == fold(old) else key

    def walk(table: Any, place: Keys) -> Iterator[tuple[Keys, Any, bool]]:
        above = folded(place)
        for key, value in by_name(table).items():
            inner = (*place, key)
            if other_game and other_game in (fold(key).partition(".")[0], _game_of(value, above)):
                continue
            in_group = kind == "groups" and above[1:] == ("groups",)
            names_one = in_group or fold(key).rpartition(".")[2] in _NAMED_BY.get(kind, ())
            if isinstance(value, dict) or is_list(inner):
                yield from walk(value, inner)
            elif names_one and in_value(value) != value:
                yield inner, in_value(value), False
            if (new_key := in_key(key, value, above)) != key:
                yield inner, new_key, True

    return walk(values, ())


def _kinds_of_paths(key: str, value: Any) -> set[str]:
    """Whose stats the paths end in, of those that start with this key."""
    if isinstance(value, dict):
        return {kind for each in value.items() for kind in _kinds_of_paths(*each)}
    end = fold(key).rpartition(".")[2]
    return {kind for kind, stats in _STATS.items() if end in stats} or {"groups"}


def _game_of(entry: Any, above: Keys) -> str:
    """Of a goal or a scene."""
    if not is_list(above):
        return ""
    fight = value_at(entry, ("question",)) == "fight"
    return fold(str(value_at(entry, ("system",)) or ("hero" if fight else "classified")))
