"""What was edited in a location table, of either game."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from sim.balance.comparison.edit_rows import (
    EditRow,
    Records,
    Shown,
    edit_of,
    edit_words,
    matched,
    only_in_one,
    record_edits,
    shared,
    summary,
    unordered,
)
from sim.core.text import count, runs
from sim.hero.locations import COLUMNS, multiplier_words
from sim.tables.locations import Row
from sim.tables.sheet import AIMED_ONLY, Sheet


class Wording(NamedTuple):
    """How a game speaks of the numbers in its table."""

    column: Callable[[str], str]  # a table's name
    entry: str  # one of its numbers, with {} for that name
    numbers: Callable[[Sequence[int]], Shown]  # a location's: one, or else one for each row


_RATINGS = Wording(str, "{} rating", lambda it: "/".join(map(str, it)) if it[1:] else it[0])
HERO_COLUMNS = {column.lower(): column for column in COLUMNS}
_MULTIPLIERS = Wording(
    HERO_COLUMNS.__getitem__, "{}", lambda it: ", ".join(map(multiplier_words, it))
)


def _rows(sheet: Sheet, location: str) -> list[Row]:
    return [sheet.locations.rows[row] for row in sheet.locations.rows_at(location)]


def _ratings(sheet: Sheet, rows: list[Row], table: str, wording: Wording) -> Shown:
    column = sheet.locations.tables.index(table)
    ratings = [row.ratings[column] for row in rows]
    return wording.numbers(ratings[:1] if len(set(ratings)) == 1 else ratings)


def _groups(sheet: Sheet) -> Records:
    groups = sheet.locations.groups
    return {group.name: {"locations": ", ".join(unordered(group.members))} for group in groups}


def _faces(rows: Iterable[Row]) -> set[int]:
    return {face for row in rows for first, last in row.spans for face in range(first, last + 1)}


def sheet_edits(old: Sheet, new: Sheet, wording: Wording = _RATINGS) -> Iterator[EditRow]:
    for was, now in matched(old.locations.tables, new.locations.tables):
        if was is None or now is None:
            name, sheet = (now, new) if now is not None else (str(was), old)
            ratings = f"ratings {runs(sheet.locations.ratings(name).tolist())}"
            yield only_in_one("table", name, was is None, ratings, name)
    tables = shared(old.locations.tables, new.locations.tables)
    for was, now in matched(old.locations.names, new.locations.names):
        if was is None or now is None:
            name, sheet = (now, new) if now is not None else (str(was), old)
            rows = _rows(sheet, name)
            about = {
                wording.column(table): _ratings(sheet, rows, table, wording)
                for table in sheet.locations.tables
            }
            rolls = f"rolls {sheet.rolls(rows)}" if _faces(rows) else AIMED_ONLY
            words = f"{rolls}, {summary(about)}"
            yield only_in_one("location", name, was is None, words)
            continue
        before, after = _rows(old, was), _rows(new, now)
        for old_table, table in tables:
            pair = _ratings(old, before, old_table, wording), _ratings(new, after, table, wording)
            yield from edit_of(
                "rating", now, wording.entry.format(wording.column(table)), *pair, table
            )
        yield from _moved_rolls(now, (old, before), (new, after))
    yield from record_edits("group", _groups, old, new)


def hero_sheet_edits(old: Sheet, new: Sheet) -> Iterator[EditRow]:
    for edit in sheet_edits(old, new, _MULTIPLIERS):
        kind = "multiplier" if edit.kind == "rating" else f"hero {edit.kind}"
        yield edit._replace(kind=kind, edit=f"HERO's {edit.edit}")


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
        yield from edit_of("rolls", name, "rolls", old, new)
