"""How hard a fight is: a figure of a scene, with bounds."""

from collections.abc import Iterator
from typing import NamedTuple

from sim.core.text import Names
from sim.core.toml import Section
from sim.engine.estimates import bound_reader
from sim.engine.questions import Question


class Risk(NamedTuple):
    name: str
    metric: str
    min: float | None = None
    max: float | None = None


RISKS = (
    Risk("easy", "p_any_down_a", max=0.1),
    Risk("fair", "p_win_a", min=0.8),
    Risk("hard", "p_win_a", min=0.5),
)


def read_risks(section: Section, scene: Question) -> Iterator[Risk]:
    metrics = Names("metric", (figure.name for figure in scene.figures if not figure.needs))
    for name, entry in section.named_sections("risks", ("metric", "min", "max")):
        metric = entry.need("metric", metrics.find, "", 'a figure of `scene`, such as "p_win_a"')
        least, most = (entry.get(end, bound_reader(metric), None) for end in ("min", "max"))
        if entry.is_table and not {"min", "max"} & set(entry.raw):
            entry.faults.add("has no bound; give min, max or both", at=entry.path)
        if least is not None and most is not None and least > most:
            entry.fault("min", "is above max, so nothing could meet it")
        yield Risk(name, metric, least, most)
