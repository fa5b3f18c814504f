"""Where the files have changed under the unsaved edits, and dropping or keeping those edits."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from sim.bench.work.changes import (
    CellPlace,
    Changes,
    DraftEdit,
    EditPlace,
    RowOrColumn,
    edits_of,
    holds,
    moved,
)
from sim.bench.work.draft import Draft
from sim.bench.work.finding import moved_lines, names_in, typed_by


@dataclass(frozen=True)
class Clash:
    words: str  # of the last change there
    cell: str  # empty unless it is one that the file still has
    edits: tuple[DraftEdit, ...]  # all that are there
    mine: Any
    theirs: Any
    can_keep: bool  # not if its row is gone, or its new name is taken


def _places_now(edits: list[DraftEdit]) -> list[EditPlace]:
    """Under the names that things have after all of these."""
    places: list[EditPlace] = []
    for edit in edits:
        places.append(edit.place)
        if edit.renames:
            places = [moved(place, edit.place, edit.new) for place in places]
    return places


def _overtaken(draft: Draft) -> list[Clash]:
    """Wherever a file no longer has what it had when the edit was made."""
    edits, found = edits_of(draft.changes), dict[object, Clash]()
    words = [change.words for change in draft.changes for _ in change.edits]
    places = _places_now(edits)
    for edit, said, place, theirs in zip(edits, words, places, draft.under_edits, strict=True):
        if edit.seen == theirs or draft.unreadable:
            continue
        if edit.renames:
            found[id(edit)] = Clash(said, "", (edit,), [False, True], theirs, can_keep=False)
            continue
        if isinstance(place, CellPlace) and theirs is None:  # one clash for all of a change
            earlier = found[said].edits if said in found else ()
            found[said] = Clash(said, "", (*earlier, edit), "", None, can_keep=False)
            continue
        there = (x for x, at in zip(edits, places, strict=True) if holds(place, at))
        own = tuple(each for each in there if not each.renames)
        cell = draft.words(*draft.cells[place]) if place in draft.cells else ""
        found[place] = Clash(said, cell, own, draft.in_draft(place), theirs, can_keep=True)
    return list(found.values())


def clashes(draft: Draft) -> list[Clash]:
    return [each for each in _overtaken(draft) if each.mine != each.theirs]


def brought_up_to_date(draft: Draft) -> Changes:
    """Without the edits that the files have come to hold, as when they are typed in a workbook.

    The others then go by the names that their rows and columns have now.
    """
    # A file with a fault may be cut short, and only seem to have lost what was removed here.
    overtaken = _overtaken(draft) if draft.design else []
    done = {id(edit) for each in overtaken if each.mine == each.theirs for edit in each.edits}

    def left(edit: DraftEdit) -> DraftEdit | None:
        if id(edit) in done:
            return None
        if found := draft.cells.get(edit.place):
            return replace(found[0].edit(found[1], edit.new), seen=edit.seen)
        return edit

    return _edited(draft.changes, left)


def _edited(changes: Changes, new: Callable[[DraftEdit], DraftEdit | None]) -> Changes:
    edited = (replace(x, edits=tuple(filter(None, map(new, x.edits)))) for x in changes)
    return tuple(change for change in edited if change.edits)


def keeping(draft: Draft, kept: Iterable[DraftEdit]) -> Changes:
    """With these edits made anew, over what the files have now."""
    under = dict(zip(map(id, edits_of(draft.changes)), draft.under_edits, strict=True))
    chosen = set(map(id, kept))
    return _edited(draft.changes, lambda x: replace(x, seen=under[id(x)]) if id(x) in chosen else x)


def _with_their_rows(changes: Changes, dropped: Iterable[DraftEdit]) -> set[int]:
    """Their ids, and those of the edits that would otherwise be left in another's row or column."""
    gone, names = set(map(id, dropped)), dict[RowOrColumn, str]()
    moved_in_all = moved_lines(typed_by(edits_of(changes)), {})
    touched, emptied = set[RowOrColumn](), set[RowOrColumn]()
    for change in changes:
        cells = {id(x): x.place for x in change.edits if isinstance(x.place, CellPlace)}
        typed = typed_by(change.edits)
        moved_here = moved_lines(typed, names)
        if moved_here & touched:  # it copied what is dropped to another place
            gone.update(cells)
        for line in (line for each in gone & cells.keys() for line in cells[each].named):
            was_added = not names.get(line, line.heading.name)
            if was_added or line in moved_here or line in moved_in_all:
                emptied.add(line)
        gone.update(each for each, place in cells.items() if emptied.intersection(place.lines))
        touched.update(line for each in gone & cells.keys() for line in cells[each].lines)
        names.update(names_in(typed))
    return gone


def dropping(draft: Draft, dropped: Iterable[DraftEdit]) -> Changes:
    """Later edits to a thing go with the edit that added it, and stay if its new name goes."""
    edits, sound = edits_of(draft.changes), list[DraftEdit]()
    gone = _with_their_rows(draft.changes, dropped)
    added, renamed = list[EditPlace](), list[DraftEdit]()
    under = dict(zip(map(id, edits), draft.under_edits, strict=True))

    def new(edit: DraftEdit) -> DraftEdit | None:
        nonlocal added
        place = edit.place
        for old in reversed(renamed):
            assert not isinstance(old.place, CellPlace)
            place = moved(place, (*old.place[:-1], old.new), old.place[-1])
        if any(holds(each, place) for each in added):
            added = [moved(each, place, edit.new) for each in added] if edit.renames else added
            return None
        kept = replace(edit, place=place)
        if id(edit) not in gone:
            sound.extend([kept] if edit.seen == under[id(edit)] else [])
            return kept
        if edit.renames:
            renamed.append(kept)
        elif edit.seen is None and isinstance(edit.new, dict):
            added.append(place)
        return None

    # What a later edit saw may have had a name that is now dropped.
    return keeping(draft.with_changes(_edited(draft.changes, new)), sound)
