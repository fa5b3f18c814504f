"""Tuning a design, from the request to the result."""

import math
from collections.abc import Iterable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import cache

from sim.balance.goals import Verdict, judge
from sim.balance.tuner.budget import Budget, Stopped, TooLarge, unfinished
from sim.balance.tuner.conflict import impossible
from sim.balance.tuner.edits import edits_of
from sim.balance.tuner.fixes import Fixer
from sim.balance.tuner.goal_cells import in_programme, range_faults
from sim.balance.tuner.offers import offers_for
from sim.balance.tuner.result import Closest, Fix, GoalChange, Offer, Tuning
from sim.balance.tuner.search import AnyFixer, Searcher, fixer_for
from sim.balance.tuner.search_space import VARY, Found, SearchSpace, steps_of
from sim.balance.tuner.side_effects import SideEffects, watched_cells
from sim.balance.tuner.taste import blemishes, broken_order_words
from sim.classified.section import KEEP, read_keep
from sim.core.errors import InputError, at
from sim.core.files import FilePath
from sim.core.listener import Listener, current_listener, each_notice_once, notice, progress
from sim.core.text import Names, listing, printable, quote
from sim.core.values import decimal_number, is_percent
from sim.design.free import with_free
from sim.design.loading import as_design
from sim.design.model import Design, Goal
from sim.design.paths import Settings
from sim.design.saving import refuse_left_out
from sim.engine import lists

ALTERNATIVES = 2
NODES = 2_000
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
    keep: str | Iterable[str] | None = None,
    free: Settings = None,
) -> Tuning:
    """Find the fewest steps that meet every goal, or the goals that conflict.

    `vary` lists any of ratings, df and ranges, or is "free" for none of those. The design's free
    values are always varied, and `free` adds to them, as in {"Agent.cool": "2-10"}. HERO's goals
    count only if some are HERO's. A step is a point of a rating, a DF or a free value, or a die
    face moved between two rows. `time_limit` is in seconds, for the whole call.
    `keep` lists the blemishes that a fix must not have: any of pairs, rank and distinct, or all,
    or none. It takes the place of the design's own `keep`.
    """
    with at("vary"):
        kinds = frozenset(lists.names(vary, Names("thing to vary", (*VARY, "free")))) - {"free"}
    with at("time_limit"):
        budget = Budget(seconds=_seconds(time_limit))
    with at("keep"):
        kept = None if keep is None else read_keep(keep)
    design = with_free(as_design(design, set, sheet, variant), free)
    refuse_left_out(design, "tuned")
    with progress("Tuning", 1, timed=False):
        return _with_hero_offers(_space(design, kinds, kept), budget)


def tune_until_cancelled(design: Design, vary: Iterable[str], seconds: float) -> Tuning:
    """A cancel ends the search as the time limit would, with the best that it has found."""
    refuse_left_out(design, "tuned")
    budget, outer = Budget(seconds), current_listener()
    budget.is_stopped = outer.is_cancelled
    return Listener(outer.notice).run(_with_hero_offers, _space(design, vary), budget)


@each_notice_once()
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


def tuned_goals(design: Design) -> list[Goal]:
    """HERO's are among them only if something of HERO's is free."""
    systems = {"classified", *(free.system for free in design.free)}
    return [goal for goal in design.goals if goal.system in systems]


@each_notice_once()
def _with_hero_offers(space: SearchSpace, budget: Budget) -> Tuning:
    """A HERO goal has no say while nothing of HERO's is free, so it gets offers instead."""
    design, tuned = space.design, {goal.name for goal in tuned_goals(space.design)}
    goals = [goal for goal in design.goals if goal.name not in tuned]
    how = "tuning leaves HERO goals out until one of HERO's values is free"
    verdicts = None
    if len(goals) <= MOST_GOALS and sum(x.grid(design).size for x in goals) <= MOST_HERO_CELLS:
        with suppress(Stopped), budget.portion(1 / 3 if tuned else 1):
            verdicts = [_judged(design, goal, budget) for goal in goals]
    failing = [verdict for verdict in verdicts or () if not verdict.passed]
    if verdicts is None:
        notice(f"{how}, so they may still fail")
    elif failing:
        notice(f"{how}, so these still fail: {listing(quote(it.goal.name) for it in failing)}")
    with budget.portion(1 / 3 if tuned else 1):
        offers, note = offers_for(design, verdicts or (), goals, budget)
    if failing and not offers and not note:
        note = "No one value of HERO's that could be freed brings a failing goal nearer."
    result = Tuning("optimal", 0, design=design) if failing and not tuned else _tune(space, budget)
    untuned = tuple(verdict.goal.name for verdict in failing)
    return replace(_offering(result, offers, note), untuned=untuned)


def _offering(result: Tuning, offers: Sequence[Offer], note: str) -> Tuning:
    notes = (*result.notes, note) if note else result.notes
    return replace(result, offers=(*result.offers, *offers), notes=notes)


def _judged(design: Design, goal: Goal, budget: Budget) -> Verdict:
    with nullcontext() if in_programme(goal) else budget.on_the_clock():
        return judge(design, goal)


def _tune(space: SearchSpace, budget: Budget) -> Tuning:
    design, goals = space.design, tuned_goals(space.design)
    if not goals:
        note = "The design has no Classified goals, so there is nothing to tune."
        return Tuning("optimal", 0, design=design, notes=(note,))
    try:
        _check_size(design, goals)
        _refuse_ranges(space, goals)
        before = [_judged(design, goal, budget) for goal in goals]
    except Stopped as stop:
        return Tuning("undecided", notes=(unfinished(str(stop), "nothing was tried"),))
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

    @cache
    def offers() -> tuple[list[Offer], str]:
        with budget.portion(2 / 3):
            return offers_for(design, before, [x for x in failing if not in_programme(x)], budget)

    if isinstance(fixer, Searcher):
        fixer.if_stuck = offers
    # A programme that runs out of time may have no edit at all to show, so a search gets the end.
    with budget.portion(9 / 10 if isinstance(fixer, Fixer) and budget.has_clock else 1):
        found, doubt = fixer.cheapest()
        is_late = budget.seconds_left() <= 0
    if doubt and is_late and isinstance(fixer, Fixer):
        fixer = Searcher(space, goals, budget, math.inf, fixer)
        found, doubt = fixer.better_than(found)
    if found:
        result = _fixed(fixer, effects, found, doubt)
    elif doubt:
        result = _offering(_undecided(fixer, doubt), *offers())
    else:
        result = impossible(fixer, before)
    changes = _changes(before, found.verdicts if found else [None] * len(before))
    gaps = (_GAPS,) if fixer.has_gaps else ()
    close = _close_calls(found.verdicts) if found else ()
    return replace(result, goals=changes, notes=orders + gaps + close + result.notes)


def _undecided(fixer: AnyFixer, doubt: str) -> Tuning:
    result = Tuning("undecided", notes=(unfinished(doubt, "a fix may or may not exist"),))
    if not (isinstance(fixer, Searcher) and (near := fixer.nearest) and near.plan):
        return result
    unmet = tuple(dict.fromkeys(verdict.goal.name for verdict in near.verdicts))
    closest = Closest(steps_of(near.plan), edits_of(fixer.space, near), unmet, near.design, False)
    return replace(result, closest=closest)


def _close_calls(verdicts: Sequence[Verdict]) -> tuple[str, ...]:
    names = [quote(verdict.goal.name) for verdict in verdicts if not verdict.certain]
    return (f"Met on these dice, but too close to call: {listing(names)}.",) if names else ()


def _check_size(design: Design, goals: Sequence[Goal]) -> None:
    if len(goals) > MOST_GOALS:
        raise TooLarge("goals", MOST_GOALS, "join or remove some goals")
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
            "narrow the goals' axes, or the Toughness that the design covers",
        )


def _refuse_ranges(space: SearchSpace, goals: Sequence[Goal]) -> None:
    varied = "ranges" in space.vary and space.design.classified
    if varied and (faults := range_faults(space.design, goals)):
        raise InputError(*(f"vary: {fault}" for fault in faults))


def _changes(before: Sequence[Verdict], after: Sequence[Verdict | None]) -> tuple[GoalChange, ...]:
    return tuple(GoalChange(b.goal.name, b, a) for b, a in zip(before, after, strict=True))


def _fixed(fixer: AnyFixer, effects: SideEffects | None, best: Found, doubt: str) -> Tuning:
    def described(found: Found) -> Fix:
        edits = edits_of(fixer.space, found)
        effect = effects.largest(found.design) if effects else None
        flaws = blemishes(fixer.space.design, found.design)
        return Fix(steps_of(found.plan), edits, effect, flaws, found.design)

    first, tidy, notes = described(best), None, []
    others: list[Found] = []
    if doubt:
        rest = "a tidy fix and alternatives" if first.blemishes else "alternatives"
        notes.append(unfinished(doubt, f"a cheaper fix may exist, and so may {rest}"))
        if isinstance(fixer, Searcher) and fixer.simple and fixer.simple.plan != best.plan:
            others = [fixer.simple]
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
        return found, unfinished(doubt, f"a {'cheaper ' if found else ''}tidy fix may exist")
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
            return fixes[1:], unfinished(doubt, "more alternatives may exist") if doubt else absent
        fixes.append(found)
        if doubt:
            return fixes[1:], unfinished(doubt, "cheaper alternatives may exist")
    return fixes[1:], ""
