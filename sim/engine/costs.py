"""What a design charges for a step of a stat, or for a weapon or an armor."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from sim.core import limits
from sim.core.errors import InputError
from sim.core.text import Names, quote
from sim.core.toml import Section, entries, key_path, stray
from sim.core.values import decimal_number, is_percent


class Cost(NamedTuple):
    stat: str
    name: str  # of one thing that the stat may name; empty for a step, or for any swap
    points: Decimal


def read_points(value: object, may_be_free: bool = False) -> Decimal:
    least = Decimal(0 if may_be_free else "0.01")
    expected = InputError(f"expected points from {least} to {limits.STAT:,}, not {quote(value)}")
    try:
        points = decimal_number(value)
    except InputError:
        raise expected from None
    if is_percent(value) or not least <= points <= limits.STAT:
        raise expected
    return points


def read_costs(
    section: Section, stats: Iterable[str], choices: Mapping[str, Sequence[Any]]
) -> Iterator[Cost]:
    """A stat that has `choices` may price each of them."""
    faults, known = section.faults, Names("stat", stats)
    path = key_path(section.path, "costs")
    for key, given, place in entries(section.raw.get("costs", {}), path, faults):
        if key not in known:
            faults.add(stray(str(known.unknown(key)), place))
        elif (stat := known.find(key)) in choices and isinstance(given, dict):
            for name, points, inner_place in entries(given, place, faults):
                with faults.at(inner_place):
                    found = Names(stat, choices[stat]).find(name)
                    yield Cost(stat, found, read_points(points, may_be_free=True))
        else:
            with faults.at(place):
                yield Cost(stat, "", read_points(given))
