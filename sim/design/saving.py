"""Writing a design out, and keeping every command's output off designs and sheets."""

import os
from collections.abc import Iterable, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit

from sim import files
from sim.design.loading import STARTER, as_design, as_path
from sim.design.model import ClassifiedDesign, Design
from sim.design.sheets import holds_sheet, sheet_csv
from sim.design.switches import SWITCHES, read_df, switches_of
from sim.design.toml import parse_toml
from sim.errors import InputError
from sim.games.classified.injury import ClassifiedRules
from sim.text import fold

SHEET_NAME = "locations.csv"

Table = MutableMapping[str, Any]


def init(folder: str | os.PathLike[str] = ".") -> Path:
    """Write the starter design and its sheet into a folder, for editing. Never overwrites."""
    target = as_path(folder, "folder")
    names = (STARTER.name, SHEET_NAME)
    files.write_new_files(target, {name: STARTER.with_name(name).read_bytes() for name in names})
    return target / STARTER.name


def save(design: Design, folder: str | os.PathLike[str]) -> Path:
    """Write a design, with its comments, and its sheet into a folder. Never overwrites."""
    design, target = as_design(design), as_path(folder, "folder")
    refuse_left_out(design, "saved")
    document = parse_toml(design.text)
    contents = {}
    if design.classified is not None:
        _update_classified(_table(document, "classified"), design.classified)
        contents[SHEET_NAME] = sheet_csv(design.classified.sheet)
    for key, value in design.hero_settings:
        _put(_table(_table(document, "hero"), "rules"), key, value)
    files.write_new_files(target, {STARTER.name: tomlkit.dumps(document).encode(), **contents})
    return target / STARTER.name


def refuse_left_out(design: Design, done: str) -> None:
    """Going on without part of a design would lose it, or pass goals that were never judged."""
    if design.left_out:
        raise InputError(
            f"the design can't be {done} with this sheet, which lacks things that it names:",
            *design.left_out,
        )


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


def refuse_overwriting(path: Path, designs: Iterable[Design]) -> None:
    """Raise if writing a result to `path` would replace a design or anyone's location sheet."""
    if not os.path.isfile(path):
        return
    sources = [
        source
        for design in designs
        for source in (design.path, design.classified and design.classified.sheet.path)
        if source and source.exists()
    ]
    in_use = any(path.samefile(source) for source in sources)
    if in_use or path.resolve().suffix.lower() == ".toml" or holds_sheet(path):
        raise InputError(
            f"{path} holds a design or a location sheet, and is never overwritten; "
            "pick another name"
        )
