"""As much of a design as can be read, so that its forms and menus outlast a fault."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sim.classified import design_file
from sim.classified.section import ClassifiedDesign
from sim.classified.sheet_files import find_sheet
from sim.core.errors import Faults, InputError
from sim.core.toml import TOP, Section
from sim.design.document import Values
from sim.design.list_kinds import LIST_KINDS, find_lists
from sim.design.model import Design, parts_of
from sim.hero import design_file as hero_file
from sim.tables.entries import EntrySheet


class Readable(NamedTuple):
    classified: ClassifiedDesign | None  # unless one of its sheets can't be read
    lists: list[EntrySheet]

    @classmethod
    def of(cls, design: Design) -> "Readable":
        parts = filter(None, parts_of(design).values())
        return cls(design.classified, [sheet for part in parts for sheet in part.lists.values()])

    @classmethod
    def in_spite_of_faults(cls, values: Values, folder: Path) -> "Readable":
        """A faulty value is at its default. The sheet's texts may lack definitions."""
        keys = {"classified": design_file.KEYS, "hero": hero_file.KEYS}
        top = Section(values, TOP, keys, Faults())
        sections = {game: top.section(game, known) for game, known in keys.items()}
        found, _ = find_lists(sections, folder, None, None, Faults())
        lists, part = [x for each in found.lists.values() for x in each.values()], None
        own, read = sections["classified"], {sheet.kind for sheet in lists}
        named = (x for x in LIST_KINDS if x.game == "classified" and x.sheet_key in own.raw)
        with suppress(InputError):
            if read.issuperset(named) and (sheet := find_sheet(own, folder, None, None)):
                part = found.part("classified", partial(design_file.read, sheet=sheet))
        return cls(part, lists)
