"""Reading [[goals]] in a design file. A reader notes its faults and carries on."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from sim.core.errors import Fault, Faults, InputError, Where
from sim.core.listener import check_cancelled
from sim.core.text import Names, find, fold, listing, quote
from sim.core.toml import TOP, Section, key_path, stray
from sim.core.values import title
from sim.design.games import GAMES, QUESTIONS
from sim.design.model import Design, Goal, game_part
from sim.design.scenes import not_a_list, without_its_game
from sim.engine.estimates import bound_reader
from sim.engine.questions import Question

_KEYS = ("name", "system", "question", "metric", "min", "max", "over", "versus")
_GOALS = key_path(TOP, "goals")
_ASKS = Names("question", dict.fromkeys(question.name for question in QUESTIONS))


def _axes(question: Question) -> list[str]:
    return [axis.name for axis in question.axes if axis.read]


_EVERY_KEY = [*_KEYS, *dict.fromkeys(key for question in QUESTIONS for key in _axes(question))]


def read_goals(raw: object, design: Design, faults: Faults) -> tuple[Goal, ...]:
    """The goals that have no fault."""
    if not isinstance(raw, list):
        faults.add(not_a_list(_GOALS))
        return ()
    goals, names = [], set()
    for number, entry in enumerate(raw):
        check_cancelled()
        before = len(faults.found)
        goal = _read_goal(entry, key_path(_GOALS, number), design, faults)
        if goal.name and fold(goal.name) in names:
            faults.add("an earlier goal has this name", at=key_path(_GOALS, number, "name"))
        names.add(fold(goal.name))
        if len(faults.found) == before:
            goals.append(goal)
        elif goal.name:
            aside = f" (in the goal {quote(goal.name)})"
            faults.found[before:] = [replace(fault, aside=aside) for fault in faults.found[before:]]
    return tuple(goals)


def _read_goal(raw: object, path: Where, design: Design, faults: Faults) -> Goal:
    entry = _own_section(raw, path, faults)
    name = entry.need("name", title, "", "what the goal means, in quotes")
    if not (question := _question(entry)):
        return Goal(name, "", "", ())
    system = question.system
    try:
        part = game_part(design, system)
    except InputError:
        faults.add(without_its_game("goal", system), at=path)
        return Goal(name, "", "", ())
    metrics = [figure.name for figure in question.figures if figure.applies(part)]
    if entry.is_table and "metric" not in entry.raw:
        expected = f"expected a figure of `{question.name}`, such as {quote(metrics[0])}"
        entry.fault("metric", Fault("is missing; ").ending(expected, "pick one"))
    metric = entry.get("metric", partial(_metric, question, metrics), "")
    read_bound = bound_reader(metric, difference="versus" in entry.raw)
    goal = Goal(
        name,
        system,
        metric,
        _pairs(entry, question),
        entry.get("min", read_bound, None),
        entry.get("max", read_bound, None),
        entry.get("over", partial(find, known=("each", "average"), kind="value"), "each"),
        asks=question.name,
    )
    if metric and (needed := goal.figure.needs) and needed not in entry.raw:
        entry.fault(needed, f"is missing; {metric} needs the name of the {needed} to count")
    for idle in (x.name for x in question.axes if x.only_counts and x.name in entry.raw):
        if metric and goal.figure.needs != idle:
            counts = listing((x.name for x in question.figures if x.needs == idle), "or")
            text = f"changes nothing in {metric}; leave it out, or make the metric {counts}"
            faults.add(stray(text, key_path(path, idle)))
    if entry.is_table and not {"min", "max"} & set(entry.raw):
        fault = Fault("has no bound; give ").ending("min, max", '"At least", "At most"')
        faults.add(fault.advising(" ", "or both"), at=path)
    if goal.min is not None and goal.max is not None and goal.min > goal.max:
        fault = Fault("is above ").ending("max", '"At most"')
        entry.fault("min", fault.advising(", ", "so nothing could meet it"))
    sound = _has_cells(goal.grid, design, path, question, faults)
    versus = key_path(path, "versus")
    if "versus" in entry.raw:
        goal = replace(goal, versus=_versus(entry, question, part))
        if sound and goal.versus:
            _has_cells(goal.versus_grid, design, versus, question, faults)
    # These have no cells now, but will once a variant or --set brings them back.
    lost = goal.lost_axes(design)
    for axis in (axis for axis in question.axes if axis.name in lost):
        for where, given in ((path, dict(goal.axes)), (versus, dict(goal.versus))):
            if axis.name in given:
                with faults.at(key_path(where, axis.name)):
                    axis.values(part, given[axis.name])
    return goal


def _pairs(entry: Section, question: Question) -> tuple[tuple[str, Any], ...]:
    axes = _axes(question)
    given = ((key, value) for key, value in entry.raw.items() if key in axes)
    return tuple((key, tuple(value) if isinstance(value, list) else value) for key, value in given)


def _has_cells(
    grid: Callable[[Design], object],
    design: Design,
    path: Where,
    question: Question,
    faults: Faults,
) -> bool:
    try:
        grid(design)
    except InputError as error:
        for fault in error.faults:
            if fault.places and (axis := fault.places[0].words) in _axes(question):
                faults.add(replace(fault, places=fault.places[1:]), at=key_path(path, axis))
            else:
                faults.add(fault, at=path)
        return False
    return True


def _versus(entry: Section, question: Question, part: Any) -> tuple[tuple[str, Any], ...]:
    """A table of axes, or a location alone."""
    given = entry.raw["versus"]
    if isinstance(given, dict) and given:
        return _pairs(entry.section("versus", _axes(question)), question)
    if "location" not in _axes(question) or isinstance(given, dict):
        example = "weapon" if "weapon" in _axes(question) else question.axes[1].name
        fault = Fault("expected ").ending(
            f"axes and their values, as in {{ {example} = ... }}", f"a choice, such as a {example}"
        )
        entry.fault("versus", fault)
        return ()
    location = entry.get("versus", part.locations.location_names.find, None)
    return (("location", location),) if location else ()


def _metric(question: Question, known: list[str], value: object) -> str:
    having = [each for each in _having(value) if each.system == question.system]
    if having and question not in having:
        needs = f'needs question = "{having[0].name}"'
        raise InputError(Fault(f"{quote(value)} ").ending(needs, "is for another kind of goal"))
    return Names("metric", known).find(value)


def _having(metric: object) -> list[Question]:
    name = fold(str(metric))
    return [it for it in QUESTIONS if any(each.name == name for each in it.figures)]


def _question(entry: Section) -> Question | None:
    """None if it is unknown. Without a system, it is that of the first game to have it."""
    asks = entry.get("question", _ASKS.find, "" if "question" in entry.raw else "sweep")
    system = entry.get("system", Names("system", GAMES).find, "" if "system" in entry.raw else None)
    found = [it for it in QUESTIONS if it.name == asks and system in (None, it.system)]
    if asks and system and not found:
        fault = Fault(f"{GAMES[system].title} has no {asks}; ")
        entry.fault("question", fault.ending('write question = "scene"', "pick a whole fight"))
    return next(iter(found), None)


def _own_section(raw: object, path: Where, faults: Faults) -> Section:
    """With just its own question's keys, so that no other is suggested."""
    written = Section(raw, path, _EVERY_KEY, Faults())
    if not isinstance(raw, dict) or not (question := _question(written)):
        return Section(raw, path, _EVERY_KEY, faults)
    keys = [*_KEYS, *_axes(question)]
    strays = [key for key in written.raw if key not in keys]
    for key in strays:
        # Another question would mend only a goal whose metric is that question's.
        fitting = [it for it in _having(written.raw.get("metric")) if key in _axes(it)]
        fix = "leave it out"
        if other := min(fitting, key=lambda it: it.system != question.system, default=None):
            needs = [f'system = "{other.system}"'] * (other.system != question.system)
            needs += [f'question = "{other.name}"'] * (other.name != question.name)
            fix = f"it needs {listing(needs)}"
        fault = stray("is not for ", key_path(path, key))
        kind = f"a {question.system} {question.name} goal; {fix}"
        faults.add(fault.ending(kind, "this kind of goal"))
    return Section({k: v for k, v in raw.items() if fold(k) not in strays}, path, keys, faults)
