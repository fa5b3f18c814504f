"""A whole design around new numbers, with nothing left in it that speaks of the old ones."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import tomlkit

from sim.balance.simpler.kinds import has_one_table
from sim.classified.effect_columns import effect_columns
from sim.classified.section import ClassifiedDesign, Weapon
from sim.core.text import Names, printable, quote
from sim.core.toml import read_toml
from sim.design import paths
from sim.design.document import Values, value_at, with_value
from sim.design.model import Design, classified_part, parts_of
from sim.design.rewriting import design_text, text_with_every_comment
from sim.tables.current import current_sheets

_IN_OLD_NUMBERS = ("classified.damage", "classified.thresholds", "classified.min_df")
_COLUMN = "Rating"


class Aside(NamedTuple):
    """A goal or a variant that has no meaning under new numbers."""

    key: str  # of its list, in the design file
    name: str
    why: str

    def __str__(self) -> str:
        return f"The {self.key[:-1]} {quote(self.name)} {self.why}"


def set_aside(design: Design) -> Iterator[Aside]:
    for goal in design.goals:
        if goal.system == "classified" and goal.asks != "scene":
            if "weapon" not in dict(goal.axes) or {"table", "df"} & dict(goal.versus).keys():
                yield Aside("goals", goal.name, "is about DFs, and not weapons")
            elif goal.metric == "mean_damage":
                yield Aside("goals", goal.name, "is about an amount of damage")
    for variant in (it for it in design.variants if it.name != design.variant):
        for path, _ in variant.values:
            full = paths.find(parts_of(design), path).path
            is_df = full.startswith("classified.weapons.") and full.endswith(".df")
            if is_df or full in _IN_OLD_NUMBERS or full.startswith("classified.locations."):
                yield Aside("variants", variant.name, f"sets {path}")
                break


def without_aside(values: Values, design: Design) -> Values:
    for each in set_aside(design):
        values = with_value(values, (each.key, each.name), None)
    return values


def redesigned(design: Design, part: ClassifiedDesign) -> Design:
    """`part` has the new ratings, DFs and thresholds. Its sheets keep their cells."""
    old, gone = classified_part(design), {each[:2] for each in set_aside(design)}
    ratings = [*old.tune.ratings, *(x for row in part.locations.rows for x in row.ratings)]
    # Or Cool might do nothing against weapons that it used to blunt.
    fall = max(min(design.weapons.values()) - min(weapon.df for weapon in part.weapons), 0)
    part = replace(
        part,
        rules=replace(part.rules, min_df=max(old.rules.min_df - fall, 0)),
        weapons=tuple(map(_with_range_moved, old.weapons, part.weapons)),
        tune=replace(old.tune, ratings=(min(ratings), max(ratings))),
    )
    goals = tuple(it for it in design.goals if ("goals", it.name) not in gone)
    variants = tuple(it for it in design.variants if ("variants", it.name) not in gone)
    return replace(design, classified=part, goals=goals, variants=variants)


def _with_range_moved(old: Weapon, new: Weapon) -> Weapon:
    if not old.df_range:
        return new
    low, high = (max(end + new.df - old.df, 0) for end in old.df_range)
    return replace(new, df_range=(low, high))


def to_save(old: Design, new: Design) -> Design:
    """With what was set aside as comments in its text, and with no spare columns."""
    written, part = read_toml(old.text), classified_part(new)
    values, lines = without_aside(written, old), list[str]()
    for each in set_aside(old):
        entry = value_at(written, (each.key, each.name))
        table = {each.key: [entry] if each.key == "goals" else {each.name: entry}}
        lines += ["", f"# {each}, so it has no meaning with these numbers."]
        lines += (f"# {line}" for line in tomlkit.dumps(table).split("\n") if line)
    if _can_lose_columns(part):
        part, tables = _with_one_column(part), ("classified", "tables")
        values = with_value(values, tables, value_at(values, tables) and [_COLUMN])
    new = replace(new, classified=part, text=text_with_every_comment(old.text, values))
    # Its values go in first, or a new key could land below these comments.
    return replace(new, text="\n".join([design_text(new).rstrip(), *map(printable, lines), ""]))


def _can_lose_columns(part: ClassifiedDesign) -> bool:
    """Not if a weapon finds its effects, or any other text, by its table's name."""
    locations = part.locations
    if any(column.table for column in effect_columns(locations)):
        return False
    headers = " ".join(locations.text_headers).lower()
    is_named = any(table in headers for table in locations.tables)
    is_taken = _COLUMN in Names("column", locations.text_headers)
    return len(locations.tables) > 1 and has_one_table(part) and not is_named and not is_taken


def _with_one_column(part: ClassifiedDesign) -> ClassifiedDesign:
    sheet, lists = current_sheets(part)  # while the workbook's cells are still known
    rows = tuple(replace(row, ratings=row.ratings[:1]) for row in sheet.locations.rows)
    locations = replace(sheet.locations, headers=(_COLUMN,), rows=rows)
    weapons = tuple(replace(weapon, table=locations.tables[0]) for weapon in part.weapons)
    sheet = replace(sheet, locations=locations, as_read=None)
    return replace(part, sheet=sheet, lists=lists, weapons=weapons)
