"""`bench`."""

import os
from pathlib import Path

from sim.cli import console, flags
from sim.cli.flags import Given, takes
from sim.core.errors import at
from sim.core.files import as_path
from sim.core.values import whole_number
from sim.design.loading import STARTER, design_bytes, text_in, values_in


@takes(
    design=flags.value("FILE", "Default: ./design.toml, else start a new one.", "-d", "--design"),
    port=flags.value("N", "Default: any that is free."),
    no_open=flags.on_or_off("--no-open", "Only print the address."),
)
def bench(given: Given) -> None:
    """Edit, see, tune and save a design, on one page in your browser.

    Example: hitlab bench -d my-game
    """
    with at("port"):
        port = whole_number(given.get("port", 0), 0, 65_535)
    path = as_path(given.get("design", Path()), "design")
    is_new_folder = not path.suffix and not os.path.lexists(path)
    if path.is_dir() or is_new_folder:
        path /= STARTER.name
    elif not os.path.isfile(path) or path.suffix.lower() != ".toml":
        # It may be no design at all. A design's own faults are shown on the page.
        values_in(text_in(design_bytes(path), path), path)

    from sim.bench.server import serve

    def tell(address: str) -> None:
        console.write([f"{address}\n"])
        console.say("the bench is at that address until you press Ctrl-C; unsaved work is kept")

    serve(path, port, not given["no_open"], tell)
