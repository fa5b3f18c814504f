"""The views, as a report's blocks."""

from collections.abc import Callable, Iterator
from typing import Any

from sim.engine.questions import Question
from sim.report.parts import Exhibit, PageBlock, Text
from sim.views import VIEWS
from sim.views.showing import show
from sim.views.suited import Suited

DUELS, MOST_TRIALS = 100_000, 10_000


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
        if question.system != system or not wanted(question) or not view.suits(suited):
            continue
        how = sampling | {"trials": DUELS} if question.name == "fight" else bounded(sampling)
        if not (it := show(view, suited, how)):
            continue
        if it.panels:
            yield Exhibit(
                it.title, it.finding, it.caption, it.method, it.panels, it.tables, it.dense
            )
        else:
            method = f" {it.method}." if it.method and question.sampled else ""
            yield Text(f"{it.finding}.{method}", f"{it.title}.", aside=it.frame.empty)
