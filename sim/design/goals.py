"""Reading [[goals]] in a design file. A reader notes its faults and carries on."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from sim.core.errors import Faults, InputError
from sim.core.listener import check_cancelled
from sim.core.text import find, fold, quote, tidy
from sim.core.toml import Section
from sim.core.values import chance, decimal_number, is_percent, words
from sim.design.games import GAMES
from sim.design.model import Design, Goal, game_part
from sim.engine.estimates import is_chance

_KEYS = ("name", "system", "metric", "min", "max", "over")
_SWEEPS = {name: game.questions["sweep"] for name, game in GAMES.items()}
_AXES = {name: [axis.name for axis in sweep.axes if axis.read] for name, sweep in _SWEEPS.items()}
_OWN_KEYS = {**_AXES, "classified": [*_AXES["classified"], "versus"]}
_EVERY_KEY = [*_KEYS, *(key for keys in _OWN_KEYS.values() for key in keys)]


def read_goals(raw: object, design: Design, faults: Faults) -> tuple[Goal, ...]:
    """The goals that have no fault."""
    if not isinstance(raw, list):
        faults.add("goals: expected a list of goals, each under its own [[goals]] line")
        return ()
    goals, names = [], set()
    for number, entry in enumerate(raw, start=1):
        check_cancelled()
        before = len(faults.found)
        goal = _read_goal(entry, f"goals[{number}]", design, faults)
        if goal.name and fold(goal.name) in names:
            faults.add(f"goals[{number}].name: an earlier goal has this name")
        names.add(fold(goal.name))
        if len(faults.found) == before:
            goals.append(goal)
        elif goal.name:
            hint = f" (in the goal {quote(goal.name)})"
            faults.found[before:] = [fault + hint for fault in faults.found[before:]]
    return tuple(goals)


def _read_goal(raw: object, path: str, design: Design, faults: Faults) -> Goal:
    entry = Section(raw, path, _EVERY_KEY, faults)
    name = entry.need("name", _goal_name, "", "what the goal means, in quotes")
    system = entry.get("system", partial(find, known=GAMES, kind="system"), "")
    if not system and "system" in entry.raw:
        return Goal(name, "", "", ())
    system = system or "classified"
    for key in entry.raw:
        if key not in _KEYS and key not in _OWN_KEYS[system]:
            other = next(other for other, keys in _OWN_KEYS.items() if key in keys)
            entry.fault(key, f'is not for a {system} goal; it needs system = "{other}"')
    try:
        part = game_part(design, system)
    except InputError:
        faults.add(
            f"{path}: is a {GAMES[system].title} goal, but the design has no [{system}] section"
        )
        return Goal(name, "", "", ())
    metrics = [figure.name for figure in _SWEEPS[system].figures_of(part)]
    metric = entry.need(
        "metric", partial(find, known=metrics, kind="metric"), "", "a sweep's figure"
    )
    read_bound = _bound_reader(metric, difference="versus" in entry.raw)
    axes = ((key, value) for key, value in entry.raw.items() if key in _AXES[system])
    goal = Goal(
        name,
        system,
        metric,
        tuple((key, tuple(value) if isinstance(value, list) else value) for key, value in axes),
        entry.get("min", read_bound, None),
        entry.get("max", read_bound, None),
        entry.get("over", partial(find, known=("each", "average"), kind="value"), "each"),
    )
    if entry.is_table and not {"min", "max"} & set(entry.raw):
        faults.add(f"{path}: has no bound; give min, max or both")
    if goal.min is not None and goal.max is not None and goal.min > goal.max:
        entry.fault("min", "is above max, so nothing could meet it")
    try:
        goal.grid(design)
    except InputError as error:
        for fault in error.faults:
            of_an_axis = fault.split(":")[0] in _AXES[system]
            faults.add(f"{path}.{fault}" if of_an_axis else f"{path}: {fault}")
    if "versus" in _OWN_KEYS[system]:
        goal = replace(goal, versus=entry.get("versus", part.locations.location_names.find, None))
    return goal


def _goal_name(value: object) -> str:
    if not (name := tidy(words(value))):
        raise InputError("can't be empty")
    return name


def _bound_reader(metric: str, difference: bool) -> Callable[[object], float]:
    def read(value: object) -> float:
        if is_chance(metric):
            return chance(value, least=-1 if difference else 0)
        if metric and is_percent(value):
            raise InputError(f"{metric} is not a chance; give a plain number, not {quote(value)}")
        return float(decimal_number(value))

    return read
