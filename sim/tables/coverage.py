"""Fitting the rows' rolls to the die, so that each face belongs to exactly one row."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from sim.core.errors import Faults
from sim.core.text import listing, quote
from sim.tables.dates import Span
from sim.tables.rolls import OPEN, Rolls

COMMON_DICE = (4, 6, 8, 10, 12, 20, 24, 30, 100, 1000, 10_000)
ONE_DIE = (
    "a sum of dice favours its middle rolls, and a sheet is for one die with equal faces; "
    'give each row its number of ways in a "Faces" column, and set `die` to their total'
)
_SUMS = {(2, 8): "2d4", (2, 12): "2d6", (2, 16): "2d8", (2, 20): "2d10", (3, 18): "3d6"}
_MOST_DATES = 12  # each starts on its own roll, which is a month's number or less


@dataclass(frozen=True)
class Claim:
    """One row's rolls, with what a message needs to point at them."""

    name: str
    cell: str
    text: str
    rolls: Rolls | None  # None if they couldn't be read


@dataclass(frozen=True)
class Cover:
    spans: list[tuple[Span, ...]]  # each row's faces, counted from 1
    first_roll: int = 1


def set_die(size: int) -> str:
    return f"if this table is for a d{size}, set `die = {size}` under [classified.rules]"


def cover_die(claims: Sequence[Claim], die: int, faults: Faults, notices: list[str]) -> Cover:
    first, lone_zero = _zero(claims, die)
    last = first + die - 1
    if first == 0:
        notices.append(f"the rolls run from 0 to {last}, so 0 is the lowest face")
    rows: list[list[Span]] = []
    for claim in claims:
        spans = [(lone_zero,) * 2 if x == (0, 0) else x for x in (claim.rolls or Rolls()).spans]
        rows.append([_close(claim, span, first, last, notices) for span in spans])
    doubtful = _repair_dates(claims, rows, first, last, faults, notices)
    owned = sorted((*span, row) for row, spans in enumerate(rows) for span in spans)
    _check_overlaps(claims, owned, faults)
    _check_ends(claims, rows, first, last, faults)
    _check_gaps(claims, rows, doubtful, first, last, faults)
    return Cover([_joined(spans, 1 - first) for spans in rows], first)


def check_open_ends(claims: Sequence[Claim], die: int, faults: Faults) -> None:
    """An open end fits any die, so it may hide a wrong one when no header names the die."""
    for claim in claims:
        for low, high in claim.rolls.spans if claim.rolls else ():
            smaller = [size for size in COMMON_DICE if low <= size <= die / 2]
            if high == OPEN and smaller:
                faults.add(
                    f"{claim.cell}: {quote(claim.text)} would take most of the die; write "
                    f"{low}-{die} if that is meant, or {set_die(smaller[0])}"
                )
            elif low == OPEN and die != 100:  # it may be a sum of dice, which never rolls 1
                faults.add(
                    f"{claim.cell}: {quote(claim.text)} has no lowest roll; write it as a range, "
                    f'or head the column "d{die}" if one die is rolled'
                )


def _zero(claims: Sequence[Claim], die: int) -> tuple[int, int]:
    """The lowest roll, and what a 0 on its own means: the top of the die if it sits by it."""
    spans = [
        (row, span)
        for row, claim in enumerate(claims)
        if claim.rolls
        for span in claim.rolls.spans or claim.rolls.readings[:1]
    ]
    zeros = [row for row, span in spans if span == (0, 0)]
    others = [(row, span) for row, span in spans if span != (0, 0)]
    if any(span[0] == 0 for _, span in others) or (zeros and not others):
        return 0, 0
    if not zeros:
        return 1, 0
    low_row, _ = min(others, key=lambda other: other[1])
    high_row, (_, high) = max(others, key=lambda other: other[1][1])
    top = die if high == die else 10 ** len(str(high))
    to_high, to_low = abs(zeros[0] - high_row), abs(zeros[0] - low_row)
    by_top = to_high < to_low or (to_high == to_low and zeros[0] > high_row)
    if top in (10, 100, 1000, 10_000) and (high == top or (by_top and top in (die, high + 1))):
        return (1, top) if high != top or by_top else (0, 0)
    return 0, 0


def _close(claim: Claim, span: Span, first: int, last: int, notices: list[str]) -> Span:
    """A span with its open end, if it has one, at the end of the die."""
    if OPEN not in span:
        return span
    low, high = (first, max(first, span[1])) if span[0] == OPEN else (span[0], max(span[0], last))
    notices.append(f"{claim.cell}: read {quote(claim.text)} as {_words(low, high)}")
    return low, high


def _repair_dates(
    claims: Sequence[Claim],
    rows: list[list[Span]],
    first: int,
    last: int,
    faults: Faults,
    notices: list[str],
) -> list[Span]:
    """Give dates their ranges if only one choice covers the die; else return all they may be."""
    dated = {row: x.rolls.readings for row, x in enumerate(claims) if x.rolls and x.rolls.readings}
    if not dated:
        return []
    holes = _gaps([span for spans in rows for span in spans], first, last)
    ways = _fillings(list(dated.values()), holes) if len(dated) <= _MOST_DATES else []
    for place, (row, readings) in enumerate(dated.items()):
        claim = claims[row]
        options = sorted({way[place] for way in ways}) or readings
        maybe = listing((f"{low}-{high}" for low, high in options), "or")
        if len(ways) == 1:
            rows[row] = [ways[0][place]]
            notices.append(f"{claim.cell}: read the date {quote(claim.text)} as rolls {maybe}")
        elif len(options) > 1 or not ways:
            faults.add(
                f"{claim.cell}: {quote(claim.text)} is a date, perhaps made from {maybe}, and "
                f"{'more than one' if ways else 'no'} reading of the dates covers the die; "
                "format the cell as text and type its rolls again, or use From and To columns"
            )
    return [] if len(ways) == 1 else [span for readings in dated.values() for span in readings]


def _fillings(dates: list[tuple[Span, ...]], holes: list[Span]) -> list[dict[int, Span]]:
    """Up to two ways to fill the holes, a reading from each date, from the lowest roll up."""

    @cache
    def fill(hole: int, roll: int, left: frozenset[int]) -> list[dict[int, Span]]:
        if roll > holes[hole][1]:
            if hole + 1 == len(holes):
                return [] if left else [{}]
            return fill(hole + 1, holes[hole + 1][0], left)
        return [
            {date: (low, high)} | rest
            for date in sorted(left)
            for low, high in dates[date]
            if low == roll and high <= holes[hole][1]
            for rest in fill(hole, high + 1, left - {date})
        ][:2]

    return fill(0, holes[0][0], frozenset(range(len(dates)))) if holes else []


def _check_overlaps(
    claims: Sequence[Claim], owned: list[tuple[int, int, int]], faults: Faults
) -> None:
    reach, holder = -1, 0
    for low, high, row in owned:
        if low <= reach:
            one, other, rolls = claims[holder], claims[row], _words(low, min(high, reach))
            faults.add(
                f"{one.cell}: {one.name} lists {rolls} twice; list each roll once"
                if row == holder
                else f"{one.name} ({one.cell}) and {other.name} ({other.cell}) both claim "
                f"{rolls}; give each roll to one row"
            )
        if high > reach:
            reach, holder = high, row


def _check_ends(
    claims: Sequence[Claim], rows: list[list[Span]], first: int, last: int, faults: Faults
) -> None:
    highs = [max((high for _, high in spans), default=first) for spans in rows]
    past = [row for row, high in enumerate(highs) if high > last]
    size, die = max(highs) - first + 1, last - first + 1
    if len(past) > 1 and size in COMMON_DICE:
        past = [highs.index(max(highs))]
    for row in past:
        hint = f", or {set_die(size)}" if size in COMMON_DICE or len(past) > 1 else ""
        faults.add(
            f"{claims[row].cell}: {claims[row].name} goes up to roll {highs[row]}, but a d{die} "
            f"runs from {first} to {last}; end the table at {last}{hint}"
        )


def _check_gaps(
    claims: Sequence[Claim],
    rows: list[list[Span]],
    doubtful: list[Span],
    first: int,
    last: int,
    faults: Faults,
) -> None:
    spans = [span for spans in rows for span in spans] + doubtful
    if not spans:
        return
    ends = {high: row for row, spans in enumerate(rows) for _, high in spans}
    starts = {low: row for row, spans in enumerate(rows) for low, _ in spans}
    unread = {row for row, claim in enumerate(claims) if claim.rolls is None}
    lowest, highest = min(spans)[0], max(high for _, high in spans)
    if (dice := _SUMS.get((lowest, highest))) and not unread:
        faults.add(
            f"no row covers roll 1, and the rolls run {lowest}-{highest} as on {dice}: {ONE_DIE}"
        )
        return
    for low, high in _gaps(spans, first, last):
        before, after = ends.get(low - 1), starts.get(high + 1)
        # A row whose rolls can't be read has its own fault, and likely covers the gap beside it.
        if (before is not None and before + 1 in unread) or (after and after - 1 in unread):
            continue
        near = [
            f"{side} {claims[row].name} ({claims[row].cell})"
            for side, row in (("after", before), ("before", after))
            if row is not None
        ]
        size = highest - first + 1
        hint = f", or {set_die(size)}" if low > highest and size in COMMON_DICE else ""
        faults.add(
            f"no row covers {_words(low, high)}{', ' if near else ''}{' and '.join(near)}; "
            f"widen a range or add a row{hint}"
        )


def _gaps(spans: list[Span], first: int, last: int) -> list[Span]:
    gaps, wanted = [], first
    for low, high in [*sorted(spans), (last + 1, last + 1)]:
        if wanted < low and wanted <= last:
            gaps.append((wanted, min(low - 1, last)))
        wanted = max(wanted, high + 1)
    return gaps


def _joined(spans: list[Span], shift: int) -> tuple[Span, ...]:
    joined: list[Span] = []
    for low, high in sorted(spans):
        start = joined.pop()[0] if joined and joined[-1][1] == low + shift - 1 else low + shift
        joined.append((start, high + shift))
    return tuple(joined)


def _words(low: int, high: int) -> str:
    return f"roll {low}" if low == high else f"rolls {low}-{high}"
