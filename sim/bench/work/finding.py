"""Where the edited cells are, in a file that may have changed since they were edited."""

from collections.abc import Mapping, Sequence

from sim.bench.work.changes import CellPlace, DraftEdit, RowOrColumn
from sim.bench.work.tabs import At, Tab
from sim.core.text import fold

TypedCells = Mapping[CellPlace, str]  # what was typed last at each
HeadingNames = Mapping[RowOrColumn, str]


def find(tab: Tab, edits: Sequence[DraftEdit]) -> dict[CellPlace, At]:
    """But for those whose row or column is gone.

    A cell stays where it was if the file has gained only what was typed here. Otherwise it goes
    with its row's name and its column's header, unless those were moved.
    """
    typed = typed_by(edits)
    names, moved = names_in(typed), moved_lines(typed, {})
    found, lost = {}, {place for place in typed if moved.intersection(place.lines)}
    for place in typed.keys() - lost:
        row_name, header = (names.get(each, each.heading.name) for each in place.lines)
        line, column = tab.rows.find(place.row, row_name), tab.columns.find(place.column, header)
        if line is not None and column is not None:
            found[place] = line, column
    # Until the file has the moved names, a value typed there is for the name that it still has.
    has_names = all(tab.text(x.at) == typed[x] for x in lost if x.named)
    for version in {edit.version for edit in edits}:
        own = [edit for edit in edits if edit.version == version]
        if version == tab.version or (has_names and version == _version_before(tab, own)):
            found |= {place: place.at for place in typed_by(own)}
    return found


def find_again(old: Tab, at: At, now: Tab) -> At | None:
    """One cell of an earlier version of the tab."""
    if old.data is now.data:
        return at
    return next(iter(find(now, [old.edit(at, old.text(at))]).values()), None)


def typed_by(edits: Sequence[DraftEdit]) -> TypedCells:
    return {edit.place: edit.new for edit in edits if isinstance(edit.place, CellPlace)}


def names_in(typed: TypedCells) -> HeadingNames:
    return {line: fold(text) for place, text in typed.items() for line in place.named}


def moved_lines(typed: TypedCells, earlier: HeadingNames) -> set[RowOrColumn]:
    """Those whose name is swapped with another's, or moved along by a paste."""
    names, old_and_new = names_in(typed), {}
    for line in {line for place in typed for line in place.lines}:
        old = earlier.get(line, line.heading.name)
        old_and_new[line] = (line.among, old), (line.among, names.get(line, old))
    renamed = [(old, new) for old, new in old_and_new.values() if old != new]
    passed_on = {old for old, _ in renamed if old[1]} & {new for _, new in renamed}
    return {line for line, both in old_and_new.items() if passed_on.intersection(both)}


def _version_before(tab: Tab, edits: Sequence[DraftEdit]) -> str:
    """Of the file, with any of these edits that it has gained taken out again."""
    gained = {
        edit.place.at: edit.seen
        for edit in edits
        if isinstance(edit.place, CellPlace) and tab.text(edit.place.at) == edit.new != edit.seen
    }
    return tab.version_with(gained) if gained else tab.version
