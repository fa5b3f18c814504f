"""The picture that `-o result.png` gives: the plot that suits a result, in panels."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sim.core.errors import notice
from sim.output.labels import fixed_words, method_words, varying_axes, words_for
from sim.plots import _bars, _heatmaps, _lines
from sim.plots._style import label, need, picture, set_title

Plot = Callable[[pd.DataFrame, Axes], Axes]
_MOST_PANELS = 16
_MOST_LINES = 12
_MOST_BARS = 40


def result_picture(frame: pd.DataFrame, kind: str) -> bytes:
    need(frame)
    if "goal" in frame:
        size = (8.5, 1 + 0.45 * len(frame))
        return picture(lambda figure: _bars.goals(frame, figure.subplots()), size, kind)
    plot, within_panel = _choose(frame)
    across = [axis for axis in varying_axes(frame) if axis not in within_panel]
    frame = _first_few(frame, across, _MOST_PANELS)
    across = [axis for axis in across if axis in varying_axes(frame)]
    groups = frame.groupby(across, sort=False, dropna=False) if across else [((), frame)]
    panels = [rows for _, rows in groups]
    last = frame[across[-1]].nunique(dropna=False) if across else 1
    columns = last if 1 < last <= 5 else math.ceil(math.sqrt(len(panels)))
    rows = math.ceil(len(panels) / columns)
    bars = plot in (_bars.degrees, _bars.knockout_depth)
    height = _bars.bars_height(panels[0]) + 0.5 if bars else 4.2

    def draw(figure: Figure) -> None:
        for index, panel in enumerate(panels, start=1):
            ax = plot(panel, figure.add_subplot(rows, columns, index))
            set_title(ax, words_for(panel.iloc[0], across))
        if plot is _lines.curves:  # one scale, so that panels can be compared
            top = max(frame[_lines.main_figure(frame, within_panel[0])].max(), 0.01) * 1.05
            for ax in figure.axes:
                ax.set_ylim(-0.03 * top, top)
        words = [fixed_words(frame), method_words(frame) if "method" in frame else "Exact"]
        figure.suptitle(label(". ".join(filter(None, words)), 25 + 35 * columns), size=9 + columns)

    return picture(draw, (5.6 * columns, height * rows + 0.4), kind)


def _choose(frame: pd.DataFrame) -> tuple[Plot, Sequence[str]]:
    """The plot, and the axes that one panel of it shows."""
    varying = varying_axes(frame)

    def inside(first: Sequence[str], candidates: Sequence[str], most: int) -> list[str]:
        chosen: list[str] = []
        for axis in candidates:
            if axis in varying and axis not in first:
                fits = len(frame[[*chosen, axis]].drop_duplicates()) <= most
                chosen += [axis] * fits
        return [*first, *chosen]

    if "p_win_a" in frame:
        return _heatmaps.win_rates, ("a", "b")
    if "p_2di_plus_old" in frame:
        return _heatmaps.before_and_after, ("df", "toughness")
    if "p_0di" in frame:
        if {"df", "toughness"} <= set(varying):
            return _heatmaps.heatmap, ("df", "toughness")
        order = ("weapon", "location", "df", "toughness", "cool", "table")
        bars = inside((), order, _MOST_BARS)
        numeric = [axis for axis in varying if axis in ("df", "toughness", "cool")]
        if bars or not numeric:
            return _bars.degrees, bars
        return partial(_lines.curves, x=numeric[0]), numeric[:1]
    x = _lines.x_axis(frame)
    series = ("cool_pool", "policy", "attack", "target", "edition", "weapon", "resistant_share")
    along, most = ([x, "attack"], _MOST_LINES // 4) if x == "dc" else ([x], _MOST_LINES)
    lines = inside(along, list(dict.fromkeys((*series, *varying))), most)
    if "p_down" in frame:
        return _lines.survival, lines
    if x not in varying and x != "dc":
        return _bars.knockout_depth, inside((), varying, _MOST_BARS)
    return _lines.curves, lines


def _first_few(frame: pd.DataFrame, across: Sequence[str], most: int) -> pd.DataFrame:
    """Fix axes at one value, the last first, until the panels fit. Say so."""
    fixed = []
    for axis in reversed(across):
        if len(frame[list(across)].drop_duplicates()) <= most:
            break
        values = frame[axis].drop_duplicates()
        alone = axis == across[0]
        kept = values.iloc[:most] if alone else values.iloc[[len(values) // 2]]
        frame = frame[frame[axis].isin(kept)]
        fixed.append(f"the first {most} of {axis}" if alone else words_for(frame.iloc[0], [axis]))
    if fixed:
        notice(f"the plot has room for {', '.join(fixed)} only; narrow the axes to choose")
    return frame
