"""Making the edits between two snapshots to a third, which may have edits of its own."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from sim.bench.work.matching import Matches, matched, moved, rolls_in, with_ids, with_lines_back
from sim.bench.work.snapshots import NAME, Document, Grid, GridPlace, Note
from sim.bench.work.tabs import TabKey
from sim.design.document import Keys, is_entry, value_at

PartKey = TabKey | None  # None for the design file


class Edits(NamedTuple):
    """To one part: two Documents, or two Grids that share their ids."""

    key: PartKey
    base: Any  # as it was read
    mine: Any

    def only(self, places: Collection[Any]) -> "Edits":
        others = set(self.mine.differences(self.base)).difference(places)
        if self.key:  # a cell needs its row and its column
            others -= {line for y, x in places for line in ((y, None), (None, x))}
        return self._replace(mine=self.mine.taking(self.base, others))


class Unplaced(NamedTuple):
    """Edits whose row, column, sheet or name is gone."""

    edits: Edits
    new_name: str = ""  # which the file seems to have given that row or column
    kept: Edits | None = None  # the same edits, under that name


class Merged(NamedTuple):
    part: Any
    unplaced: tuple[Unplaced, ...] = ()
    made: tuple[Any, ...] = ()  # the places at which theirs still had what the base has
    gained: bool = False  # theirs already had some of the edits


@lru_cache(maxsize=32)
def merged(edits: Edits, theirs: Any) -> Merged:
    """Where both changed a value, it is mine, with a note that asks."""
    if theirs is edits.base:
        return Merged(edits.mine)
    return _grids(edits, theirs) if edits.key else _documents(edits, theirs)


def _made(base: Any, mine: Any, theirs: Any, notes: dict[Any, Note]) -> Merged:
    """At the places that these notes are for."""
    due = {place: note for place, note in notes.items() if theirs.at(place) != mine.at(place)}
    made = tuple(place for place in due if theirs.at(place) == base.at(place))
    for place, note in due.items():
        if theirs.note(place).asks:
            due[place] = theirs.note(place)
        elif theirs.at(place) != base.at(place):
            due[place] = note._replace(asks=True)
    if due:
        theirs = replace(theirs.taking(mine, due), notes={**theirs.notes, **due})
    return Merged(theirs, (), made, gained=len(due) < len(notes))


def _documents(edits: Edits, file: Document) -> Merged:
    _, base, mine = edits
    theirs, gained, named = file, False, base.named_like(mine)
    for keys, old_name in named.old_names.items():
        old, name = (*keys[:-1], old_name), (*keys, NAME)
        if (renamed := theirs.renamed(old, keys[-1])) is not theirs:
            theirs = replace(renamed, notes={**renamed.notes, name: mine.note(name)})
        elif value_at(theirs.values, old) is None and value_at(theirs.values, keys) is not None:
            gained = True
        elif value_at(mine.values, keys) is not None:
            return _without_rename(edits, name, file)
    # Undo brings back the very file. Otherwise theirs may have been given another encoding.
    if file.layout != base.layout and file.text != base.text:
        theirs = replace(theirs, layout=with_lines_back(theirs.layout, base.text, mine.layout))
    elif mine.layout != theirs.layout or base.old_names:
        theirs = replace(theirs, data=mine.data, layout=mine.layout)

    def whole(keys: Keys) -> Keys:
        """The weapon, goal or the like that they lead into, if the file has lost that."""
        entries = (keys[:depth] for depth in range(1, len(keys)) if is_entry(keys[:depth]))
        return next((x for x in entries if value_at(theirs.values, x) is None), keys)

    notes = {whole(x): mine.note(x) for x in mine.differences(base) if x[-1] != NAME}
    made = _made(named, Document(b"", "", mine.values, theirs.old_names), theirs, notes)
    return made._replace(gained=gained or made.gained)


def _without_rename(edits: Edits, name: Keys, theirs: Document) -> Merged:
    """The file has lost the thing, or given its name to another, so its uses are left out too."""
    _, base, mine = edits
    step = [x for x in mine.differences(base) if mine.note(x).step == mine.note(name).step]
    rest = mine.taking(base, step)
    if name in rest.differences(base):  # its old name is now another thing's
        return Merged(theirs, (Unplaced(edits),))
    made = _documents(edits._replace(mine=rest), theirs)
    return made._replace(unplaced=(Unplaced(edits.only(step)), *made.unplaced))


def _grids(edits: Edits, theirs: Grid) -> Merged:
    edits = edits._replace(mine=replace(edits.mine, naming=edits.mine.naming or edits.base.naming))
    _, base, mine = edits
    wide, rows, columns = matched(base, mine, theirs)
    places = mine.differences(base)
    unplaced = _unplaced(edits, places, wide, rows, columns)
    left_out = {place for each in unplaced.values() for place in each}
    old, new = with_ids(base, rows, columns), with_ids(mine, rows, columns)

    def there(place: GridPlace) -> GridPlace:
        return rows.get(place[0]), columns.get(place[1])

    def is_due(place: GridPlace) -> bool:
        is_added = None in place and base.at(place) is None
        return place not in left_out and not (is_added and wide.at(there(place)) is not None)

    made = _made(old, new, wide, {there(x): mine.note(x) for x in filter(is_due, places)})
    # A formula that was typed over with its own value is no difference, and has only its note.
    notes = {there(place): note for place, note in mine.notes.items() if place not in left_out}
    held = {x: it for x, it in notes.items() if x in wide.formulas and wide.at(x) == new.at(x)}
    part = replace(
        made.part, notes={**held, **made.part.notes}, naming=there(mine.naming or (0, 0))
    )
    if mine.data and not unplaced and not part.differences(new):
        part = replace(part, data=mine.data)
    offers = (Unplaced(edits.only(own), *_offer(edits, own, it)) for it, own in unplaced.items())
    is_same = not made.part.differences(theirs) and not held and not mine.data
    return made._replace(part=theirs if is_same else part, unplaced=tuple(offers))


NewName = tuple[GridPlace, str] | None  # a cell that names a row or a column, and its new text


def _unplaced(
    edits: Edits, places: list[GridPlace], theirs: Grid, rows: Matches, columns: Matches
) -> dict[NewName, list[GridPlace]]:
    """By the new name, if any, that would give them a place."""
    _, base, mine = edits
    moved_rows, moved_columns = moved(base, mine)
    gone_rows = {*base.rows, *moved_rows} - rows.keys()
    gone_columns = {*base.columns, *moved_columns} - columns.keys()
    names = dict(_new_names(edits, theirs, rows, columns))
    found: dict[NewName, list[GridPlace]] = {}
    for row, column in places:
        if row not in gone_rows and column not in gone_columns:
            continue
        line = (row, None) if row in gone_rows else (None, column)
        is_moved = row in moved_rows or column in moved_columns
        name = None if is_moved else names.get(line)
        if mine.at(line) or name or is_moved:  # or else it is gone from both
            found.setdefault(name, []).append((row, column))
    return found


def _new_names(
    edits: Edits, theirs: Grid, rows: Matches, columns: Matches
) -> Iterator[tuple[GridPlace, NewName]]:
    """Of each row that is gone, and whose rolls a new one has. Or of a column, whose place."""
    base, (header, names) = edits.base, edits.mine.naming or (0, 0)
    new_rows = dict[str, list[int]]()
    for row in set(theirs.rows).difference(rows.values()):
        new_rows.setdefault(rolls_in(theirs, row), []).append(row)
    for row in set(base.rows).difference(rows):
        like = new_rows.get(rolls_in(base, row), []) if rolls_in(base, row) else []
        name = theirs.at((like[0], columns.get(names, 0))) if len(like) == 1 else ""
        if name and name != base.at((row, names)) and len(rows) > 1:
            yield (row, None), ((row, names), name)
    for column, now in zip(base.columns, theirs.columns, strict=False):
        is_new = column not in columns and now not in columns.values()
        if is_new and (name := theirs.at((rows.get(header, 0), now))):
            yield (None, column), ((header, column), name)


def _offer(edits: Edits, places: list[GridPlace], new_name: NewName) -> tuple[str, Edits | None]:
    if not new_name:
        return "", None
    (key, base, mine), (cell, name) = edits.only(places), new_name
    if mine.at(cell) == base.at(cell):
        mine = mine.with_cells({cell: name})
    return name, Edits(key, base.with_cells({cell: name}), mine)
