"""The balance report: everything, as one page."""

import re
import webbrowser
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from sim.balance.comparison import compare, load_both
from sim.balance.goals import verdicts
from sim.balance.hero_in_play import without_idle
from sim.core import outputs, writes
from sim.core.errors import InputError
from sim.core.files import FilePath, as_path
from sim.core.listener import notice, progress, step
from sim.core.values import is_on
from sim.design.loading import opened
from sim.design.model import BASE, Design, changed, parts_of
from sim.design.paths import Pairs, Settings, find, pairs
from sim.design.saving import check_destination, refuse_hidden_names
from sim.engine import forks
from sim.engine.sampling import TRIALS, Sampling
from sim.report import assumptions, rendering, verdict
from sim.report.changes import change_blocks
from sim.report.classified import classified_blocks
from sim.report.commands import Commands, commands_for
from sim.report.handout import handout_sections
from sim.report.hero import hero_blocks
from sim.report.hidden import without_hidden
from sim.report.parts import PageBlock, ReportSection
from sim.report.rendering import right_to_left
from sim.report.roster import roster
from sim.report.searches import search_blocks
from sim.report.simpler import simpler_blocks
from sim.report.variants import variant_blocks

__all__ = ["write_report"]

_FOLDER = Path("reports")
# The sections that may name any effect.
_FINDINGS = ("Goals", "What changed", "Variants", "Simpler rules", "Audit")
_RENDERERS = {".html": rendering.html, ".htm": rendering.html, ".md": rendering.markdown}


def write_report(
    design: Design | FilePath | None = None,
    output: FilePath | None = None,
    *,
    against: Design | FilePath | None = None,
    variant: str | None = None,
    sheet: FilePath | None = None,
    set: Settings = None,
    trials: float | str = TRIALS,
    seed: int | str = 0,
    workers: int | str | None = None,
    executor: Executor | None = None,
    open: bool = False,
    handout: bool = False,
) -> Path:
    """Write the report, by default to `reports/balance.html`, and give its path.

    A `.md` name gives Markdown, with PNG figures beside it. `against` is an older design to
    compare with. With `handout`, it writes only what is needed in play, by default to
    `reports/handout.html`. Figures are exact wherever they can be. The same design and seed give
    the same bytes.
    """
    settings, open, handout = pairs(set), is_on("open", open), is_on("handout", handout)
    if handout and against is not None:
        raise InputError("against: a handout compares nothing; leave out one of the two")
    written, how = opened(design, sheet, settings), Sampling.read(trials, seed, workers, executor)
    sampling = {name: getattr(how, name) for name in ("trials", "seed", "workers", "executor")}
    if against is None:
        old, new = None, changed(written, {"set": settings}, variant)
    else:
        old, new = load_both(against, written, dict(settings), variant)
    for each in filter(None, (old, new)):
        refuse_hidden_names(each, "the page")
    if output is None:
        writes.make_folder(_FOLDER)
    default = _FOLDER / ("handout.html" if handout else "balance.html")
    path = as_path(output or default, "output")
    check_destination(path, list(_RENDERERS), [new, old or new], _earlier_pictures(path))
    if handout:
        sections = handout_sections(new, sampling)
        report = rendering.Report(_name(new), "handout", sections, right_to_left(new))
    else:
        settings = _in_design(new, settings)
        variants = variant_blocks(written, settings, sampling)
        report = _gather(new, old, variants, sampling, commands_for(new, design, sheet, settings))
    contents = _RENDERERS[path.suffix.lower()](report, path, how.workers)
    outputs.write_files(contents)
    if open and not webbrowser.open(path.resolve().as_uri()):
        notice(f"found no browser to show {path} in")
    return path


def _earlier_pictures(path: Path) -> list[Path]:
    """The pictures' names are known only after the work, but the page being replaced has them."""
    with suppress(OSError):
        page = path.read_text("utf-8", "replace") if path.is_file() else ""
        links = re.findall(r"\]\(([\w.~%-]+\.png)\)", page)
        return [path.parent / n for n in map(unquote, links) if n.startswith(f"{path.stem}-")]
    return []


def _in_design(design: Design, settings: Pairs) -> Pairs:
    """Without those that only the earlier design of a comparison has."""
    found = []
    for path, value in settings:
        with suppress(InputError):
            find(parts_of(design), path)
            found.append((path, value))
    return found


def _name(design: Design) -> str:
    return design.name if design.variant == BASE else f"{design.name}, variant {design.variant}"


def _gather(
    design: Design,
    old: Design | None,
    variants: Iterator[PageBlock],
    sampling: dict[str, Any],
    commands: Commands,
) -> rendering.Report:
    in_play = without_idle(design)  # the audit tells of the rest, once
    changes = compare(old, design) if old else None
    judged = verdicts(in_play)

    def on_goals() -> tuple[str, list[PageBlock], list[PageBlock]]:
        """The verdict, the first screen and the goals' section, which all need the tuner."""
        tuning = verdict.fix_for(design, judged)
        return (
            verdict.sentence(design, judged, tuning),
            list(verdict.opening(design, judged, tuning, changes, commands)),
            list(verdict.goal_blocks(design, judged, tuning, commands)) if design.goals else [],
        )

    # Each is a generator, so its work is done in the loop below.
    plan: dict[str, Iterable[PageBlock]] = {}
    if old and changes:
        plan["What changed"] = change_blocks(changes, old, design)
    plan["Weapons, armor and characters" if design.classified else "Characters"] = roster(design)
    if design.classified:
        plan["Classified"] = classified_blocks(design, sampling, commands)
    if design.hero:
        plan["HERO"] = hero_blocks(in_play, sampling)
    plan["Worth and encounters"] = search_blocks(in_play, sampling)
    if design.variants:
        plan["Variants"] = variants
    plan["Simpler rules"] = simpler = simpler_blocks(design, sampling, commands)
    plan["Audit"] = audit = verdict.audit_blocks(design, commands)
    plan["Assumptions and method"] = chain(
        assumptions.assumptions(design, commands), assumptions.method(in_play, sampling)
    )
    sections, workers = [], sampling["workers"]
    forking = forks.possible(workers)
    with (
        forks.beside(on_goals, workers) as tuned,
        forks.beside(lambda: list(audit), workers) as audited,
        forks.beside(lambda: list(simpler), workers) as simplified,
        progress("Working out the figures", len(plan) + 1, timed=False),
    ):
        with step():
            # A fork can be heard last: it only repeats the goals' notices, which a command drops.
            early = None if forking else tuned()
        beside = {"Audit": audited, "Simpler rules": simplified}
        for title, blocks in plan.items():
            with step():
                sections.append(
                    ReportSection(title, beside[title]() if title in beside else list(blocks))
                )
        sentence, opening, goals = early or tuned()
    designs = [design, old or design]
    sections = [
        replace(it, blocks=without_hidden(it.blocks, designs)) if it.title in _FINDINGS else it
        for it in (ReportSection("Goals", goals), *sections)
        if it.blocks
    ]
    return rendering.Report(
        _name(design),
        "balance report",
        sections,
        right_to_left(*designs),
        sentence,
        all(each.passed for each in judged) if judged else None,
        without_hidden(opening, designs),
    )
