"""A design file's text with other values, and every other line as it was.

tomlkit edits only the lines under one heading. Given the whole file it would gather goals that
stand apart, and count a heading's comments as those of the table above.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import tomlkit

from sim.bench.work.values import Keys, Values, by_name, folded, is_list, value_at
from sim.core.errors import InputError
from sim.core.toml import parse_toml, read_toml, spell
from sim.design.games import GAMES
from sim.design.rewriting import checked_text

_MAY_BE_EMPTY = (("variants",), ("classified", "armor"))
_ON_ONE_LINE = ("columns", "free", "versus")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


@dataclass
class _Table:
    keys: Keys
    heading: str
    lines: str = ""
    below: str = ""  # the blank lines and the comments that lead to the next heading

    def __str__(self) -> str:
        return self.heading + self.lines + self.below


def _is_toml(text: str) -> bool:
    with suppress(InputError):
        return read_toml(text) is not None
    return False


def _tables(text: str, values: Values) -> list[_Table]:
    tables, entries = [_Table((), "")], Counter[str]()
    for line in _LINE.findall(text):
        if not line.lstrip().startswith("[") or not _is_toml(tables[-1].lines):
            tables[-1].lines += line  # which may be inside a list or a text
            continue
        keys, inner = list[str](), read_toml(line)
        while inner and isinstance(inner, dict):
            [(key, inner)] = inner.items()
            keys.append(key)
        if is_list((keys[0],)):
            entries[keys[0]] += len(keys) == 1
            keys.insert(1, [*by_name(values[keys[0]])][entries[keys[0]] - 1])
        above = tables[-1]
        start = re.search(r"(?m)(^[ \t]*\n)*(^[ \t]*#.*\n)*\Z", above.lines)
        assert start
        above.lines, above.below = above.lines[: start.start()], start[0]
        tables.append(_Table(tuple(keys), line))
    return tables


def text_with(text: str, values: Values) -> str:
    def edited() -> str:
        old = read_toml(text)
        tables = _tables(text.removesuffix("\n") + "\n", old)
        for table in tables:
            _edit(table, by_name(value_at(old, table.keys)), value_at(values, table.keys))
        read = read_toml("".join(map(str, tables)))
        for new in _new_tables(_meaning(values), read, ()):
            _insert(new, tables)
        return "".join(map(str, tables))

    return text if read_toml(text) == values else checked_text(text, values, edited, _meaning)


def _edit(table: _Table, old: Values, new: Any) -> None:
    """`old` and `new` have what stands under the headings inside it, too."""
    if new is None:
        table.heading, new = "", {}
        table.below = table.below.lstrip("\n") if "#" not in table.below else table.below
    if old == new:
        return
    document = parse_toml(table.lines)

    def at(keys: tuple[Any, ...]) -> Any:
        """Looked up anew each time, as tomlkit's view of dotted keys goes stale."""
        found: Any = document
        for key in keys:
            found = found[key]
        return found

    def update(keys: tuple[Any, ...], here: Values, old: Values, new: Values) -> None:
        for key, now in new.items():
            if isinstance(here.get(key), dict) and isinstance(now, dict):
                update((*keys, key), here[key], old[key], now)
                continue
            if key in here and is_list((*table.keys, *keys, key)):  # written in brackets
                update_list(key, by_name(here[key]), by_name(now))
                continue
            is_new = key not in old and (keys or not _has_heading((*table.keys, key), now))
            if is_new or here.get(key, now) != now:
                at(keys)[key] = _on_one_line(now)
        for key in here.keys() - new.keys():
            del at(keys)[key]

    def update_list(key: str, was: Values, now: Values) -> None:
        for index, name in reversed([*enumerate(was)]):
            if name in now:
                update((key, index), was[name], was[name], now[name])
            else:
                del at((key,))[index]
        at((key,)).extend(_on_one_line(now[name]) for name in now if name not in was)

    update((), document.unwrap(), old, new)
    table.lines = tomlkit.dumps(document)


def _on_one_line(value: Any) -> Any:
    if isinstance(value, list):
        items = tomlkit.array()
        items.extend(map(_on_one_line, value))
        return items
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({key: _on_one_line(each) for key, each in value.items()})
    return table


def _has_heading(keys: Keys, value: Any) -> bool:
    """As in the starter."""
    inside_a_thing = keys[2:] if keys[0] == "variants" else keys[3:]
    short = keys[-1] in _ON_ONE_LINE or keys[1:-1] in (("weapons",), ("armor",)) or inside_a_thing
    return is_list(keys) or (isinstance(value, dict) and not short)


def _new_tables(wanted: Values, read: Any, keys: Keys) -> Iterator[_Table]:
    """For all that is wanted and isn't there yet."""
    there, lines = by_name(read), {}
    for key, value in wanted.items():
        if key not in there and not is_list(keys) and not _has_heading((*keys, key), value):
            lines[key] = _on_one_line(value)
    if lines or (read is None and not wanted):
        listed = is_list(keys[:-1])
        name = f"[{keys[0]}]" if listed else tomlkit.key(keys).as_string()
        document = tomlkit.document()
        document.update(lines)
        yield _Table(keys, f"\n[{name}]\n", tomlkit.dumps(document))
    for key, value in wanted.items():
        if isinstance(value, dict) and key not in lines:
            yield from _new_tables(value, there.get(key), (*keys, key))


def _insert(new: _Table, tables: list[_Table]) -> None:
    """After the last of its nearest kin, or else at the end."""
    for depth in reversed(range(len(new.keys))):
        if kin := [n for n, it in enumerate(tables) if it.keys[:depth] == new.keys[:depth]]:
            new.below, tables[kin[-1]].below = tables[kin[-1]].below, ""
            tables.insert(kin[-1] + 1, new)
            return


def _meaning(value: Any, keys: Keys = ()) -> Any:
    """Without the order of goals and scenes, or the empty tables that mean nothing."""

    def counts(keys: Keys) -> bool:
        return folded(keys) in [(game,) for game in GAMES] or folded(keys[:-1]) in _MAY_BE_EMPTY

    if not isinstance(value, dict) and not is_list(keys):
        return value
    found = {key: _meaning(each, (*keys, key)) for key, each in by_name(value).items()}
    return {key: each for key, each in found.items() if each != {} or counts((*keys, key))}


def text_with_key(text: str, keys: Keys, name: str) -> str:
    """tomlkit can't rename in place, so each place where the old name stands is tried."""
    *outer, old = keys

    def names_in(text: str) -> Values:
        with suppress(InputError):
            return by_name(value_at(read_toml(text), tuple(outer)))
        return {}

    if name in names_in(text):
        return text
    spellings = "|".join(map(re.escape, (spell(old), f"'{old}'", old)))
    new = spell(name) if is_list(keys[:-1]) else tomlkit.key(name).as_string()
    places = re.finditer(spellings, text, re.IGNORECASE)
    own = [x for x in places if name in names_in(text[: x.start()] + new + text[x.end() :])]
    for place in reversed(own):
        text = text[: place.start()] + new + text[place.end() :]
    return text


def with_line_ends(text: str, like: str) -> str:
    """Each line that `like` has too ends as it does there, and a new one as its first line."""
    old = {line.rstrip("\r\n"): line for line in _LINE.findall(like) if line[-1] in "\r\n"}
    first = re.search(r"\r\n|\r|\n", like)
    end = first[0] if first else "\n"
    lines = _LINE.findall(text)
    return "".join(old.get(x[:-1], x[:-1] + end) if x.endswith("\n") else x for x in lines)
