"""Finding a design's flaws, with no need of goals."""

from collections.abc import Iterator

import pandas as pd

from sim.balance.audit.alike import alike_locations
from sim.balance.audit.assumed import classified_assumptions, hero_assumptions
from sim.balance.audit.cliffs import cliffs
from sim.balance.audit.crossover import crossovers
from sim.balance.audit.dead_steps import dead_steps
from sim.balance.audit.effects import idle_effects
from sim.balance.audit.fights import fight_findings
from sim.balance.audit.findings import Finding, ranked
from sim.balance.audit.gear import idle_armor, same_weapons
from sim.balance.audit.inversions import inversions
from sim.balance.audit.scope import Scope
from sim.balance.audit.tables import spare_tables
from sim.balance.audit.weapons import beaten_weapons, harmless_weapons
from sim.balance.goals import Verdict, judge
from sim.balance.hero_in_play import note_idle, without_idle
from sim.classified.questions import SWEEP
from sim.core.files import FilePath
from sim.core.listener import check_cancelled, each_notice_once
from sim.core.values import is_on
from sim.design.games import GAMES
from sim.design.loading import as_design
from sim.design.model import Design, hero_part
from sim.design.paths import Settings

TOP = 10
_COLUMNS = {"rank": "int64", "system": "str", "kind": "str", "finding": "str", "size": "float64"}


@each_notice_once()
def audit(
    design: Design | None = None,
    *,
    all: bool = False,
    variant: str | None = None,
    sheet: FilePath | None = None,
    set: Settings = None,
) -> pd.DataFrame:
    """A design's flaws, ranked: a row each, with `rank`, `system`, `kind`, `finding` and `size`.

    The top ten, unless `all`. The frame's `attrs["findings"]` is how many there are in all.
    """
    shown = None if is_on("all", all) else TOP
    found = ranked_findings(as_design(design, set, sheet, variant))
    rows = [
        (rank, finding.system, finding.kind, finding.sentence, finding.size)
        for rank, finding in enumerate(found[:shown], start=1)
    ]
    frame = pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)
    frame.attrs["findings"] = len(found)
    return frame


@each_notice_once()
def ranked_findings(design: Design) -> list[Finding]:
    found = []
    for finding in _findings(design):
        check_cancelled()
        found.append(finding)
    return ranked(found)


def _findings(design: Design) -> Iterator[Finding]:
    if design.classified:
        scope = Scope(design.classified)
        SWEEP.grid(scope.part, scope.axes)  # refuses too large a design before the work, not after
        for family in (cliffs, dead_steps, inversions, alike_locations, same_weapons, idle_armor):
            yield from family(scope)
        for family in (idle_effects, harmless_weapons, beaten_weapons):
            yield from family(scope)
        yield from fight_findings(GAMES["classified"], scope.part)
        verdicts = _verdicts(design, "classified")
        yield from spare_tables(design, scope, verdicts)
        yield from classified_assumptions(design, scope, verdicts)
    if design.hero or any(goal.system == "hero" for goal in design.goals):
        note_idle(design)
        design = without_idle(design)
        yield from crossovers(design)
        yield from fight_findings(GAMES["hero"], hero_part(design))
        yield from hero_assumptions(design, _verdicts(design, "hero"))


def _verdicts(design: Design, system: str) -> list[Verdict]:
    return [judge(design, goal) for goal in design.goals if goal.system == system]
