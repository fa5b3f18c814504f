"""Fitting the rows' rolls to the die, so that each face belongs to exactly one row."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from sim.core.errors import Faults, Where
from sim.core.text import listing, quote
from sim.tables.cells.rolls import OPEN, Rolls
from sim.tables.die import Die, Span
from sim.tables.sheet import Assumption, LayoutNote

_MOST_DATES = 12  # each starts on its own roll, which is a month's number or less


@dataclass(frozen=True)
class Claim:
    """One row's rolls, with what a message needs to point at them."""

    name: str
    cell: Where
    text: str
    rolls: Rolls | None  # None if they couldn't be read


@dataclass(frozen=True)
class Cover:
    spans: list[tuple[Span, ...]]  # each row's faces, counted from 1
    first_roll: int = 1


def cover_die(claims: Sequence[Claim], die: Die, faults: Faults, notices: list[str]) -> Cover:
    first_roll, lone_zero = _zero(claims, die.sides) if die.single else (1, 0)
    rolls = die.rolls if first_roll else range(die.sides)
    if not first_roll:
        notices.append(LayoutNote(f"the rolls run from 0 to {rolls[-1]}, so 0 is the lowest face"))
    rows: list[list[Span]] = []
    for claim in claims:
        spans = [(lone_zero,) * 2 if x == (0, 0) else x for x in (claim.rolls or Rolls()).spans]
        rows.append([_close(claim, span, rolls[0], rolls[-1], notices) for span in spans])
    doubtful = _repair_dates(claims, rows, rolls, faults, notices)
    owned = sorted((*span, row) for row, spans in enumerate(rows) for span in spans)
    _check_overlaps(claims, owned, faults)
    _check_ends(claims, rows, die, rolls, faults)
    _check_gaps(claims, rows, doubtful, rolls, faults)
    return Cover([_faces(spans, rolls) for spans in rows], first_roll)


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
    notices.append(Assumption(f"{claim.cell}: read {quote(claim.text)} as {_words(low, high)}"))
    return low, high


def _repair_dates(
    claims: Sequence[Claim],
    rows: list[list[Span]],
    rolls: Sequence[int],
    faults: Faults,
    notices: list[str],
) -> list[Span]:
    """Give dates their ranges if only one choice covers the die; else return all they may be."""
    dated = {row: x.rolls.readings for row, x in enumerate(claims) if x.rolls and x.rolls.readings}
    if not dated:
        return []
    holes = _gaps([span for spans in rows for span in spans], rolls)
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
                f"{quote(claim.text)} is a date, perhaps made from {maybe}, and "
                f"{'more than one' if ways else 'no'} reading of the dates covers the die; "
                "format the cell as text and type its rolls again, or use From and To columns",
                at=claim.cell,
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
            if row == holder:
                faults.add(f"{one.name} lists {rolls} twice; list each roll once", at=one.cell)
            else:
                both = f"{one.name} ({one.cell}) and {other.name} ({other.cell})"
                faults.add(
                    f"{both} both claim {rolls}; give each roll to one row", one.cell, other.cell
                )
        if high > reach:
            reach, holder = high, row


def _check_ends(
    claims: Sequence[Claim], rows: list[list[Span]], die: Die, rolls: Sequence[int], faults: Faults
) -> None:
    runs = f"{die.words} runs from {rolls[0]} to {rolls[-1]}"
    for claim, spans in zip(claims, rows, strict=True):
        odd = max((end for span in spans for end in span if end not in rolls), default=None)
        if odd is None:
            continue
        if odd > rolls[-1]:
            fault = f"goes up to roll {odd}, but {runs}; end the table at {rolls[-1]}"
        elif odd < rolls[0]:
            fault = f"has roll {odd}, but {runs}; start the table at {rolls[0]}"
        else:
            fault = f"has roll {odd}, which {die.words} skips; give each digit from 1 to 6"
        faults.add(f"{claim.name} {fault}", at=claim.cell)


def _check_gaps(
    claims: Sequence[Claim],
    rows: list[list[Span]],
    doubtful: list[Span],
    rolls: Sequence[int],
    faults: Faults,
) -> None:
    spans = [span for spans in rows for span in spans] + doubtful
    if not spans and not all(claim.rolls for claim in claims):
        return
    faces = [(row, span) for row, spans in enumerate(rows) for span in _faces(spans, rolls)]
    ends, starts = {high: row for row, (_, high) in faces}, {low: row for row, (low, _) in faces}
    unread = {row for row, claim in enumerate(claims) if claim.rolls is None}
    for low, high in _gaps(spans, rolls):
        before, after = ends.get(rolls.index(low)), starts.get(rolls.index(high) + 2)
        # A row whose rolls can't be read has its own fault, and likely covers the gap beside it.
        if (before is not None and before + 1 in unread) or (after and after - 1 in unread):
            continue
        sides = (("after", before), ("before", after))
        near = {side: claims[row] for side, row in sides if row is not None}
        words = " and ".join(f"{side} {x.name} ({x.cell})" for side, x in near.items())
        faults.add(
            f"no row covers {_words(low, high)}{', ' if near else ''}{words}; "
            "widen a range or add a row",
            *(claim.cell for claim in near.values()),
        )


def _gaps(spans: list[Span], rolls: Sequence[int]) -> list[Span]:
    gaps, covered = [], 0
    for first, last in [*_faces(spans, rolls), (len(rolls) + 1, len(rolls))]:
        if covered < first - 1:
            gaps.append((rolls[covered], rolls[first - 2]))
        covered = last
    return gaps


def _faces(spans: list[Span], rolls: Sequence[int]) -> tuple[Span, ...]:
    """The runs of faces that have these rolls."""
    joined: list[Span] = []
    for low, high in sorted(spans):
        first, last = bisect_left(rolls, low) + 1, bisect_right(rolls, high)
        if joined and first <= joined[-1][1] + 1:
            joined[-1] = joined[-1][0], max(joined[-1][1], last)
        elif first <= last:
            joined.append((first, last))
    return tuple(joined)


def _words(low: int, high: int) -> str:
    return f"roll {low}" if low == high else f"rolls {low}-{high}"
