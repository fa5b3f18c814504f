"""Where the files have changed under the unsaved edits, and dropping or keeping those edits."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from sim.bench.work.changes import CellPlace, Changes, Edit, Place, edits_of, holds, moved
from sim.bench.work.draft import Draft
from sim.bench.work.tabs import Tab


@dataclass(frozen=True)
class Clash:
    words: str  # of the last change there
    cell: str  # empty unless it is one that the file still has
    edits: tuple[Edit, ...]  # all that are there
    mine: Any
    theirs: Any
    can_keep: bool  # not if its row is gone, or its new name is taken


def _places_now(edits: list[Edit]) -> list[Place]:
    """Under the names that things have after all of these."""
    places: list[Place] = []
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
        there = (x for x, at in zip(edits, places, strict=True) if holds(place, at))
        is_gone = isinstance(place, CellPlace) and theirs is None
        own = tuple(each for each in there if not each.renames)
        cell = Tab.words(*draft.cells[place]) if place in draft.cells else ""
        mine = "" if is_gone else draft.in_draft(place)
        found[place] = Clash(said, cell, own, mine, theirs, can_keep=not is_gone)
    return list(found.values())


def clashes(draft: Draft) -> list[Clash]:
    return [each for each in _overtaken(draft) if each.mine != each.theirs]


def without_those_done(draft: Draft) -> Changes:
    """Without the edits that the files have come to hold, as when they are typed in a workbook.

    The others then go by the names that their rows and columns have now.
    """
    done = {id(x) for each in _overtaken(draft) if each.mine == each.theirs for x in each.edits}

    def left(edit: Edit) -> Edit | None:
        if id(edit) in done:
            return None
        if found := draft.cells.get(edit.place):
            return replace(found[0].edit(found[1], edit.new), seen=edit.seen)
        return edit

    return _edited(draft.changes, left)


def _edited(changes: Changes, new: Callable[[Edit], Edit | None]) -> Changes:
    edited = (replace(x, edits=tuple(filter(None, map(new, x.edits)))) for x in changes)
    return tuple(change for change in edited if change.edits)


def keeping(draft: Draft, kept: Iterable[Edit]) -> Changes:
    """With these edits made anew, over what the files have now."""
    under = dict(zip(map(id, edits_of(draft.changes)), draft.under_edits, strict=True))
    chosen = set(map(id, kept))
    return _edited(draft.changes, lambda x: replace(x, seen=under[id(x)]) if id(x) in chosen else x)


def dropping(draft: Draft, dropped: Iterable[Edit]) -> Changes:
    """Later edits to a thing go with the edit that added it, and stay if its new name goes."""
    gone, added, renamed = set(map(id, dropped)), list[Place](), list[Edit]()
    edits, sound = edits_of(draft.changes), list[Edit]()
    under = dict(zip(map(id, edits), draft.under_edits, strict=True))

    def new(edit: Edit) -> Edit | None:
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
