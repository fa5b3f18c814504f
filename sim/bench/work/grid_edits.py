"""An edit in the grid, which may amount to renaming or removing something."""

from functools import partial

from sim.bench.work import editing, name_cells, naming
from sim.bench.work.draft import Draft
from sim.bench.work.naming import Outcome
from sim.bench.work.pointed import unread_note
from sim.bench.work.tabs import At, Tab, Typed
from sim.core.errors import InputError
from sim.core.text import fold, listing, quote
from sim.design.document import Keys, folded

_NOT_CARRIED = "While a sheet has a fault, whatever used the old name keeps it."


def _names_on(draft: Draft, tab: Tab) -> dict[At, Keys]:
    return {at: folded(keys) for at, keys in name_cells.names_on(draft, tab).items()}


def row_removed(draft: Draft, tab: Tab, line: int) -> Outcome:
    """With the thing that it names, unless that has another row."""
    names = _names_on(draft, tab)
    own = [x for at, x in names.items() if at[0] == line and x[1] not in name_cells.COLUMNS]
    if own and not any(keys in own for at, keys in names.items() if at[0] != line):
        return naming.removed(draft, own[0])
    rolls: dict[At, str] = {}
    for _, sheet in name_cells.location_sheets(draft, tab):
        rolls |= name_cells.rolls_without(sheet, tab, {line})
    change = editing.together(
        draft,
        f"Removed row {line} of {tab.title}",
        partial(editing.cells_typed, tab=tab, cells=rolls),
        partial(editing.row_removed, tab=tab, line=line),
    )
    naming.checked(draft, change, "that row can't be removed")
    return Outcome(change, changes=naming.users(draft, own))


def column_removed(draft: Draft, tab: Tab, column: int) -> Outcome:
    for at, keys in name_cells.names_on(draft, tab).items():
        if at[1] == column and keys[1] == "tables":
            return naming.removed(draft, keys)
    change = editing.column_removed(draft, tab, column)
    naming.checked(draft, change, "that column can't be removed")
    return Outcome(change)


def cells_to_rename(draft: Draft, tab: Tab, at: At, text: str) -> list[At]:
    """If this text is a new name for what the cell names, all the cells that must take it."""
    names = _names_on(draft, tab)
    if at not in names or not fold(text):
        return []
    old, new = names[at], (*names[at][:2], fold(text))
    if old[1] != "locations":
        return [at]
    joins_another = new != old and new in names.values()
    return [] if joins_another else [x for x in names if names[x] == old]


def cells_typed(draft: Draft, tab: Tab, given: Typed) -> Outcome:
    """A name is carried when nothing else changes, or else its row may be another thing by now."""
    tab = draft.tabs[tab.key]
    cells = {at: text for at, text in given.items() if text.strip() != tab.text(at)}
    change = editing.cells_typed(draft, tab, given)
    if note := unread_note(draft, change, tab, cells):
        return Outcome(change, note=note)
    if not draft.readable.has_every_sheet:
        is_name = len(cells) == 1 and all(at[1] == tab.name_column and tab.text(at) for at in cells)
        return Outcome(change, note=_NOT_CARRIED if is_name else "")
    names = name_cells.names_on(draft, tab)
    if not (typed := [at for at in cells if at in names]):
        return Outcome(change)
    first, text = typed[0], cells[typed[0]]
    if cells == dict.fromkeys(cells_to_rename(draft, tab, first, text), text):
        return naming.renamed(draft, names[first], text)
    old = _names_on(draft, tab)
    new = old | {at: (*old[at][:2], fold(cells[at])) for at in typed}
    lost = [names[at] for at in typed if old[at] not in new.values()]
    if users := listing(naming.users(draft, lost), most=3):
        if len(cells) == 1:
            advice = "type a new name straight over it, or use a Remove button"
            raise InputError(f"{quote(lost[0][-1])} is used by {users}; {advice}")
        advice = "To have them follow, undo this, and first type each new name on its own."
        return Outcome(change, note=f"Names are gone that are used by {users}. {advice}")
    moved = [x[at] for at in typed for x in (old, new)] if len(typed) == len(cells) else []
    users = listing(naming.users(draft, moved), most=6)
    return Outcome(change, note=users and f"That moves rows between names, which changes {users}.")
