"""A picture's text. matplotlib's own costs several times as much, and misjudges other scripts."""

# matplotlib's renderers have no annotations.
# mypy: allow-untyped-calls

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from matplotlib.artist import Artist
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_hex
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text

from sim.output import palette
from sim.plots._fonts import families_for, in_own_font
from sim.plots._text import LEADING, NORMAL, as_shown, height_of, width_of

_ASCENT = 0.94  # from the top of a line to its baseline, in ems
_ABOVE = {"top": 0, "center": 0.5, "center_baseline": 0.5, "bottom": 1, "baseline": 1}
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}


@dataclass(frozen=True)
class Words:
    """A label, placed in points from the bottom left. It is aligned first, and then turned."""

    text: str
    x: float = 0
    y: float = 0
    ha: str = "left"
    va: str = "center"
    size: float = NORMAL
    bold: bool = False
    angle: float = 0
    colour: str = palette.INK

    @classmethod
    def like(cls, text: Text) -> Self:
        return cls(
            text.get_text(),
            ha=text.get_horizontalalignment(),
            va=text.get_verticalalignment(),
            size=float(text.get_fontsize()),
            bold=text.get_fontweight() == "bold",
            angle=text.get_rotation(),
            colour=to_hex(text.get_color()),
        )

    @property
    def width(self) -> float:
        return width_of(self.text, self.size, self.bold)

    @property
    def height(self) -> float:
        return height_of(self.text, self.size)

    def lines(self) -> Iterator["Words"]:
        """Each on its baseline."""
        up = _ABOVE[self.va] * self.height - _ASCENT * self.size
        if self.va == "baseline":
            up += (_ASCENT - LEADING) * self.size
        angle = math.radians(self.angle)
        for line in self.text.split("\n") if self.text else ():
            x, y = self.x - up * math.sin(angle), self.y + up * math.cos(angle)
            yield replace(self, text=line, x=x, y=y, va="baseline")
            up -= LEADING * self.size


class SvgRenderer(RendererSVG):
    """Leaves text for the viewer to set, so every script shows."""

    def write(self, line: Words) -> None:
        x, y = f"{line.x:.2f}", f"{self.height - line.y:.2f}"
        attributes = {"x": x, "y": y, "font-size": f"{line.size:g}", "fill": line.colour}
        attributes["text-anchor"] = _ANCHORS[line.ha]
        if line.bold:
            attributes["font-weight"] = "bold"
        if line.angle:
            attributes["transform"] = f"rotate({-line.angle:g} {x} {y})"
        self.writer.element("text", as_shown(line.text), attrib=attributes)

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        size = prop.get_size_in_points()
        return width_of(s, size, prop.get_weight() == "bold"), size, size / 4


class Lettering(Artist):
    zorder = 10

    def __init__(self, words: Sequence[Words]) -> None:
        super().__init__()
        self._lines = [line for each in words for line in each.lines()]

    def draw(self, renderer: Any) -> None:
        if hasattr(renderer, "write"):
            for line in self._lines:
                renderer.write(line)
            return
        scale = renderer.points_to_pixels(1)
        text = Text(va="baseline", rotation_mode="anchor", figure=self.figure)
        families = families_for(line.text for line in self._lines)
        for line in self._lines:
            # matplotlib complains of any listed font that has no bold, so only its own is bold.
            bold = line.bold and all(in_own_font(letter, True) for letter in line.text)
            text.set(text=line.text, position=(line.x * scale, line.y * scale), ha=line.ha)
            text.set(size=line.size, weight="bold" if bold else "normal")
            text.set(family=families[:1] if bold else families)
            text.set(rotation=line.angle, color=line.colour)
            text.draw(renderer)
