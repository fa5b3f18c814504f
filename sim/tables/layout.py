"""The second layer: cells to columns. Headers give each column's role, and its cells confirm."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from sim.core.errors import Faults
from sim.core.text import Names, fold, listing, quote
from sim.tables.blocks import Block, has_figures
from sim.tables.column import Column, pair_up
from sim.tables.coverage import COMMON_DICE
from sim.tables.headers import Role, dice_named, says_total
from sim.tables.numbers import is_broken, share, whole
from sim.tables.worksheet import check_size

LIST_TABLES = "list the tables in the design, as `tables` under [classified]"


@dataclass
class Layout:
    block: Block
    location: Column | None = None
    rolls: tuple[Column, ...] = ()  # one (ranges or chances), or two (from, to)
    by_chance: bool = False
    tables: list[Column] = field(default_factory=list)
    texts: list[Column] = field(default_factory=list)
    redundant: list[Column] = field(default_factory=list)  # may only give the rolls again
    listed: bool = False  # whether the design lists the tables
    faults: Faults = field(default_factory=Faults)
    notices: list[str] = field(default_factory=list)

    @property
    def named(self) -> bool:
        """Whether its headers alone say that this is a location table."""
        return bool(self.location and not self.location.weak and self.rolls) and all(
            column.role is not Role.UNKNOWN for column in self.rolls
        )

    def place(self, *columns: Column) -> str:
        return listing(self.block.worksheet.column(x.index, x.header) for x in columns)

    def keep(self, column: Column) -> None:
        """File a column that has no other role as a table or as text."""
        if column.holds_ratings and not self.listed:
            self.tables.append(column)
            return
        self.texts.append(column)
        if self.listed or column.role is Role.NOTE:
            return
        if not column.filled:
            self.notices.append(f"{self.place(column)} is empty, so it is no table")
        elif column.has_numbers:
            self.notices.append(
                f"{self.place(column)} is kept as text: few of its cells are whole numbers"
            )


def find_layout(block: Block, die: int = 100, tables: Sequence[str] | None = None) -> Layout:
    layout = Layout(block, listed=tables is not None)
    columns = _columns(block)
    if tables is None and (beside := _another_list(columns)):
        layout.notices.append(
            f"left out {layout.place(*beside)}: a separate list, past an empty column; "
            f"if it holds tables, {LIST_TABLES}"
        )
        columns = columns[: -len(beside)]
    if tables is not None:
        _take_listed(layout, columns, tables)
    listed = set(layout.tables)
    free = [column for column in columns if column not in listed]
    _find_rolls(layout, free, die)
    _find_location(layout, [column for column in free if column not in layout.rolls])
    taken = {*layout.rolls, layout.location}
    for column in free:
        if column not in taken:
            # Row numbers come first, but not straight before a table.
            first = column is columns[0] and all(
                x in taken or not x.holds_ratings for x in columns[1:2]
            )
            _sort_other(layout, column, die, first=first)
    _check_headers(layout, columns)
    return layout


def _columns(block: Block) -> list[Column]:
    rows = [line.cells for line in block.body if has_figures(line)]
    rows = [row for row in rows if not any(map(says_total, list(row.values())[:4]))] or rows
    indexes = sorted(set(block.header.cells).union(*rows))
    check_size(len(block.body), len(indexes))
    headers = block.header.cells
    return [Column(x, headers.get(x, ""), [row.get(x, "") for row in rows]) for x in indexes]


def _another_list(columns: list[Column]) -> list[Column]:
    """The columns past an empty one, if they start with names of their own, as of weapons."""
    for place, (before, column) in enumerate(pairwise(columns), start=1):
        if column.index > before.index + 1 and column.role is Role.UNKNOWN and not column.numeric:
            own, rest = columns[:place], columns[place:]
            whole_table = (
                any(x.role is Role.LOCATION for x in own) and sum(x.numeric for x in own) > 1
            )
            if whole_table and column.filled and any(x.holds_ratings for x in rest):
                return rest
    return []


def _take_listed(layout: Layout, columns: list[Column], tables: Sequence[str]) -> None:
    names = Names("table", (column.header for column in columns if column.header))
    if not tables:
        layout.faults.add("the design's `tables` is empty; name a column, or leave the key out")
    wanted = set()
    for name in tables:
        with layout.faults.at("the design's `tables`"):
            wanted.add(fold(names.find(name)))
    layout.tables = [column for column in columns if fold(column.header) in wanted]


def _find_rolls(layout: Layout, columns: list[Column], die: int) -> None:
    def named(role: Role) -> list[Column]:
        found = [column for column in columns if column.role is role]
        # Of a d20 column and a d100 column, the design's die picks one.
        return sorted(found, key=lambda x: (not x.numeric, _other_die(x, die), x.doubt))

    pairs: list[tuple[Column, ...]] = list(zip(named(Role.FROM), named(Role.TO), strict=False))
    # One header may stand over both the first and the last rolls.
    pairs += [
        (low, high)
        for low, high in pairwise(columns)
        if low.role in (Role.ROLL, Role.FROM) and not low.has_ranges
        if (not high.header or high.role in (Role.TO, Role.ROLL)) and pair_up(low, high)
    ]
    chances = named(Role.CHANCE)
    ranges = named(Role.ROLL) + [x for x in chances if _holds_rolls(x, die)]
    options = pairs + [(column,) for column in ranges]
    numeric = [option for option in options if option[0].numeric]
    sure = [option for option in numeric if not option[0].weak or _run_on(option)]
    by_chance = bool(chances) and chances[0].numeric and not chances[0].weak
    if by_chance:
        # Beside chances, Min and Max are more likely tables, unless they reach the top of the die.
        sure = [x for x in sure if not x[0].weak or _reaches(x[-1], die)]
    if sure:
        layout.rolls = min(sure, key=lambda option: _other_die(option[0], die))
    elif by_chance:
        layout.rolls = (chances[0],)
    else:
        guesses = _guess_rolls(columns, die)
        if len(guesses) > 1:
            rivals = layout.place(*(column for guess in guesses for column in guess))
            layout.faults.add(f'{rivals} could each give the rolls; head one of them "Roll"')
        elif guesses and guesses[0][0].role is not Role.CHANCE:
            layout.notices.append(f"took the rolls from {layout.place(*guesses[0])}")
        layout.rolls = next(iter(guesses + numeric + options + [(x,) for x in chances]), ())
    if len(layout.rolls) == 1:
        column = layout.rolls[0]
        percentages = not column.has_ranges and column.mostly(lambda cell: "%" in cell)
        chance = column.role is Role.CHANCE or percentages or _adds_up(column)
        layout.by_chance = chance and not _holds_rolls(column, die)
    elif not layout.rolls:
        half = [
            column for column in columns if column.role in (Role.FROM, Role.TO) and not column.weak
        ]
        cause = f"{layout.place(half[0])} gives only one end of each range" if half else ""
        layout.faults.add(
            f"{cause or 'no column gives the rolls'}; head one column "
            '"Roll" (01-07) or "Chance" (7%), or two "From" and "To"'
        )


def _run_on(rolls: tuple[Column, ...]) -> bool:
    """Whether each row's rolls start where another's stop, in one column or in a pair."""
    return pair_up(*rolls) if len(rolls) == 2 else rolls[0].follows_on


def _reaches(column: Column, die: int) -> bool:
    return any(high in (0, die - 1, die) for _, high in column.ends)


def _other_die(column: Column, die: int) -> bool:
    return dice_named(column.header) not in (None, (1, die))


def _holds_rolls(column: Column, die: int) -> bool:
    """Under a header such as %, rolls show by being ranges, or by naming each face."""
    if column.has_ranges:
        return column.follows_on or column.mostly(lambda cell: not share(cell))
    return len(column.cells) == die == column.distinct and column.follows_on


def _adds_up(column: Column) -> bool:
    """Whether it holds percentages or fractions that make one whole."""
    if not column.mostly(lambda cell: whole(cell) is None):
        return False
    shares = [found for cell in column.cells if (found := share(cell))]
    total = sum(found.value / (100 if found.unit == "%" else 1) for found in shares)
    return abs(total - 1) < 0.05


def _guess_rolls(columns: list[Column], die: int) -> list[tuple[Column, ...]]:
    """Columns that can only be rolls, whatever their headers. Bare counts could be ratings."""
    numeric = [column for column in columns if column.numeric]
    if ranges := [(x,) for x in numeric if x.has_ranges and x.follows_on]:
        return list(ranges)
    if pairs := [pair for pair in pairwise(numeric) if pair_up(*pair) and not pair[0].counts_rows]:
        return list(pairs)
    if chances := [(x,) for x in numeric if _adds_up(x)]:
        return list(chances)
    faces = [x for x in numeric if x.distinct == len(x.cells) and x.follows_on]
    faces = [x for x in faces if min(x.ends)[0] <= 1 and max(x.ends)[1] <= len(x.cells)]
    if named := [(x,) for x in faces if x.role is not Role.ROW_NUMBER and x.header]:
        return list(named) if len(faces[0].cells) in (die, *COMMON_DICE) else []
    return [(x,) for x in faces[:1] if len(x.cells) == die]


def _find_location(layout: Layout, columns: list[Column]) -> None:
    named = [x for x in columns if x.role is Role.LOCATION and not (x.weak and x.numeric)]
    named.sort(key=lambda x: (x.doubt > 0 and x.numeric, x.doubt))
    if named:
        rivals = [x for x in named if (x.doubt, x.numeric) == (named[0].doubt, named[0].numeric)]
    else:
        rivals = [x for x in columns if x.role is not Role.NOTE and not x.numeric]
        rivals = [x for x in rivals if 2 * x.filled > len(x.cells) and not x.holds_ratings]
        # Names come first, and are shorter and more varied than the remarks on them.
        if all(
            x.distinct <= rivals[0].distinct and _length(x) > _length(rivals[0]) for x in rivals[1:]
        ):
            rivals = rivals[:1]
    if not rivals:
        layout.faults.add('no column names the locations; head one "Location"')
        return
    layout.location = rivals[0]
    if len({fold(column.header) for column in rivals}) > 1:
        places = layout.place(*rivals)
        layout.faults.add(f'{places} could each name the locations; head one of them "Location"')
    elif rivals[0].numeric and any(x.role is Role.UNKNOWN for x in layout.rolls[:1]):
        layout.faults.add(
            f"{layout.place(rivals[0])} holds numbers, not names; "
            "check that each header stands over its own column"
        )
    elif not named or (len(named) > 1 and named[0].doubt):
        layout.notices.append(f"took the locations from {layout.place(rivals[0])}")


def _length(column: Column) -> float:
    return sum(map(len, column.cells)) / column.filled


def _sort_other(layout: Layout, column: Column, die: int, *, first: bool) -> None:
    place = layout.place(column)
    numbers = column.mostly(lambda cell: whole(cell.strip("#.")) is not None)
    labelled = column.role is Role.ROW_NUMBER and numbers
    labelled = labelled and (not column.weak or column.distinct == column.filled)
    if labelled or ((not column.header or (first and column.filled > 3)) and column.counts_rows):
        layout.notices.append(f"{place} numbers the rows, so it is no table")
    elif not column.header:
        if column.holds_ratings and 2 * column.filled > len(column.cells) and not layout.listed:
            layout.faults.add(f"{place} holds numbers but has no header; name it, or clear it")
        else:
            layout.notices.append(f"left out {place}, which has no header")
    elif (
        column.numeric
        and column.role in (Role.ROLL, Role.FROM, Role.TO)
        and _other_die(column, die)
    ):
        layout.texts.append(column)
        layout.notices.append(f"{place} is kept as text: it is not for a d{die}")
    elif column.numeric and (
        column.role in (Role.ROLL, Role.FROM, Role.TO, Role.CHANCE) or _adds_up(column)
    ):
        layout.redundant.append(column)
    else:
        layout.keep(column)


def _check_headers(layout: Layout, columns: list[Column]) -> None:
    worksheet, line = layout.block.worksheet, layout.block.header.number
    texts = set(layout.texts)
    by_name: dict[str, list[Column]] = {}
    for column in columns:
        if is_broken(column.header):
            cell = worksheet.cell(line, column.index)
            layout.faults.add(f"{cell}: the header is a formula with no value; type in its name")
        elif column.header and not (column in texts and column.role in (Role.FROM, Role.TO)):
            by_name.setdefault(fold(column.header), []).append(column)
    for same in by_name.values():
        if len(same) > 1 and not texts.issuperset(same) and tuple(same) != layout.rolls:
            cells = listing(worksheet.cell(line, column.index) for column in same)
            layout.faults.add(
                f"{cells} have the same header, {quote(same[0].header)}; give each column "
                "its own name, or put the halves of a table one under the other"
            )
