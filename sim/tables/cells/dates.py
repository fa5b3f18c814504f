"""A spreadsheet's dates, and the ranges that it may have turned into them."""

import re
from contextlib import suppress
from datetime import date, timedelta

from sim.core.text import fold
from sim.tables.die import Span

DAY_ZERO = date(1899, 12, 30)
_SERIALS = range(10_959, 73_051)  # 1930 to 2099, all past the largest die

# How each month's name starts, in the languages that spreadsheets are commonly set to.
_MONTHS = (
    "jan jän ene gen sty led tammi oca янв січ",
    "feb fév fev lut úno helmi şub фев лют",
    "mar mär mrz mrt maa már bře мар бер",
    "apr avr abr ápr kwi dub huhti nis апр кві",
    "may mai mag mei maj máj kvě touko май мая тра",
    "jun juin giu jún cze čvn kesä haz июн чер",
    "jul juil lug júl lip čvc heinä tem июл лип",
    "aug aoû aou ago ağu sie srp elo авг сер",
    "sep set sze wrz zář syys eyl сен вер",
    "oct okt ott out paź říj loka eki окт жов",
    "nov lis marras kas ноя лис",
    "dec déc dez dic des gru pro joulu ara дек гру",
)
_STARTS = {fold(start): month for month, x in enumerate(_MONTHS, 1) for start in x.split()}
_TIME = re.compile(r"[ t]\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]m|z)?$")
_FILLER = re.compile(r"\bde\b|(?<=\d)(st|nd|rd|th)\b|[年月日년월일]|\bг\b")
_NUMERIC = re.compile(r"\d+( ?[-/.] ?\d+){2}\.?|\d\d?/\d+|\d\d?\. ?\d\d?\.|[\d ]+[年月년월].*")


def number_text(number: float, kind: str, day_zero: date) -> str:
    """A number in full, whatever its format rounds away. A date is a count of days."""
    # A roll typed over a date keeps the date's format, but is far too early to be one.
    if kind == "date" and number > 1_000:
        with suppress(OverflowError):
            return (day_zero + timedelta(days=number)).isoformat()
    return f"{number * 100:.12g}%" if kind == "percentage" else f"{number:.12g}"


def serial_readings(serial: int) -> tuple[Span, ...]:
    """For a date shown as the number that a spreadsheet keeps it as."""
    if serial not in _SERIALS:
        return ()
    return date_readings((DAY_ZERO + timedelta(days=serial)).isoformat())


def date_readings(text: str) -> tuple[Span, ...]:
    """Each range, lowest roll first, that could have become this date. Empty if it is no date."""
    if len(text) > 40:
        return ()
    text = _TIME.sub("", fold(text))
    bare = _FILLER.sub(" ", text)
    words, digits = re.findall(r"[^\W\d]+", bare), re.findall(r"\d+", bare)
    if re.search(r"[^-\w/., ']", bare) or len(words) > 1 or len(words) + len(digits) not in (2, 3):
        return ()
    numbers = [int(number) for number in digits]
    if words:
        starts = (words[0][:size] for size in range(6, 2, -1))
        month = next((_STARTS[start] for start in starts if start in _STARTS), 0)
        orders = [(month, *numbers), (month, *numbers[::-1])]
    elif not _NUMERIC.fullmatch(text):
        return ()
    elif len(numbers) == 2:
        orders = [tuple(numbers), tuple(numbers[::-1])]
    else:
        a, b, c = numbers
        orders = [(a, b, c), (b, a, c), (b, c, a)] if len(digits[2]) < 4 else [(a, b, c), (b, a, c)]
    return tuple(sorted({span for order in orders for span in _readings(*order)}))


def _readings(month: int, day: int, year: int | None = None) -> list[Span]:
    """A pair is taken as a day and a month, in either order, or as a month and a year."""
    if not 1 <= month <= 12:
        return []
    spans = [(min(month, day), max(month, day))] if 1 <= day <= 31 else []
    # With a month and a year, the day is the first, or isn't shown.
    if year is not None and day != 1:
        return spans
    year = day if year is None else year
    if (year < 100 or 1900 <= year < 2100) and month <= (year % 100 or 100):
        spans.append((month, year % 100 or 100))
    return spans
