"""What a report is made of, before it is HTML or Markdown."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from sim.engine.questions import Question
from sim.views import VIEWS
from sim.views.parts import Table
from sim.views.showing import ShownView, show
from sim.views.suited import Suited

DUELS, MOST_TRIALS = 100_000, 10_000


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


class DegreeGrid(NamedTuple):
    table: str
    ratings: Sequence[int]  # by row
    cells: Sequence[Sequence[tuple[int, int]]]  # (degree, damage) by row and DF


@dataclass(frozen=True)
class PlayAid:
    """One printed page of degrees by location and DF, for use at the table."""

    kind: ClassVar[str] = "play_aid"
    finding: str
    caption: str
    toughness: int
    top: int  # the worst degree
    dfs: Sequence[int]
    places: Sequence[tuple[str, str]]  # each row's rolls and location
    grids: Sequence[DegreeGrid]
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
        high += 22 * max(0, len(self.caption) // 90 - 1)  # longer directions take more lines
        return 700 / wide, 950 / high

    @property
    def zoom(self) -> float:
        return round(min(1, *self.scales), 2)

    @property
    def title(self) -> str:
        return f"Printable grid {self.number}" if self.number > 1 else "Printable grid"


PageBlock = Text | Bullets | Table | ShownView | PlayAid


@dataclass(frozen=True)
class ReportSection:
    title: str
    blocks: Sequence[PageBlock]


def bounded(sampling: dict[str, Any]) -> dict[str, Any]:
    """Every scene in a report is played as often, so one fight has one figure throughout."""
    # Threads only get in each other's way on so few trials.
    return sampling | {"trials": min(sampling["trials"], MOST_TRIALS), "workers": 1}


def exhibits(
    suited: Suited, system: str, sampling: dict[str, Any], wanted: Callable[[Question], bool]
) -> Iterator[PageBlock]:
    """One for each view of these questions of a game."""
    for view in VIEWS:
        question = view.question
        if view.search or question.system != system:
            continue
        if not wanted(question) or not view.suits(suited):
            continue
        how = sampling | {"trials": DUELS} if question.name == "fight" else bounded(sampling)
        if not (it := show(view, suited, how)):
            continue
        if it.panels:
            yield it
        else:
            method = f" {it.method}." if it.method and question.sampled else ""
            yield Text(f"{it.finding}.{method}", f"{it.title}.", aside=it.frame.empty)
