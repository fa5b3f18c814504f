"""One design, open for editing. Every tab of the browser shows the same one."""

import shutil
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sim.bench.work import saving
from sim.bench.work.changes import Change
from sim.bench.work.differences import Difference, kept, refuse_taken_name, taken_back
from sim.bench.work.draft import Draft, SheetFile, Unsaved, read_design, read_sheet
from sim.bench.work.draft_file import as_json, from_json, is_old
from sim.bench.work.followed import Followed, stamp
from sim.bench.work.merging import Edits
from sim.bench.work.overwritten import SavedCells
from sim.bench.work.tabs import TabKey
from sim.core import outputs, writes
from sim.core.errors import InputError
from sim.core.files import cause_of
from sim.design.model import parts_of
from sim.tables.reading import FileAndTab

STILL = 15  # looks at the files with no change, after which they are taken as whole


class _Step(NamedTuple):
    words: str
    before: Unsaved
    after: Unsaved
    edits: Unsaved  # from what was shown before to what was shown after
    saves: int

    def reversed(self) -> "_Step":
        back = tuple(Edits(key, mine, base) for key, base, mine in self.edits)
        return self._replace(before=self.after, after=self.before, edits=back)


class Workspace:
    def __init__(self, path: Path) -> None:
        self.watchers: list[Callable[[], object]] = []
        self.draft_path = path.parent / outputs.FOLDER / f"{path.name}.draft.json"
        self.picked_tab: TabKey | None = None  # so that a page that is reloaded shows it again
        self.warning = ""  # about keeping the unsaved changes
        self.undos: list[_Step] = []
        self.redos: list[_Step] = []
        self.good: Draft | None = None  # the last that had no fault
        self.before: Draft | None = None  # the last good one before it that differed
        self._file = Followed(path, partial(read_design, path)).now()
        self._sheets: dict[FileAndTab, SheetFile] = {}
        self._draft_stamp: object = None
        self._is_old = False  # of the draft's file
        self._still_for = 0
        self._saves = 0  # how often the files have gained edits, or another bench has made any
        self._saved_cells = SavedCells()
        self._show(self._read(self._kept_edits() or ()))
        if self.draft.edits:  # the steps that made them are no longer known
            self.undos.append(self._step_between(self.as_saved, self.draft, "the earlier changes"))

    def _sheet_file(self, place: FileAndTab) -> SheetFile:
        known = self._sheets.get(place) or Followed(place[0], partial(read_sheet, *place))
        self._sheets[place] = known.now()
        return self._sheets[place]

    def _read(self, edits: Unsaved) -> Draft:
        return Draft(self._file, edits, self._sheet_file)

    def _show(self, draft: Draft) -> None:
        self.draft, self._as_saved = draft, None if draft.edits else draft
        self._saves += bool(draft.gained)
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
        self._as_saved = self._as_saved or self.draft.with_edits(())
        return self._as_saved

    @property
    def last_words(self) -> str:
        return self.undos[-1].words if self.undos else ""

    def follow(self) -> None:
        """Take in whatever has changed on disk. Another bench may have changed the draft, too."""
        self._file = self._file.now()
        sheets = {place: self._sheet_file(place) for place in self.draft.sheets}
        changed = self._file is not self.draft.file or sheets != self.draft.sheets
        if changed and self._is_old:  # its edits are placed anew, in files that may be whole now
            self._draft_stamp = None
        edits = self._kept_edits()
        if changed or edits is not None:
            self._saves += edits is not None
            self._show(self._read(self.draft.edits if edits is None else edits))
        self._still_for = 0 if changed else self._still_for + 1
        if self._still_for == 1 and self.draft.design:
            self._take_in_overwritten(is_whole=False)
        # Not at once, as the file may be half written.
        if self._still_for == STILL and not self.draft.unreadable:
            self._take_in_overwritten()
            # A design file with a fault may be cut short, and only seem to lack what was removed.
            if gained := self.draft.gained - (set() if self.draft.design else {None}):
                self._go_to(self.draft.as_if_read_now(gained))

    def _take_in_overwritten(self, is_whole: bool = True) -> None:
        if lost := tuple(self._saved_cells.overwritten(self.draft, is_whole)):
            self._saves += 1  # so that no undo settles it
            draft = self.draft.with_edits((*lost, *self.draft.edits))
            self._go_to(draft.as_if_read_now({each.key for each in lost}))

    def _kept_edits(self) -> Unsaved | None:
        """None unless the draft's file has changed."""
        if (now := stamp(self.draft_path)) == self._draft_stamp:
            return None
        self._draft_stamp = now
        if now is None:
            return None
        try:
            data = self.draft_path.read_bytes()
            try:
                edits = from_json(data, self._read(()))
            except ValueError:
                aside = self.draft_path.with_suffix(f".unread-{int(time.time())}.json")
                self.draft_path.rename(aside)
                self.warning = f"The unsaved changes couldn't be read. They are kept in {aside}."
                return None
            self._is_old = is_old(data)
            return edits
        except OSError as error:
            self.warning = f"{self.draft_path} can't be read: {cause_of(error)}."
        return None

    def _go_to(self, draft: Draft) -> None:
        try:
            writes.make_folder(self.draft_path.parent)
            if self._is_old and self.draft_path.exists():
                shutil.copy(self.draft_path, self.draft_path.with_suffix(".format-1.json"))
            self._is_old = False
            writes.write_files({self.draft_path: as_json(draft.edits)})
        except (InputError, OSError) as error:
            self.warning = f"Unsaved changes will be lost if the bench stops: {error}"
        else:
            self.warning, self._draft_stamp = "", stamp(self.draft_path)
        self._show(draft)

    def _step_between(self, old: Draft, new: Draft, words: str) -> _Step:
        return _Step(words, old.edits, new.edits, new.edits_since(old), self._saves)

    def _step(self, draft: Draft, words: str) -> None:
        self.undos.append(self._step_between(self.draft, draft, words))
        self.redos.clear()
        self._go_to(draft)

    def make(self, change: Change) -> None:
        if change.edits or change.settles:
            self._step(self.draft.after(change), change.words)

    def drop(self, *chosen: Difference) -> None:
        refuse_taken_name(self.draft, *chosen)
        self.make(taken_back(self.draft, *chosen))

    def keep(self, *chosen: Difference) -> None:
        self.make(kept(self.draft, *chosen))

    def discard(self) -> None:
        self._step(self.draft.with_edits(()), "Took all back")

    def undo(self) -> None:
        if self.undos:
            self.redos.append(step := self.undos.pop())
            self._repeat(step.reversed(), f"Undid {step.words}")

    def redo(self) -> None:
        if self.redos:
            self.undos.append(step := self.redos.pop())
            self._repeat(step, step.words)

    def _repeat(self, step: _Step, words: str) -> None:
        """Once the files have gained edits, what was unsaved then no longer says what was shown."""
        if step.saves == self._saves:
            self._go_to(self.draft.with_edits(step.after))
        else:
            self._go_to(self.draft.after(Change(words, step.edits)))

    def save(self) -> tuple[list[Path], Path | None]:
        """As `saving.save`. Undo then reverses the last edit, as an unsaved change."""
        if self.draft.design:
            self._take_in_overwritten()
        old = self.draft
        written, earlier = saving.save(old)
        self._file = self._file.now()
        new = self._read(saving.left_to_type(old))
        if written:
            self._saves += 1
            self._saved_cells.add(old, new)
        self._go_to(new)
        return written, earlier
