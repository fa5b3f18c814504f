"""Finding the tables in a worksheet: each header, and the lines under it."""

import re
from bisect import bisect_right
from collections.abc import Container, Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile

from sim.core.listener import check_cancelled
from sim.core.text import fold, tidy
from sim.tables.cells.numbers import is_broken, share
from sim.tables.cells.ranges import CellRange
from sim.tables.cells.rolls import try_rolls
from sim.tables.cells.worksheet import Line, Worksheet
from sim.tables.columns.headers import Role, meaning

_DIGIT = re.compile(r"\d")
_ROLL_ROLES = {Role.ROLL, Role.FROM, Role.TO, Role.CHANCE}


@dataclass
class Block:
    worksheet: Worksheet
    header: Line
    body: list[Line] = field(default_factory=list)
    repeats: list[int] = field(default_factory=list)  # lines that give the header again
    header_lines: tuple[int, ...] = ()  # two, when a header of two rows was joined
    beside: bool = False  # another table has the same lines
    # Where cells are given: the header to their right, and the nearest lines above and below.
    next_header: str = ""
    outside: tuple[Line, ...] = ()


def is_numeric(cell: str) -> bool:
    """Whether a cell holds a number, a chance or rolls, or was meant to."""
    if cell.isdecimal() or is_broken(cell):
        return True
    return bool(_DIGIT.search(cell)) and bool(share(cell) or try_rolls(cell))


def has_figures(line: Line) -> bool:
    return len(line.cells) > 1 and any(map(is_numeric, line.cells.values()))


def known_roles(line: Line) -> int:
    """How many of the two things that every sheet needs, locations and rolls, a line names."""
    roles = {meaning(cell).role for cell in line.cells.values()}
    return (Role.LOCATION in roles) + bool(roles & _ROLL_ROLES)


def block_at(worksheet: Worksheet, cells: CellRange, names: Container[str]) -> Block | None:
    """The one table in these cells. With no header there it has the one above, or else none.

    A line that has any of the `names` is a header, whatever else it holds.
    """

    def is_words(line: Line) -> bool:
        named = any(not is_numeric(x) and fold(x) in names for x in line.cells.values())
        return named or not has_figures(line) or known_roles(line) == 2

    inside = cells.of(worksheet)
    # A row has rolls, a name and a rating, so a line with less may be a title such as "Draft, 4".
    titles = takewhile(lambda line: is_words(line) or len(line.cells) < 3, inside.lines)
    header = _likeliest(list(filter(is_words, titles)))
    lines = [x for x in inside.lines if not header or is_words(x) or x.number > header.number]
    words = list(takewhile(is_words, lines))
    body = lines[len(words) :]
    above = cells._replace(top=1, bottom=cells.top - 1).of(worksheet).lines
    if header:
        block = _open(inside, header, words, body[0] if body else header)
    elif body:
        nearest = max((x.number for x in above if is_words(x) and len(x.cells) > 2), default=0)
        near = [line for line in above if line.number >= nearest - 1]
        found = find_blocks(replace(inside, lines=[*near, *words, body[0]]))
        *_, block = Block(inside, Line(body[0].number - 1, {})), *found
        headings = [line for line in near if line.number in block.header_lines]
        inside = replace(inside, lines=headings + inside.lines)
        block = replace(block, worksheet=inside, body=[], repeats=[])
    else:
        return None
    _extend(block, body)
    below = CellRange(cells.bottom + 1, cells.left, right=cells.right).of(worksheet).lines
    whole = next((x.cells for x in worksheet.lines if x.number == block.header.number), {})
    block.next_header, block.outside = whole.get(cells.right + 1, ""), (*above[-1:], *below[:1])
    return block


def find_blocks(worksheet: Worksheet) -> Iterator[Block]:
    block: Block | None = None
    known = False  # whether the open block's header names both locations and rolls
    words: list[Line] = []  # the lines without figures since the last line with some
    last: Line | None = None
    for line in worksheet.lines:
        check_cancelled()
        # A table may be named by a number, but a row of one is never taken for a header.
        if not has_figures(line) or (not known and known_roles(line) == 2):
            words.append(line)
            continue
        header = _likeliest(words)
        if header and (not block or not last or _starts_anew(block, last, header, line)):
            if block:
                yield block
            block = _open(worksheet, header, words, line)
            known = known_roles(block.header) == 2
        elif block:
            _extend(block, words)
        if block:
            block.body.append(line)
        words, last = [], line
    if block:
        _extend(block, words)
        yield block
    elif header := _likeliest(words):
        body = [line for line in words if line.number > header.number]
        yield Block(worksheet, header, body, header_lines=(header.number,))


def _likeliest(words: list[Line]) -> Line | None:
    """The header, among titles, group names and units."""

    def likeness(line: Line) -> tuple[bool, int, int]:
        return len(line.cells) > 2, known_roles(line), len(set(line.cells.values()))

    return max((line for line in words if len(line.cells) > 1), key=likeness, default=None)


def _starts_anew(block: Block, last: Line, header: Line, first: Line) -> bool:
    """Whether words between two rows of figures head another table, or only a part of this one."""
    if _same(header, block.header):
        return False
    if known_roles(header) == 2:
        return True
    if known_roles(block.header) < 2 and len(header.cells) > len(block.header.cells):
        return True
    apart = header.number > last.number + 1
    return apart and _figure_columns(first) != _figure_columns(last)


def _figure_columns(line: Line) -> set[int]:
    return {column for column, cell in line.cells.items() if is_numeric(cell)}


def _same(line: Line, header: Line) -> bool:
    if line.cells.keys() != header.cells.keys():
        return False
    return all(fold(cell) == fold(header.cells[column]) for column, cell in line.cells.items())


def _extend(block: Block, words: list[Line]) -> None:
    for line in words:
        if _same(line, block.header):
            block.repeats.append(line.number)
        else:
            block.body.append(line)


def _open(worksheet: Worksheet, header: Line, words: list[Line], first: Line) -> Block:
    """A block under this header, joined with the line next to it if that completes it."""
    near = {line.number - header.number: line for line in words if len(line.cells) > 1}
    unnamed = first.cells.keys() - header.cells.keys()
    grouped = len(set(header.cells.values())) < len(header.cells)
    cells, used = header.cells, [header.number]
    if (below := near.get(1)) and (unnamed & below.cells.keys() or grouped):
        cells, used = cells | below.cells, [*used, below.number]
    elif (above := near.get(-1)) and (missing := unnamed & above.cells.keys()):
        cells = cells | {column: above.cells[column] for column in missing}
        used = [above.number, *used]
    names = {column: cell if is_broken(cell) else tidy(cell) for column, cell in cells.items()}
    block = Block(worksheet, Line(header.number, names, header.width), header_lines=tuple(used))
    _extend(block, [line for line in words if line.number > used[-1]])
    return block


def one_under_the_other(block: Block) -> Block:
    """A table that is printed as halves, or thirds, side by side. Any other stays as it is."""
    header = sorted((column, fold(name)) for column, name in block.header.cells.items())
    starts = [column for column, name in header if name == header[0][1]] or [0]
    shifts = [start - starts[0] for start in starts]
    first = header[: len(header) // len(starts)]
    repeated = [(column + shift, name) for shift in shifts for column, name in first]
    if len(starts) < 2 or len(first) < 2 or repeated != header:
        return block

    def parts(line: Line) -> Iterator[Line]:
        cells: dict[int, dict[int, str]] = {}
        for column, cell in line.cells.items():
            shift = shifts[bisect_right(starts, column, 1) - 1]
            cells.setdefault(shift, {})[column - shift] = cell
        return (replace(line, cells=each, shift=shift) for shift, each in sorted(cells.items()))

    body = sorted((part for line in block.body for part in parts(line)), key=lambda x: x.shift)
    return replace(block, header=next(parts(block.header)), body=body)
