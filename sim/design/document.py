"""A design file's plain values, by their keys. Goals and scenes have their names for keys."""

from collections.abc import Iterator
from itertools import dropwhile
from typing import Any

from sim.core.errors import KeyPath
from sim.core.text import fold
from sim.core.toml import as_written

Keys = tuple[str, ...]
Values = dict[str, Any]
LISTS = ("goals", "scenes")


def folded(keys: Keys) -> Keys:
    return tuple(map(fold, keys))


def _name(entry: Any, number: int) -> str:
    name = entry.get(as_written(entry, "name")) if isinstance(entry, dict) else None
    return name if isinstance(name, str) and name.strip() else f"Number {number}"


def by_name(table: Any) -> Values:
    """A table as it is, or a list's entries. Each has a key, even in a faulty list."""
    if not isinstance(table, list):
        return table if isinstance(table, dict) else {}
    found: Values = {}
    for number, entry in enumerate(table, start=1):
        name = _name(entry, number)
        found[f"{name} ({number})" if name in found else name] = entry
    return found


def value_at(values: Any, keys: Keys) -> Any:
    """None if it isn't there."""
    for key in keys:
        table = by_name(values)
        values = table.get(as_written(table, key))
    return values


def leaves(table: Any) -> Iterator[tuple[Keys, Any]]:
    """TOML reads `pistol.df = 7` as a table in a table."""
    for key, value in table.items() if isinstance(table, dict) else ():
        inner = leaves(value) if isinstance(value, dict) else [((), value)]
        yield from (((key, *keys), each) for keys, each in inner)


def with_value(values: Values, keys: Keys, value: Any) -> Values:
    """A copy, which shares what didn't change. None removes the value."""
    if value is None and value_at(values, keys) is None:
        return values
    edited: Values = _with(values, keys, value)
    if fold(keys[0]) in LISTS and keys[1:]:
        key = as_written(edited, keys[0])
        # An edit may be to an entry that has since gone from the file.
        if keys[2:] and value_at(values, keys[:2]) is None:
            edited[key][keys[1]] = {"name": keys[1], **edited[key][keys[1]]}
        edited[key] = list(edited[key].values())
        if not edited[key]:
            del edited[key]
    return edited


def _with(values: Any, keys: Keys, value: Any) -> Any:
    if not keys:
        return value
    table = dict(by_name(values))
    key = as_written(table, keys[0])
    table[key] = _with(table.get(key), keys[1:], value)
    if table[key] is None:
        del table[key]
    return table


def is_list(keys: Keys) -> bool:
    return len(keys) == 1 and fold(keys[0]) in LISTS


def is_entry(keys: Keys) -> bool:
    """Whether they lead to what is added and removed whole: a game, a goal, a weapon."""
    first = fold(keys[0]) if keys else ""
    if first in (*LISTS, "variants"):
        return len(keys) == 2
    return len(keys) == 1 or (len(keys) == 3 and fold(keys[1]) not in ("rules", "tune"))


def with_value_from(values: Values, keys: Keys, source: Values) -> Values:
    """With the source's value there. One that comes back goes where the source has it."""
    value, outer = value_at(source, keys), keys[:-1]
    is_back = value is not None and value_at(values, keys) is None
    values = with_value(values, keys, value)
    if is_back and outer:
        *others, own = by_name(value_at(values, outer)).items()
        later = [*dropwhile(lambda key: key != own[0], by_name(value_at(source, outer)))]
        others.insert(next((n for n, x in enumerate(others) if x[0] in later), len(others)), own)
        values = with_value(
            values, outer, [x for _, x in others] if is_list(outer) else dict(others)
        )
    # Or an empty table would be left.
    while outer and value_at(values, outer) == {} and value_at(source, outer) is None:
        values, outer = with_value(values, outer, None), outer[:-1]
    return values


def with_key(values: Values, keys: Keys, name: str) -> Values:
    """A copy in which one entry has another name, and keeps its place. It replaces none."""
    *outer, old = keys
    entry, taken = value_at(values, keys), value_at(values, (*outer, name))
    if entry is None or (taken is not None and fold(name) != fold(old)):
        return values
    if is_list(keys[:-1]):
        return with_value(values, keys, with_value(entry, ("name",), name))
    table = by_name(value_at(values, keys[:-1]))
    old = as_written(table, old)
    return with_value(values, tuple(outer), {name if k == old else k: x for k, x in table.items()})


def differences(old: Any, new: Any, keys: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    """The values to set, in order to make `old` into `new`."""
    if old == new:
        return
    if is_list(keys):
        old, new = by_name(old), by_name(new)
    if not is_entry(keys) and all(x is None or (isinstance(x, dict)) for x in (old, new)):
        old, new = old or {}, new or {}  # a table that only holds others is no edit of its own
    if not isinstance(new, dict) or not isinstance(old, dict):
        yield keys, new
        return
    for key in old | new:
        yield from differences(old.get(key), new.get(key), (*keys, key))


def with_names(values: Values, path: KeyPath) -> Keys:
    """A fault's keys, with a goal's or a scene's name in place of its number."""
    keys: Keys = ()
    for key in path:
        keys += (key if isinstance(key, str) else [*by_name(value_at(values, keys))][key],)
    return keys
