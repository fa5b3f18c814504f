"""How a draft differs from its files, in the designer's words, and where the two clash."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from sim.bench.work.changes import Change
from sim.bench.work.draft import Draft
from sim.bench.work.editing import value_words
from sim.bench.work.matching import moved
from sim.bench.work.merging import Edits, PartKey, Unplaced
from sim.bench.work.pointed import following
from sim.bench.work.snapshots import NAME, Grid, GridPlace, Note
from sim.core.errors import InputError
from sim.core.text import count, listing, quote
from sim.design.document import is_entry, value_at
from sim.tables.cells.worksheet import letters

Places = tuple[tuple[PartKey, Any], ...]
_MOST_SAID = 40  # of the cells that have no place


@dataclass(frozen=True)
class Difference:
    """What is taken back in one go."""

    words: str
    places: Places = ()
    unplaced: Unplaced | None = None
    # Of a clash: what is there, my value and the file's.
    name: str = ""
    mine: Any = None
    theirs: Any = None

    @property
    def can_keep(self) -> bool:
        return not self.unplaced or bool(self.unplaced.kept)


def _wholes(draft: Draft) -> Iterator[tuple[Note, Places]]:
    """What only makes sense together: a new row with its cells, or all the rows that moved."""
    for key, mine in draft.parts.items():
        if mine is (saved := draft.saved[key]):
            continue
        if not key:
            yield from ((mine.note(x), ((key, x),)) for x in mine.differences(saved))
            continue
        moved_rows, moved_columns = moved(saved, mine)
        lines = {place for place in draft.tabs[key].unsaved if None in place}
        wholes: dict[object, list[GridPlace]] = {}
        for row, column in draft.tabs[key].unsaved:
            line = next((x for x in ((row, None), (None, column)) if x in lines), None)
            is_moved = row in moved_rows or column in moved_columns
            whole = "moved" if is_moved else line or (row, column)
            wholes.setdefault(whole, []).append((row, column))
        for places in wholes.values():
            notes = [mine.note(place) for place in places]
            note = min(notes, key=lambda x: x.step)._replace(asks=any(x.asks for x in notes))
            yield note, tuple((key, place) for place in places)


def differences(draft: Draft) -> list[Difference]:
    """One for the places that each of the designer's steps has left different, oldest first."""
    steps: dict[object, tuple[Note, list[Any]]] = {}
    for note, places in sorted(_wholes(draft), key=lambda each: each[0].step):
        steps.setdefault(note.step or places, (note, []))[1].extend(places)
    found = [Difference(_words(draft, note, (*x,)), (*x,)) for note, x in steps.values()]
    return found + _unplaced(draft)


def clashes(draft: Draft) -> list[Difference]:
    if draft.unreadable:
        return []
    found = []
    for note, places in sorted(_wholes(draft), key=lambda each: each[0].step):
        if note.asks and places[1:]:
            found.append(Difference(_words(draft, note, places), places))
        elif note.asks:
            [(key, place)] = places
            name, theirs, mine = _compared(draft, note, key, place)
            if key and isinstance(theirs, dict):  # a row or a column
                theirs = listing(theirs.values())
            found.append(Difference(note.words, places, None, name, mine, theirs))
    return found + _unplaced(draft)


def _unplaced(draft: Draft) -> list[Difference]:
    return [Difference(_unplaced_words(each.edits), unplaced=each) for each in draft.unplaced]


def _compared(draft: Draft, note: Note, key: PartKey, place: Any) -> tuple[str, Any, Any]:
    """The place's name, what the file has there, and what the draft has."""
    saved, mine = draft.saved[key], draft.parts[key]
    if not key:
        saved = saved.named_like(mine)
        if place[-1] == NAME:
            return "Name", saved.old_names[place[:-1]], place[-2]
        old, new = value_at(saved.values, place), value_at(mine.values, place)
        if isinstance(old, dict) or isinstance(new, dict):
            return note.name if note.name and place[-1] in note.name else place[-1], old, new
        return note.name or ", ".join(place[-2:]).replace("_", " "), old, new
    tab = draft.tabs[key]
    if None not in place:
        return tab.words(mine.position(place)), saved.at(place), mine.at(place)
    grid = saved if mine.at(place) is None else mine
    line, column = grid.position(place)
    name = f"column {letters(column)}" if place[0] is None else f"row {line}"
    return f"{name} ({_name_of(grid, place, mine)}) of {tab.title}", saved.at(place), mine.at(place)


def _name_of(grid: Grid, place: GridPlace, mine: Grid) -> str:
    """Of a row or a column; or of a cell, by both."""
    (row, column), (header, names) = place, mine.naming or (0, 0)
    texts = (grid.at(cell) for cell in ((row, names), (header, column)) if None not in cell)
    return ", ".join(filter(None, texts)) or "blank"


def _words(draft: Draft, note: Note, places: Places) -> str:
    """From the values where there are few, since a step's own words tell of an earlier draft."""
    key, first = places[0]
    lines = [(key, place) for key, place in places if key and None in place]
    names = [keys for part, keys in places if not part and keys[-1] == NAME and is_entry(keys[:-1])]
    # A goal's form renames it and edits it in one step, which is then more than a rename.
    if names and sum(keys[: len(names[0]) - 1] == names[0][:-1] for _, keys in places) == 1:
        return "Renamed {} to {}".format(*_compared(draft, note, None, names[0])[1:])
    is_in_one_line = all(x[0] == first[0] or x[1] == first[1] for part, x in places if part)
    if len(lines) == 1 and note.name == "" and is_in_one_line:  # a new row stands for its cells
        places = (*lines,)
    if places[1:] and note.name != "" and note.words:
        return note.words
    if key and places[3:]:
        return f"{count(len(places) - len(lines), 'cell')} of {draft.tabs[key].title}"
    said = []
    for name, old, new in (_compared(draft, note, *each) for each in places):
        if isinstance(old, dict) or isinstance(new, dict):
            is_own = note.words and note.name is None and not key
            said.append(note.words if is_own else f"{'Removed' if new is None else 'Added'} {name}")
        else:
            said.append(f"{name}: {value_words(old)} → {value_words(new)}")
    return "; ".join(said)


def _unplaced_words(edits: Edits) -> str:
    """With what was typed, which is nowhere else on the page."""
    key, base, mine = edits
    if not key:
        return listing(dict.fromkeys(mine.note(x).words for x in mine.differences(base)))
    said = [
        f"{_name_of(base, x, mine)}: " + ("removed" if None in x else value_words(mine.at(x)))
        for x in mine.differences(base)
        if None not in x or mine.at(x) is None
    ]
    more = "; …" if said[_MOST_SAID:] else ""
    return f"{'; '.join(said[:_MOST_SAID])}{more} ({key[0]})"


def _by_part(chosen: Iterable[Difference]) -> dict[PartKey, list[Any]]:
    found: dict[PartKey, list[Any]] = {}
    for key, place in (place for each in chosen for place in each.places):
        found.setdefault(key, []).append(place)
    return found


def taken_back(draft: Draft, *chosen: Difference) -> Change:
    own = _by_part(chosen)
    parts = {key: draft.parts[key].taking(draft.saved[key], set(x)) for key, x in own.items()}
    for key in filter(None, own):  # a range fits the rows that are left, whichever step last set it
        document, tab = parts.get(None, draft.document), draft.tabs[key]
        values = following(draft, tab, tab.grid, parts[key], document.values, {})
        if values != document.values:
            parts[None] = replace(document, values=values)
    edits = tuple(Edits(key, draft.parts[key], part) for key, part in parts.items())
    words = f"Took back {listing((each.words for each in chosen), most=3)}"
    return Change(words, edits, settles=tuple(x.unplaced.edits for x in chosen if x.unplaced))


def refuse_taken_name(draft: Draft, *chosen: Difference) -> None:
    places = _by_part(chosen).get(None, [])
    left = draft.document.taking(draft.saved[None], places).old_names if places else {}
    for keys in (place[:-1] for place in places if place[-1] == NAME and place[:-1] in left):
        raise InputError(f"something else is now called {quote(left[keys])}; rename that first")


def kept(draft: Draft, *chosen: Difference) -> Change:
    """In spite of what a file has come to hold."""
    edits = []
    for key, places in _by_part(chosen).items():
        mine = draft.parts[key]
        notes = {place: mine.note(place)._replace(asks=False) for place in places}
        edits.append(Edits(key, mine, replace(mine, notes={**mine.notes, **notes})))
    offers = {x.edits: x.kept for each in chosen if (x := each.unplaced) and x.kept}
    words = listing((each.words for each in chosen), most=3)
    return Change(words, (*edits, *offers.values()), "", tuple(offers))
