"""What every plot shares: its look and its labels."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from matplotlib.ticker import FuncFormatter

from sim.core.errors import InputError
from sim.core.text import listing, printable
from sim.engine.scenes import COUNTS
from sim.output import palette
from sim.output.labels import FIGURES, axis_of

RAMP = LinearSegmentedColormap.from_list("degrees", palette.DEGREES)
SMALL = 8.5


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


def label(text: object, width: int = 40, most_lines: int = 3) -> str:
    """A designer's text, wrapped, and safe from being read as mathematics."""
    lines = textwrap.wrap(printable(str(text)), width, break_on_hyphens=False)
    if len(lines) > most_lines:  # the end is kept, since that is where like names differ
        lines = [*lines[: most_lines - 1], "…" + " ".join(lines[most_lines - 1 :])[-width:]]
    return "\n".join(lines).replace("$", r"\$")


def title_of(column: str) -> str:
    if axis_of(column) in COUNTS:  # it is not the n of "Agent + n Guard"
        return f"{axis_of(column).label}, in all"
    return FIGURES[column].title if column in FIGURES else label(axis_of(column).label)


def as_percent(axis: Any) -> None:
    axis.set_major_formatter(
        FuncFormatter(lambda chance, _: f"{round(chance * 100, 12) + 0.0:.10g}%")
    )


def whole_percent(chance: float) -> str:
    if 0 < chance < 0.005:
        return "<1"
    return ">99" if 0.995 <= chance < 1 else f"{chance * 100:.0f}"


def ink_on(colour: Any) -> str:
    red, green, blue = to_rgb(colour)
    return "white" if 0.3 * red + 0.59 * green + 0.11 * blue < 0.52 else palette.INK


def legend(ax: Axes, entries: Iterable[tuple[Artist, str]], columns: int | None = None) -> None:
    """Above the plot, where it covers nothing."""
    handles, texts = zip(*entries, strict=True)
    room = ax.figure.bbox.width / ax.figure.dpi * ax.get_position().width * 13.5
    longest = max(len(line) for text in texts for line in text.split("\n") or [""])
    across = min(columns or max(1, int(room // (longest + 5))), len(texts))
    # matplotlib fills a legend column by column, and people read it row by row.
    order = sorted(range(len(texts)), key=lambda index: index % across)
    handles, texts = (tuple(items[index] for index in order) for items in (handles, texts))
    box = ax.legend(
        handles,
        ["…"] * len(texts),  # set below, since a label that starts with _ would be dropped
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=across,
        frameon=False,
        fontsize=SMALL,
        borderaxespad=0.1,
        columnspacing=0.9,
        handlelength=1.2 if columns else 2.2,
        handletextpad=0.5,
    )
    for place, text in zip(box.get_texts(), texts, strict=True):
        place.set_text(text)


def set_title(ax: Axes, text: str, width: int = 50) -> None:
    """A title that clears the legend."""
    box = ax.get_legend()
    pad = 6 if box is None else box.get_window_extent().height * 72 / ax.figure.dpi + 4
    ax.set_title(label(text, width), loc="left", pad=pad, fontsize=10, fontweight="bold", y=1)
