"""The axes of each command, with their defaults and limits, read against a design."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import partial

import numpy as np

from sim.classified.survival import POLICIES
from sim.core import limits
from sim.core.errors import InputError
from sim.core.text import Names, quote
from sim.core.values import chance, decimal_number, is_percent
from sim.design.grid import AxisReader, Columns, Dimension, Grid
from sim.design.model import (
    ClassifiedDesign,
    Design,
    Goal,
    classified_part,
    hero_editions,
    hero_part,
)
from sim.engine import axes
from sim.hero.attack import KINDS, Attack, parse_attack

CLASSIFIED_AXES = ("weapon", "table", "df", "toughness", "cool", "location")
HERO_AXES = (
    *("edition", "attack", "dc", "kind", "target"),
    *("defense", "resistant", "con", "stun", "body"),
)
DEFAULT_DF = range(1, 9)
# Each number's least and greatest value.
BOUNDS = {
    **dict.fromkeys(("df", "defense", "resistant", "con", "rec", "dex"), (0, limits.STAT)),
    **dict.fromkeys(("pd", "rpd", "ed", "red", "ocv", "dcv"), (0, limits.STAT)),
    **dict.fromkeys(("cool", "cool_pool"), (0, limits.COOL)),
    "toughness": (1, limits.STAT),
    "down_at": (1, 3),
    "within": (1, limits.WITHIN),
    "dc": (1, 3 * limits.DICE),
    "stun": (1, limits.STUN),
    "body": (1, limits.BODY),
    "spd": (1, 12),
}


def number_axis(name: str, axis: object) -> tuple[int, ...]:
    return axes.numbers(axis, *BOUNDS[name])


def _numbers(reader: AxisReader, name: str, default: object) -> tuple[int, ...]:
    return reader.read(name, partial(number_axis, name), default)


def _names(reader: AxisReader, name: str, known: Names, default: object = None) -> tuple[str, ...]:
    return reader.read(name, partial(axes.names, known=known), default)


def _plain(reader: AxisReader, **defaults: object) -> list[Dimension]:
    return [Dimension.of(**{name: _numbers(reader, name, defaults[name])}) for name in defaults]


def _repeated_attacks(reader: AxisReader) -> list[Dimension]:
    chances = reader.read("hit_chance", lambda axis: axes.read_axis(axis, _hit_chance), 1)
    return [Dimension.of(hit_chance=chances), *_plain(reader, within="1-20")]


def _hit_chance(item: object) -> list[float]:
    if 0 < (value := chance(item)) < limits.LEAST_HIT_CHANCE:
        raise InputError(f"{quote(item)} is below the limit of {limits.LEAST_HIT_CHANCE}")
    return [value]


def _classified_blows(reader: AxisReader, part: ClassifiedDesign) -> list[Dimension]:
    if reader.chosen_over("weapon", ("table", "df")):
        names = _names(reader, "weapon", part.weapon_names)
        weapons = [part.weapon(name) for name in names]
        blows = [
            Dimension.of(weapon=names, table=[w.table for w in weapons], df=[w.df for w in weapons])
        ]
    else:
        tables = _names(reader, "table", part.locations.table_names, part.locations.tables)
        blows = [Dimension.of(table=tables), *_plain(reader, df=DEFAULT_DF)]
    return [*blows, *_plain(reader, toughness=part.toughness)]


def classified_hits(design: Design, asked: Mapping[str, object]) -> Grid:
    part, reader = classified_part(design), AxisReader(asked)
    dimensions = [*_classified_blows(reader, part), *_plain(reader, cool=part.cool)]
    if "location" in reader.asked:
        locations = _names(reader, "location", part.locations.location_names)
        dimensions.append(Dimension.of(location=locations))
    return reader.grid(dimensions)


def classified_survival(design: Design, asked: Mapping[str, object]) -> Grid:
    reader = AxisReader(asked)
    return reader.grid(
        [
            *_classified_blows(reader, classified_part(design)),
            *_plain(reader, cool_pool="0-10"),
            Dimension.of(policy=_names(reader, "policy", Names("policy", POLICIES), "clutch")),
            *_plain(reader, down_at=3),
            *_repeated_attacks(reader),
        ]
    )


def _attacks(reader: AxisReader) -> tuple[Attack, ...]:
    if reader.chosen_over("attack", ("dc", "kind")):
        return reader.read("attack", partial(axes.read_axis, read=lambda it: [parse_attack(it)]))
    kinds = _names(reader, "kind", Names("kind", KINDS), KINDS)
    return reader.read(
        "dc",
        lambda axis: tuple(
            Attack.of_dc(dc, kind) for dc in number_axis("dc", axis) for kind in kinds
        ),
        "2-16:2",
    )


def _attack_columns(attacks: Iterable[Attack]) -> Columns:
    rows = [(str(attack), attack.dc, attack.kind) for attack in attacks]
    return dict(zip(("attack", "dc", "kind"), zip(*rows, strict=True), strict=True))


def _resistant(item: object) -> Iterable[tuple[int, Fraction | None]]:
    """Pairs of points and share, only one of which applies."""
    if is_percent(item):
        if not 0 <= (share := decimal_number(item)) <= 1:
            raise InputError(f"a share of the defense runs from 0% to 100%, not {quote(item)}")
        return [(0, Fraction(share))]
    try:
        return [(points, None) for points in axes.number_range(item, *BOUNDS["resistant"])]
    except InputError as error:
        raise InputError(f'{error}; give points, or a share such as "50%"') from None


def _defenses(reader: AxisReader) -> tuple[Dimension, int]:
    """Each defense with each resistant part that fits in it, and how many pairs don't fit."""
    defenses = _numbers(reader, "defense", "0-40:5")
    parts = reader.read("resistant", partial(axes.read_axis, read=_resistant), "0%,50%,100%")
    fitting = int(np.searchsorted(sorted(points for points, _ in parts), defenses, "right").sum())
    if defenses and parts and not fitting:
        reader.faults.add("resistant: is part of the defense, so it can't be more than the defense")

    def columns() -> Columns:
        least = np.array([points for points, _ in parts])
        rows = [
            (defense, points, math.nan)
            if share is None
            else (defense, (2 * defense * share + 1) // 2, float(share))  # a half rounds up
            for defense in defenses
            for points, share in map(parts.__getitem__, np.flatnonzero(least <= defense))
        ]
        names = ("defense", "resistant", "resistant_share")
        return dict(zip(names, zip(*rows, strict=True), strict=True))

    return Dimension("defense and resistant", fitting, columns), len(defenses) * len(
        parts
    ) - fitting


def _hero_grid(design: Design, asked: Mapping[str, object], repeated: bool) -> Grid:
    reader, part = AxisReader(asked), hero_part(design)
    stats = {"stun": 40, "body": 10} if repeated else {"con": 20, "stun": 40, "body": 10}
    editions = reader.read("edition", lambda axis: tuple(hero_editions(design, axis)))
    attacks, left_out = _attacks(reader), 0
    if reader.chosen_over("target", ("defense", "resistant", *stats)):
        targets = [part.character(name) for name in _names(reader, "target", part.character_names)]

        def columns() -> Columns:
            # Which defense applies depends on the attack, so the two vary together.
            pairs = [(attack, target) for attack in attacks for target in targets]
            met = [target.defense_against(attack) for attack, target in pairs]
            return {
                **_attack_columns(attack for attack, _ in pairs),
                "target": [target.name for _, target in pairs],
                "defense": [defense for defense, _ in met],
                "resistant": [resistant for _, resistant in met],
                "resistant_share": [math.nan] * len(pairs),
                **{stat: [getattr(target, stat) for _, target in pairs] for stat in stats},
            }

        rest = [Dimension("attack and target", len(attacks) * len(targets), columns)]
    else:
        defenses, left_out = _defenses(reader)
        listed = Dimension("attack", len(attacks), partial(_attack_columns, attacks))
        rest = [listed, defenses, *_plain(reader, **stats)]
    dimensions = [Dimension.of(edition=editions), *rest]
    dimensions += _repeated_attacks(reader) if repeated else []
    others = math.prod(d.size for d in dimensions if d.name != "defense and resistant")
    return reader.grid(dimensions, left_out * others)


def hero_hits(design: Design, asked: Mapping[str, object]) -> Grid:
    return _hero_grid(design, asked, repeated=False)


def hero_survival(design: Design, asked: Mapping[str, object]) -> Grid:
    return _hero_grid(design, asked, repeated=True)


def goal_cells(design: Design, goal: Goal) -> Grid:
    if goal.system == "hero":
        return hero_hits(design, dict(goal.axes))
    return classified_hits(design, {"cool": 0, **dict(goal.axes)})
