"""A workbook's tabs, as cells. Its format is told from the parts that it holds."""

from dataclasses import replace
from typing import BinaryIO

from sim.tables.cells.archive import open_archive
from sim.tables.cells.ods import is_opendocument, read_ods
from sim.tables.cells.worksheet import Worksheet
from sim.tables.cells.xlsx import read_xlsx


def read_workbook(file: BinaryIO, tab: str | None = None) -> list[Worksheet]:
    """Every tab, hidden or not, or the one named."""
    with open_archive(file) as archive:
        archive.check_size()
        read = read_ods if is_opendocument(archive) else read_xlsx
        return [replace(x, hides_notes=x.hidden and tab is None) for x in read(archive, tab)]
