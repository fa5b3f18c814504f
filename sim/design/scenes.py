"""[[scenes]] in a design file. Each belongs to its game's part of the design."""

from dataclasses import replace
from functools import partial
from typing import Any

from sim.core.errors import Fault, Faults, InputError, Where
from sim.core.text import Names, fold, quote
from sim.core.toml import TOP, Document, Section, as_written, key_path, stray
from sim.core.values import title
from sim.design.games import GAMES
from sim.design.model import Design, parts_of
from sim.engine.sides import Scene

_KEYS = ("name", "system", "a", "b", "first")
_SYSTEMS = Names("system", (name for name, game in GAMES.items() if "scene" in game.questions))


def not_a_list(place: Where) -> Fault:
    """Of the goals or the scenes."""
    fault = stray(f"expected a list of {place}", place)
    return fault.ending(f", each under its own [[{place}]] line", "")


def without_its_game(noun: str, system: str) -> Fault:
    title = GAMES[system].title
    fault = Fault(f"is a {title} {noun}, but the design has no ")
    return fault.ending(f"[{system}] section", f"{title} rules; add {title} under Design")


def with_scenes(raw: object, design: Design, faults: Faults) -> Design:
    """With those that have no fault."""
    path = key_path(TOP, "scenes")
    if not isinstance(raw, list):
        faults.add(not_a_list(path))
        return design
    parts, names = parts_of(design), set()
    for number, table in enumerate(raw):
        before, entry = len(faults.found), Section(table, key_path(path, number), _KEYS, faults)
        name = entry.need("name", title, "", "what the scene is called, in quotes")
        if name and fold(name) in names:
            entry.fault("name", "an earlier scene has this name")
        names.add(fold(name))
        system = entry.get("system", _SYSTEMS.find, "" if "system" in entry.raw else "classified")
        if system and not parts[system]:
            other = next((it for it in parts if parts[it]), "")
            fix = f'; for a {GAMES[other].title} scene, write system = "{other}"' if other else ""
            faults.add(without_its_game("scene", system).ending(fix, ""), at=entry.path)
        elif system:
            scene = _read_scene(entry, name, system, parts[system])
            if len(faults.found) == before:
                parts[system] = replace(parts[system], scenes=(*parts[system].scenes, scene))
    return replace(design, **parts)


def _read_scene(entry: Section, name: str, system: str, part: Any) -> Scene:
    axes = {axis.name: axis for axis in GAMES[system].questions["scene"].axes}
    a, b = (
        entry.need(key, partial(axes[key].values, part), (), 'a side such as "2 Guard"')
        for key in "ab"
    )

    if "first" not in axes:
        if "first" in entry.raw:
            text = f"is not for a {GAMES[system].title} scene; leave it out"
            entry.faults.add(stray(text, key_path(entry.path, "first")))
        return Scene(name, a, b)

    def read_first(value: object) -> str:
        first, *others = axes["first"].values(part, value)
        if others:
            raise InputError(f"expected one side or either, not {quote(value)}")
        return str(first)

    return Scene(name, a, b, entry.get("first", read_first, None))


def drop_scenes(document: Document, design: Design) -> None:
    """Those that the design has left out."""
    parts = parts_of(design).values()
    kept = Names("scene", (each.name for part in parts for each in getattr(part, "scenes", ())))
    if tables := document.get(key := as_written(document, "scenes")):
        document[key] = [each for each in tables if each[as_written(each, "name")] in kept]
        if not document[key]:
            del document[key]
