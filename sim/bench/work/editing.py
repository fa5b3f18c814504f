"""What the designer does, as a change to a draft."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any

from sim.bench.work.changes import Change
from sim.bench.work.draft import Draft
from sim.bench.work.merging import Edits
from sim.bench.work.pointed import EVERY_CELL, following, holds
from sim.bench.work.rolls import with_neighbours, written_like
from sim.bench.work.snapshots import NO_NOTE, Grid, new_ids
from sim.bench.work.tabs import At, Tab, Typed
from sim.bench.work.typing_values import as_text
from sim.core.errors import InputError, Mend
from sim.core.text import count, fold
from sim.design.document import Keys, Values, value_at, with_names, with_value
from sim.design.model import Design, parts_of
from sim.design.rewriting import write_parts
from sim.hero.locations import multiplier_words
from sim.tables.calculated import sheet_values
from sim.tables.cells.worksheet import letters, place_at
from sim.tables.current import edited_lists
from sim.tables.sheet import Source


def value_words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return as_text(value) or "nothing"


def together(draft: Draft, words: str, *steps: Callable[[Draft], Change]) -> Change:
    """Each step is given the draft that those before it made."""
    now = draft
    for step in steps:
        now = now.after(step(now))
    return Change(words, now.edits_since(draft))


def values_set(draft: Draft, values: Values, words: str) -> Change:
    edits = Edits(None, draft.document, replace(draft.document, values=values))
    return Change(words, (edits,) if values != draft.values else ())


def value_set(draft: Draft, keys: Keys, value: Any, name: str) -> Change:
    old = value_at(draft.values, keys)
    words = f"{name}: {value_words(old)} → {value_words(value)}"
    if value is None and isinstance(old, dict):
        words = f"Removed {name}"
    elif isinstance(value, dict):
        words = f"{'Added' if old is None else 'Edited'} {name}"
    return replace(values_set(draft, with_value(draft.values, keys, value), words), name=name)


def mended(draft: Draft, mend: Mend) -> Change:
    keys = with_names(draft.values, mend.keys)
    return value_set(draft, keys, mend.value, keys[-1].replace("_", " ").capitalize())


def renamed(draft: Draft, keys: Keys, name: str) -> Change:
    edits = Edits(None, draft.document, draft.document.renamed(keys, name))
    return Change(f"Renamed {keys[-1]} to {name}", () if edits.mine is edits.base else (edits,))


def _tab_made(draft: Draft, tab: Tab, old: Grid, new: Grid, words: str, typed: Typed) -> Change:
    values = following(draft, draft.tabs[tab.key], old, new, draft.values, typed)
    edits = Edits(tab.key, draft.parts[tab.key], new)
    return Change(words, (edits, *values_set(draft, values, words).edits))


def _cells_set(draft: Draft, tab: Tab, cells: Typed, words: str = "") -> Change:
    if not cells:
        return Change(words)
    tab = draft.tabs[tab.key]
    grid = tab.to_edit(max(y for y, _ in cells), max(x for _, x in cells) + 1)
    texts = {grid.place(*at): text for at, text in cells.items()}
    notes = {**grid.notes, **dict.fromkeys(texts, NO_NOTE)}
    return _tab_made(draft, tab, grid, replace(grid.with_cells(texts), notes=notes), words, cells)


def row_removed(draft: Draft, tab: Tab, line: int) -> Change:
    grid = draft.tabs[tab.key].to_edit(line)
    words = f"Removed row {line} of {tab.title}"
    return _tab_made(draft, tab, grid, grid.without(rows=[grid.rows[line - 1]]), words, {})


def row_inserted(draft: Draft, tab: Tab, line: int, cells: dict[int, str]) -> Change:
    if tab.markdown:
        raise InputError(f"rows can't be added to {tab.title} here; add them in that file")
    grid, row = draft.tabs[tab.key].to_edit(line - 1, max(cells, default=0) + 1), next(new_ids)
    new = replace(grid, rows=(*grid.rows[: line - 1], row, *grid.rows[line - 1 :]))
    new = new.with_cells({(row, grid.columns[x]): text.strip() for x, text in cells.items()})
    return _tab_made(draft, tab, grid, new, f"Added row {line} to {tab.title}", {})


def column_removed(draft: Draft, tab: Tab, column: int) -> Change:
    if tab.markdown:
        raise InputError(f"columns can't be removed from {tab.title} here; do so in that file")
    grid = draft.tabs[tab.key].to_edit(columns=column + 1)
    words = f"Removed column {letters(column)} of {tab.title}"
    return _tab_made(draft, tab, grid, grid.without(columns=[grid.columns[column]]), words, {})


def cells_typed(draft: Draft, tab: Tab, cells: Typed) -> Change:
    """A formula that is out of date may be given the value that it already has."""
    tab = draft.tabs[tab.key]
    cells = {
        at: text.strip()
        for at, text in cells.items()
        if text.strip() != tab.text(at) or tab.address(at) in draft.outdated[tab]
    }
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
    return replace(_cells_set(draft, tab, cells, words), name="")


def left_over(draft: Draft, tab: Tab, pasted: Typed) -> list[At]:
    """The old cells around a table that is pasted over this one, with other names or headers."""
    renames = (
        fold(text) != fold(tab.text((line, column)))
        for (line, column), text in pasted.items()
        if line == tab.header_line or column == tab.name_column
    )
    own = next((draft.declared(key).cells for key in draft.layouts_on(tab)), None) or EVERY_CELL
    top = max(tab.header_line, own.top)
    corners = (top, own.left), (top + 1, max(tab.name_column, own.left + 2))
    if not all(at in pasted for at in corners) or not any(renames):
        return []
    old = ((line, x) for line, cells in tab.lines.items() if line >= tab.header_line for x in cells)
    return [at for at in old if at not in pasted and holds(own, at)]


def made_into(draft: Draft, design: Design, words: str) -> Change:
    """The change after which the draft is this edited copy of its design, in the same cells."""
    values = deepcopy(draft.values)
    write_parts(values, design)

    def held(now: Draft, tab: Tab) -> Change:
        """A formula that uses an edited cell must keep the value that this design has there."""
        kept = [at for each, at in old_numbers(now, design) if each.key == tab.key]
        return _cells_set(now, tab, {at: now.text(tab, at) for at in kept}, words)

    typing = (partial(_cells_set, tab=tab, cells=x) for tab, x in _cell_edits(draft, design))
    holding = (partial(held, tab=tab) for tab in draft.tabs.values())
    setting = partial(values_set, values=values, words=words)
    change = together(draft, words, setting, *typing, *holding)
    reached = draft.after(change).design
    if not reached or _numbers_of(reached) != _numbers_of(design):
        raise InputError("the bench can't type this into your files; make its edits by hand")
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
        cells = [laid.worksheet.in_file(y.number, x + y.shift) for x in played for y in laid.lines]
        yield from ((tab, at) for at in cells if tab.address(at) in draft.outdated[tab])


def _numbers_of(design: Design) -> list[object]:
    """Without the sheets' texts, which typing may put out of date."""
    return [
        (replace(part, sheet=None), [replace(row, texts=()) for row in part.locations.rows])
        for part in parts_of(design).values()
        if part is not None
    ]


def _cell_edits(draft: Draft, design: Design) -> Iterator[tuple[Tab, Typed]]:
    assert draft.design
    for (source, old), (_, new) in zip(_cells(draft.design), _cells(design), strict=True):
        if tab := draft.tab_of(source):
            changed = ((place_at(x), text) for x, text in new.items() if text != old.get(x))
            yield tab, {at: written_like(tab.text(at), text) for at, text in changed}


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
