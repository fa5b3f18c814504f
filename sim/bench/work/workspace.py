"""One design, open for editing. Every tab of the browser shows the same one."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from sim.bench.work import saving
from sim.bench.work.changes import Change, Changes, DraftEdit, as_json, from_json
from sim.bench.work.clashes import brought_up_to_date, dropping, keeping
from sim.bench.work.draft import DesignFile, Draft, SheetFile
from sim.bench.work.editing import values_set
from sim.bench.work.followed import Followed, stamp
from sim.bench.work.overwritten import SavedCells
from sim.core import outputs, writes
from sim.core.errors import InputError
from sim.core.files import cause_of
from sim.design.model import parts_of
from sim.tables.reading import FileAndTab, open_sheet

STILL = 15  # looks at the files with no change, after which they are taken as whole


class Workspace:
    def __init__(self, path: Path) -> None:
        self.watchers: list[Callable[[], object]] = []
        self.draft_path = path.parent / outputs.FOLDER / f"{path.name}.draft.json"
        self.warning = ""  # about keeping the unsaved changes
        self.undos: list[Changes] = []
        self.redos: list[Changes] = []
        self.good: Draft | None = None  # the last that had no fault
        self.before: Draft | None = None  # the last good one before it that differed
        self._file = Followed(path, partial(DesignFile.read, path)).now()
        self._sheets: dict[FileAndTab, SheetFile] = {}
        self._draft_stamp: object = None
        self._still_for = 0
        self._saved_cells = SavedCells()
        changes = self._kept_changes() or ()
        # After a restart only the changes are known, and each of those was one step.
        self.undos += (changes[:number] for number in range(len(changes)))
        self._show(changes)

    def _sheet_file(self, place: FileAndTab) -> SheetFile:
        known = self._sheets.get(place) or Followed(place[0], partial(open_sheet, *place))
        self._sheets[place] = known.now()
        return self._sheets[place]

    def _show(self, changes: Changes) -> None:
        draft = Draft(self._file, changes, self._sheet_file)
        self.draft, self._as_saved = draft, None if draft.changes else draft
        if draft.design:
            if self.good and self.good.design:
                old = parts_of(self.good.design)
                for system, part in parts_of(draft.design).items():
                    if part == old[system]:
                        draft.answers[system] = self.good.answers[system]
                if draft.design != self.good.design:
                    self.before = self.good
            self.good = draft
        for watcher in list(self.watchers):
            watcher()

    @property
    def as_saved(self) -> Draft:
        self._as_saved = self._as_saved or self.draft.with_changes(())
        return self._as_saved

    def follow(self) -> None:
        """Take in whatever has changed on disk. Another bench may have changed the draft, too."""
        file, self._file = self._file, self._file.now()
        sheets = self.draft.sheets.items()
        changed = file is not self._file or any(self._sheet_file(at) is not x for at, x in sheets)
        changes = self._kept_changes()
        if changed or changes is not None:
            self._show(self.draft.changes if changes is None else changes)
        self._still_for = 0 if changed else self._still_for + 1
        if self._still_for == 1 and self.draft.design:
            self._take_in_overwritten(is_whole=False)
        # Not at once, as the file may be half written.
        if self._still_for == STILL and not self.draft.unreadable:
            self._take_in_overwritten()
            if (left := brought_up_to_date(self.draft)) != self.draft.changes:
                self._go_to(left)

    def _take_in_overwritten(self, is_whole: bool = True) -> None:
        """Into every step, so that no undo settles it."""
        if lost := tuple(self._saved_cells.overwritten(self.draft, is_whole)):
            self.undos, self.redos = (
                [(*lost, *x) for x in each] for each in (self.undos, self.redos)
            )
            self._go_to((*lost, *self.draft.changes))

    def _kept_changes(self) -> Changes | None:
        """None unless the draft's file has changed."""
        if (now := stamp(self.draft_path)) == self._draft_stamp:
            return None
        self._draft_stamp = now
        if now is None:
            return None
        try:
            try:
                return from_json(self.draft_path.read_bytes())
            except ValueError:
                aside = self.draft_path.with_suffix(f".unread-{int(time.time())}.json")
                self.draft_path.rename(aside)
                self.warning = f"The unsaved changes couldn't be read. They are kept in {aside}."
        except OSError as error:
            self.warning = f"{self.draft_path} can't be read: {cause_of(error)}."
        return None

    def _write_draft(self, changes: Changes) -> None:
        try:
            writes.make_folder(self.draft_path.parent)
            writes.write_files({self.draft_path: as_json(changes)})
        except InputError as error:
            self.warning = f"Unsaved changes will be lost if the bench stops: {error}"
        else:
            self.warning, self._draft_stamp = "", stamp(self.draft_path)

    def _go_to(self, changes: Changes) -> None:
        self._write_draft(changes)
        self._show(changes)

    def _step(self, changes: Changes) -> None:
        self.undos.append(self.draft.changes)
        self.redos.clear()
        self._go_to(changes)

    def make(self, change: Change) -> None:
        if change.edits:
            self._step((*self.draft.changes, change))

    def drop(self, edits: Iterable[DraftEdit]) -> None:
        self._step(dropping(self.draft, edits))

    def keep(self, edits: Iterable[DraftEdit]) -> None:
        """In spite of what a file has come to hold."""
        self._step(keeping(self.draft, edits))

    def discard(self) -> None:
        self._step(())

    def undo(self) -> None:
        self._move(self.undos, self.redos)

    def redo(self) -> None:
        self._move(self.redos, self.undos)

    def _move(self, source: list[Changes], target: list[Changes]) -> None:
        if source:
            target.append(self.draft.changes)
            self._go_to(source.pop())

    def save(self) -> tuple[list[Path], Path | None]:
        """As `saving.save`. Undoing it brings the earlier values back, as an unsaved change."""
        if self.draft.design:
            self._take_in_overwritten()
        old = self.draft
        written, kept = saving.save(old)
        left = saving.left_to_type(old)
        if not written:
            if left != old.changes:  # they came to nothing
                self._step(left)
            return written, kept
        self._file = self._file.now()
        new = Draft(self._file, left, self._sheet_file)
        self._saved_cells.add(old, new)
        back = values_set(new, old.saved, "Back to before the save")
        for tab in (tab for tab in old.tabs.values() if tab.writable):
            cells = (new.tabs[tab.key].edit(at, tab.text(at)) for at in old.unsaved_cells(tab))
            back = replace(back, edits=(*back.edits, *cells))
        self.undos, self.redos = [(*left, back)] if back.edits else [], []
        self._go_to(left)
        return written, kept
