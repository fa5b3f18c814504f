"""What each stat is worth, the best builds and the encounter tables, kept to about a page."""

from collections.abc import Iterator
from typing import Any

from sim.design.model import Design
from sim.plots._searches import marks_words
from sim.report.parts import PageBlock, Text, bounded
from sim.views import VIEWS
from sim.views.searches import counts_words
from sim.views.showing import show
from sim.views.suited import Suited


def search_blocks(design: Design, sampling: dict[str, Any]) -> Iterator[PageBlock]:
    return _blocks(Suited(design), sampling, ("worth", "budget", "encounters"))


def encounter_tables(design: Design, sampling: dict[str, Any]) -> Iterator[PageBlock]:
    """With every enemy."""
    return _blocks(Suited(design, whole=True), sampling, ("encounters",))


def _blocks(
    suited: Suited, sampling: dict[str, Any], wanted: tuple[str, ...]
) -> Iterator[PageBlock]:
    """Only worth has its picture."""
    for view in (view for view in VIEWS if view.search in wanted and view.suits(suited)):
        if not (it := show(view, suited, bounded(sampling))):
            continue
        if not it.panels:
            yield Text(f"{it.finding}.", f"{it.title}.", aside=it.frame.empty)
        elif view.search == "worth":
            yield it
        elif view.search == "budget":
            yield Text(f"{it.caption} {it.method}.", f"{it.title}. {it.finding}.")
        else:  # the table's headings say what each risk means
            words = counts_words(it.frame), marks_words(it.frame), view.cells(suited).note
            yield Text(" ".join([*words, f"{it.method}."]), f"{it.title}. {it.finding}.")
            yield from it.tables
