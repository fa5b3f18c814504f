"""Writing a design out, and keeping every command's output off designs and sheets."""

import os
from collections.abc import Iterable, MutableMapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from sim import files
from sim.design.loading import STARTER, as_design, as_path
from sim.design.model import ClassifiedDesign, Design
from sim.design.sheets import holds_sheet, sheet_csv
from sim.design.switches import SWITCHES, read_df, switches_of
from sim.design.toml import comments, parse_toml
from sim.errors import InputError, notice
from sim.games.classified.injury import ClassifiedRules
from sim.text import fold, listing

SHEET_NAME = "locations.csv"
REPORT_MARK = "<!-- Written by hitlab report, which overwrites this file. -->"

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
    contents = {STARTER.name: _design_text(design).encode()}
    if design.classified is not None:
        contents[SHEET_NAME] = sheet_csv(design.classified.sheet)
    files.write_new_files(target, contents)
    return target / STARTER.name


def _design_text(design: Design) -> str:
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


def saved_names(design: Design) -> list[str]:
    return [STARTER.name, *[SHEET_NAME] * (design.classified is not None)]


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


def check_destination(path: Path, kinds: Sequence[str], designs: Iterable[Design]) -> None:
    """Raise unless a result may be written here: never over a design or anyone's sheet."""
    if os.path.isfile(path):
        sources = (
            source
            for design in designs
            for source in (design.path, design.classified and design.classified.sheet.path)
        )
        in_use = any(source and source.exists() and path.samefile(source) for source in sources)
        if in_use or path.resolve().suffix.lower() == ".toml" or _is_sheet(path):
            raise InputError(
                f"{path} holds a design or a location sheet, and is never overwritten; "
                "pick another name"
            )
    if path.suffix.lower() not in kinds:
        raise InputError(f"can't write {path}: its name must end in {listing(kinds, 'or')}")
    files.check_writable(path)


def _is_sheet(path: Path) -> bool:
    """A Markdown report quotes the location table, but is ours to write again."""
    with suppress(OSError), path.open("rb") as file:
        if file.readline(200).startswith(REPORT_MARK.encode()):
            return False
    return path.suffix.lower() not in (".png", ".svg", ".html", ".json") and holds_sheet(path)
