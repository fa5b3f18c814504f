"""A drawing as the bytes of a PNG or an SVG, whatever other threads are drawing."""

# matplotlib's renderers have no annotations.
# mypy: allow-untyped-calls

import io
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import matplotlib
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.figure import Figure

from sim.core.listener import check_cancelled
from sim.output import palette
from sim.plots._canvas import Canvas
from sim.plots._layout import lay_out
from sim.plots._lettering import SvgRenderer
from sim.plots._text import NORMAL

_STYLE = {key: each for key, each in matplotlib.rcParamsDefault.items() if key != "backend"} | {
    "font.size": NORMAL,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],  # they are about as wide as each other
    "text.color": palette.INK,
    "axes.labelcolor": palette.INK,
    "xtick.color": palette.INK,
    "ytick.color": palette.INK,
    "axes.titley": 1,  # or every draw would measure the ticks, to clear them
    "axes.formatter.useoffset": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "hitlab",
}
_SVG_TEXT = {"font-family": "'DejaVu Sans', Verdana, sans-serif"}
_drawing = ContextVar("drawing", default=False)


class _Settings(matplotlib.RcParams):
    """matplotlib takes its style from one global, so `rc_context` would restyle every thread.

    This leaves the global's values alone, and answers from our style inside `picture` only.
    """

    def __getitem__(self, key: Any) -> Any:
        if _drawing.get() and key in _STYLE:
            return _STYLE[key]
        return super().__getitem__(key)


def picture(draw: Callable[[Figure], object], size: tuple[float, float], kind: str) -> bytes:
    """Its bytes depend on nothing but what is drawn.

    `size` is in inches. The picture is taller than that if its text would squeeze a plot.
    """
    check_cancelled()
    matplotlib.rcParams.__class__ = _Settings
    outside = _drawing.set(True)
    try:
        canvas = Canvas(size, kind)
        draw(canvas)
        return _png(canvas) if kind == "png" else _svg(canvas)
    finally:
        _drawing.reset(outside)


def _png(canvas: Canvas) -> bytes:
    lay_out(canvas, RendererAgg(1, 1, canvas.dpi))
    data = io.BytesIO()
    canvas.savefig(data, format="png", metadata={"Software": None})
    return data.getvalue()


def _svg(canvas: Canvas) -> bytes:
    unsigned = dict.fromkeys(("Date", "Creator", "Format", "Type"))
    lay_out(canvas, SvgRenderer(1, 1, io.StringIO(), metadata=unsigned))
    text, (width, height) = io.StringIO(), canvas.get_size_inches()
    renderer = SvgRenderer(width * 72, height * 72, text, metadata=unsigned)
    renderer.writer.start("g", attrib=_SVG_TEXT)
    canvas.draw(MixedModeRenderer(canvas, width, height, 72, renderer))  # type: ignore[arg-type]
    renderer.writer.end("g")
    renderer.finalize()
    return text.getvalue().encode()
