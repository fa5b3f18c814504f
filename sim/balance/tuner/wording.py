"""A tuning in plain text, with what to type in the designer's own sheets."""

from collections.abc import Iterable, Iterator

from sim.balance.goal_words import bound_words, interval_words, value_words
from sim.balance.goals import measure_words
from sim.balance.tuner.edits import is_in_design_file, source_of
from sim.balance.tuner.result import Closest, Edit, Fix, FormulaCell, GoalChange, Tuning
from sim.core.text import count, listing, printable, quote
from sim.design.model import parts_of
from sim.tables.cell_values import has_ranges
from sim.tables.current import formulas_beside
from sim.tables.sheet import Source

_MOST_NAMED = 40  # of one tab's formulas that only depend on a change
_OTHERS = {
    "depends": "Other formulas that depend on these cells",
    "may depend": "Formulas that couldn't be traced, and may depend on these cells",
}


def tuning_lines(tuning: Tuning, commands: bool = True) -> list[str]:
    """The status, then the fix and its alternatives, or the conflict and what to unlock."""
    sections = [[*headlines(tuning), *_indented(map(str, tuning.edits))]]
    if tuning.edits:
        sections[0] += _drawbacks(tuning)
    if tidy := tuning.tidy:
        heading = f"A tidy fix, with no blemish, takes {count(tidy.steps, 'step')}:"
        sections.append([heading, *_indented(map(str, tidy.edits)), *_drawbacks(tidy)])
        if commands:
            sections[-1].append("  With --keep all, tune -o DIR writes this one.")
    if tuning.conflict:
        sections.append([_conflict_heading(tuning), *_indented(map(printable, tuning.conflict))])
    if closest := tuning.closest:
        sections.append([closest_words(closest), *_indented(map(str, closest.edits))])
        if closest.edits and commands:
            sections[-1].append("  With --closest, tune -o DIR writes this edit.")
    if tuning.loosen:
        sections.append(["What you could loosen:", *_indented(map(str, tuning.loosen))])
    if tuning.unlock:
        sections.append(["What you could unlock:", *_indented(tuning.unlock)])
    if tuning.offers:
        sections.append(["What you could free:", *_indented(map(str, tuning.offers))])
    sections.append(list(tuning.notes))
    if tuning.goals:
        heading = "Goals, before → after:" if tuning.edits else "Goals:"
        lines = (line for goal in tuning.goals for line in _goal(goal, bool(tuning.edits)))
        sections.append([heading, *_indented(lines)])
    for number, fix in enumerate(tuning.alternatives, start=1):
        heading = f"Alternative {number}, in {count(fix.steps, 'step')}:"
        sections.append([heading, *_indented(map(str, fix.edits)), *_drawbacks(fix)])
    return [line for section in sections if section for line in ("", *section)][1:]


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def headlines(tuning: Tuning) -> list[str]:
    if not tuning.untuned:
        return _status(tuning)
    verb = "fail" if tuning.untuned[1:] else "fails"
    failing = f"{count(len(tuning.untuned), 'HERO goal')} still {verb}"
    return [f"{failing}, and none of HERO's values is free to change.", *_status(tuning)]


def _status(tuning: Tuning) -> list[str]:
    if tuning.steps == 0:
        hero = any(change.before.goal.system == "hero" for change in tuning.goals)
        met = f"Optimal: every {'' if hero else 'Classified '}goal is already met, in 0 steps."
        return [met] if tuning.goals else []
    steps = count(tuning.steps or 0, "step")
    words = {
        "optimal": f"Optimal: the cheapest fix takes {steps}.",
        "feasible": f"Feasible: this fix takes {steps}, and is not proved to be the cheapest.",
        "impossible": "Impossible: no edit that tuning may make meets every goal and rule.",
        "undecided": "Undecided: no fix was found, and none was ruled out.",
    }
    return [words[tuning.status]]


def _conflict_heading(tuning: Tuning) -> str:
    if len(tuning.conflict) == 1:
        return "This goal can't be met, even on its own:"
    return "These goals can't hold together, though they can with any one dropped:"


def closest_words(closest: Closest) -> str:
    if not closest.edits:
        return "No edit meets more goals than the design does now."
    unmet = listing(map(quote, closest.unmet), most=50)
    edit = "edit" if closest.searched_for else "of the edits that were tried"
    return f"The closest {edit} takes {count(closest.steps, 'step')}, and misses only {unmet}:"


def side_effect_words(fix: Fix | Tuning) -> str:
    """Side effects are looked for in one Classified hit, so a free value may well have others."""
    unknown = any(edit.kind == "value" for edit in fix.edits)
    return str(fix.side_effect or ("not measured" if unknown else "none"))


def _drawbacks(fix: Fix | Tuning) -> list[str]:
    blemishes = (f"Blemish ({blemish.kind}): {blemish}" for blemish in fix.blemishes)
    return _indented([f"Largest side effect: {side_effect_words(fix)}", *blemishes])


def _goal(change: GoalChange, edited: bool) -> list[str]:
    verdicts = [change.before, change.after] if change.after and edited else [change.before]
    values = " → ".join(
        value_words(v) + interval_words(v) + ("" if v.passed else " (fails)") for v in verdicts
    )
    goal = change.before.goal
    words = f"  {measure_words(goal)}: {values}; wanted {bound_words(goal)}"
    return [printable(change.name), printable(words)]


def sheet_change_lines(tuning: Tuning) -> list[str]:
    """What to type where, in the designer's own sheets. Empty if no cell of them changes."""
    parts = filter(None, parts_of(tuning.design).values() if tuning.design else ())
    lines = []
    for part, source in ((each, x) for each in parts for x in each.sources):
        if edits := [edit for edit in tuning.edits if source_of(edit) is source]:
            name = source.path.name if source.path else "the sheet"
            tab = f", tab {source.tab}" if source.tab else ""
            ranges = source is part.sheet.source and has_ranges(part.sheet)
            own = [*_typed(source, edits, ranges), *_calculated(source, edits)]
            if source is part.sheet.source and (dice := part.sheet.outdated_dice):
                own.append(
                    f"Delete {listing(map(quote, dice))}: those dice don't give the new chances, "
                    f"which need {part.locations.die.words}."
                )
            if not formulas_beside(part, source).complete:
                own.append("Some tabs are too large to search for formulas that use these cells.")
            lines += [f"Cells to change in {name}{tab}:", *(f"  {line.rstrip()}" for line in own)]
    if lines and (in_design := [str(x) for x in tuning.edits if is_in_design_file(x)]):
        lines.append(f"  And in the design file: {'; '.join(in_design)}")
    return list(map(printable, lines))


def _typed(source: Source, edits: list[Edit], as_ranges: bool) -> Iterator[str]:
    cells = [(cell, edit) for edit in edits for cell in edit.cells]
    width = max((len(cell.address) + len(cell.value) for cell, _ in cells), default=0) + 2
    for cell, edit in cells:
        yield f"{f'{cell.address}: {cell.value}':{width}}  {edit if cell is edit.cells[0] else ''}"
    if as_ranges and any("-" in cell.value for cell, _ in cells):
        yield "Type an apostrophe before a range, or a spreadsheet may make a date of it."
    changed = [cell.address for cell, _ in cells]
    changed += [x.address for edit in edits for x in edit.formulas if x.role == "changes"]
    if merged := [address for address in changed if address in source.merged]:
        yield (
            f"First unmerge {listing(merged, most=len(merged))}, and type the merged value into "
            "each cell that shared it."
        )


def _calculated(source: Source, edits: list[Edit]) -> Iterator[str]:
    found = [(cell, edit) for edit in edits for cell in edit.formulas]
    if needed := [(cell, edit) for cell, edit in found if cell.comes_to is not None]:
        yield "These are formulas. Check each, and if it is off, change it or the cells it uses:"
    for cell, edit in needed:
        verb = "must come to" if cell.role == "changes" else "must stay at"
        unnamed = not edit.cells and cell is edit.formulas[0]
        words = f"{_place(cell, source)} is the formula {cell.formula}, and {verb}"
        yield f"  {words} {cell.comes_to or 'empty'}  {edit if unnamed else ''}"
    for role, lead in _OTHERS.items():
        by_tab: dict[str | None, list[str]] = {}
        for cell in (cell for cell, _ in found if cell.role == role):
            by_tab.setdefault(cell.tab, []).append(cell.address)
        for tab, addresses in by_tab.items():
            where = "" if tab == source.tab else f", on tab {tab}"
            yield f"{lead}{where}: {listing(addresses, most=_MOST_NAMED)}."


def _place(cell: FormulaCell, source: Source) -> str:
    return cell.address if cell.tab == source.tab else f"{cell.address} on tab {cell.tab}"
