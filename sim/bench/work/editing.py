"""What the designer does, as a change to a draft."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from typing import Any

from sim.bench.work.changes import Change, DraftEdit
from sim.bench.work.draft import Draft
from sim.bench.work.rolls import with_neighbours, written_like
from sim.bench.work.tabs import At, Tab, Typed
from sim.bench.work.typing_values import as_text
from sim.core.errors import InputError, Mend
from sim.core.text import count, fold
from sim.design.document import Keys, Values, differences, value_at, with_names, with_value
from sim.design.model import Design, parts_of
from sim.design.rewriting import write_parts
from sim.hero.locations import multiplier_words
from sim.tables.calculated import sheet_values
from sim.tables.current import edited_lists
from sim.tables.sheet import Source
from sim.tables.worksheet import place_at


def value_words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return as_text(value) or "nothing"


def values_set(draft: Draft, values: Values, words: str) -> Change:
    return Change(words, tuple(draft.edit(*each) for each in differences(draft.values, values)))


def value_set(draft: Draft, keys: Keys, value: Any, name: str) -> Change:
    old = value_at(draft.values, keys)
    words = f"{name}: {value_words(old)} → {value_words(value)}"
    if value is None and isinstance(old, dict):
        words = f"Removed {name}"
    elif isinstance(value, dict):
        words = f"{'Added' if old is None else 'Edited'} {name}"
    if old is None and value is not None:  # one edit, whether or not the tables above it exist
        return Change(words, (draft.edit(keys, value),))
    return values_set(draft, with_value(draft.values, keys, value), words)


def mended(draft: Draft, mend: Mend) -> Change:
    keys = with_names(draft.values, mend.keys)
    return value_set(draft, keys, mend.value, keys[-1].replace("_", " ").capitalize())


def renamed(draft: Draft, keys: Keys, name: str) -> Change:
    return Change(f"Renamed {keys[-1]} to {name}", (draft.edit(keys, name, renames=True),))


def cells_typed(draft: Draft, tab: Tab, cells: Typed) -> Change:
    cells = {at: text.strip() for at, text in cells.items() if text.strip() != draft.text(tab, at)}
    if tab.markdown and any(line not in tab.lines for line, _ in cells):
        raise InputError(f"rows can't be added to {tab.title} here; add them in that file")
    words = f"{count(len(cells), 'cell')} of {tab.title}"
    if len(cells) == 1:
        [(at, text)] = cells.items()
        words = f"{draft.words(tab, at)}: {value_words(draft.text(tab, at))} → {value_words(text)}"
        cells = with_neighbours(draft, tab, at, text) | cells
    while copies := {
        at: cells[x] for at, x in tab.copies.items() if x in cells and at not in cells
    }:
        cells |= copies
    return Change(words, tuple(tab.edit(at, text) for at, text in cells.items()))


def left_over(tab: Tab, pasted: Typed) -> list[At]:
    """The old cells around a table that is pasted over this one, with other names or headers."""
    renames = (
        fold(text) != fold(tab.text((line, column)))
        for (line, column), text in pasted.items()
        if line == tab.header_line or column == tab.name_column
    )
    corners = (tab.header_line, 0), (tab.header_line + 1, max(tab.name_column, 2))
    if not all(at in pasted for at in corners) or not any(renames):
        return []
    old = ((line, x) for line, cells in tab.lines.items() if line >= tab.header_line for x in cells)
    return [at for at in old if at not in pasted]


def made_into(draft: Draft, design: Design, words: str) -> Change:
    """The change after which the draft is this edited copy of its design, in the same cells."""
    values = deepcopy(draft.values)
    write_parts(values, design)
    change = values_set(draft, values, words)
    change = replace(change, edits=(*change.edits, *_cell_edits(draft, design)))
    # A formula that uses one of those cells must keep the value that this design has there.
    kept = old_numbers(draft.with_changes((*draft.changes, change)), design)
    held = (tab.edit(at, draft.text(tab, at)) for tab, at in kept)
    change = replace(change, edits=(*change.edits, *held))
    reached = draft.with_changes((*draft.changes, change)).design
    if not reached or _numbers_of(reached) != _numbers_of(design):
        raise InputError(
            "this can't be typed into the design's own files; `hitlab tune -o DIR` writes a copy "
            "that has it"
        )
    return change


def in_the_same_cells(one: Design, other: Design) -> bool:
    """Equal designs may be from sheets that are laid out differently."""
    return one == other and [x for _, x in _cells(one)] == [x for _, x in _cells(other)]


def old_numbers(draft: Draft, design: Design) -> Iterator[tuple[Tab, At]]:
    """The cells that the design reads, and that a workbook would calculate from an edited one."""
    if not any(tab.worksheets[0].formulas for tab in draft.tabs.values()):
        return
    for source, read in _cells(design):
        if tab := draft.tab_of(source):
            outdated = draft.outdated[tab] & read.keys()
            yield from ((tab, at) for at in sorted(map(place_at, outdated)))
    part = design.classified
    if part and (laid := part.sheet.as_read) and (tab := draft.tab_of(part.sheet.source)):
        # An empty cell too, since its formula may now give an effect.
        played = (laid.texts[place] for place in part.played_texts)
        cells = [(line.number, column + line.shift) for column in played for line in laid.lines]
        yield from ((tab, at) for at in cells if tab.address(at) in draft.outdated[tab])


def _numbers_of(design: Design) -> list[object]:
    """Without the sheets' texts, which typing may put out of date."""
    return [
        (replace(part, sheet=None), [replace(row, texts=()) for row in part.locations.rows])
        for part in parts_of(design).values()
        if part is not None
    ]


def _cell_edits(draft: Draft, design: Design) -> Iterator[DraftEdit]:
    assert draft.design
    for (source, old), (_, new) in zip(_cells(draft.design), _cells(design), strict=True):
        if tab := draft.tab_of(source):
            changed = ((address, text) for address, text in new.items() if text != old.get(address))
            for at, text in ((place_at(address), text) for address, text in changed):
                yield tab.edit(at, written_like(draft.text(tab, at), text))


def _cells(design: Design) -> Iterator[tuple[Source, dict[str, str]]]:
    """What the design takes from each of its sheets, by address."""
    if part := design.classified:
        values = sheet_values(part.sheet, edited=True)
        yield part.sheet.source, {address: text for (_, address), text in values.items()}
    if hero := design.hero:
        rows = zip(hero.sheet.cells, hero.locations.rows, strict=False)
        pairs = (
            pair for cells, row in rows for pair in zip(cells.ratings, row.ratings, strict=True)
        )
        yield hero.sheet.source, {address: f"x{multiplier_words(x)}" for address, x in pairs}
    for each in filter(None, parts_of(design).values()):
        yield from ((sheet.source, sheet.values()) for sheet in edited_lists(each).values())
