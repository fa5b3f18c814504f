"""Keeping the solver's stray debugging lines off standard output, where results go."""

import ctypes
import os
import re
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

_STRAY = re.compile(rb"Highs\w+::.*\n")
_STDOUT = 1
_LAST_WAIT = 0.5  # seconds; only a child process that was started meanwhile keeps the pipe open


class _Diversion:
    """Standard output belongs to the whole process, so solves that overlap share one."""

    def __init__(self) -> None:
        self.lock, self.users, self.undo = threading.Lock(), 0, ExitStack()


_diversion = _Diversion()


@contextmanager
def without_stray_lines() -> Iterator[None]:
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
    real, (reading, writing) = os.dup(_STDOUT), os.pipe()
    passer = threading.Thread(target=_pass_on, args=(reading, os.dup(real)), daemon=True)
    passer.start()
    try:
        os.dup2(writing, _STDOUT)
        yield
    finally:
        with suppress(OSError, AttributeError):
            ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush(None)
        os.dup2(real, _STDOUT)
        os.close(real)
        os.close(writing)
        passer.join(_LAST_WAIT)


def _pass_on(source: int, real: int) -> None:
    """A line at a time, so that other jobs' output doesn't wait for the solver."""
    with suppress(OSError), open(source, "rb") as lines, open(real, "wb") as output:
        for line in lines:
            output.write(_STRAY.sub(b"", line))
            output.flush()
