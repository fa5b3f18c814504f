"""Standard output and standard error, whatever their encoding and whoever is reading."""

import codecs
import errno
import io
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from sim.core.errors import InputError
from sim.core.listener import Listener
from sim.core.text import printable

INTERRUPTED, CLOSED_PIPE = 130, 141  # a shell's codes: 128 and the signal's number
STOPS = {129: "the terminal was closed", INTERRUPTED: "interrupted", 143: "terminated"}
_PLAIN = {"×": "x", "→": "->", "−": "-", "–": "-", "±": "+/-", "½": " 1/2", "…": "..."}


class ClosedPipe(Exception):
    """Whoever was reading the output has gone. Not an OSError, which typer would swallow."""


def _plainly(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letters = error.object[error.start : error.end]
    return "".join(_PLAIN.get(letter) or ascii(letter)[1:-1] for letter in letters), error.end


def make_streams_forgiving() -> None:
    codecs.register_error("hitlab", _plainly)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="hitlab")


def on_screen() -> bool:
    return sys.stdout is not None and sys.stdout.isatty()


def write_data(texts: Iterable[str]) -> None:
    """Redirected, CSV and JSON are the same bytes on every machine: UTF-8, with LF line ends."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not on_screen():
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors, newline="\n")
    write(texts)


def write(texts: Iterable[str]) -> None:
    if sys.stdout is None:
        raise ClosedPipe
    try:
        sys.stdout.writelines(texts)
        sys.stdout.flush()
    except OSError as error:
        drop_output()
        if is_closed_pipe(error):
            raise ClosedPipe from None
        raise InputError(f"can't write the output: {str(error.strerror).lower()}") from None


def is_closed_pipe(error: OSError) -> bool:
    on_windows = sys.platform == "win32"
    return isinstance(error, BrokenPipeError) or (on_windows and error.errno == errno.EINVAL)


def drop_output() -> None:
    """Python flushes standard output once more as it exits, which must not fail again."""
    with suppress(OSError, AttributeError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def say(text: str) -> None:
    if sys.stderr is not None:
        with suppress(OSError):
            print(printable(text), file=sys.stderr, flush=True)


def listener() -> Listener:
    """Says each notice once."""
    return Listener(notice=cache(lambda text: say(f"notice: {text}")))
