"""What was edited between two designs, in the designer's words."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields
from typing import NamedTuple

from sim.balance.comparison.matching import Thing, matched, shared
from sim.balance.goals import precisely
from sim.core.text import count, fold, runs
from sim.design.cells import number_axis
from sim.design.model import ClassifiedDesign, Design, Goal, Weapon, hero_editions, hero_part
from sim.design.switches import spell, switches_of
from sim.hero.character import Character
from sim.hero.rules import EDITIONS
from sim.tables.locations import Row
from sim.tables.sheet import Sheet

Value = int | float | str | None
_SYSTEMS = {"classified": "Classified", "hero": "HERO"}
_STATS = {"attack": "attack", "rpd": "resistant PD", "red": "resistant ED"}


class Edit(NamedTuple):
    kind: str
    name: str
    table: str | None
    old: Value  # None for what was added
    new: Value  # None for what was removed
    edit: str


def edits(old: Design, new: Design) -> Iterator[Edit]:
    for system, title in _SYSTEMS.items():
        was, now = (title if getattr(design, system) else None for design in (old, new))
        if was != now:
            yield Edit("system", system, None, was, now, f"{title} {'added' if now else 'removed'}")
    if old.classified and new.classified:
        yield from _sheet(old.classified.sheet, new.classified.sheet)
        yield from _weapons(old.classified, new.classified)
        yield from _settings(old.classified, new.classified)
    if old.hero and new.hero:
        yield from _records("character", old.hero.characters, new.hero.characters, _stats)
    if (old.hero is None) == (new.hero is None):
        yield from _hero_rules(old, new)
    yield from _records("goal", old.goals, new.goals, _terms)


def _changed(
    kind: str, name: str, what: str, old: Value, new: Value, table: str | None = None
) -> Iterator[Edit]:
    if fold(str(old)) != fold(str(new)):
        was, now = ("none" if value is None else value for value in (old, new))
        yield Edit(kind, name, table, old, new, f"{what} {was} → {now}")


def _only_in_one(kind: str, name: str, added: bool, about: str, table: str | None = None) -> Edit:
    old, new = (None, about) if added else (about, None)
    words = f"{name}: {kind} {'added' if added else 'removed'} ({about})"
    return Edit(kind, name, table, old, new, words)


def _about(values: Mapping[str, Value]) -> str:
    return ", ".join(f"{key} {value}" for key, value in values.items() if value is not None)


def _records(
    kind: str,
    old: Iterable[Thing],
    new: Iterable[Thing],
    values: Callable[[Thing], Mapping[str, Value]],
) -> Iterator[Edit]:
    for was, now in matched(old, new):
        either = now or was
        assert either is not None
        name = either if isinstance(either, str) else either.name
        if was is None or now is None:
            yield _only_in_one(kind, name, was is None, _about(values(either)))
            continue
        before, after = values(was), values(now)
        for key in {**before, **after}:
            yield from _changed(kind, name, f"{name}: {key}", before.get(key), after.get(key))


def _rows(sheet: Sheet, location: str) -> list[Row]:
    return [sheet.locations.rows[row] for row in sheet.locations.rows_at(location)]


def _ratings(sheet: Sheet, rows: list[Row], table: str) -> int | str:
    column = sheet.locations.tables.index(table)
    ratings = [row.ratings[column] for row in rows]
    return ratings[0] if len(set(ratings)) == 1 else "/".join(map(str, ratings))


def _faces(rows: Iterable[Row]) -> set[int]:
    return {face for row in rows for first, last in row.spans for face in range(first, last + 1)}


def _sheet(old: Sheet, new: Sheet) -> Iterator[Edit]:
    for was, now in matched(old.locations.tables, new.locations.tables):
        if was is None or now is None:
            name, sheet = (now, new) if now is not None else (str(was), old)
            ratings = f"ratings {runs(sheet.locations.ratings(name).tolist())}"
            yield _only_in_one("table", name, was is None, ratings, name)
    tables = shared(old.locations.tables, new.locations.tables)
    for was, now in matched(old.locations.names, new.locations.names):
        if was is None or now is None:
            name, sheet = (now, new) if now is not None else (str(was), old)
            rows = _rows(sheet, name)
            about = {table: _ratings(sheet, rows, table) for table in sheet.locations.tables}
            words = f"rolls {sheet.rolls(rows)}, {_about(about)}"
            yield _only_in_one("location", name, was is None, words)
            continue
        before, after = _rows(old, was), _rows(new, now)
        for old_table, table in tables:
            pair = _ratings(old, before, old_table), _ratings(new, after, table)
            yield from _changed("rating", now, f"{now}: {table} rating", *pair, table)
        yield from _moved_rolls(now, (old, before), (new, after))


def _moved_rolls(name: str, *sides: tuple[Sheet, list[Row]]) -> Iterator[Edit]:
    (_, before), (_, after) = sides
    if [row.spans for row in before] == [row.spans for row in after]:
        return
    if (faces := _faces(before)) != (faces_now := _faces(after)):
        old, new = (sheet.rolls(rows) for sheet, rows in sides)
        size = count(len(faces_now), "face")
        size = f"still {size}" if len(faces) == len(faces_now) else f"{len(faces):,} → {size}"
        yield Edit("rolls", name, None, old, new, f"{name}: rolls {old} → {new} ({size})")
    elif any(len({row.ratings for row in rows}) > 1 for rows in (before, after)):
        # The same faces, shared out differently between rows that differ.
        old, new = (" / ".join(sheet.rolls([row]) for row in rows) for sheet, rows in sides)
        yield from _changed("rolls", name, f"{name}: rolls", old, new)


def _span(ends: tuple[int, int] | None) -> str | None:
    return None if ends is None else runs(range(ends[0], ends[1] + 1))


def _weapons(old: ClassifiedDesign, new: ClassifiedDesign) -> Iterator[Edit]:
    def about(weapon: Weapon) -> str:
        return f"{weapon.table}, DF {weapon.df}"

    for was, now in matched(old.weapons, new.weapons):
        if was and now:
            name = now.name
            yield from _changed("df", name, f"{name}: DF", was.df, now.df, now.table)
            yield from _changed("weapon", name, f"{name}: table", was.table, now.table, now.table)
            spans = _span(was.df_range), _span(now.df_range)
            yield from _changed("weapon", name, f"{name}: df_range", *spans, now.table)
        elif only := now or was:
            yield _only_in_one("weapon", only.name, was is None, about(only), only.table)


def _switch(value: object) -> Value:
    return value if type(value) is int else spell(value)


def _unordered(names: Iterable[str]) -> list[str]:
    return sorted(names, key=fold)


def _settings(old: ClassifiedDesign, new: ClassifiedDesign) -> Iterator[Edit]:
    def values(part: ClassifiedDesign) -> dict[tuple[str, str], Value]:
        rules = {key: getattr(part.rules, key) for key in switches_of("classified")}
        rules["never_down"] = _unordered(part.rules.never_down)
        tune = part.tune
        return {
            **{("switch", key): _switch(value) for key, value in rules.items()},
            ("range", "toughness"): runs(part.toughness),
            ("range", "cool"): runs(part.cool),
            ("tune", "ratings"): _span(tune.ratings),
            ("tune", "lock_locations"): spell(_unordered(tune.lock_locations)),
            ("tune", "lock_weapons"): spell(_unordered(tune.lock_weapons)),
            ("tune", "together"): spell(sorted(map(_unordered, tune.together))),
            ("tune", "order"): spell(sorted(map(list, tune.order))),
        }

    before = values(old)
    for (kind, name), value in values(new).items():
        what = {"switch": name, "range": name.capitalize(), "tune": f"tune.{name}"}[kind]
        yield from _changed(kind, name, f"{what}:", before[kind, name], value)


def _hero_rules(old: Design, new: Design) -> Iterator[Edit]:
    editions = hero_part(old).edition, hero_part(new).edition
    yield from _changed("edition", "edition", "edition:", *editions)
    [before], [after] = hero_editions(old).values(), hero_editions(new).values()
    for key in switches_of("hero"):
        values = [getattr(rules, key) for rules in (before, after)]
        # What comes with a change of edition is no edit of its own.
        if values != [getattr(EDITIONS[edition], key) for edition in editions]:
            yield from _changed("switch", key, f"{key}:", _switch(values[0]), _switch(values[1]))


def _stats(character: Character) -> dict[str, Value]:
    stats = {field.name: getattr(character, field.name) for field in fields(character)}
    stats["attack"] = str(character.attack)
    return {_STATS.get(key, key.upper()): value for key, value in stats.items() if key != "name"}


def _axis(name: str, axis: object) -> str:
    """One spelling for the ways to write an axis."""
    if name in ("df", "toughness", "cool", "dc", "defense", "con", "stun", "body"):
        return runs(number_axis(name, axis))
    items = axis if isinstance(axis, tuple | list) else [axis]
    return ", ".join(_unordered(part.strip() for item in items for part in str(item).split(",")))


def _terms(goal: Goal) -> dict[str, Value]:
    def bound(value: float | None) -> Value:
        return None if value is None else precisely(goal, value)

    return {
        "system": None if goal.system == "classified" else goal.system,
        **{name: _axis(name, axis) for name, axis in goal.axes},
        "versus": goal.versus,
        "metric": goal.metric,
        "over": None if goal.over == "each" else goal.over,
        "min": bound(goal.min),
        "max": bound(goal.max),
    }
