"""The design that its files and the unsaved changes make."""

import os
import time
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from sim.bench.work.changes import Change
from sim.bench.work.followed import Followed
from sim.bench.work.layouts import SHEET_KEYS, Layout, SheetKey
from sim.bench.work.merging import Edits, PartKey, Unplaced, merged
from sim.bench.work.readable import Readable
from sim.bench.work.snapshots import NO_NOTE, Document, GridPlace, Note
from sim.bench.work.tabs import At, SavedTab, Tab, TabKey, tabs_in
from sim.core.errors import Fault, InputError
from sim.core.listener import Listener, quietly
from sim.design import loading
from sim.design.document import Keys, Values, by_name, value_at, with_value
from sim.design.games import GAMES
from sim.design.model import Design, parts_of
from sim.design.rewriting import text_with
from sim.tables import reading
from sim.tables.calculated import OUT_OF_DATE
from sim.tables.cells.formulas import read_formulas
from sim.tables.cells.ranges import split_range
from sim.tables.cells.worksheet import place_at
from sim.tables.columns.declared import Declared
from sim.tables.current import sheets_with
from sim.tables.lists.entries import EntrySheet
from sim.tables.sheet import Sheet, Source

SheetFile = Followed[tuple[reading.Opened, dict[str | None, SavedTab]]]
Unsaved = tuple[Edits, ...]


def read_design(path: Path) -> Document:
    data = loading.design_bytes(path)
    text = loading.text_in(data, path)
    return Document(data, text, loading.values_in(text, path))


def read_sheet(path: Path, tab: str | None) -> tuple[reading.Opened, dict[str | None, SavedTab]]:
    opened = reading.open_sheet(path, tab)
    return opened, tabs_in(path, opened)


def _whole(place: reading.FileAndTab) -> reading.FileAndTab:
    """Without its cells, so that a tab stays the same one when those change."""
    return place[0], split_range(place[1])[0]


class Loaded(NamedTuple):
    design: Design | None
    faults: tuple[Fault, ...]
    notices: tuple[str, ...]


class Draft:
    """It never changes, and loads its design only when that is asked for."""

    def __init__(
        self,
        file: Followed[Document],
        edits: Unsaved,
        sheet_file: Callable[[reading.FileAndTab], SheetFile],
    ) -> None:
        self.file, self.edits, self._sheet_file = file, edits, sheet_file
        self.saved: dict[PartKey, Any] = {None: file.content} if file.content else {}
        self.parts: dict[PartKey, Any] = {}  # as they are shown
        self.unplaced: list[Unplaced] = []
        self.gained: set[PartKey] = set()  # those whose file has come to hold some of the edits
        self.document: Document = self._merged(None) if file.content else Document(b"", "", {})
        self.values = self.document.values
        self.folder = file.path.parent
        self.places = {key: x for key in SHEET_KEYS if (x := key.place(self.values, self.folder))}
        self.sheets = {place: sheet_file(place) for place in map(_whole, self.places.values())}
        self.tabs: dict[TabKey, Tab] = {}
        for key, tab in dict(x for place in self.sheets for x in self._saved_at(place)).items():
            self.saved[key] = tab.grid
            self.tabs[key] = Tab(key, tab, self._merged(key), self._naming_as_read)
        self.unplaced += (Unplaced(each) for each in edits if each.key not in self.parts)
        # By game, the results that were worked out for its part of the design.
        self.answers: dict[str, dict[object, Any]] = {system: {} for system in GAMES}

    def _merged(self, key: PartKey) -> Any:
        self.parts[key] = self.saved[key]
        for each in self.edits:
            if each.key == key:
                self.parts[key], unplaced, _, gained = merged(each, self.parts[key])
                self.unplaced += unplaced
                if gained:
                    self.gained.add(key)
        return self.parts[key]

    def with_edits(self, edits: Unsaved) -> "Draft":
        """On the files as this one read them."""
        known, read = self.sheets, self._sheet_file
        return Draft(self.file, edits, lambda place: known.get(place) or read(place))

    def after(self, change: Change) -> "Draft":
        note = Note(time.time_ns(), change.words, change.name)
        keys = {each.key for each in (*change.edits, *change.settles)}
        edits = [each for each in self._on_saved(keys, self.parts) if each not in change.settles]
        for key, base, mine in change.edits:
            noted = [*mine.differences(base), *(x for x, it in mine.notes.items() if it == NO_NOTE)]
            notes = {**mine.notes, **dict.fromkeys(noted, note)}
            # A value that was typed keeps its own line, though a rename or a fix rewrites it.
            if change.name is None and key in self.parts and base is self.parts[key]:
                notes |= {x: base.note(x) for x in noted if base.note(x).name is not None}
            edits.append(Edits(key, base, replace(mine, notes=notes)))
        return self.with_edits(tuple(edits)).as_if_read_now(keys, note)

    def as_if_read_now(self, keys: Collection[PartKey], note: Note = NO_NOTE) -> "Draft":
        """The same, with no more kept of these parts than how they differ from their files."""
        parts = {}
        for key in self.parts.keys() & keys:
            mine, saved = self.parts[key], self.saved[key]
            places = mine.differences(saved) + (self._held(self.tabs[key]) if key else [])
            notes = {x: note if mine.note(x) == NO_NOTE else mine.note(x) for x in places}
            mine = replace(mine, notes=notes)
            # Undo may have brought back other comments, or another way to write the same cells.
            is_rewritten = mine.data not in (None, saved.data)
            parts[key] = mine if places or is_rewritten else saved
        return self.with_edits(self._on_saved(keys, parts))

    def _on_saved(self, keys: Collection[PartKey], parts: dict[PartKey, Any]) -> Unsaved:
        own = (Edits(key, self.saved[key], it) for key, it in parts.items() if key in keys)
        return (
            *(each for each in self.edits if each.key not in keys),
            *(each for each in own if each.mine is not each.base),
            *(each.edits for each in self.unplaced if each.edits.key in keys),
        )

    def edits_since(self, earlier: "Draft") -> Unsaved:
        old = self.saved | earlier.parts
        return tuple(Edits(key, old[key], x) for key, x in self.parts.items() if x is not old[key])

    def _saved_at(self, place: reading.FileAndTab) -> list[tuple[TabKey, SavedTab]]:
        _, tabs = self.sheets[place].content or (None, {})
        return [((self.file_name(place[0]), name), tab) for name, tab in tabs.items()]

    def tabs_at(self, place: reading.FileAndTab) -> list[Tab]:
        return [self.tabs[key] for key, _ in self._saved_at(_whole(place))]

    def tabs_of(self, path: Path) -> list[Tab]:
        """Every one that a file has, whether or not the design names it."""
        file = self._sheet_file((path, None))
        if file.faults or not file.content:
            raise InputError(*file.faults)
        saved = (((self.file_name(path), name), x) for name, x in file.content[1].items())
        return [self.tabs.get(key) or Tab(key, x, x.grid) for key, x in saved]

    def file_name(self, path: Path) -> str:
        """The same wherever the bench was started."""
        folder = Path(os.path.abspath(self.file.path.parent))
        path = Path(os.path.abspath(path))
        return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()

    def tab_of(self, source: Source) -> Tab | None:
        """The one that a table of the design was read from."""
        own = [tab for tab in self.tabs.values() if tab.path == source.path]
        named = [tab for tab in own if tab.key[1] == source.place.tab]
        return next(iter(named or own), None)

    def declared(self, key: SheetKey) -> Declared:
        return key.declared(self.values, self.folder)

    def read(self, key: SheetKey) -> Sheet | EntrySheet:
        with self._sheets_as_typed():
            return quietly(key.read, self.values, self.folder)

    @cached_property
    def layouts(self) -> dict[SheetKey, Layout]:
        """Of each sheet that it names, as it is read, or as far as it could be."""
        found, parts = {}, parts_of(self.readable.design)
        for key in self.places:
            if key in self.readable.refused:
                found[key] = self.readable.refused[key]
            elif part := parts[key.game]:
                found[key] = key.layout(part.lists[key.kind.key] if key.kind else part.sheet)
        return {key: layout for key, layout in found.items() if layout}

    def layouts_on(self, tab: Tab) -> dict[SheetKey, Layout]:
        named = ((key, x) for key, x in self.layouts.items() if x.tab == tab.key[1])
        return {key: x for key, x in named if self.file_name(self.places[key][0]) == tab.key[0]}

    def _naming_as_read(self, tab: Tab) -> At:
        """While the sheet has a fault: where they last were, or else the reader's first try."""
        own = self.layouts_on(tab)
        sound = [x for key, x in own.items() if key not in self.readable.refused]
        if not sound and tab.grid.naming and (last := tab.grid.position(tab.grid.naming))[0]:
            return last
        for layout in sound or own.values():
            line, column = layout.worksheet.in_file(layout.header, layout.names)
            return line, max(column, 0)
        return 1, 0

    def text(self, tab: Tab, at: At) -> str:
        return self.tabs[tab.key].text(at)

    def words(self, tab: Tab, at: At) -> str:
        return self.tabs[tab.key].words(at)

    def unsaved_cells(self, tab: Tab) -> dict[At, str]:
        tab = self.tabs[tab.key]
        cells = (tab.grid.position(place) for place in tab.unsaved if None not in place)
        return {at: tab.text(at) for at in cells}

    def cells_to_type(self, tab: Tab) -> dict[At, str]:
        """With the formulas that must keep their value, though what they use changes."""
        tab = self.tabs[tab.key]
        held = map(tab.grid.position, self._held(tab))
        return self.unsaved_cells(tab) | {at: tab.text(at) for at in held}

    def in_draft(self, keys: Keys) -> Any:
        return value_at(self.values, keys)

    @property
    def unreadable(self) -> bool:
        return bool(self.file.faults) or any(each.faults for each in self.sheets.values())

    @cached_property
    def loaded(self) -> Loaded:
        notices = list(self.file.notices)
        try:
            design = Listener(notice=notices.append).run(self.load, self.values)
        except InputError as error:
            return Loaded(None, error.faults, ())
        return Loaded(design, (), tuple(dict.fromkeys(notices)))

    @property
    def design(self) -> Design | None:
        return self.loaded.design

    @cached_property
    def readable(self) -> Readable:
        if self.design:
            return Readable.of(self.design)
        with self._sheets_as_typed():
            return quietly(Readable.in_spite_of_faults, self.values, self.file.path.parent)

    @cached_property
    def with_lists(self) -> Values:
        """Its values, as if the entries on its tabs stood in the design file."""
        values = self.values
        for sheet in self.readable.lists:
            keys = sheet.kind.game, sheet.kind.key
            values = with_value(values, keys, sheet.entries() | by_name(value_at(values, keys)))
        return values

    def whole_design(self) -> Design:
        """With its file's text, which only writing it out needs."""
        if not self.design:
            raise InputError("the design has faults; mend those first", *self.loaded.faults)
        return replace(self.design, text=text_with(self.document.layout, self.values))

    def load(self, values: Values) -> Design:
        """With the sheets as they are typed."""
        if self.file.faults:
            raise InputError(*self.file.faults)
        with self._sheets_as_typed():
            design = loading.from_values(values, self.file.path)
        return self._without_old_results(loading.opened(design, None, (), in_full=True))

    def _sheets_as_typed(self) -> AbstractContextManager[object]:
        sheets = {}
        for place in self.places.values():
            file = self.sheets[_whole(place)]
            if file.content and not file.faults:  # or else the design's reader says why not
                typed = [x for tab in self.tabs_at(place) for x in tab.worksheets]
                sheets[place] = file.content[0]._replace(worksheets=typed)
        return reading.in_place_of_files(sheets)

    @cached_property
    def outdated(self) -> dict[Tab, set[str]]:
        """By tab, the addresses of the formulas that use a cell which was typed here."""
        return {
            tab: set(map(tab.address, tab.shown_at(cells.difference(tab.grid.notes)).values()))
            for tab, cells in self._reached.items()
        }

    def _held(self, tab: Tab) -> list[GridPlace]:
        """The formulas that would be out of date, had their own value not been typed."""
        noted = tab.shown_at(tab.grid.notes.keys() & tab.grid.formulas)
        return sorted(self._reached[tab].intersection(noted)) if noted else []

    @cached_property
    def _reached(self) -> dict[Tab, set[At]]:
        return {tab: self._reached_in(tab) for tab in self.tabs.values()}

    def _reached_in(self, tab: Tab) -> set[At]:
        """By where they are in the file."""
        book = [each for each in self.tabs.values() if each.path == tab.path]
        if not tab.grid.formulas or not any(each.unsaved for each in book):
            return set()
        formulas = read_formulas(tab.saved.data, tuple(each.key[1] for each in book))
        typed = {(x.key[1], x.address(at)) for x in book for at in x.changed_in_file()}
        noted = ((x, at) for x in book for at in x.grid.notes if at in x.grid.formulas)
        held = {(x.key[1], x.address(at)) for x, at in noted}
        reached = formulas.reached(typed, held)
        for each in book:  # a formula that uses the rows on both sides of a new one will use that
            for sides in each.around_new_rows():
                cells = ([(each.key[1], each.address(at)) for at in side] for side in sides)
                above, below = (set(formulas.dependents(side, set(), held)) for side in cells)
                reached += above & below
        return {place_at(address) for name, address in reached if name == tab.key[1]}

    def _without_old_results(self, design: Design) -> Design:
        """A workbook's formulas aren't calculated here."""

        def marks(source: Source) -> dict[str, str]:
            tab = self.tab_of(source)
            return dict.fromkeys(self.outdated[tab] if tab else (), OUT_OF_DATE)

        for game, part in parts_of(design).items():
            if part and any(map(marks, part.sources)):
                sheet, lists = sheets_with(part, marks)
                design = replace(design, **{game: replace(part, sheet=sheet, lists=lists)})
        return design
