"""TOML text to tables, tables to checked values, and values back into a document."""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from typing import Any, TypeVar

import tomlkit

from sim.core import limits
from sim.core.errors import Fault, Faults, InputError, Mend, Where
from sim.core.text import Names, fold, printable, quote, tidy
from sim.core.toml_advice import FAILURES, QUOTED, advice

Value = TypeVar("Value")
TOP = Where()  # of a design file
Document = dict[str, Any]  # the values of a file that is being edited, or one of its tables


def read_toml(text: str) -> Document:
    """tomlkit says what is valid. tomllib takes less, but is twenty times as quick.

    Designs that open may have TOML 1.1, a heading twice, or a no-break space after a number.
    """
    _refuse_deep_nesting(text)
    with suppress(ValueError):
        return tomllib.loads(text)
    try:
        return tomlkit.parse(text).unwrap()
    except FAILURES as error:
        faults = advice(text, error) or [printable(str(error))[:200]]
        raise InputError(*(f"not valid TOML: {fault}" for fault in faults)) from None


def spell(value: object) -> str:
    """A value as a design file writes it."""
    return str(tomlkit.item(list(value) if isinstance(value, tuple) else value).as_string())


def comments(text: str) -> list[str]:
    return [found for found in QUOTED.findall(text) if found.startswith("#")]


def _refuse_deep_nesting(text: str) -> None:
    """Before parsing, since the parser recurses."""
    depth = dots = 0
    for mark in re.findall(r"[\[\]{}.=,\n]", QUOTED.sub("", text)):
        depth = max(depth + (mark in "[{") - (mark in "]}"), 0)
        dots = dots + 1 if mark == "." else 0
        if max(depth, dots) > limits.DESIGN_NESTING:
            raise InputError(f"nested too deeply: past the limit of {limits.DESIGN_NESTING} levels")


def key_path(path: Where, *inner: str | int) -> Where:
    """As in `goals[1].min`."""
    words = path.words
    for key in inner:
        if isinstance(key, int):
            words += f"[{key + 1}]"
        else:
            shown = key if re.fullmatch(r"[\w-]{1,60}", key) else quote(key)
            words += f".{shown}" if words else shown
    return Where(words, keys=(*path.keys, *inner))


def setting(keys: tuple[str, ...], value: object) -> str:
    """Advice: a line of a design file, and its heading."""
    return f"`{keys[-1]} = {spell(value)}` under [{'.'.join(keys[:-1])}]"


def entries(raw: object, path: Where, faults: Faults) -> Iterator[tuple[str, Any, Where]]:
    """A table's keys, values and key paths."""
    if not isinstance(raw, dict):
        faults.add(f"expected a table of keys and values, not {quote(raw)}", at=path)
        return
    seen: dict[str, str] = {}
    for key, value in raw.items():
        place = key_path(path, key)
        if not fold(key):
            faults.add("a name can't be empty", at=place)
        elif (first := seen.setdefault(fold(key), key)) != key:
            faults.add(f"{quote(first)} is already there; letter case is ignored", at=place)
        else:
            yield tidy(key), value, place


def stray(text: str, place: Where) -> Fault:
    """The fault of a key that shouldn't be there."""
    return Fault(text, (place,), (Mend(place.keys, None),))


class _Keys(Names):
    """A key that its table has already can't be what was meant."""

    def __init__(self, known: Iterable[str], written: Iterable[str]) -> None:
        super().__init__("key", known)
        self._written = set(map(fold, written))

    def meant(self, name: str) -> list[str]:
        return [key for key in super().meant(name) if fold(key) not in self._written]


class Section:
    """A table with known keys. A fault is noted, not raised, so that reading can go on."""

    def __init__(self, raw: object, path: Where, keys: Iterable[str], faults: Faults) -> None:
        self.path, self.faults, self.is_table = path, faults, isinstance(raw, dict)
        self.raw: dict[str, Any] = {}
        known = _Keys(keys, raw if isinstance(raw, dict) else ())
        for key, value, place in entries(raw, path, faults):
            try:
                self.raw[known.find(key)] = value
            except InputError as error:
                faults.add(stray(str(error), place))

    def get(self, key: str, read: Callable[[Any], Value], default: Value) -> Value:
        if key in self.raw:
            with self.faults.at(key_path(self.path, key)):
                return read(self.raw[key])
        return default

    def need(self, key: str, read: Callable[[Any], Value], stand_in: Value, expected: str) -> Value:
        if key not in self.raw and self.is_table:
            self.fault(key, f"is missing; expected {expected}")
        return self.get(key, read, stand_in)

    def fault(self, key: str, fault: str | Fault) -> None:
        self.faults.add(fault, at=key_path(self.path, key))

    def noting_in(self, faults: Faults) -> "Section":
        """The same table, with its later faults noted there."""
        section = copy(self)
        section.faults = faults
        return section

    def section(self, key: str, keys: Iterable[str]) -> "Section":
        return Section(self.raw.get(key, {}), key_path(self.path, key), keys, self.faults)

    def sound(self, key: str, readers: Mapping[str, Callable[[Any], Value]]) -> dict[str, Value]:
        """The values that have no fault, of a table inside this one."""
        table, values = self.section(key, readers), {}
        for name, given in table.raw.items():
            with self.faults.at(key_path(table.path, name)):
                values[name] = readers[name](given)
        return values

    def named_sections(self, key: str, keys: Iterable[str]) -> Iterator[tuple[str, "Section"]]:
        found = entries(self.raw.get(key, {}), key_path(self.path, key), self.faults)
        return ((name, Section(raw, place, keys, self.faults)) for name, raw, place in found)


def as_written(document: Document, key: str) -> str:
    """The key as the designer spelled it."""
    if key in document:
        return key
    return next((written for written in document if fold(written) == fold(key)), key)


def as_read(document: Document, key: str, keys: Iterable[str]) -> Section:
    """One table of a document as it stands, whatever its faults."""
    return Section(document.get(as_written(document, key), {}), TOP, keys, Faults())


def inner(document: Document, *keys: str) -> Document:
    """The table under these keys, made if need be."""
    for key in keys:
        document = document.setdefault(as_written(document, key), {})
    return document


def drop_others(document: Document, key: str, kept: Names) -> None:
    """From the table under this key, if there is one."""
    table = document.get(as_written(document, key), {})
    for name in [name for name in table if name not in kept] if isinstance(table, dict) else ():
        del table[name]


def put(document: Document, key: str, value: object) -> None:
    document[as_written(document, key)] = list(value) if isinstance(value, tuple) else value
