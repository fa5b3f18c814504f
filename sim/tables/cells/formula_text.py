"""One formula: how it reads, and the cells that it uses. It is never worked out.

openpyxl is slow to import, so that waits until a formula is looked at.
"""

import re
from collections.abc import Mapping
from contextlib import suppress

from sim.tables.cells.tab import LONGEST_NAME, RowAndColumn
from sim.tables.cells.worksheet import MOST_COLUMNS, Written, address_of

Reference = tuple[str, int, int, int, int]  # a tab in lower case; top, left, bottom, right

_LAST_ROW = 2**31
_ODS_PREFIX = re.compile(r"(?:^|(?<=\],))\w+:=")
_ODS_PART = re.compile(r'"[^"]*"|\[((?:\'[^\']*\'|[^\]\'\[])*)\]')
_ODS_CELLS = re.compile(r"\$?((?:'[^']*')+|[^.']*)\.([$\w]+)(?::\$?(?:\1)?\.([$\w]+))?")
_CELLS = re.compile(r"[A-Z]{1,3}\d+(:[A-Z]{1,3}\d+)?|[A-Z]{1,3}:[A-Z]{1,3}|\d+:\d+")
# These pick their cells as they run; so does a range with a function at one end.
_PICKS_CELLS = re.compile(r"\b(INDIRECT|OFFSET|MULTIPLE\.OPERATIONS)\(|:", re.IGNORECASE)


def formula_text(written: Written, place: RowAndColumn) -> str:
    """As Excel shows it, or just "=" if the file doesn't say."""
    if _ODS_PREFIX.match(written.text):
        return "=" + _ODS_PART.sub(_from_ods, _ODS_PREFIX.sub("", written.text))
    text = "=" + written.text.removeprefix("=")
    if not written.copied_from:
        return text
    from openpyxl.formula.tokenizer import TokenizerError
    from openpyxl.formula.translate import Translator, TranslatorError

    with suppress(TokenizerError, TranslatorError, IndexError, ValueError):
        moved = Translator(text, address_of(*written.copied_from))
        return str(moved.translate_formula(address_of(*place)))
    return "="


def _from_ods(part: re.Match[str]) -> str:
    if not (found := _ODS_CELLS.fullmatch(part[1] or "")):
        return part[0]
    tab, first, last = found.groups()
    return (f"{tab}!" if tab else "") + first + (f":{last}" if last else "")


def references(text: str, tab: str, names: Mapping[str, str] | None) -> set[Reference] | None:
    """The cells that a formula on this tab uses, or None if its text doesn't tell.

    `names` is None for what a name stands for, in which no other name is followed.
    """
    from openpyxl.formula.tokenizer import Tokenizer, TokenizerError
    from openpyxl.utils import range_boundaries

    found: set[Reference] = set()
    try:
        tokens = Tokenizer(text).items
        if not tokens or any(x.type == "FUNC" and _PICKS_CELLS.search(x.value) for x in tokens):
            return None
        for operand in {x.value for x in tokens if x.subtype == "RANGE"}:
            other, _, cells = operand.rpartition("!")
            if _CELLS.fullmatch(plain := cells.replace("$", "").upper()):
                if names is None and cells.count("$") < len(re.findall(r"[A-Z]+|\d+", plain)):
                    return None  # a name without $ moves with the cell that uses it
                left, top, right, bottom = range_boundaries(plain)
                rows = sorted((top or 1, min(bottom or _LAST_ROW, _LAST_ROW)))
                columns = sorted(((left or 1) - 1, (right or MOST_COLUMNS) - 1))
                other = other[1:-1].replace("''", "'") if other.startswith("'") else other
                found.add(((other or tab).lower(), rows[0], columns[0], rows[1], columns[1]))
                continue
            meaning = names.get(cells.lower(), "") if names and "[" not in other else ""
            if len(meaning) > LONGEST_NAME:
                return None
            if (named := references(formula_text(Written(meaning), (1, 0)), tab, None)) is None:
                return None
            found |= named
    except (TokenizerError, IndexError, ValueError):
        return None
    return found
