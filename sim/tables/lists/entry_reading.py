"""From a file to the entries of its one list of a kind."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from sim.core.errors import Fault, Faults, InputError, at
from sim.core.listener import check_cancelled
from sim.core.text import fold, listing, printable, quote, tidy
from sim.tables.cells.numbers import check_cell, multiplier
from sim.tables.cells.ranges import split_range
from sim.tables.cells.worksheet import TOO_MANY_ROWS, Line, Worksheet, together
from sim.tables.columns.blocks import has_figures
from sim.tables.columns.declared import TEXT_JOBS, Declared, Headers
from sim.tables.columns.headers import says_scratch, says_total
from sim.tables.columns.uses import is_worked_out, stands_apart
from sim.tables.lists.entries import NAME, EntryRow, EntrySheet, ListKind, OpenRow
from sim.tables.lists.entry_headers import (
    header_of,
    key_columns,
    known_headers,
    plain_header,
    slips_in,
    the_list,
)
from sim.tables.notes import read_notes
from sim.tables.reading import hidden_names, open_sheet, place_of, refusal, source_of
from sim.tables.sheet import Assumption, LayoutNote


def holds_list(kind: ListKind, path: Path) -> bool:
    return any(header_of(kind, each) for each in open_sheet(path, None).worksheets)


def read_list(
    kind: ListKind, path: Path, tab: str | None, columns: Headers | None = None
) -> EntrySheet:
    opened, (tab, cells) = open_sheet(path, tab), split_range(tab)
    declared = Declared(columns=columns or {}, cells=cells, keys=(kind.game, kind.keys[1]))
    with at(place_of(path)):
        whole, worksheet, header = the_list(kind, opened.worksheets, declared, path, tab)
    try:
        reader = _Reader(kind, worksheet, header, declared)
        text_headers, rows = reader.read()
    except InputError as error:
        raise refusal(path, worksheet, error.faults) from None
    hidden = hidden_names(worksheet, [reader.columns[NAME]])
    if worksheet.hides_notes:
        named = printable(f"{path.name}#{worksheet.name}")
        hidden = Fault("this tab is hidden; unhide it, or name it ").ending(
            f"in `{kind.sheet_key}`, as in {named}", f'under "Files and die", as {named}'
        )
    return EntrySheet(
        kind,
        rows,
        text_headers,
        source_of(opened, path, tab, worksheet, declared, reader.notices, hidden),
        header.number,
        reader.columns,
        tuple(reader.others),
        1 + max(column for line in whole.lines for column in line.cells),
        worksheet.markdown,
        tuple(place for place, column in enumerate(reader.others) if reader.is_scratch(column)),
    )


class _Reader:
    def __init__(
        self, kind: ListKind, worksheet: Worksheet, header: Line, declared: Declared
    ) -> None:
        self.kind, self.worksheet, self.header = kind, worksheet, header
        self.faults, self.notices = Faults(), list[str]()
        texts = replace(declared, columns={x: declared.columns.get(x, ()) for x in TEXT_JOBS})
        self.texts = {
            x: job for job, xs in texts.find(header.cells, self.faults).items() for x in xs
        }
        columns = key_columns(
            kind,
            replace(header, cells={x: y for x, y in header.cells.items() if x not in self.texts}),
        )
        unread, why = kind.unread(columns)
        if kept := listing(quote(header.cells[columns.pop(key)[0]]) for key in unread):
            self.notices.append(f"kept {kept} as text: {why}")
        for same in (each for each in columns.values() if each[1:]):
            cells = together(worksheet.cell(header.number, column) for column in same)
            self.faults.add(f"{cells} have the same header; give each column its own name", cells)
        if worksheet.cut:
            self.faults.add(TOO_MANY_ROWS)
        self.columns = {key: each[0] for key, each in columns.items()}
        self.others = [x for x in header.cells if x not in self.columns.values()]
        self._check_other_headers()
        self.faults.raise_any()

    def _check_other_headers(self) -> None:
        """A column that was meant for a key would change figures if it passed for a note."""
        kind, slips = self.kind, slips_in(self.kind, self.header)
        words = [x for x, key in known_headers(kind).items() if key != NAME]
        for column in (x for x in self.others if x not in self.texts):
            cell, place = self.header.cells[column], self.worksheet.cell(self.header.number, column)
            if column in slips:
                meant = quote(kind.headers[slips[column]][0])
                text = f"{quote(cell)} is much like {meant}; head it so, or if it is a note, "
                fault = Fault(text + "give it another header").at(place)
                if kind.refuses_slips:
                    self.faults.add(fault)
                else:
                    self.notices.append(str(fault))
            elif kind.refuses_slips:
                shown = "" if self.worksheet.hides(self.header.number, column) else cell
                text = f"{self.worksheet.column(column, shown)} is a note, and changes no figure"
                named_like = any(f" {word} " in f" {plain_header(cell)} " for word in words)
                if named_like or (not kind.needed and self._holds_values(column)):
                    read = listing((x.headers[0] for x in kind.columns.values()), most=30)
                    self.notices.append(f"{text}; the headers that do are {read}")
                else:
                    self.notices.append(LayoutNote(text))

    def is_scratch(self, column: int) -> bool:
        if column in self.texts:
            return self.texts[column] == "scratch"
        under = [line for line in self.worksheet.lines if line.number > self.header.number]
        apart = stands_apart(column, self.columns.values(), self.header.cells)
        scratch = says_scratch(self.header.cells[column])
        return scratch or apart or is_worked_out(self.worksheet, under, column)

    def _holds_values(self, column: int) -> bool:
        """Numbers or single words, as under "Turns lost" or "Duration"."""
        under = (line for line in self.worksheet.lines if line.number > self.header.number)
        return {len(x.cells[column].split()) for x in under if column in x.cells} == {1}

    def _cell(self, line: Line, key: str) -> str:
        return line.cells.get(self.columns.get(key, -1), "")

    def read(self) -> tuple[tuple[str, ...], tuple[EntryRow, ...]]:
        """The headers of the other columns, and the entries."""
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
            name = tidy(self._cell(line, NAME))
            label = quote(name)[1:-1] or f"the {self.kind.noun}"
            row = OpenRow(
                self.worksheet, self.header, line, self.columns, label, self.faults, self.notices
            )
            if name and first_at.setdefault(fold(name), line.number) != line.number:
                earlier = self.worksheet.rows(first_at[fold(name)])
                text = f"{quote(name)} is in {earlier} too; keep one of them"
                self.faults.add(text, earlier, at=row.place(NAME))
            with row.at(NAME, NAME):
                check_cell(row[NAME], "its name")
            places = {key: row.place(key) for key in self.columns}
            rows.append(EntryRow(name, self.kind.cells_of(row), texts, line.number, places))
        if not rows:
            self.faults.add(f"there are no {self.kind.key} under the header; add a row for each")
        self.faults.raise_any()
        return text_headers, tuple(rows)

    def _lines(self) -> Iterator[Line]:
        """Those that are entries, sound or faulty."""
        own, last, skipped = set(self.columns.values()), self.header.number, []
        lines = [x for x in self.worksheet.lines if x.number > last and own & x.cells.keys()]
        needed = self.kind.needed
        known = {fold(self._cell(x, key)) for key in needed[:1] for x in lines if has_figures(x)}
        for index, line in enumerate(lines):
            name, cells = self._cell(line, NAME), [self._cell(line, key) for key in needed]
            headers = key_columns(self.kind, line)
            repeated = all(
                headers.get(key) == [self.columns[key]] for key in needed or self.columns
            )
            words = (
                cells and len(line.cells) > 1 and not (has_figures(line) or multiplier(cells[-1]))
            )
            if repeated or (cells and says_total(name) and not cells[0]):
                self.notices.append(LayoutNote(f"left out {self.worksheet.rows(line.number)}"))
            elif (cells and not any(cells)) or (words and not name):
                skipped.append(line.number)
            elif words and cells[-1] and line.number > last + 1 and fold(cells[0]) not in known:
                # The header of another list, since no entry has such a text in that column.
                rest = self.worksheet.rows(*(each.number for each in lines[index:]))
                self.notices.append(
                    Assumption(f"left out {rest}: another list, under other headers")
                )
                break
            else:
                yield line
            last = line.number
        if skipped:
            self.notices.append(f"left out {self.worksheet.rows(*skipped)}: no {self.kind.whole}")
