"""One side of a picture's plot: its ticks, grid lines and labels. Lengths are in points.

matplotlib makes five artists for each tick and measures them at every pass, which is most of what
a plot costs. These are read from its locator and formatter, and look like its first tick.
"""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
from matplotlib.axis import Axis
from matplotlib.transforms import Bbox

from sim.plots._lettering import Words

Segment = tuple[tuple[float, float], tuple[float, float]]
GAP = 4.0


class Scale:
    def __init__(self, axis: Axis, side: str) -> None:
        self.side = side
        model, formatter = axis.majorTicks[0], axis.get_major_formatter()
        self._tick_length = float(model.tick1line.get_markersize())
        self._has_grid = model.gridline.get_visible()
        self._title = Words.like(axis.label)
        values = axis.get_majorticklocs()
        texts = formatter.format_ticks(list(values))
        power = formatter.get_offset().removeprefix("1")  # as in 2.5e9
        scaled = axis.get_transform().transform
        start, end = scaled(axis.get_view_interval())
        shares = (scaled(np.asarray(values, float)) - start) / (end - start)
        look = Words.like(model.label1)
        if side != "bottom":
            look = replace(look, ha="right" if side == "left" else "left", va="center")
        elif look.angle:
            look = replace(look, ha="right", va="center")
        self._labels = [
            (float(share), replace(look, text=text + power))
            for share, text in zip(shares, texts, strict=True)
            if -1e-9 <= share <= 1 + 1e-9
        ]

    @property
    def depth(self) -> float:
        """How far it reaches from the plot."""
        return self._label_depth + (GAP + self._title.height if self._title.text else 0)

    @property
    def _label_depth(self) -> float:
        def depth(label: Words) -> float:
            if self.side != "bottom":
                return label.width
            angle = math.radians(label.angle)
            return label.width * math.sin(angle) + label.height * math.cos(angle)

        deepest = max((depth(label) for _, label in self._labels), default=0)
        return self._tick_length + GAP + deepest

    def overhangs(self, width: float) -> tuple[float, float]:
        """How far the labels below a plot of this width pass its left and its right."""
        left, right = 0.0, 0.0
        for share, label in self._labels:
            before = after = label.width / 2
            if label.angle:
                after = label.height / 2
                before = label.width * math.cos(math.radians(label.angle)) + after
            left, right = max(left, before - share * width), max(right, after - (1 - share) * width)
        return left, right

    def _point(self, plot: Bbox, share: float, out: float) -> tuple[float, float]:
        if self.side == "bottom":
            return plot.x0 + share * plot.width, plot.y0 - out
        return (
            plot.x0 - out if self.side == "left" else plot.x1 + out,
            plot.y0 + share * plot.height,
        )

    def ticks(self, plot: Bbox) -> list[Segment]:
        return self._segments(plot, self._tick_length) if self._tick_length else []

    def grid(self, plot: Bbox) -> list[Segment]:
        across = plot.height if self.side == "bottom" else plot.width
        return self._segments(plot, -across) if self._has_grid else []

    def _segments(self, plot: Bbox, length: float) -> list[Segment]:
        return [(self._point(plot, at, 0), self._point(plot, at, length)) for at, _ in self._labels]

    def words(self, plot: Bbox, panel: Bbox) -> list[Words]:
        placed = []
        for share, label in self._labels:
            x, y = self._point(plot, share, self._tick_length + GAP)
            placed.append(replace(label, x=x, y=y))
        x, y = self._point(plot, 0.5, self._label_depth + GAP)
        if self.side == "bottom":
            placed = _uncrowded(placed)
            x = min(x, panel.x1 - self._title.width / 2)
        va = "bottom" if self.side == "left" else "top"
        return [*placed, replace(self._title, x=x, y=y, ha="center", va=va)]


def _uncrowded(labels: list[Words]) -> list[Words]:
    """Every second label, or every third, if long numbers would run together."""
    for step in range(1, len(labels)):
        kept = labels[::step]
        pairs = pairwise(kept)
        if all(a.angle or abs(b.x - a.x) >= (a.width + b.width) / 2 + 1 for a, b in pairs):
            return kept
    return labels[:1]
