"""What a program can see of hitlab, as JSON: names, order, types and exact figures.

`python -m tests.release.observing` adds new cases to the record, and changes none that is there.
Run it on a release only, and keep in the record no more than the manual shows.
"""

import contextlib
import csv
import inspect
import io
import json
import math
import shlex
import shutil
import tempfile
import tomllib
from functools import partial
from pathlib import Path

import openpyxl
import pandas as pd
import typer

import sim
from sim.cli import run
from sim.cli.app import app

DATA = Path(__file__).parents[1] / "data"
RECORD = DATA / "release" / "record.json"
SENTENCES = {"finding", "working", "text", "edit", "notes", "unlock", "note"}
MOST_ROWS = 12
CAST = "with-scenes/design.toml"  # a later starter, with armor, characters and variants


def plain(value):
    if isinstance(value, dict):
        return {k: type(v).__name__ if k in SENTENCES else plain(v) for k, v in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    if pd.isna(value):
        return None
    value = value.item() if hasattr(value, "item") else value
    return str(value) if isinstance(value, float) and math.isinf(value) else value


def frame(result, pinned=None):
    """Every column's type, and the values of those `pinned`: by default, all that are exact."""
    names = list(result)
    if pinned is None:
        sampled = "method" in result and (result["method"] == "sampled").any()
        figures = [name for name in names if name.startswith(("p_", "mean_"))]
        pinned = [name for name in names if not (sampled and name in figures)]
        pinned = [name for name in pinned if name not in SENTENCES]
    some = result.iloc[:: max(1, len(result) // MOST_ROWS)]
    kinds = {name: str(kind) for name, kind in result.dtypes.items()}
    return {
        "columns": {"first": [[name, kinds[name].replace("object", "str")] for name in names]},
        "rows": len(result) if pinned else None,
        "values": {name: plain(some[name].tolist()) for name in pinned},
        "sums": {n: plain(result[n].sum()) for n in pinned if kinds[n] == "float64"},
    }


def signature(function):
    by_place, by_name, needed = [], {}, []
    for name, each in inspect.signature(function).parameters.items():
        default = {} if each.default is each.empty else {"default": repr(each.default)}
        if not default:
            needed.append(name)
        if each.kind is each.KEYWORD_ONLY:
            by_name[name] = default
        else:
            by_place.append({"name": name, **default})
    return {
        "positional": {"first": by_place},
        "keywords": dict(sorted(by_name.items())),
        "required": {"at most": needed},
    }


def signatures():
    found = {}
    for module in (sim, sim.classified, sim.hero, sim.plots):
        for name in module.__all__:
            thing = getattr(module, name)
            about = signature(thing) if inspect.isfunction(thing) else type(thing).__name__
            found[f"{module.__name__}.{name}"] = about
    for name in ("with_df", "with_rating", "with_switch", "with_value"):
        found[f"Design.{name}"] = signature(getattr(sim.Design, name))
    return dict(sorted(found.items()))


def flags(command=None):
    command = command or typer.main.get_command(app)
    options = {
        name: "flag" if each.is_flag else "list" if each.multiple else "value"
        for each in command.params
        if each.param_type_name == "option"
        for name in each.opts
    }
    inner = getattr(command, "commands", {})
    return {
        "options": dict(sorted(options.items())),
        "arguments": {"first": [p.name for p in command.params if p.param_type_name != "option"]},
        "commands": {name: flags(inner[name]) for name in sorted(inner)},
    }


def hitlab(command):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        return run(shlex.split(command)), out.getvalue()


def shape(value):
    """Of JSON whose values are sampled, or ranked."""
    return {name: type(each).__name__ for name, each in value[0].items() if name != "size"}


def printed(command, read=plain):
    code, text = hitlab(f"{command} --format json")
    header = next(csv.reader(io.StringIO(hitlab(f"{command} --format csv")[1])))
    seen = {"exit": code, "json": read(json.loads(text)), "csv": {"first": header}}
    if not command.startswith("tune"):
        hitlab(f"{command} -o result.xlsx")
        tabs = openpyxl.load_workbook("result.xlsx")
        seen["xlsx"] = {tab.title: {"first": [cell.value for cell in tab[1]]} for tab in tabs}
    return seen


def files(folder):
    design = plain(tomllib.loads(Path(folder, "design.toml").read_text("utf-8")))
    return {
        "names": {path.name: True for path in sorted(Path(folder).iterdir())},
        "design": design | {"goals": {"first": design["goals"]}},
        "sheet": Path(folder, "locations.csv").read_bytes().decode(),
    }


def written(command):
    return {"exit": hitlab(f"{command} out")[0], **files("out")}


def edited():
    return sim.load("design.toml").with_df("club", 3).with_rating("shin", "lethal", 1)


def saved():
    path = sim.save(edited().with_switch("never_down", ["hand"]), "out")
    lines = path.read_text("utf-8").splitlines()
    return {"path": path.as_posix(), "lines": {"among": lines}, **files("out")}


def design():
    return {name: getattr(edited(), name) for name in ("name", "weapons", "ratings")}


def tuned(**keywords):
    result = sim.tune("design.toml", **keywords)
    fixes = [result, *result.alternatives]
    edits = [edit for fix in fixes for edit in fix.edits]
    effects = [fix.side_effect for fix in fixes if fix.side_effect]
    return plain(
        {
            **{name: getattr(result, name) for name in ("status", "conflict", "unlock", "notes")},
            "steps": [fix.steps for fix in fixes],
            "edits": [[e.kind, e.name, e.table, e.old, e.new] for e in edits],
            "cells": [[c.tab, c.address, c.value] for e in edits for c in e.cells],
            "effects": [[e.cell, e.degree, e.old, e.new] for e in effects],
            "goals": [[g.name, g.before.passed, g.after and g.after.value] for g in result.goals],
            "weapons": result.design and result.design.weapons,
        }
    )


def compared(new):
    result = sim.compare("design.toml", new())
    return {name: frame(getattr(result, name)) for name in ("edits", "goals", "cells", "grid")}


def audited():
    result = sim.audit("design.toml", all=True)
    exact = result[~result["finding"].str.contains("sampled")]
    rows = (f"{r.system}, {r.kind}, {r.size:.9g}" for r in exact.itertuples())
    return frame(result, []) | {"sizes": {"among": sorted(rows)}, "attrs": list(result.attrs)[:1]}


def checked(path, **keywords):
    result = sim.check(path, **keywords)
    return frame(result) | {"attrs": result.attrs}


def asked(function, pinned=None, path="design.toml", **keywords):
    return lambda: frame(function(sim.load(path), **keywords), pinned)


def explained(function, **keywords):
    return lambda: plain(function(sim.load("design.toml"), **keywords))


CLASSIFIED, HERO = sim.classified, sim.hero
HOUSE = ["ties=upper", "classified.rules.cool-per-df=2", "hero.min_df=0", "never_down=[hand,foot]"]
CASES = {
    "signatures": signatures,
    "flags": flags,
    "design": design,
    "init": partial(written, "init"),
    "save": saved,
    "tune -o": partial(written, "tune --set min_df=0 -o"),
    "tune": tuned,
    "tune ratings": partial(tuned, vary="ratings"),
    "check": partial(checked, "design.toml"),
    "check with switches": partial(checked, "design.toml", set=[*HOUSE, "min_stun_multiplier=3"]),
    "check format 1": partial(checked, DATA / "format-1" / "design.toml"),
    "audit": audited,
    "compare": partial(compared, edited),
    "compare switches": partial(
        compared, lambda: sim.load("design.toml", set=["min_df=0", "stun_multiplier=1d3"])
    ),
    "compare format 1": partial(compared, lambda: DATA / "format-1" / "design.toml"),
    "classified sweep": asked(CLASSIFIED.sweep, exact=True),
    "classified sweep, sampled": asked(CLASSIFIED.sweep, weapon="club", trials=99),
    "classified sweep, located": asked(
        CLASSIFIED.sweep, weapon="axe,fist", location=["hand", "head"], set=HOUSE, exact=True
    ),
    "classified survive": asked(CLASSIFIED.survive, exact=True),
    "classified survive, sampled": asked(CLASSIFIED.survive, weapon="axe", within=2, trials=99),
    "classified survive, policies": asked(
        CLASSIFIED.survive,
        weapon="pistol",
        policy="steady,planned,clutch",
        down_at="2-3",
        hit_chance="60%,1",
        set=HOUSE,
        exact=True,
    ),
    "classified roll": asked(CLASSIFIED.roll, [], weapon="axe", toughness=4, trials=9),
    "classified explain": explained(CLASSIFIED.explain, weapon="axe", toughness=4, cool=2, roll=70),
    "hero sweep": asked(HERO.sweep, exact=True),
    "hero sweep, sampled": asked(HERO.sweep, dc=9, defense=9, trials=99),
    "hero sweep, editions": asked(
        HERO.sweep,
        edition="6e,classic,5e",
        attack="2½d6+1K,7d6-2 energy",
        defense="0-12:6",
        resistant="3,50%",
        set="min_stun_multiplier=1",
        exact=True,
    ),
    "hero sweep, targets": asked(
        HERO.sweep, attack="12d6 energy,4d6K", target="Brick,Acrobat", exact=True
    ),
    "hero survive": asked(HERO.survive, exact=True),
    "hero survive, sampled": asked(HERO.survive, dc=9, defense=9, within=2, trials=99),
    "hero survive, targets": asked(
        HERO.survive, edition="5e,6e", dc="9,13", target="Slasher", hit_chance="0.5,1", exact=True
    ),
    "hero roll": asked(HERO.roll, [], attack="2d6K", trials=9),
    "hero explain": explained(HERO.explain, attack="3½d6K", faces="6,5,6,3,4", target="Acrobat"),
    "hero explain, totals": explained(
        HERO.explain, kind="normal", rolled_stun=30, rolled_body=14, defense=2, stun_left=7
    ),
    "fight": asked(HERO.fight, trials=99),
    "fight, one name": asked(HERO.fight, b="Slasher", edition="5e,6e", trials=99),
    "fight, lists": asked(HERO.fight, a="Brick,Acrobat", b="Brick,Blaster", trials=99),
    "trace": asked(HERO.fight, [], a="Brick", b="Blaster", trace=True),
    "armor and variants": asked(
        CLASSIFIED.sweep, path=CAST, weapon="axe", armor="none,vest", variant="all", exact=True
    ),
    "survive with stacking": asked(
        CLASSIFIED.survive,
        path=CAST,
        weapon="pistol",
        armor="vest",
        policy="steady,planned,clutch",
        variant="brutal",
        across={"never_down": "[],[hand]"},
        exact=True,
    ),
    "hero locations": asked(HERO.sweep, path=CAST, dc=9, variant="hit-locations", exact=True),
    "classified scene": asked(CLASSIFIED.scene, path=CAST, a="Agent", b="1-2 Guard", trials=99),
    "hero scene": asked(HERO.scene, path=CAST, a="Brick", b="2 Blaster", trials=99),
    **{
        f"{game.__name__} scene, {how}": asked(game.scene, [], CAST, **sides, **{how: True})
        for game, sides in (
            (CLASSIFIED, {"a": "Agent", "b": "Guard"}),
            (HERO, {"a": "Brick", "b": "Blaster"}),
        )
        for how in ("trace", "each")
    },
    **{
        f"hitlab {command}": partial(printed, command)
        for command in (
            "check",
            "tune",
            "tune --vary ratings",
            "compare design.toml design.toml",
            "sweep classified --weapon pistol --toughness 5 --cool 0 --exact",
            "sweep hero --attack 2d6+1 --defense 3 --resistant 0 --exact",
            "survive classified --weapon fist --toughness 5 --cool-pool 1 --within 2 --exact",
            "survive hero --dc 12 --kind killing --target Brick --within 2 --exact",
            "explain classified --table blunt --df 3 --toughness 4 --location hand",
            "explain hero --attack 2d6K --faces 4,5,4 --defense 10",
        )
    },
    **{
        f"hitlab {command}": partial(printed, command, shape)
        for command in ("audit", "fight Brick Blaster --trials 99", "fight Brick Blaster --trace")
    },
}


def observe(case, folder):
    """In a folder that holds the release's starter."""
    shutil.copytree(DATA / "release" / "starter", folder, dirs_exist_ok=True)
    with contextlib.chdir(folder):
        return json.loads(json.dumps(CASES[case]()))


if __name__ == "__main__":
    record = json.loads(RECORD.read_text("utf-8")) if RECORD.exists() else {}
    for case in CASES:
        with tempfile.TemporaryDirectory() as folder:
            record.setdefault(case, observe(case, folder))
    lines = (f"{json.dumps(case)}: {json.dumps(seen)}" for case, seen in record.items())
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
