"""The one rule for `-o`, reports and handouts: hitlab writes only over its own unchanged output.

What a file holds can't tell whose it is: a designer's CSV may look like a result, and a result
may have gained their notes. So each folder keeps the checksums of what hitlab wrote in it.
"""

import hashlib
import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from sim.core import writes
from sim.core.errors import InputError
from sim.core.text import listing

FOLDER = ".hitlab"  # for hitlab's own files, beside the designer's


def check(paths: Collection[Path]) -> None:
    """Raise unless each can be written, and nothing that it holds would be lost."""
    for path in paths:
        writes.check_writable(path)
    if theirs := [path for path in paths if not _is_ours(path)]:
        raise InputError(
            f"can't write {listing(theirs, most=len(theirs))}: a file that hitlab has no record of "
            "writing, or that has changed since, is never overwritten; give the output another "
            "name, or move or delete what is there"
        )


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    with writes.whole_file(path) as file:
        yield file
        file.flush()
        checksum = _checksum(Path(file.name))
        check([path])  # the designer may have saved it during the work
        _record({path: checksum})


def write_files(contents: Mapping[Path, bytes]) -> None:
    """None is written unless all can be."""

    def last_step() -> None:
        check(contents)
        _record({path: hashlib.sha256(data).hexdigest() for path, data in contents.items()})

    writes.write_files(contents, last_step)


def _is_ours(path: Path) -> bool:
    if not path.exists() or not path.stat().st_size:  # a script may have made it empty, for us
        return True
    try:
        return _entry(path, _checksum(path)) in _record_beside(path).read_bytes()
    except OSError:
        return False


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _entry(path: Path, checksum: str) -> bytes:
    """With the name, since a copy that the designer made of a result is theirs."""
    return os.fsencode(f"{checksum} {Path(os.path.realpath(path)).name}\n")


def _record_beside(path: Path) -> Path:
    return Path(os.path.realpath(path)).parent / FOLDER / "written.txt"


def _record(checksums: Mapping[Path, str]) -> None:
    """Lines are only ever added, so commands that run at once can't drop each other's."""
    for path, checksum in checksums.items():
        record, entry = _record_beside(path), _entry(path, checksum)
        with suppress(OSError):  # a file with no record is merely safe from the next run
            record.parent.mkdir(exist_ok=True)
            with record.open("a+b") as file:
                file.seek(0)
                if entry not in file.read():
                    file.write(entry)
