"""A design file's plain values, by their keys. Goals and scenes have their names for keys."""

from collections.abc import Iterator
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
    if old is None and isinstance(new, dict) and new:
        old = {}  # a table that only holds what is set is no edit of its own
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
