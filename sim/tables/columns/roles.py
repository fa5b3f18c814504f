"""The second layer: cells to columns. Headers give each column's role, and its cells confirm."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, pairwise, product

from sim.core.errors import Fault, Mend, Where
from sim.core.text import Names, fold, quote
from sim.tables.cells.numbers import is_broken, whole
from sim.tables.cells.worksheet import check_size, together
from sim.tables.columns.blocks import Block, has_figures, one_under_the_other
from sim.tables.columns.column import Column
from sim.tables.columns.degree_headers import renamed, split_degree, whole_headers
from sim.tables.columns.headers import Role, says_total
from sim.tables.columns.layout import LIST_TABLES, Declared, Fixed, Layout
from sim.tables.columns.roll_columns import Option, adds_up, find_rolls

_JOBS = {"roll": "give the rolls", "location": "name the locations"}
_MOST_OFFERED = 12
_TABLES = Where("the design's `tables`", keys=("classified", "tables"))


def find_layout(block: Block, declared: Declared | None = None) -> Layout:
    layout = Layout(one_under_the_other(block), declared or Declared())
    if layout.block is not block:
        layout.note("its header comes again to the right, so read the parts as one table")
    columns = _columns(layout.block)
    layout.by_degree = whole = whole_headers(layout.block, columns)
    declared_names = {fold(name) for each in layout.declared.columns.values() for name in each}
    tables = {fold(x.header) for x in columns if x.holds_ratings}
    new = {index: header for index, (_, header) in whole.items() if fold(header) not in tables}
    columns = [renamed(x, new[x.index], declared_names) if x.index in new else x for x in columns]
    picked = {key: _picked(layout, columns, key) for key in _JOBS}
    named = {column for each in picked.values() for column in each}
    if fixed := layout.declared.fixed:
        _take_fixed(layout, columns, fixed)
    beside = _another_list(columns) if layout.declared.tables is None else []
    if beside and {*named, *layout.tables}.isdisjoint(beside):
        left = Fault(f"left out {layout.place(*beside)}: a separate list, past an empty column")
        layout.note(left.advising("; if it holds tables, ", None if fixed else LIST_TABLES))
        columns = columns[: -len(beside)]
    if layout.declared.tables is not None:
        _take_listed(layout, [x for x in columns if x not in named], layout.declared.tables)
    taken: set[Column | None] = {*layout.tables, *named}
    rolls = find_rolls(layout, [x for x in columns if x not in taken], picked["roll"])
    taken.update(layout.rolls)
    places: list[Option] = []
    if picked["location"]:
        layout.location = picked["location"][0]
    else:
        places = _find_location(layout, [x for x in columns if x not in taken])
    _refuse_rivals(layout, columns, roll=rolls, location=places)
    roles = {*layout.rolls, layout.location}
    for column in columns:
        if column not in taken and column not in roles:
            # Row numbers come first, but not straight before a table.
            first = column is columns[0] and all(
                x in roles or not x.holds_ratings for x in columns[1:2]
            )
            _sort_other(layout, column, first=first)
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


def _picked(layout: Layout, columns: list[Column], key: str) -> Option:
    """The columns that the design names for this job."""
    if key in layout.declared.columns:
        by_header = {column.header: column for column in reversed(columns) if column.header}
        names = Names("column", reversed(by_header))
        with layout.faults.at(Where("the design's `columns`", keys=("classified", "columns", key))):
            found = tuple(by_header[names.find(name)] for name in layout.declared.columns[key])
            layout.picked.add(key)
            return found
    return ()


def _take_listed(layout: Layout, columns: list[Column], tables: Sequence[str]) -> None:
    names = Names("table", (column.header for column in columns if column.header))
    if not tables:
        text = f"{_TABLES} is empty; name a column, or leave the key out"
        layout.faults.add(Fault(text, on_page="is empty; pick a column"), _TABLES)
    wanted = set()
    for name in tables:
        with layout.faults.at(_TABLES):
            wanted.add(fold(names.find(name)))
    layout.tables = [column for column in columns if fold(column.header) in wanted]


def _take_fixed(layout: Layout, columns: list[Column], fixed: Fixed) -> None:
    for name in fixed.tables:
        found = [column for column in columns if fixed.table_of(column.header) == name]
        layout.tables += found
        if not found:
            layout.faults.add(f'no column is headed "{name}"; add it, or give it that header')
        elif len({fold(column.header) for column in found}) > 1:  # twins have their own fault
            place = layout.place(*found)
            layout.faults.add(f"{place} could each be {name}; keep one", place)


def _find_location(layout: Layout, columns: list[Column]) -> list[Option]:
    """Gives the options, if it can't tell which is meant."""
    named = [x for x in columns if x.role is Role.LOCATION and not (x.weak and x.numeric)]
    named.sort(key=lambda x: (x.doubt > 0 and x.numeric, x.doubt))
    if named:
        options = named
        rivals = [x for x in named if (x.doubt, x.numeric) == (named[0].doubt, named[0].numeric)]
    else:
        options = [x for x in columns if x.role is not Role.NOTE and not x.numeric]
        options = [x for x in options if 2 * x.filled > len(x.cells) and not x.holds_ratings]
        options = [x for x in options if not split_degree(x.header)] or options
        rivals = options = [x for x in options if not x.holds_multipliers] or options
        # Names come first, and are shorter and more varied than the remarks on them.
        if all(_is_remark(x, options[0]) for x in options[1:]):
            rivals = options[:1]
    if not rivals:
        layout.faults.add('no column names the locations; head one "Location"')
        return []
    layout.location = rivals[0]
    place = layout.place(rivals[0])
    took = f"took the locations from {place}"
    if len({fold(column.header) for column in rivals}) > 1:
        return [(column,) for column in rivals]
    if rivals[0].numeric and any(x.role is Role.UNKNOWN for x in layout.rolls[:1]):
        layout.faults.add(
            f"{place} holds numbers, not names; check that each header stands over its own column",
            place,
        )
    elif options[1:] and (not named or named[0].doubt):
        fixed = layout.declared.fixed
        fix = 'head it "Location"' if fixed else layout.name_columns(location=rivals[:1])
        layout.settle(took, fix)
    elif not named:
        layout.note(took)
    return []


def _is_remark(column: Column, names: Column) -> bool:
    def length(column: Column) -> float:
        return sum(map(len, column.cells)) / column.filled

    return column.distinct <= names.distinct and length(column) > length(names)


def _refuse_rivals(layout: Layout, columns: list[Column], **rivals: list[Option]) -> None:
    """One fault for both jobs, since one line of the design settles both."""
    rivals = {key: options for key, options in rivals.items() if options}
    if not rivals:
        return
    places = {
        key: layout.place(*(x for option in options for x in option))
        for key, options in rivals.items()
    }
    causes = ", and ".join(f"{place} could each {_JOBS[key]}" for key, place in places.items())
    headers = [fold(column.header) for column in columns]

    def can_be_named(choice: tuple[Option, ...]) -> bool:
        return all(x.header and headers.count(fold(x.header)) == 1 for o in choice for x in o)

    def naming(choice: tuple[Option, ...]) -> str | Mend:
        return layout.name_columns(**dict(zip(rivals, choice, strict=True)))

    first, *others = islice(product(*rivals.values()), _MOST_OFFERED)
    if can_be_named(first) or layout.declared.fixed:
        fault = Fault(causes).advising("; ", naming(first))
        more = (naming(choice) for choice in others if can_be_named(choice))
        mends = (mend._replace(advice="") for mend in more if isinstance(mend, Mend))
        fault = replace(fault, mends=(*fault.mends, *mends))
    else:
        fault = Fault(f"{causes}; give each a header of its own")
        fault = fault.ending(", and name what is meant in `columns` in the design", "")
    layout.faults.add(fault, *places.values())


def _sort_other(layout: Layout, column: Column, *, first: bool) -> None:
    place = layout.place(column)
    numbers = column.mostly(lambda cell: whole(cell.strip("#.")) is not None)
    labelled = column.role is Role.ROW_NUMBER and numbers
    labelled = labelled and (not column.weak or column.distinct == column.filled)
    rolled = column.numeric and column.role in (Role.ROLL, Role.FROM, Role.TO)
    if labelled or ((not column.header or (first and column.filled > 3)) and column.counts_rows):
        layout.note(f"{place} numbers the rows, so it is no table")
    elif not column.header:
        rated = column.holds_ratings and 2 * column.filled > len(column.cells)
        if rated and not layout.listed and column not in layout.other_rolls:
            layout.faults.add(
                f"{place} holds numbers but has no header; name it, or clear it", place
            )
        else:
            layout.note(f"left out {place}, which has no header")
    elif column in layout.other_rolls or (rolled and column.is_for_another(layout.die)):
        layout.texts.append(column)
        reason = "its rolls are for other dice, or for another attack"
        if rolled or column.has_ranges or layout.listed:
            layout.note(f"{place} is kept as text: {reason}")
        else:
            layout.keep_as_text(column, reason)
    elif rolled or (column.numeric and (column.role is Role.CHANCE or adds_up(column))):
        layout.redundant.append(column)
    else:
        layout.keep(column)


def _check_headers(layout: Layout, columns: list[Column]) -> None:
    worksheet, line = layout.block.worksheet, layout.block.header
    texts = {*layout.texts, *layout.modifiers}
    by_name: dict[str, list[Column]] = {}
    for column in columns:
        if is_broken(column.header):
            cell = layout.cell(line, column)
            layout.faults.add("the header is a formula with no value; type in its name", at=cell)
        elif column.header and not (column in texts and column.role in (Role.FROM, Role.TO)):
            by_name.setdefault(fold(column.header), []).append(column)
    for same in by_name.values():
        if len(same) < 2 or texts.issuperset(same) or tuple(same) == layout.rolls:
            continue
        if layout.rolls[:1] == (same[0],) and same[1].index > same[0].index + 2:
            layout.apart = Fault(
                f"this seems to be two tables side by side, with rolls in {layout.place(*same)}; "
                f"put each {'under a heading' if worksheet.markdown else 'on a tab'} or in a file "
                "of its own, or if they are halves of one table, give both the same headers"
            ).about(layout.place(*same))
        cells = together(layout.cell(line, column) for column in same)
        layout.faults.add(
            f"{cells} have the same header, {quote(same[0].header)}; give each column its own name",
            cells,
        )
