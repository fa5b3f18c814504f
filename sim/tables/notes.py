"""A sheet's columns of text, which are kept and printed but change no figure.

What the workbook hides is marked in the text itself, so that it stays hidden in a CSV copy too.
"""

import re
import unicodedata
from collections.abc import Container, Mapping, Sequence
from itertools import starmap

from sim.core.listener import notice
from sim.core.text import fold, listing, quote
from sim.tables.calculated import OUT_OF_DATE
from sim.tables.cells.worksheet import RECALCULATE, Line, Unsaved, Worksheet

HIDDEN = "[hidden]"
Texts = tuple[str, ...]


def read_notes(
    worksheet: Worksheet,
    headers: Mapping[int, str],
    header_lines: Container[int],
    lines: Sequence[Line],
    notices: list[str],
) -> tuple[Texts, list[Texts]]:
    """The headers of these columns, and each line's texts."""
    stale: list[tuple[int, int]] = []

    def current(text: str, *places: tuple[int, int]) -> str:
        if old := [x for x in places if isinstance(text, Unsaved) or x in worksheet.stale]:
            stale.extend(old)
            return OUT_OF_DATE
        return unicodedata.normalize("NFC", re.sub("\r\n?", "\n", text))

    above = [line for line in worksheet.lines if line.number in header_lines]
    names, rows = [], [list[str]() for _ in lines]
    for column, header in headers.items():
        heading = [(line.number, column) for line in above if column in line.cells]
        all_hidden = any(starmap(worksheet.hides, heading))
        names.append(_marked(current(header, *heading), all_hidden))
        for line, row in zip(lines, rows, strict=True):
            place = line.number, column + line.shift
            text = current(line.cells.get(column, ""), place)
            row.append(_marked(text, worksheet.hides(*place) and not all_hidden))
    if stale:
        notices.append(
            f"{worksheet.cells(stale)}: text from a formula that wasn't worked out reads "
            f"{OUT_OF_DATE}; {RECALCULATE}"
        )
    return tuple(names), [tuple(row) for row in rows]


def shared_notes(
    headers: Texts, rows: Sequence[Texts], scratch: Container[int]
) -> tuple[Texts, list[Texts]]:
    """Without what is hidden or scratch, for a page that is passed on."""
    columns = [(column, header) for column, header in enumerate(headers) if column not in scratch]
    shown = [column for column, header in columns if not is_hidden(header)]
    kept = [tuple("" if is_hidden(row[x]) else row[x] for x in shown) for row in rows]
    some = [name for x, name in columns if x not in shown or any(is_hidden(r[x]) for r in rows)]
    if some:
        names = listing(quote(unmarked(name)) for name in some)
        notice(f"the hidden text under {names} is left out of this page")
    return tuple(headers[column] for column in shown), kept


def unmarked(text: str) -> str:
    return text.removesuffix(f" {HIDDEN}")


def is_hidden(text: str) -> bool:
    return HIDDEN in fold(text)


def _marked(text: str, hidden: bool) -> str:
    return f"{text} {HIDDEN}" if hidden and text and not is_hidden(text) else text
