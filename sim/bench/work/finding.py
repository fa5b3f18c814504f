"""Where the edited cells are, in a file that may have changed since they were edited."""

from collections.abc import Mapping, Sequence

from sim.bench.work.changes import CellPlace, Edit
from sim.bench.work.headings import Heading
from sim.bench.work.tabs import At, Tab
from sim.core.text import fold

Cells = Mapping[CellPlace, str]  # what was typed last at each


def find(tab: Tab, edits: Sequence[Edit]) -> dict[CellPlace, At]:
    """But for those whose row or column is gone.

    A cell stays where it was if the file has gained only what was typed here. Otherwise it goes
    with its row's name and its column's header, unless those were moved.
    """
    typed = typed_by(edits)
    rows, columns = _new_names(typed)
    found, lost = {}, moved_in(typed)
    for place in typed.keys() - lost:
        line = tab.rows.find(place.row, rows[place.row])
        column = tab.columns.find(place.column, columns[place.column])
        if line is not None and column is not None:
            found[place] = line, column
    # Until the file has the moved names, a value typed there is for the name that it still has.
    has_names = all(tab.text(x.at) == typed[x] for x in lost if x.names_row or x.names_column)
    for version in {edit.version for edit in edits}:
        own = [edit for edit in edits if edit.version == version]
        if version == tab.version or (has_names and version == _version_before(tab, own)):
            found |= {place: place.at for place in typed_by(own)}
    return found


def find_again(old: Tab, at: At, now: Tab) -> At | None:
    """One cell of an earlier version of the tab."""
    return next(iter(find(now, [old.edit(at, old.text(at))]).values()), None)


def typed_by(edits: Sequence[Edit]) -> Cells:
    return {edit.place: edit.new for edit in edits if isinstance(edit.place, CellPlace)}


def moved_in(typed: Cells) -> set[CellPlace]:
    """Those in a row or column whose name was swapped with another, or moved along by a paste."""
    rows, columns = map(_moved, _new_names(typed))
    return {place for place in typed if place.row in rows or place.column in columns}


def _new_names(typed: Cells) -> tuple[dict[Heading, str], dict[Heading, str]]:
    rows = {place.row: place.row.name for place in typed}
    rows |= {place.row: fold(text) for place, text in typed.items() if place.names_row}
    columns = {place.column: place.column.name for place in typed}
    columns |= {place.column: fold(text) for place, text in typed.items() if place.names_column}
    return rows, columns


def _moved(names: Mapping[Heading, str]) -> set[Heading]:
    renamed = {heading: name for heading, name in names.items() if name != heading.name}
    passed_on = ({heading.name for heading in renamed} & {*renamed.values()}) - {""}
    return {heading for heading, name in names.items() if passed_on & {heading.name, name}}


def _version_before(tab: Tab, edits: Sequence[Edit]) -> str:
    """Of the file, with any of these edits that it has gained taken out again."""
    gained = {
        edit.place.at: edit.seen
        for edit in edits
        if isinstance(edit.place, CellPlace) and tab.text(edit.place.at) == edit.new != edit.seen
    }
    return tab.version_with(gained) if gained else tab.version
