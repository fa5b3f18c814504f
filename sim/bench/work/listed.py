"""An entry that stands on a tab is edited in the same form as any other, but in its cells."""

from dataclasses import replace
from typing import Any, NamedTuple

from sim.bench.work.changes import Change
from sim.bench.work.draft import Draft
from sim.bench.work.editing import cells_typed, value_set, value_words
from sim.bench.work.layouts import SheetKey
from sim.bench.work.pointed import new_column
from sim.bench.work.rolls import written_like
from sim.bench.work.tabs import At, Tab
from sim.core.text import fold
from sim.design.document import Keys, folded, value_at, with_value
from sim.tables.lists.entries import EntryRow, EntrySheet


class Listed(NamedTuple):
    tab: Tab
    sheet: EntrySheet
    row: EntryRow


def listed_at(draft: Draft, keys: Keys) -> Listed | None:
    """The entry that these keys lead into, unless the design file has it."""
    if not keys[2:] or value_at(draft.values, keys[:3]) is not None:
        return None
    for sheet in draft.readable.lists:
        if (sheet.kind.game, sheet.kind.key) == folded(keys[:2]):
            row = next((row for row in sheet.rows if fold(row.name) == fold(keys[2])), None)
            if row and (tab := draft.tab_of(sheet.source)):
                return Listed(tab, sheet, row)
    return None


def set_wherever_it_is(draft: Draft, keys: Keys, value: Any, name: str) -> Change:
    """In the design file, or in its cell. A key with no column gets one."""
    if not (listed := listed_at(draft, keys)):
        return value_set(draft, keys, value, name)
    whole = value_at(with_value(draft.with_lists, keys, value), keys[:4])
    cells, old = cells_for(draft, listed, keys[3], whole), value_at(draft.with_lists, keys)
    place = f"{listed.tab.title}, {listed.tab.address(next(iter(cells)))}"
    words = f"{name}: {value_words(old)} → {value_words(value)} ({place})"
    return replace(cells_typed(draft, listed.tab, cells), words=words)


def cells_for(draft: Draft, listed: Listed, key: str, value: Any) -> dict[At, str]:
    """The entry's cell with this value, and then the header of its column, if that is new."""
    tab, sheet, row = listed
    if isinstance(value, dict | list):
        value = tuple(value.items() if isinstance(value, dict) else value)
    new = "" if value is None else sheet.kind.columns[key].write(value)
    if key in sheet.columns:
        at = row.line, sheet.columns[key]
        return {at: written_like(draft.text(tab, at), new)}
    header = new_column(draft, tab, SheetKey(sheet.kind.game, sheet.kind))
    return {(row.line, header[1]): new, header: new and sheet.kind.headers[key][0]}
