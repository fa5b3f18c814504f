"""The axes of a grid, as people ask for them: 5, "1-8", "0-40:5", "2,4,6-8", or a Python list."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from itertools import islice
from typing import TypeAlias, TypeVar

import numpy as np

from sim.core import limits
from sim.core.errors import Faults, InputError
from sim.core.text import Names, quote
from sim.core.values import typed, whole_number

Axis: TypeAlias = int | float | str | Iterable[int | float | str]
Value = TypeVar("Value", bound=Hashable)

_RANGE = re.compile(r"(\d+) ?(?:-|\.\.|to) ?(\d+)(?: ?: ?(\d+))?")
_MOST_FAULTS = 20


def _items(axis: object) -> Iterator[object]:
    if isinstance(axis, str) or not isinstance(axis, Iterable) or getattr(axis, "ndim", 1) == 0:
        yield axis
        return
    if isinstance(axis, Mapping | bytes):
        raise InputError(f"expected a value, a range or a list, not {quote(axis)}")
    too_many = f"past the limit of {limits.CELLS:,} cells in a grid"
    if isinstance(axis, range) and axis[limits.CELLS :]:
        raise InputError(too_many)
    rest = iter(axis)
    yield from islice(rest, limits.CELLS)
    for _ in rest:
        raise InputError(too_many)


def _split(item: object) -> list[object]:
    if not isinstance(item, str):
        return [item]
    return [part.strip() for part in re.split("[,，]", item) if part.strip()]


def _split_values(item: object) -> list[object]:
    if isinstance(item, str) and re.search(r"\d,0\d\d", item):
        raise InputError(f"commas separate values, so write {quote(item)} without them")
    return _split(item)


def read_axis(
    axis: object,
    read: Callable[[object], Iterable[Value]],
    split: Callable[[object], list[object]] = _split_values,
) -> tuple[Value, ...]:
    """Each value once, in the order asked for. `read` gives the values of one list item."""
    values: dict[Value, None] = {}
    faults = Faults()
    seen: set[str] = set()
    for part in (part for item in _items(axis) for part in split(item)):
        if isinstance(part, str):
            if part in seen:
                continue
            seen.add(part)
        with faults.at():
            values.update(dict.fromkeys(read(part)))
        if len(faults.found) >= _MOST_FAULTS:
            break
    faults.raise_any()
    if not values:
        raise InputError("is empty; give at least one value")
    return tuple(values)


def number_range(item: object, least: int, most: int) -> range:
    """One number, or one range. Its ends are checked before it is expanded."""
    found = _RANGE.fullmatch(typed(item).lower()) if isinstance(item, str) else None
    if found is None:
        if isinstance(item, str) and not re.fullmatch(r"[+-]?\.?\d[\d_.e]*", typed(item).lower()):
            raise InputError(
                f"expected a whole number or a range such as 1-8 or 0-40:5, not {quote(item)}"
            )
        number = whole_number(item, least, most)
        return range(number, number + 1)
    low, high = (whole_number(end, least, most) for end in found.group(1, 2))
    if low > high:
        raise InputError(f"the range {quote(item)} runs backwards; write {high}-{low}")
    if found[3] and not found[3].strip("0"):
        raise InputError(f"the range {quote(item)} has a step of 0")
    return range(low, high + 1, whole_number(found[3] or 1, 1, limits.CELLS))


def numbers(axis: object, least: int, most: int) -> tuple[int, ...]:
    return read_axis(axis, lambda item: number_range(item, least, most))


def reusable(axis: Axis | None) -> Axis | None:
    """An axis that can be read twice, which an iterator can't."""
    return list(islice(axis, limits.CELLS + 1)) if isinstance(axis, Iterator) else axis


def names(axis: object, known: Names) -> tuple[str, ...]:
    def split(item: object) -> list[object]:
        # A name may hold commas itself, as in "arm, left".
        parts, found = _split(item), []
        if isinstance(item, str) and item in known:
            return [item]
        while parts:
            joined = (
                (size, comma.join(map(str, parts[:size])))
                for size in range(min(len(parts), 4), 1, -1)
                for comma in (", ", ",")
            )
            size, name = next((pair for pair in joined if pair[1] in known), (1, parts[0]))
            found.append(name)
            del parts[:size]
        return found

    return read_axis(axis, lambda item: [known.find(item)], split)


def names_or_none(axis: object, known: Names) -> tuple[str, ...]:
    return () if isinstance(axis, str | list | tuple) and not axis else names(axis, known)


def spread(values: Iterable[Value], most: int) -> list[Value]:
    """Up to `most` of the values, evenly spaced, with both ends."""
    items = list(values)
    picks = np.linspace(0, len(items) - 1, min(most, len(items))).round().astype(int)
    return [items[pick] for pick in picks]
