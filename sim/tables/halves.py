"""A table that is printed as halves, or thirds, side by side."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

from sim.core.text import fold
from sim.tables.blocks import Block
from sim.tables.worksheet import Line


def one_under_the_other(block: Block) -> Block:
    """The block itself, unless its whole header comes again to the right."""
    header = sorted((column, fold(name)) for column, name in block.header.cells.items())
    starts = [column for column, name in header if name == header[0][1]]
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
