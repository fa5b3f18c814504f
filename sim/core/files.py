"""Reading files within a limit, and writing them whole or not at all."""

import codecs
import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeAlias

from sim.core import signals
from sim.core.errors import InputError
from sim.core.listener import check_cancelled
from sim.core.text import quote

FilePath: TypeAlias = str | os.PathLike[str]

_TAKEN = "already exists and is never overwritten; pick a new folder"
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
        raise InputError(f"can't read the {kind} {path}: {_cause(error, path)}") from None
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
    # A draft could replace the file whatever its own permissions say, so they are tried here.
    with _writing(path), suppress(FileNotFoundError):
        if not path.stat().st_mode & 0o222:
            raise InputError(
                f"can't write {path}: it is write-protected; make it writable, or pick another name"
            )
        os.close(os.open(path, os.O_WRONLY))
    _check_folder(_target(path).parent if path.is_symlink() else path.parent)


def check_new(folder: Path, names: Iterable[str]) -> None:
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise InputError(f"{folder} is a file; give a folder")
    if taken := [folder / name for name in names if os.path.lexists(folder / name)]:
        raise InputError(*(f"{path} {_TAKEN}" for path in taken))
    _check_folder(folder, may_make=True)


def _check_folder(folder: Path, may_make: bool = False) -> None:
    """Try it, since permissions don't tell of a locked card, a network share or Windows' rules."""
    nearest = next(filter(os.path.lexists, [folder, *folder.parents] if may_make else []), folder)
    trial = nearest / _draft_name()
    try:
        with signals.held():
            if nearest == folder:
                trial.touch()
                trial.unlink()
            else:  # at the top of a drive, Windows allows new folders but not new files
                trial.mkdir()
                trial.rmdir()
    except OSError as error:
        raise InputError(
            f"can't write in the folder {os.path.abspath(nearest)}: {_cause(error)}; "
            "pick another folder"
        ) from None


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"can't make the folder {folder}: {_cause(error)}; pick another folder"
        ) from None


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """A file that takes its name only once all of it is on disk."""
    check_writable(path)
    with _draft_for(path) as draft:
        with _filling(draft) as file:
            yield file
        _replace(draft, path)


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Write files that belong together: none takes its name until all are written."""
    for path in contents:
        check_writable(path)
    with _drafts(contents) as drafts:
        for path, draft in drafts.items():
            with _writing(path):
                _replace(draft, path)


def write_new_files(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Write all of these files into a folder, or none, making it if need be. Never overwrites.

    Rival saves take their names in the same order, so the first name that they share picks
    the winner. There is no lock for a killed save to leave behind.
    """
    check_new(folder, contents)
    make_folder(folder)
    in_order = {folder / name: contents[name] for name in sorted(contents)}
    with _drafts(in_order) as drafts, ExitStack() as undo:
        for path, draft in drafts.items():
            with _writing(path):
                try:
                    _take_new_name(draft, path, undo)
                except FileExistsError:
                    raise InputError(f"{path} {_TAKEN}") from None
        undo.pop_all()


def _take_new_name(draft: Path, path: Path, undo: ExitStack) -> None:
    """Unlike a rename, each of these ways fails if the name is taken."""
    try:
        os.link(draft, path)
    except OSError:  # FAT and many network shares have no links; an empty file holds the name
        path.touch(exist_ok=False)
        undo.callback(_remove, path)
        draft.replace(path)
    else:
        undo.callback(_remove, path)


def _replace(draft: Path, path: Path) -> None:
    if path.exists():
        shutil.copymode(path, draft)
    draft.replace(_target(path))


@contextmanager
def _drafts(contents: Mapping[Path, bytes]) -> Iterator[dict[Path, Path]]:
    """Each file's finished draft. A signal waits, so that it can't part them."""
    check_cancelled()
    with signals.held(), ExitStack() as stack:
        drafts = {}
        for path, data in contents.items():
            drafts[path] = stack.enter_context(_draft_for(path))
            with _filling(drafts[path]) as file:
                file.write(data)
        yield drafts


@contextmanager
def _draft_for(path: Path) -> Iterator[Path]:
    draft = _target(path).with_name(_draft_name())
    try:
        with _writing(path):
            yield draft
    finally:
        _remove(draft)


@contextmanager
def _filling(draft: Path) -> Iterator[BinaryIO]:
    with draft.open("xb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def _draft_name() -> str:
    return f".hitlab-{secrets.token_hex(6)}.tmp"


def _target(path: Path) -> Path:
    """Writing to a symbolic link keeps the link."""
    return Path(os.path.realpath(path))


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"can't write {path}: {_cause(error, path)}") from None


def _cause(error: Exception, path: Path | None = None) -> str:
    cause = (getattr(error, "strerror", None) or str(error)).lower()
    # Windows reports a file that another program holds just as it does a forbidden one.
    denied = isinstance(error, PermissionError) and path is not None and os.path.isfile(path)
    if denied and sys.platform == "win32":
        cause += "; if it is open in Excel or another program, close it and try again"
    return cause
