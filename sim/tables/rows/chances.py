"""A column of chances or counts, as numbers of faces."""

from collections.abc import Sequence
from math import fsum

from sim.core import limits
from sim.core.errors import Fault, Faults, InputError, Where
from sim.core.text import quote
from sim.tables.cells.numbers import NOISE, Share, agrees, check_cell, on_die, share
from sim.tables.columns.declared import Declared
from sim.tables.columns.headers import says_percent
from sim.tables.die import COMMON_WAYS, Die
from sim.tables.rows.coverage import Claim, Cover
from sim.tables.sheet import Assumption


def parse_chance(cell: str) -> Share:
    check_cell(cell, "its chance")
    found = share(cell)
    if found is None or found.value < 0:
        raise InputError(f"is {quote(cell)}; write a chance as 7%, or as a number of faces")
    return found


def style_of(shares: Sequence[Share], header: str, die: int) -> str:
    """Whether numbers without a sign are "percent", "fraction" or "faces"."""
    units, total = {found.unit for found in shares}, fsum(found.value for found in shares)
    if "%" in units:
        return "percent"
    if "/" in units or (total < 1.5 and any(found.value % 1 for found in shares)):
        return "fraction"
    if says_percent(header) and total != 1:
        return "percent"
    if total == die:
        return "faces"
    if total == 1:
        return "fraction"
    rounded = die != 100 and abs(total - 100) <= min(2, fsum(found.slack for found in shares))
    return "percent" if rounded else "faces"


def _uneven(shares: Sequence[Share | None], style: str, die: int) -> list[int]:
    """The rows whose shares are no whole number of faces."""
    faces = [round(on_die(found, style, die)[0]) if found else 0 for found in shares]
    return [
        row
        for row, found in enumerate(shares)
        if found and not (agrees(found, style, faces[row], die) and (faces[row] or not found.value))
    ]


def _share_out_evenly(shares: Sequence[Share | None], style: str, die: int) -> bool:
    faces = sum(round(on_die(found, style, die)[0]) for found in shares if found)
    return faces == die and not _uneven(shares, style, die)


def share_out(
    claims: Sequence[Claim],
    shares: Sequence[Share | None],
    place: Where,
    style: str,
    declared: Declared,
    faults: Faults,
    notices: list[str],
) -> Cover:
    """The rows, laid end to end. Chances are never scaled to fit: a row may be missing."""
    die = declared.die
    size, before = die.all_ways, len(faults.found)
    exact = [on_die(found, style, size)[0] if found else 0 for found in shares]
    ways = [round(value) for value in exact]
    uneven = _uneven(shares, style, size)
    fits = (Die(x) for x in COMMON_WAYS if uneven and _share_out_evenly(shares, style, x))
    other_die = next(map(declared.for_die, fits), None)
    for row in uneven:
        fault = Fault(
            f"{claims[row].name}'s {quote(claims[row].text)} is {exact[row]:.6g} {die.unit}s of "
            f"{die.words}; give it a whole number of {die.unit}s"
        )
        faults.add(fault.advising(", or ", other_die), at=claims[row].cell)
        other_die = None  # it is offered once
    total = fsum(exact)
    short = abs(total - size) > size / 50 if uneven else sum(ways) != size
    if short and None not in shares:
        if style == "faces":
            # Twice the die's faces are more likely two tables.
            weights = total % 1 == 0 and total % size and 1.1 * size < total <= limits.STAT
            likely = total in COMMON_WAYS or weights
            fault = Fault(f"{place} adds up to {total:g} faces, not {size}; mend the counts")
            fault = fault.advising(", or ", declared.for_die(Die(int(total))) if likely else None)
        elif abs(total - size) > size * NOISE:
            percent = 100 * total / size
            fault = Fault(f"{place} adds up to {percent:.6g}%, not 100%; mend the chances")
        else:
            fault = Fault(f"{place} is too rounded to share out {die.words}; give numbers of faces")
        faults.add(fault, place)
    if any(abs(value - count) > size * NOISE for value, count in zip(exact, ways, strict=True)):
        said = f"{place}: rounded the chances to whole {die.unit}s of {die.words}"
        notices.append(Assumption(said))
    spans = die.end_to_end(ways)
    if spans is None and len(faults.found) == before and None not in shares:
        fault = Fault(f"in this order, the rows of {place} don't end on whole rolls of {die.words}")
        advice = declared.for_die(None) if declared.fixed else 'add a "Roll" column'
        fault = fault.advising("; ", advice)
        if not declared.fixed and Die(size).within_limits:
            fault = fault.advising(", or ", declared.for_die(Die(size)))
        faults.add(fault, place)
    return Cover([((first, last),) if first <= last else () for first, last in spans or ()])
