"""The tuner and the report."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measuring import Row, best_seconds, hitlab, in_new_process
from sim.design.loading import STARTER


def tuner_rows() -> Iterator[Row]:
    yield from ()


def report_rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        report, imports = best_seconds(
            partial(hitlab, "report", "-d", STARTER, "-o", Path(folder, "balance.html")),
            partial(in_new_process, "-c", "import pandas, matplotlib.pyplot, scipy.optimize"),
            rounds=5,
        )
    work = "The starter's report, against importing pandas, matplotlib and scipy"
    yield Row(work, f"{report:.2f} s against {imports:.2f} s", report / imports, most=10)
