"""What the designer does to effects as a whole, as a change to a draft."""

import re
from collections.abc import Iterable
from dataclasses import replace

from sim.bench.work.changes import Change
from sim.bench.work.draft import Draft
from sim.bench.work.editing import cells_typed, renamed, together, values_set
from sim.bench.work.tabs import At, Tab
from sim.classified.effect import EffectNames, texts_in
from sim.classified.effect_columns import uses
from sim.classified.effect_faults import cell_of, first_definition, undefined
from sim.classified.section import ClassifiedDesign
from sim.core.errors import InputError
from sim.core.text import count, listing, quote, tidy
from sim.design.document import Values, value_at, with_value

EFFECTS = ("classified", "effects")


def _sheet(draft: Draft) -> tuple[ClassifiedDesign, Tab]:
    part = draft.readable.classified
    if not part or not (tab := draft.tab_of(part.sheet.source)):
        raise InputError("mend the sheets' faults first")
    return part, tab


def _one_name(typed: str) -> str:
    if texts_in(typed) != [tidy(typed)]:
        raise InputError("give the effect a name, with no ; in it")
    return tidy(typed)


def _defined(draft: Draft, definitions: Values, words: str) -> Change:
    values = draft.values
    for name, definition in definitions.items():
        values = with_value(values, (*EFFECTS, name), definition)
    return values_set(draft, values, words)


def with_defaults(draft: Draft, only: str = "") -> Change:
    """One text that has no definition gets its degree's defaults, or all do."""
    part, _ = _sheet(draft)
    texts = {text: its for text, its in undefined(part).items() if only in ("", text)}
    first = {text: first_definition(part, its) for text, its in texts.items()}
    named = f"{only} with its" if only else f"{count(len(texts), 'effect')} with their"
    return _defined(draft, first, f"Defined {named} degree's defaults")


def added(draft: Draft, typed: str) -> Change:
    """One that no cell need hold, since it may come with others."""
    if (name := _one_name(typed)) in _sheet(draft)[0].effect_names:
        raise InputError(f"{quote(name)} is taken; pick another name")
    return _defined(draft, {name: {}}, f"Added effect {name}")


def removed(draft: Draft, names: list[str]) -> Change:
    words = f"Removed the definition of {listing(names, most=4)}"
    return _defined(draft, dict.fromkeys(names), words)


def _cells_of(part: ClassifiedDesign, text: str) -> Iterable[At]:
    for each, its in uses(part.locations).items():
        if EffectNames.key(each) == EffectNames.key(text):
            cells = (cell for use in its for cell in cell_of(part.sheet, use).cells)
            yield from ((line or 0, column or 0) for line, column in cells)


def respelled(draft: Draft, text: str, typed: str) -> Change:
    """In every cell. Its definition goes with it, unless the new name has one."""
    (part, tab), name = _sheet(draft), _one_name(typed)

    def piece(found: re.Match[str]) -> str:
        is_it = EffectNames.key(found[0]) == EffectNames.key(text)
        return found[0].replace(found[0].strip(), name) if is_it else found[0]

    cells = {at: re.sub("[^;；\r\n]+", piece, draft.text(tab, at)) for at in _cells_of(part, text)}
    change = cells_typed(draft, tab, cells)
    is_free = name not in part.effect_names or part.effect_names.find(name) == text
    if is_free and name != text and value_at(draft.values, (*EFFECTS, text)) is not None:
        renaming = renamed(draft, (*EFFECTS, text), name)
        return together(draft, renaming.words, lambda _: change, lambda _: renaming)
    return replace(change, words=f"{text} → {name}, in {count(len(cells), 'cell')} of {tab.title}")


def column_added(draft: Draft, header: str) -> Change:
    part, tab = _sheet(draft)
    if tab.markdown or not part.sheet.as_read:
        raise InputError(f"columns can't be added to {tab.title} here; add them in that file")
    lines = tab.lines
    at = part.sheet.as_read.header_line, 1 + max(x for cells in lines.values() for x in cells)
    return replace(cells_typed(draft, tab, {at: header}), words=f"Added the column {header}")
