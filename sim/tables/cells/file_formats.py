"""A file's worksheets. Its kind is told from what it holds."""

import io
import re
from dataclasses import replace

from sim.core import files
from sim.core.errors import InputError
from sim.core.text import Names, quote
from sim.tables.cells.archive import OTHER_FORMAT, open_archive
from sim.tables.cells.delimited import read_delimited
from sim.tables.cells.markdown import has_table, read_markdown
from sim.tables.cells.ods import is_opendocument, read_ods
from sim.tables.cells.worksheet import Worksheet
from sim.tables.cells.xlsx import read_xlsx

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_PAGES = (b"<?xml", b"<!doctype", b"<html", b"<table", b"%pdf", b"{\\rtf")
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*\[\s*["\d]')


def is_workbook(data: bytes) -> bool:
    return data.startswith(_ZIP)


def read_workbook(data: bytes, tab: str | None = None) -> list[Worksheet]:
    """Every tab, hidden or not, or the one named."""
    with open_archive(io.BytesIO(data)) as archive:
        archive.check_size()
        read = read_ods if is_opendocument(archive) else read_xlsx
        return [replace(x, hides_notes=x.hidden and tab is None) for x in read(archive, tab)]


def read_worksheets(
    data: bytes, suffix: str, tab: str | None = None
) -> tuple[list[Worksheet], str | None]:
    """A file's worksheets, or those that `tab` names, and a notice if its encoding was assumed."""
    if is_workbook(data):
        return read_workbook(data, tab), None
    if data.startswith(_OLD_EXCEL):
        raise InputError(f"an .xls workbook, or one with a password, can't be read; {OTHER_FORMAT}")
    if data[:20].lower().startswith(_PAGES) and suffix.lower() != ".md":
        raise InputError(f"a web page, an XML file or a document can't be read; {OTHER_FORMAT}")
    text, assumed = files.decode(data)
    if not text.strip():
        raise InputError("the file is empty")
    if _JSON.match(text) and not has_table(text):
        raise InputError(
            "this seems to be JSON, such as a virtual tabletop's roll table, and can't be read; "
            "copy its rows into a spreadsheet, under a row of headers"
        )
    worksheets = _text_worksheets(text, suffix)
    if tab is not None:
        headings = [name for worksheet in worksheets for name, _ in worksheet.headings]
        if not headings:
            raise InputError(
                f"it has no tabs, so leave out {quote('#' + tab)}, or give cells such as #A7:C10"
            )
        heading = Names("heading", headings).find(tab)
        worksheets = [each for each in worksheets if each.distance(heading) is not None]
    return worksheets, assumed


def _text_worksheets(text: str, suffix: str) -> list[Worksheet]:
    # A note in a CSV may hold anything, a Markdown table included.
    delimited = suffix.lower() in (".csv", ".tsv") and not text.lstrip().startswith(("|", "#"))
    tables = read_markdown(text) if not delimited and has_table(text) else []
    return tables or [read_delimited(text)]
