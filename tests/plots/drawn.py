"""Where a PNG's text really lands, taken from matplotlib's renderer and not from our measures."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D


@dataclass
class Line:
    text: str
    size: float
    outline: Path  # in pixels


def watch_text(monkeypatch):
    """A list that gets each line of text as it is drawn."""
    lines = []

    def draw_text(renderer, gc, x, y, text, font, angle, ismath=False, mtext=None):
        width, _, _ = renderer.get_text_width_height_descent(text, font, ismath)
        em = renderer.points_to_pixels(font.get_size_in_points())
        place = Affine2D().scale(width, 0.8 * em).rotate_deg(angle)
        outline = Path.unit_rectangle().transformed(place.translate(x, renderer.height - y))
        lines.append(Line(text, font.get_size_in_points(), outline))

    monkeypatch.setattr(RendererAgg, "draw_text", draw_text)
    return lines


def overlaps(lines):
    return [
        (one.text, two.text)
        for one, two in combinations(lines, 2)
        if one.outline.intersects_path(two.outline)
    ]


def cut_off(lines, figure):
    def inside(points):
        return np.all((points >= -1) & (points <= figure.bbox.size + 1))

    return [line.text for line in lines if not inside(line.outline.vertices)]
