"""A spreadsheet that was open during a Save still holds the old cells, and may write them back."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from sim.bench.work.changes import Change, DraftEdit
from sim.bench.work.draft import Draft
from sim.bench.work.tabs import At, Tab, TabKey, Typed


class _Earlier(NamedTuple):
    tab: Tab  # as it was before a Save
    cells: Typed  # saved since then


class _Saved(NamedTuple):
    earlier: list[_Earlier]  # the spreadsheet may hold any of them
    written: bytes


def _undone(draft: Draft, earlier: _Earlier) -> dict[At, DraftEdit]:
    edits = {at: earlier.tab.edit(at, text) for at, text in earlier.cells.items()}
    now = draft.with_changes((Change("", (*edits.values(),)),)).under_edits
    pairs = zip(edits.items(), now, strict=True)
    return {at: edit for (at, edit), text in pairs if edit.seen == text != edit.new}


class SavedCells:
    """What Save has written to each sheet, since another program last did."""

    def __init__(self) -> None:
        self._tabs: dict[TabKey, _Saved] = {}

    def add(self, before: Draft, after: Draft) -> None:
        for key, tab in before.tabs.items():
            if tab.writable and (cells := before.unsaved_cells(tab)):
                last = self._tabs.get(key)
                older = last.earlier if last and last.written == tab.data else []
                earlier = [_Earlier(x.tab, {**x.cells, **cells}) for x in older]
                self._tabs[key] = _Saved([*earlier, _Earlier(tab, cells)], after.tabs[key].data)

    def overwritten(self, draft: Draft, is_whole: bool) -> Iterator[Change]:
        """Those that are back as they were, once each, as changes that clash with the file.

        Until the file is known to be whole, the other cells are still looked for.
        """
        for key, (earlier, written) in list(self._tabs.items()):
            if key not in draft.tabs or draft.tabs[key].data == written:
                continue
            found = ((each, _undone(draft, each)) for each in earlier)
            (tab, cells), undone = max(found, key=lambda pair: len(pair[1]))
            if undone:
                rest = {at: text for at, text in cells.items() if at not in undone}
                self._tabs[key] = _Saved([_Earlier(tab, rest)], written)
                lost = tuple(replace(edit, seen=edit.new) for edit in undone.values())
                yield Change(f"What you saved in {tab.title}", lost)
            if is_whole:
                del self._tabs[key]
