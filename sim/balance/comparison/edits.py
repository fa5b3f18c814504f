"""What was edited between two designs, in the designer's words."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from sim.balance.comparison.matching import Thing, matched, shared
from sim.balance.goals import precisely
from sim.classified.section import ClassifiedDesign, Weapon
from sim.core.text import count, fold, runs
from sim.core.toml import spell
from sim.design.games import GAMES
from sim.design.model import Design, Goal, Variant, game_part, hero_part
from sim.engine.grid import for_result
from sim.hero.character import RESISTANT, STATS, Character
from sim.hero.rules import EDITIONS
from sim.hero.section import HeroDesign
from sim.tables.groups import Group
from sim.tables.locations import Row
from sim.tables.sheet import Sheet

Value = int | float | str | None
Values = Mapping[str, Value]


class EditRow(NamedTuple):
    kind: str
    name: str
    table: str | None
    old: Value  # None for what was added
    new: Value  # None for what was removed
    edit: str


def edits(old: Design, new: Design) -> Iterator[EditRow]:
    for name, game in GAMES.items():
        was, now = (game.title if getattr(design, name) else None for design in (old, new))
        if was != now:
            words = f"{game.title} {'added' if now else 'removed'}"
            yield EditRow("system", name, None, was, now, words)
    if old.classified and new.classified:
        yield from _sheet(old.classified.sheet, new.classified.sheet)
        groups = old.classified.locations.groups, new.classified.locations.groups
        yield from _records("group", *groups, _members, _members)
        yield from _weapons(old.classified, new.classified)
        yield from _settings(old.classified, new.classified)
    if old.hero and new.hero:
        yield from _records("character", old.hero.characters, new.hero.characters, _stats, _stats)
    if bool(old.hero) == bool(new.hero):
        yield from _hero_rules(hero_part(old), hero_part(new))
    yield from _records("goal", old.goals, new.goals, partial(_terms, old), partial(_terms, new))
    yield from _records("variant", old.variants, new.variants, _values, _values)


def edit_words(name: str, what: str, old: Value, new: Value) -> str:
    """As in "shin: lethal rating 2 → 1". Tuning words its edits with this too."""
    was, now = ("none" if value is None else value for value in (old, new))
    return f"{name}: {what} {was} → {now}" if what else f"{name}: {was} → {now}"


def _changed(
    kind: str, name: str, what: str, old: Value, new: Value, table: str | None = None
) -> Iterator[EditRow]:
    if fold(str(old)) != fold(str(new)):
        yield EditRow(kind, name, table, old, new, edit_words(name, what, old, new))


def _only_in_one(
    kind: str, name: str, added: bool, about: str, table: str | None = None
) -> EditRow:
    old, new = (None, about) if added else (about, None)
    words = f"{name}: {kind} {'added' if added else 'removed'} ({about})"
    return EditRow(kind, name, table, old, new, words)


def _about(values: Values) -> str:
    return ", ".join(f"{key} {value}" for key, value in values.items() if value is not None)


def _records(
    kind: str, old: Iterable[Thing], new: Iterable[Thing], *values: Callable[[Thing], Values]
) -> Iterator[EditRow]:
    """`values` reads an old one, and then a new one."""
    for was, now in matched(old, new):
        either = now or was
        assert either is not None
        name = either if isinstance(either, str) else either.name
        before, after = (
            read(each) if each else {} for read, each in zip(values, (was, now), strict=True)
        )
        if was is None or now is None:
            yield _only_in_one(kind, name, was is None, _about(before or after))
            continue
        for key in {**before, **after}:
            yield from _changed(kind, name, key, before.get(key), after.get(key))


def _rows(sheet: Sheet, location: str) -> list[Row]:
    return [sheet.locations.rows[row] for row in sheet.locations.rows_at(location)]


def _ratings(sheet: Sheet, rows: list[Row], table: str) -> int | str:
    column = sheet.locations.tables.index(table)
    ratings = [row.ratings[column] for row in rows]
    return ratings[0] if len(set(ratings)) == 1 else "/".join(map(str, ratings))


def _members(group: Group) -> Values:
    return {"locations": ", ".join(_unordered(group.members))}


def _faces(rows: Iterable[Row]) -> set[int]:
    return {face for row in rows for first, last in row.spans for face in range(first, last + 1)}


def _sheet(old: Sheet, new: Sheet) -> Iterator[EditRow]:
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
            yield from _changed("rating", now, f"{table} rating", *pair, table)
        yield from _moved_rolls(now, (old, before), (new, after))


def _moved_rolls(name: str, *sides: tuple[Sheet, list[Row]]) -> Iterator[EditRow]:
    (_, before), (_, after) = sides
    dice = [sheet.locations.die for sheet, _ in sides]
    old, new = (sheet.rolls(rows) for sheet, rows in sides)
    # On other dice, the same faces are other rolls.
    alike = dice[0] == dice[1] or all(die.single for die in dice)
    if alike and [row.spans for row in before] == [row.spans for row in after]:
        return
    if _faces(before) != _faces(after) if alike else old != new:
        was, now = (
            sum(sheet.locations.die.ways(row.spans) for row in rows) for sheet, rows in sides
        )
        size = count(now, dice[1].unit)
        if not alike:
            size = f"{was:,} in {dice[0].all_ways:,} → {now:,} in {dice[1].all_ways:,}"
        else:
            size = f"still {size}" if was == now else f"{was:,} → {size}"
        yield EditRow(
            "rolls", name, None, old, new, f"{edit_words(name, 'rolls', old, new)} ({size})"
        )
    elif any(len({row.ratings for row in rows}) > 1 for rows in (before, after)):
        # The same faces, shared out differently between rows that differ.
        old, new = (" / ".join(sheet.rolls([row]) for row in rows) for sheet, rows in sides)
        yield from _changed("rolls", name, "rolls", old, new)


def _span(ends: tuple[int, int] | None) -> str | None:
    return None if ends is None else runs(range(ends[0], ends[1] + 1))


def _weapons(old: ClassifiedDesign, new: ClassifiedDesign) -> Iterator[EditRow]:
    def about(weapon: Weapon) -> str:
        return f"{weapon.table}, DF {weapon.df}"

    for was, now in matched(old.weapons, new.weapons):
        if was and now:
            name = now.name
            yield from _changed("df", name, "DF", was.df, now.df, now.table)
            yield from _changed("weapon", name, "table", was.table, now.table, now.table)
            spans = _span(was.df_range), _span(now.df_range)
            yield from _changed("weapon", name, "df_range", *spans, now.table)
        elif only := now or was:
            yield _only_in_one("weapon", only.name, was is None, about(only), only.table)


def _switch(value: object) -> Value:
    return value if value is None or type(value) is int else spell(value)


def _unordered(names: Iterable[str]) -> list[str]:
    return sorted(names, key=fold)


def _settings(old: ClassifiedDesign, new: ClassifiedDesign) -> Iterator[EditRow]:
    def values(part: ClassifiedDesign) -> Iterator[tuple[str, str, Value]]:
        for name, switch in GAMES["classified"].switches.items():
            value = getattr(part.rules, name)
            yield "switch", name, _switch(_unordered(value) if switch.names else value)
        yield "range", "toughness", runs(part.toughness)
        yield "range", "cool", runs(part.cool)
        yield "tune", "ratings", _span(part.tune.ratings)
        yield "tune", "lock_locations", spell(_unordered(part.tune.lock_locations))
        yield "tune", "lock_weapons", spell(_unordered(part.tune.lock_weapons))
        yield "tune", "together", spell(sorted(map(_unordered, part.tune.together)))
        yield "tune", "order", spell(sorted(map(list, part.tune.order)))

    for (kind, name, was), (_, _, now) in zip(values(old), values(new), strict=True):
        shown = {"switch": name, "range": name.capitalize(), "tune": f"tune.{name}"}[kind]
        yield from (edit._replace(name=name) for edit in _changed(kind, shown, "", was, now))


def _hero_rules(old: HeroDesign, new: HeroDesign) -> Iterator[EditRow]:
    yield from _changed("edition", "edition", "", old.edition, new.edition)
    for name in GAMES["hero"].switches:
        played = [getattr(part.played().rules, name) for part in (old, new)]
        published = [getattr(EDITIONS[part.edition], name) for part in (old, new)]
        # What comes with a change of edition is no edit of its own.
        if played != published and played[0] != played[1]:
            yield from _changed("switch", name, "", _switch(played[0]), _switch(played[1]))
        else:  # an override still reaches the goals that name an edition
            was, now = (_switch(dict(part.overrides).get(name)) for part in (old, new))
            yield from _changed("switch", name, "override", was, now)


def _stats(character: Character) -> Values:
    def label(stat: str) -> str:
        return f"resistant {RESISTANT[stat].upper()}" if stat in RESISTANT else stat.upper()

    stats = {label(stat): getattr(character, stat) for stat in STATS}
    return {"attack": str(character.attack), **stats}


def _values(variant: Variant) -> Values:
    return {fold(path): for_result(value) for path, value in variant.values}


def _terms(design: Design, goal: Goal) -> Values:
    axes = {axis.name: axis for axis in goal.question.axes}

    def spelled(name: str, asked: object) -> str:
        """One spelling for the ways to write an axis."""
        values = axes[name].values(game_part(design, goal.system), asked)
        if all(isinstance(value, int) for value in values):
            return runs(values)
        items = asked if isinstance(asked, tuple | list) else [asked]
        return ", ".join(
            _unordered(part.strip() for item in items for part in str(item).split(","))
        )

    def bound(value: float | None) -> Value:
        return None if value is None else precisely(goal, value)

    return {
        "system": None if goal.system == "classified" else goal.system,
        **{name: spelled(name, asked) for name, asked in goal.axes},
        "versus": goal.versus,
        "metric": goal.metric,
        "over": None if goal.over == "each" else goal.over,
        "min": bound(goal.min),
        "max": bound(goal.max),
    }
