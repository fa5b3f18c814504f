"""A sheet's effects, read once for the other slow twins, straight from the rules.

It uses nothing of sim's.
"""

import re
from dataclasses import dataclass


@dataclass(slots=True)
class Cell:
    """All that a cell's effects do together."""

    names: frozenset  # as they are defined, with those that come by `also`
    down: bool
    penalties: list  # (points, lasts), where lasts is None if it is left to the degree
    loses: int
    down_after: int | None


def plain(text):
    return "".join(text.split()).casefold().removesuffix(".")


def read_cell(text, definitions):
    """None if the cell is empty. `definitions` has each effect's keys, as a design file does."""
    defined = {plain(name): name for name in definitions}
    waiting = [part for part in re.split("[;\n]", text) if part.strip()]
    found = {}
    while waiting:
        name = defined[plain(waiting.pop())]
        if name not in found:
            found[name] = definitions[name]
            waiting += definitions[name].get("also", [])
    if not found:
        return None
    effects = found.values()
    return Cell(
        frozenset(found),
        any(each.get("down") for each in effects),
        [(each["penalty"], each.get("lasts")) for each in effects if "penalty" in each],
        max(each.get("loses", 0) for each in effects),
        min((each["down_after"] for each in effects if "down_after" in each), default=None),
    )


def read_cells(texts, tables, top, definitions):
    """A row's cells by table and then degree, from its texts by heading, such as "3DI lethal"."""
    if not definitions:
        return None  # the texts are only words
    return {
        table: [
            read_cell(texts.get(f"{degree}DI {table}", ""), definitions)
            or read_cell(texts.get(f"{degree}DI", ""), definitions)
            for degree in range(top + 1)
        ]
        for table in tables
    }
