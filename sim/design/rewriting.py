"""A design file's text with other values, and every other line as it was.

tomlkit edits only the lines under one heading. Given the whole file it would gather goals that
stand apart, and count a heading's comments as those of the table above.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from sim.core.errors import InputError
from sim.core.listener import notice
from sim.core.text import fold
from sim.core.toml import as_read, as_written, comments, drop_others, inner, put, read_toml, spell
from sim.design.document import Keys, Values, by_name, folded, is_list, value_at
from sim.design.games import GAMES
from sim.design.model import Design, parts_of, variant_names
from sim.design.scenes import drop_scenes

_MAY_BE_EMPTY = (("variants",), ("classified", "armor"), ("classified", "effects"))
_ON_ONE_LINE = ("columns", "free", "versus")
# The blank lines and comments before a heading. A long text's last line may start with # too.
_LEAD = re.compile(r"""(?m)(^[ \t]*\n)*(^[ \t]*#(?!.*["']{3}).*\n)*\Z""")


def design_text(design: Design, keys: Mapping[str, Mapping[str, object]] | None = None) -> str:
    """Its file's text, brought up to date with its edits. `keys` go under each game's section."""
    values = read_toml(design.text)
    write_parts(values, design)
    for game, own in (keys or {}).items():
        for key, value in own.items():
            if value is None:
                inner(values, game).pop(as_written(inner(values, game), key), None)
            elif key != "tables" or key not in as_read(values, game, [key]).raw:
                put(inner(values, game), key, value)
    # Those that were left out for another sheet would keep the design from opening with it.
    drop_others(values, "variants", variant_names(design))
    drop_scenes(values, design)
    for name, variant in values.get(as_written(values, "variants"), {}).items():
        if fold(name) == fold(design.variant):  # or applying it again would undo later edits
            variant.clear()
    return text_with_every_comment(design.text, values)


def text_with_every_comment(old: str, values: Values) -> str:
    """Those that stood beside a value that has gone are put at the end."""
    text = text_with(old, values)
    loose = Counter(comments(old)) - Counter(comments(text))
    return "\n".join([text, *loose.elements(), ""]) if loose else text


def write_parts(values: Values, design: Design) -> None:
    for name, part in parts_of(design).items():
        if part is not None:
            GAMES[name].write(values, part)


def text_with(text: str, values: Values) -> str:
    """tomlkit can misplace a key that is added among dotted ones, so the result is read back."""
    if (old := read_toml(text)) == values:
        return text
    with suppress(ValueError, LookupError, TOMLKitError):
        edited = _edited(text, _keyed(old), _keyed(values))
        if meaning(read_toml(edited)) == meaning(values):
            return edited
    notice("the design's layout couldn't be kept, so its comments are gathered at the top")
    return "\n".join([*comments(text), tomlkit.dumps(values)])


def _keyed(values: Values) -> Values:
    """Goals and scenes are named once here, since a design may have thousands."""
    return {key: by_name(x) if is_list((key,)) else x for key, x in values.items()}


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
    names = {key: list(each) for key, each in values.items() if is_list((key,))}
    for line in (f"{each}\n" for each in text.removesuffix("\n").split("\n")):
        if not line.lstrip().startswith("[") or not _is_toml(tables[-1].lines):
            tables[-1].lines += line  # which may be inside a list or a text
            continue
        keys, heading = list[str](), read_toml(line)
        while heading and isinstance(heading, dict):
            [(key, heading)] = heading.items()
            keys.append(key)
        if is_list((keys[0],)):
            entries[keys[0]] += len(keys) == 1
            keys.insert(1, names[keys[0]][entries[keys[0]] - 1])
        above = tables[-1]
        start = _LEAD.search(above.lines)
        assert start
        above.lines, above.below = above.lines[: start.start()], start[0]
        tables.append(_Table(tuple(keys), line))
    return tables


def _edited(text: str, old: Values, new: Values) -> str:
    tables = _tables(text, old)
    for table in tables:
        _edit(table, by_name(value_at(old, table.keys)), value_at(new, table.keys))
    for table in _new_tables(meaning(new), read_toml("".join(map(str, tables))), ()):
        _insert(table, tables)
    return "".join(map(str, tables))


def _edit(table: _Table, old: Values, new: Any) -> None:
    """`old` and `new` have what stands under the headings inside it, too."""
    if new is None:
        table.heading, new = "", {}
        table.below = table.below.lstrip("\n") if "#" not in table.below else table.below
    if old == new:
        return
    document = tomlkit.parse(table.lines)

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
    short = (
        keys[-1] in _ON_ONE_LINE
        or keys[1:-1] in (("weapons",), ("armor",), ("effects",))
        or inside_a_thing
    )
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


def meaning(value: Any, keys: Keys = ()) -> Any:
    """Without the order of goals and scenes, or the empty tables that mean nothing."""

    def counts(keys: Keys) -> bool:
        return folded(keys) in [(game,) for game in GAMES] or folded(keys[:-1]) in _MAY_BE_EMPTY

    if not isinstance(value, dict) and not is_list(keys):
        return value
    found = {key: meaning(each, (*keys, key)) for key, each in by_name(value).items()}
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
