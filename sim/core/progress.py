"""Telling the designer how long a job will take, and how far it has got."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from sim.core.errors import notice

_showing = ContextVar("showing", default=False)
_estimated = ContextVar("estimated", default=False)
_UNITS = (("days", 86_400), ("hours", 3_600), ("minutes", 60), ("seconds", 1))


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """A bar on a terminal, and nothing elsewhere. Only the outermost job gets one."""
    if _showing.get() or sys.stderr is None or not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import Progress

    _showing.set(True)
    try:
        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(label, total=total)
            yield lambda done: bar.advance(task, done)
    finally:
        _showing.set(False)


def warn_if_long(seconds: float, work: str = "this") -> bool:
    """`seconds` is a rough figure for an ordinary laptop. Gives whether that is long."""
    if seconds >= 30 and not _estimated.get():
        unit, size = next(pair for pair in _UNITS if seconds >= 2 * pair[1])
        rough = float(f"{seconds / size:.1g}")
        notice(f"{work} is a long job: an estimated {rough:,.0f} {unit}. Ctrl-C stops it")
    return seconds >= 30


@contextmanager
def estimated(seconds: float) -> Iterator[None]:
    """One estimate for a job, in place of one for each of its parts."""
    token = _estimated.set(warn_if_long(seconds) or _estimated.get())
    try:
        yield
    finally:
        _estimated.reset(token)
