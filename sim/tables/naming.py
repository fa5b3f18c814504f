"""A sheet, as a design file names it."""

import os
from pathlib import Path

from sim.core.errors import InputError
from sim.core.files import as_path
from sim.core.toml import Section
from sim.core.values import words
from sim.tables.reading import Place, split_tab


def file_name(value: object) -> str:
    return str(as_path(words(value).strip(), "the sheet"))


def named_sheet(section: Section, key: str, folder: Path) -> Place | None:
    """None if the key is missing or faulty."""
    try:
        name = file_name(section.raw.get(key))
    except InputError:
        return None
    path, tab = split_tab(folder / name)
    if "\\" in name and not os.path.exists(path):  # written on Windows
        return split_tab(folder / name.replace("\\", "/"))
    return path, tab
