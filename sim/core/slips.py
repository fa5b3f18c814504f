"""Is one name a slip for another? In doubt it is not, since a wrong guess misleads."""

import re
import unicodedata
from functools import lru_cache

# Two letters are easily swapped if they are side by side here: on the keyboard, or in sound.
_NEAR = "qwertyuiop asdfghjkl zxcvbnm aeiaoeu csz ck"
_LOOKALIKES = str.maketrans("01i", "oll")
# These tell things apart: "p_3di", "Orc II", "arm, l.".
_MARKS = re.compile(r"\d+|\b(?:[ivx]+|[a-z])\b")


@lru_cache(maxsize=1024)
def _words(name: str) -> str:
    """Without accents, and with a space for each separator."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    return " ".join(re.findall(r"[^\s_.,'’()–-]+", bare))


def is_slip(typed: str, known: str) -> bool:
    """Both are in lower case."""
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
