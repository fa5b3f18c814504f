"""Tuning a design, from the request to the result."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import product

from sim.balance.goals import Verdict, judge
from sim.balance.tuner.budget import Budget, Stopped, TooLarge
from sim.balance.tuner.conflict import narrow
from sim.balance.tuner.edits import edits_between
from sim.balance.tuner.found import Found
from sim.balance.tuner.goal_cells import GoalCells, in_programme, uneven_places
from sim.balance.tuner.loosen import loosened
from sim.balance.tuner.result import Closest, Edit, Fix, GoalChange, Loosening, Tuning
from sim.balance.tuner.search import AnyFixer, fixer_for
from sim.balance.tuner.search_space import VARY, Parameter, SearchSpace, steps_of
from sim.balance.tuner.side_effects import SideEffects, watched_cells
from sim.balance.tuner.taste import blemishes, broken_order_words
from sim.balance.tuner.unlock import unlocks
from sim.classified.section import KEEP, read_keep
from sim.classified.sites import Site
from sim.core import limits
from sim.core.errors import InputError, at
from sim.core.files import FilePath
from sim.core.listener import each_notice_once, notice, progress
from sim.core.text import Names, listing, printable, quote
from sim.core.values import decimal_number, is_percent
from sim.design.loading import as_design
from sim.design.model import Design, Goal
from sim.design.paths import Settings
from sim.design.saving import refuse_left_out
from sim.engine import lists
from sim.tables.die import Die

ALTERNATIVES = 2
NODES = 2_000
# Judging goals can't be cut short, so these keep it to a fraction of the usual time limit.
MOST_GOALS = 500
MOST_FIGURES = 2_000_000
MOST_HERO_CELLS = 10_000
MOST_WAYS = 100_000  # past this, the solver can't tell one way more from one less
_NO_ORDER = "No values that tuning may choose keep the order, whatever the goals."
_GAPS = "Ratings and DFs at which the damage formula has no value were left out of the search."


def tune(
    design: Design | None = None,
    *,
    vary: str | Iterable[str] = "ratings,df",
    time_limit: float | str = 30,
    variant: str | None = None,
    sheet: FilePath | None = None,
    set: Settings = None,
    keep: str | Iterable[str] | None = None,
) -> Tuning:
    """Find the fewest steps that meet every goal, or the goals that conflict.

    `vary` lists any of ratings, df and ranges. The design's `free` values are always varied, and
    HERO's goals count only if it has some for HERO. A step is a point of a rating, a DF or a free
    value, or a die face moved between two rows. `time_limit` is in seconds, for the whole call.
    `keep` lists the blemishes that a fix must not have: any of pairs, rank and distinct, or all,
    or none. It takes the place of the design's own `keep`.
    """
    with at("vary"):
        kinds = frozenset(lists.names(vary, Names("thing to vary", VARY)))
    with at("time_limit"):
        budget = Budget(seconds=_seconds(time_limit))
    with at("keep"):
        kept = None if keep is None else read_keep(keep)
    design = as_design(design, set, sheet, variant)
    refuse_left_out(design, "tuned")
    if "ranges" in kinds and design.classified:
        _refuse_ranges(design.classified.locations.die)
    with progress("Tuning", 1, timed=False):
        _mention_hero_goals(design)
        return _tune(_space(design, kinds, kept), budget)


def tune_without_clock(design: Design, nodes: int = NODES) -> Tuning:
    """Tune ratings and DFs under a limit on the solver's nodes, so every run gives one result."""
    refuse_left_out(design, "tuned")
    return _tune(_space(design, ("ratings", "df")), Budget(nodes=nodes))


def _space(design: Design, vary: Iterable[str], keep: Iterable[str] | None = None) -> SearchSpace:
    if keep is None:
        keep = design.classified.tune.keep if design.classified else ()
    return SearchSpace(design, frozenset(vary), frozenset(keep))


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


def tuned_goals(design: Design) -> list[Goal]:
    """HERO's are among them only if something of HERO's is free."""
    systems = {"classified", *(free.system for free in design.free)}
    return [goal for goal in design.goals if goal.system in systems]


def _mention_hero_goals(design: Design) -> None:
    tuned = {goal.name for goal in tuned_goals(design)}
    goals = [goal for goal in design.goals if goal.name not in tuned]
    how = "tuning leaves HERO goals out until [hero.tune] has a `free` value"
    slow = len(goals) > MOST_GOALS or any(goal.asks != "sweep" for goal in goals)
    if slow or sum(goal.grid(design).size for goal in goals) > MOST_HERO_CELLS:
        notice(f"{how}; `check` says whether they are met")
    elif failing := [quote(goal.name) for goal in goals if not judge(design, goal).passed]:
        notice(f"{how}, so these still fail: {listing(failing)}")


def _judged(design: Design, goal: Goal, budget: Budget) -> Verdict:
    with nullcontext() if in_programme(goal) else budget.on_the_clock():
        return judge(design, goal)


@each_notice_once()
def _tune(space: SearchSpace, budget: Budget) -> Tuning:
    design, goals = space.design, tuned_goals(space.design)
    if not goals:
        note = "The design has no Classified goals, so there is nothing to tune."
        return Tuning("optimal", 0, design=design, notes=(note,))
    try:
        _check_size(design, goals)
        _check_sites(space)
        _refuse_uneven_places(space, goals)
        before = [_judged(design, goal, budget) for goal in goals]
    except Stopped as stop:
        return Tuning("undecided", notes=(_unfinished(str(stop), "nothing was tried"),))
    orders = tuple(
        f"The design breaks its {printable(words)}, which a fix must mend too."
        for words in (broken_order_words(design.classified) if design.classified else ())
    )
    if not orders and all(verdict.passed for verdict in before):
        changes = _changes(before, before)
        return Tuning("optimal", 0, design=design, goals=changes, notes=_close_calls(before))
    # Before the search, so that a weapon with no value for its damage is told of as such.
    failing = [verdict.goal for verdict in before if not verdict.passed]
    effects = SideEffects(design, failing) if design.classified else None
    fixer = fixer_for(space, goals, budget)
    found, doubt = fixer.cheapest()
    if found:
        result = _fixed(fixer, effects, found, doubt)
    elif doubt:
        result = Tuning("undecided", notes=(_unfinished(doubt, "a fix may or may not exist"),))
    else:
        result = _impossible(fixer, before)
    changes = _changes(before, found.verdicts if found else [None] * len(before))
    gaps = (_GAPS,) if fixer.has_gaps else ()
    close = _close_calls(found.verdicts) if found else ()
    return replace(result, goals=changes, notes=orders + gaps + close + result.notes)


def _close_calls(verdicts: Sequence[Verdict]) -> tuple[str, ...]:
    names = [quote(verdict.goal.name) for verdict in verdicts if not verdict.certain]
    return (f"Met on these dice, but too close to call: {listing(names)}.",) if names else ()


def _check_size(design: Design, goals: Sequence[Goal]) -> None:
    if len(goals) > MOST_GOALS:
        raise TooLarge("goals", MOST_GOALS, "join or remove some [[goals]]")
    if not design.classified:
        return
    locations = design.classified.locations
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


def _check_sites(space: SearchSpace) -> None:
    """Both tuners take it that an edit moves no value of a site but its rating."""
    if not (part := space.design.classified):
        return
    rows, tables = range(len(part.locations.rows)), part.locations.tables
    trials = [part.locations.with_rating(rows, x, end) for x in tables for end in (0, limits.STAT)]
    if space.movable_rows:
        faces = [1 for _ in rows[1:]]
        most = part.locations.die.all_ways - len(faces)
        trials += map(part.locations.with_faces, ([most, *faces], [*faces, most]))
    for edited, table in product(map(part.with_locations, trials), tables):
        old, new = (Site.by_row(each, table).rated(0) for each in (part, edited))
        for name, was, now in zip(Site._fields, old, new, strict=True):
            if (was != now).any():
                raise Stopped(f"the tuner can't follow how {name} changes with the sheet")


def _refuse_uneven_places(space: SearchSpace, goals: Sequence[Goal]) -> None:
    if "ranges" not in space.vary or not space.design.classified:
        return
    cells = [GoalCells.of(space.design, goal) for goal in goals if in_programme(goal)]
    if uneven := uneven_places(space.part, cells):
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


def _edits(space: SearchSpace, found: Found) -> tuple[Edit, ...]:
    values = (
        Edit("value", free.name, None, space.free_now[free.path], space.free_now[free.path] + shift)
        for free in space.design.free
        if (shift := found.plan.get(Parameter("value", free.path)))
    )
    tuned = found.design.classified
    return (*(edits_between(space.part, tuned) if tuned else ()), *values)


def _fixed(fixer: AnyFixer, effects: SideEffects | None, best: Found, doubt: str) -> Tuning:
    def described(found: Found) -> Fix:
        edits = _edits(fixer.space, found)
        effect = effects.largest(found.design) if effects else None
        flaws = blemishes(fixer.space.design, found.design)
        return Fix(steps_of(found.plan), edits, effect, flaws, found.design)

    first, tidy, notes = described(best), None, []
    others: list[Found] = []
    if doubt:
        rest = "a tidy fix and alternatives" if first.blemishes else "alternatives"
        notes.append(_unfinished(doubt, f"a cheaper fix may exist, and so may {rest}"))
    else:
        if first.blemishes:
            tidy, note = _tidy(fixer)
            notes.append(note)
        others, note = _alternatives(fixer, best)
        notes.append(note)
    return Tuning(
        "feasible" if doubt else "optimal",
        first.steps,
        first.edits,
        tuple(map(described, others)),
        design=best.design,
        side_effect=first.side_effect,
        notes=tuple(filter(None, notes)),
        blemishes=first.blemishes,
        tidy=described(tidy) if tidy else None,
    )


def _tidy(fixer: AnyFixer) -> tuple[Found | None, str]:
    space = replace(fixer.space, keep=frozenset(KEEP))
    with fixer.budget.portion(2 / 3):
        found, doubt = fixer_for(space, fixer.goals, fixer.budget).cheapest()
    if doubt:
        return found, _unfinished(doubt, f"a {'cheaper ' if found else ''}tidy fix may exist")
    return found, "" if found else "There is no tidy fix: every fix has a blemish."


def _alternatives(fixer: AnyFixer, best: Found) -> tuple[list[Found], str]:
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


def _impossible(fixer: AnyFixer, before: Sequence[Verdict]) -> Tuning:
    # Failing goals go first: they are what the designer came about.
    ranked = sorted(zip(before, fixer.goals, strict=True), key=lambda pair: pair[0].passed)
    conflict, doubt = narrow(fixer, [goal for _, goal in ranked])
    names = tuple(goal.name for goal in fixer.goals if goal in conflict)
    if doubt:
        among = f"the conflict was narrowed no further than {listing(map(quote, names))}"
        so = f"{among}, and neither the closest edit nor a bound to loosen was looked for"
        return Tuning("impossible", notes=(_unfinished(doubt, so),))
    notes = [] if names else [_NO_ORDER]
    closest, note = _closest(fixer) if names else (None, "")
    notes.append(note)
    loosen: list[Loosening] = []
    if closest and len(closest.unmet) > 1 and not note:
        notes.append("No one bound can be loosened enough, since at least two goals must give way.")
    elif names:
        loosen, note = _loosenings(fixer, [goal for goal in fixer.goals if goal in conflict])
        notes.append(note)
    sentences, doubt = unlocks(fixer.space, conflict, fixer.goals, fixer.budget)
    if doubt:
        notes.append(_unfinished(doubt, "not every way to resolve the conflict was tried"))
    elif not sentences:
        notes.append("Nothing that was unlocked or widened resolved it, so loosen a goal.")
    return Tuning(
        "impossible",
        conflict=names,
        unlock=tuple(sentences),
        notes=tuple(filter(None, notes)),
        closest=closest,
        loosen=tuple(loosen),
    )


def _closest(fixer: AnyFixer) -> tuple[Closest | None, str]:
    with fixer.budget.portion(1 / 2):
        found, doubt = fixer.closest()
    if found is None:
        return None, doubt and _unfinished(doubt, "the closest edit was not found")
    closest = Closest(steps_of(found.plan), _edits(fixer.space, found), found.unmet, found.design)
    return closest, doubt and _unfinished(doubt, "a closer or cheaper edit may exist")


def _loosenings(fixer: AnyFixer, conflict: Sequence[Goal]) -> tuple[list[Loosening], str]:
    bounds = [
        (g, bound) for g in conflict for bound in ("min", "max") if getattr(g, bound) is not None
    ]
    loosen, doubts = [], []
    with fixer.budget.portion(2 / 3):
        for goal, bound in bounds:
            to, (found, doubt) = loosened(fixer, goal, bound)
            doubts.append(doubt)
            if found and to is not None:
                loosen.append(Loosening(goal.name, bound, to, steps_of(found.plan), goal))
    if doubt := next(filter(None, doubts), ""):
        so = "loosening another bound, or by less, may be enough, and may take fewer steps"
        return loosen, _unfinished(doubt, so if loosen else "no bound to loosen was found")
    return loosen, "" if loosen else "Loosening any one bound by itself is not enough."
