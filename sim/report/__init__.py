"""The balance report: everything, as one page."""

import re
import webbrowser
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from sim.balance.comparison import Comparison, compare, load_both
from sim.balance.goals import verdicts
from sim.balance.hero_in_play import without_idle
from sim.core import writes
from sim.core.files import FilePath, as_path
from sim.core.listener import notice, progress, step
from sim.core.values import is_on
from sim.design.loading import opened
from sim.design.model import BASE, Design, changed
from sim.design.paths import Settings, pairs
from sim.design.saving import check_destination
from sim.engine.sampling import TRIALS, Sampling
from sim.report import assumptions, rendering, verdict
from sim.report.cast import cast_blocks, cast_table
from sim.report.classified import ClassifiedSection
from sim.report.hero import HeroSection
from sim.report.parts import Block, Section
from sim.report.scenes import hero_scenes

__all__ = ["write_report"]

_DEFAULT = Path("reports", "balance.html")
_RENDERERS = {".html": rendering.html, ".htm": rendering.html, ".md": rendering.markdown}


def write_report(
    design: Design | None = None,
    output: FilePath | None = None,
    *,
    against: Design | FilePath | None = None,
    variant: str | None = None,
    sheet: FilePath | None = None,
    set: Settings = None,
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
    settings, exact, open = pairs(set), is_on("exact", exact), is_on("open", open)
    design, how = opened(design, sheet, settings), Sampling.read(trials, seed, workers, executor)
    sampling = {name: getattr(how, name) for name in ("trials", "seed", "workers", "executor")}
    if against is None:
        old, design = None, changed(design, {"set": settings}, variant)
    else:
        old, design = load_both(against, design, dict(settings), variant)
    if output is None:
        writes.make_folder(_DEFAULT.parent)
    path, designs = as_path(output or _DEFAULT, "output"), [design, old or design]
    check_destination(path, list(_RENDERERS), designs)
    for picture in _earlier_pictures(path):
        writes.check_writable(picture)
    report = _gather(design, compare(old, design) if old else None, sampling, exact)
    contents = _RENDERERS[path.suffix.lower()](report, path)
    for beside in contents:
        check_destination(beside, [beside.suffix.lower()], designs)
    writes.write_files(contents)
    if open and not webbrowser.open(path.resolve().as_uri()):
        notice(f"found no browser to show {path} in")
    return path


def _earlier_pictures(path: Path) -> list[Path]:
    """The pictures' names are known only after the work, but the page being replaced has them."""
    with suppress(OSError):
        links = re.findall(r"\]\(([\w.~%-]+\.png)\)", path.read_text("utf-8", "replace"))
        return [path.parent / n for n in map(unquote, links) if n.startswith(f"{path.stem}-")]
    return []


def _gather(
    design: Design, changes: Comparison | None, sampling: dict[str, Any], exact: bool
) -> rendering.Report:
    method = sampling | {"exact": exact}
    in_play = without_idle(design)  # the audit tells of the rest, once
    plan: dict[str, Callable[[], Iterable[Block]]] = {}
    if design.goals:
        plan["Goals"] = lambda: verdict.goal_blocks(judged, tuning)
    if changes is not None:
        plan["What changed"] = lambda: verdict.change_blocks(changes)
    if design.classified:
        plan["Classified"] = lambda: ClassifiedSection(design, method).blocks()
    if design.hero:
        plan["HERO"] = lambda: chain(
            HeroSection(in_play, method).blocks(),
            cast_table(design),
            cast_blocks(in_play, sampling),
            hero_scenes(in_play, sampling),
        )
    plan["Audit"] = lambda: verdict.audit_blocks(design)
    plan["Assumptions and method"] = lambda: chain(
        assumptions.assumptions(design), assumptions.method(in_play, sampling)
    )
    sections = []
    with progress("Working out the figures", len(plan) + 1, timed=False):
        with step():
            judged = verdicts(in_play)
            tuning = verdict.fix_for(design, judged)
        for title, blocks in plan.items():
            with step():
                sections.append(Section(title, list(blocks())))
    return rendering.Report(
        design.name if design.variant == BASE else f"{design.name}, variant {design.variant}",
        verdict.sentence(design, judged, tuning),
        all(each.passed for each in judged) if judged else None,
        list(verdict.opening(design, judged, tuning, changes)),
        sections,
    )
