"""Writing files whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from sim.core import signals
from sim.core.errors import InputError
from sim.core.files import cause_of
from sim.core.listener import check_cancelled

_TAKEN = "already exists and is never overwritten; pick a new folder"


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
            f"can't write in the folder {os.path.abspath(nearest)}: {cause_of(error)}; "
            "pick another folder"
        ) from None


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"can't make the folder {folder}: {cause_of(error)}; pick another folder"
        ) from None


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """A file that takes its name only once all of it is on disk."""
    check_writable(path)
    with _draft_for(path) as draft:
        with _filling(draft) as file:
            yield file
        _replace(draft, path)


def write_files(contents: Mapping[Path, bytes], check: Callable[[], object] = bool) -> None:
    """Write files that belong together: none takes its name until all are written.

    `check` is called at the last moment, and may raise.
    """
    for path in contents:
        check_writable(path)
    with _drafts(contents) as drafts:
        check()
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
        raise InputError(f"can't write {path}: {cause_of(error, path)}") from None
