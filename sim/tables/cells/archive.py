"""The zipped XML parts of a workbook, unpacked a piece at a time and within the limits."""

import posixpath
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import BinaryIO
from xml.parsers import expat

from sim.core import limits
from sim.core.errors import InputError
from sim.core.listener import check_cancelled

OTHER_FORMAT = "save it as .xlsx or .ods (with no password) or as CSV"
TOO_LARGE = f"past the limit of {limits.SHEET_UNPACKED_BYTES // 10**6} MB unpacked for a sheet"
_PIECE = 2**16
_LONGEST_TAG = 2**21
_DEEPEST = 64
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, expat.ExpatError,
    ArithmeticError, EOFError, LookupError, OSError, RuntimeError, ValueError,
)  # fmt: skip

Attributes = dict[str, str]


class Enough(Exception):
    """Raised by a handler that needs no more of a part."""


class Archive:
    def __init__(self, file: BinaryIO) -> None:
        self._zip = zipfile.ZipFile(file)
        self._parts = {
            part.filename.replace("\\", "/").lower(): part for part in self._zip.filelist
        }
        self._parsed = 0

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def check_size(self) -> None:
        """zipfile never unpacks past a part's stated size: a part that lies fails its checksum."""
        if sum(part.file_size for part in self._zip.filelist) > limits.SHEET_UNPACKED_BYTES:
            raise InputError(TOO_LARGE)

    def pieces(self, name: str) -> Iterator[bytes]:
        part = self._parts[name.lower()]
        # Other methods can't be unpacked a piece at a time, and no spreadsheet writes them.
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile
        with self._zip.open(part) as file:
            try:
                while piece := file.read(_PIECE):
                    yield piece
            except zipfile.BadZipFile:
                raise InputError(
                    f"the workbook is damaged, or misstates its size and may be {TOO_LARGE}; "
                    "open it and save it again"
                ) from None

    def parse(
        self,
        name: str,
        start: Callable[[str, Attributes], bool | None],
        end: Callable[[str], None] = lambda tag: None,
        text: Callable[[str], None] | None = None,
    ) -> None:
        """Call the handlers for each element of a part, with tags that have no prefix.

        If `start` returns True, no more is heard of that element or of what it holds.
        """
        depth = fed = skipped = 0

        def opened(tag: str, attributes: Attributes) -> None:
            nonlocal depth, skipped
            depth += 1
            if depth > _DEEPEST:
                raise expat.ExpatError
            if not skipped and start(tag[tag.find(":") + 1 :], attributes):
                skipped, parser.CharacterDataHandler = depth, None

        def closed(tag: str) -> None:
            nonlocal depth, skipped
            if not skipped:
                end(tag[tag.find(":") + 1 :])
            elif depth == skipped:
                skipped, parser.CharacterDataHandler = 0, text
            depth -= 1

        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = opened, closed
        parser.CharacterDataHandler = text
        parser.StartDoctypeDeclHandler = _refuse_entities
        try:
            for piece in self.pieces(name):
                check_cancelled()
                fed += len(piece)
                self._parsed += len(piece)
                if self._parsed > limits.SHEET_UNPACKED_BYTES:
                    raise InputError(TOO_LARGE)
                parser.Parse(piece)
                if fed - parser.CurrentByteIndex > _LONGEST_TAG:
                    raise expat.ExpatError
            parser.Parse(b"", True)
        except Enough:
            pass

    def links(self, name: str) -> dict[str, tuple[str, str]]:
        """The kind and name of each part that this one refers to, by id."""
        folder, base = posixpath.split(name)
        found = {}

        def start(tag: str, attributes: Attributes) -> None:
            if tag == "Relationship":
                target = posixpath.normpath(posixpath.join("/", folder, attributes["Target"]))
                found[attributes["Id"]] = (posixpath.basename(attributes["Type"]), target[1:])

        self.parse(posixpath.join(folder, "_rels", f"{base}.rels"), start)
        return found


def unprefixed(attributes: Attributes) -> Attributes:
    return {key.rpartition(":")[2]: value for key, value in attributes.items()}


def _refuse_entities(*_: object) -> None:
    raise expat.ExpatError


@contextmanager
def open_archive(file: BinaryIO) -> Iterator[Archive]:
    """Whatever a damaged workbook makes go wrong inside becomes one plain message."""
    try:
        yield Archive(file)
    except InputError:
        raise
    except _DAMAGE:
        raise InputError(f"this is no workbook, or a damaged one; {OTHER_FORMAT}") from None
