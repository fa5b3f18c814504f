"""Monte Carlo runs, cut into blocks that give the same figures wherever they are worked."""

import hashlib
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice, tee

import numpy as np

from sim.core import limits
from sim.core.errors import Faults
from sim.core.listener import POLL, advance, check_cancelled, progress
from sim.core.text import quote
from sim.core.values import whole_number
from sim.engine.arrays import Array

TRIALS = 1_000_000
# Enough blocks to keep a cluster busy, yet a bound on the results held in memory.
_IN_FLIGHT_ELSEWHERE = 256


@dataclass(frozen=True)
class Job:
    """Something to sample. `tally` must pickle, and its results for two blocks must add."""

    what: str  # names the random stream; with no rule or stat in it, changes share their dice
    tally: Callable[[np.random.BitGenerator, int], Array]  # (bits, trials) -> counts and sums
    block: int  # trials a block; a block should take well under a second, so that Ctrl-C works


def stream(seed: int, what: str, block: int) -> np.random.BitGenerator:
    # Keys of mixed length can collide, and hash() differs between runs.
    digest = hashlib.sha256(what.encode("utf-8", "surrogatepass")).digest()
    words = np.frombuffer(digest[:16] + block.to_bytes(8, "little"), dtype="<u4")
    return np.random.SFC64(np.random.SeedSequence(seed, spawn_key=words.tolist()))


def random_points(bits: np.random.BitGenerator, count: int, width: int = 2) -> Array:
    """Whole numbers of `width` bytes, the same on any machine."""
    raw = np.asarray(bits.random_raw(-(-count * width // 8)), dtype="<u8")
    return raw.view(f"<u{width}")[:count]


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
    tallied: dict[object, Array] = field(default_factory=dict)  # dice that were rolled already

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

    def run(self, jobs: Sequence[Job], label: str = "Rolling") -> list[Array]:
        """Each job's tally over all the trials. Memory doesn't grow with the trials."""
        totals: dict[int, Array] = {}

        def add(index: int, tally: Array) -> None:
            totals[index] = totals[index] + tally if index in totals else tally

        self._work(jobs, label, add)
        return list(totals.values())

    def blocks(self, job: Job) -> list[Array]:
        """The result of each block, in order."""
        found: list[Array] = []
        self._work([job], "Rolling", lambda index, result: found.append(result))
        return found

    def _work(self, jobs: Sequence[Job], label: str, keep: Callable[[int, Array], None]) -> None:
        """`keep` is given each block's result, with the index of its job."""
        counts = [-(-self.trials // job.block) for job in jobs]
        # Every job's first block goes first, so that the pace is soon that of the whole run.
        firsts = ((index, 0) for index in range(len(jobs)))
        rest = ((index, block) for index, count in enumerate(counts) for block in range(1, count))
        to_submit, to_keep = tee(chain(firsts, rest))
        results = self._in_order(self._task(jobs[index], block) for index, block in to_submit)
        with progress(label, sum(counts)), closing(results):
            for (index, _), result in zip(to_keep, results, strict=True):
                keep(index, result)
                advance(1)

    def _task(self, job: Job, block: int) -> Callable[[], Array]:
        trials = min(job.block, self.trials - block * job.block)
        return partial(_work_block, job, self.seed, block, trials)

    def _in_order(self, tasks: Iterable[Callable[[], Array]]) -> Generator[Array, None, None]:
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
                while not wait([pending[0]], POLL).done:
                    check_cancelled()
                result = pending.popleft().result()
                pending.extend(islice(submitted, 1))
                yield result
        finally:
            for future in pending:
                future.cancel()
            if self.executor is None:
                executor.shutdown(wait=False)
