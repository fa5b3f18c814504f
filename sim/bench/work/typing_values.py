"""A design's values as they are typed in a form: with no quotes, and mostly with no brackets."""

import re
from typing import Any

from sim.core.errors import InputError
from sim.core.toml import read_toml, spell

YES_OR_NO = {"true": "yes", "false": "no"}
_PLAIN = re.compile(r"[+-]?\d{1,18}(\.\d+)?|true|false|\[.*\]", re.ASCII)


def as_text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, dict):
        return ", ".join(f"{key} {as_text(each)}" for key, each in value.items())
    if isinstance(value, list | tuple) and value and not _has_separator(value):
        nested = isinstance(value[0], list | tuple)
        if nested or value[1:] or isinstance(value[0], str):  # [2] and 2 can differ
            return ("; " if nested else ", ").join(map(as_text, value))
    return spell(value)


def _has_separator(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(map(_has_separator, value))
    return ";" in str(value) or _items(f"{value}, next")[1:] != ["next"]


def _items(text: str) -> list[str]:
    """A comma inside brackets parts none, as in max(toughness, 4)."""
    items = [""]
    for piece in text.split(","):
        if items[-1].count("(") > items[-1].count(")"):
            items[-1] += f",{piece}"
        else:
            items.append(piece)
    return [item.strip() for item in items if item.strip()]


def from_text(text: str, depth: int = 0) -> Any:
    """None if it is empty. At depth 1 commas make a list, and at 2 semicolons make lists of those.

    What can't be read stays text, and the design's own reader then says why.
    """
    text = text.strip()
    if _PLAIN.fullmatch(text):
        try:
            return read_toml(f"value = {text}")["value"]
        except InputError:
            return text
    if depth == 2 and text:
        return [_items(part) for part in text.split(";") if part.strip()]
    if depth == 1 and "," in text:
        return [from_text(part) for part in _items(text)]
    return text or None
