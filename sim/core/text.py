"""A designer's words: matching names, quoting them safely, and wording numbers."""

import re
import shlex
import sys
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import islice

from sim.core.errors import InputError

_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—―−﹣－", "-"))
_INVISIBLE = str.maketrans(dict.fromkeys("\ufeff\u200b\u2060\u00ad"))
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\ud800-\udfff\ufffe\uffff]")
RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
# Over a text in which R stands for each right-to-left letter. A plus ends a name. So does a
# comma, unless such a letter is next: the halves of one name would otherwise change places.
_RIGHT_TO_LEFT_NAME = re.compile(r"R(?:[\d '\"./…–-]*R|, ?R| \([R\d ]*R[R\d ]*\))*")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_SIGNED_NUMBER = re.compile(r"[+-](\d+(,\d{3})*([.,]\d+)?|[.,]\d+)( ?%)?", re.ASCII)
# Two letters are easily swapped if they are side by side here: on the keyboard, or in sound.
_NEAR = "qwertyuiop asdfghjkl zxcvbnm aeiaoeu csz ck"
_LOOKALIKES = str.maketrans("01i", "oll")
# These tell things apart: "p_3di", "Orc II", "arm, l.".
_MARKS = re.compile(r"\d+|\b(?:[ivx]+|[a-z])\b")


def tidy(text: str) -> str:
    """Text without the stray spaces and invisible marks that pasting leaves."""
    return " ".join(unicodedata.normalize("NFC", text.translate(_INVISIBLE)).split())


def plain_dashes(text: str) -> str:
    return text.translate(_DASHES)


@lru_cache(maxsize=1024)
def fold(name: str) -> str:
    """What two spellings of one name have in common."""
    # Upper-casing first makes the Turkish dotless i match its capital.
    return unicodedata.normalize("NFC", tidy(name).upper().casefold().replace("i\u0307", "i"))


def printable(text: str) -> str:
    """One line of text, with control characters spelled out so that no terminal obeys them."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def left_to_right(line: str) -> str:
    """A right-to-left name would otherwise turn the numbers beside it round.

    Unicode's isolates would do the same, but matplotlib's font has only the older mark.
    """
    if not RIGHT_TO_LEFT.search(line):
        return line
    kinds = ""
    for letter in line:
        accent = unicodedata.category(letter) in ("Mn", "Cf") and kinds.endswith("R")
        kinds += "R" if accent or RIGHT_TO_LEFT.match(letter) else letter.replace("R", "L")
    for name in reversed(list(_RIGHT_TO_LEFT_NAME.finditer(kinds))):
        parts = line[: name.start()], line[name.start() : name.end()], line[name.end() :]
        line = "\u200e".join(parts)
    return line


def quote(value: object) -> str:
    """A value as a message shows it: on one line, and short."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int) and abs(value) >= 10**60:
        return "a number of over 60 digits"
    text = printable(str(value))
    text = text if len(text) <= 120 else text[:117] + "..."
    return f'"{text}"' if isinstance(value, str) else text


def listing(words: Iterable[object], last: str = "and", most: int = 12) -> str:
    """Words joined as in a sentence: "a, b and c"."""
    items = [str(word) for word in words]
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1} more"]
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def percent(chance: float) -> str:
    """A chance to a tenth of a point. Only the certain reads 100%, only the impossible 0%."""
    if 0 < chance < 0.0005:
        return "<0.1%"
    if 0.9995 <= chance < 1:
        return ">99.9%"
    return f"{round(chance * 100, 1) + 0.0:g}%"


def exact_percent(share: float) -> str:
    """With every digit, for a value that the designer gave."""
    return f"{Decimal(repr(float(share))).scaleb(2).normalize():f}%"


def runs(numbers: Iterable[int]) -> str:
    """Whole numbers as a designer lists them: "2-4, 7"."""
    spans: list[list[int]] = []
    for number in sorted(set(numbers)):
        if spans and spans[-1][1] == number - 1:
            spans[-1][1] = number
        else:
            spans.append([number, number])
    return ", ".join(str(low) if low == high else f"{low}-{high}" for low, high in spans)


class Names:
    """The known names of one kind of thing, found in any letter case."""

    def __init__(self, kind: str, known: Iterable[str]) -> None:
        self.kind = kind
        self._known = {self.key(name): name for name in known}

    @staticmethod
    def key(name: str) -> str:
        return fold(name)

    def __contains__(self, name: str) -> bool:
        return self.key(name) in self._known

    @property
    def known(self) -> list[str]:
        return list(self._known.values())

    def each(self, name: object) -> list[str]:
        """As `find`, but "all" is every name, unless something has that name."""
        if isinstance(name, str) and fold(name) == "all" and name not in self and self._known:
            return self.known
        return [self.find(name)]

    def find(self, name: object) -> str:
        """The known spelling of `name`, or an error that says what is known."""
        if isinstance(name, int) and not isinstance(name, bool):
            name = quote(name)
        if not isinstance(name, str):
            raise InputError(f"expected the name of one {self.kind}, not {quote(name)}")
        if name in self:
            return self._known[self.key(name)]
        raise self.unknown(name)

    def meant(self, name: str) -> list[str]:
        """The known names that this is a likely slip for."""
        typed = fold(name)[:200]
        return [each for key, each in islice(self._known.items(), 500) if _is_slip(typed, key)]

    def unknown(self, name: str) -> InputError:
        meant = listing(map(quote, self.meant(name)[:3]), "or")
        hint = f"did you mean {meant}?" if meant else self._expected
        return InputError(f"unknown {self.kind} {quote(name)}; {hint}")

    @cached_property
    def _expected(self) -> str:
        names = listing(map(printable, self._known.values()), "or", most=24)
        return f"expected {names}" if names else "the design has none"


def find(name: object, known: Iterable[str], kind: str) -> str:
    return Names(kind, known).find(name)


@lru_cache(maxsize=1024)
def _words(name: str) -> str:
    """Without accents, and with a space for each separator."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    return " ".join(re.findall(r"[^\s_.,'’()–-]+", bare))


def _is_slip(typed: str, known: str) -> bool:
    """Both are in lower case. In doubt it is no slip, since a wrong guess misleads."""
    one, other = _words(typed), _words(known)
    short, long = sorted((one.replace(" ", ""), other.replace(" ", "")), key=len)
    if not short or len(long) > len(short) + 2:
        return False
    if re.search(r"\d", known) and one.translate(_LOOKALIKES) == other.translate(_LOOKALIKES):
        return True
    if short == long:
        return re.findall(r"\d+", one) == re.findall(r"\d+", other)
    if _MARKS.findall(typed) != _MARKS.findall(known):
        return False
    plurals = f"{short}s", f"{short}es", f"{short.removesuffix('y')}ies"
    return (len(short) > 2 and long in plurals) or _one_key_off(one, other)


def _shared(one: str, other: str) -> int:
    """How many letters both start with."""
    return next((at for at, letter in enumerate(one) if letter != other[at : at + 1]), len(one))


def _one_key_off(typed: str, known: str) -> bool:
    """A short word that is a letter off, or any that starts differently, is often another word."""
    start = _shared(typed, known)
    end = _shared(typed[start:][::-1], known[start:][::-1])
    wrong, right = typed[start : len(typed) - end], known[start : len(known) - end]
    before = known[:start].rpartition(" ")[2]
    word = before + known[start:].partition(" ")[0]
    if len(wrong) == 2 and wrong == right[::-1]:
        return len(known) > 2
    if not before or len(wrong) > 1 or len(right) > 1 or not (wrong + right).isalpha():
        return False
    if not wrong:
        return len(known) > 3
    if not right:
        return len(word) > 4 or wrong == before[-1]
    return len(word) > 4 and (wrong + right in _NEAR or right + wrong in _NEAR)


def guard_formula(text: str) -> str:
    """Text for a CSV cell: an apostrophe keeps a spreadsheet from running it."""
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def unguard_formula(text: str) -> str:
    """The reverse of `guard_formula`, which in earlier releases guarded signed numbers too."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def shell_word(word: str) -> str:
    """For a POSIX shell, or on Windows for PowerShell."""
    if sys.platform != "win32":
        return shlex.quote(word)
    is_plain = re.fullmatch(r"[\w=/\\:-][\w=/\\:.-]*", word)
    return word if is_plain else "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
