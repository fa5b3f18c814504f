"""The pages to print for the table: degrees by location and DF."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product
from statistics import median_low
from typing import TypeVar

import numpy as np

from sim.classified.axes import DEFAULT_DF
from sim.classified.calculated import current_sheets
from sim.classified.injury import DEGREES, Target, effective_df, least_damages, resolve
from sim.classified.section import ClassifiedDesign
from sim.core.text import count, listing
from sim.engine.arrays import Ints
from sim.report.commands import Commands
from sim.report.coverage import workable_dfs
from sim.report.parts import Block, Grid, PlayAid, Table, Text

Item = TypeVar("Item")

_MOST_PAGES = 12  # in a report; a handout has them all
# More of these, and a page would have to shrink until it is too small to read.
_DFS_A_PAGE, _ROWS_A_PAGE, _TOUGHNESSES_A_TABLE = 16, 30, 10


def in_report(part: ClassifiedDesign, commands: Commands) -> Iterator[Block]:
    toughness = median_low(part.toughness)
    pages = _pages(part, toughness)
    yield from _left_out(part, [toughness])
    if len(pages) > _MOST_PAGES:
        words = f"The printable grid takes {count(len(pages), 'page')}, so it is in the handout:"
        yield commands.offer(words, "report", "--handout")
    elif pages:
        first = replace(pages[0], title=f"At Toughness {toughness}, {_worst_places(part, pages)}")
        yield from _with_bands(part, [first, *pages[1:]])
    yield from effects(part)


def for_players(part: ClassifiedDesign) -> Iterator[Block]:
    """One grid serves every Toughness, unless the damage itself depends on that."""
    differs = "toughness" in part.rules.damage_formula.names
    toughnesses = _every_toughness(part) if differs else [median_low(part.toughness)]
    yield from _left_out(part, toughnesses)
    yield from _with_bands(part, [page for each in toughnesses for page in _pages(part, each)])


def effects(part: ClassifiedDesign) -> Iterator[Block]:
    rows = current_sheets(part)[0].locations.rows
    if noted := [[part.sheet.rolls([it]), it.location, *it.texts] for it in rows if any(it.texts)]:
        headings = ["Roll", "Location", *part.locations.text_headers]
        yield Table(headings, noted, "Effects and notes, from the sheet")


def _every_toughness(part: ClassifiedDesign) -> list[int]:
    return sorted({*part.toughness, *(each.toughness for each in part.characters)})


def _wanted_dfs(part: ClassifiedDesign) -> list[int]:
    """The usual ones, and each weapon's with any Cool that the design spends."""
    most = max([*part.cool, *(each.cool for each in part.characters)])
    dfs = np.array([weapon.df for weapon in part.weapons], dtype=np.int64)
    lowered = effective_df(part.rules, dfs[:, None], np.arange(most + 1))
    return sorted({*DEFAULT_DF, *lowered.ravel().tolist()})


def _left_out(part: ClassifiedDesign, toughnesses: Sequence[int]) -> Iterator[Block]:
    wanted = _wanted_dfs(part)
    workable = workable_dfs(part, part.locations.tables, wanted, toughnesses)
    if lacking := [df for df in wanted if df not in workable]:
        yield Text(
            f"The grid leaves out DF {listing(lacking)} where the damage formula has no answer.",
            aside=True,
        )


def _pages(part: ClassifiedDesign, toughness: int) -> list[PlayAid]:
    table = part.locations
    dfs = workable_dfs(part, table.tables, _wanted_dfs(part), [toughness])
    places = [(part.sheet.rolls([row]), row.location) for row in table.rows]
    together = max(1, _ROWS_A_PAGE // len(places) - (len(places) < 7) * 2)
    pages = []
    for tables, columns, rows in product(
        _batches(table.tables, together),
        _batches(dfs, _DFS_A_PAGE),
        _batches(range(len(places)), _ROWS_A_PAGE),
    ):
        ratings, dealt, degrees = (
            each[:, rows] for each in _hits(part, tables, columns, toughness)
        )
        grids = map(Grid, tables, ratings.tolist(), np.stack([degrees, dealt], axis=-1).tolist())
        title = f"Injuries at Toughness {toughness}"
        some = [places[row] for row in rows]
        pages.append(
            PlayAid(title, _directions(part), toughness, part.rules.top, columns, some, [*grids])
        )
    return pages


def _with_bands(part: ClassifiedDesign, pages: Sequence[PlayAid]) -> Iterator[Block]:
    """Each page has them if they fit, so that it can be used by itself."""
    bands = [_bands(part, some) for some in _batches(_every_toughness(part), _TOUGHNESSES_A_TABLE)]
    bands[1:] = [replace(each, heading="") for each in bands[1:]]
    fit = bool(pages) and len(bands) * (part.rules.top + 2) <= 12
    if not fit:
        yield from bands
    for number, page in enumerate(pages, start=1):
        yield replace(page, number=number, bands=bands if fit else ())


def _directions(part: ClassifiedDesign) -> str:
    formula = part.rules.damage_formula
    # Where Cool only lowers the DF, the grid serves with Cool too.
    without = ["no Cool spent"] if formula.names & {"cool", "weapon_df"} else []
    without += ["no armor"] if part.armor and "armor" in formula.names else []
    cell = "the degree of injury, then (the damage)" + (
        f", with {listing(without)}" if without else ""
    )
    step = "look the damage up"
    if "toughness" in formula.names:
        step = f"the damage differs: work out {formula.words()}, and look that up"
    return (
        f"Find the weapon's table, the roll's row and the DF's column. Each cell gives {cell}. "
        f'For another Toughness, {step} in "The damage that gives each degree".'
    )


def _batches(items: Sequence[Item], most: int) -> list[Sequence[Item]]:
    """As few as can be, and of like size."""
    size = -(-len(items) // -(-len(items) // most)) if items else 1
    return [items[start : start + size] for start in range(0, len(items), size)]


def _hits(
    part: ClassifiedDesign, tables: Sequence[str], dfs: Sequence[int], toughness: int
) -> tuple[Ints, Ints, Ints]:
    """The rating by table and row; and the damage and the degree, by DF too."""
    ratings = np.array([part.locations.ratings(table) for table in tables])
    hit = resolve(part.rules, ratings[..., None], np.array(dfs), Target(toughness))
    return ratings, hit.damage, hit.degree


def _worst_places(part: ClassifiedDesign, pages: Sequence[PlayAid]) -> str:
    """Over every page, and the DFs between theirs too."""
    tables, toughness = part.locations.tables, pages[0].toughness
    between = range(max(1, pages[0].dfs[0]), pages[-1].dfs[-1] + 1)
    dfs = workable_dfs(part, tables, between, [toughness]) or pages[0].dfs
    *_, degrees = _hits(part, tables, dfs, toughness)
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
