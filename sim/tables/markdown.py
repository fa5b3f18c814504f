"""The tables in a Markdown page, as cells."""

import html
import io
import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise

from sim.tables.worksheet import FIRST_LINES, Line, Worksheet, check_size, filled, most_lines

_RULE = re.compile(r"^(?=[^\n|]*+\|)(?=[^\n-]*+-)[-–—|:+> \t]++$", re.MULTILINE)
_COMMENT = re.compile(r"^[ \t]*+<!--.*?(?:-->|\Z)", re.MULTILINE | re.DOTALL)
_HEADING = re.compile(r"#{1,6}\s")
_PIPE = re.compile(r"(?<!\\)\|")
_LITERAL = re.compile(r"\\([!-/:-@\[-`{-~])|`([^`]{1,500})`|(&#?\w{1,30};)")
_MARKUP = (
    (re.compile(r"<br ?/?>", re.IGNORECASE), " "),
    (re.compile(r"\[\^\w{1,30}\]"), ""),
    (re.compile(r"\[([^\[\]]{1,500})\]\([^()]{0,500}\)"), r"\1"),
    (re.compile(r"<(b|i|em|strong)>([^<]{1,500})</\1>"), r"\2"),
    (re.compile(r"\*\*(?!\s)(.{1,500}?)(?<!\s)\*\*"), r"\1"),
    (re.compile(r"(?<![*\d])\*(?!\s)([^*]{1,500})(?<!\s)\*"), r"\1"),
    (re.compile(r"(?<!\w)(_{1,3})(?!\s)([^_]{1,500})(?<!\s)\1(?!\w)"), r"\2"),
)
# Escaped signs hide among the surrogates, which no decoded text holds, while markup is removed.
_HIDE = {ord(sign): 0xD800 + ord(sign) for sign in "*_[]<>"}
_SHOW = {hidden: sign for sign, hidden in _HIDE.items()}


def has_table(text: str) -> bool:
    return bool(_RULE.search(text.replace("\r", "\n")))


def read_markdown(text: str, *, peek: bool = False) -> list[Worksheet]:
    text = io.StringIO(text, newline=None).read()
    text = _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)
    most = most_lines(len(text))
    rows = list(islice(_rows(text), most + 1))
    cut = peek or len(rows) > most
    tables: dict[tuple[int, str], Worksheet] = {}
    for table, number, row in rows:
        if table not in tables:
            tables[table] = Worksheet([], plain(table[1]) or None, markdown=True, cut=cut)
        lines = tables[table].lines
        if (not cut or len(lines) < FIRST_LINES) and (line := _line(number, row)).cells:
            lines.append(line)
    return list(tables.values())


def _rows(text: str) -> Iterator[tuple[tuple[int, str], int, str]]:
    """Each table row, with its table (first line and heading) and its line number."""
    heading, table, apart = "", None, False
    lines = (line.lstrip("> \t").strip() for line in io.StringIO(text))
    for number, (line, below) in enumerate(pairwise(chain(lines, [""])), 1):
        if "|" not in line:
            # Rows that go on after an empty line still belong to their table; prose ends it.
            table, apart = None if line else table, True
            heading = line.strip("# ") if line and _HEADING.match(line) else heading
        elif not _RULE.match(line):
            if (apart or not table) and _RULE.match(below):
                table = (number, heading)
            elif apart and not line.startswith("|"):
                table = None
            apart = False
            if table:
                yield table, number, line


def _line(number: int, row: str) -> Line:
    check_size(1, row.count("|") - 1)
    cells = _PIPE.split(row.removeprefix("|"))
    cells = cells if cells[-1].strip() else cells[:-1]
    return filled(number, [plain(cell.replace("\\|", "|")) for cell in cells])


def plain(cell: str) -> str:
    """A cell's text as a reader of the rendered page sees it."""
    cell = cell.strip()
    if cell.isalnum():
        return cell
    cell = _LITERAL.sub(lambda x: (x[1] or x[2] or html.unescape(x[3])).translate(_HIDE), cell)
    for markup, kept in _MARKUP:
        cell = markup.sub(kept, cell)
    return cell.translate(_SHOW).strip()
