"""The tables in a Markdown page, as cells."""

import html
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise

from sim.tables.cells.worksheet import FIRST_LINES, Line, Worksheet, check_size, filled, most_lines

_RULE = re.compile(r"^(?=[^\n|]*+\|)(?=[^\n-]*+-)[-–—|:+> \t]++$", re.MULTILINE)
_COMMENT = re.compile(r"^[ \t]*+<!--.*?(?:-->|\Z)", re.MULTILINE | re.DOTALL)
_INLINE_COMMENT = re.compile(r"(\\.|`[^`]{1,500}`)|<!--(?:(?!<!--).)*?-->")
_HEADING = re.compile(r"(#{1,6})\s")
_UNDERLINE = re.compile(r"=+|-+")
_FENCE = re.compile(r"(`{3,}+)[^`]*|(~{3,}+).*")
_PIPE = re.compile(r"(?<!\\)\|")
_LITERAL = re.compile(r"\\([!-/:-@\[-`{-~])|`([^`]{1,500})`|(&#?\w{1,30};)")
_MARKUP = (
    (re.compile(r"<br ?/?>", re.IGNORECASE), "\n"),
    (re.compile(r"\[\^\w{1,30}\]"), ""),
    (re.compile(r"\[([^\[\]]{1,500})\]\([^()]{0,500}\)"), r"\1"),
    (re.compile(r"<(b|i|em|strong)>([^<]{1,500})</\1>"), r"\2"),
    (re.compile(r"\*\*(?!\s)(.{1,500}?)(?<!\s)\*\*", re.DOTALL), r"\1"),
    (re.compile(r"(?<![*\d])\*(?!\s)([^*]{1,500})(?<!\s)\*"), r"\1"),
    (re.compile(r"(?<!\w)(_{1,3})(?!\s)([^_]{1,500})(?<!\s)\1(?!\w)"), r"\2"),
)
# Escaped signs hide among the surrogates, which no decoded text holds, while markup is removed.
_HIDE = {ord(sign): 0xD800 + ord(sign) for sign in "*_[]<>"}
_SHOW = {hidden: sign for sign, hidden in _HIDE.items()}


def has_table(text: str) -> bool:
    return bool(_RULE.search(text.replace("\r", "\n")))


def read_markdown(text: str) -> list[Worksheet]:
    text = io.StringIO(text, newline=None).read()
    text = _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)
    most = most_lines(len(text))
    rows = list(islice(_rows(text), most + 1))
    cut = len(rows) > most
    tables: dict[int, Worksheet] = {}
    for start, where, number, row in rows:
        if start not in tables:
            headings = where.headings()
            name = next((name for name, far in headings if not far), None)
            fenced = bool(where.fence)
            tables[start] = Worksheet([], name, True, cut, fenced=fenced, headings=headings)
        lines = tables[start].lines
        if (not cut or len(lines) < FIRST_LINES) and (line := _line(number, row)).cells:
            lines.append(line)
    return list(tables.values())


@dataclass(frozen=True)
class _Where:
    """A place in the page."""

    outline: tuple[tuple[int, str], ...] = ()  # the headings above it, with their levels
    hashed: str = ""  # the last heading that starts with #
    fence: str = ""  # the mark that opened its code block
    outside: "_Where | None" = None  # the place before that

    def after(self, line: str, below: str) -> "_Where":
        if fence := _FENCE.fullmatch(line):
            if not self.outside:
                return replace(self, fence=fence[1] or fence[2], outside=self)
            return self.outside if line.startswith(self.fence) and len(set(line)) == 1 else self
        if found := _HEADING.match(line):
            level, text = len(found[1]), line.strip("# ")
        elif "-" in below and line.endswith((".", ":")):  # a sentence above a rule
            return self
        elif _UNDERLINE.fullmatch(below) and not _UNDERLINE.fullmatch(line):
            level, text = 1 if "=" in below else 2, line
        else:
            return self
        outline = (*(each for each in self.outline if each[0] < level), (level, text))
        return replace(self, outline=outline, hashed=text if found else self.hashed)

    def headings(self) -> tuple[tuple[str, int], ...]:
        """Prose above a rule looks underlined, so the last # heading comes next to its own."""
        names = [text for _, text in self.outline] or [""]
        found = [(names[-1], 0), (self.hashed, 1), *((name, 2) for name in names[-2::-1])]
        return tuple(
            (shown, far) for name, far in found if (shown := plain(name).replace("\n", " "))
        )


def _rows(text: str) -> Iterator[tuple[int, _Where, int, str]]:
    """Each table row, with its table's first line, its place and its own line's number."""
    where, table, apart = _Where(), 0, False
    lines = (_uncommented(line).lstrip("> \t").strip() for line in io.StringIO(text))
    for number, (line, below) in enumerate(pairwise(chain(lines, [""])), 1):
        if "|" not in line:
            # Rows that go on after an empty line still belong to their table; prose ends it.
            if line:
                where, table = where.after(line, below), 0
            apart = True
        elif not _RULE.match(line):
            if (apart or not table) and _RULE.match(below):
                table = number
            elif apart and not line.startswith("|"):
                table = 0
            apart = False
            if table:
                yield table, where, number, line


def _uncommented(line: str) -> str:
    return _INLINE_COMMENT.sub(r"\1", line) if "<!--" in line else line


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
