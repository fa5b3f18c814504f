"""The axes of Classified's questions."""

from collections.abc import Iterator
from dataclasses import replace

from sim.classified import rules
from sim.classified.character import NO_ARMOR, POLICIES
from sim.classified.effect_faults import faults_in_playing, note_unplayed
from sim.classified.section import ClassifiedDesign
from sim.core import limits
from sim.core.errors import Fault, InputError, Notice
from sim.core.listener import notice
from sim.core.text import Names, quote
from sim.core.toml import spell
from sim.engine import lifetimes, lists, scenes
from sim.engine.grid import Axis, Columns, Dimension, names, numbers
from sim.engine.questions import AxisValues

DEFAULT_DF = range(1, 9)
_BY_EFFECTS = object()  # in place of a `down_at`


def _effects(part: ClassifiedDesign, asked: object) -> tuple[str, ...]:
    if not part.effects:
        no_texts = Fault(
            "the design has none; head a column of the sheet with a degree, such as 2DI, and "
            "define its texts under "
        ).ending("[classified.effects]", "Effects")
        raise InputError(*faults_in_playing(part) or [no_texts])
    return lists.names(asked, part.effect_names)


def _down_at(part: ClassifiedDesign, asked: object) -> tuple[int | None, ...]:
    if asked is _BY_EFFECTS:
        return (None,)
    degrees = lists.numbers(asked, 1, limits.THRESHOLDS)
    if fault := part.rules.down_at_fault(max(degrees)):
        raise InputError(f"{fault} to {spell(part.rules.thresholds)}")
    return degrees


WEAPON = Axis(
    "weapon",
    "Weapon",
    help="The design's weapons, in place of table and DF.",
    read=names(lambda part: part.weapon_names),
    replaces=("table", "df"),
    brackets=True,
)
TABLE = Axis(
    "table",
    "Table",
    help="The sheet's tables. Default: all.",
    read=names(lambda part: part.locations.table_names),
    default=lambda part: part.locations.tables,
)
DF = Axis(
    "df",
    "DF",
    "DF {}",
    help="Damage Factor.",
    read=numbers(0, limits.STAT),
    default=f"{DEFAULT_DF[0]}-{DEFAULT_DF[-1]}",
    x_rank=3,
)
TOUGHNESS = Axis(
    "toughness",
    "Toughness",
    "Toughness {}",
    help="The target's. Default: the design's.",
    read=numbers(1, limits.STAT),
    default=lambda part: part.toughness,
    x_rank=4,
)
ARMOR = Axis(
    "armor",
    "Armor",
    "armor {}",
    help="One of the design's, or none.",
    read=names(lambda part: part.armor_names),
)
COOL = Axis(
    "cool",
    "Cool spent",
    "Cool {}",
    help="Cool spent on this hit. Default: the design's.",
    read=numbers(0, limits.COOL),
    default=lambda part: part.cool,
    goal_default=0,
    x_rank=2,
)
LOCATION = Axis(
    "location",
    "Location",
    help="Figures are given a hit there.",
    read=names(lambda part: part.locations.location_names),
    read_one=lambda part, name: part.locations.location_names.find(name),
)
EFFECT = Axis(
    "effect",
    "Effect",
    "effect {}",
    help="The design's effects to count: a name, a list or all.",
    read=_effects,
    only_counts=True,
)
COOL_POOL = Axis(
    "cool_pool",
    "Cool pool",
    "{} Cool",
    help="Cool to spend over the whole fight.",
    read=numbers(0, limits.COOL),
    default="0-10",
    x_rank=1,
)
POLICY = Axis(
    "policy",
    "Policy",
    help="steady, planned, clutch or wary.",
    read=names(lambda part: Names("policy", POLICIES)),
    default="clutch",
)
DOWN_AT = Axis(
    "down_at",
    "Down at",
    "down at {}DI",
    help="The degree that puts the target down, whatever its effects. Default: the design's, or "
    "else the top one where the sheet gives it no effect.",
    read=_down_at,
    default=lambda part: part.firm_down_at or _BY_EFFECTS,
    may_be_empty=True,
)

FIRST = Axis(
    "first",
    "First",
    "first turn: {}",
    help="The side that acts first: a, b or either. Default: the scene's, or the design's.",
    read=names(lambda part: Names("side", rules.FIRST)),
)

_BLOW = (WEAPON, TABLE, DF, TOUGHNESS, ARMOR)
ONE_HIT = (*_BLOW, COOL, LOCATION)
SWEEP = (*ONE_HIT, EFFECT)
SURVIVE = (
    *_BLOW,
    replace(LOCATION, help="Every hit lands there."),
    COOL_POOL,
    POLICY,
    DOWN_AT,
    *lifetimes.AXES,
)
SCENE = (scenes.SCENE, scenes.A, scenes.B, *scenes.COUNTS, FIRST, EFFECT)


def together(part: ClassifiedDesign, values: AxisValues) -> Iterator[Dimension]:
    if set(values.get("armor", ())) - {NO_ARMOR} and "armor" not in part.rules.damage_formula.names:
        fault = Fault("armor does nothing, since ").ending(
            f"damage = {quote(part.rules.damage)}", "the damage formula"
        )
        notice(Notice(fault.advising(" ", "doesn't name it")))
    if "policy" in values or "effect" in values:
        note_unplayed(part)
    if "weapon" in values:
        weapons = [part.weapon(name) for name in values["weapon"]]
        tables, dfs = [each.table for each in weapons], [each.df for each in weapons]
        yield Dimension.of(weapon=values["weapon"], table=tables, df=dfs)


def pairings(part: ClassifiedDesign, values: AxisValues) -> Iterator[Dimension]:
    """With the side that acts first, if that wasn't asked for."""
    dimensions = list(scenes.pairings(part, values))
    note_unplayed(part)
    if "first" in values:
        yield from dimensions
    elif "a" in values:
        yield from (*dimensions, Dimension.of(first=[part.rules.first]))
    else:
        [listed], own = dimensions, {it.name: it.first or part.rules.first for it in part.scenes}

        def columns() -> Columns:
            found = listed.columns()
            return {**found, "first": [own[name] for name in found["scene"]]}

        yield replace(listed, columns=columns)
