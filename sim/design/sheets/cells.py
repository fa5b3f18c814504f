"""The first layer: bytes to cells. A file's kind is told from what it holds."""

import io
from pathlib import Path

from sim import files, limits
from sim.design.sheets.archive import OTHER_FORMAT
from sim.design.sheets.delimited import read_delimited
from sim.design.sheets.grid import Grid
from sim.design.sheets.markdown import has_table, read_markdown
from sim.design.sheets.workbook import read_workbook
from sim.errors import InputError
from sim.text import Names, fold, quote

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_PAGES = (b"<?xml", b"<!doctype", b"<html", b"<table", b"%pdf", b"{\\rtf")


def read_grids(data: bytes, suffix: str, tab: str | None = None) -> tuple[list[Grid], str | None]:
    """A file's grids, or those that `tab` names, and a notice if its encoding was assumed."""
    if data.startswith(_ZIP):
        return read_workbook(io.BytesIO(data), tab), None
    if data.startswith(_OLD_EXCEL):
        raise InputError(f"an .xls workbook, or one with a password, can't be read; {OTHER_FORMAT}")
    if data[:20].lower().startswith(_PAGES) and suffix.lower() != ".md":
        raise InputError(f"a web page, an XML file or a document can't be read; {OTHER_FORMAT}")
    text, assumed = files.decode(data)
    if not text.strip():
        raise InputError("the file is empty")
    grids = _text_grids(text, suffix)
    if tab is not None:
        headings = [grid.name for grid in grids if grid.name]
        if not headings:
            raise InputError(f"it has no tabs, so leave out {quote('#' + tab)}")
        heading = fold(Names("heading", headings).find(tab))
        grids = [grid for grid in grids if fold(grid.name or "") == heading]
    return grids, assumed


def peek_grids(path: Path) -> list[Grid]:
    """The first lines of each grid in a file of any size."""
    with path.open("rb") as file:
        data = file.read(limits.SHEET_BYTES)
        if data.startswith(_ZIP):
            return read_workbook(file, peek=True)
    # Cutting a long file may split a character, and a stray byte makes it no less a sheet.
    try:
        text, _ = files.decode(data)
    except InputError:
        text = data.replace(b"\0", b"").decode(errors="ignore")
    return _text_grids(text, path.suffix, peek=True)


def _text_grids(text: str, suffix: str, *, peek: bool = False) -> list[Grid]:
    # A note in a CSV may hold anything, a Markdown table included.
    delimited = suffix.lower() in (".csv", ".tsv") and not text.lstrip().startswith(("|", "#"))
    tables = read_markdown(text, peek=peek) if not delimited and has_table(text) else []
    return tables or [read_delimited(text.lstrip("\ufeff"), peek=peek)]
