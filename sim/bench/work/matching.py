"""Which rows and columns of a tab, or lines of a design file, are those of an earlier version."""

import re
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise, zip_longest

from sim.bench.work.snapshots import Grid, new_ids
from sim.core.errors import InputError
from sim.core.text import fold
from sim.core.toml import read_toml

Matches = dict[int, int]  # by the earlier id
_ROLLS = re.compile(r"([\W\d]|to|and|or|x)*", re.IGNORECASE)  # or a multiplier


def _is_name(text: str) -> bool:
    return any(map(str.isalpha, text)) and not _ROLLS.fullmatch(text)


def texts_in(grid: Grid, row: int) -> list[str]:
    cells = grid.cells.get(row, {})
    return [cells[column] for column in grid.columns if column in cells]


def words_in(grid: Grid, row: int) -> str:
    return ", ".join(filter(_is_name, texts_in(grid, row)))


def rolls_in(grid: Grid, row: int) -> str:
    """They come before the other numbers."""
    return next((text for text in texts_in(grid, row) if not _is_name(text)), "")


def moved(base: Grid, mine: Grid) -> tuple[set[int], set[int]]:
    """The rows, and the columns, whose names are swapped or moved along by a paste."""
    header, names = mine.naming or (0, 0)

    def passed_on(name_cells: Mapping[int, tuple[int, int]]) -> set[int]:
        pairs = {line: (fold(base.at(at)), fold(mine.at(at))) for line, at in name_cells.items()}
        renamed = {line: (old, new) for line, (old, new) in pairs.items() if old != new}
        both = {old for old, _ in renamed.values() if old} & {new for _, new in renamed.values()}
        return {line for line, pair in renamed.items() if both.intersection(pair)}

    rows = {y: (y, names) for y in mine.rows if mine.cells.get(y) != base.cells.get(y)}
    return passed_on(rows), passed_on({x: (header, x) for x in mine.columns})


def matched(base: Grid, mine: Grid, theirs: Grid) -> tuple[Grid, Matches, Matches]:
    """Theirs, with any blank rows that it needs, and the rows and columns that are found in it.

    They stay where they were if it has gained only what was typed here. Otherwise they go with
    their names, unless those were moved.
    """
    moved_rows, moved_columns = moved(base, mine)
    header, names = mine.naming or (0, 0)
    # Until the file has all the moved names, a value there is for the name that it still has.
    new_names = {(y, names) for y in moved_rows} | {(header, x) for x in moved_columns}
    for layout, other in ((base, base), (mine, base), (base, mine)):
        wide = theirs.reaching(len(layout.rows), len(layout.columns))
        rows = dict(zip(layout.rows, wide.rows, strict=False))
        columns = dict(zip(layout.columns, wide.columns, strict=False))
        there = (
            (mine.at((y, x)), wide.at((rows.get(y, 0), columns.get(x, 0)))) for y, x in new_names
        )
        has_names = layout is other or all(typed == found for typed, found in there)
        if has_names and _has_only(wide, layout, other, names):
            rows |= {y: next(new_ids) for y in moved_rows - rows.keys()}  # which I added
            return wide, rows, columns | {x: next(new_ids) for x in moved_columns - columns.keys()}
    rows, columns = _by_names(base, mine, theirs)
    rows = {old: new for old, new in rows.items() if old not in moved_rows}
    return theirs, rows, {old: new for old, new in columns.items() if old not in moved_columns}


def _has_only(theirs: Grid, layout: Grid, other: Grid, names: int) -> bool:
    """Whether each cell is as one of the two has it, but for what formulas come to."""
    columns = list(zip_longest(layout.columns, theirs.columns, fillvalue=next(new_ids)))
    return all(
        theirs.at((line, column)) in (layout.at((y, x)), other.at((y, x)))
        or (x != names and (line, column) in theirs.formulas)
        for y, line in zip_longest(layout.rows, theirs.rows, fillvalue=next(new_ids))
        for x, column in columns
    )


def _by_names(base: Grid, mine: Grid, theirs: Grid) -> tuple[Matches, Matches]:
    header, names = mine.naming or (0, 0)
    headers = {fold(text) for grid in (base, mine) for text in texts_in(grid, header)}
    if not theirs.rows:
        return {}, {}
    line = max(theirs.rows, key=lambda y: len(headers.intersection(map(fold, texts_in(theirs, y)))))
    rows, columns = {header: line}, dict[int, int]()

    def headers_of(grid: Grid, row: int) -> dict[int, Hashable]:
        return {x: fold(grid.at((row, x))) for x, used in _filled_columns(grid).items() if used}

    for grid in (base, mine):  # the file may have gained the new names
        _pair(columns, headers_of(grid, header), headers_of(theirs, line), in_order=True)
    in_place = dict(zip(base.columns, theirs.columns, strict=False))
    column = columns.get(names, in_place.get(names, 0))

    def keys(grid: Grid, name: int, more: Callable[[Grid, int], object]) -> dict[int, Hashable]:
        filled = (y for y in grid.rows if grid.cells.get(y))
        return {y: (fold(grid.at((y, name))), fold(str(more(grid, y)))) for y in filled}

    for grid in (base, mine):
        old, new = keys(grid, names, lambda *_: ""), keys(theirs, column, lambda *_: "")
        _pair(rows, {y: key for y, key in old.items() if grid.at((y, names))}, new)
        # Rows of one name are told apart by their other words, and then by their rolls.
        for more in (words_in, rolls_in, texts_in):
            _pair(rows, keys(grid, names, more), keys(theirs, column, more), more is texts_in)
    _pair_blanks(rows, _filled_rows(base), _filled_rows(theirs))
    _pair_blanks(columns, _filled_columns(base), _filled_columns(theirs))
    return rows, columns


def _pair(
    found: Matches, old: Mapping[int, Hashable], new: Mapping[int, Hashable], in_order: bool = False
) -> None:
    """Those whose key no other has. `in_order` also takes a key that both have as many times."""
    groups, taken = dict[Hashable, tuple[list[int], list[int]]](), set(found.values())
    for side, keys in enumerate((old, new)):
        for each, key in keys.items():
            groups.setdefault(key, ([], []))[side].append(each)
    for olds, news in groups.values():
        if len(olds) == len(news) and (in_order or len(olds) == 1):
            pairs = zip(olds, news, strict=True)
            found.update([(a, b) for a, b in pairs if a not in found and b not in taken])


def _filled_rows(grid: Grid) -> dict[int, bool]:
    return {row: bool(grid.cells.get(row)) for row in grid.rows}


def _filled_columns(grid: Grid) -> dict[int, bool]:
    used = {column for cells in grid.cells.values() for column in cells}
    return {column: column in used for column in grid.columns}


def _pair_blanks(found: Matches, old: Mapping[int, bool], new: Mapping[int, bool]) -> None:
    """A blank one is known by the one that it follows."""
    following = dict(pairwise((None, *new)))
    taken = set(found.values())
    for before, each in zip((None, *old), old, strict=False):
        if each not in found and (before is None or before in found):
            there = following.get(None if before is None else found[before])
            if there is not None and there not in taken and not old[each] and not new[there]:
                found[each] = there


def with_ids(grid: Grid, rows: Matches, columns: Matches) -> Grid:
    """Each row and column that has no match is given a new id, in those mappings too."""
    rows.update([(y, next(new_ids)) for y in grid.rows if y not in rows])
    columns.update([(x, next(new_ids)) for x in grid.columns if x not in columns])
    cells = {rows[y]: {columns[x]: row[x] for x in row} for y, row in grid.cells.items() if row}
    down, across = tuple(rows[y] for y in grid.rows), tuple(columns[x] for x in grid.columns)
    return replace(grid, rows=down, columns=across, cells=cells)


def with_lines_back(theirs: str, base: str, mine: str) -> str:
    """Their text, with the lines that mine has over the base, as when a saved removal is undone.

    Only the comments and the order count, since the values are set afterwards.
    """
    lines, old, new = (text.splitlines(keepends=True) for text in (theirs, base, mine))
    same = SequenceMatcher(None, old, lines).get_matching_blocks()
    found = {start + n: there + n for start, there, size in same for n in range(size)}
    for _, start, end, first, last in reversed(SequenceMatcher(None, old, new).get_opcodes()):
        at = found[start - 1] + 1 if start - 1 in found else found.get(start, len(lines))
        if last - first > end - start and lines[at : at + end - start] == old[start:end]:
            edited = [*lines[:at], *new[first:last], *lines[at + end - start :]]
            with suppress(InputError):  # they may have that key already
                read_toml("".join(edited))
                lines = edited
    return "".join(lines)
