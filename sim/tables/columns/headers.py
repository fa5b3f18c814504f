"""What a column's header says about its role."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from sim.core.text import fold
from sim.core.values import typed
from sim.tables.die import Die


class Role(Enum):
    LOCATION = auto()
    ROLL = auto()
    FROM = auto()
    TO = auto()
    CHANCE = auto()
    ROW_NUMBER = auto()
    NOTE = auto()
    UNKNOWN = auto()


class Meaning(NamedTuple):
    role: Role
    doubt: int = 0  # 0 for the role's own name; WEAK for a word that may well mean something else


AMOUNT = 2  # of a header for chances that a list of gear may have too
WEAK = 3

# For each role, its words from the surest to the weakest.
_WORDS = {
    Role.LOCATION: (
        "location",
        "locations, loc, body location, body part, bodypart, hitlocation, trefferzone, korperteil,"
        "localisation, localizacion, localizacao, locazione, partie du corps, parte del cuerpo,"
        "lokacja, локация, часть тела, 部位",
        "area, body area, part, zone, body zone, region, body region, zona, зона, limb, where",
        "name, target, place, site, spot, body, ort, lieu, nom, nombre",
    ),
    Role.ROLL: (
        "roll, rolls, rolled, dice, die, percentile, wurf, jet, tirada, tiro, rolagem, rzut,"
        "бросок, location roll",
        "",
        "",
        "range, result, results, score, ergebnis, bereich, resultat, resultado",
    ),
    Role.FROM: ("from", "von, desde, от", "", "min, minimum, low, lo, lower, start, first, de, da"),
    Role.TO: (
        "to",
        "bis, hasta, до, up to",
        "",
        "max, maximum, high, hi, upper, end, last, a, cumulative",
    ),
    Role.CHANCE: (
        "chance, chances, probability, prob, percent, percentage, pct, %, odds, likelihood,"
        "wahrscheinlichkeit, probabilite, probabilidad, probabilita, probabilidade, шанс",
        "weighting, faces, frequency, freq",
        "weight, count, gewicht, poids, peso, anzahl",
        "size, width, share, span, sides, p",
    ),
    Role.ROW_NUMBER: (
        "#, no, nr, n°, nº, №, id, row, index, idx, unnamed 0, row #, row number, row no, s no",
        "",
        "",
        "n, num, number, line, order, seq, item",
    ),
    Role.NOTE: (
        "note, notes, comment, comments, remark, remarks, effect, effects, description, special,"
        "effekt, notiz, notizen, effet, efecto, notas",
    ),
}
_DICE = re.compile(r"(?<!\w)(\d{0,3}) ?[dwkкд](\d{1,5}|%)(?!\w)")
_SCRATCH = re.compile(
    r"\b(scratch(pad)?|tmp|temp|to ?do|wip|calc|helper|debug)\b"
    r"|^(old|draft|unnamed)\b|^column ?\d+$"
)
_ABOUT_ROLLS = {"roll", "rolls", "die", "dice", "range", "result", "of", "on"}
_ABOUT_HITS = {"hit", "struck", "name", "number", "of", "%"}


def _words(header: str) -> list[str]:
    letters = unicodedata.normalize("NFD", fold(typed(header)))
    return re.findall(
        r"[^\W_]+°?|[%#№]", "".join(x for x in letters if not unicodedata.combining(x))
    )


_MEANINGS = {
    " ".join(_words(word)): Meaning(role, doubt)
    for role, ranks in _WORDS.items()
    for doubt, words in enumerate(ranks)
    for word in words.split(",")
    if word
}


@lru_cache(maxsize=2**12)
def meaning(header: str) -> Meaning:
    if len(header) > 60:
        return Meaning(Role.UNKNOWN)
    text = fold(typed(header))
    for tried in (re.sub(r"\(.*\)|\[.*\]", " ", text).strip() or text, text):
        words = _words(_DICE.sub(" roll ", tried))
        if words and set(words) <= _ABOUT_ROLLS | {"%", "hit"} and "roll" in words:
            return Meaning(Role.ROLL)
        if found := _MEANINGS.get(" ".join(words)):
            return found
        for fillers, roles in (
            (_ABOUT_ROLLS, (Role.FROM, Role.TO, Role.CHANCE, Role.ROLL)),
            (_ABOUT_HITS, (Role.LOCATION, Role.CHANCE)),
        ):
            found = _MEANINGS.get(" ".join(word for word in words if word not in fillers))
            if found and found.role in roles:
                return found
        if words in (["hit", "%"], ["%", "hit"]):
            return Meaning(Role.CHANCE, WEAK)
        if words and (last := _MEANINGS.get(words[-1])) and last.role is Role.NOTE:
            return last
    return Meaning(Role.UNKNOWN)


@lru_cache(maxsize=2**12)
def dice_named(header: str) -> Die | None:
    """Those of a sum such as d8+d12, or else the first."""
    terms = [_DICE.search(term) for term in fold(typed(header[:200])).split("+")]
    sizes = [
        100 if term[2] in ("%", "00") else int(term[2])
        for term in islice(filter(None, terms), None if all(terms) else 1)
        for _ in range(int(term[1] or 1))
    ]
    return Die.adding(sizes) if sizes else None


def says_scratch(header: str) -> bool:
    """Or is what a program puts over a column that had no header."""
    words = " ".join(_words(header[:60]))
    return not words or bool(_SCRATCH.search(words))


def says_percent(header: str) -> bool:
    return bool({"%", "percent", "percentage", "pct"} & set(_words(header)))


def says_total(cell: str) -> bool:
    """Whether a cell labels a row that sums up the others."""
    return len(cell) < 40 and bool(_TOTALS.match(fold(cell)))


_TOTALS = re.compile(
    r"\W*((grand|sub|weighted|check)[- ]?)?"
    r"(totals?|totale|totaal|sum|summe|suma|somme|gesamt|average|avg|mean|median|итого|всего|合计|合計)"
    r"( (faces|chance|rating|weight))?\W*(\(.*\))?$"
)
