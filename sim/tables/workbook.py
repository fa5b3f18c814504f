"""A workbook's tabs, as cells. Its format is told from the parts that it holds."""

from typing import BinaryIO

from sim.tables.archive import open_archive
from sim.tables.ods import is_opendocument, read_ods
from sim.tables.worksheet import Worksheet
from sim.tables.xlsx import read_xlsx


def read_workbook(file: BinaryIO, tab: str | None = None, *, peek: bool = False) -> list[Worksheet]:
    """Every tab, hidden or not, or the one named. `peek` takes the first lines, at any size."""
    with open_archive(file) as archive:
        if not peek:
            archive.check_size()
        read = read_ods if is_opendocument(archive) else read_xlsx
        return read(archive, tab, peek=peek)
