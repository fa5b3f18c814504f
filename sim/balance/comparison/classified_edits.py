"""What was edited in Classified's part of a design."""

from collections.abc import Iterator

from sim.balance.comparison.edit_rows import (
    EditRow,
    Value,
    Values,
    edit_of,
    only_in_one,
    record_edits,
    scene_values,
    switch_value,
    unordered,
)
from sim.balance.comparison.matching import matched, shared
from sim.balance.comparison.sheet_edits import sheet_edits
from sim.classified.character import NO_ARMOR, STATS, Armor, Character
from sim.classified.section import ClassifiedDesign, Weapon
from sim.core.text import runs
from sim.core.toml import spell
from sim.design.games import GAMES
from sim.engine.formula import Formula

FORMULAS = ("damage", "to_hit")  # the switches that hold one
_SWITCHES = GAMES["classified"].switches
_SCENE_SWITCHES = [name for name, switch in _SWITCHES.items() if switch.affects == ("scene",)]
_LABELS = {"toughness": "Toughness", "cool": "Cool"}


def classified_edits(old: ClassifiedDesign, new: ClassifiedDesign) -> Iterator[EditRow]:
    yield from sheet_edits(old.sheet, new.sheet)
    yield from _weapons(old, new)
    yield from record_edits("armor", old.armor, new.armor, _points, _points)
    for name in _SWITCHES:
        if name not in _SCENE_SWITCHES:
            yield from _switch(name, old, new)
    yield from _settings(old, new)
    yield from scene_edits(old, new)


def scene_edits(old: ClassifiedDesign, new: ClassifiedDesign) -> Iterator[EditRow]:
    """The edits that can move nothing but a scene."""
    for name in _SCENE_SWITCHES:
        yield from _switch(name, old, new)
    for was, now in shared(old.weapons, new.weapons):
        pair = was.difficulty, now.difficulty
        yield from edit_of("weapon", now.name, "difficulty", *pair, now.table)
    yield from record_edits("character", old.characters, new.characters, _stats, _stats)
    yield from record_edits("scene", old.scenes, new.scenes, scene_values, scene_values)


def formula_words(part: ClassifiedDesign, switch: str) -> str:
    """The same for any spacing, letter case or spelling of its signs."""
    formula: Formula = getattr(part.rules, f"{switch}_formula")
    return formula.words()


def _span(ends: tuple[int, int] | None) -> str | None:
    return None if ends is None else runs(range(ends[0], ends[1] + 1))


def _weapons(old: ClassifiedDesign, new: ClassifiedDesign) -> Iterator[EditRow]:
    def about(weapon: Weapon) -> str:
        difficulty = "" if weapon.difficulty is None else f", difficulty {weapon.difficulty}"
        return f"{weapon.table}, DF {weapon.df}{difficulty}"

    for was, now in matched(old.weapons, new.weapons):
        if was and now:
            name = now.name
            yield from edit_of("df", name, "DF", was.df, now.df, now.table)
            yield from edit_of("weapon", name, "table", was.table, now.table, now.table)
            spans = _span(was.df_range), _span(now.df_range)
            yield from edit_of("weapon", name, "df_range", *spans, now.table)
        elif only := now or was:
            yield only_in_one("weapon", only.name, was is None, about(only), only.table)


def _points(armor: Armor) -> Values:
    return dict(armor.points)


def _stats(character: Character) -> Values:
    stats = {_LABELS.get(stat, stat): getattr(character, stat) for stat in STATS}
    return stats | ({"armor": None} if character.armor == NO_ARMOR else {})


def _switch(name: str, old: ClassifiedDesign, new: ClassifiedDesign) -> Iterator[EditRow]:
    if name in FORMULAS and formula_words(old, name) == formula_words(new, name):
        return
    if _follows_thresholds(name, old, new):
        return
    values = (getattr(part.rules, name) for part in (old, new))
    was, now = (switch_value(unordered(it) if _SWITCHES[name].names else it) for it in values)
    yield from edit_of("switch", name, "", was, now)


def _follows_thresholds(name: str, old: ClassifiedDesign, new: ClassifiedDesign) -> bool:
    """Whether both leave the switch at its default, or give one value for every degree."""
    if name not in old.rules.degree_defaults():
        return False
    if all(getattr(it.rules, name) == it.rules.degree_defaults()[name] for it in (old, new)):
        return True
    was, now = (dict(part.by_degree).get(name) for part in (old, new))
    return old.rules.top != new.rules.top and was is not None and was == now


def _settings(old: ClassifiedDesign, new: ClassifiedDesign) -> Iterator[EditRow]:
    def values(part: ClassifiedDesign) -> Iterator[tuple[str, str, Value]]:
        yield "range", "toughness", runs(part.toughness)
        yield "range", "cool", runs(part.cool)
        yield "tune", "ratings", _span(part.tune.ratings)
        yield "tune", "lock_locations", spell(unordered(part.tune.lock_locations))
        yield "tune", "lock_weapons", spell(unordered(part.tune.lock_weapons))
        yield "tune", "together", spell(sorted(map(unordered, part.tune.together)))
        yield "tune", "order", spell(sorted(map(list, part.tune.order)))
        yield "tune", "location_order", spell(sorted(map(list, part.tune.location_order)))
        yield "tune", "keep", spell(list(part.tune.keep))

    for (kind, name, was), (_, _, now) in zip(values(old), values(new), strict=True):
        shown = {"range": name.capitalize(), "tune": f"tune.{name}"}[kind]
        yield from (edit._replace(name=name) for edit in edit_of(kind, shown, "", was, now))
