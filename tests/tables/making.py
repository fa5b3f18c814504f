"""Sheets made to order, for the tests."""

import io
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest

from sim.core.errors import InputError
from sim.tables import read_sheet

SAMPLES = Path(__file__).parents[1] / "data" / "sheets"

# First roll, last roll, location, blunt, lethal.
STARTER = [
    (1, 7, "head", 8, 6),
    (8, 10, "neck", 7, 6),
    (11, 28, "chest", 4, 5),
    (29, 40, "abdomen", 5, 5),
    (41, 43, "groin", 7, 5),
    (44, 53, "shoulder", 3, 3),
    (54, 67, "arm", 3, 3),
    (68, 73, "hand", 4, 5),
    (74, 85, "thigh", 3, 4),
    (86, 89, "knee", 5, 4),
    (90, 96, "shin", 3, 2),
    (97, 100, "foot", 4, 4),
]


def flat(sheet):
    """A sheet in the shape of STARTER, a line for each span."""
    rows = sheet.locations.rows
    return sorted((*span, x.location.lower(), *x.ratings) for x in rows for span in x.spans)


def starter_text(header, row):
    """The starter in a layout of its own. `row` may use n, low, high, faces and the rest."""
    names = ("low", "high", "name", "blunt", "lethal")
    rows = (
        row.format(n=n, faces=x[1] - x[0] + 1, part=(x[1] - x[0] + 1) / 100, **fields)
        for n, x in enumerate(STARTER, 1)
        for fields in [dict(zip(names, x, strict=True))]
    )
    return "\n".join([header, *rows, ""])


def read(folder, content, name="sheet.csv", **options):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_sheet(path, **options)


def refusal(folder, content, name="sheet.csv", **options):
    with pytest.raises(InputError) as caught:
        read(folder, content, name, **options)
    assert all(name in str(fault) for fault in caught.value.faults)
    return str(caught.value)


def workbook(edit=None, **tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in tabs.items():
        tab = book.create_sheet(name)
        for row in rows:
            tab.append(row)
    if edit:
        edit(book.worksheets[0])
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def with_calculation(data, settings="<calcPr/>"):
    """openpyxl asks for a calculation on opening. A spreadsheet that has done one doesn't."""
    return rewritten(data, "workbook.xml", lambda x: re.sub(rb"<calcPr.*?>", settings.encode(), x))


def rewritten(data, part, change):
    """A workbook with the bytes of one part changed."""
    result = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name.endswith(part) else old.read(name))
    return result.getvalue()
