"""Places a picture's plots, once, from the measured size of their text. Lengths are in points."""

from collections.abc import Sequence
from dataclasses import replace

from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox

from sim.output import palette
from sim.plots._canvas import Canvas, panel_size, plot_height
from sim.plots._lettering import Lettering, Words
from sim.plots._scales import GAP, Scale, Segment
from sim.plots._style import ABOVE, EDGE
from sim.plots._text import TITLE

_COLOUR_BAR, _BEFORE_COLOUR_BAR = 8, 7


class _Panel:
    """One plot, with the margins that its text needs."""

    def __init__(self, canvas: Canvas, ax: Axes, renderer: RendererBase) -> None:
        self.canvas, self.ax, self.bar = canvas, ax, canvas.colour_bars.get(ax)
        place = ax.get_subplotspec()
        assert place is not None
        self.row, self.column = place.rowspan.start, place.colspan.start
        self.title = Words(ax.get_title("left") or ax.get_title(), va="top", size=TITLE, bold=True)
        legend = ax.get_legend()
        self.legend = legend if legend and legend.get_gid() == ABOVE else None
        pixels = self.legend.get_window_extent(renderer).size if self.legend else (0, 0)
        self.legend_width, legend_height = (each * 72 / canvas.dpi for each in pixels)
        self.top = EDGE + self.title.height + legend_height + GAP + 1

        # A locator chooses its ticks by the size of the plot, so that is roughly set first.
        width, height = panel_size(ax)[0], plot_height(ax)
        self._move(ax, Bbox.from_bounds(0, 0, width, height))
        self.scales = [Scale(ax.yaxis, "left")]
        self.left, self.right = EDGE + self.scales[0].depth, EDGE
        if self.bar:
            self._move(self.bar, Bbox.from_bounds(0, 0, _COLOUR_BAR, height))
            self.bar_scale = Scale(self.bar.yaxis, "right")
            self.right += _BEFORE_COLOUR_BAR + _COLOUR_BAR + self.bar_scale.depth
        width -= self.left + self.right
        self._move(ax, Bbox.from_bounds(0, 0, width, height))
        self.scales.append(below := Scale(ax.xaxis, "bottom"))
        self.bottom = EDGE + below.depth

        # Annotations and framed text are left for matplotlib to draw.
        self.texts = [it for it in ax.texts if type(it) is Text and not it.get_bbox_patch()]
        before, after = below.overhangs(width)
        for text in self.texts:
            if text.get_in_layout() and (words := self._placed(text)).ha == "left":
                after = max(after, words.x + words.width - width)
        self.left, self.right = max(self.left, EDGE + before), max(self.right, EDGE + after)

    def _move(self, ax: Axes, box: Bbox) -> None:
        width, height = self.canvas.get_size_inches() * 72
        ax.set_position((box.x0 / width, box.y0 / height, box.width / width, box.height / height))

    def _placed(self, text: Text) -> Words:
        x, y = text.get_transform().transform(text.get_position()) * 72 / self.canvas.dpi
        return replace(Words.like(text), x=x, y=y)

    def place(self, plot: Bbox, panel: Bbox) -> tuple[list[Words], list[Segment], list[Segment]]:
        """Its text, its rules and its grid lines, which its Axes then no longer draw."""
        ax = self.ax
        self._move(ax, plot)
        # The title and the legend start with the plot, unless they need the room over its labels.
        start = min(plot.x0, panel.x1 - max(self.title.width, self.legend_width))
        if self.legend:
            self.legend.set_bbox_to_anchor(((start - plot.x0) / plot.width, 1))
        words = [replace(self.title, x=start, y=panel.y1), *map(self._placed, self.texts)]
        edges = {"left": (plot.x0, plot.y1), "bottom": (plot.x1, plot.y0)}
        corner = plot.x0, plot.y0
        rules = [(corner, end) for side, end in edges.items() if ax.spines[side].get_visible()]
        scales = [(scale, plot) for scale in self.scales]
        if self.bar:
            bar = Bbox.from_bounds(plot.x1 + _BEFORE_COLOUR_BAR, plot.y0, _COLOUR_BAR, plot.height)
            self._move(self.bar, bar)
            self.bar.set_axis_off()
            scales.append((self.bar_scale, bar))
        grid = []
        for scale, box in scales:
            words += scale.words(box, panel)
            rules += scale.ticks(box)
            grid += scale.grid(box)
        for text in self.texts:
            text.remove()
        ax.set_title("", loc="left" if ax.get_title("left") else "center")
        ax.set_axis_off()
        return words, rules, grid


def _row_height(row: Sequence[_Panel], given: float) -> float:
    margins = max(it.top for it in row) + max(it.bottom for it in row)
    return max(given, margins + max(plot_height(it.ax) for it in row))


def lay_out(canvas: Canvas, renderer: RendererBase) -> None:
    """The plots of a row line up, and so do those of a column."""
    panels = [_Panel(canvas, ax, renderer) for ax in canvas.axes if ax.get_subplotspec()]
    rows = [[it for it in panels if it.row == row] for row in sorted({it.row for it in panels})]
    heading = Words.like(canvas.texts.pop()) if canvas.texts else Words("")
    above = heading.height + EDGE if heading.text else 0
    heights = [_row_height(row, panel_size(row[0].ax)[1] - above / len(rows)) for row in rows]
    width, height = canvas.get_figwidth() * 72, round(above + sum(heights))
    canvas.set_figheight(height / 72)

    words, rules, grid = [replace(heading, x=width / 2, y=height - EDGE)], [], []
    top = height - above
    for row, row_height in zip(rows, heights, strict=True):
        for panel in row:
            across = panel_size(panel.ax)[0]
            cell = Bbox.from_bounds(panel.column * across, top - row_height, across, row_height)
            column = [it for it in panels if it.column == panel.column]
            plot = Bbox.from_extents(
                cell.x0 + max(it.left for it in column),
                cell.y0 + max(it.bottom for it in row),
                cell.x1 - max(it.right for it in column),
                cell.y1 - max(it.top for it in row),
            )
            its_words, its_rules, its_grid = panel.place(plot, cell.padded(-EDGE))
            words += its_words
            rules += its_rules
            grid += its_grid
        top -= row_height

    points = Affine2D().scale(1 / 72) + canvas.dpi_scale_trans
    for lines, colour, layer in ((grid, palette.FAINT, -1), (rules, "#777777", 1)):
        canvas.add_artist(
            LineCollection(lines, colors=colour, linewidths=0.8, zorder=layer, transform=points)
        )
    canvas.add_artist(Lettering(words))
