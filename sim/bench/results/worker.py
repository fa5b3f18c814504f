"""Long jobs, each kind in a process of its own. In a thread they would hold edits up."""

import asyncio
import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from typing import Any, TypeVar

from sim.core.errors import InputError
from sim.core.listener import POLL, Cancelled, Listener

Result = TypeVar("Result")

_TO_STOP = 5  # seconds, which allow for a process that is still importing


def as_refusal(error: Exception) -> InputError:
    """One that wasn't foreseen is also printed, to be reported."""
    if isinstance(error, InputError):
        return error
    traceback.print_exception(error)
    return InputError(f"hitlab itself went wrong ({error!r}); its terminal has the details")


class Worker:
    """Does one job at a time. Cancelling the task that awaits a job cancels the job."""

    def __init__(self, module: str) -> None:
        self._module, self._turns = module, ThreadPoolExecutor(1)
        self._pipe: Any = None

    def get_ready(self) -> None:
        """Its imports take a second or two."""
        self._turns.submit(self._start)

    def _start(self) -> None:
        if self._pipe is None:
            processes = multiprocessing.get_context("spawn")
            self._pipe, theirs = processes.Pipe()
            self._process = processes.Process(
                target=_serve, args=(theirs, self._module), daemon=True
            )
            self._process.start()
            theirs.close()

    async def run(
        self,
        job: Callable[[], Result],
        notices: list[str] | None = None,
        stop: threading.Event | None = None,  # cancels the job, but waits for what it gives
    ) -> Result:
        cancelled, said = stop or threading.Event(), [] if notices is None else notices
        try:
            loop = asyncio.get_running_loop()
            result: Result = await loop.run_in_executor(
                self._turns, self._run, job, cancelled, said
            )
            return result
        finally:
            cancelled.set()

    def _run(self, job: object, cancelled: threading.Event, notices: list[str]) -> Any:
        try:
            self._start()
            self._pipe.send(job)
            while not self._pipe.poll(POLL / 5):
                if cancelled.is_set():
                    self._cancel()
                    break
            result, error, said = self._pipe.recv()
        except (EOFError, OSError):
            self._pipe = None
            raise InputError("the work stopped, perhaps for lack of memory; try again") from None
        notices += said
        if error:
            raise error
        return result

    def _cancel(self) -> None:
        self._pipe.send(None)
        if not self._pipe.poll(_TO_STOP):  # the solver can't be interrupted
            self._process.kill()
            self._process.join()
            self._pipe = None
            self._start()
            raise Cancelled


def _serve(pipe: Any, module: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server takes Ctrl-C, and this ends with it
    if hasattr(os, "nice"):
        os.nice(19)
    if hasattr(os, "sched_setaffinity") and (others := sorted(os.sched_getaffinity(0))[1:]):
        os.sched_setaffinity(0, others)  # which leaves a core for the edits
    import_module(module)
    jobs: SimpleQueue[tuple[Callable[[], object], Listener, list[str]]] = SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, jobs), daemon=True).start()
    while True:
        job, listener, notices = jobs.get()
        result, failure = None, None
        try:
            result = listener.run(job)
        except Exception as error:
            failure = error if isinstance(error, Cancelled) else as_refusal(error)
        pipe.send((result, failure, notices))


def _listen(pipe: Any, jobs: SimpleQueue[Any]) -> None:
    listener = Listener()
    with suppress(EOFError, OSError):
        while True:
            if (job := pipe.recv()) is None:
                listener.cancel()
            else:
                notices: list[str] = []
                listener = Listener(notice=notices.append)
                jobs.put((job, listener, notices))
    os._exit(0)  # the server has gone, even if it was killed
