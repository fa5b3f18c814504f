"""The figure that a picture is drawn on, and the room that any Axes has. Lengths are in points."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

_AROUND_PLOT = 85  # the usual height of a title, a line of legend and the labels below
_TALLEST = 7_500  # so that a column of four fits in the largest PNG


class Canvas(Figure):
    """Unlike a caller's figure, it grows as tall as its plots need."""

    def __init__(self, size: tuple[float, float], kind: str) -> None:
        super().__init__(figsize=size, dpi=130 if kind == "png" else 72)
        self.kind = kind
        self.plot_heights: dict[Axes, float] = {}
        self.colour_bars: dict[Axes, Axes] = {}


def panel_size(ax: Axes) -> tuple[float, float]:
    """The room for these Axes with all their labels."""
    figure, place = ax.figure, ax.get_subplotspec()
    width, height = (side * 72 / figure.dpi for side in figure.bbox.size)
    if place is None:
        return width * ax.get_position().width, height * ax.get_position().height
    while True:  # a grid may lie in a cell of another, as it does beside a colour bar
        grid = place.get_gridspec()
        widths, heights = np.array(grid.get_width_ratios()), np.array(grid.get_height_ratios())
        width *= float(widths[list(place.colspan)].sum() / widths.sum())
        height *= float(heights[list(place.rowspan)].sum() / heights.sum())
        if (outer := place.get_topmost_subplotspec()) is place:
            return width, height
        place = outer


def plot_height(ax: Axes, wanted: float = 0, below: float = 0) -> float:
    """The height that the plot itself will have, over labels that take `below` more than usual."""
    height = panel_size(ax)[1]
    if not isinstance(ax.figure, Canvas):
        return float(max(height - _AROUND_PLOT - below, height / 4))
    heights = ax.figure.plot_heights
    wanted = min(wanted, _TALLEST)
    heights[ax] = max(wanted, heights.get(ax, 0), height - _AROUND_PLOT - below, height / 3)
    return heights[ax]
