"""Where a sheet's effects and the design's definitions don't meet."""

from collections.abc import Iterable, Iterator

from sim.classified.effect_columns import EffectColumn, Use, effect_columns, uses
from sim.classified.injury import DEGREES, usual_effect
from sim.classified.section import ClassifiedDesign
from sim.core.errors import Fault, Where
from sim.core.listener import check_cancelled, notice
from sim.core.text import count, listing, quote
from sim.core.toml import spell
from sim.tables.notes import unmarked
from sim.tables.sheet import Sheet
from sim.tables.worksheet import address_of, together

_HEADING = "[classified.effects]"


def effect_faults(part: ClassifiedDesign) -> list[Fault]:
    """None while the design defines no effect, since the texts are then only words."""
    if not part.effects:
        return []
    found = [*_column_faults(part), *filter(None, [undefined_fault(part)])]
    return [fault.at(part.sheet.source.place) for fault in found]


def _cell(sheet: Sheet, line: int, column: int) -> Where:
    assert sheet.as_read
    address = address_of(line, column, markdown=sheet.as_read.markdown)
    return Where(address if sheet.as_read.markdown else f"cell {address}", cells=((line, column),))


def cell_of(sheet: Sheet, use: Use) -> Where:
    assert sheet.as_read
    line = sheet.as_read.lines[use.row]
    return _cell(sheet, line.number, sheet.as_read.texts[use.column.place] + line.shift)


def _header(part: ClassifiedDesign, column: EffectColumn) -> str:
    return unmarked(part.locations.text_headers[column.place])


def _column_faults(part: ClassifiedDesign) -> Iterator[Fault]:
    read, top, first = part.sheet.as_read, part.rules.top, dict[tuple[int, str], Where]()
    for column in effect_columns(part.locations):
        assert read
        header = _header(part, column)
        place = _cell(part.sheet, read.header_line, read.texts[column.place])
        if column.table and column.table not in part.locations.tables:
            tables = listing(map(quote, part.locations.tables), "or")
            fault = f"names no table of the sheet. In place of {quote(column.table)}, put {tables}"
        elif column.degree > top:
            fault = f"is past the top degree, {DEGREES[top]}. Add a threshold"
        elif (earlier := first.setdefault(column[1:], place)) != place:
            fault = f"is for the same hits as {earlier}. Put both columns' effects in one"
        else:
            continue
        keep = f"or to keep this column as words, head it {quote(f'{header} notes')}"
        yield Fault(f"the header {quote(header)} {fault}; {keep}").at(place)


def undefined(part: ClassifiedDesign) -> dict[str, list[Use]]:
    every = uses(part.locations)
    return {text: its for text, its in every.items() if text not in part.effect_names}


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


def undefined_fault(part: ClassifiedDesign) -> Fault | None:
    """One for them all, with a line to paste for each."""
    if not (texts := undefined(part)):
        return None
    lines, cells = [] if part.effects_in_file else [_HEADING], []
    for text, its in texts.items():
        check_cancelled()
        cells.append(together((cell_of(part.sheet, use) for use in its), most=4))
        meant = "".join(f"; did you mean {quote(x)}?" for x in part.effect_names.meant(text))
        lines.append(f"{_definition(part, text, its)}  # {cells[-1]}{meant}")
    if len(texts) > 1:
        cause = f"{count(len(texts), 'text')} have no definition"
    else:
        cause = f"{quote(text)}, in {cells[0]}, has no definition{meant}"
    where = f"under {_HEADING} in the design" if part.effects_in_file else "at the design's end"
    aside = (
        f"{'' if cause.endswith('?') else '.'} Correct the sheet, or paste what follows {where}. "
        "Each starts with its degree's defaults, for you to change:"
    )
    return Fault(cause, aside=aside, to_paste=tuple(lines)).about(*cells)


def unplayed_words(part: ClassifiedDesign) -> str:
    """Of the sheet's effects that change no figure, if there are any."""
    if part.effects:
        past = (it for it in effect_columns(part.locations) if it.degree > part.rules.top)
        headers = listing(quote(_header(part, each)) for each in past)
        return headers and f"these rules have no degree for the sheet's effects under {headers}"
    if not uses(part.locations):
        return ""
    return (
        "the sheet's effects aren't played, since the design defines none, so each degree has its "
        f"defaults; to play them, define them in `hitlab bench`, or under {_HEADING}, for which "
        "`hitlab sweep classified --effect all` gives the lines"
    )


def note_unplayed(part: ClassifiedDesign) -> None:
    if words := unplayed_words(part):
        notice(words)
