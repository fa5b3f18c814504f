"""What was edited in HERO's part of a design."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sim.balance.comparison.edit_rows import (
    EditRow,
    Value,
    Values,
    edit_of,
    record_edits,
    scene_values,
    switch_value,
)
from sim.balance.comparison.sheet_edits import Wording, sheet_edits
from sim.core.text import exact_percent, fold
from sim.design.games import GAMES
from sim.hero.character import Character
from sim.hero.locations import COLUMNS, multiplier_words, read_multiplier
from sim.hero.rules import EDITIONS
from sim.hero.section import HeroDesign
from sim.output.characters import attack_words, stat_words

_SWITCHES = GAMES["hero"].switches
_COLUMNS = {column.lower(): column for column in COLUMNS}


def hero_cast_edits(old: HeroDesign, new: HeroDesign) -> Iterator[EditRow]:
    yield from record_edits("character", old.characters, new.characters, _stats, _stats)
    yield from _scenes(old, new)


def hero_rule_edits(old: HeroDesign, new: HeroDesign) -> Iterator[EditRow]:
    yield from edit_of("edition", "edition", "", old.edition, new.edition)
    for name in _SWITCHES:
        yield from _switch(name, old, new)
    for edit in sheet_edits(old.sheet, new.sheet, _MULTIPLIERS):
        kind = "multiplier" if edit.kind == "rating" else f"hero {edit.kind}"
        yield edit._replace(kind=kind, edit=f"HERO's {edit.edit}")


def hero_scene_edits(old: HeroDesign, new: HeroDesign) -> Iterator[EditRow]:
    """The edits that can move nothing but a scene."""
    for name, switch in _SWITCHES.items():
        if switch.affects == ("scene",):
            yield from _switch(name, old, new)
    yield from _scenes(old, new)


def _scenes(old: HeroDesign, new: HeroDesign) -> Iterator[EditRow]:
    return record_edits("scene", old.scenes, new.scenes, scene_values, scene_values)


def _switch(name: str, old: HeroDesign, new: HeroDesign) -> Iterator[EditRow]:
    played = [getattr(part.played().rules, name) for part in (old, new)]
    published = [getattr(EDITIONS[part.edition], name) for part in (old, new)]
    path = f"hero.{name}" if name in GAMES["classified"].switches else name
    # What comes with a change of edition is no edit of its own.
    if played != published and played[0] != played[1]:
        yield from edit_of("switch", path, "", switch_value(played[0]), switch_value(played[1]))
    else:  # an override still reaches the goals that name an edition
        was, now = (switch_value(dict(part.overrides).get(name)) for part in (old, new))
        yield from edit_of("switch", path, "override", was, now)


def hero_value(path: str, value: object) -> object:
    """A variant's value, with a multiplier or a reduction as the other edits show it."""
    key = fold(path).rpartition(".")[2]
    if not isinstance(value, float):
        return value
    if key in _COLUMNS:
        return multiplier_words(read_multiplier(value))
    return exact_percent(value) if key.endswith("_reduction") else value


def _multipliers(parts: Sequence[int]) -> Value:
    return ", ".join(map(multiplier_words, parts))


_MULTIPLIERS = Wording(_COLUMNS.__getitem__, "{}", _multipliers)


def _stats(character: Character) -> Values:
    armor = Counter[str]()
    for piece, points in character.armor:
        armor[f"armor at {piece}"] += points
    return {"attack": attack_words(character), **stat_words(character), **armor}
