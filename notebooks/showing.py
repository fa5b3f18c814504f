"""How the notebooks show words, tables and plots. A designer's names always stay text."""

import base64
import io
from collections.abc import Iterable
from html import escape
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import display
from matplotlib.axes import Axes
from PIL import Image

import sim

EVENTS_AT_EACH_END = 7


def _show(html: str, plain: str) -> None:
    # The classes keep a name with dollar signs from being typeset as mathematics.
    html = f'<div class="mathjax_ignore tex2jax_ignore">{html}</div>'
    display({"text/html": html, "text/plain": plain}, raw=True)


def _text(value: object) -> str:
    return escape(sim.readable(str(value)))


def say(*lines: str, style: str = "") -> None:
    style = f"margin: 0.4em 0; white-space: pre-wrap; {style}"
    html = "".join(f'<p style="{style}">{_text(line)}</p>' for line in lines)
    _show(html, "\n".join(lines))


def heading(text: str) -> None:
    say(text, style="font-weight: bold")


def skip(reason: str) -> None:
    say(f"Skipped: {reason}.")


def introduce(design: sim.Design) -> None:
    say(f"Design: {design.name}.", *filter(None, [design.note]))


def table(frame: pd.DataFrame) -> None:
    def row(tag: str, values: Iterable[object]) -> str:
        style = "text-align: left; padding: 0.2em 0.6em; max-width: none"
        cells = (f'<{tag} style="{style}">{_text(value)}</{tag}>' for value in values)
        return f"<tr>{''.join(cells)}</tr>"

    body = "\n".join(row("td", values) for values in frame.itertuples(index=False))
    head = row("th", frame.columns)
    html = f'<table style="margin-left: 0"><thead>{head}</thead><tbody>{body}</tbody></table>'
    _show(html, frame.to_string(index=False))


def assumed(study: sim.Study, system: str, question: str) -> None:
    for part in study.assumptions(system, question):
        if isinstance(part, str):
            say(part)
        else:
            table(part)


def _method(result: pd.DataFrame) -> str:
    trials = result["trials"].max()
    return f"Sampled, {trials:,} trials a cell" if trials else "Exact"


def figures(result: pd.DataFrame, *columns: str) -> None:
    """These columns of a result, each figure rounded to what its trials can support."""
    table(sim.readable(result, *columns))
    if result["trials"].any():
        say(f"{_method(result)}.")


def events(trace: pd.DataFrame) -> None:
    """One traced fight. A long one is cut short, but keeps its ending."""
    trace = trace[[name for name in ("round", "second", "text") if name in trace]]
    if (left_out := len(trace) - 2 * EVENTS_AT_EACH_END) > 1:
        gap = pd.DataFrame([["…", f"({left_out:,} more events)"]], columns=trace.columns)
        trace = pd.concat([trace.head(EVENTS_AT_EACH_END), gap, trace.tail(EVENTS_AT_EACH_END)])
    table(trace.rename(columns={"text": "what happens"}))


def _picture(png: bytes, scale: float = 1) -> None:
    """In few colours, so that a notebook stays small enough to read on a code host."""
    image, small = Image.open(io.BytesIO(png)), io.BytesIO()
    image.convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(small, "png")
    size = {"image/png": {"width": round(scale * image.width)}}
    display({"image/png": base64.b64encode(small.getvalue()).decode()}, metadata=size, raw=True)


def chart(title: str, ax: Axes, result: pd.DataFrame | None = None) -> None:
    """A plot under its title. With the plotted result, the title says how that was worked out."""
    figure, png = ax.figure, io.BytesIO()
    try:
        figure.savefig(png, format="png", dpi=100, bbox_inches="tight", facecolor="white")
    finally:
        plt.close(figure)
    heading(title if result is None else f"{title}. {_method(result)}.")
    _picture(png.getvalue())


def show(views: Iterable[Any]) -> None:
    """Some of a study's views, each under its finding."""
    for view in views:
        heading(f"{view.title}. {view.finding}.")
        if png := view.png():
            say(f"{view.caption} {view.method}.")
            _picture(png, scale=0.75)


def side_by_side(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    """Two results as one, told apart by the column `variant`."""
    both = pd.concat([before, after], ignore_index=True).drop(columns="variant", errors="ignore")
    both.insert(0, "variant", ["as written"] * len(before) + ["changed"] * len(after))
    return both
