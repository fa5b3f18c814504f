"""A file as it was last read, which may change at any time."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar

from sim.core.errors import Fault, InputError
from sim.core.listener import Listener

Content = TypeVar("Content")


def stamp(path: Path) -> object:
    """What differs once a file has been written, replaced or removed."""
    try:
        found = path.stat()
    except (OSError, ValueError):
        return None
    return found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino


@dataclass(frozen=True)
class Followed(Generic[Content]):
    path: Path
    read: Callable[[], Content]
    stamp: object = ()
    content: Content | None = None  # the last that could be read
    faults: tuple[Fault, ...] = ()  # why it can't be read now
    notices: tuple[str, ...] = ()
    # The system refused it. Another program may let go of it, and leave the stamp as it is.
    refused: bool = False

    def now(self) -> "Followed[Content]":
        """Itself, unless the file has changed."""
        current, notices = stamp(self.path), list[str]()
        if current == self.stamp and not self.refused:
            return self
        try:
            content = Listener(notice=notices.append).run(self.read)
        except InputError as error:
            refused = isinstance(error.__context__, OSError)
            failed = replace(self, stamp=current, faults=error.faults, refused=refused)
            return self if failed == self else failed
        return Followed(self.path, self.read, current, content, (), tuple(notices))
