"""Run with `uv run python -m benchmarks [PART ...]`. Prints Markdown; exits with 1 on a miss."""

import logging
import os
import platform
import sys
from importlib.metadata import version

from benchmarks import attacks, balance, bench, exact, scale, scenes, searches

PARTS = {
    "attacks": attacks.rows,
    "duels": attacks.duel_rows,
    "scenes": scenes.rows,
    "searches": searches.rows,
    "exact": exact.rows,
    "memory": scale.memory_rows,
    "growth": scale.growth_rows,
    "refusals": scale.refusal_rows,
    "tuner": balance.tuner_rows,
    "simplify": balance.simplify_rows,
    "report": balance.report_rows,
    "bench": bench.rows,
}


def main(names: list[str]) -> int:
    if unknown := [name for name in names if name not in PARTS]:
        print(f"unknown part {unknown[0]}; expected any of {', '.join(PARTS)}", file=sys.stderr)
        return 2
    logging.getLogger("sim").setLevel(logging.ERROR)
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "icepool"))
    machine = f"{os.cpu_count()} {platform.machine()} cores"
    print(f"{machine}, Python {platform.python_version()}, {libraries}")
    missed = False
    for name in names or PARTS:
        print(f"\n### {name}\n\n| Work | Measured | Result | Target |\n| --- | --- | --- | --- |")
        for row in PARTS[name]():
            print(row, flush=True)
            missed |= not row.met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
