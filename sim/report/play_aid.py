"""The page that a GM prints: degrees by location and DF."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from sim.design.model import ClassifiedDesign
from sim.engine.arrays import Ints
from sim.games.classified.injury import DEGREES, damage, degree
from sim.report.parts import Block, PlayAid, Table, Text
from sim.text import listing, runs

_MOST_ROWS, _TABLES_A_PAGE = 100, 3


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
    for start in range(0, len(tables), _TABLES_A_PAGE):
        some = tables[start : start + _TABLES_A_PAGE]
        dealt = np.hstack(
            [damage(part.rules, sheet.ratings(t)[:, None], np.array(dfs)) for t in some]
        )
        degrees = degree(part.rules, dealt, toughness)
        cells = np.dstack([degrees, dealt]).tolist()
        yield PlayAid(
            f"At Toughness {toughness}, {_worst_places(part, degrees, dfs)}",
            "For use at the table; it prints on one page. Each cell gives the degree of injury, "
            "then the damage. For another Toughness, look the damage up below. Exact.",
            some,
            dfs,
            list(zip(rolls, (row.location for row in sheet.rows), cells, strict=True)),
            _bands(part, toughnesses),
        )


def _worst_places(part: ClassifiedDesign, degrees: Ints, dfs: Sequence[int]) -> str:
    worst = int(degrees.max())
    if not worst:
        return f"no DF up to {dfs[-1]} injures any location"
    by_df = (degrees == worst).reshape(len(degrees), -1, len(dfs)).any(axis=1)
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
