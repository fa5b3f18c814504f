"""A sheet, as a design file names it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from sim.core.errors import Fault, InputError, Mend, Where
from sim.core.files import as_path
from sim.core.toml import Section
from sim.core.values import words
from sim.tables.reading import FileAndTab, split_tab


def file_name(value: object) -> str:
    return str(as_path(words(value).strip(), "the sheet"))


def named_sheet(section: Section, key: str, folder: Path) -> FileAndTab | None:
    """None if the key is missing or faulty."""
    try:
        name = file_name(section.raw.get(key))
    except InputError:
        return None
    path, tab = split_tab(folder / name)
    if "\\" in name and not os.path.exists(path):  # written on Windows
        return split_tab(folder / name.replace("\\", "/"))
    return path, tab


@contextmanager
def at_its_key(section: Section, key: str, folder: Path) -> Iterator[None]:
    """A fault of the whole sheet leads to the key that names it, as do the tabs that it offers."""
    keys = (*section.path.keys, key)

    def placed(fault: Fault) -> Fault:
        _, tab = named_sheet(section, key, folder) or (None, None)
        file = str(section.raw.get(key)).strip().removesuffix(f"#{tab or ''}")
        mends = (x if x.keys else Mend(keys, f"{file}#{x.value}") for x in fault.mends)
        fault = replace(fault, mends=tuple(mends))
        return fault if fault.cells else fault.at(Where(keys=keys))

    try:
        yield
    except InputError as error:
        raise InputError(*map(placed, error.faults)) from None
