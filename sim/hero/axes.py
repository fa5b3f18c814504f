"""The axes of HERO's questions."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product

import numpy as np

from sim.core.errors import InputError, at
from sim.core.text import Names, quote
from sim.core.values import decimal_number, is_percent
from sim.engine import lifetimes, lists
from sim.engine.grid import Axis, Cell, Columns, Dimension, as_columns, names, numbers
from sim.engine.questions import Values
from sim.hero.attack import KINDS, Attack
from sim.hero.attack_text import parse_attack
from sim.hero.character import bounds
from sim.hero.rules import EDITIONS, HOUSE, Edition
from sim.hero.section import HeroDesign


def _editions(part: HeroDesign, asked: object) -> tuple[Edition, ...]:
    if isinstance(asked, Edition):
        return (asked,)
    return tuple(map(part.played, lists.names(asked, Names("edition", EDITIONS))))


def _resistant(item: object) -> Iterable[tuple[int, Fraction | None]]:
    """Pairs of points and share, only one of which applies."""
    if is_percent(item):
        if not 0 <= (share := decimal_number(item)) <= 1:
            raise InputError(f"a share of the defense runs from 0% to 100%, not {quote(item)}")
        return [(0, Fraction(share))]
    try:
        return [(points, None) for points in lists.number_range(item, *bounds("resistant"))]
    except InputError as error:
        raise InputError(f'{error}; give points, or a share such as "50%"') from None


def _stat(name: str, default: int, x_rank: int, figure: str = "") -> Axis:
    read, label = numbers(*bounds(name)), name.upper()
    return Axis(name, label, label + " {}", "", read, default, x_rank=x_rank, figure=figure)


EDITION = Axis(
    "edition",
    "Edition",
    help="classic, 5e or 6e. Default: the design's.",
    read=_editions,
    default=HeroDesign.played,
    mark=HOUSE,
)
ATTACK = Axis(
    "attack",
    "Attack",
    help="Such as 12d6 or 2.5d6K, in place of DC and kind.",
    read=lambda part, asked: lists.read_list(asked, lambda item: [parse_attack(item)]),
    replaces=("dc", "kind"),
)
DC = Axis(
    "dc",
    "DC",
    "DC {}",
    help="Damage Classes.",
    read=numbers(*bounds("dc")),
    default="2-16:2",
    said_by="attack",
    gaps=True,
    x_rank=5,
)
KIND = Axis(
    "kind",
    "Kind",
    help="normal or killing.",
    read=names(lambda part: Names("kind", KINDS)),
    default="all",
    said_by="attack",
)
TARGET = Axis(
    "target",
    "Target",
    "against {}",
    help="The design's characters, in place of the target's stats.",
    read=names(lambda part: part.character_names),
    replaces=("defense", "resistant", "con", "stun", "body"),
)
DEFENSE = Axis(
    "defense",
    "Defense",
    "defense {}",
    help="Total defense.",
    read=numbers(*bounds("defense")),
    default="0-40:5",
    x_rank=1,
)
RESISTANT = Axis(
    "resistant",
    "Resistant",
    "resistant {}",
    help="The resistant part of it, as points or a share.",
    read=lambda part, asked: lists.read_list(asked, _resistant),
    default="0%,50%,100%",
    x_rank=6,
)
RESISTANT_SHARE = Axis(
    "resistant_share",
    "Resistant share",
    "{} resistant",
    replaces=("resistant",),
    said_by="resistant",
    share=True,
)
CON = _stat("con", 20, x_rank=8, figure="p_stunned")
STUN = _stat("stun", 40, x_rank=7)
BODY = _stat("body", 10, x_rank=9, figure="p_dying")
A = Axis(
    "a",
    "A",
    help="A character. Default: every pair.",
    read=names(lambda part: part.character_names),
)
B = Axis("b", "B", "against {}", help="Another. Default: each of the others.", read=A.read)

_BLOW = (EDITION, ATTACK, DC, KIND, TARGET)
_DEFENSES = (DEFENSE, RESISTANT, RESISTANT_SHARE)
SWEEP = (*_BLOW, *_DEFENSES, CON, STUN, BODY)
SURVIVE = (*_BLOW, *_DEFENSES, STUN, BODY, *lifetimes.AXES)
ONE_HIT = tuple(replace(it, default=0) if it in (DEFENSE, RESISTANT) else it for it in SWEEP)
FIGHT = (EDITION, A, B)


def attacks_and_defenses(part: HeroDesign, values: Values) -> Iterator[Dimension]:
    if "attack" in values:
        asked, attacks = ["attack"], list(values["attack"])
    else:
        asked = ["dc", "kind"]
        with at("dc"):
            attacks = [Attack.of_dc(*pair) for pair in product(values["dc"], values["kind"])]
    if "target" in values:
        # Which defense applies depends on the attack, so the two vary together.
        def columns() -> Columns:
            pairs = product(attacks, values["target"])
            return as_columns(_blow(attack) | _target(part, name, attack) for attack, name in pairs)

        yield Dimension((*asked, "target"), len(attacks) * len(values["target"]), columns)
    else:
        yield Dimension(tuple(asked), len(attacks), lambda: as_columns(map(_blow, attacks)))
        yield _defenses(values["defense"], values["resistant"])


def _blow(attack: Attack) -> Cell:
    return {"attack": attack, "dc": attack.dc, "kind": attack.kind}


def _target(part: HeroDesign, name: str, attack: Attack) -> Cell:
    stats = vars(part.character(name).as_target(attack))
    return {"target": name, "resistant_share": math.nan} | {s: stats[s] for s in TARGET.replaces}


def _defenses(defenses: Sequence[int], parts: Sequence[tuple[int, Fraction | None]]) -> Dimension:
    """Each defense with each resistant part that fits in it."""
    least = np.array([points for points, _ in parts])
    fitting = int(np.searchsorted(np.sort(least), defenses, "right").sum())
    if not fitting:
        raise InputError("resistant: is part of the defense, so it can't be more than the defense")

    def row(defense: int, points: int, share: Fraction | None) -> Cell:
        if share is None:
            return {"defense": defense, "resistant": points, "resistant_share": math.nan}
        part, whole = share.as_integer_ratio()
        points = (2 * defense * part + whole) // (2 * whole)  # a half rounds up
        return {"defense": defense, "resistant": points, "resistant_share": float(share)}

    def columns() -> Columns:
        fits = ((total, index) for total in defenses for index in np.flatnonzero(least <= total))
        return as_columns(row(total, *parts[int(index)]) for total, index in fits)

    return Dimension(("defense", "resistant"), fitting, columns)


def pairings(part: HeroDesign, values: Values) -> Iterator[Dimension]:
    """With one side named, it meets each other character; with none, each pair meets once."""
    if "a" in values and "b" in values:
        return
    everyone = [character.name for character in part.characters]
    if len(everyone) < 2:
        raise InputError("a duel needs two characters; add each as [hero.characters.NAME]")
    named = values.get("a") or values.get("b")

    def columns() -> Columns:
        sides = values.get("a", everyone), values.get("b", everyone)
        met = product(*sides) if named else combinations(everyone, 2)
        return as_columns({"a": a, "b": b} for a, b in met if a != b)

    size = len(named) * (len(everyone) - 1) if named else math.comb(len(everyone), 2)
    yield Dimension(("a", "b"), size, columns)
