"""The report and the handout, to download."""

import tempfile
from pathlib import Path

from sim.design.model import Design
from sim.report import write_report


def report_bytes(design: Design, handout: bool) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        return write_report(design, Path(folder, "page.html"), handout=handout).read_bytes()
