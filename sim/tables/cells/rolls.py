"""The rolls that one cell gives, in the sheet's own numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from sim.core import limits
from sim.core.errors import InputError
from sim.core.text import quote
from sim.core.values import typed
from sim.tables.cells.dates import date_readings, serial_readings
from sim.tables.cells.numbers import check_cell, whole
from sim.tables.die import Span

OPEN = -1  # the end of "96+" or "5 or less" that the die decides

_N = r"(\d{1,6})"
_RANGE = re.compile(rf"{_N}(?: ?(?:-+|\.\.+|[…~〜→]|to|through|thru|bis|à|al?|tot|до) ?{_N})?")
_AND_UP = re.compile(rf"{_N} ?(?:\+|(?:or|and|&) (?:more|higher|above|over|up))|(?:≥|>=) ?{_N}")
_AND_DOWN = re.compile(rf"{_N} (?:or|and|&) (?:less|lower|below|under)|(?:≤|<=|up to) ?{_N}")
_LIST = re.compile(r"[,;&、]|\b(?:and|or)\b")
_BRACKETS = re.compile(r"[\[(【](.*)[\])】]")
_NO_ROLL = re.compile(r"-*|\*|n/?a|none|(aim(ed)?|called)( shots?)?( only)?")
_THOUSAND = re.compile(r"(?<![\d,.])(10?)[,. ]000(?!\d)")


@dataclass(frozen=True)
class Rolls:
    spans: tuple[Span, ...] = ()  # a 0 on its own is left as (0, 0): the table says what it means
    readings: tuple[Span, ...] = ()  # for a date, in place of spans: the ranges it may have been

    @property
    def is_open(self) -> bool:
        return any(OPEN in span for span in self.spans)

    @property
    def ends(self) -> Span:
        """Roughly where it starts and stops, which is enough to tell rolls from other numbers."""
        spans = self.spans or self.readings
        return spans[0][0], spans[-1][1]


def parse_rolls(cell: str) -> Rolls:
    """Reads 01-07, 65, 97-00, 1 to 10, 17–45%, 96+, [1,10], lists of those, and dates."""
    check_cell(cell, "its rolls, or - if it can only be aimed at")
    if rolls := _parse(cell):
        return rolls
    raise InputError(f"is {quote(cell)}; write rolls as 01-07, 65 or 11,12")


def says_no_roll(cell: str) -> bool:
    """Of a row that can only be aimed at."""
    return bool(_NO_ROLL.fullmatch(typed(cell).lower().strip("()")))


@lru_cache(maxsize=2**15)
def try_rolls(cell: str) -> Rolls | None:
    try:
        return _parse(cell)
    except InputError:
        return None


def _parse(cell: str) -> Rolls | None:
    # People write '01-07 or ="01-07" to keep a spreadsheet from making a date of it.
    text = typed(cell).lower().lstrip("'").rstrip("*†‡")
    text = text[2:-1] if text.startswith('="') and text.endswith('"') else text
    if found := _BRACKETS.fullmatch(text):  # in which a pair is the two ends
        text = re.sub(rf"^ ?{_N} ?[,;] ?{_N} ?$", r"\1-\2", found[1])
    text = _THOUSAND.sub(r"\g<1>000", text.replace("%", "")).strip()
    single = whole(text) if "," not in text else None
    if single is not None and single >= 0:
        dates = serial_readings(single)
        return Rolls(readings=dates) if dates else Rolls(((single, single),))
    if found := _AND_UP.fullmatch(text):
        return Rolls(((int(found[1] or found[2]), OPEN),))
    if found := _AND_DOWN.fullmatch(text):
        return Rolls(((OPEN, int(found[1] or found[2])),))
    if re.fullmatch(r"\d{1,5}(/\d{1,5}){1,20}", text):
        faces = [int(face) for face in text.split("/")]
        if all(b == a + 1 for a, b in pairwise(faces)):
            return Rolls(((faces[0], faces[-1]),))
    spans = []
    for part in _LIST.split(text.replace(", and ", ",").replace(", or ", ","), limits.STAT):
        if not (found := _RANGE.fullmatch(part.strip())):
            dates = date_readings(text)
            return Rolls(readings=dates) if dates else None
        spans.append(span(int(found[1]), found[2] or found[1]))
    return Rolls(tuple(spans))


def span(low: int, high_digits: str) -> Span:
    """A range. Zeros at its end are the top of the die: 97-00 ends at 100, and 9-0 at 10."""
    high = int(high_digits)
    if high == 0 and low > 0:
        high = 10 ** max(len(str(low)), len(high_digits))
    if high < low:
        raise InputError(f"runs backwards, from {low} to {high}; put the lower roll first")
    return low, high


def one_roll(cell: str) -> int:
    """A From or a To cell."""
    check_cell(cell, "a roll")
    value = whole(_THOUSAND.sub(r"\g<1>000", typed(cell).removesuffix("%")))
    if value is None or value < 0:
        raise InputError(f"is {quote(cell)}; write one roll, as a whole number")
    return value


def pair_rolls(low: int, high: str) -> Rolls:
    """A From roll with its To cell, which may be left empty for a single face."""
    if typed(high) in ("", "-"):
        return Rolls(((low, low),))
    value = one_roll(high)
    return Rolls((span(low, "00" if typed(high) == "00" else str(value)),))


def without_decimal_commas(cells: Sequence[str]) -> list[str]:
    """A column with 7,0 read as 7. On its own, 9,0 or 99,00 is a list of the top two faces."""
    decimals = {cell for cell in cells if re.fullmatch(r"\d+,00?", cell)}
    if len(decimals) == 1 and re.fullmatch("9+,0+|0+,0+", min(decimals)):
        return list(cells)
    return [cell.partition(",")[0] if cell in decimals else cell for cell in cells]


def follow_on(ends: Sequence[Span]) -> bool:
    """Whether most of these ranges start where another stops, as a die's do and ratings don't."""
    steps = ((a[1], b[0] - a[1]) for a, b in pairwise(sorted(ends)))
    # A d66 goes from 16 to 21.
    joints = [step == 1 or (step == 5 and end in range(16, 57, 10)) for end, step in steps]
    distinct = len({low for low, _ in ends}) >= 0.8 * len(ends)
    return bool(joints) and distinct and 2 * sum(joints) >= len(joints)
