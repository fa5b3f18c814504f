"""Is the design doing what its author meant? The first screen, and the sections behind it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from sim import plots
from sim.balance.audit import audit
from sim.balance.comparison import Comparison
from sim.balance.comparison.lines import cell_lines, goal_lines, scene_note
from sim.balance.goal_words import (
    bound_words,
    interval_words,
    state_words,
    value_words,
)
from sim.balance.goals import Verdict, measure_words
from sim.balance.tuner import Tuning, tune_without_clock, tuned_goals
from sim.core.errors import InputError
from sim.core.text import count, listing, quote
from sim.design.model import Design
from sim.engine.lists import spread
from sim.output.labels import compared_figure, injury_words
from sim.report.fix import fix_blocks, tuning_details
from sim.report.parts import Block, Bullets, Exhibit, Panel, Table, Text, shown, where

_MOST_EDITS, _MOST_CELLS = 100, 10
_MEASURED = ("Measures", "Wanted", "Is")


def sentence(design: Design, verdicts: Sequence[Verdict], tuning: Tuning | None) -> str:
    failing = [verdict for verdict in verdicts if not verdict.passed]
    fitting = " that fit this sheet" if design.left_out else ""
    goals = count(len(verdicts), "goal") + fitting
    if not verdicts:
        return (
            f"This design has no goals{fitting}, so there is no verdict on what it was meant to do."
        )
    if not failing:
        return f"The design does what you meant: it meets {len(verdicts)} of its {goals}."
    text = f"The design misses {len(failing)} of its {goals}"
    if tuning and tuning.steps:
        classified_only = _has_untuned(design, failing)
        edit = f"an edit of {count(tuning.steps, 'step')}"
        return (
            f"{text}, and {edit} meets {'the Classified ones' if classified_only else 'them all'}."
        )
    if tuning and tuning.status == "impossible":
        return f"{text}, and no allowed edit can meet them all."
    return f"{text}."


def _has_untuned(design: Design, verdicts: Sequence[Verdict]) -> bool:
    tuned = tuned_goals(design)
    return any(verdict.goal not in tuned for verdict in verdicts)


def fix_for(design: Design, verdicts: Sequence[Verdict]) -> Tuning | None:
    tuned = tuned_goals(design)
    if any(not verdict.passed and verdict.goal in tuned for verdict in verdicts):
        try:
            return tune_without_clock(replace(design, left_out=()))
        except InputError as error:  # the rest of the report doesn't need a fix
            return Tuning("undecided", notes=(f"No fix was looked for: {error}.",))
    return None


def opening(
    design: Design, verdicts: Sequence[Verdict], tuning: Tuning | None, changes: Comparison | None
) -> Iterator[Block]:
    if failing := [verdict for verdict in verdicts if not verdict.passed]:
        rows = [[v.goal.name, *_measured(v), v.cell] for v in failing]
        yield Table(["Failing goal", *_MEASURED, "Where"], rows)
    if close := [quote(verdict.goal.name) for verdict in verdicts if not verdict.certain]:
        yield Text(
            f"The dice can't tell which side of its bound {listing(close, 'or', 4)} is on.",
            lead="Too close to call.",
        )
    if not verdicts and not design.left_out:
        yield Text("Add [[goals]] to the design file, and this page will say whether they are met.")
    if tuning:
        yield from fix_blocks(tuning)
    if _has_untuned(design, failing):
        yield Text("For a fix of a HERO goal, list what may change as free, under [hero.tune].")
    if changes is not None:
        yield Text(_change_summary(changes), lead="What changed.")
    if design.left_out:
        yield Text(
            f"The design names {count(len(design.left_out), 'thing')} that this sheet lacks. "
            "The weapons, goals and rules that depend on them are left out of this report.",
            lead="Another sheet.",
            aside=True,
        )
    if design.note:
        yield Text(design.note, lead="Note.", aside=True)


def _measured(verdict: Verdict) -> list[str]:
    goal = verdict.goal
    return [measure_words(goal), bound_words(goal), value_words(verdict) + interval_words(verdict)]


def _change_summary(changes: Comparison) -> str:
    if changes.edits.empty:
        return "Nothing: the two designs are the same."
    flips = [
        f"{quote(row['goal'])} now {'passes' if row['passed_new'] else 'fails'}"
        for row in changes.goals[changes.goals["flipped"]].to_dict("records")
    ]
    edits = list(changes.edits["edit"])
    if len(edits) > 5:
        edits[5:] = [f"and {len(edits) - 5} more"]
    return f"{'; '.join(edits)}. {listing(flips, most=4) or 'No goal flipped'}."


def goal_blocks(verdicts: Sequence[Verdict], tuning: Tuning | None) -> Iterator[Block]:
    after = {c.name: c.after for c in tuning.goals if c.after and tuning.edits} if tuning else {}
    method = "Each goal is judged exactly."
    if any(verdict.goal.question.sampled for verdict in verdicts):
        method = (
            "Goals on duels and scenes are sampled, with a 99.9% interval in brackets; any other "
            "is judged exactly."
        )
    yield Text(f"{method} A goal's value is that of its worst cell, or an average.")
    rows = []
    for verdict in verdicts:
        goal = verdict.goal
        fixed = [value_words(after.get(goal.name, verdict))] if after else []
        state = state_words(verdict).replace("fails", "FAILS")
        rows.append([goal.name, state, *_measured(verdict), *fixed, verdict.cell])
    fixed = ["After the fix"] if after else []
    yield Table(["Goal", "Verdict", *_MEASURED, *fixed, "Where"], rows)
    if tuning:
        yield from tuning_details(tuning)


def change_blocks(changes: Comparison) -> Iterator[Block]:
    if changes.edits.empty:
        yield Text("The two designs are the same.")
        return
    heading = count(len(changes.edits), "edit")
    if len(changes.edits) > _MOST_EDITS:
        heading += f", of which the first {_MOST_EDITS}"
    yield Bullets(list(changes.edits["edit"][:_MOST_EDITS]), heading)
    for heading, *items in (goal_lines(changes), cell_lines(changes, _MOST_CELLS)):
        yield Bullets([item.strip() for item in items], heading) if items else Text(heading)
    if note := scene_note(changes):
        yield Text(note.replace("`", ""))
    if not changes.grid.empty:
        yield _before_and_after(changes)


def _before_and_after(changes: Comparison) -> Exhibit:
    grid = changes.grid
    figure = compared_figure(grid)
    before, after, injury = f"{figure}_old", f"{figure}_new", injury_words(figure)
    shift = (grid[after] - grid[before]).abs().round(12)
    most = grid.iloc[[int(shift.argmax())]]
    cell = most.iloc[0]
    old, new = shown(most, before), shown(most, after)
    title = (
        f"The tables moved most at {cell['table']} DF {cell['df']}, Toughness {cell['toughness']}: "
        f"{injury} went from {old} to {new}"
    )
    tables = list(dict.fromkeys([cell["table"], *grid["table"]]))[:6]
    toughness = {cell["toughness"], *spread(grid["toughness"].unique(), 12)}
    grid = grid[grid["table"].isin(tables) & grid["toughness"].isin(toughness)]
    return Exhibit(
        "Before and after",
        title if shift.any() else f"No table's chance of {injury} moved, at any given DF",
        f"The chance of {injury}, in percent, by DF and Toughness: old → new where it moved.",
        "Exact",
        [
            Panel(table, partial(plots.before_and_after, where(grid, table=table)), 4)
            for table in grid["table"].unique()
        ],
        [Table.of(grid, "table", "df", "toughness", before, after)],
    )


def audit_blocks(design: Design) -> Iterator[Block]:
    findings = audit(design)
    total = findings.attrs["findings"]
    found = "Things worth a look, whatever the goals say." if total else "The audit found nothing."
    if total > len(findings):
        rest = f"These are the top {len(findings)}. For all {total}:"
        yield Text(f"{found} {rest}", command="hitlab audit --all")
    else:
        yield Text(found)
    if total:
        yield Bullets(list(findings["finding"]), numbered=True)
