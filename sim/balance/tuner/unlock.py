"""What the designer could unlock or widen to resolve a conflict. Each is tried by solving."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from sim import limits
from sim.balance.tuner.budget import Budget, Stopped
from sim.balance.tuner.fixes import Answer, Fixer, Found
from sim.balance.tuner.freedom import VARY, Freedom, broken_orders
from sim.balance.tuner.targets import Target, uneven_places
from sim.design.model import ClassifiedDesign, classified_part
from sim.text import listing, printable

Item = TypeVar("Item")

WIDER = 6  # points by which a range is widened at each end, to see whether that helps
# For each solve: one hard suggestion must not use up the time of the others.
_NODES, _SPARING_NODES = 200, 1


class _Trial(NamedTuple):
    freedom: Freedom
    sparing: bool = False  # the cheapest fix is wanted, to suggest no more than it needs


def unlocks(
    freedom: Freedom, conflict: Sequence[Target], targets: Sequence[Target], budget: Budget
) -> tuple[list[str], str]:
    """Sentences, those that let every goal be met first, and a doubt if some went untried."""
    whole: list[str] = []
    partial: list[str] = []
    doubts = []

    def helps(trial: _Trial) -> bool:
        budget.check()
        found, doubt = Fixer(trial.freedom, conflict, budget, _NODES).any_fix(conflict)
        if not found:
            doubts.append(doubt)
            return False
        full = Answer(found)
        if len(conflict) < len(targets):
            full = Fixer(trial.freedom, targets, budget, _NODES).checked_fix(targets)
        found = full.found or found
        if trial.sparing:
            goals = targets if full.found else conflict
            fixer = Fixer(trial.freedom, goals, budget, _SPARING_NODES)
            found = fixer.cheapest(checked=False).found or found
        action = listing(_liberties(freedom, found), most=40)
        action = printable(action[:1].upper() + action[1:])
        if full.found:
            whole.append(f"{action}: then every goal can be met.")
        else:
            others = "" if full.doubt else ", but another remains"
            partial.append(f"{action}: that resolves this conflict{others}.")
        return True

    try:
        for trials in _single_changes(freedom, conflict, targets):
            any(map(helps, trials))
        if not whole and not partial:
            helps(_Trial(_all_changes(freedom, targets), sparing=True))
    except Stopped as stop:
        doubts.append(str(stop))
    return list(dict.fromkeys(whole + partial)), next(filter(None, reversed(doubts)), "")


def _single_changes(
    freedom: Freedom, conflict: Sequence[Target], targets: Sequence[Target]
) -> Iterator[list[_Trial]]:
    """For each thing that could be loosened, ever bolder ways to loosen it."""
    part, tune, vary = freedom.part, freedom.part.tune, freedom.vary
    for names in tune.order if "df" in vary else broken_orders(part):
        yield [_Trial(_settings(freedom, order=_without(tune.order, names)))]
    if "df" in vary:
        involved = {blow.weapon for target in conflict for blow in target.blows}
        involved.update(*tune.order)
        for name in (weapon.name for weapon in part.weapons if weapon.name in involved):
            unlocked = _settings(freedom, lock_weapons=_without(tune.lock_weapons, name))
            widened = _Trial(_wider_dfs(unlocked, [name]), sparing=True)
            yield [_Trial(unlocked), widened] if name in tune.lock_weapons else [widened]
    if vary & {"ratings", "ranges"}:
        for name in tune.lock_locations:
            yield [_Trial(_settings(freedom, lock_locations=_without(tune.lock_locations, name)))]
    if "ratings" in vary:
        yield [_Trial(_settings(freedom, ratings=_wider(*tune.ratings)), sparing=True)]
        for names in tune.together:
            yield [_Trial(_settings(freedom, together=_without(tune.together, names)))]
    for kind in _variable(part, targets):
        if kind not in vary:
            yield [_Trial(replace(freedom, vary=vary | {kind}))]


def _all_changes(freedom: Freedom, targets: Sequence[Target]) -> Freedom:
    part = freedom.part
    rules = dict.fromkeys(("lock_locations", "lock_weapons", "together", "order"), ())
    loose = _settings(freedom, ratings=_wider(*part.tune.ratings), **rules)
    loose = _wider_dfs(loose, [weapon.name for weapon in part.weapons])
    return replace(loose, vary=frozenset(_variable(part, targets)))


def _variable(part: ClassifiedDesign, targets: Sequence[Target]) -> tuple[str, ...]:
    return _without(VARY, "ranges") if uneven_places(part, targets) else VARY


def _without(items: tuple[Item, ...], item: Item) -> tuple[Item, ...]:
    return tuple(each for each in items if each != item)


def _wider(*values: int) -> tuple[int, int]:
    """Stops at 1 unless the designer already uses 0, which would make a hit harmless."""
    return max(min(values) - WIDER, min(*values, 1)), min(max(values) + WIDER, limits.STAT)


def _edited(freedom: Freedom, **changes: Any) -> Freedom:
    part = replace(freedom.part, **changes)
    return replace(freedom, design=replace(freedom.design, classified=part))


def _settings(freedom: Freedom, **changes: Any) -> Freedom:
    return _edited(freedom, tune=replace(freedom.part.tune, **changes))


def _wider_dfs(freedom: Freedom, names: Sequence[str]) -> Freedom:
    weapons = tuple(
        replace(w, df_range=_wider(w.df, *w.df_range or ())) if w.name in names else w
        for w in freedom.part.weapons
    )
    return _edited(freedom, weapons=weapons)


def _liberties(freedom: Freedom, found: Found) -> Iterator[str]:
    """Each thing that must be loosened to allow this fix."""
    part, tune, tuned = freedom.part, freedom.part.tune, classified_part(found.design)
    if kinds := [k for k in VARY if k in {knob.kind for knob in found.plan} - freedom.vary]:
        yield f"vary {listing(kinds)} too"
    touched = {part.table.row_locations[row] for knob in found.plan for row in knob.rows}
    yield from (f"unlock the location {name}" for name in tune.lock_locations if name in touched)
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
    columns = [(part.table.ratings(name), tuned.table.ratings(name)) for name in part.table.tables]
    landed = [*tune.ratings, *(int(r) for old, new in columns for r in new[new != old])]
    if (min(landed), max(landed)) != tune.ratings:
        yield f"widen the allowed ratings to {min(landed)}-{max(landed)}"
    for names in tune.together:
        if any(len(set((new - old)[freedom.rows_at(names)])) > 1 for old, new in columns):
            yield f"drop the together rule [{', '.join(names)}]"
    for names in broken_orders(replace(tuned, tune=tune)):
        yield f"drop the order {' < '.join(names)}"
