"""Putting a grid's cells and figures together as a result, for either game."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any, Protocol

import numpy as np
import pandas as pd

from sim.core.progress import estimated, progress, warn_if_long
from sim.engine import lifetimes
from sim.engine.arrays import Array, Ints
from sim.engine.estimates import Figures
from sim.engine.lifetimes import Survival
from sim.engine.sampling import Job, Sampling

_FEW, _MANY = 4, 5_000  # chains
_BUILDING = 1e-4  # seconds to build one

# Plain arrays will do, and on a small grid they are far quicker than a frame.
Cells = pd.DataFrame | Mapping[str, Any]


class Chain(Hashable, Protocol):
    """A target under repeated attack."""

    @property
    def endless(self) -> bool: ...
    def exact(self, within: int) -> Survival: ...
    def exact_seconds(self, within: int) -> float: ...
    def job(self) -> Job: ...


def groups(cells: Cells, columns: Sequence[str]) -> Iterator[tuple[tuple[Any, ...], Ints]]:
    """Each combination of these columns' values, with the rows that have it."""
    arrays = [np.asarray(cells[name]) for name in columns]
    group = np.zeros(len(arrays[0]), dtype=np.int64)
    for array in arrays:
        if (array != array[0]).any():
            codes, values = pd.factorize(array)
            group = pd.factorize(group * len(values) + codes)[0]
    order = np.argsort(group, kind="stable")
    starts = np.flatnonzero(np.diff(group[order], prepend=-1))
    keys = zip(*(array[order[starts]].tolist() for array in arrays), strict=True)
    return zip(keys, np.split(order, starts[1:]), strict=True)


def result(cells: Cells, figures: Figures, exact: bool) -> pd.DataFrame:
    columns = {
        **{str(name): column for name, column in cells.items()},
        **dict(zip(figures.columns, figures.table, strict=True)),
        "method": "exact" if exact else "sampled",
        "trials": figures.trials,
    }
    return pd.DataFrame(columns, copy=False)


def each_roll(by_total: Mapping[str, Any], totals: Array) -> pd.DataFrame:
    """A row for each roll, from what each total of the dice means."""
    columns = {}
    for name, values in by_total.items():
        # Wide enough for any value and a designer's own sums, at half the memory of 64 bits.
        whole = isinstance(values, np.ndarray) and values.dtype.kind == "i"
        columns[name] = (values.astype(np.int32) if whole else values)[totals]
    return pd.DataFrame(columns, copy=False)


def survival_result(
    cells: Mapping[str, Any],
    columns: Sequence[str],
    chain_of: Callable[..., Chain],
    sampling: Sampling | None,
) -> pd.DataFrame:
    """`chain_of` takes these columns' values. Cells with equal chains are worked once."""
    found, within = list(groups(cells, columns)), cells["within"]
    longest = int(within.max())
    figures = Figures(lifetimes.FIGURES, len(within))
    figures.trials[:] = sampling.trials if sampling else 0
    # Merely building a great many chains takes minutes, so the estimate comes from a few.
    few = (
        [chain_of(*key) for key, _ in found[:: -(-len(found) // 50)]] if len(found) > _MANY else []
    )
    each = [_seconds(chain, longest, sampling) for chain in few]
    with estimated(len(found) * sum(each) / max(len(each), 1)):
        rows_by_chain: dict[Chain, list[Ints]] = {}
        for key, rows in found:
            rows_by_chain.setdefault(chain_of(*key), []).append(rows)
        for chain, survival in _survivals(list(rows_by_chain), longest, sampling):
            rows = np.concatenate(rows_by_chain[chain])
            figures.put(rows, "p_down", survival.within(within[rows]))
            figures.put(rows, "mean_attacks", survival.mean_attacks)
    return result(cells, figures, exact=sampling is None)


def _seconds(chain: Chain, within: int, sampling: Sampling | None) -> float:
    if chain.endless:
        return _BUILDING
    work = sampling.seconds(chain.job().nanoseconds) if sampling else chain.exact_seconds(within)
    return _BUILDING + work


def _survivals(
    chains: list[Chain], within: int, sampling: Sampling | None
) -> Iterator[tuple[Chain, Survival]]:
    ending = []
    for chain in chains:
        if chain.endless:
            yield chain, Survival.never()
        else:
            ending.append(chain)
    if sampling:
        tallies = sampling.run([chain.job() for chain in ending])
        yield from zip(ending, map(Survival.sampled, tallies), strict=True)
        return
    if len(ending) > _FEW:  # fewer are never long, and pricing a chain costs a third of working it
        warn_if_long(sum(chain.exact_seconds(within) for chain in ending))
    with progress("Counting", len(ending)) as advance:
        for chain in ending:
            yield chain, chain.exact(within)
            advance(1)
