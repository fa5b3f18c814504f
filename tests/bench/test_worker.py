import asyncio
import time
from functools import partial

from sim.bench.results import worker


def test_a_cancelled_job_that_cannot_be_interrupted_gives_way_to_the_next(monkeypatch):
    monkeypatch.setattr(worker, "_TO_STOP", 0.1)

    async def after_cancelling():
        own = worker.Worker("math")
        endless = asyncio.ensure_future(own.run(partial(time.sleep, 3_600)))
        await asyncio.sleep(0.2)
        endless.cancel()
        return await asyncio.wait_for(own.run(partial(pow, 2, 5)), 120)

    assert asyncio.run(after_cancelling()) == 32
