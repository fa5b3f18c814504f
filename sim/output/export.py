"""Results as CSV, JSON and XLSX, at full precision. A designer's text stays text in each."""

import csv
import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from types import SimpleNamespace
from typing import Any, BinaryIO

import pandas as pd

from sim.core import limits
from sim.core.errors import InputError
from sim.core.listener import advance
from sim.core.text import guard_formula, printable
from sim.engine.estimates import is_chance
from sim.output.labels import axis_of

_ROWS = 2_000  # converted at a time, so that memory stays flat and Ctrl-C gets through


def _text_columns(frame: pd.DataFrame) -> list[str]:
    return [name for name in frame.columns if not pd.api.types.is_numeric_dtype(frame[name])]


def _rows(frame: pd.DataFrame) -> Iterator[list[Any]]:
    """Python values, with None for an empty cell."""
    for start in range(0, len(frame), _ROWS):
        chunk = frame.iloc[start : start + _ROWS]
        yield from chunk.astype(object).where(chunk.notna(), None).to_numpy().tolist()
        advance(len(chunk))


def csv_text(frame: pd.DataFrame, clean: Callable[[str], str] = str) -> Iterator[str]:
    """A line at a time."""
    writer = csv.writer(SimpleNamespace(write=str), lineterminator="\n")  # it returns the line
    for row in chain([list(frame.columns)], _rows(frame)):
        yield writer.writerow(guard_formula(clean(x)) if isinstance(x, str) else x for x in row)


def write_csv(frame: pd.DataFrame, file: BinaryIO) -> None:
    texts = (str(value) for name in _text_columns(frame) for value in frame[name].unique())
    if not all(text.isascii() for text in chain(frame.columns, texts)):
        file.write("\ufeff".encode())  # without the mark, Excel garbles "Épaule"
    file.writelines(text.encode() for text in csv_text(frame))


def _finite(value: Any) -> Any:
    """JSON has no word for an endless or undefined number."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: _finite(each) for key, each in value.items()}
    return [*map(_finite, value)] if isinstance(value, list) else value


def json_text(result: pd.DataFrame | Mapping[str, Any]) -> Iterator[str]:
    if not isinstance(result, pd.DataFrame):
        yield json.dumps(_finite(result), indent=2, allow_nan=False) + "\n"
        return
    names = list(result.columns)
    yield "["
    for index, row in enumerate(_rows(result)):
        yield (",\n" if index else "\n") + json.dumps(
            dict(zip(names, map(_finite, row), strict=True))
        )
    yield "\n]\n"


def write_xlsx(
    tabs: Mapping[str, pd.DataFrame], file: BinaryIO, chance_rows: Mapping[str, Sequence[bool]]
) -> None:
    """`chance_rows` marks, for a tab whose rows differ in unit, those whose floats are chances."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    if (rows := max(map(len, tabs.values()))) >= limits.XLSX_ROWS:  # the header takes one
        raise InputError(
            f"the answer has {rows:,} rows, and a workbook's tab holds {limits.XLSX_ROWS - 1:,} "
            "under its header; give -o a name that ends in .csv"
        )
    book = Workbook(write_only=True)
    for title, frame in tabs.items():
        tab = book.create_sheet(title)
        tab.freeze_panes = "A2"
        for number, name in enumerate(frame.columns, start=1):
            texts = frame[name].head(_ROWS).unique() if name in _text_columns(frame) else []
            longest = max(len(str(text)) for text in (name, "100.00%", *texts))
            tab.column_dimensions[get_column_letter(number)].width = min(longest, 80) + 2

        def cell(value: Any, chance: bool, tab: Any = tab) -> Any:
            if isinstance(value, str) or value in (math.inf, -math.inf):
                text = WriteOnlyCell(tab, printable(str(value)))
                text.data_type = "s"  # or "=1+1" would be saved as a formula
                return text
            if chance and isinstance(value, float):
                value = WriteOnlyCell(tab, value)
                value.number_format = "0.00%"
            return value

        header = [cell(name, False) for name in frame.columns]
        for heading in header:
            heading.font = Font(bold=True)
        tab.append(header)
        chances = [is_chance(name) or axis_of(name).share for name in frame.columns]
        for index, row in enumerate(_rows(frame)):
            whole_row = title in chance_rows and chance_rows[title][index]
            tab.append([cell(v, whole_row or c) for v, c in zip(row, chances, strict=True)])
    book.save(file)
