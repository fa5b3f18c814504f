"""What the designer could unlock or widen to resolve a conflict. Each is tried by solving."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple, TypeVar

from sim.balance.tuner.budget import Budget, Stopped
from sim.balance.tuner.goal_cells import range_faults
from sim.balance.tuner.search import checked_fix, fixer_for
from sim.balance.tuner.search_space import VARY, Answer, Found, Parameter, SearchSpace, weapons_in
from sim.balance.tuner.taste import (
    blemishes,
    broken_location_orders,
    broken_order_words,
    broken_orders,
)
from sim.classified.section import KEEP
from sim.core import limits
from sim.core.text import listing, printable
from sim.design.model import Free, Goal, classified_part

Item = TypeVar("Item")

WIDER = 6  # points by which a range is widened at each end, to see whether that helps
# For each solve: one hard suggestion must not use up the time of the others.
_NODES, _SPARING_NODES = 200, 1


class _Trial(NamedTuple):
    space: SearchSpace
    sparing: bool = False  # the cheapest fix is wanted, to suggest no more than it needs


def unlocks(
    space: SearchSpace, conflict: Sequence[Goal], goals: Sequence[Goal], budget: Budget
) -> tuple[list[str], str]:
    """Sentences, those that let every goal be met first, and a doubt if some went untried."""
    whole: list[str] = []
    partial: list[str] = []
    doubts = []

    def helps(trial: _Trial) -> bool:
        budget.check()
        found, doubt = fixer_for(trial.space, conflict, budget, _NODES).any_fix(conflict)
        if not found:
            doubts.append(doubt)
            return False
        full = Answer(found)
        if len(conflict) < len(goals):
            full = checked_fix(fixer_for(trial.space, goals, budget, _NODES), goals)
        found = full.found or found
        if trial.sparing:
            fixer = fixer_for(
                trial.space, goals if full.found else conflict, budget, _SPARING_NODES
            )
            found = fixer.cheapest(checked=False).found or found
        action = listing(_liberties(space, found), most=40)
        action = printable(action[:1].upper() + action[1:])
        if full.found:
            whole.append(f"{action}: then every goal can be met.")
        else:
            others = "" if full.doubt else ", but another remains"
            partial.append(f"{action}: that resolves this conflict{others}.")
        return True

    try:
        for trials in _single_changes(space, conflict, goals):
            for trial in trials:
                if helps(trial):
                    break
        if not whole and not partial:
            helps(_Trial(_all_changes(space, goals), sparing=True))
    except Stopped as stop:
        doubts.append(str(stop))
    return list(dict.fromkeys(whole + partial)), next(filter(None, reversed(doubts)), "")


def looser_keep(
    space: SearchSpace, goals: Sequence[Goal], budget: Budget
) -> tuple[str, ...] | None:
    """As much of `keep` as still allows a fix, if it alone is in the way."""
    kinds = [kind for kind in KEEP if kind in space.keep]
    for kept in (x for size in reversed(range(len(kinds))) for x in combinations(kinds, size)):
        looser = replace(space, keep=frozenset(kept))
        if fixer_for(looser, goals, budget, _NODES).any_fix(goals).found:
            return kept
    return None


def _single_changes(
    space: SearchSpace, conflict: Sequence[Goal], goals: Sequence[Goal]
) -> Iterator[list[_Trial]]:
    """For each thing that could be loosened, ever bolder ways to loosen it."""
    for free in space.design.free:
        yield [_Trial(_wider_values(space, [free]), sparing=True)]
    if not space.design.classified:
        return
    part, tune, vary = space.part, space.part.tune, space.vary
    for names in tune.order if "df" in vary else broken_orders(part):
        yield [_Trial(_settings(space, order=_without(tune.order, names)))]
    for names in tune.location_order if "ratings" in vary else broken_location_orders(part):
        yield [_Trial(_settings(space, location_order=_without(tune.location_order, names)))]
    for kind in KEEP:
        if kind in space.keep:
            yield [_Trial(replace(space, keep=space.keep - {kind}))]
    if "df" in vary:
        involved = {name for goal in conflict for name in weapons_in(space.design, goal)}
        involved.update(*tune.order)
        for name in (weapon.name for weapon in part.weapons if weapon.name in involved):
            unlocked = _settings(space, lock_weapons=_without(tune.lock_weapons, name))
            widened = _Trial(_wider_dfs(unlocked, [name]), sparing=True)
            yield [_Trial(unlocked), widened] if name in tune.lock_weapons else [widened]
    if vary & {"ratings", "ranges"}:
        for name in tune.lock_locations:
            yield [_Trial(_settings(space, lock_locations=_without(tune.lock_locations, name)))]
    if "ratings" in vary:
        yield [_Trial(_settings(space, ratings=_wider(*tune.ratings)), sparing=True)]
        for names in tune.together:
            yield [_Trial(_settings(space, together=_without(tune.together, names)))]
    for kind in _variable(space, goals):
        if kind not in vary:
            yield [_Trial(replace(space, vary=vary | {kind}))]


def _all_changes(space: SearchSpace, goals: Sequence[Goal]) -> SearchSpace:
    space = _wider_values(space, space.design.free)
    if not (part := space.design.classified):
        return space
    rules = dict.fromkeys(
        ("lock_locations", "lock_weapons", "together", "order", "location_order"), ()
    )
    loose = _settings(space, ratings=_wider(*part.tune.ratings), **rules)
    loose = _wider_dfs(loose, [weapon.name for weapon in part.weapons])
    return replace(loose, vary=frozenset(_variable(space, goals)), keep=frozenset())


def _variable(space: SearchSpace, goals: Sequence[Goal]) -> tuple[str, ...]:
    return _without(VARY, "ranges") if range_faults(space.design, goals) else VARY


def _without(items: tuple[Item, ...], item: Item) -> tuple[Item, ...]:
    return tuple(each for each in items if each != item)


def _wider(*values: int) -> tuple[int, int]:
    """Stops at 1 unless the designer already uses 0, which would make a hit harmless."""
    return max(min(values) - WIDER, min(*values, 1)), min(max(values) + WIDER, limits.STAT)


def _edited(space: SearchSpace, **changes: Any) -> SearchSpace:
    part = replace(space.part, **changes)
    return replace(space, design=replace(space.design, classified=part))


def _settings(space: SearchSpace, **changes: Any) -> SearchSpace:
    return _edited(space, tune=replace(space.part.tune, **changes))


def _wider_dfs(space: SearchSpace, names: Sequence[str]) -> SearchSpace:
    weapons = tuple(
        replace(w, df_range=_wider(w.df, *w.df_range or ())) if w.name in names else w
        for w in space.part.weapons
    )
    return _edited(space, weapons=weapons)


def _wider_values(space: SearchSpace, some: Sequence[Free]) -> SearchSpace:
    def wider(free: Free) -> Free:
        ends = (*free.values, space.free_now[free.path])
        values = range(max(min(ends) - WIDER, 0), min(max(ends) + WIDER, limits.STAT) + 1)
        return replace(free, values=tuple(values), locked=False)

    free = tuple(wider(each) if each in some else each for each in space.design.free)
    return replace(space, design=replace(space.design, free=free))


def _liberties(space: SearchSpace, found: Found) -> Iterator[str]:
    """Each thing that must be loosened to allow this fix."""
    for free in space.design.free:
        shift = found.plan.get(Parameter("value", free.path), 0)
        if shift and free.locked:
            yield f"unlock the free value {free.name}"
        if shift and (value := space.free_now[free.path] + shift) not in free.values:
            span = f"{min(value, *free.values)}-{max(value, *free.values)}"
            yield f"widen the free value {free.name} to {span}"
    if not space.design.classified:
        return
    part, tune, tuned = space.part, space.part.tune, classified_part(found.design)
    varied = {parameter.kind for parameter in found.plan}
    if kinds := [kind for kind in VARY if kind in varied and kind not in space.vary]:
        yield f"vary {listing(kinds)} too"
    touched = {row for each in found.plan for row in each.rows}
    for name in tune.lock_locations:
        if touched.intersection(part.locations.rows_at(name)):
            yield f"unlock the {'location' if name in part.locations.names else 'group'} {name}"
    for weapon in part.weapons:
        if (df := tuned.weapon(weapon.name).df) == weapon.df:
            continue
        if weapon.name in tune.lock_weapons:
            yield f"unlock the weapon {weapon.name}"
        low, high = weapon.df_range or (weapon.df, weapon.df)
        if not low <= df <= high:
            span = f"{min(low, df)}-{max(high, df)}"
            had = weapon.df_range is not None
            yield f"{'widen' if had else 'set'} the df_range of {weapon.name} to {span}"
    before, after = part.locations, tuned.locations
    columns = [(before.ratings(name), after.ratings(name)) for name in before.tables]
    landed = [*tune.ratings, *(int(r) for old, new in columns for r in new[new != old])]
    if (min(landed), max(landed)) != tune.ratings:
        yield f"widen the allowed ratings to {min(landed)}-{max(landed)}"
    together = tune.together
    for names in tune.together:
        if any(len(set((new - old)[part.locations.rows_in(names)])) > 1 for old, new in columns):
            together = _without(together, names)
            yield f"drop the together rule [{', '.join(names)}]"
    for words in broken_order_words(replace(tuned, tune=tune)):
        yield f"drop the {words}"
    spoiled = {b.kind for b in blemishes(_settings(space, together=together).design, found.design)}
    if kinds := [kind for kind in KEEP if kind in spoiled & space.keep]:
        yield f"leave {listing(kinds)} out of keep"
