"""What a report is made of, before it is HTML or Markdown."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sim.output.labels import FIGURES
from sim.output.rounding import readable, rounded
from sim.plots._bars import bars_height

_TALLEST = 10  # inches: a taller panel would have to shrink to be printed


@dataclass(frozen=True)
class Text:
    kind: ClassVar[str] = "text"
    text: str
    lead: str = ""  # a few words in bold before it
    aside: bool = False
    command: str = ""  # one of ours, to end with


@dataclass(frozen=True)
class Bullets:
    kind: ClassVar[str] = "bullets"
    items: Sequence[str]
    heading: str = ""
    numbered: bool = False


@dataclass(frozen=True)
class Table:
    kind: ClassVar[str] = "table"
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    heading: str = ""

    @classmethod
    def of(cls, frame: pd.DataFrame, *columns: str) -> "Table":
        texts = readable(frame, columns)
        headings = [heading[0].upper() + heading[1:] for heading in texts]
        return cls(headings, list(zip(*texts.values(), strict=True)))

    @classmethod
    def across(cls, frame: pd.DataFrame, lead: Sequence[str], axis: str, figure: str) -> "Table":
        """One figure, with a column for each value of an axis."""
        texts = readable(frame, [*lead, axis])
        *names, name = texts
        rows: dict[tuple[str, ...], dict[str, str]] = {}
        for *key, column, text in zip(*texts.values(), rounded(frame, figure), strict=True):
            rows.setdefault(tuple(key), {})[column] = text
        columns = list(dict.fromkeys(texts[name]))
        return cls(
            [*names, *(f"{name} {column}" if column.isdigit() else column for column in columns)],
            [[*key, *(row.get(column, "") for column in columns)] for key, row in rows.items()],
            FIGURES[figure].title,
        )

    @property
    def least_width(self) -> int:
        """In letters, with no word broken."""
        columns = zip(self.headings, *self.rows, strict=True)
        return sum(2 + max(map(len, " ".join(each).split()), default=0) for each in columns)

    def without_empty_columns(self) -> "Table":
        used = [at for at in range(len(self.headings)) if any(row[at] for row in self.rows)]
        headings, *rows = ([row[at] for at in used] for row in (self.headings, *self.rows))
        return Table(headings, rows, self.heading)


@dataclass(frozen=True)
class Panel:
    """One small plot. Panels sit side by side on a wide page, and stack on a phone."""

    title: str
    draw: Callable[[Axes], Any]
    height: float = 3.4  # inches


def bar_panels(
    frames: dict[str, pd.DataFrame], plot: Callable[[pd.DataFrame, Axes], Any]
) -> Iterator[Panel]:
    """A panel for each title, or several if its bars won't fit a page. Like rows stay adjacent."""
    first = next(iter(frames.values()))
    size = -(-len(first) // int(-(-bars_height(first) // _TALLEST)))
    for start in range(0, len(first), size):
        for title, frame in frames.items():
            rows = frame.iloc[start : start + size]
            yield Panel(title, partial(plot, rows), bars_height(rows) + 0.25 * bool(title))


@dataclass(frozen=True)
class Exhibit:
    kind: ClassVar[str] = "exhibit"
    topic: str  # a few words of our own, for the contents
    title: str  # the finding
    shows: str  # what is drawn
    method: str
    panels: Sequence[Panel]
    tables: Sequence[Table]
    dense: bool = False  # its numbers may be small, so it is printed at full size

    @property
    def columns(self) -> int:
        """Of panels. Four make a square, where a row of three would leave one over."""
        return 2 if len(self.panels) == 4 else min(len(self.panels), 3)

    @property
    def name(self) -> str:
        """For its anchor and its file."""
        return _anchor(self.topic)


class Grid(NamedTuple):
    table: str
    ratings: Sequence[int]  # by row
    cells: Sequence[Sequence[tuple[int, int]]]  # (degree, damage) by row and DF


@dataclass(frozen=True)
class PlayAid:
    """One printed page of degrees by location and DF, for use at the table."""

    kind: ClassVar[str] = "play_aid"
    title: str
    shows: str
    toughness: int
    top: int  # the worst degree
    dfs: Sequence[int]
    places: Sequence[tuple[str, str]]  # each row's rolls and location
    grids: Sequence[Grid]
    bands: Sequence[Table] = ()  # the damage that brings each degree, by Toughness
    number: int = 1

    @property
    def scales(self) -> tuple[float, float]:
        """What would fit it across and down A4 or Letter. Sizes are CSS pixels, and generous."""
        longest = max(len(name) for _, name in self.places)
        lines = sum(1 + max(len(rolls) // 12, len(name) // 20) for rolls, name in self.places)
        digits = len(str(np.max([grid.cells for grid in self.grids])))
        wide = 155 + min(220, 10 * max(8, longest)) + len(self.dfs) * (37 + 7 * digits)
        grid = 70 + 20.5 * lines + 5 * len(self.places)
        high = 130 + (90 + 27 * self.top) * len(self.bands) + grid * len(self.grids)
        high += 22 * max(0, len(self.shows) // 90 - 1)  # longer directions take more lines
        return 700 / wide, 950 / high

    @property
    def zoom(self) -> float:
        return round(min(1, *self.scales), 2)

    @property
    def topic(self) -> str:
        return f"Printable grid {self.number}" if self.number > 1 else "Printable grid"

    @property
    def name(self) -> str:
        return _anchor(self.topic)


Block = Text | Bullets | Table | Exhibit | PlayAid


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]

    @property
    def name(self) -> str:
        return _anchor(self.title)


def _anchor(words: str) -> str:
    """As code hosts make one from a heading."""
    return re.sub(r"[^\w-]", "", words.lower().replace(" ", "-"))


def shown(frame: pd.DataFrame, figure: str, **cell: object) -> str:
    """One cell's figure, just as its table shows it."""
    return str(rounded(where(frame, **cell), figure)[0])


def where(frame: pd.DataFrame, **cell: object) -> pd.DataFrame:
    for axis, value in cell.items():
        frame = frame[frame[axis] == value]
    return frame
