"""Finding right-to-left names in a sentence, so that each can be isolated from its neighbours.

Otherwise a browser lays out the numbers after such a name from the right: 20% → 0% turns round.
"""

import re
from collections.abc import Iterator

from sim.core.text import RIGHT_TO_LEFT
from sim.design.model import Design, parts_of

_LETTER = RIGHT_TO_LEFT.pattern
_WORDS = rf"{_LETTER}+(?:[ \u200c\u200d'\"-]{_LETTER}+)*"


def right_to_left(*designs: Design) -> re.Pattern[str]:
    """Matches a design's text whole, with its digits and commas; and else any run of such words."""
    texts = {" ".join(text.split()) for design in designs for text in _texts(design)}
    known = sorted((it for it in texts if re.search(_LETTER, it)), key=lambda it: (-len(it), it))
    whole = (rf"(?<!\w){re.escape(text)}(?!\w)" for text in known)
    return re.compile(f"({'|'.join([*whole, _WORDS])})", re.IGNORECASE)


def _texts(design: Design) -> Iterator[str]:
    yield from (design.name, design.note)
    yield from (each.name for each in design.goals)
    yield from (each.name for each in design.variants)
    for part in filter(None, parts_of(design).values()):
        table = part.locations
        yield from (*table.headers, *table.text_headers)
        yield from (text for row in table.rows for text in (row.location, *row.texts))
        yield from (each.name for each in (*part.characters, *part.scenes, *table.groups))
    if classified := design.classified:
        yield from (each.name for each in classified.weapons)
        yield from (each.name for each in classified.armor)
        if sheet := classified.weapons_sheet:
            yield from (*sheet.text_headers, *(text for row in sheet.rows for text in row.texts))
