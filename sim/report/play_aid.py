"""The page that a GM prints: degrees by location and DF."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import TypeVar

import numpy as np

from sim.classified.injury import DEGREES, Target, least_damages, resolve
from sim.classified.section import ClassifiedDesign
from sim.core.text import listing
from sim.engine.arrays import Ints
from sim.report.parts import Block, PlayAid, Table, Text

Item = TypeVar("Item")

_MOST_ROWS, _DFS_A_PAGE = 100, 16
_ROWS_A_PAGE = 36  # more, and tables that share a page would be too small to read


def play_aids(
    part: ClassifiedDesign,
    tables: Sequence[str],
    dfs: Sequence[int],
    toughness: int,
    toughnesses: Sequence[int],
) -> Iterator[Block]:
    locations = part.locations
    if len(locations.rows) > _MOST_ROWS:
        yield Text(
            f"A sheet of over {_MOST_ROWS} rows won't fit a page.", "No printable grid.", True
        )
        return
    rolls = [part.sheet.rolls([row]) for row in locations.rows]
    each = max(1, _ROWS_A_PAGE // (len(rolls) + 3))
    pages = product(_batches(tables, each), _batches(dfs, _DFS_A_PAGE))
    for number, (some, columns) in enumerate(pages, start=1):
        dealt, degrees = _hits(part, some, columns, toughness)
        yield PlayAid(
            f"Printable grid {number}" if number > 1 else "Printable grid",
            f"At Toughness {toughness}, {_worst_places(part, some, columns[-1], toughness)}",
            "For use at the table; it prints on one page. Each cell gives the degree of injury, "
            "then (the damage). For another Toughness, look the damage up below. Exact.",
            columns,
            list(zip(rolls, (row.location for row in locations.rows), strict=True)),
            dict(zip(some, np.stack([degrees, dealt], axis=-1).tolist(), strict=True)),
            _bands(part, toughnesses),
        )
    noted = [
        [roll, row.location, *row.texts]
        for roll, row in zip(rolls, locations.rows, strict=True)
        if any(row.texts)
    ]
    if noted:
        yield Table(
            ["Roll", "Location", *locations.text_headers],
            noted,
            "Effects and notes, from the sheet",
        )


def _batches(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def _hits(
    part: ClassifiedDesign, tables: Sequence[str], dfs: Sequence[int], toughness: int
) -> tuple[Ints, Ints]:
    """The damage and the degree, by table, row and DF."""
    ratings = np.array([part.locations.ratings(table) for table in tables])
    hit = resolve(part.rules, ratings[..., None], np.array(dfs), Target(toughness))
    return hit.damage, hit.degree


def _worst_places(part: ClassifiedDesign, tables: Sequence[str], top: int, toughness: int) -> str:
    """Over every DF up to `top`, printed or not."""
    _, degrees = _hits(part, tables, range(top + 1), toughness)
    if not (worst := int(degrees.max())):
        return f"no DF up to {top} injures any location on {listing(tables, 'or')}"
    first = int((degrees == worst).any(axis=(0, 1)).argmax())
    hurt = degrees[..., first] == worst
    table = int(hurt.any(axis=1).argmax())
    places = dict.fromkeys(part.locations.row_locations[row] for row in np.flatnonzero(hurt[table]))
    return (
        f"the first {DEGREES[worst]} comes at DF {first}: {tables[table]}, "
        f"to the {listing(places, most=4)}"
    )


def _bands(part: ClassifiedDesign, toughnesses: Sequence[int]) -> Table:
    rows = []
    for toughness in toughnesses:
        starts = [0, *map(int, least_damages(part.rules, toughness))]
        spans = [
            "none" if end <= low else str(low) if end == low + 1 else f"{low}-{end - 1}"
            for low, end in pairwise(starts)
        ]
        rows.append([*spans, f"{starts[-1]}+"])
    return Table(
        ["Toughness", *map(str, toughnesses)],
        [[name, *damages] for name, *damages in zip(DEGREES, *rows, strict=True)],
        "The damage that gives each degree",
    )
