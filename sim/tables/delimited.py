"""CSV, TSV and their kin, as cells."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from operator import itemgetter

from sim.core.errors import InputError
from sim.core.text import unguard_formula
from sim.tables.worksheet import FIRST_LINES, Worksheet, check_size, filled, most_lines

_SEPARATORS = "\t;,|"  # a tie goes to the one that is rarest in ordinary text
_SEP_LINE = re.compile(r'"?sep=([^\w"\r\n])"?[,;\t]*(\r\n|\r|\n)', re.IGNORECASE)
_NUMERIC = re.compile(r"\W{0,3}\d[\W\d]*")
_END = "\ud800"  # no decoded text holds a lone surrogate


def read_delimited(text: str, *, peek: bool = False) -> Worksheet:
    if told := _SEP_LINE.match(text):
        # Excel hides this line, so the next is row 1.
        separator, text = told[1], text[told.end() :]
    else:
        sample = text.lstrip()[:100_000]
        separator = max(_SEPARATORS, key=lambda separator: _fit(sample, separator))
    cut = peek or any(islice(_records(text, separator), most_lines(len(text)), None))
    lines = []
    for number, cells in islice(_records(text, separator), FIRST_LINES if cut else None):
        check_size(1, len(cells))
        if cells[-1].endswith(_END) and not cut:
            raise InputError(f'row {number}: a quotation mark (") is never closed; close it')
        lines.append(filled(number, [unguard_formula(cell.strip()) for cell in cells]))
    return Worksheet(lines, cut=cut)


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold something. An unclosed quote shows by swallowing the end mark."""
    source = chain(io.StringIO(text, newline=""), [_END])
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    try:
        for number, cells in filter(itemgetter(1), enumerate(reader, 1)):
            if "".join(cells).strip() and cells != [_END]:
                yield number, cells
    except csv.Error:
        raise InputError(
            f"line {reader.line_num}: a cell is past the limit of {csv.field_size_limit():,} "
            'characters; look for a quotation mark (") that is never closed'
        ) from None


def _fit(sample: str, separator: str) -> tuple[int, int, int]:
    """How well a separator gives rows with numbers in them, under a header of words."""
    headed = wide = split = 0
    header = False
    with suppress(InputError):
        for _, cells in islice(_records(sample, separator), FIRST_LINES):
            numeric = any(_NUMERIC.fullmatch(cell) for cell in cells)
            split += len(cells) > 1
            if len(cells) > 2:
                wide += 1
                headed += header and numeric
                header = header or not numeric
    # A header may hold a number itself, so a stray match or two is no evidence.
    return headed if 2 * headed >= wide else 0, wide, split
