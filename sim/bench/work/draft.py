"""The design that its files and the unsaved changes make."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from sim.bench.work.changes import CellPlace, Changes, DraftEdit, EditPlace, edits_of
from sim.bench.work.finding import find
from sim.bench.work.followed import Followed
from sim.bench.work.readable import Readable
from sim.bench.work.renaming import uses
from sim.bench.work.tabs import At, Tab, TabKey, tabs_in, with_typed
from sim.core.errors import Fault, Faults, InputError
from sim.core.listener import Listener, quietly
from sim.core.toml import TOP, Section, read_toml
from sim.design import loading
from sim.design.document import Keys, Values, by_name, value_at, with_value
from sim.design.games import GAMES
from sim.design.list_kinds import LIST_KINDS
from sim.design.model import Design, parts_of
from sim.design.rewriting import text_with, text_with_key
from sim.tables import reading
from sim.tables.calculated import OUT_OF_DATE
from sim.tables.current import sheets_with
from sim.tables.formulas import read_formulas
from sim.tables.naming import named_sheet
from sim.tables.sheet import Source

SHEETS = tuple(
    (game, key)
    for game in GAMES
    for key in ("sheet", *(kind.sheet_key for kind in LIST_KINDS if kind.game == game))
)
SheetFile = Followed[reading.Opened]


class DesignFile(NamedTuple):
    data: bytes
    text: str
    values: Values

    @classmethod
    def read(cls, path: Path) -> "DesignFile":
        data = loading.design_bytes(path)
        text = loading.text_in(data, path)
        return cls(data, text, loading.values_in(text, path))


class Loaded(NamedTuple):
    design: Design | None
    faults: tuple[Fault, ...]
    notices: tuple[str, ...]


def _tab_key(place: EditPlace) -> TabKey | None:
    return (place.file, place.tab) if isinstance(place, CellPlace) else None


class Draft:
    """It never changes, and loads its design only when that is asked for."""

    def __init__(
        self,
        file: Followed[DesignFile],
        changes: Changes,
        sheet_file: Callable[[reading.FileAndTab], SheetFile],
    ) -> None:
        self.file, self.changes, self._sheet_file = file, changes, sheet_file
        self.saved: Values = file.content.values if file.content else {}
        self.values = self.saved
        for edit in edits_of(changes):
            self.values = edit.applied(self.values)
        self.places = dict(self._named_sheets())
        self.sheets = {place: sheet_file(place) for place in self.places.values()}
        self.tabs = {tab.key: tab for place in self.sheets for tab in self.tabs_at(place)}
        self.typed: dict[TabKey, dict[At, str]] = {key: {} for key in self.tabs}
        self.cells: dict[EditPlace, tuple[Tab, At]] = {}  # where each edited cell is now
        for key, tab in self.tabs.items():
            own = [edit for edit in edits_of(changes) if _tab_key(edit.place) == key]
            self.cells.update((place, (tab, at)) for place, at in find(tab, own).items())
        # What the files now have at each edit's place, under the names given before that edit.
        self.under_edits: list[Any] = []
        self._saved_renamed = self.saved
        for edit in edits_of(changes):
            self.under_edits.append(self._in_file(self._saved_renamed, edit))
            if edit.renames:
                self._saved_renamed = edit.applied(self._saved_renamed)
            elif found := self.cells.get(edit.place):
                self.typed[found[0].key][found[1]] = edit.new
        # By game, the results that were worked out for its part of the design.
        self.answers: dict[str, dict[object, Any]] = {system: {} for system in GAMES}

    def with_changes(self, changes: Changes) -> "Draft":
        """On the files as this one read them."""
        known, read = self.sheets, self._sheet_file
        return Draft(self.file, changes, lambda place: known.get(place) or read(place))

    def _named_sheets(self) -> Iterator[tuple[Keys, reading.FileAndTab]]:
        for game, key in SHEETS:
            section = Section({key: value_at(self.values, (game, key))}, TOP, [key], Faults())
            if place := named_sheet(section, key, self.file.path.parent):
                yield (game, key), place

    def tabs_at(self, place: reading.FileAndTab) -> list[Tab]:
        opened = self.sheets[place].content
        return list(tabs_in(self.file_name(place[0]), place[0], opened)) if opened else []

    def file_name(self, path: Path) -> str:
        """The same wherever the bench was started."""
        folder = Path(os.path.abspath(self.file.path.parent))
        path = Path(os.path.abspath(path))
        return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()

    def tab_of(self, source: Source) -> Tab | None:
        """The one that a table of the design was read from."""
        own = [tab for tab in self.tabs.values() if tab.path == source.path]
        named = [tab for tab in own if tab.key[1] == source.tab]
        return next(iter(named or own), None)

    def text(self, tab: Tab, at: At) -> str:
        return self.typed[tab.key].get(at, tab.text(at))

    def words(self, tab: Tab, at: At) -> str:
        return tab.words(at, self.typed[tab.key])

    def unsaved_cells(self, tab: Tab) -> dict[At, str]:
        return {at: x for at, x in sorted(self.typed[tab.key].items()) if x != tab.text(at)}

    def cells_to_type(self, tab: Tab) -> dict[At, str]:
        """With the formulas that must keep their value, though what they use changes."""
        held = {at: text for at, text in self.typed[tab.key].items() if tab.is_formula(at)}
        return self.unsaved_cells(tab) | held

    def _in_file(self, saved: Values, edit: DraftEdit) -> Any:
        if isinstance(edit.place, CellPlace):
            found = self.cells.get(edit.place)
            return found[0].text(found[1]) if found else None
        if edit.renames:
            names = edit.place[-1], edit.new
            return [value_at(saved, (*edit.place[:-1], name)) is not None for name in names]
        return value_at(saved, edit.place)

    def in_draft(self, place: EditPlace) -> Any:
        if not isinstance(place, CellPlace):
            return value_at(self.values, place)
        found = self.cells.get(place)
        return self.text(*found) if found else None

    def edit(self, keys: Keys, new: Any, renames: bool = False) -> DraftEdit:
        edit = DraftEdit(keys, None, new, renames)
        return replace(edit, seen=self._in_file(self._saved_renamed, edit))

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
        return replace(self.design, text=self.design_text())

    def design_text(self) -> str:
        assert self.file.content
        text = self.file.content.text
        for edit in edits_of(self.changes):
            if edit.renames and not isinstance(edit.place, CellPlace):
                keys = [x[:2] for x in uses(read_toml(text), edit.place, edit.new) if x[2]]
                for place, name in [*keys, (edit.place, edit.new)]:
                    text = text_with_key(text, place, name)
        return text_with(text, self.values)

    def load(self, values: Values) -> Design:
        """With the sheets as they are typed."""
        if self.file.faults:
            raise InputError(*self.file.faults)
        with self._sheets_as_typed():
            design = loading.from_values(values, self.file.path)
        return self._without_old_results(loading.opened(design, None, (), in_full=True))

    def _sheets_as_typed(self) -> AbstractContextManager[object]:
        sheets = {}
        for place, file in self.sheets.items():
            if file.content and not file.faults:  # or else the design's reader says why not
                name = self.file_name(place[0])
                typed = [with_typed(x, self.typed[name, x.name]) for x in file.content.worksheets]
                sheets[place] = file.content._replace(worksheets=typed)
        return reading.in_place_of_files(sheets)

    @cached_property
    def outdated(self) -> dict[Tab, set[str]]:
        """By tab, the addresses of the formulas that use a cell which was typed here."""
        return {tab: self._outdated_in(tab) for tab in self.tabs.values()}

    def _outdated_in(self, tab: Tab) -> set[str]:
        book = [each for each in self.tabs.values() if each.path == tab.path]
        typed = {(x.key[1], x.address(at)) for x in book for at in self.unsaved_cells(x)}
        held = {(x.key[1], x.address(at)) for x in book for at in self.typed[x.key]}
        if not typed or not tab.worksheets[0].formulas:
            return set()
        formulas = read_formulas(tab.data, tuple(each.key[1] for each in book))
        reached = set(formulas.reached(typed, held)) - held
        return {address for name, address in reached if name == tab.key[1]}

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
