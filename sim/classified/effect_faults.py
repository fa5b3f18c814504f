"""Where a sheet's effects and the design's definitions don't meet."""

import re
from collections.abc import Iterable, Iterator

from sim.classified.effect import texts_in
from sim.classified.effect_columns import (
    Use,
    degree_and_table,
    effect_columns,
    is_headed_as_notes,
    uses,
)
from sim.classified.injury import DEGREES, usual_effect
from sim.classified.section import ClassifiedDesign
from sim.core.errors import Fault, Mend, Notice, Where
from sim.core.listener import check_cancelled, notice
from sim.core.text import count, listing, printable, quote
from sim.core.toml import setting, spell
from sim.tables.calculated import OUT_OF_DATE
from sim.tables.cells.numbers import is_broken
from sim.tables.cells.worksheet import RECALCULATE, together
from sim.tables.notes import unmarked
from sim.tables.sheet import AsRead, Sheet

_HEADING = "[classified.effects]"
_NONE_DEFINED = Notice(
    Fault("the sheet's effects aren't played").ending(
        ", since the design defines none, so each degree has its defaults; to play them, define "
        f"them in `hitlab bench`, or under {_HEADING}, for which `hitlab sweep classified --effect "
        "all` gives the lines, with the same -d or --sheet",
        " until you define them, under Effects",
    )
)
_MORE_DEGREES = re.compile(r"[+<>≤≥&]|^\d+( ?di)?$|\b(or|and|to|plus)\b")


def effect_faults(part: ClassifiedDesign) -> list[Fault]:
    """None while the design defines no effect, since the texts are then only words."""
    return faults_in_playing(part) if part.effects else []


def faults_in_playing(part: ClassifiedDesign) -> list[Fault]:
    """The lines to paste wait for the headers, since each starts from its column's degree."""
    headers = list(_header_faults(part))
    found = [*headers, *_formula_faults(part), None if headers else _undefined_fault(part)]
    return [fault.at(part.sheet.source.place) for fault in found if fault]


def cell_of(sheet: Sheet, use: Use) -> Where:
    read = sheet.as_read
    assert read
    line = read.lines[use.row]
    return read.cell(line.number, read.texts[use.column.place] + line.shift)


def _header_faults(part: ClassifiedDesign) -> Iterator[Fault]:
    """Each column under a degree is played or refused."""
    read, tables, top = part.sheet.as_read, part.locations.tables, part.rules.top
    assert read
    played = {read.texts[column.place] for column in effect_columns(part.locations)}
    first: dict[tuple[int, str], int] = {}
    for index, (line, header) in read.by_degree.items():
        if not header and index - 1 in played:
            cause = "has texts beside a column of effects, but no header; head it, or clear it"
            yield Fault(f"its column {cause}").at(read.cell(line, index))
        if not (hits := degree_and_table(header, tables)):
            continue
        (degree, table), place = hits, read.cell(line, index)
        if index not in played:
            yield _unplayed_fault(part, read, index).at(place)
            continue
        if table and table not in tables and _MORE_DEGREES.search(table):
            cause = "stands for more than one degree. Give each degree a column of its own"
        elif table and table not in tables:
            known = listing(map(quote, tables), "or")
            cause = f"names no table of the sheet. In place of {quote(table)}, put {known}"
        elif degree > top:
            cause = f"is past the top degree, {DEGREES[top]}. Add a threshold"
        elif (earlier := first.setdefault(hits, index)) != index:
            cause = (
                f"is for the same hits as {read.cell(read.by_degree[earlier][0], earlier)}. "
                "Put both columns' effects in one, or name a table in each header"
            )
        else:
            continue
        keep = f"or to keep this column as words, head it {quote(f'{header} notes')}"
        yield Fault(f"the header {quote(header)} {cause}; {keep}").at(place)


def _unplayed_fault(part: ClassifiedDesign, read: AsRead, index: int) -> Fault:
    """Of a column that the sheet's reader took for something else."""
    header = read.by_degree[index][1]
    start = f"the header {quote(header)} names a degree, but"
    if index == read.location:
        return Fault(f'{start} its column names the locations; head theirs "Location"')
    if index in read.rolls:
        return Fault(f'{start} its column gives the rolls; head theirs "Roll"')
    if index in read.texts and part.locations.text_headers[read.texts.index(index)] == OUT_OF_DATE:
        return Fault(f"{start} its formula wasn't worked out; {RECALCULATE}")
    if index in read.texts:
        return Fault(f"{start} not in the column's own header; put it there, and in no other row")
    named = zip(read.tables, part.locations.headers, strict=True)
    tables = [name for column, name in named if column not in read.by_degree]
    taken = "is read as a table" if index in read.tables else "is left out"
    fault = Fault(f"{start} its column {taken}; take the degree out of the header")
    keys = ("classified", "tables")
    mend = Mend(keys, tables, printable(f"set {setting(keys, tables)}")) if tables else None
    return fault.advising(", or to play its cells as effects, ", mend)


def _is_unsure(text: str) -> bool:
    return text == OUT_OF_DATE or is_broken(text)


def _formula_faults(part: ClassifiedDesign) -> Iterator[Fault]:
    unsure = (x for text, its in uses(part.locations).items() if _is_unsure(text) for x in its)
    if cells := dict.fromkeys(cell_of(part.sheet, use) for use in unsure):
        cause = "a formula is out of date or gives an error, so the effect isn't known"
        yield Fault(f"{cause}; type the effect in, or {RECALCULATE}").at(together(cells, most=6))


def undefined(part: ClassifiedDesign) -> dict[str, list[Use]]:
    every = uses(part.locations).items()
    return {x: its for x, its in every if x not in part.effect_names and not _is_unsure(x)}


def first_definition(part: ClassifiedDesign, its: Iterable[Use]) -> dict[str, object]:
    """The defaults of the mildest degree that has the text, which is how it played as a word."""
    degree = min(*(use.column.degree for use in its), part.rules.top)
    if degree == part.rules.top:
        return {"down": True}
    penalty = usual_effect(part.rules, degree).penalty
    return {"penalty": penalty} if penalty else {}


def _definition(part: ClassifiedDesign, text: str, its: Iterable[Use]) -> str:
    keys = "".join(f" {key} = {spell(x)} " for key, x in first_definition(part, its).items())
    return f"{spell(text)} = {{{keys}}}"


def _undefined_fault(part: ClassifiedDesign) -> Fault | None:
    """One for them all, with a line to paste for each."""
    if not (texts := undefined(part)):
        return None
    lines, cells = [] if part.effects_in_file else [_HEADING], []
    for text, its in texts.items():
        check_cancelled()
        cells.append(together(dict.fromkeys(cell_of(part.sheet, use) for use in its), most=4))
        meant = "".join(f"; did you mean {quote(x)}?" for x in part.effect_names.meant(text))
        lines.append(f"{_definition(part, text, its)}  # {cells[-1]}{meant}")
    if len(texts) > 1:
        cause = f"{count(len(texts), 'text')} have no definition"
    else:
        cause = f"{quote(text)}, in {cells[0]}, has no definition{meant}"
    rows = " add a row for each to the effects_sheet," if "effects" in part.lists else ""
    where = f"under {_HEADING} in the design" if part.effects_in_file else "at the design's end"
    aside = (
        f"{'' if cause.endswith('?') else '.'} Correct the sheet,{rows} or paste what follows "
        f"{where}. Each starts with its degree's defaults, for you to change:"
    )
    return Fault(cause, aside=aside, to_paste=tuple(lines)).about(*cells)


def unplayed_words(part: ClassifiedDesign) -> str:
    """Of the sheet's effects that change no figure, if there are any."""
    if not part.effects:
        return _NONE_DEFINED if uses(part.locations) else ""
    degrees = {column.place: column.degree for column in effect_columns(part.locations)}
    past, unheaded = [], []
    for place, header in enumerate(map(unmarked, part.locations.text_headers)):
        if degrees.get(place, 0) > part.rules.top:
            past.append(quote(header))
        elif place not in degrees and not is_headed_as_notes(header):
            texts = (x for row in part.locations.rows for x in texts_in(unmarked(row.texts[place])))
            if any(text in part.effect_names for text in texts):
                unheaded.append(quote(header))
    said = []
    if past:
        said.append(
            f"rules that stop at {DEGREES[part.rules.top]} have no degree for the sheet's effects "
            f"under {listing(past)}"
        )
    if unheaded:
        said.append(
            f"the effects under {listing(unheaded)} aren't played; head each column with its "
            'degree, such as "2DI", or add "notes" to its header'
        )
    return "; ".join(said)


def note_unplayed(part: ClassifiedDesign) -> None:
    if words := unplayed_words(part):
        notice(words)
    headers = (part.locations.text_headers[place] for place in part.played_texts)
    if hidden := listing(quote(unmarked(each)) for each in headers if each != unmarked(each)):
        notice(f"the effects under {hidden} are played, though hidden; unhide or remove them")
