"""A goal's figure across a range of one value, or across the variants."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from sim.balance.goal_words import amount
from sim.balance.goals import judge, measure_words
from sim.bench.results.tables import Axes, Key, Point, Points, Selector
from sim.bench.work.wording import way_to
from sim.core import limits
from sim.core.errors import InputError, at
from sim.core.listener import notice
from sim.core.text import count, fold, listing
from sim.core.toml import spell
from sim.design import paths
from sim.design.games import GAMES
from sim.design.model import BASE, Design, Goal, changed, game_part, parts_of, variant_names
from sim.engine.grid import for_result
from sim.views.view import Cells, Slice

_VARIANTS, _MOST_VALUES = "variant", 60
_UNTRIED = ("die", "also")  # the sheet fixes the one, and the other is no amount
# For values that aren't whole numbers.
_USUAL = {"attack": "8d6, 10d6, 12d6, 2d6K, 3d6K, 4d6K"}
_USUAL |= dict.fromkeys(("pd_reduction", "ed_reduction", "md_reduction"), "0%, 25%, 50%, 75%")
_USUAL |= dict.fromkeys(("STUNx", "N STUN", "BODYx"), "0.5, 1, 1.5, 2, 3, 4, 5")


class Range(NamedTuple):
    goal: Goal
    path: str = _VARIANTS
    label: str = "Variant"
    values: str = ""  # as typed


def range_selected(design: Design, goals: list[Goal], picked: Axes) -> tuple[list[Selector], Range]:
    """As `selected` is for a view."""
    if not goals:
        raise InputError("first make a goal, or click a figure in a chart and pick Try a range")
    by_name = {goal.name: goal for goal in goals}
    measure = Selector.among("figure", "Measure", {name: name for name in by_name}, picked)
    goal = by_name[measure.value]
    game, part = GAMES[goal.system], getattr(design, goal.system)
    rules = [name for name, switch in game.switches.items() if goal.asks in switch.affects]
    labels, keys, usual = {game.name: "Rules"}, {game.name: rules}, None
    if design.variants:
        labels[_VARIANTS] = "The variants"
    for things in game.things(part) if part else ():
        for name in things.names.known:
            path = f"{game.name}.{things.kind}.{name}"
            labels[path] = f"{name} ({things.kind.removesuffix('s')})"
            keys[path] = [*things.keys.known]
            if not usual and fold(name) in fold(str(goal.axes)):  # the goal speaks of it
                usual = path
    owner = Selector.among("owner", "Change", labels, picked, usual)
    if owner.value == _VARIANTS:
        return [measure, owner], Range(goal)
    its = {key: _label(owner.value, key) for key in keys[owner.value] if key not in _UNTRIED}
    # A target's own attack does nothing to it.
    key = Selector.among("key", "Its", its, picked, "pd" if "target" in dict(goal.axes) else None)
    path, label = f"{owner.value}.{key.value}", f"{labels[owner.value]}: {its[key.value]}"
    typed = picked.get(path) or _offered(design, goal, path, key.value)
    menus = [measure, owner, key, Selector(path, "Values", {}, typed)]
    return menus, Range(goal, path, label, typed)


def _label(owner: str, key: str) -> str:
    place = owner.split(".", 2) if "." in owner else [owner, "rules"]
    return key if place[1] == "locations" else way_to((*place, key))[-1]


def _words(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(for_result(value))


def _offered(design: Design, goal: Goal, path: str, key: str) -> str:
    """The values to try, until the designer types others."""
    value = paths.find(parts_of(design), path)
    key = "" if path.startswith("classified.locations.") else key  # a table has any name
    if value.choices or key in _USUAL:
        return _USUAL.get(key, "all")
    rules = value.game.rules_in(game_part(design, goal.system))
    if key == "down_at":
        return f"1-{rules.top}"
    if key in ("damage", "to_hit"):
        rule = getattr(rules, key)
        return f"({rule}) * 0.8, {rule}, ({rule}) * 1.2"
    if key == "thresholds":
        return ", ".join(spell(_raised(rules.thresholds, more)) for more in range(3))
    now = next((x for x in range(limits.STUN + 1) if _is_now(design, goal, value, x)), 5)
    step, usable = max(1, now // 10), []
    for number in range(now - 5 * step, now + 6 * step, step):
        with suppress(InputError):
            value.read(number)
            usable.append(number)
    return f"{usable[0]}-{usable[-1]}" + (f":{step}" if step > 1 else "")


def _raised(thresholds: Iterable[Any], more: int) -> list[Any]:
    """One that is a formula stays as it is."""
    return [each + more if isinstance(each, int | float) else each for each in thresholds]


def _is_now(design: Design, goal: Goal, value: paths.Value, given: object) -> bool:
    """Paths only write, so it is the value that changes nothing."""
    part = game_part(design, goal.system)
    with suppress(InputError):
        if goal.system == "hero" and (rule := paths.switch_named(value.path)):
            editions = goal.grid(design).distinct("edition")
            return all(getattr(x.rules, rule) == value.read(given) for x in editions)
        return bool(value.put(part, value=value.read(given)) == part)
    return False


def _ends(design: Design, goal: Goal, trials: int) -> Iterator[tuple[str, Point]]:
    """A goal with several cases has a lowest and a highest. Each is nearest to a bound."""
    if not goal.is_measured(design):
        raise InputError("the rules then have no such figure")
    ends = {"Lowest case": replace(goal, min=0, max=None)}
    if goal.over == "each" and goal.grid(design).size > 1:
        ends["Highest case"] = replace(goal, min=None, max=0)
    for label, end in ends.items():
        found = judge(design, end, trials=[trials])
        value, text = found.value, amount(goal, found.value)
        error = max(found.high - value, value - found.low) if trials else 0
        yield label, Point(value, text, error, goal.metric, {}, found.cell)


def _columns(design: Design, tried: Range) -> tuple[list[Slice], object]:
    """One for each value, and the key of the one that the design is at."""
    values: Any = variant_names(design).known
    now: object = BASE
    if tried.path != _VARIANTS:
        value = paths.find(parts_of(design), tried.path)
        with at("values"):
            values = value.each(tried.values)
        now = next((for_result(x) for x in values if _is_now(design, tried.goal, value, x)), None)
    if len(values) > _MOST_VALUES:
        raise InputError(f"a chart has room for {_MOST_VALUES} values; give steps, as in 0-100:5")
    return [Slice(for_result(x), _words(x), {tried.label: x}) for x in values], now


def range_points(design: Design, selection: Range, trials: int = 0) -> Points:
    goal, path, label, _ = selection
    columns, now = _columns(design, selection)
    points, failed = dict[Key, Point](), dict[str, list[str]]()  # the latter by cause
    for column in columns:
        value = column.axes[label]
        given = ({}, value) if path == _VARIANTS else ({"": [(path, value)]}, None)
        try:
            ends = _ends(changed(design, *given), goal, trials)
            points |= {(end, column.key): point for end, point in ends}
        except InputError as error:
            fault = error.faults[0]
            failed.setdefault(fault.on_page or fault.text, []).append(column.label)
    if endless := {str(key): None for (_, key), x in points.items() if math.isinf(x.value)}:
        notice(f"the figure is endless at {listing(endless)}, so it has no point there")
    for cause, where in failed.items():
        notice(f"there is no figure at {listing(where)}: {cause}")
    names = list(dict.fromkeys(str(end) for end, _ in points)) or [""]
    rows = [Slice(name, name if names[1:] else goal.figure.label, {}) for name in names]
    is_flat = len({(end, point.value) for (end, _), point in points.items()}) == len(rows)
    gap = Point(math.nan, "none", 0, goal.metric, {})
    points = {(row.key, column.key): gap for row in rows for column in columns} | points
    note, method = f"{measure_words(goal)}.", "Exact"
    note += " The present value is not among these." if now is None else ""
    if failed:
        note += f" No figure at {count(sum(map(len, failed.values())), 'value')}."
    elif is_flat and columns[1:]:
        notice("no figure changes across these: the cases measured may not use this value")
    if trials:
        most = amount(goal, max(point.error for point in points.values()))
        method = f"Sampled, {count(trials, 'trial')}, each within {most}"
    cells = Cells(rows, columns, figure=goal.metric, note=note)
    return Points(goal.name, cells, points, method, False, goal, now)
