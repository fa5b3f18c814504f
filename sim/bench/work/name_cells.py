"""Where a design's sheets hold its names, and what a location's row leaves to its neighbours."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, count, groupby

from sim.bench.work import editing
from sim.bench.work.changes import Change
from sim.bench.work.draft import Draft
from sim.bench.work.layouts import RATINGS, Layout, SheetKey
from sim.bench.work.pointed import holds
from sim.bench.work.references import HEADERS, headers_kind
from sim.bench.work.rolls import shares_rolls, written_like
from sim.bench.work.tabs import At, Tab
from sim.classified.effect import EffectNames
from sim.classified.effect_columns import effect_columns, uses
from sim.classified.effect_faults import cell_of
from sim.core.errors import InputError
from sim.core.text import fold
from sim.design.document import Keys
from sim.design.model import parts_of
from sim.tables.cell_values import roll_values
from sim.tables.cells.worksheet import place_at
from sim.tables.lists.entries import NAME
from sim.tables.sheet import Sheet

COLUMNS = ("tables", *HEADERS)  # the kinds of thing that a header names


def location_sheets(draft: Draft, tab: Tab) -> Iterator[tuple[str, Sheet]]:
    """Each game's that is on this tab, and can be read."""
    for game, part in parts_of(draft.readable.design).items():
        if part and part.sheet.as_read and draft.tab_of(part.sheet.source) is draft.tabs[tab.key]:
            yield game, part.sheet


def names_on(draft: Draft, tab: Tab) -> dict[At, Keys]:
    """The thing that each cell gives its name to."""
    found: dict[At, Keys] = {}
    for game, sheet in location_sheets(draft, tab):
        read = sheet.as_read
        assert read
        for line, row in zip(read.lines, sheet.locations.rows, strict=True):
            at = read.worksheet.in_file(line.number, read.location + line.shift)
            found[at] = game, "locations", row.location
    for key, layout in draft.layouts_on(tab).items():
        if key not in draft.readable.refused:
            found |= _headers_on(draft, draft.tabs[tab.key], key, layout)
    for each in draft.readable.lists:
        if draft.tab_of(each.source) is draft.tabs[tab.key]:
            kind = each.kind.game, each.kind.key
            found |= {(row.line, each.columns[NAME]): (*kind, row.name) for row in each.rows}
    return found


def _headers_on(draft: Draft, tab: Tab, key: SheetKey, layout: Layout) -> dict[At, Keys]:
    """Those that name a table, or that the design gives a column by."""
    declared, in_file = draft.declared(key), layout.worksheet.in_file
    kinds = dict.fromkeys(declared.names, headers_kind(key))
    kinds |= {fold(x.name): "tables" for x in layout.roles.values() if x.job == RATINGS}
    columns = {x + row.shift for x in layout.roles for row in layout.rows}
    top = {x: tab.text(in_file(layout.header, x)) for x in columns}
    others = (
        y for y in tab.lines if holds(declared.cells, (y, layout.names))
    )  # it may be repeated
    lines = (y for y in others if all(tab.text((y, x)) == text for x, text in top.items()))
    named = [(x, text) for x, text in top.items() if fold(text) in kinds]
    return {
        in_file(y, x): (key.game, kinds[fold(text)], text)
        for y in {layout.header, *(() if layout.worksheet.turned else lines)}
        for x, text in named
    }


def effect_columns_of(sheet: Sheet, table: str) -> list[int]:
    """Those headed with this table, such as "3DI lethal"."""
    assert sheet.as_read
    own = (x for x in effect_columns(sheet.locations) if fold(x.table) == fold(table))
    return [sheet.as_read.texts[column.place] for column in own]


def effect_headers(sheet: Sheet, tab: Tab, table: str, new: str) -> dict[At, str]:
    """With the table's new name. A header may take two rows."""
    assert sheet.as_read
    words = r"[\W_]*".join(map(re.escape, re.split(r"[][()_:,./*|\s-]+", table)))
    named, top = re.compile(rf"(?<![^\W_]){words}(?![^\W_])", re.I), sheet.as_read.header_line
    lines = {top - 1, top, top + 1} - {line.number for line in sheet.as_read.lines}
    in_file = sheet.as_read.worksheet.in_file
    cells = (in_file(line, x) for x in effect_columns_of(sheet, table) for line in lines)
    new = new.lower() if new.istitle() else new
    return {
        at: named.sub(lambda _: new, tab.text(at)) for at in cells if named.search(tab.text(at))
    }


def effect_texts(sheet: Sheet, tab: Tab, names: dict[str, str]) -> dict[At, str]:
    """The cells that hold these effects, each with its new name, or without one that has none."""
    new = {EffectNames.key(old): name for old, name in names.items()}

    def piece(found: re.Match[str]) -> str:
        if (key := EffectNames.key(found[1])) not in new:
            return found[0]
        return new[key] and found[0].replace(found[1].strip(), new[key], 1)

    own = [its for text, its in uses(sheet.locations).items() if EffectNames.key(text) in new]
    cells = [(y or 0, x or 0) for use in chain(*own) for y, x in cell_of(sheet, use).cells]
    return {
        at: re.sub("([^;；\r\n]+)[;；\r\n]*", piece, tab.text(at)).strip(";；\r\n ") for at in cells
    }


def _rolls(sheet: Sheet, tab: Tab, owners: list[int], row: int, like: int) -> dict[At, str]:
    """The cells of the row `like`, were it to have the faces that `owners` gives to `row`."""
    if not sheet.as_read or shares_rolls(sheet) or any(line.shift for line in sheet.as_read.lines):
        raise InputError(f"rows can't be added to {tab.title} or removed here; do it in that file")
    runs = groupby(range(1, len(owners) + 1), key=lambda face: owners[face - 1])
    faces = [list(own) for owner, own in runs if owner == row]
    new = replace(old := sheet.locations.rows[like], spans=tuple((x[0], x[-1]) for x in faces))
    cells = {place_at(address): x for address, x in roll_values(sheet, like, new).items()}
    return {at: written_like(tab.text(at), x) for at, x in cells.items() if faces and new != old}


def rolls_without(sheet: Sheet, tab: Tab, lines: set[int]) -> dict[At, str]:
    """The rolls of the rows on these lines go to the row before, or else to the first."""
    assert sheet.as_read
    gone = {row for row, line in enumerate(sheet.as_read.lines) if line.number in lines}
    if not gone or sheet.as_read.worksheet.turned:
        return {}
    owners = sheet.locations.row_of_face().tolist()
    if not (left := [row for row in owners if row not in gone]):
        raise InputError("a sheet needs at least one location that has rolls")
    for face, row in enumerate(owners):
        if row in gone:
            owners[face] = owners[face - 1] if face else left[0]
    # With these too, as one cell alone would move its own neighbours.
    cells = {(sheet.as_read.lines[row].number, sheet.as_read.location): "" for row in gone}
    for row in set(left):
        cells |= _rolls(sheet, tab, owners, row, row)
    return cells


def location_added(draft: Draft, tab: Tab, line: int) -> Change:
    """Below this one, with its ratings, and with one roll from the nearest row that has two.

    Below a row that can only be aimed at, it is another such.
    """
    own = ((game, x, x.as_read) for game, x in location_sheets(draft, tab) if x.as_read)
    game, sheet, read = next(x for x in own if line in (y.number for y in x[2].lines))
    row, owners = [x.number for x in read.lines].index(line), sheet.locations.row_of_face().tolist()
    if row in (sizes := Counter(owners)):
        end = len(owners) - owners[::-1].index(row)
        owners.insert(end, -1)  # the new row
        if not (spare := [face for face, owner in enumerate(owners) if sizes[owner] > 1]):
            raise InputError("every row has only one roll; pick a larger die first")
        del owners[min(spare, key=lambda face: abs(face - end))]
    names = (f"New location {number}".removesuffix(" 1") for number in count(1))
    name = next(x for x in names if x not in sheet.locations.location_names)
    cells = draft.declared(SheetKey(game)).cells
    copied = (x for x in tab.lines[line] if x not in read.texts and holds(cells, (line, x)))
    new = {x: tab.text((line, x)) for x in copied}
    new |= {x: text for (_, x), text in _rolls(sheet, tab, owners, -1, row).items()}
    rolls = {}  # where they are once the row is in
    for other in sizes:
        for (y, x), text in _rolls(sheet, tab, owners, other, other).items():
            rolls[y + 1 if y > line else y, x] = text
    return editing.together(
        draft,
        f"Added a location to {tab.title}",
        partial(editing.row_inserted, tab=tab, line=line + 1, cells=new | {read.location: name}),
        partial(editing.cells_typed, tab=tab, cells=rolls),
    )
