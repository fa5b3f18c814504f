"""A file as it was last read, which may change at any time."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar

from sim.core.errors import InputError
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
    faults: tuple[str, ...] = ()  # why it can't be read now
    notices: tuple[str, ...] = ()

    def now(self) -> "Followed[Content]":
        """Itself, unless the file has changed."""
        current, notices = stamp(self.path), list[str]()
        # A file that another program held may be free again, with the same stamp.
        was_held = any(fault.startswith("can't read") for fault in self.faults)
        if current == self.stamp and not was_held:
            return self
        try:
            content = Listener(notice=notices.append).run(self.read)
        except InputError as error:
            same = (current, error.faults) == (self.stamp, self.faults)
            return self if same else replace(self, stamp=current, faults=error.faults)
        return Followed(self.path, self.read, current, content, (), tuple(notices))
