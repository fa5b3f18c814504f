"""Telling a table that was made for other dice. A die is offered only if the table shows it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sim.core.errors import Fault, Faults, Where
from sim.core.text import quote
from sim.tables.cells.rolls import OPEN
from sim.tables.columns.declared import Declared
from sim.tables.die import COMMON_DICE, D66, Die, set_die
from sim.tables.rows.coverage import Claim, cover_die

_NAME_THE_DIE = Fault("give what is rolled as ").ending(
    "`die` under [classified.rules]", 'the "Die" in Rules'
)


def dice_faults(
    claims: Sequence[Claim], declared: Declared, named: Die | None, place: Where, found: list[Fault]
) -> list[Fault]:
    """The faults to report, given those `found` on the design's die and what the header names."""
    die = declared.die
    is_open = any(claim.rolls and claim.rolls.is_open for claim in claims)
    other = named if named and str(named) != str(die) and named.within_limits else None
    is_sum = bool(other and not other.single and other != D66 and (die.single or other.unlike))
    is_sum = is_sum and not is_percentile(other, die)
    doubtful = bool(other and is_open) or is_sum  # an open end fits any die
    if not found and not doubtful:
        seen = (
            declared.cells and declared.has_rolls and declared.die_given
        )  # by whoever pointed at it
        return [] if named or seen or not die.single else list(_open_ends(claims, die))
    tried = [(x, _faults_on(claims, x)) for x in _candidates(claims, die, other, is_open)]
    better = [(x, f) for x, f in tried if len(f) < len(found) + (x == other)]
    if named or not die.single:  # dice that were named yield only to a perfect fit
        better = [(x, f) for x, f in better if x == other or not f]
    # The header's dice win if the rolls have their ends. So does a d66, which needs no header.
    meant = [(x, f) for x, f in tried if x == (named or D66) and _runs_over(claims, x)]
    if better := meant or better:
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
    return found if declared.fixed else list(_other_top(claims, die)) or found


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


def _candidates(claims: Sequence[Claim], die: Die, named: Die | None, is_open: bool) -> list[Die]:
    """The header's, and those that are made whose rolls end where the table's do."""
    rolls = [claim.rolls for claim in claims if claim.rolls]
    spans = [span for each in rolls for span in each.spans or each.readings]
    found = [named]
    if spans and not is_open:
        low = min(spans)[0]
        sure = max((high for each in rolls for _, high in each.spans), default=0)
        for high in sorted({high for _, high in spans if high >= sure}):  # a date may have several
            sizes = [high, high + 1] if low == 0 else [high]
            hundreds = (high, high) not in spans  # a last row of one roll may mean "or more"
            made = (x for x in sizes if x in (*COMMON_DICE, 36, 66) or (hundreds and x % 100 == 0))
            found += [Die.running(low, high), *map(Die, made)]
    return [x for x in dict.fromkeys(found) if x and x != die and x.within_limits]


def _other_top(claims: Sequence[Claim], die: Die) -> Iterator[Fault]:
    """Of rolls that end at no die that can be told. One row past the top may be just a slip."""
    top = die.rolls[-1]
    spans = sorted((span, n) for n, x in enumerate(claims) if x.rolls for span in x.rolls.spans)
    if not spans:
        return
    (low, high), last = spans[-1][0], claims[spans[-1][1]]
    past = sum(max(span) > top for span, _ in spans)
    if spans[0][0][0] == OPEN and high not in (top, OPEN):
        cause = f"the rolls end at {high} and have no lowest, so the die can't be told from them"
    elif (high == OPEN and past) or (high == low and past > 1):
        cause = f"the last row, {quote(last.text)}, is open-ended, so the die can't be told from it"
    elif past > 1:
        cause = f"the rolls end at {high}, as no usual die does"
    else:
        return
    plain = ", since nothing is added to the roll" if past else ""
    fault = Fault(f"{cause}; for {die.words}, end the table at {top}{plain}")
    yield fault.advising(", or else ", _NAME_THE_DIE).at(last.cell)


def _open_ends(claims: Sequence[Claim], die: Die) -> Iterator[Fault]:
    """With no die in the header, an open end may hide a wrong one."""
    for claim, (low, high) in ((x, span) for x in claims if x.rolls for span in x.rolls.spans):
        takes_most = high == OPEN and any(low <= size <= die.sides / 2 for size in COMMON_DICE)
        may_be_a_sum = low == OPEN and die.sides != 100  # which never rolls 1
        if takes_most or may_be_a_sum:
            fault = Fault(
                f"{quote(claim.text)} is open-ended, so the die can't be told from it; if "
                f'{die.words} is rolled, add "{die}" to the header of the rolls'
            )
            yield fault.advising(", or else ", _NAME_THE_DIE).at(claim.cell)
