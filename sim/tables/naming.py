"""A sheet, as a design file names it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from sim.core.errors import Fault, InputError, Mend, Where
from sim.core.files import as_path
from sim.core.text import listing, quote, tidy
from sim.core.toml import Section
from sim.core.values import words
from sim.tables.columns.declared import ROLL_JOBS, TEXT_JOBS, Headers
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


def named_columns(section: Section, key: str, known: Iterable[str]) -> Headers | None:
    """What the design says that each column is. None if that is faulty."""
    before, given = len(section.faults.found), section.section(key, known)
    columns = {job: given.get(job, partial(_headers, job), tuple[str, ...]()) for job in given.raw}
    if (rolls := sorted(columns.keys() & ROLL_JOBS))[1:] and rolls != ["first_roll", "last_roll"]:
        given.fault(rolls[1], f"{listing(rolls)} each give the rolls; keep one")
    return None if section.faults.found[before:] else columns


def _headers(job: str, value: object) -> tuple[str, ...]:
    names = value if isinstance(value, list) else [value]
    if len(names) != 1 and job not in TEXT_JOBS and not (names and job == "roll"):
        raise InputError(f"expected one column's header, not {quote(value)}")
    return tuple(tidy(words(name)) for name in names)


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
