import ast
from pathlib import Path

import sim

ROOT = Path(sim.__file__).parent
# Each part imports only those before it.
LAYERS = [
    *("core", "engine", "tables"),
    *("design", "_results", "classified", "hero", "balance", "output", "plots", "report", "cli"),
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "sim":
            yield from (f"{node.module}.{alias.name}".split(".")[1:] for alias in node.names)


def test_each_part_imports_only_earlier_ones_and_the_games_never_meet():
    for path in ROOT.rglob("*.py"):
        home = path.relative_to(ROOT).with_suffix("").parts
        for imported in imports(path) if home[0] in LAYERS else ():
            rules = home[0] == "design" and imported[0] in ("classified", "hero")
            assert rules or LAYERS.index(imported[0]) <= LAYERS.index(home[0]), path
            assert {home[0], imported[0]} != {"classified", "hero"}, path


def test_the_released_names_are_all_there():
    released = {
        sim: "Design InputError audit check compare init load save tune write_report",
        sim.classified: "explain roll survive sweep",
        sim.hero: "explain fight roll survive sweep",
        sim.plots: "before_and_after curves degrees distribution goals heatmap knockout_depth "
        "survival win_rates",
    }
    for module, names in released.items():
        for name in names.split():
            assert name in module.__all__ and callable(getattr(module, name))
