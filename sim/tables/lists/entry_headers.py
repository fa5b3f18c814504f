"""Finding a list by its headers, which are fixed or declared, so that nothing is guessed."""

import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from sim.core.errors import Fault, Faults, InputError
from sim.core.text import Names, fold, listing, quote
from sim.tables.cells.ranges import CellRange
from sim.tables.cells.worksheet import FIRST_LINES, Line, Worksheet
from sim.tables.choosing import distance, pick_one
from sim.tables.columns.blocks import has_figures, known_roles
from sim.tables.columns.declared import Declared, with_headers
from sim.tables.lists.entries import NAME, ListKind


@lru_cache(maxsize=1024)
def plain_header(header: str, without: str = "") -> str:
    return " ".join(re.sub(rf"{without}[()_:.-]", " ", fold(header[:60])).split())


def _without_note(header: str) -> str:
    return plain_header(header, without=r"\(.*\)|")


@lru_cache(maxsize=16)
def known_headers(kind: ListKind) -> dict[str, str]:
    """The key of each header."""
    return {plain_header(x): key for key, headers in kind.headers.items() for x in headers}


def key_columns(kind: ListKind, header: Line) -> dict[str, list[int]]:
    """The columns that each key's header stands over."""
    known, found = known_headers(kind), dict[str, list[int]]()
    exact: dict[str, list[int]] = {}
    noted: dict[str, list[int]] = {}  # with a note in brackets, such as "DF (×)"
    for column, cell in header.cells.items():
        if plain_header(cell) in known:
            exact.setdefault(plain_header(cell), []).append(column)
        elif (bare := _without_note(cell)) in known and known[bare] not in kind.more_headers:
            noted.setdefault(bare, []).append(column)
    for by_name in filter(None, (exact, noted)):
        for name in (name for name in known if name in by_name):
            found.setdefault(known[name], by_name[name])
    return {key: found[key] for key in kind.headers if key in found}


def slips_in(kind: ListKind, header: Line) -> dict[int, str]:
    """By column, the key that its header is a likely slip for, of those that have no column."""
    columns, known = key_columns(kind, header), known_headers(kind)
    lacking = Names(
        "header", (x for x, key in known.items() if key in kind.columns.keys() - columns)
    )
    taken = {column for each in columns.values() for column in each}
    meant = {x: lacking.meant(_without_note(cell)) for x, cell in header.cells.items()}
    return {
        column: known[each[0]] for column, each in meant.items() if each and column not in taken
    }


def _is_header(kind: ListKind, line: Line) -> bool:
    keys = set(key_columns(kind, line))
    if NAME not in keys:
        return False
    if kind.refuses_slips:  # which are then told of at their cells
        keys.update(slips_in(kind, line).values())
    # A location table may have columns such as "Effect" and "Penalty".
    return keys >= {*kind.needed} if kind.needed else len(keys) > 1 and known_roles(line) < 2


def header_of(kind: ListKind, worksheet: Worksheet) -> Line | None:
    return next((line for line in worksheet.lines if _is_header(kind, line)), None)


def keys_at(kind: ListKind, worksheet: Worksheet, declared: Declared) -> tuple[int, dict[str, int]]:
    """The line that is most like its header, and each key's column, even in a faulty list."""
    try:
        own = _as_declared(kind, worksheet, declared)
    except InputError:
        own = (declared.cells or CellRange()).of(worksheet)
    lines = own.lines[:FIRST_LINES] or [Line(0, {})]
    header = header_of(kind, own) or max(lines, key=lambda line: len(key_columns(kind, line)))
    return header.number, {key: each[0] for key, each in key_columns(kind, header).items()}


def _as_declared(kind: ListKind, whole: Worksheet, declared: Declared) -> Worksheet:
    """Only the given cells, under the headers that the design gives. Theirs may stand above."""
    if not declared.settled:
        return whole
    cells, faults = declared.cells or CellRange(), Faults()
    inside, above = cells.of(whole), cells._replace(top=1, bottom=cells.top - 1).of(whole)
    options = [*inside.lines[:FIRST_LINES], *reversed(above.lines)]
    if declared.positions and inside.lines:  # any line would do, so only one before the figures may
        first = next(filter(has_figures, inside.lines), inside.lines[-1])
        words = [x for x in inside.lines if x.number < first.number and len(x.cells) > 1]
        options = [*words, Line(first.number - 1, {})]
    for line in options:
        under = [x for x in inside.lines if x.number > line.number]
        filled = set(line.cells).union(*(each.cells for each in under[:FIRST_LINES]))
        written = {column: line.cells.get(column, "") for column in sorted(filled)}
        found = declared.find(written, own := Faults())
        given = {kind.headers[key][0]: x for key, x in found.items() if key in kind.headers}
        header = replace(line, cells={x: y for x, y in with_headers(written, given).items() if y})
        if not own.found and _is_header(kind, header):
            _check_next_header(kind, whole, header, cells)
            return replace(inside, lines=[header, *under])
        faults = own if len(own.found) < len(faults.found) or not faults.found else faults
    faults.raise_any()
    return inside


def _check_next_header(kind: ListKind, whole: Worksheet, header: Line, cells: CellRange) -> None:
    """The list may have gained a key's column since its cells were given."""
    beside = CellRange(header.number, cells.right + 1, header.number, cells.right + 1).of(whole)
    for line in beside.lines:
        if key_columns(kind, line).keys() - key_columns(kind, header).keys():
            place = whole.column(cells.right + 1, line.cells[cells.right + 1])
            fix = f"take it in, and to leave it unread, give it as `scratch` in `{kind.keys[1]}`"
            raise InputError(
                Fault(f"{place} is just outside the cells {cells}; {fix}").about(place)
            )


def the_list(
    kind: ListKind, tabs: list[Worksheet], declared: Declared, path: Path, tab: str | None
) -> tuple[Worksheet, Worksheet, Line]:
    """Its tab as it is and as it is declared, and its header."""
    faults, found, worksheets = Faults(), [], []
    for whole in tabs:
        with faults.at():
            worksheets.append(each := _as_declared(kind, whole, declared))
            found += [(whole, each, header)] if (header := header_of(kind, each)) else []
    nearest_tab = min((distance(x, tab) for x, _, _ in found), default=None)
    if (found := [each for each in found if distance(each[0], tab) == nearest_tab])[1:]:
        text = f"there is more than one list of {kind.key}"
        raise InputError(
            pick_one(text, [(x, CellRange.around(x.lines)) for _, x, _ in found], path.name)
        )
    if found:
        return found[0]
    faults.raise_any()
    lines = [line for each in worksheets for line in each.lines]
    needed = (NAME, *(key for key in kind.columns if key in kind.needed))
    nearest = max((key_columns(kind, x).keys() & needed for x in lines), key=len, default=set())
    if nearest and not kind.needed:  # names alone may be a list, but don't tell which tab has it
        named = [x for x in worksheets if any(NAME in key_columns(kind, line) for line in x.lines)]
        if worksheets[1:]:
            text = f"no tab is clearly a list of {kind.key}"
            raise InputError(
                pick_one(text, [(x, CellRange.around(x.lines)) for x in named], path.name)
            )
        headers = (line for line in lines if NAME in key_columns(kind, line))
        return tabs[0], worksheets[0], max(headers, key=lambda line: len(line.cells))
    shown = {key: quote(kind.headers[key][0]) for key in needed}
    missing = listing((shown[key] for key in needed if key not in nearest), "or", most=20)
    shown[NAME] += f" (or {quote(kind.name_headers[-1])})"
    raise InputError(
        f"no column is headed {missing}; a list of {kind.key} needs the "
        f"{'headers' if kind.needed else 'header'} {listing(shown.values(), most=20)}"
    )
