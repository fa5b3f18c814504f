"""The balance report: everything, as one page."""

import os
import webbrowser
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from itertools import chain
from pathlib import Path
from typing import Any

from sim.balance.comparison import Comparison, compare, load_both
from sim.balance.goals import verdicts
from sim.core import files
from sim.core.errors import notice
from sim.core.progress import progress
from sim.design.loading import SheetPath, as_design, as_path
from sim.design.model import Design
from sim.design.saving import check_destination
from sim.design.switches import Settings
from sim.engine.sampling import TRIALS, Sampling
from sim.report import assumptions, rendering, verdict
from sim.report.cast import cast_blocks
from sim.report.classified import ClassifiedSection
from sim.report.hero import HeroSection
from sim.report.parts import Block, Section

__all__ = ["write_report"]

_DEFAULT = Path("reports", "balance.html")
_RENDERERS = {".html": rendering.html, ".htm": rendering.html, ".md": rendering.markdown}


def write_report(
    design: Design | None = None,
    output: str | os.PathLike[str] | None = None,
    *,
    against: Design | str | os.PathLike[str] | None = None,
    sheet: SheetPath | None = None,
    set: Settings | None = None,
    exact: bool = False,
    trials: float | str = TRIALS,
    seed: int | str = 0,
    workers: int | str | None = None,
    executor: Executor | None = None,
    open: bool = False,
) -> Path:
    """Write the report, by default to `reports/balance.html`, and give its path.

    A `.md` name gives Markdown, with PNG figures beside it. `against` is an older design to
    compare with. The same design and seed give the same bytes.
    """
    design, sampling = as_design(design, set, sheet), Sampling.read(trials, seed, workers, executor)
    old = None if against is None else load_both(against, design, set)[0]
    if output is None:
        files.make_folder(_DEFAULT.parent)
    path, designs = as_path(output or _DEFAULT, "output"), [design, old or design]
    check_destination(path, list(_RENDERERS), designs)
    report = _gather(design, compare(old, design) if old else None, vars(sampling), exact)
    contents = _RENDERERS[path.suffix.lower()](report, path)
    for beside in contents:
        check_destination(beside, [beside.suffix.lower()], designs)
    files.write_files(contents)
    if open and not webbrowser.open(path.resolve().as_uri()):
        notice(f"found no browser to show {path} in")
    return path


def _gather(
    design: Design, changes: Comparison | None, sampling: dict[str, Any], exact: bool
) -> rendering.Report:
    method = sampling | {"exact": exact}
    plan: dict[str, Callable[[], Iterable[Block]]] = {}
    if design.goals:
        plan["Goals"] = lambda: verdict.goal_blocks(judged, tuning)
    if changes is not None:
        plan["What changed"] = lambda: verdict.change_blocks(changes)
    if design.classified:
        plan["Classified"] = lambda: ClassifiedSection(design, method).blocks()
    if design.hero:
        plan["HERO"] = lambda: chain(
            HeroSection(design, method).blocks(), cast_blocks(design, sampling)
        )
    plan["Audit"] = lambda: verdict.audit_blocks(design)
    plan["Assumptions and method"] = lambda: chain(
        assumptions.assumptions(design), assumptions.method(design, sampling)
    )
    sections = []
    with progress("Working out the figures", len(plan) + 1) as advance:
        judged = verdicts(design)
        tuning = verdict.fix_for(design, judged)
        for title, blocks in plan.items():
            advance(1)
            sections.append(Section(title, list(blocks())))
    return rendering.Report(
        design.name,
        verdict.sentence(design, judged, tuning),
        all(each.passed for each in judged) if judged else None,
        list(verdict.opening(design, judged, tuning, changes)),
        sections,
    )
