"""Headers that name a degree of injury, on one row or on two."""

import re
from collections.abc import Container
from dataclasses import replace
from functools import lru_cache

from sim.core.text import fold, tidy
from sim.core.values import typed
from sim.tables.blocks import Block, has_figures
from sim.tables.column import Column
from sim.tables.headers import Role

_ORDINALS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth"
_DEGREE = re.compile(
    rf"(?<![a-z0-9])(?:([0-9]{{1,3}}|{_ORDINALS})(?:st|nd|rd|th|[.°º])?[ _-]?(?:di|degree)"
    r"|(?:di|degree)[ _-]?([0-9]{1,3}))(?![a-z0-9\u00df-\u024f])"
)


@lru_cache(maxsize=1024)
def split_degree(header: str) -> tuple[int, str] | None:
    """The degree, and the rest of the header in lower case."""
    text = fold(typed(header))
    if not (found := _DEGREE.search(text)):
        return None
    number = found[1] or found[2]
    degree = int(number) if number.isdigit() else _ORDINALS.split("|").index(number) + 1
    return degree, f"{text[: found.start()]} {text[found.end() :]}"


def whole_headers(block: Block, columns: list[Column]) -> dict[int, tuple[int, str]]:
    """By column: the line on which a degree stands over it, and its header from both rows.

    That is empty for a column with none, which a merged header to its left may stand over.
    """
    near = {*block.header_lines, block.header.number - 1, block.header.number + 1}
    lines = [
        line
        for line in block.worksheet.lines
        if line.number in block.header_lines or (line.number in near and not has_figures(line))
    ]
    tables = [x.header for x in columns if x.holds_ratings and not split_degree(x.header)]
    found, label = dict[int, tuple[int, str]](), None
    for column in columns:
        cells = [(x.number, tidy(x.cells[column.index])) for x in lines if column.index in x.cells]
        cells = [cell for cell in cells if cell[1] == column.header or len(cell[1].split()) < 4]
        # A CSV keeps a merged cell's text only in its first column.
        if label and len(cells) == 1 and cells[0][0] > label[0] and not column.numeric:
            is_degree = split_degree(label[1]) and not split_degree(column.header)
            cells = [label, *cells] if _named(tables, column.header) or not is_degree else cells
        label = cells[0] if cells[1:] and not column.numeric else None
        if whole := _joined(cells, column.header, tables):
            found[column.index] = whole
        elif not column.header and column.index - 1 in found and not column.numeric:
            found[column.index] = found[column.index - 1][0], ""
    return found


def _named(tables: list[str], text: str) -> str:
    """The table that a text names, if any."""
    words = f" {re.sub(r'[][():,]', ' ', fold(text))} "
    return max((x for x in tables if x and f" {fold(x)} " in words), key=len, default="")


def _joined(cells: list[tuple[int, str]], own: str, tables: list[str]) -> tuple[int, str] | None:
    """What stands under a degree is part of its header, and so is a table that stands over it."""
    degrees = [cell for cell in cells if split_degree(cell[1])]
    if not degrees:
        return None
    line, text = next((cell for cell in degrees if cell[1] == own), degrees[-1])
    more = [
        _named(tables, each) if number < line or each != own else each
        for number, each in cells
        if not split_degree(each)
    ]
    return line, tidy(" ".join([text, *more])) if not _named(tables, text) else text


def renamed(column: Column, header: str, picked: Container[str]) -> Column:
    """Only a column of words, so that no figure and no name in a design rests on this."""
    in_use = column.role is Role.LOCATION or fold(column.header) in picked
    figures = column.numeric or column.holds_ratings or column.holds_multipliers
    return column if in_use or figures else replace(column, header=header)
