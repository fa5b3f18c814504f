"""`tune`."""

from dataclasses import replace

import pandas as pd
import typer

import sim
from sim.cli import console, flags
from sim.cli.delivery import Delivery, Result
from sim.cli.flags import DESIGN, Format, Given, takes
from sim.core import files, writes
from sim.core.text import listing
from sim.design.saving import saved_names
from sim.output.terminal import wrapped_lines


@takes(
    *DESIGN,
    "format",
    vary=flags.value("LIST", "Any of ratings, df, ranges. Default: ratings,df.", many=True),
    keep=flags.value("LIST", "Allow no blemish of: pairs, rank, distinct, or all.", many=True),
    closest=flags.on_or_off("--closest", "With no fix, have -o write the closest edit."),
    time_limit=flags.value("SECONDS", "Default: 30."),
    output=flags.output("DIR", "Write the tuned design and sheet here."),
)
def tune(given: Given) -> None:
    """Find the smallest edit that meets every goal. Exits with 1 if none is found.

    Example: hitlab tune --vary ratings,df -o tuned
    """
    from sim.balance.tuner import sheet_change_lines, tuning_lines

    loaded = flags.loaded_design(given)
    folder = files.as_path(given.pop("output"), "-o") if "output" in given else None
    if folder is not None:
        writes.check_new(folder, saved_names(loaded))
    tuning = sim.tune(loaded, **{k: given[k] for k in ("vary", "keep", "time_limit") if k in given})
    lines = tuning_lines(tuning)
    chosen = tuning
    if given["closest"] and (closest := tuning.closest):
        chosen = replace(tuning, edits=closest.edits, design=closest.design)
    if folder is not None and chosen.design is not None:
        console.say(f"wrote {sim.save(chosen.design, folder)}")
        if cells := sheet_change_lines(chosen):
            lines += ["", *cells]
            if tried := [f"--{name}" for name in ("variant", "set") if name in given]:
                lines.append(f"  First make the changes of {listing(tried)}; the copy has them.")
    columns = ["kind", "name", "table", "old", "new"]
    edits = pd.DataFrame(chosen.to_dict()["edits"], columns=columns)
    Delivery(given).send(Result(edits, lambda: wrapped_lines(lines), tuning.to_dict()))
    if tuning.design is None:
        if given["format"] == Format.csv:  # an empty list of edits doesn't say why
            console.say(lines[0])
        raise typer.Exit(1)
