"""Single values as people type them, in a flag, a keyword or a design file."""

import math
import numbers
import re
import unicodedata
from decimal import Decimal

import numpy as np

from sim.core import limits
from sim.core.errors import InputError, at
from sim.core.text import fold, plain_dashes, quote, tidy

_NUMBER = re.compile(r"[+-]?(\d+(_\d+)*(\.\d*)?|\.\d+)(e[+-]?\d{1,4})?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
_YES_OR_NO = {"yes": True, "on": True, "1": True, "no": False, "off": False, "0": False, "": False}


def typed(text: str) -> str:
    """Typed text with its dashes, spaces and full-width signs made plain."""
    wide = re.sub("[！-～]", lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return plain_dashes(tidy(wide))


def _decimal(value: object) -> Decimal | None:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, bool | np.bool_):
        return None
    if isinstance(value, Decimal):
        value = str(value)
    if isinstance(value, numbers.Integral):
        return Decimal(int(value))
    if isinstance(value, numbers.Real):
        return Decimal(repr(float(value))) if math.isfinite(value) else None
    if isinstance(value, str) and len(value) < 200 and _NUMBER.fullmatch(text := typed(value)):
        return Decimal(text)
    return None


def whole_number(value: object, least: int, most: int) -> int:
    """Reads 3, 3.0, "3", "1e6", "1_000" and "1,000,000"."""
    if type(value) is int and least <= value <= most:
        return value
    grouped = isinstance(value, str) and _THOUSANDS.fullmatch(value.strip())
    exact = _decimal(str(value).replace(",", "") if grouped else value)
    if exact is None or exact != exact.to_integral_value():
        raise InputError(f"expected a whole number, not {quote(value)}")
    if exact < least:
        raise InputError(f"must be at least {least:,}, not {quote(value)}")
    if exact > most:
        raise InputError(f"{quote(value)} is past the limit of {most:,}")
    return int(exact)


def is_percent(value: object) -> bool:
    return isinstance(value, str) and typed(value).endswith("%")


def decimal_number(value: object) -> Decimal:
    """Reads 0.05, "0.05", "5%", "5 %" and "2,5 %", without rounding."""
    percentage = is_percent(value)
    exact = _decimal(typed(str(value))[:-1].replace(",", ".") if percentage else value)
    if exact is None or abs(exact) > 10**15:
        raise InputError(f'expected a number such as 0.05 or "5%", not {quote(value)}')
    return exact / 100 if percentage else exact


def chance(value: object, least: int = 0) -> float:
    """A chance, or with `least` -1 a difference of chances."""
    exact = decimal_number(value)
    if not least <= exact <= 1:
        fits = least <= exact / 100 <= 1 and abs(exact) > 1 and not is_percent(value)
        hint = f'; for a percentage write "{exact:f}%"' if fits else ""
        raise InputError(
            f"expected a chance from {least} to 1 ({least:.0%} to 100%), not {quote(value)}{hint}"
        )
    return float(exact)


def yes_or_no(value: object) -> bool:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, str) and fold(value) in ("true", "false"):
        return fold(value) == "true"
    raise InputError(f"expected true or false, not {quote(value)}")


def is_on(name: str, value: object) -> bool:
    """A keyword such as `exact`. To Python, the text "false" is true."""
    if not isinstance(value, str):
        return bool(value)
    with at(name):
        return yes_or_no(_YES_OR_NO.get(fold(value), value))


def without_times(value: object) -> object:
    """The number in "x3" and "3×"; anything else as it is."""
    found = isinstance(value, str) and re.fullmatch(r"[x×*] ?(\S+)|(\S+) ?[x×]", fold(typed(value)))
    return found[1] or found[2] if found else value


def times(value: object, least: int = 0) -> int:
    """Reads 3, "x3" and "×3"."""
    return whole_number(without_times(value), least, limits.STAT)


def words(value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"expected text in quotes, not {quote(value)}")
    return value


def title(value: object) -> str:
    """The name of a goal or a scene."""
    if not (name := tidy(words(value))):
        raise InputError("can't be empty")
    return name
