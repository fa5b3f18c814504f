"""A spreadsheet that was open during a Save still holds the old cells, and may write them back."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from sim.bench.work.changes import Change
from sim.bench.work.draft import Draft
from sim.bench.work.tabs import Tab, TabKey, Typed


class _Saved(NamedTuple):
    before: Tab
    cells: Typed
    written: bytes


class SavedCells:
    """What Save has written to each sheet, since another program last did."""

    def __init__(self) -> None:
        self._tabs: dict[TabKey, _Saved] = {}

    def add(self, before: Draft, after: Draft) -> None:
        for key, tab in before.tabs.items():
            if tab.writable and (cells := before.unsaved_cells(tab)):
                last = self._tabs.get(key)
                if last and last.written == tab.data:
                    tab, cells = last.before, {**last.cells, **cells}
                self._tabs[key] = _Saved(tab, cells, after.tabs[key].data)

    def overwritten(self, draft: Draft) -> Iterator[Change]:
        """Those that are back as they were, once each, as changes that clash with the file."""
        for key, (before, cells, written) in list(self._tabs.items()):
            if key not in draft.tabs or draft.tabs[key].data == written:
                continue
            del self._tabs[key]
            words = f"What you saved in {before.title}"
            edits = tuple(before.edit(at, text) for at, text in cells.items())
            now = draft.with_changes((Change(words, edits),)).under_edits
            undone = (x for x, text in zip(edits, now, strict=True) if x.seen == text != x.new)
            if lost := tuple(replace(edit, seen=edit.new) for edit in undone):
                yield Change(words, lost)
