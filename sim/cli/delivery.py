"""Getting a result to the designer: printed, or written to the file that `-o` names."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from sim.cli import console
from sim.core import files, outputs
from sim.core.listener import progress
from sim.core.text import printable
from sim.design.model import Design
from sim.design.saving import check_destination
from sim.output import export

DATA = (".csv", ".json", ".xlsx")
PICTURES = (".png", ".svg")


@dataclass(frozen=True)
class Result:
    """One answer, in each of the shapes that it can be asked for."""

    frame: pd.DataFrame  # for CSV, and for the other formats unless given below
    lines: Callable[[], Iterable[str]]
    record: Mapping[str, Any] | None = None  # for JSON
    tabs: Mapping[str, pd.DataFrame] | None = None  # for XLSX
    chance_rows: Mapping[str, Sequence[bool]] = field(default_factory=dict)
    plotted: pd.DataFrame | None = None


class Delivery:
    """Made before the work, so that a bad `-o` is refused at once."""

    def __init__(
        self, given: Mapping[str, Any], *designs: Design, kinds: Sequence[str] = DATA + PICTURES
    ) -> None:
        self.style = given["format"]
        self.path = files.as_path(given["output"], "-o") if "output" in given else None
        if self.path is not None:
            check_destination(self.path, kinds, designs)

    def send(self, result: Result) -> None:
        record = result.frame if result.record is None else result.record
        if self.path is not None:
            self._write(result, record)
        elif self.style == "csv":
            clean = printable if console.on_screen() else str
            console.write_data(export.csv_text(result.frame, clean))
        elif self.style == "json":
            console.write_data(export.json_text(record))
        else:
            console.write(f"{line}\n" for line in result.lines())

    def _write(self, result: Result, record: pd.DataFrame | Mapping[str, Any]) -> None:
        assert self.path is not None
        kind = self.path.suffix.lower()
        with outputs.whole_file(self.path) as file, progress("Writing", len(result.frame)):
            if kind == ".csv":
                export.write_csv(result.frame, file)
            elif kind == ".json":
                file.writelines(text.encode() for text in export.json_text(record))
            elif kind == ".xlsx":
                export.write_xlsx(result.tabs or {"result": result.frame}, file, result.chance_rows)
            else:
                from sim.plots._pages import result_picture

                plotted = result.frame if result.plotted is None else result.plotted
                file.write(result_picture(plotted, kind[1:]))
        console.say(f"wrote {self.path}")
