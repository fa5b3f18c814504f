"""The ways that people write attacks."""

import re
from fractions import Fraction

from sim.core import limits
from sim.core.errors import InputError, at
from sim.core.text import Names, quote
from sim.core.values import typed, whole_number
from sim.engine import lists
from sim.hero.attack import KINDS, Attack

_WORDS = {
    **dict.fromkeys(("n", "normal"), "normal"),
    **dict.fromkeys(("k", "ka", "hka", "rka", "killing"), "killing"),
    **{word: word for word in ("physical", "energy")},
}
_TERM = re.compile(r"(?P<count>[\d./ ]*?) ?d ?(?P<sides>\d+)|(?P<pips>\d+)")
_FRACTIONS = str.maketrans(
    {"½": " 1/2", "¼": " 1/4", "¾": " 3/4", "⅓": " 1/3", "⅔": " 2/3", "⁄": "/"}
)
_EXAMPLES = "write an attack like 12d6, 2½d6K or 1d6+1K energy"


def split_attacks(item: object, characters: Names | None = None) -> list[object]:
    """The attacks in a comma list, and with `characters` the names in it."""
    return lists.split_values(item)


def parse_attack(text: object) -> Attack:
    if isinstance(text, Attack):
        return text
    if not isinstance(text, str):
        raise InputError(f"{quote(text)} names no dice; {_EXAMPLES}")
    with at(quote(text)):
        if len(text) > 200:
            raise InputError(f"too long to be an attack; {_EXAMPLES}")
        dice_text, said = _take_words(typed(text.translate(_FRACTIONS)).lower())
        dice, halves, pips = _add_terms(dice_text)
        if halves > 1:
            raise InputError("two half dice are not one die; an attack has at most one half die")
        return Attack(dice, bool(halves), pips, "killing" in said, "energy" in said)


def _take_words(text: str) -> tuple[str, set[str]]:
    said: set[str] = set()

    def take(found: re.Match[str]) -> str:
        word = found[0]
        if word == "d":
            return word
        if word not in _WORDS:
            raise InputError(f"unknown word {quote(word)}; {_EXAMPLES}")
        said.add(_WORDS[word])
        return " "

    rest = re.sub(r"[^\W\d_]+", take, text)
    for one, other in (KINDS, ("physical", "energy")):
        if {one, other} <= said:
            raise InputError(f"can't be both {one} and {other}")
    return " ".join(rest.split()), said


def _add_terms(text: str) -> tuple[int, int, int]:
    if "d" not in text:
        raise InputError(f"{'a bare number' if text else 'it'} names no dice; {_EXAMPLES}")
    dice = halves = pips = 0
    parts = re.split(r" ?([+-]) ?", text)
    for index, (sign, term) in enumerate(zip(["+", *parts[1::2]], parts[::2], strict=True)):
        found = _TERM.fullmatch(term)
        if found is None:
            raise InputError(f"can't read {quote(term) if term else 'a stray sign'}; {_EXAMPLES}")
        if found["pips"]:
            if index == 0:  # 2+1/2d6 and 2-1/2d6 are as likely to mean two and a half dice
                raise InputError("put pips after the dice, as in 1d6+1, and halves as in 2½d6")
            pips += whole_number(sign + found["pips"], -limits.STAT, limits.STAT)
            continue
        if sign == "-":
            raise InputError("dice can't be subtracted, only pips")
        count, sides = _count(found["count"].strip()), int(found["sides"])
        if sides == 6:
            dice, halves = dice + int(count), halves + (count.denominator == 2)
        elif sides == 3 and count.denominator == 1:
            halves += int(count)
        else:
            raise InputError(f"HERO rolls d6s and one half die (1d3), not {term}")
    return dice, halves, pips


def _count(text: str) -> Fraction:
    if re.fullmatch(r"\d*\.?\d+", text) or not text:
        count = Fraction(text or 1)
    elif found := re.fullmatch(r"(?:(\d+) )?(\d+) ?/ ?([1-9]\d*)", text):
        if found[2].endswith("1") and len(found[2]) > 1 and found[3] == "2":
            raise InputError(f"{text} is ambiguous; for {found[2][:-1]}½ write {found[2][:-1]} 1/2")
        if (found[2], found[3]) != ("1", "2"):
            raise InputError(f"the only fraction of a die is a half, not {text}")
        count = int(found[1] or 0) + Fraction(1, 2)
    else:
        raise InputError(f"can't read {quote(text)} as a number of dice; {_EXAMPLES}")
    if count.denominator > 2:
        raise InputError(f"the only fraction of a die is a half, not {text}")
    return count
