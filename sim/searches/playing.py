"""Playing many scenes a batch of trials at a time, so that a search can choose what is next."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from sim.design.asking import CallKeywords
from sim.engine.arrays import Array
from sim.engine.sampling import Job, Sampling
from sim.engine.scenes import Play, batches

Key = TypeVar("Key")


def sampling_with(given: CallKeywords, trials: int) -> Sampling:
    """With these trials, if none were given."""
    asked = trials if given.get("trials") is None else given["trials"]
    how = given.get("seed", 0), given.get("workers"), given.get("executor")
    return Sampling.read(asked, *how)


def played(
    plays: Iterable[tuple[Key, Play]],
    job_of: Callable[[Play], Job],
    sampling: Sampling,
    dice: str,
    trials: int,
) -> Iterator[tuple[Key, Array]]:
    """Scenes that name the same `dice` share them, and those that name others are independent."""
    for batch in batches(plays):
        jobs = [replace(job_of(play), what=f"scene {dice}") for _, play in batch]
        found = replace(sampling, trials=trials).run(jobs)
        yield from zip((key for key, _ in batch), found, strict=True)
