"""Every kind of list that a design may keep on a tab, and reading those that it names."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from sim.classified import list_kinds as classified
from sim.classified.section import ClassifiedDesign
from sim.core.errors import Fault, Faults, InputError, Mend, Notice
from sim.core.text import printable, quote
from sim.core.toml import Section, setting
from sim.design.model import Design, parts_of
from sim.hero import list_kinds as hero
from sim.hero.section import HeroDesign
from sim.tables.cells.file_formats import read_workbook
from sim.tables.current import edited_lists
from sim.tables.lists.entries import EntrySheet, ListKind
from sim.tables.lists.entry_headers import header_of
from sim.tables.lists.entry_sections import at_cells, find_list, list_in_draft, with_rows
from sim.tables.naming import at_its_key, file_name, named_sheet
from sim.tables.reading import place_of

LIST_KINDS = (*classified.LIST_KINDS, *hero.LIST_KINDS)
GamePart = TypeVar("GamePart", ClassifiedDesign, HeroDesign)


class DesignLists(NamedTuple):
    sections: Mapping[str, Section]  # by game
    lists: dict[str, dict[str, EntrySheet]]  # by game, and by the kind's key

    @property
    def complete(self) -> bool:
        """Whether every list that is named was read."""
        named = (kind for kind in LIST_KINDS if kind.sheet_key in self.sections[kind.game].raw)
        return all(kind.key in self.lists[kind.game] for kind in named)

    def part(self, game: str, read: Callable[[Section], GamePart]) -> GamePart:
        lists = self.lists[game]
        part = replace(read(with_rows(self.sections[game], lists)), lists=lists)
        # Each row learns the entry that was made of it, so that an edit can be told.
        return replace(part, lists=edited_lists(part))

    def placed(self, faults: Iterable[Fault]) -> list[Fault]:
        """Those of a row, at its cell."""
        for game, section in self.sections.items():
            faults = at_cells(faults, section, self.lists[game])
        return list(faults)

    def of_values(self, faults: Iterable[Fault]) -> list[Fault]:
        """Those of cells that don't just name a thing that is lacking."""
        naming = {(kind.game, kind.key, key) for kind in LIST_KINDS for key in kind.naming}
        others = (x for x in faults if x.keys[:2] + x.keys[3:4] not in naming)
        return [fault for fault in self.placed(others) if fault.cells]


def find_lists(
    sections: Mapping[str, Section],
    folder: Path,
    other: Path | None,
    earlier: Design | None,
    faults: Faults,
) -> tuple[DesignLists, DesignLists]:
    """The design's own, and those to use with the sheet `other`, which may have lists too.

    `earlier` has the design's own with their edits.
    """
    own, used = (DesignLists(sections, {game: {} for game in sections}) for _ in range(2))
    replaced, _ = named_sheet(sections["classified"], "sheet", folder) or (None, None)
    for kind in LIST_KINDS:
        section, part = sections[kind.game], earlier and parts_of(earlier)[kind.game]
        if not section.get(kind.sheet_key, file_name, ""):
            continue
        found = edited_lists(part).get(kind.key) if part else None
        with faults.at(), at_its_key(section, kind.sheet_key, folder):
            draft = list_in_draft(kind, section, folder, other, replaced) if other else None
            # Beside a draft, the design's own workbook may be gone.
            with suppress(InputError) if draft else nullcontext():
                found = found or find_list(kind, section, folder)
            if either := found or draft:
                own.lists[kind.game][kind.key] = either
                used.lists[kind.game][kind.key] = draft or either
    return own, used


@lru_cache(maxsize=8)
def lists_in(workbook: bytes) -> list[tuple[ListKind, str]]:
    """Each list that it shows, such as the weapons, and its tab."""
    with suppress(InputError):
        tabs = [tab for tab in read_workbook(workbook) if not tab.hidden]
        return [(kind, x.name or "") for kind in LIST_KINDS for x in tabs if header_of(kind, x)]
    return []


def unused_lists(design: Design, *, all_of_them: bool) -> Iterator[Notice]:
    """Offers of those in its workbooks; or only of the kinds that the design has none of."""
    parts = {game: part for game, part in parts_of(design).items() if part is not None}
    books = {x.path: x for part in parts.values() for x in part.sources if x.workbook}
    for path, source in books.items():
        for kind, tab in lists_in(source.workbook):
            if not path or kind.game not in parts or kind.key in parts[kind.game].lists:
                continue
            folder, has_own = (design.path or path).parent, getattr(parts[kind.game], kind.key)
            name = path.relative_to(folder).as_posix() if path.is_relative_to(folder) else path
            keys, value = (kind.game, kind.sheet_key), f"{name}#{tab}"
            own = f", in place of the design's own {kind.key}" if has_own else ""
            mend = Mend(keys, value, printable(f"to use them, set {setting(keys, value)}{own}"))
            if all_of_them or not has_own:
                text = f"the tab {quote(tab)} lists {kind.key}, which the design doesn't use"
                yield Notice(Fault(text).advising("; ", mend).at(place_of(path)))
