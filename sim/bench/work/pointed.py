"""Keeping the cells and the columns that a design points at right, while their tab is edited."""

from collections.abc import Container
from itertools import count

from sim.bench.work.changes import Change
from sim.bench.work.draft import Draft
from sim.bench.work.layouts import Layout, SheetKey
from sim.bench.work.snapshots import Grid, Order
from sim.bench.work.tabs import At, Tab, Typed
from sim.core.errors import InputError
from sim.core.text import listing
from sim.design.document import Values, with_value
from sim.tables.cells.ranges import CellRange
from sim.tables.cells.worksheet import letters
from sim.tables.columns.declared import TEXT_JOBS

POINT = "Point at the table"
EVERY_CELL = CellRange()


def holds(cells: CellRange | None, at: At) -> bool:
    top, left, bottom, right = cells or EVERY_CELL
    return top <= at[0] <= bottom and left <= at[1] <= right


def _by_place(index: int) -> set[str]:
    return {f"column {letters(index).lower()}", f"column {index + 1}", f"row {index + 1}"}


def _with_header(cells: CellRange | None, layout: Layout) -> CellRange:
    """It may stand above the cells that a design gives."""
    cells = cells or EVERY_CELL
    return cells if layout.worksheet.turned else cells._replace(top=min(cells.top, layout.header))


def _moved(first: int, last: int, old: Order, new: Order) -> tuple[int, int]:
    """The ends of a run, from 0. It takes in one that is added at its end, or brought back."""
    now = {each: place for place, each in enumerate(new)}
    start = 1 + max((now[x] for x in old[:first] if x in now), default=-1)
    while start < len(new) and new[start] < 0 and new[start] not in old:
        start += 1
    after = (now[x] for x in old[last + 1 :] if x in now)
    return start, next(after, last + 1 + len(new) - len(old)) - 1


def _reach(last: int, free: Container[int]) -> int:
    return next(each for each in count(last) if each + 1 not in free)


def _grown(cells: CellRange, tab: Tab, layout: Layout, typed: list[At]) -> CellRange:
    """By the empty rows below it, and the empty columns to its right, that are typed in."""
    filled = [(y, x) for y, line in tab.lines.items() for x in line]
    for axis, end in enumerate(("bottom", "right")):
        band = _with_header(cells, layout)._replace(**{end: getattr(EVERY_CELL, end)})
        new, old = ({at[axis] for at in each if holds(band, at)} for each in (typed, filled))
        cells = cells._replace(**{end: _reach(getattr(cells, end), new - old)})
    return cells


def following(draft: Draft, tab: Tab, old: Grid, new: Grid, values: Values, typed: Typed) -> Values:
    """These values, with each range on this tab as it must be once its grid is the new one."""
    for key, layout in draft.layouts_on(tab).items():
        declared, turned = draft.declared(key), layout.worksheet.turned
        before, after = (grid.rows if turned else grid.columns for grid in (old, new))
        lettered = [x for x in layout.roles if _by_place(x) & declared.names]
        headers = [layout.worksheet.in_file(layout.header, x) for x in lettered]
        is_pasted_over = len(typed) > 1 and any(tab.text(x) and x in typed for x in headers)
        if is_pasted_over or any(before[x : x + 1] != after[x : x + 1] for x in lettered):
            places = listing(map(layout.worksheet.column, sorted(lettered)))
            raise InputError(
                f"the {key.title} are read from {places}, whatever stands there; make this change "
                f'in the file, and then use "{POINT}" again'
            )
        if cells := declared.cells:
            top, bottom = _moved(cells.top - 1, cells.bottom - 1, old.rows, new.rows)
            left, right = _moved(cells.left, cells.right, old.columns, new.columns)
            is_open = cells.bottom == EVERY_CELL.bottom
            now = CellRange(top + 1, left, cells.bottom if is_open else bottom + 1, right)
            now = _grown(now, tab, layout, [at for at, text in typed.items() if text])
            name = draft.in_draft(key.keys)
            if now != cells:
                name = f"{name[: 1 + max(map(name.rfind, '#!'))]}{now}"
            values = with_value(values, key.keys, name)
    return values


def new_column(draft: Draft, tab: Tab, key: SheetKey) -> At:
    """Where its header goes."""
    layout, declared = draft.layouts[key], draft.declared(key)
    is_headed = tab.text((layout.header, layout.names)) or not declared.positions
    if tab.markdown or layout.worksheet.turned or not is_headed:
        raise InputError(f"columns can't be added to {tab.title} here; add them in that file")
    cells = _with_header(declared.cells, layout)
    filled = {x for y, line in tab.lines.items() if cells.top <= y <= cells.bottom for x in line}
    column = 1 + max(x for x in filled if x <= cells.right)
    if column in filled:
        raise InputError(
            f"there is no room beside the {key.title}; insert a column before {letters(column)} "
            f"in {tab.title} first"
        )
    return layout.header, column


def unread_note(draft: Draft, change: Change, tab: Tab, typed: Typed) -> str:
    """Of typed cells that count for less than they would, had the design not pointed."""
    if not any(draft.declared(key).settled for key in draft.layouts_on(tab)):
        return ""
    after = draft.after(change)
    own = after.layouts_on(tab)
    ranges = [_with_header(after.declared(key).cells, layout) for key, layout in own.items()]
    outside = [at for at, text in typed.items() if text and not any(holds(x, at) for x in ranges)]
    if own and outside:
        said = f"{listing(map(tab.address, outside), most=4)}: outside the table, and so not read."
        return f'{said} To take more cells in, use "{POINT}".'
    for key, layout in own.items():
        old = draft.layouts.get(key, layout).roles
        new = (x for x, role in layout.roles.items() if role.job in TEXT_JOBS and x not in old)
        if places := listing(map(layout.worksheet.column, new)):
            return f'What is in {places} changes no figure, until you say so with "{POINT}".'
    return ""
