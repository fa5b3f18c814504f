"""Monte Carlo runs, cut into blocks that give the same figures wherever they are worked."""

import hashlib
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from sim.core import limits
from sim.core.errors import Faults
from sim.core.progress import progress, warn_if_long
from sim.core.text import quote
from sim.core.values import whole_number
from sim.engine.arrays import Array

TRIALS = 1_000_000
# Enough blocks to keep a cluster busy, yet a bound on the results held in memory.
_IN_FLIGHT_ELSEWHERE = 256


@dataclass(frozen=True)
class Job:
    """Something to sample. `tally` must pickle, and its results for two blocks must add."""

    what: str  # names the random stream, so it must depend on nothing else in the grid
    tally: Callable[[np.random.BitGenerator, int], Array]  # (bits, trials) -> counts and sums
    block: int  # trials a block; a block should take well under a second, so that Ctrl-C works
    nanoseconds: float  # rough cost of one trial, for the estimate


def stream(seed: int, what: str, block: int) -> np.random.BitGenerator:
    # Keys of mixed length can collide, and hash() differs between runs.
    digest = hashlib.sha256(what.encode("utf-8", "surrogatepass")).digest()
    words = np.frombuffer(digest[:16] + block.to_bytes(8, "little"), dtype="<u4")
    return np.random.SFC64(np.random.SeedSequence(seed, spawn_key=words.tolist()))


def block_sizes(trials: int, block: int) -> Iterator[int]:
    return (min(block, trials - start) for start in range(0, trials, block))


def _work_block(job: Job, seed: int, block: int, trials: int) -> Array:
    return job.tally(stream(seed, job.what, block), trials)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Sampling:
    trials: int
    seed: int
    workers: int
    executor: Executor | None = None

    @classmethod
    def read(
        cls,
        trials: object,
        seed: object,
        workers: object = None,
        executor: Executor | None = None,
        most_trials: int = limits.TRIALS,
    ) -> "Sampling":
        faults = Faults()
        with faults.at("trials"):
            trials = whole_number(trials, 1, most_trials)
        with faults.at("seed"):
            seed = whole_number(seed, 0, limits.SEED)
        with faults.at("workers"):
            workers = _cores() if workers is None else whole_number(workers, 1, limits.WORKERS)
        if executor is not None and not isinstance(executor, Executor):
            faults.add(
                f"executor: expected a concurrent.futures.Executor, not {quote(executor)}; "
                "a Dask client gives one with client.get_executor()"
            )
        faults.raise_any()
        assert isinstance(trials, int) and isinstance(seed, int) and isinstance(workers, int)
        return cls(trials, seed, workers, executor)

    def seconds(self, nanoseconds: float) -> float:
        """Roughly how long the run takes if one trial of every job costs this much."""
        return nanoseconds * self.trials / 1e9 / min(self.workers, _cores())

    def run(self, jobs: Sequence[Job], label: str = "Rolling") -> Iterator[Array]:
        """Each job's tally over all the trials, in order. Memory doesn't grow with the trials."""
        warn_if_long(self.seconds(sum(job.nanoseconds for job in jobs)))
        results = self.blocks(jobs)
        with progress(label, len(jobs) * self.trials) as advance:
            for job in jobs:
                total: Array | None = None
                for size in block_sizes(self.trials, job.block):
                    tally = next(results)
                    total = tally if total is None else total + tally
                    advance(size)
                assert total is not None
                yield total

    def blocks(self, jobs: Iterable[Job]) -> Iterator[Array]:
        """The result of every block of every job, in order."""
        return self._in_order(
            partial(_work_block, job, self.seed, block, size)
            for job in jobs
            for block, size in enumerate(block_sizes(self.trials, job.block))
        )

    def _in_order(self, tasks: Iterable[Callable[[], Array]]) -> Iterator[Array]:
        if self.executor is None and self.workers == 1:
            yield from (task() for task in tasks)
            return
        executor = self.executor or ThreadPoolExecutor(self.workers)
        ahead = _IN_FLIGHT_ELSEWHERE if self.executor else 4 * self.workers
        submitted = (executor.submit(task) for task in tasks)
        pending: deque[Future[Array]] = deque()
        try:
            pending.extend(islice(submitted, ahead))
            while pending:
                result = pending[0].result()
                pending.popleft()
                pending.extend(islice(submitted, 1))
                yield result
        finally:
            for future in pending:
                future.cancel()
            if self.executor is None:
                executor.shutdown(wait=False)
