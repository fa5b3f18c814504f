"""The 3d6 hit locations: the standard table, and a designer's sheet in its place."""

import re
import unicodedata
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import numpy as np

from sim.core.errors import InputError
from sim.core.text import fold, quote
from sim.core.values import decimal_number, typed
from sim.engine.arrays import Ints, Whole
from sim.tables import Sheet
from sim.tables.cells.dates import date_readings, serial_readings
from sim.tables.cells.numbers import check_cell, whole
from sim.tables.columns.declared import Declared, Fixed, Headers
from sim.tables.die import Die
from sim.tables.locations import LocationTable, Row
from sim.tables.reading import parse_sheet
from sim.tables.writing import sheet_csv

PARTS = 600  # a multiplier is held as a whole number of 600ths
COLUMNS = ("STUNx", "N STUN", "BODYx")

_DIE = Die(6, 3)
_MOST = 100
_WANTED = f"a number from 0 to {_MOST}, such as 2, 1.5 or x1/2"
_SIGNS = {
    PARTS // 4: "¼",
    PARTS // 3: "⅓",
    PARTS // 2: "½",
    2 * PARTS // 3: "⅔",
    3 * PARTS // 4: "¾",
}
_FRACTION = re.compile(r"(?:(\d{1,3}) )?([1-9]\d{0,4}) ?/ ?([2-9]|[1-9]\d{1,3})")
_TIMES = "(x|mult|multiple|multiplier)"
# Without spaces or punctuation. A bare STUN could be either of the first two.
_HEADERS = (
    f"xstun|stun{_TIMES}(killing)?|(k|killing)stun{_TIMES}?",
    f"(n|normal)stun{_TIMES}?",
    f"xbody|body{_TIMES}",
)

STANDARD = Sheet(
    LocationTable(
        COLUMNS,
        tuple(
            # Faces count from 1, and the lowest roll is 3.
            Row(name, ((low - 2, high - 2),), tuple(round(PARTS * x) for x in multipliers))
            for low, high, name, multipliers in (
                (3, 5, "Head", (5, 2, 2)),
                (6, 6, "Hands", (1, 0.5, 0.5)),
                (7, 8, "Arms", (2, 0.5, 0.5)),
                (9, 9, "Shoulders", (3, 1, 1)),
                (10, 11, "Chest", (3, 1, 1)),
                (12, 12, "Stomach", (4, 1.5, 1)),
                (13, 13, "Vitals", (4, 1.5, 2)),
                (14, 14, "Thighs", (2, 1, 1)),
                (15, 16, "Legs", (2, 0.5, 0.5)),
                (17, 18, "Feet", (1, 0.5, 0.5)),
            )
        ),
        several_dice=_DIE,
    )
)


def read_multiplier(value: object) -> int:
    """In PARTS. Reads 2, 1.5, "1,5", "x½", "×1/2", "1 1/2" and "2x"."""
    try:
        return _parts(value)
    except InputError as error:
        raise InputError(f"the multiplier {error}") from None


def multiplied(amount: Whole, parts: Whole, whole: int = PARTS) -> Ints:
    """To the nearest, and a half favours the target."""
    return np.asarray((2 * amount * parts + whole - 1) // (2 * whole))


def multiplier_value(parts: int) -> int | float:
    return parts / PARTS if parts % PARTS else parts // PARTS


def multiplier_words(parts: int) -> str:
    """Exactly: "2", "½", "1½", "0.3" or "1 1/6"."""
    units, rest = divmod(parts, PARTS)
    if rest in _SIGNS:
        return f"{units or ''}{_SIGNS[rest]}"
    if rest * 1000 % PARTS == 0:
        return str(multiplier_value(parts))
    return f"{units or ''} {Fraction(rest, PARTS)}".strip()


def declared_with(columns: Headers) -> Declared:
    fixed = Fixed("HERO", COLUMNS, _column, _read_cell)
    return Declared(_DIE, None, columns, fixed, keys=("hero", "columns"))


def read_locations(path: Path, tab: str | None, columns: Headers | None = None) -> Sheet:
    return parse_sheet(None, path, tab, declared_with(columns or {}))


def locations_csv(sheet: Sheet) -> bytes:
    # The x keeps a spreadsheet from making a date of 1/6 or, in some languages, of 1.2.
    return sheet_csv(sheet, lambda parts: f"x{multiplier_words(parts)}")


def _column(header: str) -> str | None:
    letters = re.sub(r"[\W_]", "", fold(typed(header)).replace("×", "x"))
    spellings = zip(COLUMNS, _HEADERS, strict=True)
    return next((name for name, pattern in spellings if re.fullmatch(pattern, letters)), None)


def _read_cell(cell: str) -> int:
    check_cell(cell, _WANTED)
    # A date doesn't say which of its numbers was typed first, so 2/3 and 3/2 may look the same.
    if serial_readings(whole(cell) or 0) or (_exact(cell) is None and date_readings(cell)):
        raise InputError(
            f"is {quote(cell)}, a date, perhaps made from a fraction; type it again with an x in "
            "front, as in x1/2"
        )
    return _parts(cell)


def _parts(value: object) -> int:
    exact = _exact(value)
    if exact is None or not 0 <= exact <= _MOST:
        raise InputError(f"is {quote(value)}; write {_WANTED}")
    parts = round(exact * PARTS)
    # A spreadsheet gives a third to six decimals or more.
    if abs(exact * PARTS - parts) > (0.001 if parts else 0):
        raise InputError(
            f"is {quote(value)}, which is no whole number of {PARTS}ths; the nearest is "
            f"x{multiplier_words(parts)}"
        )
    return parts


def _exact(value: object) -> Fraction | None:
    if isinstance(value, str):
        text = re.sub("[¼-¾⅐-⅞]", lambda x: " " + unicodedata.normalize("NFKC", x[0]), value)
        text = typed(text).lower().replace("⁄", "/").replace(",", ".").lstrip("'")
        text = re.sub(r"^[x×*]|[x×]$", "", text, count=1).strip()
        if found := _FRACTION.fullmatch(text):
            units, top, bottom = (int(x or 0) for x in found.groups())
            if not units and top > 10 and 0 < top % 10 < bottom < 10:
                raise InputError(
                    f"is {quote(value)}, which may have lost a space; write "
                    f"x{top // 10} {top % 10}/{bottom}, or a decimal"
                )
            return None if units and top >= bottom else units + Fraction(top, bottom)
        if re.match(r"0\d|.*%", text):  # 01.05 is a date, made from 1.5
            return None
        value = text
    with suppress(InputError):
        return Fraction(decimal_number(value))
    return None
