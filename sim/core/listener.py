"""What a job says while it works, and how it is cancelled."""

import logging
import math
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field
from time import monotonic
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

POLL = 0.05  # seconds between looks for a cancel, while waiting
_TIMED, _LONG = 1, 30  # seconds: enough to judge the pace by, and worth a notice
_UNITS = {"days": 86_400, "hours": 3_600, "minutes": 60, "seconds": 1}


class Cancelled(Exception):
    """Raised in a job whose listener was cancelled."""


@dataclass(frozen=True)
class Listener:
    """Hears the jobs that it runs, in their own threads, and can cancel them from any thread.

    `notice` takes each notice; by default the `sim` logger does. `progress` takes a label and
    the share of that work that is done; by default a terminal gets a bar.
    """

    notice: Callable[[str], object] = logging.getLogger("sim").warning
    progress: Callable[[str, float], object] | None = None
    _cancelled: threading.Event = field(default_factory=threading.Event, init=False, repr=False)

    def run(
        self, job: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """Call `job` with these arguments, and listen to all that hitlab does inside it."""
        context = copy_context()
        context.run(_listener.set, self)
        context.run(_stage.set, None)
        context.run(check_cancelled)
        return context.run(job, *args, **kwargs)

    def cancel(self) -> None:
        self._cancelled.set()

    def is_cancelled(self) -> bool:
        return self._cancelled.is_set()


_NOBODY = Listener()
_listener = ContextVar("listener", default=_NOBODY)
_stage: ContextVar["_Stage | None"] = ContextVar("stage", default=None)
_deadline = ContextVar("deadline", default=math.inf)
_said: ContextVar[set[str] | None] = ContextVar("said", default=None)


def quietly(
    job: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """For what the reader didn't ask, whose notices would puzzle them."""
    return Listener(notice=lambda _: None).run(job, *args, **kwargs)


def current_listener() -> Listener:
    return _listener.get()


def notice(text: str) -> None:
    said = _said.get()
    if said is None or text not in said:
        _listener.get().notice(text)
    if said is not None:
        said.add(text)


@contextmanager
def each_notice_once() -> Iterator[None]:
    """For work that goes over the same ground in many cells."""
    token = _said.set(set())
    try:
        yield
    finally:
        _said.reset(token)


def check_cancelled() -> None:
    if _listener.get()._cancelled.is_set():
        raise Cancelled
    if monotonic() > _deadline.get():
        raise TimeoutError


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Work in here raises TimeoutError once the time is up."""
    token = _deadline.set(monotonic() + seconds)
    try:
        yield
    finally:
        _deadline.reset(token)


@dataclass
class _Stage:
    """A stretch of work, counted in units of its own."""

    total: float
    timed: bool
    show: Callable[[float, float], None]  # the share that is done, and the seconds for all of it
    start: float
    done: float = 0
    step: float = 0  # the size of the one under way

    def show_inner(self, share: float, seconds: float) -> None:
        if self.timed and self.step:
            seconds *= self.total / self.step
        self.show((self.done + share * self.step) / self.total, seconds)


@contextmanager
def progress(label: str, total: float, *, timed: bool = True) -> Iterator[None]:
    """A stage of a job. Only the outermost is shown. If `timed`, its pace gives an estimate."""
    with ExitStack() as stack:
        outer = _stage.get()
        show = outer.show_inner if outer else stack.enter_context(_shown(label))
        stack.callback(_stage.reset, _stage.set(_Stage(total or 1, timed, show, monotonic())))
        advance(0)
        yield


def advance(done: float) -> None:
    """Count this much of the stage under way."""
    check_cancelled()
    if stage := _stage.get():
        stage.done += done
        share, used = min(stage.done / stage.total, 1), monotonic() - stage.start
        paced = stage.timed and used >= _TIMED and 0 < share < 1
        stage.show(share, used / share if paced else 0)


@contextmanager
def step(size: float = 1) -> Iterator[None]:
    """This much of the stage under way. The stages inside it count towards that one."""
    stage = _stage.get()
    assert stage
    stage.step = size
    yield
    stage.step = 0
    advance(size)


@contextmanager
def _shown(label: str) -> Iterator[Callable[[float, float], None]]:
    furthest = estimate = 0.0

    def show(share: float, seconds: float) -> None:
        nonlocal furthest, estimate
        furthest = max(furthest, share)
        tell(label, furthest)
        if seconds >= max(_LONG, 3 * estimate):  # said again if the later work is much slower
            estimate = seconds
            unit = next(unit for unit, size in _UNITS.items() if seconds >= 2 * size)
            rough = float(f"{seconds / _UNITS[unit]:.1g}")
            notice(f"this is a long job: an estimated {rough:,.0f} {unit} at its pace so far")

    with ExitStack() as stack:
        tell = _listener.get().progress or stack.enter_context(_bar(label))
        yield show


@contextmanager
def _bar(label: str) -> Iterator[Callable[[str, float], object]]:
    """A terminal has room for one bar, which goes to the main thread."""
    on_terminal = sys.stderr is not None and sys.stderr.isatty()
    if not on_terminal or threading.current_thread() is not threading.main_thread():
        yield lambda label, share: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=1)
        yield lambda label, share: bar.update(task, completed=share)
