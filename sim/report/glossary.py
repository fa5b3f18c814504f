"""The games' and the tuner's words, for a reader who meets them on the first screen."""

import re
from collections.abc import Iterable, Iterator

from sim.design.model import Design
from sim.report.parts import Block, Bullets, Text
from sim.views.parts import Table

# By the pattern that finds each word.
_MEANINGS = {
    r"\dDI": "DI is the degree of an injury, from 0DI (none) to {top}DI (the worst).",
    "DF": "DF, or Damage Factor, is how hard a weapon hits.",
    "ratings?": "A rating is how much a hit to one body part hurts.",
    "Toughness": "Toughness is how well a target stands damage.",
    "Cool": "Cool is points that a target spends to soften a hit.",
    "STUN": "STUN is what a HERO character loses until it is knocked out.",
    "BODY": "BODY is what a HERO character loses until it is dying.",
    "CON": "CON is the most STUN that one hit can take without leaving it Stunned.",
    "DC": "DC, or Damage Class, is the size of a HERO attack.",
    "steps?": "A step changes one number by 1.",
    "blemish(es)?": "A blemish is something untidy that a fix leaves behind.",
}


def glossary(design: Design, blocks: Iterable[Block]) -> Iterator[Block]:
    """Of the words that these blocks use."""
    text = " ".join(words for block in blocks for words in _words(block))
    used = [meaning for word, meaning in _MEANINGS.items() if re.search(rf"\b{word}\b", text)]
    top = design.classified.rules.top if design.classified else "the top "
    if used:
        yield Text(" ".join(used).format(top=top), lead="Words used here.", aside=True)


def plain_degrees(measure: str) -> str:
    """As in "Chance of no injury (0DI)"."""
    measure = measure.replace("a 0DI", "no injury (0DI)")
    return re.sub(r"\ban? ([1-9])DI", r"an injury of degree \1 (\1DI)", measure)


def _words(block: Block) -> list[str]:
    if isinstance(block, Table):
        return [text for row in block.rows for text in row]
    if isinstance(block, Bullets):
        return [block.heading, *block.items]
    return [block.text] if isinstance(block, Text) else []
