"""Tuning a design, from the request to the result."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sim.balance.goals import Verdict, judge
from sim.balance.tuner.budget import Budget, Stopped, TooLarge
from sim.balance.tuner.conflict import narrow
from sim.balance.tuner.edits import edits_between
from sim.balance.tuner.fixes import Fixer, Found
from sim.balance.tuner.goal_cells import GoalCells, uneven_places
from sim.balance.tuner.result import Fix, GoalChange, Tuning
from sim.balance.tuner.search_space import VARY, SearchSpace, broken_orders, steps_of
from sim.balance.tuner.side_effects import SideEffects, watched_cells
from sim.balance.tuner.unlock import unlocks
from sim.core.errors import InputError, at
from sim.core.files import FilePath
from sim.core.listener import notice, progress
from sim.core.text import Names, listing, printable, quote
from sim.core.values import decimal_number, is_percent
from sim.design.loading import as_design
from sim.design.model import Design, Goal, classified_part
from sim.design.paths import Settings
from sim.design.saving import refuse_left_out
from sim.engine import lists
from sim.tables.die import Die

ALTERNATIVES = 2
NODES = 1_000
# Judging goals can't be cut short, so these keep it to a fraction of the usual time limit.
MOST_GOALS = 500
MOST_FIGURES = 2_000_000
MOST_HERO_CELLS = 10_000
MOST_WAYS = 100_000  # past this, the solver can't tell one way more from one less
_GAPS = "Ratings and DFs at which the damage formula has no value were left out of the search."


def tune(
    design: Design | None = None,
    *,
    vary: str | Iterable[str] = "ratings,df",
    time_limit: float | str = 30,
    variant: str | None = None,
    sheet: FilePath | None = None,
    set: Settings = None,
) -> Tuning:
    """Find the fewest steps that meet every Classified goal, or the goals that conflict.

    `vary` lists any of ratings, df and ranges. A step is a point of a rating or of a DF, or a
    die face moved between two rows. `time_limit` is in seconds, for the whole call.
    """
    with at("vary"):
        kinds = frozenset(lists.names(vary, Names("thing to vary", VARY)))
    with at("time_limit"):
        budget = Budget(seconds=_seconds(time_limit))
    design = as_design(design, set, sheet, variant)
    refuse_left_out(design, "tuned")
    if "ranges" in kinds and design.classified:
        _refuse_ranges(design.classified.locations.die)
    with progress("Tuning", 1, timed=False):
        _mention_hero_goals(design)
        return _tune(SearchSpace(design, kinds), budget)


def tune_without_clock(design: Design, nodes: int = NODES) -> Tuning:
    """Tune ratings and DFs under a limit on the solver's nodes, so every run gives one result."""
    refuse_left_out(design, "tuned")
    return _tune(SearchSpace(design, frozenset(("ratings", "df"))), Budget(nodes=nodes))


def _seconds(value: object) -> float:
    try:
        if not is_percent(value) and (seconds := float(decimal_number(value))) >= 0:
            return seconds
    except InputError:
        pass
    raise InputError(f"expected a number of seconds, such as 30, not {quote(value)}")


def _refuse_ranges(die: Die) -> None:
    if not die.single:
        reason = "its rolls skip numbers" if die.as_digits else "its rolls aren't equally likely"
        raise InputError(
            f"vary: ranges can't be tuned on {die.words}, since {reason} and the tuner only moves "
            "the faces of one die between rows; leave ranges out"
        )


def _mention_hero_goals(design: Design) -> None:
    goals = [goal for goal in design.goals if goal.system == "hero"]
    if len(goals) > MOST_GOALS or sum(g.grid(design).size for g in goals) > MOST_HERO_CELLS:
        notice("tuning leaves HERO goals out; `check` says whether they are met")
    elif failing := [quote(goal.name) for goal in goals if not judge(design, goal).passed]:
        notice(f"tuning leaves HERO goals out, so these still fail: {listing(failing)}")


def _tune(space: SearchSpace, budget: Budget) -> Tuning:
    design = space.design
    goals = [goal for goal in design.goals if goal.system == "classified"]
    if not goals:
        note = "The design has no Classified goals, so there is nothing to tune."
        return Tuning("optimal", 0, design=design, notes=(note,))
    try:
        _check_size(design, goals)
    except Stopped as stop:
        return Tuning("undecided", notes=(_unfinished(str(stop), "nothing was tried"),))
    cells = [GoalCells.of(design, goal) for goal in goals]
    _refuse_uneven_places(space, cells)
    before = [judge(design, goal) for goal in goals]
    orders = tuple(
        f"The design breaks its order {printable(' < '.join(names))}, which a fix must mend too."
        for names in broken_orders(space.part)
    )
    if not orders and all(verdict.passed for verdict in before):
        return Tuning("optimal", 0, design=design, goals=_changes(before, before))
    # Before the search, so that a weapon with no value for its damage is told of as such.
    effects = SideEffects(design, [verdict.goal for verdict in before if not verdict.passed])
    fixer = Fixer(space, cells, budget)
    found, doubt = fixer.cheapest()
    if found:
        result = _fixed(fixer, effects, found, doubt)
    elif doubt:
        result = Tuning("undecided", notes=(_unfinished(doubt, "a fix may or may not exist"),))
    else:
        result = _impossible(fixer, before)
    changes = _changes(before, found.verdicts if found else [None] * len(before))
    gaps = (_GAPS,) if fixer.has_gaps else ()
    return replace(result, goals=changes, notes=orders + gaps + result.notes)


def _check_size(design: Design, goals: Sequence[Goal]) -> None:
    if len(goals) > MOST_GOALS:
        raise TooLarge("goals", MOST_GOALS, "join or remove some [[goals]]")
    locations = classified_part(design).locations
    if locations.die.all_ways > MOST_WAYS:
        raise TooLarge("ways to roll", MOST_WAYS, "use a `die` of fewer or smaller dice")
    ratings = max(10, *(len(set(locations.ratings(name).tolist())) for name in locations.tables))
    try:
        cells = watched_cells(design).size + sum(goal.grid(design).size for goal in goals)
    except InputError:  # past the limit of any grid
        cells = MOST_FIGURES
    if cells * ratings > MOST_FIGURES:
        raise TooLarge(
            "cells",
            MOST_FIGURES // ratings,
            "narrow the goals' axes, or `toughness` under [classified]",
        )


def _refuse_uneven_places(space: SearchSpace, goals: Sequence[GoalCells]) -> None:
    if "ranges" in space.vary and (uneven := uneven_places(space.part, goals)):
        raise InputError(
            *(
                f"vary: ranges can't be tuned against the goal {quote(goal.name)}, since the rows "
                f"of {quote(place)} differ in {what}; leave ranges out, or have the goal "
                "name one row, which needs a name of its own"
                for place, (goal, what) in uneven.items()
            )
        )


def _changes(before: Sequence[Verdict], after: Sequence[Verdict | None]) -> tuple[GoalChange, ...]:
    return tuple(GoalChange(b.goal.name, b, a) for b, a in zip(before, after, strict=True))


def _unfinished(doubt: str, so: str) -> str:
    return f"{doubt[0].upper()}{doubt[1:]}, so {so}."


def _fixed(fixer: Fixer, effects: SideEffects, best: Found, doubt: str) -> Tuning:
    others: list[Found] = []
    if doubt:
        note = _unfinished(doubt, "a cheaper fix may exist, and so may alternatives")
    else:
        others, note = _alternatives(fixer, best)
    first, *alternatives = (
        Fix(
            steps_of(found.plan),
            edits_between(fixer.space.part, classified_part(found.design)),
            effects.largest(found.design),
        )
        for found in (best, *others)
    )
    return Tuning(
        "feasible" if doubt else "optimal",
        first.steps,
        first.edits,
        tuple(alternatives),
        design=best.design,
        side_effect=first.side_effect,
        notes=(note,) if note else (),
    )


def _alternatives(fixer: Fixer, best: Found) -> tuple[list[Found], str]:
    fixes = [best]
    while len(fixes) <= ALTERNATIVES:
        fixer.avoid(fixes[-1].plan)
        found, doubt = fixer.cheapest()
        if found is None:
            absent = (
                f"No {'second ' if fixes[1:] else ''}alternative exists that edits other things."
            )
            return fixes[1:], _unfinished(doubt, "more alternatives may exist") if doubt else absent
        fixes.append(found)
        if doubt:
            return fixes[1:], _unfinished(doubt, "cheaper alternatives may exist")
    return fixes[1:], ""


def _impossible(fixer: Fixer, before: Sequence[Verdict]) -> Tuning:
    # Failing goals go first: they are what the designer came about.
    ranked = sorted(zip(before, fixer.goals, strict=True), key=lambda pair: pair[0].passed)
    conflict, doubt = narrow(fixer, [cells for _, cells in ranked])
    names = tuple(cells.goal.name for cells in fixer.goals if cells in conflict)
    if doubt:
        among = f"the conflict was narrowed no further than {listing(map(quote, names))}"
        return Tuning("impossible", notes=(_unfinished(doubt, among),))
    notes = [] if names else ["No DFs that tuning may choose keep the order, whatever the goals."]
    sentences, doubt = unlocks(fixer.space, conflict, fixer.goals, fixer.budget)
    if doubt:
        notes.append(_unfinished(doubt, "not every way to resolve the conflict was tried"))
    elif not sentences:
        notes.append("Nothing that was unlocked or widened resolved it, so loosen a goal.")
    return Tuning("impossible", conflict=names, unlock=tuple(sentences), notes=tuple(notes))
