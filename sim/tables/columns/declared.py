"""What a design, or its game, says of a sheet: its die, its cells, and what each column is."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sim.core.errors import Fault, Faults, InputError, KeyPath, Mend, Where
from sim.core.text import Names, fold, printable, quote
from sim.core.toml import spell
from sim.tables.cells.ranges import CellRange
from sim.tables.cells.worksheet import Worksheet, column_at
from sim.tables.die import Die, set_die

# By what they are: one of the JOBS, or the header that a column is to be read under.
Headers = Mapping[str, tuple[str, ...]]
ROLL_JOBS = ("roll", "first_roll", "last_roll", "chance")
TEXT_JOBS = ("notes", "scratch")
JOBS = (*ROLL_JOBS, "location", *TEXT_JOBS)
LIST_TABLES = Fault(
    "list the tables in the design, as `tables` under [classified]",
    on_page='say what each column is, with "Point at the table" in Sheets',
)
_POSITION = re.compile(r"(column|row) (?:([1-9]\d{0,6})|([a-z]{1,3}))")


class Fixed(NamedTuple):
    """A game whose rules fix the die and the tables."""

    game: str
    tables: tuple[str, ...]
    table_of: Callable[[str], str | None]  # the table that a header stands for
    read_cell: Callable[[str], int]  # its faults go on from "Head's rating"


@dataclass(frozen=True)
class Declared:
    die: Die = field(default=Die(100))
    tables: Sequence[str] | None = None
    columns: Headers = field(default_factory=dict)
    fixed: Fixed | None = None
    in_use: frozenset[str] = frozenset()  # the tables that the design's weapons and goals name
    cells: CellRange | None = None
    die_given: bool = False  # and not left to be a d100
    file: str = ""  # its name, for advice
    keys: KeyPath = ("classified", "columns")

    @property
    def listed(self) -> bool:
        """Whether the design or the game lists the tables."""
        return self.tables is not None or self.fixed is not None

    @property
    def settled(self) -> bool:
        """Whether the designer has looked at how it is read, and need hear no more of that."""
        return bool(self.tables or self.columns or self.cells)

    @property
    def has_rolls(self) -> bool:
        return any(job in self.columns for job in ROLL_JOBS)

    @property
    def names(self) -> set[str]:
        return {fold(name) for each in self.columns.values() for name in each}

    @property
    def positions(self) -> set[str]:
        """Whether it gives any by their place: "column", or "row" in a table that lies sideways."""
        return {found[1] for name in self.names if (found := _POSITION.fullmatch(name))}

    @property
    def die_is(self) -> str:
        if self.fixed:
            return f"{self.fixed.game}'s locations are rolled on {self.die.words}"
        return f"the design's die is {self.die.words}"

    def for_die(self, other: Die | None) -> str | Mend:
        """Advice for a table that fits other dice."""
        if other and not self.fixed:
            return set_die(other)
        return (
            f'replace the rolls with a column "{self.die}" that gives each roll from '
            f"{self.die.rolls[0]} to {self.die.rolls[-1]} to one row"
        )

    def naming(self, columns: Headers) -> Mend:
        """Advice: the whole line that would pick these."""
        value = as_setting({**self.columns, **columns})
        keys = {key: key if key.isidentifier() else spell(key) for key in value}
        pairs = ", ".join(f"{keys[key]} = {spell(x)}" for key, x in value.items())
        advice = f"name what is meant under [{self.keys[0]}], as in `columns = {{ {pairs} }}`"
        return Mend(self.keys, value, printable(advice))

    def find(self, headers: Mapping[int, str], faults: Faults) -> dict[str, list[int]]:
        """The columns that it gives, of these. Notes and scratch may be gone, but not mistyped."""
        found: dict[str, list[int]] = {}
        for key, names in self.columns.items():
            place = Where(f"the design's `{self.keys[-1]}`", keys=(*self.keys, key))
            with faults.at(place):
                columns = [x for name in names for x in self._columns(key, name, headers)]
                if twice := [k for k, each in found.items() if set(each) & set(columns)]:
                    raise InputError(f"{twice[0]} and {key} are one column; give each its own")
                headed = [x for x, header in headers.items() if fold(header) == fold(key)]
                passed = headed and set(headed).isdisjoint(columns) and fold(key) not in self.names
                # Columns were moved, or one was put in, since their letters were given.
                if passed and key not in TEXT_JOBS and _POSITION.fullmatch(fold(names[0])):
                    own = quote(headers[headed[0]])
                    fix = f"give {own} in its place, or else as `scratch`"
                    raise InputError(f"{names[0]} isn't the one that is now headed {own}; {fix}")
                found[key] = columns
        return found

    def _columns(self, key: str, name: str, headers: Mapping[int, str]) -> list[int]:
        same = [column for column, header in headers.items() if fold(header) == fold(name)]
        if not same and (position := _POSITION.fullmatch(fold(name))):
            same = [int(position[2]) - 1 if position[2] else column_at(position[3].upper())]
        known = Names("column", filter(None, headers.values()))
        if key in TEXT_JOBS and (same or self.names.issuperset(map(fold, known.meant(name)))):
            return [column for column in same if column in headers]
        if not same:
            by_letter = f'; by its letter it is "column {name}"' if len(name) < 3 else ""
            error = f"{known.unknown(name)}{by_letter}"
            raise InputError(error if any(headers.values()) else _NO_HEADERS)
        if same[1:]:
            raise InputError(f'several are headed {quote(name)}; give its place, as in "column B"')
        if same[0] not in headers:
            raise InputError(f"{name} is empty, or outside the table; give another")
        return same


_NO_HEADERS = 'the table has no headers; give each column by its letter, as in "column B"'


def name_for(index: int, headers: Mapping[int, str], worksheet: Worksheet) -> str:
    """How a design gives a column: by its header, which outlasts a move, if that is its alone."""
    header = headers.get(index, "")
    alone = header and [*map(fold, headers.values())].count(fold(header)) == 1
    return header if alone else str(worksheet.column(index))


def with_headers(headers: Mapping[int, str], given: Mapping[str, list[int]]) -> dict[int, str]:
    """A column that had one of the given headers, and isn't meant by it, loses it."""
    new = {x: key for key, columns in given.items() if key not in JOBS for x in columns}
    taken = {fold(header) for header in new.values()}
    return {x: new.get(x, "" if fold(old) in taken else old) for x, old in headers.items()}


def as_setting(columns: Headers) -> dict[str, str | list[str]]:
    return {key: names[0] if len(names) == 1 else list(names) for key, names in columns.items()}
