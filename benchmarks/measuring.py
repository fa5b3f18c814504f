"""Timing things side by side, and reporting a ratio against its target."""

import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Row:
    work: str
    measured: str
    result: float
    unit: str = "×"
    least: float | None = None
    most: float | None = None

    @property
    def met(self) -> bool:
        return (self.least or 0) <= self.result <= (self.most or self.result)

    def __str__(self) -> str:
        target = f"≥ {self.least:g}" if self.least else f"≤ {self.most:g}" if self.most else ""
        verdict = (target + self.unit if target else "") + ("" if self.met else " **missed**")
        shown = f"{self.result:,.0f}" if self.result >= 100 else f"{self.result:.3g}"
        return f"| {self.work} | {self.measured} | {shown}{self.unit} | {verdict} |"


def _forget() -> None:
    """Empty hitlab's caches, so that no round is helped by the one before."""
    for name, module in list(sys.modules.items()):
        if name.startswith("sim."):
            for value in vars(module).values():
                if hasattr(value, "cache_clear"):
                    value.cache_clear()


def best_seconds(
    *works: Callable[[], object], rounds: int, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """Each one's best time. They take turns, so that a busy spell hits them all alike."""
    best = [float("inf")] * len(works)
    for _ in range(rounds):
        for index, work in enumerate(works):
            _forget()
            start = clock()
            work()
            best[index] = min(best[index], clock() - start)
    return best


class Run(NamedTuple):
    seconds: float
    megabytes: float  # at the peak
    code: int
    errors: str


# A child's peak memory starts at its parent's, so a small process stands between.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, code)
"""


def in_new_process(*arguments: object) -> Run:
    """Python, with these arguments. Needs Linux or macOS."""
    command = [sys.executable, "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    seconds, peak, code = done.stdout.split()
    megabytes = int(peak) / (1e6 if sys.platform == "darwin" else 1e3)
    return Run(float(seconds), megabytes, int(code), done.stderr)


def hitlab(*arguments: object, code: int = 0) -> Run:
    run = in_new_process("-m", "sim", *arguments)
    assert run.code == code, run.errors
    return run
