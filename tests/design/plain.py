"""The starter without its effects, whose fights follow from the degrees alone."""

import re

from sim.design.loading import STARTER

PLAIN_TEXT = re.sub(r"(?s)\[classified\.effects\]\n.*?\n\n", "", STARTER.read_text("utf-8"))
_LINES = STARTER.with_name("locations.csv").read_text("utf-8").splitlines()
PLAIN_SHEET = "".join(",".join(line.split(",")[:5]) + "\n" for line in _LINES)


def write_plain(folder):
    (folder / "locations.csv").write_text(PLAIN_SHEET, "utf-8")
    (folder / "design.toml").write_text(PLAIN_TEXT, "utf-8")
    return folder / "design.toml"
