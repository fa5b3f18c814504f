"""The axes of Classified's questions."""

from collections.abc import Iterator

from sim.classified.section import ClassifiedDesign
from sim.core import limits
from sim.core.text import Names
from sim.engine import lifetimes
from sim.engine.grid import Axis, Dimension, names, numbers
from sim.engine.questions import Values

DEFAULT_DF = range(1, 9)
POLICIES = ("steady", "planned", "clutch")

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
    help="steady, planned or clutch.",
    read=names(lambda part: Names("policy", POLICIES)),
    default="clutch",
)
DOWN_AT = Axis(
    "down_at",
    "Down at",
    "down at {}DI",
    help="The degree that puts the target down.",
    read=numbers(1, 3),
    default=3,
)

_BLOW = (WEAPON, TABLE, DF, TOUGHNESS)
SWEEP = (*_BLOW, COOL, LOCATION)
SURVIVE = (*_BLOW, COOL_POOL, POLICY, DOWN_AT, *lifetimes.AXES)


def together(part: ClassifiedDesign, values: Values) -> Iterator[Dimension]:
    if "weapon" in values:
        weapons = [part.weapon(name) for name in values["weapon"]]
        tables, dfs = [each.table for each in weapons], [each.df for each in weapons]
        yield Dimension.of(weapon=values["weapon"], table=tables, df=dfs)
