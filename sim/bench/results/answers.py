"""Working out a draft's results: each once, and never in the thread that takes the edits."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from sim.bench.results.worker import Worker
from sim.bench.work.draft import Draft
from sim.core.listener import Listener

Result = TypeVar("Result")

GOALS, CHARTS = Worker("sim.bench.results.judging"), Worker("sim.bench.results.explaining")
TUNER, REPORTS = Worker("sim.balance.tuner"), Worker("sim.report")


async def answer(
    draft: Draft, worker: Worker | None, job: Callable[..., Result], **keywords: Any
) -> tuple[Result, list[str]]:
    """`job(design=..., **keywords)`, and its notices. With no worker, in a thread."""
    key, notices = (job, repr(keywords)), list[str]()
    if key not in draft.answers:
        work = partial(job, design=draft.design, **keywords)
        if worker:
            result = await worker.run(work, notices)
        else:
            listener = Listener(notice=notices.append)
            try:
                result = await asyncio.to_thread(listener.run, work)
            finally:
                listener.cancel()
        draft.answers[key] = result, list(dict.fromkeys(notices))
    found: tuple[Result, list[str]] = draft.answers[key]
    return found
