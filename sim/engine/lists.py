"""Lists of values, as people ask for them: 5, "1-8", "0-40:5", "2,4,6-8", or a Python list."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from itertools import islice
from typing import TypeAlias, TypeVar

import numpy as np

from sim.core import limits
from sim.core.errors import Faults, InputError
from sim.core.text import Names, quote
from sim.core.values import typed, whole_number

Asked: TypeAlias = int | float | str | Iterable[int | float | str] | None
Value = TypeVar("Value", bound=Hashable)

_RANGE = re.compile(r"(\d+) ?(?:-|\.\.|to) ?(\d+)(?: ?: ?(\d+))?")
_MOST_FAULTS = 20


def _items(asked: object) -> list[object]:
    if isinstance(asked, str) or not isinstance(asked, Iterable) or getattr(asked, "ndim", 1) == 0:
        return [asked]
    if isinstance(asked, Mapping | bytes):
        raise InputError(f"expected a value, a range or a list, not {quote(asked)}")
    if len(items := list(islice(asked, limits.CELLS + 1))) > limits.CELLS:
        raise InputError(f"past the limit of {limits.CELLS:,} cells in a grid; give fewer values")
    return items


def split_values(item: object) -> list[object]:
    """At each comma that is not inside brackets."""
    if not isinstance(item, str):
        return [item]
    if re.search(r"\d,0\d\d", item):
        plain = re.sub(r"(?<=\d),(?=0\d\d)|(?<=\b\d),(?=\d{3}\b)", "", item)
        raise InputError(f"commas separate values, so for {quote(item)} write {quote(plain)}")
    parts, depth = [""], 0
    for piece in re.split(r"([][(),，])", item):
        depth = max(depth + (piece in ("[", "(")) - (piece in ("]", ")")), 0)
        if piece in (",", "，") and not depth:
            parts.append("")
        else:
            parts[-1] += piece
    return [part.strip() for part in parts if part.strip()]


def read_list(
    asked: object,
    read: Callable[[object], Iterable[Value]],
    split: Callable[[object], list[object]] = split_values,
) -> tuple[Value, ...]:
    """Each value once, in the order asked for. `read` gives the values of one list item."""
    values: dict[Value, None] = {}
    faults = Faults()
    seen: set[str] = set()
    for part in (part for item in _items(asked) for part in split(item)):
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


def as_range(item: object) -> re.Match[str] | None:
    return _RANGE.fullmatch(typed(item).lower()) if isinstance(item, str) else None


def number_range(item: object, least: int, most: int) -> range:
    """One number, or one range. Its ends are checked before it is expanded."""
    found = as_range(item)
    if found is None:
        if isinstance(item, str) and not re.fullmatch(r"[+-]?\.?\d[\d_.e]*", typed(item).lower()):
            raise InputError(
                f"expected a whole number or a range such as 1-8 or 0-40:5, not {quote(item)}"
            )
        number = whole_number(item, least, most)
        return range(number, number + 1)
    low, high = (whole_number(end, least, most) for end in found.group(1, 2))
    if low > high:
        step = f":{found[3]}" if found[3] else ""
        raise InputError(f"the range {quote(item)} runs backwards; write {high}-{low}{step}")
    if found[3] and not found[3].strip("0"):
        raise InputError(f"the range {quote(item)} has a step of 0")
    return range(low, high + 1, whole_number(found[3] or 1, 1, limits.CELLS))


def numbers(asked: object, least: int, most: int) -> tuple[int, ...]:
    return read_list(asked, lambda item: number_range(item, least, most))


def reusable(asked: object) -> object:
    """The same, but able to be read twice, which an iterator isn't."""
    return list(islice(asked, limits.CELLS + 1)) if isinstance(asked, Iterator) else asked


def names(asked: object, known: Names) -> tuple[str, ...]:
    def split(item: object) -> list[object]:
        # A name may hold commas itself, as in "arm, left".
        if not isinstance(item, str) or item in known:
            return [item]
        parts = [part.strip() for part in re.split("[,，]", item) if part.strip()]
        found: list[object] = []
        while parts:
            joined = (
                (size, comma.join(parts[:size]))
                for size in range(min(len(parts), 4), 1, -1)
                for comma in (", ", ",")
            )
            size, name = next((pair for pair in joined if pair[1] in known), (1, parts[0]))
            found.append(name)
            del parts[:size]
        return found

    return read_list(asked, known.each, split)


def names_or_none(asked: object, known: Names) -> tuple[str, ...]:
    return () if isinstance(asked, str | list | tuple) and not asked else names(asked, known)


def spread(values: Iterable[Value], most: int) -> list[Value]:
    """Up to `most` of the values, evenly spaced, with both ends."""
    items = list(values)
    picks = np.linspace(0, len(items) - 1, min(most, len(items))).round().astype(int)
    return [items[pick] for pick in picks]
