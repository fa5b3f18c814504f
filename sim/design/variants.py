"""Reading [variants] in a design file."""

from collections.abc import Iterator

from sim.core.errors import Faults, InputError, Where
from sim.core.text import fold, printable, quote
from sim.core.toml import TOP, entries, key_path
from sim.design import paths
from sim.design.games import GAMES
from sim.design.model import BASE, Design, Variant, changed, parts_of


def read_variants(raw: object, design: Design, faults: Faults) -> tuple[Variant, ...]:
    """Those that have no fault."""
    variants, sound = [], _agrees(design)
    for name, table, place in entries(raw, key_path(TOP, "variants"), faults):
        before, values = len(faults.found), {}
        if fold(name) == BASE:
            faults.add(f"{quote(BASE)} is the design as it is written; pick another name", at=place)
        for path, given, where in flattened(table, place, faults):
            with faults.at(where):
                value = paths.find(parts_of(design), path)
                if value.path in values:
                    raise InputError("is given twice")
                values[value.path] = path, value.read(given)
        if len(faults.found) == before:
            # If the design's own values don't agree, that is no fault of its variants.
            with (faults if sound else Faults()).at(place):
                changed(design, {"": list(values.values())})  # they must agree, too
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


def flattened(table: object, place: Where, faults: Faults) -> Iterator[tuple[str, object, Where]]:
    """Each path, its value and its place. TOML reads `pistol.df = 7` as a table in a table."""

    def inside(table: object, above: Where) -> Iterator[tuple[str, object, Where]]:
        for key, value, own in entries(table, above, faults):
            if isinstance(value, dict):
                yield from ((f"{key}.{rest}", x, where) for rest, x, where in inside(value, own))
            else:
                yield key, value, own

    for path, value, where in inside(table, place):
        yield path, value, Where(f"{place}.{printable(path)}", keys=where.keys)
