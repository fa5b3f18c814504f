"""The signals that ask a program to stop. Each handler here lasts for one block only."""

import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress

# Python makes an exception of Ctrl-C, but these end it on the spot. Windows has no SIGHUP.
_FATAL = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]


@contextmanager
def _handled(numbers: Iterable[int], handle: Callable[[int], object]) -> Iterator[None]:
    with ExitStack() as undo:
        with suppress(ValueError):  # only the main thread has handlers
            for number in numbers:
                # One that is ignored, as under nohup, or is handled outside Python, is left so.
                if signal.getsignal(number) not in (signal.SIG_IGN, None):
                    old = signal.signal(number, lambda came, _: handle(came))
                    undo.callback(signal.signal, number, old)
        yield


@contextmanager
def held() -> Iterator[None]:
    """A stop waits for the end of this block, which must be short."""
    with (
        ExitStack() as later,
        _handled([signal.SIGINT, *_FATAL], lambda came: later.callback(signal.raise_signal, came)),
    ):
        yield


@contextmanager
def as_exits() -> Iterator[None]:
    """SIGTERM and SIGHUP raise SystemExit, with a shell's code for them, so that work is tidied."""

    def leave(number: int) -> None:
        if not isinstance(sys.exception(), SystemExit):  # a repeat must not cut the tidying short
            raise SystemExit(128 + number)

    with _handled(_FATAL, leave):
        yield
