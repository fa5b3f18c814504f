"""The rule switches."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from sim.core import limits
from sim.core.errors import InputError
from sim.core.text import find, quote
from sim.core.values import times, whole_number
from sim.engine.switches import ASSUMED, STATED, switch
from sim.tables.die import Die

_EVERY_HIT = ("sweep", "survive")
_TIES = ("lower", "upper")


def read_die(value: object) -> int | str:
    return Die.read(value).setting


def _three(value: object) -> list[object]:
    items = value.split(",") if isinstance(value, str) else value
    if not isinstance(items, list | tuple) or len(items) != 3:
        raise InputError(
            f"expected three values in brackets, for 1DI, 2DI and 3DI, not {quote(value)}"
        )
    return list(items)


def _thresholds(value: object) -> tuple[int, ...]:
    multiples = tuple(times(item, least=1) for item in _three(value))
    if any(low >= high for low, high in pairwise(multiples)):
        raise InputError(f"must rise, as [1, 3, 5] does, not {quote(value)}")
    return multiples


def _ties(value: object) -> tuple[str, ...]:
    items = [value] * 3 if isinstance(value, str) and "," not in value else _three(value)
    return tuple(find(item, _TIES, "tie rule") for item in items)


@dataclass(frozen=True)
class ClassifiedRules:
    die: int | str = switch(
        100, "The location die: its faces, or dice such as 3d6", STATED, _EVERY_HIT, read=read_die
    )
    thresholds: tuple[int, ...] = switch(
        (1, 3, 5),
        "Multiples of Toughness that bring 1DI, 2DI and 3DI",
        STATED,
        _EVERY_HIT,
        read=_thresholds,
    )
    ties: tuple[str, ...] = switch(
        ("lower", "lower", "lower"),
        "The degree of damage exactly on each threshold",
        f"{STATED} for the first and last, {ASSUMED} for the middle",
        _EVERY_HIT,
        read=_ties,
        choices=_TIES,
    )
    cool_per_df: int = switch(
        1,
        "Cool for each point of DF; a remainder buys nothing",
        ASSUMED,
        _EVERY_HIT,
        read=partial(whole_number, least=1, most=limits.COOL),
        what_if="a point of DF cost {new} Cool, not {old}",
    )
    min_df: int = switch(
        1,
        "Cool never takes a DF below this",
        ASSUMED,
        _EVERY_HIT,
        read=times,
        what_if="Cool could take a DF down to {new}, not {old}",
    )
    never_down: tuple[str, ...] = switch(
        (),
        "Locations where no injury puts the target down",
        ASSUMED,
        ("survive",),
        names=lambda part: part.locations.location_names,
    )
