"""Each sheet that a design may name, and what its reader takes each column for."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sim.bench.work.tabs import At
from sim.classified import design_file
from sim.classified.effect_columns import degree_and_table
from sim.classified.sheet_files import declared_in, find_sheet
from sim.core.errors import Faults, InputError
from sim.core.toml import TOP, Section
from sim.design.document import Keys, Values
from sim.design.games import GAMES
from sim.design.list_kinds import LIST_KINDS
from sim.hero import design_file as hero_file
from sim.hero.locations import COLUMNS, declared_with
from sim.tables.cells.ranges import CellRange, split_range
from sim.tables.cells.worksheet import Line, Worksheet
from sim.tables.choosing import ranked
from sim.tables.columns.declared import JOBS, Declared
from sim.tables.columns.uses import Use, is_worked_out
from sim.tables.lists.entries import NAME, EntrySheet, ListKind
from sim.tables.lists.entry_headers import keys_at
from sim.tables.lists.entry_sections import find_list, list_columns
from sim.tables.naming import at_its_key, named_columns, named_sheet
from sim.tables.reading import FileAndTab
from sim.tables.sheet import Sheet

RATINGS, EFFECTS = "ratings", "effects"
_KEYS = {"classified": design_file.KEYS, "hero": hero_file.KEYS}
_ROLLS = {"range": "roll", "from": "first_roll", "to": "last_roll"}


class Role(NamedTuple):
    job: str = ""  # a key of `columns`, RATINGS or EFFECTS. With none, its header says
    name: str = ""  # of its table, or of its degree and table


class Layout(NamedTuple):
    """In a table that lies sideways, its lines are the file's columns."""

    tab: str | None
    worksheet: Worksheet
    header: int  # its line, or else the one above the first row
    rows: Sequence[Line]
    roles: Mapping[int, Role]  # by column
    top: int = 0  # the first line of a header that takes several

    @property
    def names(self) -> int:
        """Their column."""
        named = (x for x, role in self.roles.items() if role.job in ("location", NAME))
        return next(named, min(self.roles, default=0))

    def cells(self, columns: Iterable[int]) -> Iterator[At]:
        """Where the file has these, with their headers."""
        lines = {(y.number, y.shift) for y in self.rows}
        above = range(self.top or self.header, self.header + 1)
        lines |= {(y, shift) for shift in {0, *(x for _, x in lines)} for y in above if y}
        return (self.worksheet.in_file(y, x + shift) for x in columns for y, shift in lines)


def _roles(
    rolls: Mapping[int, str], tables: Mapping[int, str], texts: Mapping[int, str], game: str
) -> dict[int, Role]:
    """From the style of each column of rolls, and the headers of the others."""
    roles = {x: Role(_ROLLS.get(style, "chance")) for x, style in rolls.items()}
    fixed, names = declared_with({}).fixed, tuple(name.lower() for name in tables.values())
    for x, name in tables.items():
        is_fixed = fixed and game == "hero" and fixed.table_of(name)
        roles[x] = Role(is_fixed) if is_fixed else Role(RATINGS, name)
    for x, header in texts.items():
        is_played = game == "classified" and degree_and_table(header, names)
        roles[x] = Role(EFFECTS, header) if is_played else Role("notes")
    return roles


class SheetKey(NamedTuple):
    game: str
    kind: ListKind | None = None  # or else its locations

    @property
    def keys(self) -> Keys:
        return self.game, self.kind.sheet_key if self.kind else "sheet"

    @property
    def columns_keys(self) -> Keys:
        return self.game, self.kind.keys[1] if self.kind else "columns"

    @property
    def title(self) -> str:
        return "HERO's " * (self.game == "hero") + (self.kind.key if self.kind else "locations")

    def _section(self, values: Values) -> Section:
        return Section(values, TOP, _KEYS, Faults()).section(self.game, _KEYS[self.game])

    def place(self, values: Values, folder: Path) -> FileAndTab | None:
        return named_sheet(self._section(values), self.keys[1], folder)

    def declared(self, values: Values, folder: Path) -> Declared:
        """Without what is faulty."""
        section = self._section(values)
        if self.kind:
            found = Declared(columns=list_columns(self.kind, section))
        elif self.game == "hero":
            found = declared_with(named_columns(section, "columns", (*COLUMNS, *JOBS)) or {})
        else:
            found = declared_in(section, uses=values) or Declared()
        _, tab = self.place(values, folder) or (None, None)
        return replace(found, cells=split_range(tab)[1])

    def read(self, values: Values, folder: Path) -> Sheet | EntrySheet:
        """As the design's reader does, but this sheet alone."""
        section = self._section(values).noting_in(faults := Faults())
        with faults.at(), at_its_key(section, self.keys[1], folder):
            found: Sheet | EntrySheet | None
            if self.kind:
                found = find_list(self.kind, section, folder)
            elif self.game == "hero":
                found = hero_file.find_sheet(section, folder)
            else:
                found = find_sheet(section, folder, None, None, values)
            if found and not faults.found:
                return found
        faults.raise_any()
        raise InputError("mend the design's die first")

    def layout(self, sheet: Sheet | EntrySheet) -> Layout:
        """Of one that was read from a file."""
        tab = sheet.source.place.tab
        if isinstance(sheet, EntrySheet):
            roles = {x: Role("notes") for x in sheet.text_columns}
            roles |= {sheet.text_columns[n]: Role("scratch") for n in sheet.scratch}
            roles |= self._of_keys(sheet.columns)
            rows = [Line(row.line, {}) for row in sheet.rows]
            return Layout(tab, Worksheet([]), sheet.header_line, rows, roles)
        read, table = sheet.as_read, sheet.locations
        assert read
        tables = dict(zip(read.tables, table.headers, strict=True))
        texts = dict(zip(read.texts, table.text_headers, strict=True))
        roles = _roles(read.rolls, tables, texts, self.game) | {read.location: Role("location")}
        roles |= {read.texts[n]: Role("scratch") for n in table.scratch}
        roles |= dict.fromkeys(read.repeats, Role())
        top = min([read.header_line, *(line for line, _ in read.by_degree.values())])
        return Layout(tab, read.worksheet, read.header_line, read.lines, roles, top)

    def _of_keys(self, columns: Mapping[str, int]) -> dict[int, Role]:
        others = self.kind.more_headers if self.kind else {}
        return {x: Role("" if key in others else key) for key, x in columns.items()}

    def likeliest(self, worksheets: Sequence[Worksheet], declared: Declared) -> Layout | None:
        """The reader's first try, sound or faulty."""
        if self.kind:
            return self._likeliest_list(self.kind, worksheets, declared)
        if not (found := ranked(worksheets, declared)[0]):
            return None
        reading, block = found[0].reading, found[0].reading.block
        if sheet := found[0].built.sheet:
            return self.layout(sheet)._replace(tab=block.worksheet.name)
        rolls = {}
        if reading.rolls:
            styles = reading.rolls.style.split("-") * len(reading.rolls.columns)
            rolls = {x.index: each for x, each in zip(reading.rolls.columns, styles, strict=False)}
        tables = {x.index: x.header for x in reading.used_as(Use.TABLE, Use.UNHEADED)}
        texts = {x.index: x.header for x in reading.used_as(Use.TEXT)}
        roles = {x.index: Role("scratch") for x in reading.used_as(Use.SPARE, Use.NONE)}
        roles |= {x.index: Role() for x in reading.used_as(Use.REPEAT)}
        roles |= _roles(rolls, tables, texts, self.game)
        roles |= {x.index: Role("location") for x in [reading.location] if x}
        own, top = block.worksheet, min(block.header_lines, default=0)
        return Layout(own.name, own, block.header.number, block.body, roles, top)

    def _likeliest_list(
        self, kind: ListKind, worksheets: Sequence[Worksheet], declared: Declared
    ) -> Layout | None:
        found = []
        for whole in worksheets:
            (line, columns), own = keys_at(kind, whole, declared), declared.cells or CellRange()
            if rows := [x for x in own.of(whole).lines if x.number > line]:
                filled = {x for row in rows for x in row.cells}
                roles = {
                    x: Role("scratch" if is_worked_out(whole, rows, x) else "notes") for x in filled
                }
                layout = Layout(whole.name, whole, line, rows, roles | self._of_keys(columns))
                found.append(((kind.noun in (whole.name or "").lower(), len(columns)), layout))
        return max(found, key=lambda each: each[0])[1] if found else None


SHEET_KEYS = tuple(
    SheetKey(game, kind)
    for game in GAMES
    for kind in (None, *(kind for kind in LIST_KINDS if kind.game == game))
)
