"""A drawing as the bytes of a PNG or an SVG, whatever other threads are drawing."""

import io
import warnings
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from sim.core.listener import check_cancelled, notice
from sim.output import palette

_OTHER_SCRIPTS = ("Noto Sans CJK JP", "Microsoft YaHei", "Hiragino Sans", "Arial Unicode MS")
_drawing = ContextVar("drawing", default=False)


@cache
def _style() -> dict[str, Any]:
    installed = set(font_manager.get_font_names())
    defaults = {key: each for key, each in matplotlib.rcParamsDefault.items() if key != "backend"}
    return defaults | {
        "font.size": 9.5,
        "font.family": ["sans-serif", *(name for name in _OTHER_SCRIPTS if name in installed)],
        "font.sans-serif": ["DejaVu Sans", "Verdana"],
        "text.color": palette.INK,
        "axes.edgecolor": "#777777",
        "svg.fonttype": "none",  # the viewer sets the text, so every script shows
        "svg.hashsalt": "hitlab",
    }


class _Settings(matplotlib.RcParams):
    """matplotlib takes its style from one global, so `rc_context` would restyle every thread.

    This leaves the global's values alone, and answers from our style inside `picture` only.
    """

    def __getitem__(self, key: Any) -> Any:
        if _drawing.get() and key in _style():
            return _style()[key]
        return super().__getitem__(key)


def picture(draw: Callable[[Figure], object], size: tuple[float, float], kind: str) -> bytes:
    """Its bytes depend on nothing but what is drawn."""
    check_cancelled()
    _style()
    matplotlib.rcParams.__class__ = _Settings
    # The notice below says this once. `catch_warnings` would not be safe with threads.
    warnings.filterwarnings("ignore", "Glyph .* missing", module=r"sim\.")
    outside = _drawing.set(True)
    try:
        figure = Figure(figsize=size, layout="constrained", dpi=130 if kind == "png" else 72)
        draw(figure)
        data = io.BytesIO()
        metadata = {"Date": None, "Creator": None} if kind == "svg" else {"Software": None}
        figure.savefig(data, format=kind, metadata=metadata)
        if kind == "png" and _lacks_letters(figure):
            notice(
                "no installed font has some of these names' letters; SVG and HTML will show them"
            )
    finally:
        _drawing.reset(outside)
    return data.getvalue()


def _lacks_letters(figure: Figure) -> bool:
    letters = {ord(each) for text in figure.findobj(Text) for each in text.get_text()} - {ord("\n")}
    for family in _style()["font.family"]:
        path = font_manager.findfont(font_manager.FontProperties(family=[family]))
        letters -= font_manager.get_font(path).get_charmap().keys()
    return bool(letters)
