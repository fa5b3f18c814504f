"""A spreadsheet that was open during a Save still holds the old cells, and may write them back."""

from collections.abc import Iterator
from dataclasses import replace

from sim.bench.work.draft import Draft
from sim.bench.work.merging import Edits, merged
from sim.bench.work.snapshots import Grid, Note
from sim.bench.work.tabs import TabKey


def _names(grid: Grid, column: int) -> list[str]:
    return [grid.at((row, column)) for row in grid.rows]


class SavedCells:
    """What Save has written to each sheet, since another program last did."""

    def __init__(self) -> None:
        # The bytes written, and the edits since each version that the spreadsheet may hold.
        self._tabs: dict[TabKey, tuple[bytes, list[Edits]]] = {}
        self._told: dict[TabKey, bytes] = {}

    def add(self, before: Draft, after: Draft) -> None:
        for key, tab in before.tabs.items():
            if tab.writable and tab.unsaved:
                last = Edits(key, tab.saved.grid, replace(tab.grid, notes={}, data=None))
                written, older = self._tabs.get(key, (b"", []))
                older = older if written == tab.saved.data else []
                older = [each._replace(mine=merged(last, each.mine).part) for each in older]
                self._tabs[key] = after.tabs[key].saved.data, [*older, last]
                self._told.pop(key, None)

    def overwritten(self, draft: Draft, is_whole: bool) -> Iterator[Edits]:
        """Those that are back as they were, as edits that clash. Until it is whole, more may be."""
        for key, (written, earlier) in list(self._tabs.items()):
            if not (tab := draft.tabs.get(key)) or tab.saved.data == written:
                continue
            if is_whole:
                del self._tabs[key]
            if self._told.get(key) == tab.saved.data:
                continue
            self._told[key], now = tab.saved.data, tab.saved.grid
            edits = max(earlier, key=lambda each: len(merged(each, now).made))
            again, unplaced, undone, _ = merged(edits, now)
            if undone:
                note = Note(1, f"What you saved in {tab.title}", asks=True)
                mine = now.taking(again, set(undone))
                yield Edits(
                    key, now, replace(mine, notes=dict.fromkeys(undone, note), naming=again.naming)
                )
            # Rows that were moved can't be put back among other edits, but it mustn't go unsaid.
            column = edits.base.position(edits.mine.naming)[1]
            if unplaced and _names(now, column) == _names(edits.base, column):
                yield from (each.edits for each in unplaced)
