"""As much of a design as can be read, so that its forms and menus outlast a fault."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sim.bench.work.layouts import RATINGS, Layout, SheetKey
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
from sim.tables.lists.entries import EntrySheet
from sim.tables.locations import LocationTable, Row
from sim.tables.reading import open_sheet
from sim.tables.sheet import Sheet


class Readable(NamedTuple):
    design: Design  # for its names, and never for a figure
    classified: ClassifiedDesign | None  # unless one of its sheets can't be read
    lists: list[EntrySheet]
    refused: Mapping[SheetKey, Layout | None] = {}  # the sheets from which only names are taken

    @property
    def has_every_sheet(self) -> bool:
        return not self.refused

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
        uses = [values, *(each.entries() for each in found.lists["classified"].values())]
        with suppress(InputError):
            sheet = find_sheet(sections["classified"], folder, None, None, uses)
        with suppress(InputError):
            hero_sheet = hero_file.find_sheet(sections["hero"], folder)
        read = {SheetKey("classified"): sheet, SheetKey("hero"): hero_sheet}
        refused = {
            x: _likeliest(x, values, folder) for x in read if x.game in top.raw and not read[x]
        }
        for kind in LIST_KINDS:
            own, key = sections[kind.game], SheetKey(kind.game, kind)
            if kind.sheet_key in own.raw and kind.key not in found.lists[kind.game]:
                refused[key] = _likeliest(key, values, folder)
                listed: Values = {name: {} for name in _names(refused[key])}
                own.raw[kind.key] = listed | by_name(own.raw.get(kind.key))
        if "classified" in top.raw:
            sheet = sheet or _names_alone(refused[SheetKey("classified")])
            classified = found.part("classified", partial(design_file.read, sheet=sheet))
        if "hero" in top.raw:
            hero_sheet = hero_sheet or _names_alone(refused[SheetKey("hero")], COLUMNS)
            hero = found.part("hero", partial(hero_file.read, sheet=hero_sheet))
        design = with_scenes(values.get("scenes"), Design("", "", classified, hero), Faults())
        whole = None if any(key.game == "classified" for key in refused) else classified
        return cls(design, whole, cls.of(design).lists, refused)


def _likeliest(key: SheetKey, values: Values, folder: Path) -> Layout | None:
    with suppress(InputError):
        if place := key.place(values, folder):
            return key.likeliest(open_sheet(*place).worksheets, key.declared(values, folder))
    return None


def _names(layout: Layout | None) -> list[str]:
    cells = (row.cells.get(layout.names) for row in layout.rows) if layout else ()
    return [tidy(cell) for cell in cells if cell]


def _names_alone(layout: Layout | None, tables: tuple[str, ...] = ()) -> Sheet:
    """In place of a location sheet that has a fault."""
    roles = layout.roles.values() if layout else ()
    tables = tables or tuple(role.name for role in roles if role.job == RATINGS and role.name)
    rows = (Row(x, ((n, n),), (1,) * len(tables)) for n, x in enumerate(_names(layout), start=1))
    return Sheet(LocationTable(tables, tuple(rows)))
