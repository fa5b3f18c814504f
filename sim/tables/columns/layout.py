"""What each column of a table is for, and what a design may declare about that."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from sim.core.errors import Fault, Faults, Mend, Notice, Where
from sim.core.text import printable
from sim.core.toml import spell
from sim.tables.cells.worksheet import Line, together
from sim.tables.columns.blocks import Block
from sim.tables.columns.column import Column, pair_up
from sim.tables.columns.headers import AMOUNT, WEAK, Role
from sim.tables.die import Die, set_die
from sim.tables.sheet import LayoutNote

LIST_TABLES = Fault(
    "list the tables in the design, as `tables` under [classified]",
    on_page='pick the "Columns of ratings", under "Files, die and columns" in Sheets',
)
Headers = Mapping[str, tuple[str, ...]]  # of the "roll" (one, or from and to) and the "location"


@dataclass(frozen=True)
class Fixed:
    """A game's rules fix the die and the tables, so all advice must be an edit to the sheet."""

    game: str
    tables: tuple[str, ...]
    table_of: Callable[[str], str | None]  # the table that a header stands for
    read_cell: Callable[[str], int]  # its faults go on from "Head's rating"


@dataclass(frozen=True)
class Declared:
    """What the design, or the game, says of its sheet."""

    die: Die = field(default=Die(100))
    tables: Sequence[str] | None = None
    columns: Headers = field(default_factory=dict)
    fixed: Fixed | None = None

    @property
    def header(self) -> str:
        """Advice: what a sheet needs."""
        tables = ", ".join(self.fixed.tables) if self.fixed else "Blunt"
        return f'a header such as "Roll, Location, {tables}", with a row for each location under it'

    @property
    def die_is(self) -> str:
        whose = (
            f"{self.fixed.game}'s locations are rolled on" if self.fixed else "the design's die is"
        )
        return f"{whose} {self.die.words}"

    def for_die(self, other: Die | None) -> str | Mend:
        """Advice for a table that fits other dice."""
        if other and not self.fixed:
            return set_die(other)
        return (
            f'replace the rolls with a column "{self.die}" that gives each roll from '
            f"{self.die.rolls[0]} to {self.die.rolls[-1]} to one row"
        )


def as_setting(columns: Headers) -> dict[str, str | list[str]]:
    return {key: list(names) if names[1:] else names[0] for key, names in columns.items()}


@dataclass
class Layout:
    block: Block
    declared: Declared
    location: Column | None = None
    rolls: tuple[Column, ...] = ()  # one (ranges or chances), or two (from, to)
    by_chance: bool = False
    tables: list[Column] = field(default_factory=list)
    texts: list[Column] = field(default_factory=list)
    redundant: list[Column] = field(default_factory=list)  # may only give the rolls again
    other_rolls: set[Column] = field(default_factory=set)  # for other dice or another attack
    dice: set[Column] = field(default_factory=set)  # of those, the ones that the chances count
    modifiers: list[Column] = field(default_factory=list)  # tables only if there is no other
    by_degree: dict[int, tuple[int, str]] = field(default_factory=dict)  # `whole_headers`
    picked: set[str] = field(default_factory=set)  # the declared columns that it has, by key
    apart: Fault | None = None  # explains all the others: it is two tables
    stale: list[Fault] = field(default_factory=list)  # likewise, told once the table is chosen
    faults: Faults = field(default_factory=Faults)
    notices: list[str] = field(default_factory=list)

    @property
    def die(self) -> Die:
        return self.declared.die

    @property
    def listed(self) -> bool:
        """Whether the design or the game lists the tables."""
        return self.declared.tables is not None or self.declared.fixed is not None

    @property
    def named(self) -> bool:
        """Whether its headers, or the design, say that this is a location table."""
        if not self.location or not self.rolls:
            return False
        rolled = "roll" in self.picked or all(x.role is not Role.UNKNOWN for x in self.rolls)
        return rolled and self.located

    @property
    def located(self) -> bool:
        """Whether a header, or the design, says which column names the locations."""
        return "location" in self.picked or bool(self.location and not self.location.weak)

    @property
    def has_rolls(self) -> bool:
        """Whether it has rolls and more, as neither a list of weapons nor of mishaps has."""
        if not self.rolls or not (self.tables or self.modifiers or self.named):
            return False
        return self.rolls[0].doubt < WEAK or run_on(self.rolls)

    @property
    def surely_rolled(self) -> bool:
        """Whether it has rolls that can't be the weights or sizes in a list of gear."""
        amounts = self.by_chance and self.rolls[0].doubt >= AMOUNT
        return self.has_rolls and bool(not amounts or self.other_rolls or "roll" in self.picked)

    def place(self, *columns: Column) -> Where:
        return together(self.block.worksheet.column(x.index, x.header) for x in columns)

    def cell(self, line: Line, column: Column) -> Where:
        return self.block.worksheet.cell(line.number, column.index + line.shift)

    def note(self, text: str | Fault) -> None:
        self.notices.append(LayoutNote(text))

    def name_columns(self, **columns: Sequence[Column]) -> str | Mend:
        """Advice: the whole line that would pick these."""
        if self.declared.fixed:
            return "keep the column that is meant, and remove the rest of those"
        meant = {key: tuple(x.header for x in each) for key, each in columns.items()}
        value = as_setting({**self.declared.columns, **meant})
        pairs = ", ".join(f"{key} = {spell(each)}" for key, each in value.items())
        advice = f"name what is meant under [classified], as in `columns = {{ {pairs} }}`"
        return Mend(("classified", "columns"), value, printable(advice))

    def settle(self, text: str, advice: str | Fault | Mend) -> None:
        """A notice of a choice that may be wrong."""
        self.notices.append(Notice(Fault(text).advising("; to settle it, ", advice)))

    def keep(self, column: Column) -> None:
        """File a column that has no other role as a table or as text."""
        if self.listed:
            self.texts.append(column)
        elif column.holds_ratings and not (column.has_negatives or column.holds_multipliers):
            self.tables.append(column)
        elif column.holds_ratings or (column.holds_multipliers and column.role is not Role.NOTE):
            self.modifiers.append(column)
        else:
            self.texts.append(column)
            if not (column.filled or column.role is Role.NOTE or column.index in self.by_degree):
                self.note(f"{self.place(column)} is empty, so it is no table")
            elif column.has_numbers and column.role is not Role.NOTE:
                self.keep_as_text(column, "few of its cells are whole numbers")

    def keep_as_text(self, column: Column, reason: str) -> None:
        """Of a column that may have been meant as a table."""
        if column.index not in self.by_degree:
            self.settle(f"{self.place(column)} is kept as text: {reason}", LIST_TABLES)


def run_on(rolls: tuple[Column, ...]) -> bool:
    """Whether each row's rolls start where another's stop, in one column or in a pair."""
    return pair_up(*rolls) if len(rolls) == 2 else rolls[0].follows_on
