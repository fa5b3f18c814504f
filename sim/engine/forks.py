"""Work on another core, in a copy of this process. Threads would only take turns at Python."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from sim.core import signals
from sim.core.listener import POLL, Listener, check_cancelled, notice

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Result = TypeVar("Result")

_allowed = ContextVar("allowed", default=False)


@contextmanager
def allowed() -> Iterator[None]:
    """For the command line. Someone else's program may hold things that a fork would harm."""
    token = _allowed.set(True)
    try:
        yield
    finally:
        _allowed.reset(token)


def possible(workers: int) -> bool:
    # A lock that another thread holds would never be released in the copy.
    alone = threading.active_count() == 1
    return _allowed.get() and workers > 1 and alone and sys.platform == "linux"


@contextmanager
def beside(work: Callable[[], Result], workers: int) -> Iterator[Callable[[], Result]]:
    """Starts the work in a fork, if it can. Gives a function to call once, in place of `work`.

    Its notices and any error come from that call, just as if the work were done there.
    """
    with ExitStack() as undo:
        finish = work
        if possible(workers):
            from multiprocessing import get_context  # here, since most commands never need it

            # The fork never leaves this block, so it is deaf to Ctrl-C, and is ended from here.
            with suppress(OSError), signals.held():
                context = get_context("fork")
                reading, writing = context.Pipe(duplex=False)
                undo.enter_context(reading)
                with writing:
                    fork = context.Process(target=_send, args=(work, reading, writing))
                    fork.start()
                undo.callback(fork.join)
                undo.callback(fork.kill)
                finish = partial(_receive, work, reading)
        yield finish


def _send(work: Callable[[], object], reading: "Connection", writing: "Connection") -> None:
    """Each notice as text, and then the result in a list."""
    reading.close()  # or, with its parent killed, it would wait for ever at a full pipe
    with suppress(Exception):
        writing.send([Listener(writing.send, progress=lambda label, share: None).run(work)])


def _receive(work: Callable[[], Result], reading: "Connection") -> Result:
    while True:
        while not reading.poll(POLL):
            check_cancelled()
        try:
            message: str | list[Result] = reading.recv()
        except (EOFError, OSError):
            break
        if isinstance(message, list):
            return message[0]
        notice(message)
    return work()  # the fork was killed, or met an error, which this will meet too
