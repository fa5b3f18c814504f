"""Weapons, from a tab of the designer's workbook. Its headers are fixed, so nothing is guessed."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from sim.core import limits
from sim.core.errors import Fault, Faults, InputError, Where, at
from sim.core.listener import check_cancelled
from sim.core.text import fold, listing, printable, quote, tidy
from sim.tables.blocks import has_figures
from sim.tables.choosing import first_choice, pick_one
from sim.tables.headers import says_total
from sim.tables.notes import read_notes
from sim.tables.numbers import check_cell, multiplier, read_rating
from sim.tables.reading import hidden_names, open_sheet, place_of, refusal, source_of
from sim.tables.rolls import try_rolls
from sim.tables.sheet import LayoutNote, Source
from sim.tables.worksheet import TOO_MANY_ROWS, Line, Worksheet, together
from sim.tables.writing import csv_bytes

WEAPONS_NAME = "weapons.csv"
NAME_HEADERS = ("weapon", "weapons", "weapon name", "name")
# For each key, its headers; the first that a sheet has is taken.
_HEADERS = {
    "name": NAME_HEADERS,
    "table": ("table",),
    "df": ("df", "damage factor"),
    "difficulty": ("difficulty",),
    "range": ("df range",),
    "min": ("min df", "df min", "min"),
    "max": ("max df", "df max", "max"),
}
_NEEDED = ("name", "table", "df")


@dataclass(frozen=True)
class WeaponRow:
    name: str
    table: str  # as written
    df: int
    df_range: tuple[int, int] | None
    difficulty: int | None
    texts: tuple[str, ...]  # of the other columns, which a saved copy keeps
    table_cell: Where = field(default=Where(), compare=False)  # with its file
    addresses: Mapping[str, str] = field(default_factory=dict, compare=False)  # by key
    text_addresses: tuple[str, ...] = field(default=(), compare=False)

    def values(self) -> dict[str, str]:
        """What each of its cells of numbers holds, by address."""
        low, high = self.df_range or (None, None)
        span = "{} to {}".format(*self.df_range) if self.df_range else None
        found = {
            "df": self.df,
            "difficulty": self.difficulty,
            "min": low,
            "max": high,
            "range": span,
        }
        return {
            self.addresses[key]: "" if value is None else str(value)
            for key, value in found.items()
            if key in self.addresses
        }


@dataclass(frozen=True)
class WeaponsSheet:
    rows: tuple[WeaponRow, ...]
    text_headers: tuple[str, ...]
    source: Source = field(compare=False)

    def with_values(self, values: Mapping[str, tuple[int, int | None]]) -> "WeaponsSheet":
        """With these DFs and difficulties, by name."""
        rows = []
        for row in self.rows:
            df, difficulty = values.get(row.name, (row.df, row.difficulty))
            rows.append(replace(row, df=df, difficulty=difficulty))
        return replace(self, rows=tuple(rows))

    def csv(self) -> bytes:
        """With ranges that a spreadsheet won't turn into dates."""
        lines = [["Weapon", "Table", "DF", "DF range", "Difficulty", *self.text_headers]]
        for row in self.rows:
            span = "{} to {}".format(*row.df_range) if row.df_range else ""
            difficulty = "" if row.difficulty is None else str(row.difficulty)
            lines.append([row.name, row.table, str(row.df), span, difficulty, *row.texts])
        return csv_bytes(lines)


def weapon_headers(worksheet: Worksheet) -> Line | None:
    return next((x for x in worksheet.lines if _columns(x).keys() >= {*_NEEDED}), None)


def holds_weapons(path: Path) -> bool:
    return any(map(weapon_headers, open_sheet(path, None).worksheets))


def _plain(header: str, without: str = "") -> str:
    return " ".join(re.sub(rf"{without}[()_:.-]", " ", fold(header[:60])).split())


def _columns(header: Line) -> dict[str, list[int]]:
    """The columns that each key's header stands over."""
    exact: dict[str, list[int]] = {}
    noted: dict[str, list[int]] = {}  # with a note in brackets, such as "DF (×)"
    for column, cell in header.cells.items():
        exact.setdefault(_plain(cell), []).append(column)
        if not any(_plain(cell) in names for names in _HEADERS.values()):
            noted.setdefault(_plain(cell, without=r"\(.*\)|"), []).append(column)
    found = {}
    for key, names in _HEADERS.items():
        # "Min (m)" is a distance, so an end of the range takes no note.
        choices = (exact,) if key in ("min", "max") else (exact, noted)
        if columns := [by_name[x] for by_name in choices for x in names if x in by_name]:
            found[key] = columns[0]
    return found


def read_weapons(path: Path, tab: str | None) -> WeaponsSheet:
    data, worksheets, assumed = open_sheet(path, tab)
    with at(place_of(path)):
        chosen = first_choice(worksheets, tab, lambda some: any(map(weapon_headers, some)))
        found = [(each, header) for each in chosen if (header := weapon_headers(each))]
        if not found:
            raise InputError(_no_headers(worksheets))
        if found[1:]:
            text = "there is more than one list of weapons"
            raise InputError(pick_one(text, [each for each, _ in found], path))
    worksheet, header = found[0]
    try:
        reader = _WeaponsReader(path, worksheet, header)
        text_headers, rows = reader.read()
    except InputError as error:
        raise refusal(path, worksheet, error.faults) from None
    hidden = hidden_names(worksheet, [reader.columns["name"]])
    if worksheet.hides_notes:
        named = printable(f"{path.name}#{worksheet.name}")
        hidden = Fault(
            f"this tab is hidden; unhide it, or name it in `weapons_sheet`, as in {named}"
        )
    source = source_of(data, path, tab, worksheet, (assumed, *reader.notices), hidden)
    return WeaponsSheet(rows, text_headers, source)


def _no_headers(worksheets: list[Worksheet]) -> str:
    lines = (line for each in worksheets for line in each.lines)
    nearest = max(map(_columns, lines), key=lambda x: len(x.keys() & {*_NEEDED}), default={})
    shown = {"name": '"Weapon"', "table": '"Table"', "df": '"DF"'}
    missing = listing((shown[key] for key in _NEEDED if key not in nearest), "or")
    return (
        f'no column is headed {missing}; a list of weapons needs the headers "Weapon" (or '
        '"Name"), "Table" and "DF"'
    )


class _WeaponsReader:
    def __init__(self, path: Path, worksheet: Worksheet, header: Line) -> None:
        self.place, self.worksheet, self.header = place_of(path, worksheet), worksheet, header
        self.faults, self.notices = Faults(), list[str]()
        columns = _columns(header)
        ends = [key for key in ("min", "max") if key in columns]
        if ends and ("range" in columns or len(ends) == 1):
            kept = listing(quote(header.cells[columns.pop(key)[0]]) for key in ends)
            self.notices.append(
                f'kept {kept} as text: the range of a DF is "DF range", or else "Min" and "Max"'
            )
        for same in (each for each in columns.values() if each[1:]):
            cells = together(worksheet.cell(header.number, column) for column in same)
            self.faults.add(f"{cells} have the same header; give each column its own name", cells)
        if worksheet.cut:
            self.faults.add(TOO_MANY_ROWS)
        self.faults.raise_any()
        self.columns = {key: each[0] for key, each in columns.items()}
        self.others = [x for x in header.cells if x not in self.columns.values()]

    def _cell(self, line: Line, key: str) -> str:
        return line.cells.get(self.columns.get(key, -1), "")

    def _place(self, line: Line, key: str) -> Where:
        return self.worksheet.cell(line.number, self.columns[key])

    def read(self) -> tuple[tuple[str, ...], tuple[WeaponRow, ...]]:
        """The headers of the other columns, and the weapons."""
        lines = list(self._lines())
        if stale := self.worksheet.stale_faults((self.header, *lines), self.columns.values()):
            raise InputError(*stale)
        others = {column: tidy(self.header.cells[column]) for column in self.others}
        text_headers, notes = read_notes(
            self.worksheet, others, [self.header.number], lines, self.notices
        )
        rows, first_at = [], dict[str, int]()
        for line, texts in zip(lines, notes, strict=True):
            check_cancelled()
            name, place = tidy(self._cell(line, "name")), self._place(line, "name")
            if name and first_at.setdefault(fold(name), line.number) != line.number:
                earlier = self.worksheet.rows(first_at[fold(name)])
                self.faults.add(
                    f"{quote(name)} is in {earlier} too; keep one of them", earlier, at=place
                )
            rows.append(self._row(line, name, texts))
        if not rows:
            self.faults.add("there are no weapons under the header; add a row for each")
        self.faults.raise_any()
        return text_headers, tuple(rows)

    def _lines(self) -> Iterator[Line]:
        """Those that are weapons, sound or faulty."""
        own, last, skipped = set(self.columns.values()), self.header.number, []
        lines = [x for x in self.worksheet.lines if x.number > last and own & x.cells.keys()]
        tables = {fold(self._cell(x, "table")) for x in lines if has_figures(x)}
        for index, line in enumerate(lines):
            name, table, df = (self._cell(line, key) for key in _NEEDED)
            words = len(line.cells) > 1 and not has_figures(line) and not multiplier(df)
            headers = _columns(line)
            repeated = all(headers.get(key) == [self.columns[key]] for key in ("table", "df"))
            if repeated or (says_total(name) and not table):
                self.notices.append(LayoutNote(f"left out {self.worksheet.rows(line.number)}"))
            elif not (table or df) or (words and not name):
                skipped.append(line.number)
            elif words and df and line.number > last + 1 and fold(table) not in tables:
                # The header of another list, since its "table" is none that a weapon has.
                rest = self.worksheet.rows(*(each.number for each in lines[index:]))
                self.notices.append(f"left out {rest}: another list, under other headers")
                break
            else:
                yield line
            last = line.number
        if skipped:
            rows = self.worksheet.rows(*skipped)
            self.notices.append(f"left out {rows}: no weapon with a table and a DF")

    def _row(self, line: Line, name: str, texts: tuple[str, ...]) -> WeaponRow:
        label, numbers = quote(name)[1:-1] or "the weapon", {}
        for key, wanted in (("name", "its name"), ("table", "a table of the location sheet")):
            with self._at(line, key, f"{label}'s {key}"):
                check_cell(self._cell(line, key), wanted)
        ranged = any(self._cell(line, key) not in ("", "-") for key in ("min", "max"))
        keys = ["df", "min", "max"] if ranged else ["df"]
        if self._cell(line, "difficulty") not in ("", "-"):
            keys.append("difficulty")
        for key in keys:
            with self._at(line, key, f"{label}'s {self.header.cells[self.columns[key]]}"):
                numbers[key] = read_rating(
                    multiplier(self._cell(line, key)) or self._cell(line, key)
                )
        span = None
        if {"min", "max"} <= numbers.keys():
            span = numbers["min"], numbers["max"]
            if span[0] > span[1]:
                self.faults.add(
                    f"{label}'s Min is above its Max; swap them", at=self._place(line, "min")
                )
        elif self._cell(line, "range") not in ("", "-"):
            with self._at(line, "range", f"{label}'s DF range"):
                span = self._range(line)
        table_cell = self._place(line, "table")
        return WeaponRow(
            name,
            tidy(self._cell(line, "table")),
            numbers.get("df", 0),
            span,
            numbers.get("difficulty"),
            texts,
            replace(self.place, words=f"{self.place}, {table_cell}", cells=table_cell.cells),
            {key: self.worksheet.address(line.number, x) for key, x in self.columns.items()},
            tuple(self.worksheet.address(line.number, column) for column in self.others),
        )

    @contextmanager
    def _at(self, line: Line, key: str, subject: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.faults.add(f"{subject} {error}", at=self._place(line, key))

    def _range(self, line: Line) -> tuple[int, int]:
        cell, fix = self._cell(line, "range"), 'write it as "2 to 4"'
        check_cell(cell, "a range")
        found = try_rolls(re.sub("[x×]", "", cell.lower()))
        if found and len(found.readings) == 1:
            low, high = found.readings[0]
            place = self._place(line, "range")
            self.notices.append(f"{place}: read the date {quote(cell)} as DFs {low}-{high}")
        elif found and found.readings:
            raise InputError(f"is {quote(cell)}, a date that more than one range turns into; {fix}")
        elif not found or found.spans[1:] or found.is_open or found.ends[1] > limits.STAT:
            raise InputError(f"is {quote(cell)}; {fix}")
        return found.ends
