"""Why TOML can't be read. Its lines are mended on trial, and only a mend that works is advised."""

import math
import re
from collections.abc import Callable

import tomlkit
from tomlkit.exceptions import ParseError, TOMLKitError

from sim.core.text import printable

QUOTED = re.compile(
    r'''"""(?:[^\\]|\\.?)*?(?:"{3,5}|\Z)|\'\'\'.*?(?:'{3,5}|\Z)'''
    r"""|"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?|#[^\n]*""",
    re.DOTALL,
)
FAILURES = TOMLKitError, ValueError, RecursionError
_MOST_LINES, _LONGEST_LINE = 50, 500

# The patterns below see a line with each whole string as a row of $, and its comment as one of #.
_HIDDEN = re.compile(r"""(?<!\w)(?:"(?:[^"\\]|\\.)*"|'[^']*')|(#.*)""")
_HEADER = r"^\s*\[\[? *(?=(?:[^\W\d]|\$)[^,=]*\][\s#]*$)"
_KEY = rf"(?:{_HEADER}|(?:^|[{{,])\s*(?=[^\[\]{{}}=,#]*=))(?P<it>[^\s\[\]{{}}=][^\[\]{{}}=]*)"


def _value(start: str) -> str:
    """A value with no quotes: the rest of its line, or an item of a list or an inline table."""
    rest = rf'=(?![^#]*[\]}}])\s*(?P<it>(?={start})[^$"=#]+?)(?=[\s#]*$)'
    item = rf'(?:^|[=,\[])\s*(?P<item>(?={start})[^$"=#,\[\]{{}}]+?)(?=\s*[,\]}}])'
    return rf"{_HEADER}.*|{rest}|{item}"


def _fails_at(text: str) -> float:
    try:
        tomlkit.parse(text)
    except FAILURES as error:
        if isinstance(error, ParseError):
            return error.line
    return math.inf


def _is_value(text: str) -> bool:
    return _fails_at(f"it = {text}") == math.inf


def _in_quotes(value: str) -> str:
    return value if _is_value(value) else f'"{value}"'


def _key_in_quotes(key: str) -> str:
    if re.fullmatch(r"""(\s*([\w-]+|"[^"]*"|'[^']*')\s*(\.|$))+""", key, re.ASCII):
        return key
    # The dot of "Mr. Big" is part of the name.
    part = r""""[^"]*"|'[^']*'|([^\s.](?:[^.]|\.(?= ))*(?<!\s))"""
    return re.sub(
        part, lambda it: f'"{it[1]}"' if re.search(r"[^\w-]", it[1] or "", re.A) else it[0], key
    )


def _with_slashes(text: str) -> str:
    is_path = re.fullmatch(r'"([A-Za-z]:\\.*|.*\\.*\.\w{2,4}(#.*)?)"', text)
    return re.sub(r"\\+", "/", text) if is_path and not _is_value(text) else text


def _straightened(text: str) -> str:
    return re.sub(r"[“”„]|(?<!\w)[‘’]|[‘’](?!\w)", '"', text)


_MENDS: tuple[tuple[str, str, Callable[[str], str]], ...] = (
    ("a code fence (```) is no part of a design", r"^(?P<it>\s*(```|~~~).*)", lambda it: ""),
    ("it has a non-breaking space, which looks ordinary", r"(?P<it>[^\S \t\r])", lambda it: " "),
    (
        "it has a zero-width space, which can't be seen",
        "(?P<it>[\u200b-\u200f\u2060\ufeff\u00ad])",
        lambda it: "",
    ),
    ("it has curly quotes, where TOML needs straight ones", "(?P<it>[“”„‘’].*)", _straightened),
    ("a key with a space, a sign or a letter outside A-Z goes in quotes", _KEY, _key_in_quotes),
    (
        "a percentage or a range goes in quotes",
        _value(r"[+-]?[\d.,]+ *(%|[-–] *\d)"),
        _in_quotes,
    ),
    ("text goes in quotes", _value(r"[\d.]*([^\W\d]|½)|\.+[/\\]"), _in_quotes),
    ("a path is written with / in place of \\", r"(?P<it>\$+)", _with_slashes),
)


def _mended(line: str) -> tuple[str, list[str]]:
    """The line as it should be, and what was wrong with it."""
    causes = []
    for cause, pattern, mend in _MENDS:
        was, seen = line, _HIDDEN.sub(lambda it: ("#" if it[1] else "$") * len(it[0]), line)
        for found in reversed([*re.finditer(pattern, seen)]):
            if found.lastgroup:
                start, end = found.span(found.lastgroup)
                line = line[:start] + mend(line[start:end]) + line[end:]
        if line != was:
            causes.append(cause)
    return line, causes


def advice(text: str, error: Exception) -> list[str]:
    """For the line of this error and those after it, each cause with the line to write instead."""
    if not isinstance(error, ParseError):
        return []
    lines, found = text.split("\n"), {}
    # A line that is part of a long string is left as it is.
    marked = QUOTED.sub(lambda it: it[0].replace("\n", "\0\n\0"), text).split("\n")
    for number in range(error.line, len(lines) + 1):
        if "\0" in marked[number - 1] or len(lines[number - 1]) > _LONGEST_LINE:
            continue
        lines[number - 1], causes = _mended(lines[number - 1])
        if causes:
            line = printable(lines[number - 1].strip().expandtabs(1))
            fix = f"write {line}" if line else "delete the line"
            found[number] = f"line {number}: {'; '.join([*causes, fix])}"
        if not found or len(found) == _MOST_LINES:
            break
    stop = _fails_at("\n".join(lines)) if found else 0
    return [fault for number, fault in found.items() if number < stop]
