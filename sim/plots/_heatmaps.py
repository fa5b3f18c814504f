"""Plots with a square for each cell."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap, Normalize

from sim.core.errors import InputError
from sim.core.text import listing
from sim.engine.estimates import is_chance
from sim.output import palette
from sim.output.labels import (
    as_asked,
    axis_words,
    compared_figure,
    figure_in,
    injury_words,
    varying_axes,
)
from sim.plots._style import (
    RAMP,
    SMALL,
    as_percent,
    axes_for,
    ink_on,
    label,
    need,
    title_of,
    whole_percent,
)

_SHIFT = LinearSegmentedColormap.from_list("shift", (palette.LESS, "#f7f5f0", palette.MORE))
_SHIFT_SCALE = partial(Normalize, -0.5, 0.5)  # fixed, so that panels can be compared
_MOST_LABELLED = 14  # squares a side that still have room for their numbers


def _short(value: float) -> str:
    return f"{value:.0f}" if 100 <= value < 1e5 else f"{value:.3g}"


def _pivot(frame: pd.DataFrame, y: str, x: str, figure: str) -> pd.DataFrame:
    need(frame, y, x, figure)
    frame = as_asked(frame)
    if frame.duplicated([y, x]).any():
        others = [axis for axis in varying_axes(frame) if axis not in (x, y)]
        raise InputError(f"a square shows one cell; pick one {listing(others, 'and one') or 'row'}")
    return frame.pivot(index=y, columns=x, values=figure).reindex(
        index=frame[y].unique(), columns=frame[x].unique()
    )


def _draw(
    ax: Axes,
    table: pd.DataFrame,
    colours: tuple[Colormap, Normalize],
    text: Callable[[int, int], str],
    key: str,
    chance: bool = True,
) -> None:
    values, (ramp, scale) = table.to_numpy(float), colours
    roomy = max(values.shape) <= _MOST_LABELLED
    edges = [np.arange(size + 1) - 0.5 for size in values.shape]
    mesh = ax.pcolormesh(
        edges[1],
        edges[0],
        np.ma.masked_invalid(values),
        cmap=ramp,
        norm=scale,
        ec="white",
        lw=0.6 if roomy else 0,
        rasterized=values.size > 2_000,
    )
    style: dict[str, Any] = {"ha": "center", "va": "center", "in_layout": False}
    for row, column in np.argwhere(np.isfinite(values)) if roomy else ():
        ink = ink_on(ramp(scale(values[row, column])))
        size = SMALL if values.shape[1] < 11 else 7
        ax.text(column, row, text(row, column), color=ink, size=size, **style)
    for axis, index, most in (
        (ax.yaxis, table.index, 24),
        (ax.xaxis, table.columns, _MOST_LABELLED),
    ):
        ticks = range(0, len(index), -(-len(index) // most))
        names = [axis_words(str(index.name), index[tick]) for tick in ticks]
        axis.set_ticks(ticks, [label(name, 22) for name in names], size=SMALL)
        axis.set_label_text(title_of(str(index.name)))
    if max(map(len, names)) * len(table.columns) > 36:  # those along the bottom
        # Slanted labels have room for one line each.
        short = [name if len(name) <= 24 else f"{name[:14]}…{name[-9:]}" for name in names]
        ax.set_xticklabels(map(label, short), rotation=60, ha="right", rotation_mode="anchor")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    bar = ax.figure.colorbar(mesh, ax=ax, aspect=28, pad=0.03)
    bar.set_label(label(key, 36), size=SMALL)
    bar.ax.tick_params(labelsize=SMALL, length=2)
    bar.ax.spines[:].set_visible(False)
    if chance:
        as_percent(bar.ax.yaxis)


def heatmap(
    frame: pd.DataFrame,
    ax: Axes | None = None,
    *,
    figure: str = "p_2di_plus",
    x: str = "toughness",
    y: str = "df",
) -> Axes:
    """One figure over two axes. The frame must hold one row for each square.

    With one or two thresholds, the top degree stands for `p_2di_plus`.
    """
    need(frame)
    figure = figure_in(frame, figure)
    table, chance = _pivot(frame, y, x, figure), is_chance(figure)
    values, ax = table.to_numpy(float), axes_for(ax, 5.4, 4)

    def text(row: int, column: int) -> str:
        return whole_percent(values[row, column]) if chance else _short(values[row, column])

    top = 1 if chance else values[np.isfinite(values)].max(initial=1)
    _draw(ax, table, (RAMP, Normalize(0, top)), text, title_of(figure), chance)
    return ax


def before_and_after(frame: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """How the chance of a 2DI or worse moved, from one table's rows of `sim.compare(...).grid`.

    Where a design has one threshold, it is the chance of a 1DI or worse.
    """
    need(frame)
    figure = compared_figure(frame)
    old, new = (_pivot(frame, "df", "toughness", f"{figure}_{age}") for age in ("old", "new"))
    before, after, ax = old.to_numpy(), new.to_numpy(), axes_for(ax, 5.8, 4)

    def text(row: int, column: int) -> str:
        was, now = before[row, column], after[row, column]
        moved = abs(now - was) > 1e-9
        return f"{whole_percent(was)}\n→{whole_percent(now)}" if moved else whole_percent(now)

    key = f"Change in the chance of {injury_words(figure)}"
    _draw(ax, new - old, (_SHIFT, _SHIFT_SCALE()), text, key)
    return ax


def win_rates(frame: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """How often each character beats each other one, from one edition's rows of `fight`."""
    need(frame, "a", "b", "p_win_a", "p_win_b")
    _pivot(frame, "a", "b", "p_win_a")
    swapped = frame.assign(a=frame["b"], b=frame["a"], p_win_a=frame["p_win_b"])
    both = pd.concat([frame, swapped]).drop_duplicates(["a", "b"])
    cast = both["a"].unique()
    table = _pivot(both, "a", "b", "p_win_a").reindex(index=cast, columns=cast)
    values, ax = table.to_numpy(float), axes_for(ax, 5.4, 4)
    colours = _SHIFT.reversed(), Normalize(0, 1)
    _draw(ax, table, colours, lambda r, c: whole_percent(values[r, c]), "Chance of winning")
    ax.set(ylabel="This character…", xlabel="…beats this one")
    ax.invert_yaxis()
    return ax
