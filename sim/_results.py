"""Putting a grid's cells and figures together as a result, for either game."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any, Protocol

import numpy as np
import pandas as pd

from sim.design.grid import Grid
from sim.engine import lifetimes
from sim.engine.arrays import Array, Ints
from sim.engine.figures import Figures
from sim.engine.lifetimes import Survival
from sim.engine.sampling import Job, Sampling
from sim.errors import notice
from sim.progress import progress, warn_if_long
from sim.text import count


class Chain(Hashable, Protocol):
    """A target under repeated attack."""

    @property
    def endless(self) -> bool: ...
    def exact(self, within: int) -> Survival: ...
    def exact_seconds(self, within: int) -> float: ...
    def job(self) -> Job: ...


def cells_of(grid: Grid) -> pd.DataFrame:
    if grid.left_out:
        notice(f"left out {count(grid.left_out, 'cell')} with more resistant than total defense")
    return grid.frame()


def groups(cells: pd.DataFrame, columns: Sequence[str]) -> Iterator[tuple[tuple[Any, ...], Ints]]:
    """Each combination of these columns' values, with the rows that have it."""
    group = np.zeros(len(cells), dtype=np.int64)
    for column in columns:
        codes, values = pd.factorize(cells[column])
        group = pd.factorize(group * len(values) + codes)[0]
    order = np.argsort(group, kind="stable")
    starts = np.flatnonzero(np.diff(group[order], prepend=-1))
    keys = zip(*(cells[name].to_numpy()[order[starts]].tolist() for name in columns), strict=True)
    return zip(keys, np.split(order, starts[1:]), strict=True)


def result(cells: pd.DataFrame, figures: Figures, exact: bool) -> pd.DataFrame:
    columns = {
        **{str(name): cells[name] for name in cells},
        **dict(zip(figures.columns, figures.table, strict=True)),
        "method": "exact" if exact else "sampled",
        "trials": figures.trials,
    }
    return pd.DataFrame(columns, copy=False)


def each_roll(by_total: Mapping[str, Any], totals: Array) -> pd.DataFrame:
    """A row for each roll, from what each total of the dice means."""
    columns = {}
    for name, values in by_total.items():
        # Wide enough for a designer's own arithmetic, and the same on every platform.
        whole = isinstance(values, np.ndarray) and values.dtype.kind == "i"
        columns[name] = (values.astype(np.int64) if whole else values)[totals]
    return pd.DataFrame(columns, copy=False)


def survival_result(
    cells: pd.DataFrame,
    columns: Sequence[str],
    chain_of: Callable[..., Chain],
    sampling: Sampling | None,
) -> pd.DataFrame:
    """`chain_of` takes these columns' values. Cells with equal chains are worked once."""
    rows_by_chain: dict[Chain, list[Ints]] = {}
    for key, rows in groups(cells, columns):
        rows_by_chain.setdefault(chain_of(*key), []).append(rows)
    within = cells["within"].to_numpy()
    figures = Figures(lifetimes.FIGURES, len(cells))
    figures.trials[:] = sampling.trials if sampling else 0
    for chain, survival in _survivals(list(rows_by_chain), int(within.max()), sampling):
        rows = np.concatenate(rows_by_chain[chain])
        figures.put(rows, "p_down", survival.within(within[rows]))
        figures.put(rows, "mean_attacks", survival.mean_attacks)
    return result(cells, figures, exact=sampling is None)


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
    warn_if_long(sum(chain.exact_seconds(within) for chain in ending))
    with progress("Counting", len(ending)) as advance:
        for chain in ending:
            yield chain, chain.exact(within)
            advance(1)
