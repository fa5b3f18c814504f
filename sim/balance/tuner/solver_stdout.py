"""Keeping the solver's stray debugging lines off standard output, where results go."""

import ctypes
import os
import re
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

_STRAY = re.compile(rb"Highs\w+::.*\n")
_STDOUT = 1


class _Diversion:
    """Standard output belongs to the whole process, so solves that overlap share one."""

    def __init__(self) -> None:
        self.lock, self.users, self.undo = threading.Lock(), 0, ExitStack()


_diversion = _Diversion()


@contextmanager
def quiet_solver() -> Iterator[None]:
    """HiGHS prints them from C whatever its options say. What others print is passed on."""
    with _diversion.lock:
        if not _diversion.users:
            with suppress(OSError):  # no standard output, or nowhere to divert it to
                _diversion.undo.enter_context(_diverted())
        _diversion.users += 1
    try:
        yield
    finally:
        with _diversion.lock:
            _diversion.users -= 1
            if not _diversion.users:
                _diversion.undo.close()


@contextmanager
def _diverted() -> Iterator[None]:
    with open(os.dup(_STDOUT), "wb") as real, tempfile.TemporaryFile() as held:
        try:
            os.dup2(held.fileno(), _STDOUT)
            yield
        finally:
            with suppress(OSError, AttributeError):
                ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush(None)
            os.dup2(real.fileno(), _STDOUT)
            held.seek(0)
            real.write(_STRAY.sub(b"", held.read()))
