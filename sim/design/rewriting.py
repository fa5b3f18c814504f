"""A design's file text, brought up to date with its edits."""

from collections.abc import MutableMapping
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from sim.classified.injury import ClassifiedRules
from sim.core.errors import InputError, notice
from sim.core.text import fold
from sim.core.toml import comments, parse_toml
from sim.design.model import ClassifiedDesign, Design
from sim.design.switches import SWITCHES, read_df, switches_of

SHEET_NAME = "locations.csv"

Table = MutableMapping[str, Any]


def design_text(design: Design) -> str:
    document = parse_toml(design.text)
    wanted = document.unwrap()
    _update(wanted, design)
    # tomlkit can misplace a table added among dotted keys or out of order, so check its work.
    with suppress(ValueError, TOMLKitError):
        _update(document, design)
        if parse_toml(text := tomlkit.dumps(document)).unwrap() == wanted:
            return text
    notice("the design's layout couldn't be kept, so its comments are gathered at the top")
    return "\n".join([*comments(design.text), tomlkit.dumps(wanted)])


def _update(document: Table, design: Design) -> None:
    if design.classified is not None:
        _update_classified(_table(document, "classified"), design.classified)
    for key, value in design.hero_settings:
        _put(_table(_table(document, "hero"), "rules"), key, value)


def _update_classified(section: Table, part: ClassifiedDesign) -> None:
    _put(section, "sheet", SHEET_NAME)
    weapons = {fold(name): entry for name, entry in _get(section, "weapons", {}).items()}
    for weapon in part.weapons:
        entry = weapons[fold(weapon.name)]
        if read_df(_get(entry, "df")) != weapon.df:
            _put(entry, "df", weapon.df)
    written = {fold(key): value for key, value in _plain(_get(section, "rules", {})).items()}
    before = ClassifiedDesign(part.sheet, ClassifiedRules())
    for key in switches_of("classified"):
        value = getattr(part.rules, key)
        if key in written:
            try:
                before = before.with_rules({key: SWITCHES[key].read(written[key])})
            except InputError:  # it names a location of the sheet that was replaced
                _put(_table(section, "rules"), key, value)
        if getattr(before.rules, key) != value:
            _put(_table(section, "rules"), key, value)


def _plain(table: Any) -> dict[str, Any]:
    return dict(table.unwrap() if hasattr(table, "unwrap") else table)


def _key(table: Table, key: str) -> str:
    """The key as the designer spelled it."""
    return next((written for written in table if fold(written) == key), key)


def _get(table: Table, key: str, default: object = None) -> Any:
    return table.get(_key(table, key), default)


def _put(table: Table, key: str, value: object) -> None:
    table[_key(table, key)] = list(value) if isinstance(value, tuple) else value


def _table(parent: Table, key: str) -> Table:
    if _get(parent, key) is None:
        parent[key] = {}
    table: Table = _get(parent, key)
    return table
