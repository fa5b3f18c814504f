"""Plots with a bar for each row."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from sim.classified.injury import DEGREES
from sim.core.errors import InputError
from sim.core.text import listing, percent
from sim.engine.arrays import Floats
from sim.engine.estimates import is_chance
from sim.hero.damage import BANDS
from sim.output import palette
from sim.output.labels import (
    FIGURES,
    as_asked,
    axis_words,
    cell_words,
    free_axes,
    pairing_words,
    top_degree,
    varying_axes,
)
from sim.output.rounding import rounded
from sim.plots._sides import is_scenes, without_counts
from sim.plots._style import (
    SMALL,
    as_percent,
    axes_for,
    ink_on,
    label,
    legend,
    need,
    title_of,
    whole_percent,
)

MOST_BARS = 200
_LABEL_WIDTH = 26
_MOST_SWATCHES = 5  # in a row of the legend
_LABELLED = 0.062  # of the scale: the shortest part of a bar that has room for its number


def _row_labels(frame: pd.DataFrame) -> tuple[list[str], str]:
    frame = without_counts(as_asked(frame))
    if is_scenes(frame):  # "A wins" means nothing until the sides are named
        named = [name for name in ("scene", "a", "b") if name in frame]
        pairings = frame[list(dict.fromkeys([*named, *varying_axes(frame)]))].to_dict("records")
        # Like rows may differ only in a count in the middle, so little is cut.
        return [label(pairing_words(it), _LABEL_WIDTH + 8, most_lines=8) for it in pairings], ""
    axes = varying_axes(frame) or free_axes(frame)
    if len(axes) == 1:
        texts = (axis_words(axes[0], value) for value in frame[axes[0]])
        return [label(text, _LABEL_WIDTH) for text in texts], title_of(axes[0])
    cells = frame[axes].to_dict("records")
    return [label(cell_words(cell), _LABEL_WIDTH + 10) for cell in cells], ""


def _row_heights(texts: list[str]) -> Floats:
    """In bars: a label of several lines needs more room than its bar."""
    return np.array([1 + 0.62 * text.count("\n") for text in texts])


def bars_height(frame: pd.DataFrame) -> float:
    """In inches."""
    legend_height = 0.2 * (top_degree(frame) // _MOST_SWATCHES)
    rows = _row_heights(_row_labels(frame.head(MOST_BARS))[0])
    return 1.15 + legend_height + 0.22 * float(rows.sum())


def _with_rows(frame: pd.DataFrame, ax: Axes | None) -> tuple[Axes, Floats]:
    """Axes with a label for each row, and where each row's bar goes."""
    if len(frame) > MOST_BARS:
        axes = listing(varying_axes(frame), "or") or "the rows"
        raise InputError(
            f"{len(frame):,} rows are too many bars; narrow {axes}, to plot {MOST_BARS} or fewer"
        )
    ax = axes_for(ax, height=bars_height(frame))
    texts, heading = _row_labels(frame)
    heights = _row_heights(texts)
    rows = heights.cumsum() - heights / 2
    ax.set_yticks(rows, texts, size=SMALL)
    ax.set(ylim=(heights.sum(), 0), ylabel=heading)
    ax.tick_params(axis="y", length=0)
    return ax, rows


def _stacked(
    frame: pd.DataFrame, ax: Axes | None, parts: dict[str, str], colours: Sequence[str], full: float
) -> Axes:
    (ax, rows), left = _with_rows(frame, ax), np.zeros(len(frame))
    for figure, colour in zip(parts, colours, strict=True):
        width = np.nan_to_num(frame[figure].to_numpy(float))
        some = width > 0
        ax.barh(rows[some], width[some], 0.82, left[some], color=colour, ec="white", lw=0.5)
        for row in np.flatnonzero(width >= _LABELLED * full):
            text = whole_percent(width[row]) if width[row] >= 0.01 else f"{width[row] * 100:.1g}"
            centre = left[row] + width[row] / 2
            style: dict[str, Any] = {"ha": "center", "va": "center_baseline", "in_layout": False}
            ax.text(centre, rows[row], text, color=ink_on(colour), size=SMALL, **style)
        left += width
    ax.set_xlim(0, full)
    as_percent(ax.xaxis)
    swatches = (Patch(facecolor=colour, ec="#999999", lw=0.4) for colour in colours)
    columns = len(parts) if len(parts) <= _MOST_SWATCHES else -(-len(parts) // 2)
    legend(ax, zip(swatches, parts.values(), strict=True), columns)
    return ax


def degrees(frame: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """The share of hits at each injury degree, a bar for each row of a Classified sweep."""
    need(frame, "p_0di", "p_1di")
    top = top_degree(frame)
    parts = {f"p_{degree}di": DEGREES[degree] for degree in range(top + 1)}
    need(frame, *parts)
    ax = _stacked(frame, ax, parts, palette.degree_colours(top), full=1)
    ax.set_xlabel("Share of hits")
    return ax


def outcomes(frame: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Wins, draws and losses, a bar for each row from `scene`."""
    parts = {name: FIGURES[name].label for name in ("p_win_a", "p_draw", "p_win_b")}
    need(frame, *parts)
    ax = _stacked(frame, ax, parts, (palette.LESS, palette.FAINT, palette.MORE), full=1)
    ax.set_xlabel("Share of scenes")
    return ax


def knockout_depth(frame: pd.DataFrame, ax: Axes | None = None, most: float | None = None) -> Axes:
    """The chance of a knockout in each recovery band, a bar for each row of a HERO sweep.

    `most` is where the scale ends, to put several plots on one scale.
    """
    parts = {f"p_ko_{band}": band for band in BANDS}
    need(frame, "p_ko", *parts)
    ax = _stacked(frame, ax, parts, palette.BANDS, most or max(frame["p_ko"].max(), 0.01))
    for row, total in zip(ax.get_yticks(), frame["p_ko"], strict=True):
        if 0 < total < _LABELLED * ax.get_xlim()[1]:  # too short to hold its own numbers
            ax.text(total, row, f" {percent(total)}", va="center_baseline", size=SMALL)
    ax.set_xlabel("Chance of a knockout, by recovery band")
    return ax


def mean_stun(frame: pd.DataFrame, ax: Axes | None = None, most: float | None = None) -> Axes:
    """The mean STUN taken, a bar for each row of a HERO sweep. `most` is where the scale ends."""
    ax, rows = _with_rows(frame, ax)
    means = frame["mean_stun_taken"]
    bars = ax.barh(rows, means.fillna(0), 0.82, color=palette.LESS)
    ax.bar_label(bars, list(rounded(frame, "mean_stun_taken")), padding=3, size=SMALL)
    ax.set(xlim=(0, 1.12 * max(1, most or means.max())), xlabel=title_of("mean_stun_taken"))
    return ax


def goals(frame: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Each goal's value against its bounds, from `sim.check`. Each row has its own scale."""
    need(frame, "goal", "passed", "value", "min", "max")
    ax = axes_for(ax, 8, 1.2 + 0.55 * len(frame))
    numbers = frame[["value", "min", "max"]].to_numpy(float)
    metrics = [frame.attrs.get("metrics", {}).get(name, "") for name in frame["goal"]]
    for row, (passed, (value, low, high)) in enumerate(zip(frame["passed"], numbers, strict=True)):
        finite = numbers[row][np.isfinite(numbers[row])]
        start, end = min(0, finite.min() * 2), max(1, finite.max())
        low, high = np.nan_to_num(low, nan=start), np.nan_to_num(high, nan=end)
        left, right, spot = (np.clip([low, high, value], start, end) - start) / (end - start)
        ax.plot([0, 1], [row, row], color=palette.FAINT, lw=1)
        ax.plot(
            [left - 0.004, right + 0.004], [row, row], color="#b8d8ea", lw=14, solid_capstyle="butt"
        )
        ax.plot(
            spot, row, "o" if passed else "X", color=palette.LESS if passed else palette.MORE, ms=8
        )
        chance = is_chance(metrics[row])
        state = "passes" if passed else "FAILS"
        if "certain" in frame and not frame["certain"].iloc[row]:
            state = "too close to call"
        words = f"{state}: {percent(value) if chance else f'{value:.3g}'}"
        ax.text(1.05, row, words, va="center", size=SMALL, weight="normal" if passed else "bold")
        if measure := frame.attrs.get("measures", {}).get(frame["goal"].iloc[row]):
            ax.text(0, row - 0.22, label(measure, 60, 2), size=SMALL - 1, in_layout=False)
    ax.set_yticks(range(len(frame)), [label(name, 44) for name in frame["goal"]], size=SMALL)
    ax.set(ylim=(len(frame) - 0.5, -0.5), xlim=(-0.03, 1.03), xticks=[])
    ax.set_xlabel("The value (mark) and its bounds (band)")
    return ax
