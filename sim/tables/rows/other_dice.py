"""Telling a table that was made for other dice. Each die that is suggested has been tried."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import prod

from sim.core import limits
from sim.core.errors import Fault, Faults, Mend, Where
from sim.core.text import quote
from sim.core.toml import setting
from sim.tables.cells.rolls import OPEN, every_roll, ways_of
from sim.tables.columns.headers import unlike_dice
from sim.tables.columns.layout import Declared, Layout
from sim.tables.die import COMMON_DICE, D66, DIE_KEYS, Die, set_die
from sim.tables.rows.coverage import Claim, cover_die


def dice_faults(
    claims: Sequence[Claim], declared: Declared, named: Die | None, place: Where, found: list[Fault]
) -> list[Fault]:
    """The faults to report, given those `found` on the design's die and what the header names."""
    die = declared.die
    is_open = any(claim.rolls and claim.rolls.is_open for claim in claims)
    other = named if named and str(named) != str(die) else None
    is_sum = bool(other and not other.single and other != D66 and die.single)
    is_sum = is_sum and not is_percentile(other, die)
    doubtful = bool(other and is_open) or is_sum  # an open end fits any die
    if not found and not doubtful:
        return [] if named or not die.single else list(_open_ends(claims, die))
    tried = [(x, _faults_on(claims, x)) for x in _candidates(claims, die, other)]
    better = [(x, f) for x, f in tried if len(f) < len(found) + (x == other)]
    if named or not die.single:  # dice that were named yield only to a perfect fit
        better = [(x, f) for x, f in better if x == other or not f]
    # The header's dice win if the rolls have their ends. So does a d66, which needs no header.
    meant = [(x, f) for x, f in tried if x == (named or D66) and _runs_over(claims, x)]
    better = meant or better
    if better:
        best, left = min(better, key=lambda one: len(one[1]))
        says = f"names {best.words}" if best == other else f"has the rolls of {best.words}"
        fault = Fault(f"{place} {says}, but {declared.die_is}").about(place)
        if declared.fixed:
            return [fault.advising("; ", declared.for_die(best))]
        or_else = "" if best == other else f"; if not, give each roll of {die.words} to one row"
        return [replace(fault.advising("; ", set_die(best)), aside=or_else), *left]
    if other and doubtful:
        fix = f'head the column "{die}" if that is what is rolled'
        fault = Fault(f"{place} names {other.words}, but {declared.die_is}; {fix}")
        return [*found, fault.about(place)]
    return found


def unlike_dice_fault(layout: Layout, claims: Sequence[Claim], found: list[Fault]) -> Fault | None:
    """A design can't name such dice, so their ways must be counted as the faces of one die."""
    sides = unlike_dice(layout.rolls[0].header)
    rolls = [claim.rolls for claim in claims if claim.rolls]
    if not sides or (layout.die.single and not found and not any(x.is_open for x in rolls)):
        return None
    place, size = layout.place(layout.rolls[0]), prod(sides)
    fault = Fault(f"{place} names unlike dice").about(place)
    if layout.declared.fixed:
        return fault.advising(f", but {layout.declared.die_is}; ", layout.declared.for_die(None))
    if size > limits.STAT:
        return fault.advising(
            f" with over {limits.STAT:,} ways to roll; ", "use fewer or smaller dice"
        )
    every = every_roll(sides)
    ways = [ways_of(each, every) for each in rolls]
    counts = f" ({', '.join(map(str, ways))})" if sum(ways) == size and len(ways) < 50 else ""
    count_them = f'give each row\'s ways{counts} in a column "Faces"'
    fault = fault.advising(f", which have {size} ways to roll; ", count_them)
    if "roll" in layout.picked:
        fault = fault.ending(
            ', give "Faces" as the roll in `columns`', ', give "Faces" as the "Column of rolls"'
        )
    return fault.advising(", and ", Mend(DIE_KEYS, size, f"set {setting(DIE_KEYS, size)}"))


def is_percentile(named: Die | None, die: Die) -> bool:
    """Two d10s also make a d100, when read as tens and units."""
    return (named, die) == (Die(10, 2), Die(100))


def _faults_on(claims: Sequence[Claim], die: Die) -> list[Fault]:
    faults = Faults()
    cover_die(claims, die, faults, [])
    return faults.found


def _runs_over(claims: Sequence[Claim], die: Die) -> bool:
    ends = [end for claim in claims if claim.rolls for span in claim.rolls.spans for end in span]
    return bool(ends) and (min(ends), max(ends)) == (die.rolls[0], die.rolls[-1])


def _candidates(claims: Sequence[Claim], die: Die, named: Die | None) -> list[Die]:
    rolls = [x.rolls for x in claims if x.rolls and (x.rolls.spans or x.rolls.readings)]
    spans = [span for each in rolls for span in each.spans or each.readings]
    found = [named]
    if spans and not any(each.is_open for each in rolls):
        low = min(spans)[0]
        sure = max((high for each in rolls for _, high in each.spans), default=0)
        past = sum(each.ends[1] > die.rolls[-1] for each in rolls)  # one may be a slip
        for high in sorted({high for _, high in spans if high >= sure}):  # a date may have several
            sizes = [high, high + 1] if low == 0 else [high]
            likely = (x for x in sizes if x in (*COMMON_DICE, 36, 66) or past > 1)
            found += [Die.running(low, high), *map(Die, likely)]
    return [x for x in dict.fromkeys(found) if x and x != die and x.within_limits]


def _open_ends(claims: Sequence[Claim], die: Die) -> Iterator[Fault]:
    """With no die in the header, an open end may hide a wrong one."""
    spans = [(x, span) for x in claims if x.rolls for span in x.rolls.spans]
    no_lowest = any(low == OPEN for _, (low, _) in spans)
    for claim, (low, high) in spans:
        smaller = [size for size in COMMON_DICE if low <= size <= die.sides / 2]
        if high == OPEN and smaller:
            other = Fault("else name the dice in the header and ").ending(
                'in the design, as in `die = "3d6"`', 'as the "Die" in Rules, such as 3d6'
            )
            fault = Fault(
                f"{quote(claim.text)} would take most of the die; write {low}-{die.sides} if that "
                "is meant"
            )
            advice = other if no_lowest else set_die(Die(smaller[0]))
            yield fault.advising(", or ", advice).at(claim.cell)
        elif low == OPEN and die.sides != 100:  # it may be a sum of dice, which never rolls 1
            yield Fault(
                f"{quote(claim.text)} has no lowest roll; write it as a range, "
                f'or head the column "{die}" if one die is rolled'
            ).at(claim.cell)
