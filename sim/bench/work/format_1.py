"""Reading the first release's unsaved changes, which were a list of edits."""

from collections import Counter
from dataclasses import replace
from hashlib import sha256
from typing import Any

from sim.bench.work.draft import Draft, Unsaved
from sim.bench.work.matching import moved, rolls_in, words_in
from sim.bench.work.merging import Edits
from sim.bench.work.references import Rewriting, thing_at
from sim.bench.work.snapshots import NAME, NO_NOTE, Document, Grid, Note
from sim.bench.work.tabs import Tab
from sim.core.text import fold
from sim.design.document import Keys, value_at, with_value
from sim.design.model import Design

Noted = list[tuple[Note, dict[str, Any]]]


def from_format_1(changes: list[dict[str, Any]], saved: Draft) -> Unsaved:
    parts: dict[Any, Noted] = {None: []}
    for step, change in enumerate(changes, 2):
        for edit in change["edits"]:
            place = edit["place"]
            key = (place["file"], place["tab"]) if isinstance(place, dict) else None
            parts.setdefault(key, []).append((Note(step, str(change["words"])), edit))
    found = _values(parts.pop(None), saved)
    tabs = saved.with_edits(found).tabs
    return found + tuple(x for key, own in parts.items() for x in _cells(key, own, tabs.get(key)))


def _values(edits: Noted, draft: Draft) -> Unsaved:
    mine = file = draft.document  # the file takes the new names too, as `seen` did
    unplaced = []
    for note, edit in edits:
        keys, new = tuple(map(str, edit["place"])), edit["new"]
        if not edit["renames"]:
            has_changed = value_at(file.values, keys) != edit["seen"]
            note = note._replace(asks=has_changed or mine.note(keys).asks)
            edited = replace(mine, values=with_value(mine.values, keys, new))
            places = [keys, *edited.differences(mine)]
        elif mine.renamed(keys, new) is not mine:
            design = draft.with_edits((Edits(None, draft.document, mine),)).readable.design
            edited, file = (_renamed(design, each, keys, new) for each in (mine, file))
            places = [x for x in edited.differences(mine) if edited.note(x) == NO_NOTE]
        else:
            if value_at(mine.values, keys) or not value_at(mine.values, (*keys[:-1], new)):
                base = Document(b"", "", with_value({}, keys, {"name": keys[-1]}))
                notes = {(*keys[:-1], new, NAME): note}
                unplaced.append(Edits(None, base, replace(base.renamed(keys, new), notes=notes)))
            continue
        mine = replace(edited, notes={**edited.notes, **dict.fromkeys(places, note)})
    return (Edits(None, draft.document, mine), *unplaced) if edits else ()


def _renamed(design: Design, document: Document, keys: Keys, name: str) -> Document:
    """That release kept only the new name, and carried it to its uses as it read the draft."""
    thing = thing_at(design, keys)
    new = Rewriting(design, document.values, lambda _, used, old: [name if used == thing else old])
    for place, key in new.new_keys:
        document = document.renamed(place, key)
    return replace(document, values=new.values).renamed(keys, name)


def _cells(key: Any, edits: Noted, tab: Tab | None) -> Unsaved:
    """Those that have no place are kept in a small table of their own."""
    as_made = _table(edits)
    moved_lines, typed, lost = moved(*as_made), {}, []
    for note, edit in edits:
        if tab and (at := _found(edit, edits, tab, as_made[1], moved_lines)):
            typed[at] = edit["new"], note._replace(asks=tab.text(at) != edit["seen"])
        else:
            lost.append((note, edit))
    found = [Edits(key, *_apart(*_table(lost)))] if lost else []
    if tab and typed:
        grid = tab.to_edit(max(typed)[0], max(x for _, x in typed) + 1)
        notes = {grid.place(*at): note for at, (_, note) in typed.items()}
        grid = grid.with_cells({grid.place(*at): str(text) for at, (text, _) in typed.items()})
        found.insert(0, Edits(key, tab.saved.grid, replace(grid, notes=notes)))
    return tuple(found)


def _table(edits: Noted) -> tuple[Grid, Grid]:
    """Before and after. Row 0 has the headers, and column -1 the names."""
    old, new, notes = dict[tuple[int, int], str](), {}, {}
    for note, edit in edits:
        place = edit["place"]
        row, column = place["row"], place["column"]
        y = 0 if place["names_column"] else row["number"]
        x = -1 if place["names_row"] else column["number"]
        old[y, -1], old[0, x] = row["name"], column["name"]
        old.setdefault((y, x), str(edit["seen"]))
        new[y, x], notes[y, x] = str(edit["new"]), note
    rows, columns = (tuple(sorted({at[axis] for at in old})) for axis in (0, 1))
    base = Grid(rows, columns, {}, naming=(0, -1)).with_cells(old)
    return base, replace(base.with_cells(new), notes=notes)


def _apart(base: Grid, mine: Grid) -> tuple[Grid, Grid]:
    """With names that no row of the file has, so that no edit is given a place by a guess."""
    rows = set(base.rows[1:]) - moved(base, mine)[0]
    names = {(y, -1): f"{base.at((y, -1))} (row {y})" for y in rows}
    return base.with_cells(names), mine.with_cells({x: names[x] for x in names.keys() - mine.notes})


def _found(
    edit: dict[str, Any], edits: Noted, tab: Tab, mine: Grid, moved_lines: tuple[set[int], set[int]]
) -> tuple[int, int] | None:
    """Where it was, if the file has gained only what was typed. Otherwise it goes by its names."""
    place, (rows, columns) = edit["place"], moved_lines

    def at(edit: dict[str, Any]) -> tuple[int, int]:
        return edit["place"]["row"]["number"], edit["place"]["column"]["number"]

    naming = [x for _, x in edits if x["place"]["names_row"] and at(x)[0] in rows]
    naming += [x for _, x in edits if x["place"]["names_column"] and at(x)[1] in columns]
    last_typed = {at(x): x["new"] for x in naming}
    has_names = all(tab.text(cell) == text for cell, text in last_typed.items())
    gained = {at(x): x["seen"] for _, x in edits if tab.text(at(x)) == x["new"] and has_names}
    if edit["version"] in (_version(tab, {}), _version(tab, gained)):
        return at(edit)
    y, x = 0 if place["names_column"] else at(edit)[0], -1 if place["names_row"] else at(edit)[1]
    if y in rows or x in columns:
        return None
    names = words = {y: tab.text((y, tab.name_column)) for y in tab.lines}
    for more in (words_in, rolls_in):
        totals = Counter(map(fold, words.values()))
        words = {
            y: own if own and totals[fold(own)] == 1 else f"{own}, {more(tab.saved.grid, y)}"
            for y, own in words.items()
        }
    used = sorted({x for y in tab.lines if y >= tab.header_line for x in tab.lines[y]})
    headers = {x: tab.text((tab.header_line, x)) for x in used}
    line = _heading(place["row"], fold(mine.at((y, -1))), names, words)
    column = _heading(place["column"], fold(mine.at((0, x))), headers, headers)
    return None if line is None or column is None else (line, column)


def _version(tab: Tab, typed: dict[tuple[int, int], str]) -> str:
    cells = {(y, x): text for y, line in tab.lines.items() for x, text in line.items()} | typed
    plain = sorted((at, text) for at, text in cells.items() if text and not tab.is_formula(at))
    return sha256(ascii(plain).encode()).hexdigest()[:16]


def _heading(
    old: dict[str, Any], name: str, names: dict[int, str], words: dict[int, str]
) -> int | None:
    """Where a row or a column is now. `name` is the one that it has once it is edited."""
    totals, so_far, numbers = Counter(map(fold, words.values())), Counter[str](), {"the start": -1}
    for number, own in zip(words, map(fold, words.values()), strict=True):
        so_far[own] += 1
        numbers[f"{own} ({so_far[own]} of {totals[own]})"] = number
    labels = [old["label"]] if name in ("", old["name"]) else [old["label"], f"{name} (1 of 1)"]
    if found := [numbers[label] for label in labels if label in numbers]:
        return found[0]
    if old["after"] in numbers:
        number = numbers[old["after"]] + int(old["past"])
        return None if number in names else number
    return None if old["label"] or old["after"] else max(names, default=0) + int(old["past"])
