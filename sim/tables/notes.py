"""A sheet's columns of text, which are kept and printed but change no figure.

What the workbook hides is marked in the text itself, so that it stays hidden in a CSV copy too.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from sim.core.listener import notice
from sim.core.text import fold, listing, quote
from sim.tables.calculated import OUT_OF_DATE
from sim.tables.worksheet import RECALCULATE, Line, Unsaved, Worksheet

HIDDEN = "[hidden]"
Texts = tuple[str, ...]


def read_notes(
    worksheet: Worksheet, headers: Mapping[int, str], lines: Sequence[Line], notices: list[str]
) -> tuple[Texts, list[Texts]]:
    """The headers of these columns, and each line's texts."""
    hidden = headers.keys() if worksheet.hides_notes else worksheet.hidden_columns
    rows, stale = [], []
    for line in lines:
        texts = []
        for column in headers:
            text, place = line.cells.get(column, ""), (line.number, column + line.shift)
            if isinstance(text, Unsaved) or place in worksheet.stale:
                text = OUT_OF_DATE
                stale.append(place)
            hides = line.number in worksheet.hidden_rows or place[1] in worksheet.hidden_columns
            text = unicodedata.normalize("NFC", re.sub("\r\n?", "\n", text))
            texts.append(_marked(text, hides and column not in hidden))
        rows.append(tuple(texts))
    if stale:
        notices.append(
            f"{worksheet.cells(stale)}: text from a formula that wasn't worked out reads "
            f"{OUT_OF_DATE}; {RECALCULATE}"
        )
    return tuple(_marked(header, x in hidden) for x, header in headers.items()), rows


def shared_notes(headers: Texts, rows: Sequence[Texts]) -> tuple[Texts, list[Texts]]:
    """Without what is hidden, for a page that is passed on."""
    shown = [column for column, header in enumerate(headers) if not _is_hidden(header)]
    kept = [tuple("" if _is_hidden(row[x]) else row[x] for x in shown) for row in rows]
    columns = enumerate(headers)
    if some := [
        name for x, name in columns if x not in shown or any(_is_hidden(r[x]) for r in rows)
    ]:
        names = listing(quote(name.removesuffix(f" {HIDDEN}")) for name in some)
        notice(f"the hidden text under {names} is left out of this page")
    return tuple(headers[column] for column in shown), kept


def _is_hidden(text: str) -> bool:
    return HIDDEN in fold(text)


def _marked(text: str, hidden: bool) -> str:
    return f"{text} {HIDDEN}" if hidden and text and not _is_hidden(text) else text
