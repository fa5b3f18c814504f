"""What a report is made of, before it is HTML or Markdown."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import pandas as pd
from matplotlib.axes import Axes

from sim.output.labels import FIGURES, method_words
from sim.output.rounding import readable, rounded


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


@dataclass(frozen=True)
class Panel:
    """One small plot. Panels sit side by side on a wide page, and stack on a phone."""

    title: str
    draw: Callable[[Axes], Any]
    height: float = 3.4  # inches


@dataclass(frozen=True)
class Exhibit:
    kind: ClassVar[str] = "exhibit"
    topic: str  # a few words of our own, for the contents
    title: str  # the finding
    shows: str  # what is drawn
    method: str
    panels: Sequence[Panel]
    tables: Sequence[Table]

    @property
    def columns(self) -> int:
        """Of panels. Four make a square, where a row of three would leave one over."""
        return 2 if len(self.panels) == 4 else min(len(self.panels), 3)

    @property
    def name(self) -> str:
        """For its anchor and its file."""
        return _anchor(self.topic)


@dataclass(frozen=True)
class PlayAid:
    """Degrees by location and DF, for use at the table."""

    kind: ClassVar[str] = "play_aid"
    topic: str
    title: str
    shows: str
    dfs: Sequence[int]
    places: Sequence[tuple[str, str]]  # each row's rolls and location
    grids: Mapping[str, Sequence[Sequence[tuple[int, int]]]]  # (degree, damage) by table, row, DF
    bands: Table  # the damage that brings each degree, by Toughness

    @property
    def top(self) -> int:
        """The worst degree."""
        return len(self.bands.rows) - 1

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
    return words.lower().replace(" ", "-")


def method_under_title(frame: pd.DataFrame) -> str:
    """A title's claim is about the rules, so it is counted even where its figure is sampled."""
    words = method_words(frame)
    return words if words == "Exact" else f"{words}; the title is exact"


def shown(frame: pd.DataFrame, figure: str, **cell: object) -> str:
    """One cell's figure, just as its table shows it."""
    return str(rounded(where(frame, **cell), figure)[0])


def where(frame: pd.DataFrame, **cell: object) -> pd.DataFrame:
    for axis, value in cell.items():
        frame = frame[frame[axis] == value]
    return frame
