"""Telling a table that was made for other dice. Each die that is suggested has been tried."""

from collections.abc import Iterator, Sequence

from sim.core.errors import Faults
from sim.core.text import quote
from sim.tables.coverage import Claim, cover_die
from sim.tables.die import COMMON_DICE, D66, Die, set_die
from sim.tables.rolls import OPEN


def dice_faults(
    claims: Sequence[Claim], die: Die, named: Die | None, place: str, found: list[str]
) -> list[str]:
    """The faults to report, given those `found` on the design's die and what the header names."""
    is_open = any(claim.rolls and claim.rolls.is_open for claim in claims)
    other = named if named and str(named) != str(die) else None
    is_sum = bool(other and not other.single and other != D66 and die.single)
    is_sum = is_sum and not is_percentile(other, die)
    doubtful = bool(other and is_open) or is_sum  # an open end fits any die
    if not found and not doubtful:
        return [] if named or not die.single else list(_open_ends(claims, die))
    tried = [(x, _faults_on(claims, x)) for x in _candidates(claims, die, other)]
    better = [(x, f) for x, f in tried if len(f) < len(found) + (x == other)]
    if better:
        best, left = min(better, key=lambda one: len(one[1]))
        says = f"names {best.words}" if best == other else f"has the rolls of {best.words}"
        mend = "" if best == other else f"; if not, give each roll of {die.words} to one row"
        return [
            f"{place} {says}, but the design's die is {die.words}; {set_die(best)}{mend}",
            *left,
        ]
    if other and doubtful:
        fix = f'head the column "{die}" if that is what is rolled'
        return [*found, f"{place} names {other.words}, but the design's die is {die.words}; {fix}"]
    return found


def is_percentile(named: Die | None, die: Die) -> bool:
    """Two d10s also make a d100, when read as tens and units."""
    return (named, die) == (Die(10, 2), Die(100))


def _faults_on(claims: Sequence[Claim], die: Die) -> list[str]:
    faults = Faults()
    cover_die(claims, die, faults, [])
    return faults.found


def _candidates(claims: Sequence[Claim], die: Die, named: Die | None) -> list[Die]:
    rolls = [claim.rolls for claim in claims if claim.rolls]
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


def _open_ends(claims: Sequence[Claim], die: Die) -> Iterator[str]:
    """With no die in the header, an open end may hide a wrong one."""
    spans = [(x, span) for x in claims if x.rolls for span in x.rolls.spans]
    no_lowest = any(low == OPEN for _, (low, _) in spans)
    for claim, (low, high) in spans:
        smaller = [size for size in COMMON_DICE if low <= size <= die.sides / 2]
        if high == OPEN and smaller:
            other = 'else name the dice in the header and in the design, as in `die = "3d6"`'
            yield (
                f"{claim.cell}: {quote(claim.text)} would take most of the die; write "
                f"{low}-{die.sides} if that is meant, or "
                f"{other if no_lowest else set_die(Die(smaller[0]))}"
            )
        elif low == OPEN and die.sides != 100:  # it may be a sum of dice, which never rolls 1
            yield (
                f"{claim.cell}: {quote(claim.text)} has no lowest roll; write it as a range, "
                f'or head the column "{die}" if one die is rolled'
            )
