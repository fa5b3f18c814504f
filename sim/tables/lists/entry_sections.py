"""A game's lists as part of its section of the design file, with their faults at their cells."""

import os
from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from pathlib import Path

from sim.core.errors import Fault, KeyPath, Where
from sim.core.listener import notice
from sim.core.text import fold, printable
from sim.core.toml import Section, key_path
from sim.tables.cells.ranges import split_range
from sim.tables.columns.declared import TEXT_JOBS, Headers
from sim.tables.lists.entries import NAME, EntryRow, EntrySheet, ListKind, Lists
from sim.tables.lists.entry_reading import holds_list, read_list
from sim.tables.naming import named_columns, named_sheet
from sim.tables.reading import FileAndTab, has_tab, split_tab


def _place(kind: ListKind, section: Section, folder: Path) -> FileAndTab:
    place = named_sheet(section, kind.sheet_key, folder)
    assert place
    return place


def list_columns(kind: ListKind, section: Section) -> Headers:
    return named_columns(section, kind.keys[1], (NAME, *kind.columns, *TEXT_JOBS)) or {}


def find_list(kind: ListKind, section: Section, folder: Path) -> EntrySheet:
    """The one that the section names."""
    return read_list(kind, *_place(kind, section, folder), list_columns(kind, section))


def list_in_draft(
    kind: ListKind, section: Section, folder: Path, other: Path, replaced: Path | None
) -> EntrySheet | None:
    """The one in `other`, a sheet that is given in place of the file `replaced`."""
    (path, tab), draft = _place(kind, section, folder), split_tab(other)[0]
    if split_range(tab)[0] and has_tab(draft, tab or ""):
        return read_list(kind, draft, tab, list_columns(kind, section))
    if holds_list(kind, draft):
        found = read_list(kind, draft, None)
        notice(f"the {kind.key} are those of {draft} too")
        return found
    if replaced and os.path.realpath(replaced) == os.path.realpath(path):
        notice(f"{draft} has no list of {kind.key}, so those of {path} are used")
    return None


def with_rows(section: Section, lists: Lists) -> Section:
    """With each list's rows before the section's own entries."""
    whole = copy(section)
    whole.raw = dict(section.raw)
    for key, sheet in lists.items():
        if isinstance(own := section.raw.get(key, {}), dict):
            listed, names = sheet.entries(), {fold(name): name for name in own}
            for name in [name for name in listed if fold(name) in names]:
                text = f"is in the {sheet.kind.sheet_key} too; keep one of them"
                section.faults.add(text, at=key_path(section.path, key, names[fold(name)]))
                del listed[name]
            whole.raw[key] = listed | own
    return whole


def at_cells(faults: Iterable[Fault], section: Section, lists: Lists) -> list[Fault]:
    """Those of a row lead to its cell, in place of a key that the design file doesn't have."""
    rows: dict[KeyPath, tuple[EntrySheet, EntryRow]] = {}
    for key, sheet in lists.items():
        own = section.raw.get(key)
        names = set(map(fold, own)) if isinstance(own, dict) else set()
        listed = (row for row in sheet.rows if fold(row.name) not in names)
        rows |= {(*section.path.keys, key, row.name): (sheet, row) for row in listed}

    def placed(fault: Fault) -> Fault:
        if fault.keys[:3] not in rows:
            return fault
        (sheet, row), key = rows[fault.keys[:3]], str((*fault.keys, NAME)[3])
        cell, tab = row.places.get(key, row.places[NAME]), sheet.source.place
        place = replace(tab, words=f"{tab}, {cell}", cells=cell.cells)
        inner = (each for each in fault.places if not each.keys)
        return replace(fault, places=(Where(printable(row.name)), place, *inner), mends=())

    return list(map(placed, faults))
