"""A table that the designer marks in a file, and the values that make a design read it so."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from sim.bench.work.changes import Change
from sim.bench.work.draft import Draft
from sim.bench.work.editing import values_set
from sim.bench.work.layouts import EFFECTS, RATINGS, Layout, Role, SheetKey
from sim.bench.work.naming import Outcome
from sim.bench.work.pointed import EVERY_CELL
from sim.bench.work.tabs import Tab
from sim.bench.work.typing_values import as_text, from_text
from sim.bench.work.wording import way_to
from sim.core.errors import InputError, at
from sim.core.text import fold, listing, percent, quote, tidy
from sim.design.document import Values, by_name, value_at, with_value
from sim.design.list_kinds import lists_in
from sim.hero.locations import COLUMNS, multiplier_words
from sim.tables.cells.ranges import CellRange, split_range, turned
from sim.tables.cells.worksheet import Line, Worksheet
from sim.tables.columns.blocks import block_at
from sim.tables.columns.declared import JOBS, ROLL_JOBS, TEXT_JOBS, as_setting, name_for
from sim.tables.die import DIE_KEYS, Die
from sim.tables.lists.entries import NAME, EntrySheet
from sim.tables.sheet import Sheet

_ROLLS = dict(zip(ROLL_JOBS, ("Rolls", "First roll", "Last roll", "Chance"), strict=True))
_OTHERS = {"notes": "Notes", "scratch": "Left out", "": "As its header says"}
_ENDS = {"first_roll", "last_roll"}


def jobs_of(key: SheetKey) -> dict[str, str]:
    """What a column can be, and the words for that."""
    if kind := key.kind:
        own = {x: way_to((kind.game, kind.key, "", x))[-1] for x in (NAME, *kind.columns)}
        return own | _OTHERS
    tables = (
        {x: x for x in COLUMNS} if key.game == "hero" else {RATINGS: "Ratings", EFFECTS: "Effects"}
    )
    return {"location": "Locations", **_ROLLS, **tables, **_OTHERS}


def _clash(one: str, other: str) -> bool:
    """Whether a table can't have a column for each of these jobs."""
    if one == other:
        return one not in ("roll", RATINGS, EFFECTS, *_OTHERS)
    return {one, other} <= {*ROLL_JOBS} and {one, other} != _ENDS


def _used(draft: Draft, key: SheetKey, values: Values) -> Change:
    """A list's entries take the place of those that the design has by their names."""
    words = f"Read the {key.title} from {value_at(values, key.keys)}"
    with suppress(InputError):
        sheet = draft.after(values_set(draft, values, "")).read(key)
        if isinstance(sheet, EntrySheet):
            keys, names = (key.game, sheet.kind.key), {fold(row.name) for row in sheet.rows}
            own = by_name(value_at(values, keys))
            if twice := [name for name in own if fold(name) in names]:
                kept = {name: entry for name, entry in own.items() if name not in twice}
                values = with_value(values, keys, kept or None)
                words += f", in place of the design's own {listing(twice, most=6)}"
    return values_set(draft, values, words)


def unused_lists(draft: Draft) -> list[tuple[SheetKey, str]]:
    """Those in its workbooks, whatever faults the design has."""
    books = {tab.key[0]: lists_in(tab.saved.data) for tab in draft.tabs.values()}
    found = ((SheetKey(x.game, x), f"{file}#{tab}") for file in books for x, tab in books[file])
    return [
        (x, tab)
        for x, tab in found
        if x not in draft.places and draft.in_draft((x.game,)) is not None
    ]


def list_used(draft: Draft, key: SheetKey, name: str) -> Outcome:
    values = with_value(with_value(draft.values, key.columns_keys, None), key.keys, name)
    change = _used(draft, key, values)
    return Outcome(change, note=f"{change.words}.")


def _rows_of(sheet: Sheet | EntrySheet, key: SheetKey) -> list[list[str]]:
    """All that is taken from it, under a row of headers."""
    if isinstance(sheet, EntrySheet):
        keys = [x for x in sheet.kind.columns if any(x in row.cells for row in sheet.rows)]
        rows = [[jobs_of(key)[x] for x in (NAME, *keys)]]
        rows += ([row.name, *(row.cells.get(x, "") for x in keys)] for row in sheet.rows)
        texts, scratch = [sheet.text_headers, *(row.texts for row in sheet.rows)], sheet.scratch
    else:
        table, spell = sheet.locations, multiplier_words if key.game == "hero" else str
        rows = [["Location", "Rolls", "Chance", *table.headers]]
        for row, ways in zip(table.rows, table.ways(), strict=True):
            chance = percent(ways / table.die.all_ways)
            rows.append([row.location, sheet.rolls([row]), chance, *map(spell, row.ratings)])
        texts, scratch = [table.text_headers, *(row.texts for row in table.rows)], table.scratch
    printed = ([x for n, x in enumerate(each) if n not in scratch] for each in texts)
    return [row + more for row, more in zip(rows, printed, strict=True)]


@dataclass(frozen=True)
class Pointing:
    draft: Draft
    key: SheetKey
    tab: Tab
    cells: CellRange
    die: str
    sideways: bool = False
    # By column and header, so that they outlast other cells being marked.
    picked: Mapping[tuple[int, str], Role] = field(default_factory=dict)

    @classmethod
    def at(cls, draft: Draft, key: SheetKey, tabs: list[Tab]) -> "Pointing":
        """As the design has it, if that is on one of these tabs, or else as the reader would."""
        own = next((x for x in tabs if x.key in draft.tabs and key in draft.layouts_on(x)), None)
        declared, die = draft.declared(key), as_text(draft.in_draft(DIE_KEYS))
        if not own:
            declared = replace(declared, tables=None, columns={}, cells=None)
        worksheets = [each for tab in tabs for each in tab.worksheets]
        layout = draft.layouts[key] if own else key.likeliest(worksheets, declared)
        tab = next((x for x in tabs if layout and x.key[1] == layout.tab), tabs[0])
        found = [*layout.cells(layout.roles)] if layout else []
        found = found or [(y, x) for y, line in tab.lines.items() for x in line] or [(1, 0)]
        cells = declared.cells or CellRange.around(Line(y, {x: ""}) for y, x in found)
        made = cls(draft, key, tab, cells, die, bool(layout and layout.worksheet.turned))
        if layout and own and (declared.settled or key not in draft.readable.refused):
            roles = {x: layout.roles.get(x[0], Role("scratch")) for x in made.headers.items()}
            return replace(made, picked=roles)
        return made

    def marking(self, typed: str) -> "Pointing":
        if not (cells := split_range(typed.strip())[1]):
            raise InputError(f"{quote(typed)} is no range of cells; type one such as B4:H16")
        return replace(self, cells=cells)

    def picking(self, column: int, role: Role) -> "Pointing":
        others = {x: it for x, it in self.picked.items() if x[0] != column}
        return replace(self, picked={**others, (column, self.headers[column]): role})

    @cached_property
    def worksheet(self) -> Worksheet:
        """Of the Markdown tables under one heading, the first that is marked."""
        own = next((x for x in self.tab.worksheets if self.cells.of(x).lines), None)
        return (turned if self.sideways else replace)(own or self.tab.worksheets[0])

    @property
    def _cells(self) -> CellRange:
        return self.cells.turned() if self.sideways else self.cells

    @cached_property
    def _guess(self) -> Layout | None:
        declared = self.draft.declared(self.key)
        with suppress(InputError):
            declared = (
                declared if declared.fixed else replace(declared, die=Die.read(self.die or 100))
            )
        declared = replace(declared, tables=None, columns={}, cells=self._cells)
        return self.key.likeliest([self.worksheet], declared)

    @cached_property
    def headers(self) -> dict[int, str]:
        """Of each column that holds anything."""
        block = block_at(self.worksheet, self._cells, ())
        columns = self._guess.roles if self._guess else {}
        return {x: block.header.cells.get(x, "") if block else "" for x in sorted(columns)}

    @cached_property
    def roles(self) -> dict[int, Role]:
        """The reader's, but for those that were picked. The last pick wins."""
        roles = dict(sorted(self._guess.roles.items())) if self._guess else {}
        picks = [
            (x, it) for (x, header), it in self.picked.items() if self.headers.get(x) == header
        ]
        for column, role in picks:
            roles = {
                x: Role("scratch") if _clash(it.job, role.job) else it for x, it in roles.items()
            }
            roles[column] = role
        return roles

    def name(self, column: int) -> str:
        """Of a column of ratings or of effects."""
        role, header = self.roles[column], self.headers[column]
        return tidy(role.name) or (header if role.job == RATINGS else "")

    def _columns(self, every: bool) -> dict[str, tuple[str, ...]]:
        """Without `every`, only those that a figure rests on, or that the reader mistakes."""
        columns, names = dict[str, tuple[str, ...]](), {*JOBS}
        for x, role in self.roles.items():
            key, place = role.job, str(self.worksheet.column(x))
            given = name_for(x, self.headers, self.worksheet)
            if key in (RATINGS, EFFECTS):
                if not (key := self.name(x)) or fold(key) in names:
                    lacking = "a name" if role.job == RATINGS else "a degree"
                    raise InputError(f"give the {role.job} in {place} {lacking} of their own")
                names.add(fold(key))
            is_guessed = self._guess and self._guess.roles[x] == role and not every
            if is_guessed and role.job in (*TEXT_JOBS, EFFECTS, *COLUMNS):
                continue
            if key and (role.job != RATINGS or key != given):
                # Only a row's number tells the reader that the table lies sideways.
                by_place = self.sideways and key == "location"
                columns[key] = (*columns.get(key, ()), place if by_place else given)
        if (NAME if self.key.kind else "location") not in columns:
            raise InputError(f"mark the table, and say where it has the {self.key.title}' names")
        return columns

    def _values(self, cells: CellRange | None, every: bool) -> Values:
        whole, (file, tab) = replace(self.worksheet, turned=False), self.tab.key
        name = "#".join(filter(None, (file, cells.on(whole) if cells else tab)))
        new: dict[tuple[str, ...], Any] = {self.key.keys: name}
        new[self.key.columns_keys] = as_setting(self._columns(every))
        if self.key == SheetKey("classified"):
            tables = [self.name(x) for x, role in self.roles.items() if role.job == RATINGS]
            new["classified", "tables"] = tables or None
            if self.die != as_text(self.draft.in_draft(DIE_KEYS)):
                with at("the die"):
                    Die.read(self.die or 100)
                new[DIE_KEYS] = from_text(self.die)
        values = self.draft.values
        for keys, value in new.items():
            values = with_value(values, keys, value)
        return values

    def _rows(self, values: Values) -> list[list[str]]:
        after = self.draft.after(values_set(self.draft, values, ""))
        return _rows_of(after.read(self.key), self.key)

    @cached_property
    def change(self) -> Change:
        """It says the least that gives the same table, so that later rows are read too."""
        below = self.cells._replace(top=self.cells.bottom + 1, bottom=EVERY_CELL.bottom)
        tabs = self.draft.tabs_of(self.tab.path) if self.tab.markdown else [self.tab]
        is_last = not any(below.of(x).lines for tab in tabs for x in tab.worksheets)
        cells = (
            self.cells._replace(bottom=below.bottom)
            if is_last and not self.sideways
            else self.cells
        )
        is_all = all(cells.of(x).lines == x.lines for x in self.tab.worksheets)
        fullest = self._values(cells, every=True)
        with suppress(InputError):
            wanted = self._rows(fullest)
            for values in (self._values(x, every=False) for x in [None] * is_all + [cells]):
                with suppress(InputError):
                    if self._rows(values) == wanted:
                        return _used(self.draft, self.key, values)
        return _used(self.draft, self.key, fullest)

    def preview(self) -> list[list[str]]:
        """What the design reads once the change is made. Or it raises the sheet's faults."""
        return _rows_of(self.draft.after(self.change).read(self.key), self.key)
