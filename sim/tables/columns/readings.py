"""The ways to read a worksheet: one for each table, and each choice of its rolls and locations."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, pairwise

from sim.core.errors import Fault, Faults, Where
from sim.core.text import Names, fold, quote
from sim.tables.cells.numbers import is_broken
from sim.tables.cells.ranges import CellRange, turned
from sim.tables.cells.worksheet import Line, Worksheet, check_size, together
from sim.tables.columns.blocks import (
    Block,
    block_at,
    find_blocks,
    has_figures,
    one_under_the_other,
)
from sim.tables.columns.column import Column, place_of
from sim.tables.columns.declared import (
    JOBS,
    LIST_TABLES,
    TEXT_JOBS,
    Declared,
    Headers,
    name_for,
    with_headers,
)
from sim.tables.columns.degree_headers import Heading, renamed, split_degree, whole_headers
from sim.tables.columns.headers import Role, says_total
from sim.tables.columns.roll_columns import RollColumns, declared_rolls, roll_options
from sim.tables.columns.uses import Sorted, Use, sort_column
from sim.tables.sheet import LayoutNote, to_settle

_MOST_CHOICES = 12
_TABLES = Where("the design's `tables`", keys=("classified", "tables"))
_NO_ROLLS = (
    'no column gives the rolls; head one column "Roll" (01-07), "Chance" (7%) or "Faces" (7), or '
    'two "From" and "To"'
)


@dataclass(frozen=True, eq=False)
class Reading:
    block: Block
    declared: Declared
    columns: Sequence[Column]
    rolls: RollColumns | None
    location: Column | None
    given: Mapping[str, tuple[Column, ...]]  # the declared columns that it has
    others: Mapping[Column, Sorted]
    by_degree: Mapping[int, Heading]
    choice: Headers  # what a design would have to say, to tell it from others of this table
    faults: tuple[Fault, ...] = ()
    notices: tuple[str, ...] = ()

    def used_as(self, *uses: Use) -> list[Column]:
        return [column for column, each in self.others.items() if each.use in uses]

    @property
    def located(self) -> bool:
        """Whether a header, or the design, says which column names the locations."""
        said = "location" in self.given and "location" not in self.choice
        return said or bool(self.location and not self.location.weak)

    def cell(self, line: Line, column: Column) -> Where:
        return self.block.worksheet.cell(line.number, column.index + line.shift)

    def naming(self, **jobs: tuple[Column, ...]) -> Headers:
        """As a design would give these."""
        headers, worksheet = {x.index: x.header for x in self.columns}, self.block.worksheet
        names = partial(name_for, headers=headers, worksheet=worksheet)
        return {job: tuple(names(x.index) for x in each) for job, each in jobs.items()}


def readings_of(worksheet: Worksheet, declared: Declared) -> Iterator[Reading]:
    cells = declared.cells or CellRange()
    if "row" in declared.positions:
        worksheet, cells = turned(worksheet), cells.turned()
    if not declared.cells and not declared.positions:
        for block in find_blocks(worksheet):
            for each in _side_by_side(block, declared):
                yield from _choices(each, declared)
    elif pointed := block_at(worksheet, cells, declared.names):
        yield from _choices(pointed, declared)


def _side_by_side(block: Block, declared: Declared) -> list[Block]:
    """It is several where empty columns part some that each have rolls and names of their own."""
    filled = sorted(set(block.header.cells).union(*(line.cells for line in block.body)))
    starts = [column for before, column in pairwise([-2, *filled]) if column > before + 1]
    if not starts[1:] or not block.body or one_under_the_other(block) is not block:
        return [block]

    def part(left: int, right: int) -> Block | None:
        cells = CellRange(min(block.header_lines), left, block.body[-1].number, right - 1)
        return block_at(block.worksheet, cells, ())

    ends, firsts = [*starts[:_MOST_CHOICES], filled[-1] + 1], []
    lowest: dict[tuple[str, str], int] = {}
    for left, right in pairwise(ends):
        own = part(left, right)
        reading = _read(own, Declared(declared.die), {})[0] if own else None
        if reading and reading.location and reading.rolls and reading.rolls.sure:
            rolls = reading.rolls.columns[0]
            start = min(rolls.ends, default=(0, 0))[0]
            # Under the same headers, rolls that start elsewhere are a table's second half.
            if lowest.setdefault((rolls.header, reading.location.header), start) == start:
                firsts.append(left)
    parts = (part(left, right) for left, right in pairwise([0, *firsts[1:], ends[-1]]))
    return [replace(each, beside=True) for each in parts if each] if firsts[1:] else [block]


def _choices(block: Block, declared: Declared) -> list[Reading]:
    """Each is read as it would be once the design had named it, so advice can be tried."""
    first, options = _read(block, declared, {})
    choices: list[Headers] = [{}]
    for job, each in options.items():
        named = [first.naming(**{job: columns}) for columns in each] if each[1:] else [{}]
        choices = list(islice(({**x, **y} for x in choices for y in named), _MOST_CHOICES))
    if not choices[1:]:
        return [first]
    said = declared.columns
    return [_read(block, replace(declared, columns={**said, **x}), x)[0] for x in choices]


def _read(
    whole: Block, declared: Declared, choice: Headers
) -> tuple[Reading, dict[str, list[tuple[Column, ...]]]]:
    """With the first of its options for each job, and those options."""
    block = whole if declared.positions else one_under_the_other(whole)
    faults, notices = Faults(), list[str]()
    if block is not whole:
        notices.append(LayoutNote("its header comes again to the right, so read it as one table"))
    columns, given, by_degree = _columns(block, declared, faults)
    named = {column for key, each in given.items() if key in JOBS for column in each}
    tables = _listed([x for x in columns if x not in named], declared, faults)
    named.update(tables, *given.values())
    beside = _another_list(columns) if declared.tables is None and not declared.cells else []
    if beside and named.isdisjoint(beside):
        left = Fault(f"left out {place_of(*beside)}: a separate list, past an empty column")
        advice = None if declared.fixed else LIST_TABLES
        notices.append(LayoutNote(left.advising("; if it holds tables, ", advice)))
        columns = columns[: -len(beside)]

    rest = [column for column in columns if column not in named]
    said = declared_rolls(given, rest, declared.die)
    every_rolls = [said] if said else roll_options(rest, declared.die)
    rolls = next(iter(every_rolls), None)
    rest = [column for column in rest if not rolls or column not in rolls.columns]
    places, possible = (list(given["location"]), 1) if "location" in given else _locations(rest)
    location = next(iter(places), None)
    own = {location, *(rolls.columns if rolls else ())}
    others = {}
    for column in (column for column in columns if column not in own):
        if column in named:
            others[column] = Sorted(Use.TABLE if column in tables else Use.TEXT)
            continue
        # Row numbers come first, but not straight before a table.
        first = column is columns[0] and all(x in own or not x.holds_ratings for x in columns[1:2])
        others[column] = sort_column(column, block, declared, rolls, first=first)
    reading = Reading(block, declared, columns, rolls, location, given, others, by_degree, choice)
    notices += _guessed(reading, possible)
    reading = replace(reading, faults=(*faults.found, *_faults(reading)), notices=tuple(notices))
    return reading, {"roll": [x.columns for x in every_rolls], "location": [(x,) for x in places]}


def _columns(
    block: Block, declared: Declared, faults: Faults
) -> tuple[list[Column], dict[str, tuple[Column, ...]], dict[int, Heading]]:
    """Under the headers that they are read by; those that are declared; and those of a degree."""
    rows = [line.cells for line in block.body if has_figures(line)]
    rows = [row for row in rows if not any(map(says_total, list(row.values())[:4]))] or rows
    words = (line.cells for line in block.body if declared.positions)
    indexes = sorted(set(block.header.cells).union(*rows, *words))
    check_size(len(block.body), len(indexes))
    written = {index: block.header.cells.get(index, "") for index in indexes}
    found = declared.find(written, faults)
    columns = [
        Column(x, header, [row.get(x, "") for row in rows], block.worksheet.column(x, written[x]))
        for x, header in with_headers(written, found).items()
    ]
    by_degree = whole_headers(block, columns)
    taken = {fold(x.header) for x in columns if x.holds_ratings}
    for place, column in enumerate(columns):
        key = next((key for key, each in found.items() if column.index in each), None)
        if key is None and (heading := by_degree.get(column.index)):
            columns[place] = column if fold(heading[1]) in taken else renamed(column, heading[1])
        elif key and key not in JOBS and split_degree(key):
            by_degree[column.index] = block.header.number, key
        elif key:
            by_degree.pop(column.index, None)
            if key in TEXT_JOBS and split_degree(column.header):
                columns[place] = replace(column, header=f"{column.header} notes")
            elif key in TEXT_JOBS and not column.header:
                columns[place] = replace(column, header=key)
    by_index = {column.index: column for column in columns}
    given = {key: tuple(by_index[x] for x in each) for key, each in found.items()}
    return columns, given, by_degree


def _listed(columns: list[Column], declared: Declared, faults: Faults) -> list[Column]:
    """The tables that the game or the design names."""
    tables, fixed = [], declared.fixed
    for name in fixed.tables if fixed else ():
        found = [column for column in columns if fixed and fixed.table_of(column.header) == name]
        tables += found
        if not found:
            faults.add(f'no column is headed "{name}"; add it, or give it that header')
        elif len({fold(column.header) for column in found}) > 1:  # twins have their own fault
            faults.add(f"{place_of(*found)} could each be {name}; keep one", place_of(*found))
    names = Names("table", (column.header for column in columns if column.header))
    for name in declared.tables or ():
        with faults.at(_TABLES):
            tables += [x for x in columns if fold(x.header) == fold(names.find(name))]
    return tables


def _another_list(columns: list[Column]) -> list[Column]:
    """The columns past an empty one, if they start with names of their own, as of weapons."""
    for place, (before, column) in enumerate(pairwise(columns), start=1):
        if column.index > before.index + 1 and column.role is Role.UNKNOWN and not column.numeric:
            own, rest = columns[:place], columns[place:]
            whole = any(x.role is Role.LOCATION for x in own) and sum(x.numeric for x in own) > 1
            if whole and column.filled and any(x.holds_ratings for x in rest):
                return rest
    return []


def _locations(columns: list[Column]) -> tuple[list[Column], int]:
    """The columns that are likeliest to name them, and how many could."""
    headed = [x for x in columns if x.role is Role.LOCATION and not (x.weak and x.numeric)]
    if options := sorted(headed, key=lambda x: (x.doubt > 0 and x.numeric, x.doubt)):
        first = options[0]
        best = [x for x in options if x.doubt == first.doubt and x.numeric == first.numeric]
    else:
        options = [x for x in columns if x.role is not Role.NOTE and not x.numeric]
        options = [x for x in options if 2 * x.filled > len(x.cells) and not x.holds_ratings]
        options = [x for x in options if not split_degree(x.header)] or options
        options = [x for x in options if not x.holds_multipliers] or options
        # Names come first, and are shorter and more varied than the remarks on them.
        best = options[:1] if all(_is_remark(x, options[0]) for x in options[1:]) else options
    return best if len({fold(x.header) for x in best}) > 1 else best[:1], len(options)


def _is_remark(column: Column, names: Column) -> bool:
    def length(column: Column) -> float:
        return sum(map(len, column.cells)) / column.filled

    return column.distinct <= names.distinct and length(column) > length(names)


def _guessed(reading: Reading, possible_locations: int) -> Iterator[str]:
    rolls, location = reading.rolls, reading.location
    if rolls and all(x.role in (Role.UNKNOWN, Role.ROW_NUMBER) for x in rolls.columns):
        yield LayoutNote(f"took the rolls from {place_of(*rolls.columns)}")
    if location and "location" not in reading.given:
        took, headed = f"took the locations from {location.place}", location.role is Role.LOCATION
        if possible_locations > 1 and (location.doubt or not headed):
            yield to_settle(took, reading.declared.naming(reading.naming(location=(location,))))
        elif not headed:
            yield LayoutNote(took)


def _faults(reading: Reading) -> Iterator[Fault]:
    rolls, location, line = reading.rolls, reading.location, reading.block.header
    if not rolls:
        yield Fault(_NO_ROLLS).ending(
            '; if the table lies sideways, give their row in `columns`, as in `roll = "row 2"`',
            "; or point at the table, and say if it lies sideways",
        )
    elif rolls.fault:
        pick = reading.declared.naming(reading.naming(roll=rolls.columns))
        yield rolls.fault.advising(", or ", pick)
    if not location:
        yield Fault('no column names the locations; head one "Location"')
    elif rolls and rolls.columns[0].role is Role.UNKNOWN and not reading.given and location.numeric:
        cause = "holds numbers, not names; check that each header stands over its own column"
        yield Fault(f"{location.place} {cause}").about(location.place)
    unused = set(reading.used_as(Use.TEXT, Use.SPARE)).union(*reading.given.values())
    unused -= {*reading.used_as(Use.TABLE)}
    by_name: dict[str, list[Column]] = {}
    for column in reading.columns:
        if is_broken(column.header):
            fault = Fault("the header is a formula with no value; type in its name")
            yield fault.at(reading.cell(line, column))
        elif column.header and not (column in unused and column.role in (Role.FROM, Role.TO)):
            by_name.setdefault(fold(column.header), []).append(column)
    for same in by_name.values():
        if same[1:] and not unused.issuperset(same) and not (rolls and (*same,) == rolls.columns):
            cells = together(reading.cell(line, column) for column in same)
            cause = f"have the same header, {quote(same[0].header)}; give each column its own name"
            yield Fault(f"{cells} {cause}").about(cells)
