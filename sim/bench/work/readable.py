"""As much of a design as can be read, so that its forms and menus outlast a fault."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sim.bench.work.tabs import Tab, tabs_in
from sim.classified import design_file
from sim.classified.section import ClassifiedDesign
from sim.classified.sheet_files import find_sheet
from sim.core.errors import Faults, InputError
from sim.core.text import tidy
from sim.core.toml import TOP, Section
from sim.design.document import Values, by_name
from sim.design.list_kinds import LIST_KINDS, find_lists
from sim.design.model import Design, parts_of
from sim.design.scenes import with_scenes
from sim.hero import design_file as hero_file
from sim.hero.locations import COLUMNS
from sim.tables.columns.degree_headers import split_degree
from sim.tables.columns.headers import Role, meaning
from sim.tables.lists.entries import EntrySheet
from sim.tables.locations import LocationTable, Row
from sim.tables.naming import named_sheet
from sim.tables.reading import open_sheet
from sim.tables.sheet import Sheet


class Readable(NamedTuple):
    design: Design  # for its names, and never for a figure
    classified: ClassifiedDesign | None  # unless one of its sheets can't be read
    lists: list[EntrySheet]
    has_every_sheet: bool = True  # or else only names are taken from those that are faulty

    @classmethod
    def of(cls, design: Design) -> "Readable":
        lists = (x for part in parts_of(design).values() if part for x in part.lists.values())
        return cls(design, design.classified, list(lists))

    @classmethod
    def in_spite_of_faults(cls, values: Values, folder: Path) -> "Readable":
        """A faulty value is at its default. The sheet's texts may lack definitions."""
        keys = {"classified": design_file.KEYS, "hero": hero_file.KEYS}
        top = Section(values, TOP, keys, Faults())
        sections = {game: top.section(game, known) for game, known in keys.items()}
        found, _ = find_lists(sections, folder, None, None, Faults())
        sheet = hero_sheet = classified = hero = None
        with suppress(InputError):
            sheet = find_sheet(sections["classified"], folder, None, None)
        with suppress(InputError):
            hero_sheet = hero_file.find_sheet(sections["hero"], folder)
        unread = {game for game, x in zip(keys, (sheet, hero_sheet), strict=True) if not x}
        for kind in LIST_KINDS:
            own = sections[kind.game]
            if kind.sheet_key in own.raw and kind.key not in found.lists[kind.game]:
                unread.add(kind.game)
                names, _ = next(_names_on_tabs(own, kind.sheet_key, folder), ([], []))
                own.raw[kind.key] = {name: {} for name in names} | by_name(own.raw.get(kind.key))
        if "classified" in top.raw:
            sheet = sheet or _names_alone(sections["classified"], folder)
            classified = found.part("classified", partial(design_file.read, sheet=sheet))
        if "hero" in top.raw:
            hero_sheet = hero_sheet or _names_alone(sections["hero"], folder, COLUMNS)
            hero = found.part("hero", partial(hero_file.read, sheet=hero_sheet))
        design = with_scenes(values.get("scenes"), Design("", "", classified, hero), Faults())
        whole = None if "classified" in unread else classified
        return cls(design, whole, cls.of(design).lists, unread.isdisjoint(top.raw))


def _names_on_tabs(own: Section, key: str, folder: Path) -> Iterator[tuple[list[str], list[str]]]:
    """Of each tab that the key may mean: its rows' names, and its headers over ratings."""
    with suppress(InputError):
        place = named_sheet(own, key, folder)
        for name, saved in tabs_in(place[0], open_sheet(*place)).items() if place else ():
            tab = Tab(("", name), saved, saved.grid)
            rows = [cells for line, cells in tab.lines.items() if line > tab.header_line]
            tables = [
                tidy(header)
                for x, header in tab.lines.get(tab.header_line, {}).items()
                if meaning(header).role is Role.UNKNOWN and not split_degree(header)
                if x != tab.name_column and any(row.get(x, "")[-1:].isdigit() for row in rows)
            ]
            yield [tidy(row[tab.name_column]) for row in rows if tab.name_column in row], tables


def _names_alone(own: Section, folder: Path, tables: tuple[str, ...] = ()) -> Sheet:
    """In place of a location sheet that has a fault."""
    names, headers = next(_names_on_tabs(own, "sheet", folder), ([], []))
    tables = tables or tuple(headers)
    rows = (Row(name, ((n, n),), (1,) * len(tables)) for n, name in enumerate(names, start=1))
    return Sheet(LocationTable(tables, tuple(rows)))
