"""The page that a GM prints: degrees by location and DF."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import TypeVar

import numpy as np

from sim.classified.calculated import current_sheets
from sim.classified.injury import DEGREES, Target, least_damages, resolve
from sim.classified.section import ClassifiedDesign
from sim.core.text import listing
from sim.engine.arrays import Ints
from sim.report.coverage import Coverage
from sim.report.parts import Block, PlayAid, Table, Text

Item = TypeVar("Item")

_MOST_ROWS, _DFS_A_PAGE = 100, 16
_ROWS_A_PAGE = 36  # more, and tables that share a page would be too small to read


def play_aids(covered: Coverage) -> Iterator[Block]:
    part, toughness, locations = covered.part, covered.toughness, covered.part.locations
    if len(locations.rows) > _MOST_ROWS:
        yield Text(
            f"A sheet of over {_MOST_ROWS} rows won't fit a page.", "No printable grid.", True
        )
        return
    rolls = [part.sheet.rolls([row]) for row in locations.rows]
    each = max(1, _ROWS_A_PAGE // (len(rolls) + 3))
    pages = product(_batches(covered.tables, each), _batches(covered.used_dfs, _DFS_A_PAGE))
    for number, (some, columns) in enumerate(pages, start=1):
        dealt, degrees = _hits(part, some, columns, toughness)
        searched = [df for df in covered.every_df if df <= columns[-1]]
        yield PlayAid(
            f"Printable grid {number}" if number > 1 else "Printable grid",
            f"At Toughness {toughness}, {_worst_places(part, some, searched, toughness)}",
            _directions(part),
            columns,
            list(zip(rolls, (row.location for row in locations.rows), strict=True)),
            dict(zip(some, np.stack([degrees, dealt], axis=-1).tolist(), strict=True)),
            _bands(part, covered.toughnesses),
        )
    noted = [
        [roll, row.location, *row.texts]
        for roll, row in zip(rolls, current_sheets(part)[0].locations.rows, strict=True)
        if any(row.texts)
    ]
    if noted:
        yield Table(
            ["Roll", "Location", *locations.text_headers],
            noted,
            "Effects and notes, from the sheet",
        )


def _directions(part: ClassifiedDesign) -> str:
    formula = part.rules.damage_formula
    # Where Cool only lowers the DF, the grid serves with Cool too.
    without = ["no Cool spent"] if formula.names & {"cool", "weapon_df"} else []
    without += ["no armor"] if part.armor and "armor" in formula.names else []
    cell = "the degree of injury, then (the damage)" + (
        f", with {listing(without)}" if without else ""
    )
    step = "look the damage up below"
    if "toughness" in formula.names:
        step = f"the damage differs: work out {formula.words()}, and look that up below"
    return (
        f"For use at the table; it prints on one page. Each cell gives {cell}. "
        f"For another Toughness, {step}. Exact."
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


def _worst_places(
    part: ClassifiedDesign, tables: Sequence[str], dfs: Sequence[int], toughness: int
) -> str:
    _, degrees = _hits(part, tables, dfs, toughness)
    if not (worst := int(degrees.max())):
        return f"no DF from {dfs[0]} to {dfs[-1]} injures any location on {listing(tables, 'or')}"
    first = int((degrees == worst).any(axis=(0, 1)).argmax())
    hurt = degrees[..., first] == worst
    table = int(hurt.any(axis=1).argmax())
    places = dict.fromkeys(part.locations.row_locations[row] for row in np.flatnonzero(hurt[table]))
    return (
        f"the first {DEGREES[worst]} comes at DF {dfs[first]}: {tables[table]}, "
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
        [[DEGREES[degree], *damages] for degree, damages in enumerate(zip(*rows, strict=True))],
        "The damage that gives each degree",
    )
