"""A report's parts as one HTML file, or as Markdown with its pictures beside it."""

import base64
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import quote as in_url

import jinja2
import numpy as np
from matplotlib.figure import Figure

from sim.core.listener import advance, progress
from sim.core.text import printable
from sim.design.saving import REPORT_MARK
from sim.output import palette
from sim.plots._pictures import picture
from sim.plots._style import ink_on, set_title
from sim.report.parts import Block, Exhibit, Panel, PlayAid, Section


@dataclass(frozen=True)
class Report:
    name: str
    verdict: str
    passed: bool | None  # None when there is nothing to judge
    opening: Sequence[Block]
    sections: Sequence[Section]

    def blocks(self) -> list[Block]:
        return [block for section in self.sections for block in section.blocks]

    def exhibits(self) -> list[Exhibit]:
        return [block for block in self.blocks() if isinstance(block, Exhibit)]


def _width(exhibit: Exhibit) -> float:
    """Of each panel, in inches: narrow enough that its text can still be read on a phone."""
    return 4.3 if exhibit.columns > 2 else 5.0


def _draw(panels: Sequence[Panel], columns: int, figure: Figure) -> None:
    rows = -(-len(panels) // columns)
    for place, panel in enumerate(panels, start=1):
        ax = figure.add_subplot(rows, columns, place)
        panel.draw(ax)
        set_title(ax, panel.title, 36)


def _each_exhibit(report: Report, draw: Callable[[Exhibit], list[bytes]]) -> dict[str, list[bytes]]:
    drawn = {}
    with progress("Drawing", len(report.exhibits())):
        for exhibit in report.exhibits():
            drawn[exhibit.name] = draw(exhibit)
            advance(1)
    return drawn


def _templates(escape: bool) -> jinja2.Environment:
    def plain(value: object) -> object:
        return printable(re.sub(r"\s+", " ", value)) if type(value) is str else value

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("sim.report"),
        autoescape=escape,
        finalize=plain if escape else None,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["md"] = lambda text: as_markdown(str(plain(text)).strip())
    templates.filters["base64"] = lambda data: base64.b64encode(data).decode()
    templates.tests["numeric"] = lambda text: bool(re.fullmatch(r"[-<>±\d.,%+]*|never", text))
    return templates


def as_markdown(text: str) -> str:
    """Text that Markdown will show just as it is."""
    text = re.sub(r"&(?=#?\w+;)", "&amp;", text).replace("<", "&lt;").replace(">", "&gt;")
    text = re.sub(r"[\\`*_\[\]|#$~]", r"\\\g<0>", text)
    return re.sub(r"^(\d+)?([-+=.)])(?= |[-=])", r"\1\\\2", text)


def _print_zoom(aid: PlayAid) -> float:
    """Shrinks the grid to one page of A4 or Letter. The sizes are CSS pixels, and generous."""
    longest = max(len(name) for _, name in aid.places)
    lines = sum(1 + max(len(rolls) // 12, len(name) // 20) for rolls, name in aid.places)
    digits = len(str(np.max(list(aid.grids.values()))))
    wide = 100 + min(220, 10 * max(8, longest)) + len(aid.dfs) * (37 + 7 * digits)
    high = 210 + 30 * aid.top + (80 + 25.5 * lines) * len(aid.grids)
    high += 22 * max(0, len(aid.shows) // 90 - 1)  # longer directions take more lines
    return round(min(1, 700 / wide, 950 / high), 2)


def _degree_colours(report: Report) -> list[tuple[str, str]]:
    """The background and the ink of each degree in the printable grids."""
    tops = [block.top for block in report.blocks() if isinstance(block, PlayAid)]
    return [(colour, ink_on(colour)) for colour in palette.degree_colours(tops[0])] if tops else []


def html(report: Report, path: Path) -> dict[Path, bytes]:
    def draw(exhibit: Exhibit) -> list[bytes]:
        width = _width(exhibit)
        return [picture(partial(_draw, [p], 1), (width, p.height), "svg") for p in exhibit.panels]

    template = _templates(escape=True).get_template("report.html")
    page = template.render(
        report=report,
        pictures=_each_exhibit(report, draw),
        palette=palette,
        degree_colours=_degree_colours(report),
        zoom=_print_zoom,
    )
    return {path: page.encode()}


def markdown(report: Report, path: Path) -> dict[Path, bytes]:
    def draw(exhibit: Exhibit) -> list[bytes]:
        panels, columns = exhibit.panels, exhibit.columns
        height = max(panel.height for panel in panels) * -(-len(panels) // columns)
        size = _width(exhibit) * columns, height
        return [picture(partial(_draw, panels, columns), size, "png")]

    drawn = _each_exhibit(report, draw)
    beside = {name: path.with_name(f"{path.stem}-{name}.png") for name in drawn}
    page = (
        _templates(escape=False)
        .get_template("report.md")
        .render(
            report=report,
            mark=REPORT_MARK,
            links={name: in_url(p.name) for name, p in beside.items()},
        )
    )
    page = re.sub(r"\n{3,}", "\n\n", page).rstrip() + "\n"
    return {path: page.encode(), **{beside[name]: data for name, [data] in drawn.items()}}
