"""Working out a draft's results: each once, and so that none holds edits up."""

import asyncio
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from sim.balance.goals import TRIALS
from sim.bench.results.judging import Judged, Verdicts, is_quick, verdicts
from sim.bench.results.worker import Worker
from sim.bench.work.draft import Draft
from sim.core.errors import InputError
from sim.core.listener import Listener
from sim.design.model import Design, Goal
from sim.engine.questions import Question
from sim.report import write_report

Result = TypeVar("Result")

_THREADS, _MOMENT = ThreadPoolExecutor(), 0.2  # seconds
GOALS, CHARTS = Worker("sim.bench.results.judging"), Worker("sim.bench.results.explaining")
TUNER, REPORTS = Worker("sim.balance.tuner"), Worker("sim.report")


def worker_for(question: Question) -> Worker | None:
    """Of a chart or an explanation. A sweep is quick enough to need none."""
    return None if question.name == "sweep" else CHARTS


async def answer(
    draft: Draft, system: str, /, worker: Worker | None, job: Callable[..., Result], **keywords: Any
) -> tuple[Result, list[str]]:
    """`job(design=..., **keywords)`, and its notices. With no worker, in a thread.

    It must read only that game's part of the design, so that it holds while the part does. With
    no `system`, it may read anything.
    """
    known = draft.answers.setdefault(system, {})
    key, notices = (job, repr(keywords)), list[str]()
    if key not in known:
        work = partial(job, design=draft.design, **keywords)
        if worker:
            result = await worker.run(work, notices)
        else:
            listener = Listener(notice=notices.append)
            try:
                running = _THREADS.submit(listener.run, work)
                # A quick answer then goes to the page with its edit, which is drawn only once.
                is_quick = wait([running], _MOMENT).done
                result = running.result() if is_quick else await asyncio.wrap_future(running)
            finally:
                listener.cancel()
        known[key] = result, list(dict.fromkeys(notices))
    found: tuple[Result, list[str]] = known[key]
    return found


async def judged(
    draft: Draft, goals: list[Goal], trials: tuple[int, ...], notices: list[str]
) -> Verdicts:
    found: Verdicts = {}
    for system in dict.fromkeys(goal.system for goal in goals):
        own = [goal for goal in goals if goal.system == system]
        worker = None if all(map(is_quick, own)) else GOALS
        some, said = await answer(draft, system, worker, verdicts, goals=own, trials=trials)
        found |= some
        notices += said
    return found


async def verdict_of(draft: Draft, goal: Goal) -> Judged:
    verdict = (await judged(draft, [goal], TRIALS, []))[goal.name]
    if isinstance(verdict, InputError):
        raise verdict
    return verdict


def report_bytes(design: Design, handout: bool) -> bytes:
    """To download."""
    with tempfile.TemporaryDirectory() as folder:
        return write_report(design, Path(folder, "page.html"), handout=handout).read_bytes()
