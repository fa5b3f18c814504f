"""The page that a GM prints: degrees by location and DF."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from sim.design.model import ClassifiedDesign
from sim.engine.arrays import Ints
from sim.games.classified.injury import DEGREES, damage, degree
from sim.report.parts import Block, PlayAid, Table, Text
from sim.text import listing, runs

_MOST_ROWS = 100
_ROWS_A_PAGE = 36  # more, and tables that share a page would be too small to read


def play_aids(
    part: ClassifiedDesign,
    tables: Sequence[str],
    dfs: Sequence[int],
    toughness: int,
    toughnesses: Sequence[int],
) -> Iterator[Block]:
    sheet, shift = part.table, part.sheet.first_roll - 1
    if len(sheet.rows) > _MOST_ROWS:
        yield Text(
            f"A sheet of over {_MOST_ROWS} rows won't fit a page.", "No printable grid.", True
        )
        return
    rolls = [
        runs(face + shift for first, last in row.spans for face in range(first, last + 1))
        for row in sheet.rows
    ]
    each = max(1, _ROWS_A_PAGE // (len(rolls) + 3))
    for start in range(0, len(tables), each):
        some = tables[start : start + each]
        ratings = np.array([sheet.ratings(table) for table in some])
        dealt = damage(part.rules, ratings[..., None], np.array(dfs))
        degrees = degree(part.rules, dealt, toughness)
        which = f", on {listing(some)}" if len(some) < len(tables) else ""
        yield PlayAid(
            f"Printable grid {start // each + 1}" if start else "Printable grid",
            f"At Toughness {toughness}{which}, {_worst_places(part, degrees, dfs)}",
            "For use at the table; it prints on one page. Each cell gives the degree of injury, "
            "then (the damage). For another Toughness, look the damage up below. Exact.",
            dfs,
            list(zip(rolls, (row.location for row in sheet.rows), strict=True)),
            dict(zip(some, np.stack([degrees, dealt], axis=-1).tolist(), strict=True)),
            _bands(part, toughnesses),
        )
    noted = [
        [roll, row.location, *row.texts]
        for roll, row in zip(rolls, sheet.rows, strict=True)
        if any(row.texts)
    ]
    if noted:
        yield Table(
            ["Roll", "Location", *sheet.text_headers], noted, "Effects and notes, from the sheet"
        )


def _worst_places(part: ClassifiedDesign, degrees: Ints, dfs: Sequence[int]) -> str:
    worst = int(degrees.max())
    if not worst:
        return f"no DF up to {dfs[-1]} injures any location"
    by_df = (degrees == worst).any(axis=0)
    first = int(by_df.any(axis=0).argmax())
    places = dict.fromkeys(part.table.row_locations[row] for row in np.flatnonzero(by_df[:, first]))
    return f"the first {DEGREES[worst]} comes at DF {dfs[first]}, to the {listing(places, most=4)}"


def _bands(part: ClassifiedDesign, toughnesses: Sequence[int]) -> Table:
    rows = []
    for toughness in toughnesses:
        edges = np.array(part.rules.thresholds) * toughness
        on_edge = degree(part.rules, edges, toughness) > np.arange(len(edges))
        starts = [0, *(edges + ~on_edge).tolist()]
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
