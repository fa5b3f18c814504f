"""CSV, TSV and their kin, as cells."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from operator import itemgetter

from sim.core.errors import InputError
from sim.core.text import guard_formula, unguard_formula
from sim.tables.cells.worksheet import FIRST_LINES, Worksheet, check_size, filled, most_lines

_SEPARATORS = "\t;,|"  # a tie goes to the one that is rarest in ordinary text
_SEP_LINE = re.compile(r'"?sep=([^\w"\r\n])"?[,;\t]*(\r\n|\r|\n)', re.IGNORECASE)
_NUMERIC = re.compile(r"\W{0,3}\d[\W\d]*")
_END = "\ud800"  # no decoded text holds a lone surrogate


def _separated(text: str) -> tuple[str, str]:
    """The separator, and the text from row 1 on."""
    text = text.lstrip("\ufeff")
    if told := _SEP_LINE.match(text):  # Excel hides this line
        return told[1], text[told.end() :]
    sample = text.lstrip()[:100_000]
    return max(_SEPARATORS, key=lambda separator: _fit(sample, separator)), text


def read_delimited(text: str) -> Worksheet:
    separator, text = _separated(text)
    cut = any(islice(_records(text, separator), most_lines(len(text)), None))
    lines = []
    for number, cells in islice(_records(text, separator), FIRST_LINES if cut else None):
        check_size(1, len(cells))
        if cells[-1].endswith(_END) and not cut:
            raise InputError(f'row {number}: a quotation mark (") is never closed; close it')
        lines.append(filled(number, [unguard_formula(cell.strip()) for cell in cells]))
    return Worksheet(lines, cut=cut)


def with_cells(text: str, cells: Mapping[tuple[int, int], str]) -> str:
    """With these values, by (row, column), and every other character as it was."""
    separator, body = _separated(text)
    rows, ends = _as_typed(body, separator)
    newline, width, ended = ends[0] or "\n", max(map(len, rows)), rows[-1] == [""]
    for (number, column), value in sorted(cells.items()):
        while len(rows) < number + ended:
            ends[-1] = newline
            rows.append([""])
            ends.append("")
        row = rows[number - 1]
        row += [""] * (max(column + 1, width if row == [""] else 0) - len(row))
        old, value = row[column], guard_formula(value)
        if old.lstrip(" ").startswith('"') or any(x in value for x in f'"\r\n{separator}'):
            value = '"' + value.replace('"', '""') + '"'
        row[column] = old.replace(old.strip(" "), value, 1)  # between the spaces that pad it
    lines = (separator.join(row) + end for row, end in zip(rows, ends, strict=True))
    return text.removesuffix(body) + "".join(lines)


def with_lines(text: str, rows: Sequence[int | None], columns: Sequence[int | None]) -> str:
    """With only these rows and columns, and None for a blank one. Blank ones at the end stay."""
    separator, body = _separated(text)
    old, ends = _as_typed(body, separator)
    filled = read_delimited(text).lines
    height = max((line.number for line in filled), default=0)
    width = max((x + 1 for line in filled for x in line.cells), default=0)
    lines = []
    for number in [*rows, *range(height + 1, len(old) + 1)]:
        row = old[number - 1] if number else [""]
        last = max(
            (n for n, x in enumerate(columns, 1) if x is not None and x < len(row)), default=0
        )
        cells = ["" if x is None else row[x] for x in columns[:last]] + row[width:]
        lines.append((separator.join(cells), (number and ends[number - 1]) or ends[0] or "\n"))
    return text.removesuffix(body) + "".join([x for line in lines for x in line][:-1])


def _as_typed(text: str, separator: str) -> tuple[list[list[str]], list[str]]:
    """Each row's cells with their quotes and spaces, which `csv` drops, and each row's end."""
    mark = re.escape(separator)
    cell = re.compile(rf'((?: *"(?:[^"]|"")*+")?[^{mark}\r\n]*)({mark}|\r\n|\r|\n|)')
    rows, ends = [list[str]()], []
    for typed, end in cell.findall(text):
        rows[-1].append(typed)
        if end != separator:
            ends.append(end)
            if not end:
                break
            rows.append([])
    return rows, ends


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
