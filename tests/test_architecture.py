import ast
from pathlib import Path

import sim

ROOT = Path(sim.__file__).parent
GAMES = ("classified", "hero")
# Each part imports only those before it. A game's `api` takes a Design, so it comes after that.
LAYERS = [
    *("core", "engine", "tables", *GAMES, "design", "searches", "api"),
    *("output", "balance", "plots", "views", "report", "bench", "cli"),
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "sim":
            yield from (f"{node.module}.{alias.name}".split(".")[1:] for alias in node.names)


def layer(parts):
    public = parts[0] in GAMES and parts[1:2] in ([], ["api"], ["__init__"])
    return LAYERS.index("api" if public else parts[0])


def test_each_part_imports_only_earlier_ones_and_the_games_never_meet():
    for path in ROOT.glob("*/**/*.py"):
        home = list(path.relative_to(ROOT).with_suffix("").parts)
        for imported in imports(path):
            assert layer(imported) <= layer(home), path
            assert {home[0], imported[0]} != set(GAMES), path
