"""What every plot shares: its look, its labels, and how it becomes a picture."""

import io
import textwrap
import warnings
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import matplotlib.style
import pandas as pd
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from sim.core.errors import InputError, notice
from sim.core.text import listing, printable
from sim.output import palette
from sim.output.labels import AXES, FIGURES

RAMP = LinearSegmentedColormap.from_list("degrees", palette.DEGREES)
SMALL = 8.5
_OTHER_SCRIPTS = ("Noto Sans CJK JP", "Microsoft YaHei", "Hiragino Sans", "Arial Unicode MS")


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


def label(text: object, width: int = 40) -> str:
    """A designer's text, wrapped, and safe from being read as mathematics."""
    lines = textwrap.wrap(printable(str(text)), width, break_on_hyphens=False)
    if len(lines) > 3:  # the end is kept, since that is where like names differ
        lines = [*lines[:2], "…" + " ".join(lines[2:])[-width:]]
    return "\n".join(lines).replace("$", r"\$")


def title_of(column: str) -> str:
    return FIGURES[column][1] if column in FIGURES else AXES.get(column, label(column))


def as_percent(axis: Any) -> None:
    axis.set_major_formatter(FuncFormatter(lambda chance, _: f"{round(chance * 100, 6) + 0.0:g}%"))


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


@cache
def _style() -> dict[str, Any]:
    installed = set(font_manager.get_font_names())
    return {
        "font.size": 9.5,
        "font.family": ["sans-serif", *(name for name in _OTHER_SCRIPTS if name in installed)],
        "font.sans-serif": ["DejaVu Sans", "Verdana"],
        "text.color": palette.INK,
        "axes.edgecolor": "#777777",
        "svg.fonttype": "none",  # the viewer sets the text, so every script shows
        "svg.hashsalt": "hitlab",
    }


def picture(draw: Callable[[Figure], object], size: tuple[float, float], kind: str) -> bytes:
    """A PNG or SVG whose bytes depend on nothing but what is drawn."""
    with (
        matplotlib.style.context(["default", _style()]),
        warnings.catch_warnings(record=True) as heard,
    ):
        warnings.simplefilter("always")
        figure = Figure(figsize=size, layout="constrained", dpi=130 if kind == "png" else 72)
        draw(figure)
        data = io.BytesIO()
        metadata = {"Date": None, "Creator": None} if kind == "svg" else {"Software": None}
        figure.savefig(data, format=kind, metadata=metadata)
    for warning in heard:
        if "Glyph" not in str(warning.message):
            warnings.warn(warning.message, stacklevel=2)
    if kind == "png" and any("Glyph" in str(warning.message) for warning in heard):
        notice("no installed font has some of these names' letters; SVG and HTML will show them")
    return data.getvalue()
