"""Which of a file's tables is its location table."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, islice
from pathlib import Path

from sim.core.errors import Fault, InputError, Mend
from sim.core.text import fold, listing, printable, quote
from sim.tables.cells.worksheet import TOO_MANY_ROWS, Worksheet
from sim.tables.columns.blocks import find_blocks, has_figures, known_roles
from sim.tables.columns.layout import Declared, Layout
from sim.tables.columns.roles import find_layout
from sim.tables.rows.build import build_sheet
from sim.tables.sheet import LayoutNote, Sheet

_MOST_TABLES, _MOST_OFFERED = 100, 12
_LIST_ITEM = re.compile(r"([-*•] +)?\d{1,4}( ?[-–] ?\d{1,4})?[.):] +\S|[-*•] +\d")
Tried = tuple[Layout, Sheet | InputError]


def first_choice(
    worksheets: list[Worksheet], tab: str | None, fits: Callable[[list[Worksheet]], bool]
) -> list[Worksheet]:
    """What shows comes before what is hidden or fenced, and a heading before its subheadings.

    Gives the first rank that fits, with those before it.
    """
    ranks: dict[tuple[bool, int], list[Worksheet]] = {}
    for each in worksheets:
        rank = each.hidden or each.fenced, each.distance(tab or "") or 0
        ranks.setdefault(rank, []).append(each)
    so_far = accumulate(ranks[rank] for rank in sorted(ranks)[:-1])
    return next(filter(fits, so_far), worksheets)


def the_table(
    worksheets: list[Worksheet], declared: Declared, path: Path, tab: str | None
) -> tuple[Tried, list[str]]:
    """The one location table, sound or faulty, and notices of the tables that were passed over."""
    every = [find_layout(block, declared) for each in worksheets for block in find_blocks(each)]
    aside: list[Layout] = []  # side tables of multipliers, which yield even to a faulty table
    if any(x.location and x.rolls and x.tables for x in every):
        aside = [x for x in every if _only_multipliers(x) and not x.located]
    # Where only headings set the tables apart, the designer has said which is meant.
    by_heading = bool(tab) and not any(each.fenced for each in worksheets)

    def layouts_in(some: list[Worksheet]) -> list[Layout]:
        wanted, unwanted = set(map(id, some)), set(map(id, aside))
        return [x for x in every if id(x.block.worksheet) in wanted and id(x) not in unwanted]

    def settles(layout: Layout) -> bool:
        if layout.surely_rolled or not by_heading:
            return layout.surely_rolled
        # Building changes a layout, so try a fresh one.
        return layout.named or isinstance(_try(find_layout(layout.block, declared)), Sheet)

    worksheets = first_choice(worksheets, tab, lambda some: any(map(settles, layouts_in(some))))
    layouts = layouts_in(worksheets)
    likely = [x for x in layouts if x.location and x.rolls and x.block.body]
    likely = [x for x in likely if len(x.picked) == len(declared.columns)] or likely
    rated = [x for x in likely if x.tables or x.redundant or x.modifiers] or likely
    if len(rated) > _MOST_TABLES:
        raise InputError(_several(rated, path))
    # Multipliers make a table only where nothing else does.
    multiplied = list(map(_only_multipliers, rated))
    tried = [(layout, _try(layout)) for layout in rated]
    found = _location_tables([x for x, last in zip(tried, multiplied, strict=True) if not last])
    found = found or _location_tables(tried)
    if len(found) > 1:
        raise InputError(_several([layout for layout, _ in found], path))
    if found:
        chosen, seen = found[0][0], set(map(id, layouts + aside))
        notices = _passed_over([x for x in rated + aside if x is not chosen], worksheets)
        if not (tab and chosen.named and chosen.surely_rolled and chosen.tables):
            notices += _outranked([x for x in every if x.has_rolls and id(x) not in seen], chosen)
        return found[0], notices
    if any(worksheet.cut for worksheet in worksheets):
        raise InputError(TOO_MANY_ROWS)
    if tried:
        return max(tried, key=lambda one: one[0].named), []
    if near := [x for x in layouts if x.rolls or known_roles(x.block.header)]:
        layout = max(near, key=lambda x: (known_roles(x.block.header), len(x.block.body)))
        return (layout, _try(layout)), []
    raise InputError(f"{_what_it_holds(worksheets, layouts)}; a sheet needs {declared.header}")


def _only_multipliers(layout: Layout) -> bool:
    others = layout.tables or layout.redundant
    return (
        bool(layout.modifiers) and not others and all(x.holds_multipliers for x in layout.modifiers)
    )


def _try(layout: Layout) -> Sheet | InputError:
    try:
        return build_sheet(layout)
    except InputError as error:
        return error


def _location_tables(tried: list[Tried]) -> list[Tried]:
    if sure := next((x for x, sheet in tried if x.named and isinstance(sheet, Sheet)), None):
        return [(x, sheet) for x, sheet in tried if _rivals(x, sheet, sure)]
    return [(x, sheet) for x, sheet in tried if isinstance(sheet, Sheet) or (x.named and x.tables)]


def _rivals(layout: Layout, sheet: Sheet | InputError, sure: Layout) -> bool:
    """Whether this may be a location table too, and not a list of armour or weapons."""
    if {fold(x.header) for x in layout.tables} & {fold(x.header) for x in sure.tables}:
        return True
    rolled = layout.rolls[0].doubt == 0 or layout.rolls[0].follows_on
    return layout.named and (isinstance(sheet, Sheet) or (rolled and bool(layout.tables)))


def _passed_over(layouts: list[Layout], worksheets: list[Worksheet]) -> list[str]:
    long = [f"the over-long tab {quote(each.name)}" for each in worksheets if each.cut]
    if not layouts and not long:
        return []
    text = f"passed over {listing([*map(_place, layouts), *long])}, which holds no location table"
    return [text if long or any(x.has_rolls for x in layouts) else LayoutNote(text)]


def _outranked(layouts: list[Layout], chosen: Layout) -> list[str]:
    if not layouts:
        return []
    return [
        f"read {_place(chosen)} and passed over {listing(map(_place, layouts))}, which is hidden, "
        "in a code block or under a subheading; check that this is the table that you mean"
    ]


def _what_it_holds(worksheets: list[Worksheet], layouts: list[Layout]) -> str:
    lines = [line for each in worksheets for line in each.lines]
    if sum(bool(_LIST_ITEM.match(next(iter(line.cells.values()), ""))) for line in lines) > 2:
        return "this seems to be a list, not a table; copy it into the columns of a spreadsheet"
    headless = not layouts and any(map(has_figures, lines))
    return f"found no {'header row' if headless else 'location table'}"


def _place(layout: Layout) -> str:
    worksheet = layout.block.worksheet
    rows = worksheet.rows(layout.block.header.number)
    kind = "heading" if worksheet.markdown else "tab"
    return f"{kind} {quote(worksheet.name)} ({rows})" if worksheet.name else str(rows)


def _several(layouts: list[Layout], path: Path) -> Fault:
    likeliest_first = sorted(layouts, key=lambda layout: not layout.surely_rolled)
    text = f"there is more than one location table, at {listing(map(_place, layouts))}"
    return pick_one(text, [layout.block.worksheet for layout in likeliest_first], path)


def pick_one(text: str, worksheets: Sequence[Worksheet], path: Path) -> Fault:
    """It offers each tab or heading that leads to just one of these, as a mend with no keys yet."""

    def names(worksheet: Worksheet) -> Iterator[str]:
        for name, far in worksheet.headings:
            if sum(x.distance(name) in range(far + 1) for x in worksheets) == 1:
                yield name
        own = worksheet.name
        if own and not worksheet.markdown and sum(x.name == own for x in worksheets) == 1:
            yield own

    tabs = [tab for each in worksheets[:_MOST_OFFERED] for tab in islice(names(each), 1)]
    advice = f"pick one, as in {printable(f'{path.name}#{tabs[0]}')}" if tabs else "keep one"
    return Fault(f"{text}; {advice}", mends=tuple(Mend((), tab) for tab in tabs))
