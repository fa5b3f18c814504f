"""Which of a file's readings is its location table. One is taken only if it is the clear one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sim.core.errors import Fault, InputError
from sim.core.text import fold, listing, printable, quote
from sim.tables.cells.ranges import CellRange
from sim.tables.cells.worksheet import TOO_MANY_ROWS, Worksheet, together
from sim.tables.columns.blocks import has_figures, known_roles
from sim.tables.columns.declared import Declared
from sim.tables.columns.readings import Reading, readings_of
from sim.tables.columns.uses import USUAL_TABLES, Use
from sim.tables.die import DIE_KEYS
from sim.tables.rows.build import Built, build_sheet
from sim.tables.rows.parts import MOST_OFFERED, offering
from sim.tables.sheet import Assumption, LayoutNote

_MOST_TABLES = 100
_LIST_ITEM = re.compile(r"([-*•] +)?\d{1,4}( ?[-–] ?\d{1,4})?[.):] +\S|[-*•] +\d")
_JOBS = {"roll": "give the rolls", "location": "name the locations"}
_MULTIPLIERS, _RATINGS = 1, 2


@dataclass(frozen=True, eq=False)
class Candidate:
    reading: Reading
    distance: tuple[bool, int]

    @cached_property
    def built(self) -> Built:
        return build_sheet(self.reading)

    @cached_property
    def place(self) -> str:
        block, worksheet = self.reading.block, self.reading.block.worksheet
        line = max(block.header.number, 1)
        first = min(block.header.cells, default=0)
        rows = worksheet.cell(line, first) if block.beside else worksheet.rows(line)
        kind = "heading" if worksheet.markdown else "tab"
        return f"{kind} {quote(worksheet.name)} ({rows})" if worksheet.name else str(rows)

    @cached_property
    def tables(self) -> set[str]:
        return {fold(column.header) for column in self.reading.used_as(Use.TABLE)}

    @cached_property
    def rated(self) -> int:
        """0 with no numbers that could be ratings."""
        spare = [x for x in self.reading.used_as(Use.SPARE) if not x.holds_penalties]
        weak = [x for x in self.reading.used_as(Use.REPEAT) if x.weak]
        if self.tables or weak or not all(x.holds_multipliers for x in spare):
            return _RATINGS
        return _MULTIPLIERS if spare else 0

    @cached_property
    def named(self) -> bool:
        """Whether it has a table that the design names, or one of the usual ones."""
        declared = self.reading.declared
        return any(declared.listed or x in (*declared.in_use, *USUAL_TABLES) for x in self.tables)

    @property
    def known(self) -> bool:
        """Whether more than its having numbers says that it is the location table."""
        return self.reading.located or self.named

    @property
    def sure(self) -> bool:
        return bool(self.reading.rolls and self.reading.rolls.sure)

    @property
    def rolled(self) -> bool:
        """The weights in a list of gear count as chances only if they fit the die."""
        return self.sure or not self.built.faults


def distance(worksheet: Worksheet, tab: str | None) -> tuple[bool, int]:
    """What shows comes before what is hidden or fenced, and a heading before its subheadings."""
    return worksheet.hidden or worksheet.fenced, worksheet.distance(tab or "") or 0


def ranked(
    worksheets: Sequence[Worksheet], declared: Declared, tab: str | None = None
) -> tuple[list[Candidate], list[Candidate]]:
    """Those that nothing outranks, the likeliest first; and the other tables."""
    every = [Candidate(x, distance(y, tab)) for y in worksheets for x in readings_of(y, declared)]
    tables = [x for x in every if x.reading.rolls and x.reading.location and x.reading.block.body]
    if not tables:  # the nearest thing to one can say what it lacks
        near = [x for x in every if x.reading.rolls or known_roles(x.reading.block.header)]
        near.sort(key=lambda x: (known_roles(x.reading.block.header), len(x.reading.block.body)))
        return (every if declared.cells or declared.positions else near)[-1:], []
    if not any(x.known for x in tables):  # the real one may only lack a header for its rolls
        tables += [x for x in every if x.named and x.reading.location and not x.reading.rolls]
    left = [x for x in tables if len(x.reading.given) == len(x.reading.declared.columns)] or tables
    if len(left) > _MOST_TABLES:
        return left, []
    left = [x for x in left if not any(_outranks(other, x) for other in left)] or left
    left.sort(key=lambda x: (not x.known, -x.rated, not x.sure, x.distance, bool(x.built.faults)))
    # One that says what it is, and lacks ratings, isn't replaced by any table that has numbers.
    if not left[0].rated or not any(x.rolled for x in left):
        left = [x for x in left if x.reading.block.header == left[0].reading.block.header]
    return left, [x for x in tables if x not in left and x.rated]


def _outranks(one: Candidate, other: Candidate) -> bool:
    if one.place == other.place or _is_nearer(other, one) or not one.rolled:
        return False
    if _is_nearer(one, other):
        return True
    if not other.rolled:
        return one.known or not other.known
    if not other.known and _fits_the_die(one, other):
        return True
    if one.rated > other.rated and (one.known or (other.rated and not other.known)):
        return True
    unrelated = one.tables.isdisjoint(other.tables) and not other.known
    in_view = one.distance <= other.distance or other.rated < _RATINGS
    return one.known and one.rated >= other.rated and unrelated and in_view


def _fits_the_die(one: Candidate, other: Candidate) -> bool:
    """And the other is for other dice. A d100 tells nothing, since it may be left unsaid."""
    mends = (mend for fault in other.built.faults for mend in fault.mends)
    said = one.reading.declared.die != Declared().die
    return said and not one.built.faults and any(mend.keys == DIE_KEYS for mend in mends)


def _is_nearer(one: Candidate, other: Candidate) -> bool:
    # Where only headings set them apart, the designer has said which is meant.
    rolled = one.sure or (one.distance[0] == other.distance[0] and one.rolled)
    as_likely = one.known >= other.known and one.rated >= other.rated
    return one.distance < other.distance and as_likely and rolled


def the_table(
    worksheets: list[Worksheet], declared: Declared, tab: str | None
) -> tuple[Candidate, list[str]]:
    """The one location table, sound or faulty, and notices of the tables that were passed over."""
    left, passed = ranked(worksheets, declared, tab)
    if len({each.place for each in left}) > 1:
        raise InputError(_several(left, declared))
    if any(each.cut for each in worksheets) and not (left and left[0].known and left[0].rated):
        raise InputError(TOO_MANY_ROWS)
    if not left:
        tables = ", ".join(declared.fixed.tables) if declared.fixed else "Blunt"
        raise InputError(
            f"{_what_it_holds(worksheets, declared)}; a sheet needs a header such as "
            f'"Roll, Location, {tables}", with a row for each location under it'
        )
    if sound := [each for each in left if each.reading.choice and not each.built.faults]:
        raise InputError(_rivals(left, sound, declared))
    return left[0], list(_passed_over(passed, left[0], worksheets, tab))


def _several(left: list[Candidate], declared: Declared) -> Fault:
    places = {each.place: each.reading for each in left}
    blocks = [reading.block for reading in places.values()]
    cells = [(x.worksheet, CellRange.around([x.header, *x.body])) for x in blocks]
    if left[0].known:
        shown = ("the hidden " * x.block.worksheet.hidden + place for place, x in places.items())
        text = f"there is more than one location table, at {listing(shown)}"
        return pick_one(text, cells, declared.file)
    # None is offered, since any of them may be a table of something else.
    each = (
        printable(f"#{own.on(worksheet)} ({reading.location and reading.location.header})")
        for reading, (worksheet, own) in zip(places.values(), cells, strict=True)
    )
    return Fault(
        f"nothing says which is the location table, of {listing(each, 'or')}; head its column of "
        f'names "Location", or add its cells to the name {printable(declared.file)}'
    )


def _rivals(every: list[Candidate], sound: list[Candidate], declared: Declared) -> Fault:
    """One fault for both jobs, since one line of the design settles both."""
    places = {
        job: together(dict.fromkeys(x.place for each in every for x in each.reading.given[job]))
        for job in every[0].reading.choice
    }
    text = ", and ".join(f"{place} could each {_JOBS[job]}" for job, place in places.items())
    first, *others = (declared.naming(each.reading.choice) for each in sound)
    fault = Fault(text).about(*places.values()).advising("; ", first)
    return replace(fault, mends=(*fault.mends, *(x._replace(advice="") for x in others)))


def _passed_over(
    passed: list[Candidate], chosen: Candidate, worksheets: list[Worksheet], tab: str | None
) -> Iterator[str]:
    behind = [x for x in passed if x.distance > chosen.distance and x.sure]
    if behind and not (tab and chosen.known):
        yield (
            f"read {chosen.place} and passed over {listing(x.place for x in behind)}, which is "
            "hidden, in a code block or under a subheading; check that this is the right one"
        )
    long = [f"the over-long tab {quote(each.name)}" for each in worksheets if each.cut]
    if names := dict.fromkeys([*(x.place for x in passed if x not in behind), *long]):
        doubtful = long or any(x.sure or x.distance < chosen.distance for x in passed)
        kind = Assumption if doubtful else LayoutNote
        yield kind(f"passed over {listing(names)}, which holds no location table")


def _what_it_holds(worksheets: list[Worksheet], declared: Declared) -> str:
    lines = [line for each in worksheets for line in each.lines]
    if declared.cells:
        return f"found no table in the cells {declared.cells}"
    if sum(bool(_LIST_ITEM.match(next(iter(line.cells.values()), ""))) for line in lines) > 2:
        return "this seems to be a list, not a table; copy it into the columns of a spreadsheet"
    return f"found no {'header row' if lines and has_figures(lines[0]) else 'location table'}"


def pick_one(text: str, tables: Sequence[tuple[Worksheet, CellRange]], file: str) -> Fault:
    """It offers each by its tab or its heading, if that leads to no other, or else by its cells."""
    worksheets = [worksheet for worksheet, _ in tables]

    def names(worksheet: Worksheet, cells: CellRange) -> Iterator[str]:
        for name, far in worksheet.headings:
            if sum(x.distance(name) in range(far + 1) for x in worksheets) == 1:
                yield name
        own = worksheet.name
        if own and not worksheet.markdown and sum(x.name == own for x in worksheets) == 1:
            yield own
        yield cells.on(worksheet)

    return offering(Fault(text), [next(names(*each)) for each in tables[:MOST_OFFERED]], file)
