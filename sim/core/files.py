"""Reading files within a limit, and writing them whole or not at all."""

import codecs
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

from sim.core.errors import InputError
from sim.core.listener import check_cancelled
from sim.core.text import quote

FilePath: TypeAlias = str | os.PathLike[str]

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def as_path(path: object, name: str) -> Path:
    if not isinstance(path, str | os.PathLike) or not str(path) or "\0" in str(path):
        raise InputError(f"{name}: expected a path, not {quote(path)}")
    return Path(os.path.expanduser(path))


def read_bytes(path: Path, limit: int, kind: str) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"can't read the {kind} {path}: {_cause(error)}") from None
    if len(data) > limit:
        raise InputError(f"{path}: past the limit of {limit // 10**6} MB for a {kind}")
    return data


def decode(data: bytes) -> tuple[str, str | None]:
    """A file's text, and a notice if its encoding had to be assumed.

    Encoding detectors garble short tables, so the order is fixed: a BOM, UTF-8, Windows-1252.
    """
    encoding = next((name for bom, name in _BOMS if data.startswith(bom)), None)
    assumed = None
    if encoding is None and b"\0" in data:
        even, odd = data[0::2].count(0), data[1::2].count(0)
        if max(even, odd) < len(data) / 8 or min(even, odd) > len(data) / 16:
            raise InputError("this is not a text file")
        encoding, assumed = "utf-16-le" if odd > even else "utf-16-be", "read as UTF-16"
    try:
        return data.decode(encoding or "utf-8"), assumed
    except UnicodeDecodeError:
        if encoding:
            raise InputError(f"its text is damaged: it starts as {encoding}, then isn't") from None
    try:
        return data.decode("cp1252"), "not UTF-8, so read as Windows-1252"
    except UnicodeDecodeError:
        raise InputError("its encoding is unknown; save it as UTF-8") from None


def check_writable(path: Path) -> None:
    if os.path.exists(path) and not os.path.isfile(path):
        raise InputError(f"can't write {path}: it is not an ordinary file")
    if not os.path.isdir(path.parent):
        raise InputError(f"can't write {path}: the folder {path.parent} doesn't exist")


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """A file that takes its name only once all of it is on disk."""
    check_writable(path)
    try:
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".hitlab-{secrets.token_hex(6)}.tmp")
        try:
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"can't write {path}: {_cause(error)}") from None


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"can't make the folder {folder}: {_cause(error)}") from None


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Write files that belong together: none takes its name until all are written."""
    check_cancelled()
    with ExitStack() as drafts:
        for path, data in contents.items():
            file = drafts.enter_context(whole_file(path))
            file.write(data)
            file.flush()


def check_new(folder: Path, names: Iterable[str]) -> None:
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise InputError(f"{folder} is a file; give a folder")
    if taken := [folder / name for name in names if os.path.lexists(folder / name)]:
        refusal = "already exists and is never overwritten; pick a new folder"
        raise InputError(*(f"{path} {refusal}" for path in taken))


def write_new_files(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Write files into a folder, making it if need be. Never overwrites."""
    check_new(folder, contents)
    make_folder(folder)
    write_files({folder / name: data for name, data in contents.items()})


def _cause(error: Exception) -> str:
    return (getattr(error, "strerror", None) or str(error)).lower()
