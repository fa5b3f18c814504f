"""A design's file text, brought up to date with its edits."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from sim.core.listener import notice
from sim.core.text import fold
from sim.core.toml import (
    Document,
    as_read,
    as_written,
    comments,
    drop_others,
    inner,
    parse_toml,
    put,
    read_toml,
)
from sim.design.games import GAMES
from sim.design.model import Design, parts_of, variant_names
from sim.design.scenes import drop_scenes

Keys = Mapping[str, Mapping[str, object]]


def design_text(design: Design, keys: Keys | None = None) -> str:
    """`keys` go under each game's section."""
    document = parse_toml(design.text)
    wanted = document.unwrap()
    _update(wanted, design, keys or {})

    def edited() -> str:
        _update(document, design, keys or {})
        return tomlkit.dumps(document)

    return checked_text(design.text, wanted, edited)


def checked_text(
    old: str,
    wanted: Mapping[str, object],
    edited: Callable[[], str],
    meaning: Callable[[Any], object] = dict,
) -> str:
    """tomlkit can misplace a table added among dotted keys or out of order, so check its work."""
    with suppress(ValueError, LookupError, TOMLKitError):
        if meaning(read_toml(text := edited())) == meaning(wanted):
            return text
    notice("the design's layout couldn't be kept, so its comments are gathered at the top")
    return "\n".join([*comments(old), tomlkit.dumps(wanted)])


def _update(document: Document, design: Design, keys: Keys) -> None:
    for name, part in parts_of(design).items():
        if part is not None:
            GAMES[name].write(document, part)
    for game, values in keys.items():
        for key, value in values.items():
            if key != "tables" or key not in as_read(document, game, [key]).raw:
                put(inner(document, game), key, value)
    # Those that were left out for another sheet would keep the design from opening with it.
    drop_others(document, "variants", variant_names(design))
    drop_scenes(document, design)
    for name, values in document.get(as_written(document, "variants"), {}).items():
        if fold(name) == fold(design.variant):  # or applying it again would undo later edits
            values.clear()
