"""Reading [variants] in a design file."""

from collections.abc import Iterator

from sim.core.errors import Faults, InputError
from sim.core.text import fold, printable, quote
from sim.core.toml import entries
from sim.design import paths
from sim.design.games import GAMES
from sim.design.model import BASE, Design, Variant, changed, parts_of


def read_variants(raw: object, design: Design, faults: Faults) -> tuple[Variant, ...]:
    """Those that have no fault."""
    variants, sound = [], _agrees(design)
    for name, table, place in entries(raw, "variants", faults):
        before, values = len(faults.found), {}
        if fold(name) == BASE:
            faults.add(f"{place}: {quote(BASE)} is the design as it is written; pick another name")
        for path, given in flattened(table, place, faults):
            with faults.at(f"{place}.{printable(path)}"):
                value = paths.find(parts_of(design), path)
                if value.path in values:
                    raise InputError("is given twice")
                values[value.path] = path, value.read(given)
        if len(faults.found) == before:
            # If the design's own values don't agree, that is no fault of its variants.
            with (faults if sound else Faults()).at():
                changed(design, {place: list(values.values())})  # they must agree, too
                variants.append(Variant(name, tuple(values.values())))
    return tuple(variants)


def _agrees(design: Design) -> bool:
    try:
        for name, part in parts_of(design).items():
            if part:
                GAMES[name].check(part)
    except InputError:
        return False
    return True


def flattened(table: object, place: str, faults: Faults) -> Iterator[tuple[str, object]]:
    """TOML reads `pistol.df = 7` as a table in a table."""
    for key, value, inner_place in entries(table, place, faults):
        if isinstance(value, dict):
            yield from ((f"{key}.{rest}", v) for rest, v in flattened(value, inner_place, faults))
        else:
            yield key, value
