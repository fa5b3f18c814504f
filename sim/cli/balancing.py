"""`check`, `audit`, `tune` and `compare`."""

from collections.abc import Iterable, Iterator
from typing import Annotated

import pandas as pd
import typer

import sim
from sim.balance.goals import Verdict, bound_words, checked, value_words, verdict_frame
from sim.cli import console, flags
from sim.cli.delivery import DATA, Delivery, Result
from sim.cli.flags import Format, flag
from sim.core import files
from sim.core.text import count
from sim.design.loading import as_path
from sim.design.saving import saved_names
from sim.engine.estimates import is_chance
from sim.output.terminal import wrapped


def _wrapped(lines: Iterable[str]) -> list[str]:
    return [part for line in lines for part in wrapped(line)]


def check(
    design: flags.Design = None,
    set: flags.Set = None,
    sheet: flags.Sheet = None,
    exact: flags.AlwaysExact = True,
    format: flags.Style = Format.table,
    output: flags.Output = None,
) -> None:
    """Which of my goals fail, and where? Exits with 1 if any does.

    Example: hitlab check -d design.toml --set min_df=0
    """
    loaded = flags.load(design, sheet, set)
    delivery = Delivery(format, output, loaded)
    verdicts = checked(loaded)
    chances = {"result": [is_chance(verdict.goal.metric) for verdict in verdicts]}
    delivery.send(Result(verdict_frame(verdicts), lambda: _goals(verdicts), chance_rows=chances))
    if not all(verdict.passed for verdict in verdicts):
        raise typer.Exit(1)


def _goals(verdicts: list[Verdict]) -> Iterator[str]:
    for verdict in verdicts:
        goal = verdict.goal
        yield from wrapped(goal.name, "pass  " if verdict.passed else "FAIL  ")
        detail = f"{goal.metric} is {value_words(verdict)}, wanted {bound_words(goal)}"
        yield from wrapped(detail if verdict.passed else f"{detail}: {verdict.cell}", " " * 8)
    if verdicts:
        yield ""
    yield f"{sum(verdict.passed for verdict in verdicts)} of {count(len(verdicts), 'goal')} met."


def audit(
    all: Annotated[bool, typer.Option("--all", help="Every finding, not the top ten.")] = False,
    design: flags.Design = None,
    set: flags.Set = None,
    sheet: flags.Sheet = None,
    exact: flags.AlwaysExact = True,
    format: flags.Style = Format.table,
    output: flags.DataOutput = None,
) -> None:
    """Find the design's flaws. It needs no goals.

    Example: hitlab audit --all
    """
    loaded = flags.load(design, sheet, set)
    delivery = Delivery(format, output, loaded, kinds=DATA)
    findings = sim.audit(loaded, all=all)
    delivery.send(Result(findings, lambda: _findings(findings)))


def _findings(findings: pd.DataFrame) -> Iterator[str]:
    for rank, finding in zip(findings["rank"], findings["finding"], strict=True):
        yield from wrapped(finding, f"{rank:2}. ")
        yield ""
    total = findings.attrs["findings"]
    rest = f", of which these are the top {len(findings)}; --all shows the rest"
    yield f"{count(total, 'finding')}{rest * (total > len(findings))}."


def tune(
    vary: Annotated[
        list[str] | None, flag("LIST", "Any of ratings, df, ranges. Default: ratings,df.")
    ] = None,
    time_limit: Annotated[str | None, flag("SECONDS", "Default: 30.")] = None,
    design: flags.Design = None,
    set: flags.Set = None,
    sheet: flags.Sheet = None,
    exact: flags.AlwaysExact = True,
    format: flags.Style = Format.table,
    output: Annotated[
        str | None, flag("DIR", "Write the tuned design and sheet here.", "-o", "--output")
    ] = None,
) -> None:
    """Find the smallest edit that meets every Classified goal. Exits with 1 if none is found.

    Example: hitlab tune --vary ratings,df -o tuned
    """
    loaded, keywords = flags.design_and_keywords(locals())
    del keywords["exact"]
    from sim.balance.tuner import sheet_change_lines, tuning_lines

    folder = None if output is None else as_path(output, "-o")
    if folder is not None:
        files.check_new(folder, saved_names(loaded))
    tuning = sim.tune(loaded, **keywords)
    lines = tuning_lines(tuning)
    if folder is not None and tuning.design is not None:
        console.say(f"wrote {sim.save(tuning.design, folder)}")
        lines += ["", *cells] if (cells := sheet_change_lines(tuning)) else []
    record = tuning.to_dict()
    edits = pd.DataFrame(record["edits"], columns=["kind", "name", "table", "old", "new"])
    Delivery(format, None).send(Result(edits, lambda: _wrapped(lines), record))
    if tuning.design is None:
        if format == Format.csv:  # an empty list of edits doesn't say why
            console.say(lines[0])
        raise typer.Exit(1)


def compare(
    old: Annotated[str, typer.Argument(help="The earlier design file.")],
    new: Annotated[str, typer.Argument(help="The later one.")],
    set: flags.Set = None,
    exact: flags.AlwaysExact = True,
    format: flags.Style = Format.table,
    output: flags.Output = None,
) -> None:
    """What moved between two designs?

    Example: hitlab compare design.toml tuned/design.toml
    """
    from sim.balance.comparison import comparison_lines, load_both

    designs = load_both(old, new, set)
    delivery = Delivery(format, output, *designs)
    changes = sim.compare(*designs)
    tabs = {name: getattr(changes, name) for name in ("edits", "goals", "cells", "grid")}
    delivery.send(
        Result(
            changes.cells,
            lambda: _wrapped(comparison_lines(changes)),
            changes.to_dict(),
            tabs,
            chance_rows={"cells": [True] * len(changes.cells)},
            plotted=changes.grid,
        )
    )
