"""The edits that a fault asks for, where no form would make them plain."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from sim.bench.work.draft import Draft
from sim.bench.work.values import Keys, by_name, is_list, path_in_faults
from sim.core.errors import InputError
from sim.core.toml import read_toml
from sim.design.loading import FORMAT

_SETTINGS = {"die": ("classified", "rules", "die"), "columns": ("classified", "columns")}
_MOST_TABS = 8


class Mend(NamedTuple):
    words: str
    keys: Keys
    value: Any


def mends(draft: Draft, fault: str) -> Iterator[Mend]:
    for line, key in re.findall(r"`((die|columns) = [^`]+)`", fault):
        with suppress(InputError):
            yield Mend(f"Use {line}", _SETTINGS[key], read_toml(line)[key])
    for keys, place in draft.places.items():
        is_its = fault.startswith(str(place[0])) and ("weapons" in fault) == (
            "weapons_sheet" in keys
        )
        if is_its and "; pick one, as in " in fault:
            for file, tab in [tab.key for tab in draft.tabs_at(place) if tab.key[1]][:_MOST_TABS]:
                yield Mend(f"Use {tab}", keys, f"{file}#{tab}")
    fault = fault.removeprefix(f"{draft.file.path}: ")
    if fault.startswith("format: is missing"):
        yield Mend("Add it", ("format",), FORMAT)
    if stray := re.match(r"(.*?): (unknown key|is not for a)", fault):
        for keys in _every_key(draft.values, ()):
            if path_in_faults(draft.values, keys).lower() == stray[1].lower():
                yield Mend(f"Remove {keys[-1]}", keys, None)


def _every_key(table: Any, above: Keys) -> Iterator[Keys]:
    for key, value in by_name(table).items():
        yield (keys := (*above, key))
        if isinstance(value, dict) or is_list(keys):
            yield from _every_key(value, keys)
