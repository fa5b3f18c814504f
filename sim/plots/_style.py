"""What every plot shares: its look and its labels."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import matplotlib
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import FuncFormatter

from sim.core.errors import InputError
from sim.core.text import listing
from sim.engine.scenes import COUNTS
from sim.output import palette
from sim.output.labels import FIGURES, axis_of
from sim.plots._canvas import Canvas, panel_size, plot_height
from sim.plots._fonts import families_for
from sim.plots._text import LEADING, SMALL, TITLE, Box, width_of

RAMP = LinearSegmentedColormap.from_list("degrees", palette.DEGREES)
ABOVE = "above"  # marks a legend that needs room over its plot
EDGE = 5.0  # in points, around a panel
BESIDE_PLOT = 50  # in points: the usual width of all but a plot and its tick labels
_ROW_GAP, _COLUMN_GAP, _HANDLE_GAP = 0.4, 0.9, 0.5  # in a legend, in ems


def axes_for(ax: Axes | None, width: float = 6.4, height: float = 4) -> Axes:
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.subplots(figsize=(width, height), layout="constrained")[1]
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def need(frame: object, *columns: str) -> None:
    if not isinstance(frame, pd.DataFrame) or frame.empty:
        raise InputError("there is nothing to plot: expected a result's frame, with rows")
    if missing := [name for name in columns if name not in frame]:
        raise InputError(f"this plot needs a frame with {listing(missing)}")


def split(frame: pd.DataFrame, axes: Sequence[str]) -> list[pd.DataFrame]:
    """The rows of each combination of these axes."""
    if not axes:
        return [frame]
    return [rows for _, rows in frame.groupby(list(axes), sort=False, dropna=False, observed=True)]


def font_for(ax: Axes, labels: Iterable[str]) -> list[str]:
    if isinstance(ax.figure, Canvas) and ax.figure.kind == "svg":  # the viewer finds the fonts
        return list(matplotlib.rcParams["font.family"])
    return families_for(labels)


def name_axes(ax: Axes, x: str | None = None, y: str | None = None) -> None:
    for axis, text in ((ax.xaxis, x), (ax.yaxis, y)):
        if text is not None:
            room = panel_size(ax)[0] - 2 * BESIDE_PLOT if axis is ax.xaxis else plot_height(ax) + 30
            label = Box(room, 2, axis.label.get_fontproperties().get_size()).label(text)
            axis.set_label_text(label, family=font_for(ax, [label]))


def title_of(column: str) -> str:
    if axis_of(column) in COUNTS:  # it is not the n of "Agent + n Guard"
        return f"{axis_of(column).label}, in all"
    return FIGURES[column].title if column in FIGURES else axis_of(column).label


def as_percent(axis: Any) -> None:
    axis.set_major_formatter(
        FuncFormatter(lambda chance, _: f"{round(chance * 100, 12) + 0.0:.10g}%")
    )


def whole_percent(chance: float) -> str:
    if 0 < chance < 0.005:
        return "<1"
    return ">99" if 0.995 <= chance < 1 else f"{chance * 100:.0f}"


def _legend_labels(
    names: Sequence[str], width: float, height: float, handle: float
) -> tuple[list[str], int]:
    """And how many go abreast. They are cut no more than this height makes necessary."""
    boxes = [Box(width - handle, lines) for lines in (3, 2, 1)]
    boxes += [Box(width / across - handle, 1) for across in (2, 3) if width / across > handle + 45]
    for box in boxes:
        labels = box.labels(names)
        across = min(len(names), max(1, int(width // (max(map(width_of, labels)) + handle))))
        rows = -(-len(names) // across)
        lines = sorted(label.count("\n") + 1 for label in labels)[-rows:]
        if SMALL * (LEADING * sum(lines) + _ROW_GAP * rows) <= height:
            break
    return labels, -(-len(names) // rows)


def legend(
    ax: Axes, entries: Iterable[tuple[Artist, str]], beside: float = 30, swatches: bool = False
) -> None:
    """Above the plot, where it covers nothing. `beside` is the width of the labels on the left."""
    handles, names = zip(*entries, strict=True)
    width, height = panel_size(ax)
    if isinstance(ax.figure, Canvas):
        width, height = width - 2 * EDGE, math.inf
    else:
        width, height = width - beside - BESIDE_PLOT + _COLUMN_GAP * SMALL, height * 0.36
    handle = 1.2 if swatches else 2.2
    beside_text = (handle + _HANDLE_GAP + _COLUMN_GAP) * SMALL
    texts, across = _legend_labels(names, width, height, beside_text)
    # matplotlib fills a legend column by column, and people read it row by row.
    order = sorted(range(len(texts)), key=lambda index: index % across)
    box = ax.legend(
        [handles[index] for index in order],
        ["…"] * len(texts),  # set below, since a label that starts with _ would be dropped
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=across,
        frameon=False,
        prop={"size": SMALL, "family": font_for(ax, texts)},
        borderpad=0,
        borderaxespad=0.4,
        labelspacing=_ROW_GAP,
        columnspacing=_COLUMN_GAP,
        handlelength=handle,
        handletextpad=_HANDLE_GAP,
    )
    box.set_gid(ABOVE)
    for place, index in zip(box.get_texts(), order, strict=True):
        place.set_text(texts[index])


def set_title(ax: Axes, text: str) -> None:
    """Of a panel in a picture, which puts it over the legend."""
    box = Box(panel_size(ax)[0] - 2 * EDGE, 3, TITLE, bold=True)
    ax.set_title(box.label(text), loc="left")
