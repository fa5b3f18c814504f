"""Headers that name a degree of injury, on one row or on two."""

import re
from dataclasses import replace
from functools import lru_cache

from sim.core.text import fold, tidy
from sim.core.values import typed
from sim.tables.cells.worksheet import Line
from sim.tables.columns.blocks import Block, has_figures
from sim.tables.columns.column import Column
from sim.tables.columns.headers import Role

Heading = tuple[int, str]  # a line, and a text on it
_TITLE_WORDS = 4  # or more, in a row next to the header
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


def whole_headers(block: Block, columns: list[Column]) -> dict[int, Heading]:
    """Of each column under a degree: the degree's line, and the header from all its rows.

    That is empty for a column with none, which a merged header to its left may stand over.
    """
    tables = [x.header for x in columns if x.holds_ratings and not split_degree(x.header)]
    lines, found = _heading_lines(block), dict[int, Heading]()
    label: Heading | None = None  # the upper heading of the column before
    for column in columns:
        over = [(x.number, tidy(x.cells[column.index])) for x in lines if column.index in x.cells]
        over = [x for x in over if x[1] == column.header or len(x[1].split()) < _TITLE_WORDS]
        if label and len(over) == 1 and over[0][0] > label[0] and _spans(label, column, tables):
            over.insert(0, label)
        label = over[0] if over[1:] and not column.numeric else None
        if whole := _joined(over, column.header, tables):
            found[column.index] = whole
        elif not column.header and column.index - 1 in found and not column.numeric:
            found[column.index] = found[column.index - 1][0], ""
    return found


def _heading_lines(block: Block) -> list[Line]:
    """The header's, and those of words next to it."""
    near = (block.header.number - 1, block.header.number + 1)
    return [
        line
        for line in block.worksheet.lines
        if line.number in block.header_lines or (line.number in near and not has_figures(line))
    ]


def _spans(label: Heading, column: Column, tables: list[str]) -> bool:
    """A CSV keeps a merged cell's text only in its first column. A degree goes on over tables."""
    is_tables = bool(_table_in(column.header, tables))
    return not column.numeric and (is_tables or not split_degree(label[1]))


def _table_in(text: str, tables: list[str]) -> str:
    words = f" {re.sub(r'[][():,]', ' ', fold(text))} "
    return max((x for x in tables if x and f" {fold(x)} " in words), key=len, default="")


def _joined(over: list[Heading], own: str, tables: list[str]) -> Heading | None:
    """The degree, with a header that stands under it, or a table that another row names."""
    if not (degrees := [x for x in over if split_degree(x[1])]):
        return None
    line, text = next((x for x in degrees if x[1] == own), degrees[-1])
    if _table_in(text, tables):
        return line, text
    others = (x for x in over if x not in degrees)
    more = (x if x == own and number > line else _table_in(x, tables) for number, x in others)
    return line, tidy(" ".join([text, *more]))


def renamed(column: Column, header: str) -> Column:
    """Only a column of words, so that no figure and no name in a design rests on this."""
    figures = column.numeric or column.holds_ratings or column.holds_multipliers
    return column if figures or column.role is Role.LOCATION else replace(column, header=header)
