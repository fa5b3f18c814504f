"""What one cell holds, when it should be a number."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from sim.core import limits
from sim.core.errors import InputError
from sim.core.listener import check_cancelled
from sim.core.text import quote
from sim.core.values import decimal_number, typed
from sim.tables.cells.worksheet import RECALCULATE, Unsaved

NOISE = 1e-9
GROUPED = re.compile(r"\d+[.,]\d{3}")
_ERROR = re.compile(r"#(N/A|NV|N/D|Н/Д|[¡¿]?[^\W\d][\w/]{1,14}[!?]|#{3,})|Err:\d{3}")
_RATIO = re.compile(r"(\d{1,5}) ?(?:/|in) ?([1-9]\d{0,4})")
_MULTIPLIER = re.compile(r"[x×*] ?([\d½¼¾⅓⅔][\d½¼¾⅓⅔.,/ ]{0,9})|([\d½¼¾⅓⅔.,/ ]{1,10}?) ?[x×]")


@dataclass(frozen=True)
class Share:
    """A chance, or a count of faces, as written."""

    value: float
    unit: str  # "%", "/" for a ratio, or none
    slack: float  # half of its last digit: how far rounding may have moved it


@lru_cache(maxsize=2**15)
def number(text: str) -> Decimal | None:
    """Reads 4, 4.0, 4,0 and '4."""
    try:
        return None if "%" in typed(text) else decimal_number(text.lstrip("'").replace(",", "."))
    except InputError:
        return None


def whole(text: str) -> int | None:
    value = number(text)
    return int(value) if value is not None and value == value.to_integral_value() else None


def multiplier(text: str) -> str | None:
    """The number in x2, 2x or ×½."""
    found = _MULTIPLIER.fullmatch(typed(text).lower())
    return (found[1] or found[2]) if found else None


@lru_cache(maxsize=2**15)
def share(text: str) -> Share | None:
    text = typed(text)
    if ratio := _RATIO.fullmatch(text):
        return Share(int(ratio[1]) / int(ratio[2]), "/", 0)
    value = number(text.removesuffix("%").removeprefix("%"))
    if value is None:
        return None
    slack = 0.5 * 10.0 ** min(0, int(value.as_tuple().exponent))
    return Share(float(value), "%" if "%" in text else "", slack)


def on_die(found: Share, style: str, die: int) -> tuple[float, float]:
    """A share in faces, and how far rounding may have moved that."""
    whole = {"%": 100, "/": 1}.get(found.unit) or {"percent": 100, "fraction": 1}.get(style, die)
    slack = 0 if style == "faces" or (whole == 1 and found.value % 1 == 0) else found.slack
    return found.value * die / whole, (slack / whole + NOISE) * die


def agrees(found: Share, style: str, faces: int, die: int) -> bool:
    exact, slack = on_die(found, style, die)
    return abs(exact - faces) <= slack


def is_broken(text: str) -> bool:
    return isinstance(text, Unsaved) or bool(_ERROR.fullmatch(text))


def check_cell(text: str, wanted: str) -> None:
    """Refuse a cell that has no value."""
    check_cancelled()
    if isinstance(text, Unsaved):
        raise InputError(f"is a formula with no saved value; {RECALCULATE}, or type in {wanted}")
    if is_broken(text):
        raise InputError(f"is the error {quote(text)}; mend its formula, or type in {wanted}")
    if not text:
        raise InputError(f"is empty; type in {wanted}")


def read_rating(cell: str, *, decimals: bool = False) -> int:
    """Or a DF. `decimals` if 8.000 is known to be eight."""
    wanted = f"a whole number from 0 to {limits.STAT:,}"
    check_cell(cell, wanted)
    if GROUPED.fullmatch(cell) and not decimals:
        raise InputError(f"is {quote(cell)}, a decimal or thousands; write it with digits alone")
    value = whole(cell)
    if value is not None and value > limits.STAT:
        raise InputError(f"is {quote(cell)}, past the limit of {limits.STAT:,}; write {wanted}")
    if value is None or value < 0:
        raise InputError(f"is {quote(cell)}; write {wanted}")
    return value
