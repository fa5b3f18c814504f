"""Reading [[goals]] in a design file. A reader notes its faults and carries on."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from sim.core.errors import Faults, InputError
from sim.core.listener import check_cancelled
from sim.core.text import Names, find, fold, quote
from sim.core.toml import Section
from sim.core.values import chance, decimal_number, is_percent, title
from sim.design.games import GAMES
from sim.design.model import Design, Goal, game_part
from sim.engine.estimates import is_chance

_KEYS = ("name", "system", "metric", "min", "max", "over")
_SWEEPS = {name: game.questions["sweep"] for name, game in GAMES.items()}
_AXES = {name: [axis.name for axis in sweep.axes if axis.read] for name, sweep in _SWEEPS.items()}
_OWN_KEYS = {**_AXES, "classified": [*_AXES["classified"], "versus"]}
_SURVIVAL_KEYS = [
    axis.name for game in GAMES.values() for axis in game.questions["survive"].axes if axis.read
]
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
    entry = _own_section(raw, path, faults)
    name = entry.need("name", title, "", "what the goal means, in quotes")
    if not (system := _system(entry)):
        return Goal(name, "", "", ())
    try:
        part = game_part(design, system)
    except InputError:
        faults.add(
            f"{path}: is a {GAMES[system].title} goal, but the design has no [{system}] section"
        )
        return Goal(name, "", "", ())
    metrics = [figure.name for figure in _SWEEPS[system].figures if figure.applies(part)]
    expected = f"a sweep's figure, such as {quote(metrics[0])}"
    metric = entry.need("metric", Names("metric", metrics).find, "", expected)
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
        goal.grid(design, as_written=True)
    except InputError as error:
        for fault in error.faults:
            of_an_axis = fault.split(":")[0] in _AXES[system]
            faults.add(f"{path}.{fault}" if of_an_axis else f"{path}: {fault}")
    if "versus" in _OWN_KEYS[system]:
        goal = replace(goal, versus=entry.get("versus", part.locations.location_names.find, None))
    return goal


def _system(entry: Section) -> str:
    """Empty if it is unknown."""
    return entry.get(
        "system", Names("system", GAMES).find, "" if "system" in entry.raw else "classified"
    )


def _own_section(raw: object, path: str, faults: Faults) -> Section:
    """With just its own system's keys, so that no other is suggested."""
    written = Section(raw, path, [*_EVERY_KEY, *_SURVIVAL_KEYS], Faults())
    if not isinstance(raw, dict) or not (system := _system(written)):
        return Section(raw, path, _EVERY_KEY, faults)
    keys, strays = [*_KEYS, *_OWN_KEYS[system]], set()
    metric = fold(str(written.raw.get("metric")))
    for key in (key for key in written.raw if key not in keys):
        if other := next((other for other in GAMES if key in _OWN_KEYS[other]), None):
            # Another system would mend only a goal whose metric is that system's.
            fits = any(figure.name == metric for figure in _SWEEPS[other].figures)
            fix = f'it needs system = "{other}"' if fits else "leave it out"
            faults.add(f"{path}.{key}: is not for a {system} goal; {fix}")
        else:
            faults.add(
                f"{path}.{key}: only `survive` takes it, and a goal is a sweep; leave it out"
            )
        strays.add(key)
    return Section({k: v for k, v in raw.items() if fold(k) not in strays}, path, keys, faults)


def _bound_reader(metric: str, difference: bool) -> Callable[[object], float]:
    def read(value: object) -> float:
        if is_chance(metric):
            return chance(value, least=-1 if difference else 0)
        with suppress(InputError):  # its advice is for a chance
            if not (metric and is_percent(value)):
                return float(decimal_number(value))
        cause = f"{metric} is not a chance; " if metric else ""
        raise InputError(f"{cause}give a plain number, not {quote(value)}")

    return read
