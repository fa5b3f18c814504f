"""What the designer does to effects as a whole, as a change to a draft."""

from dataclasses import replace

from sim.bench.work.changes import Change
from sim.bench.work.draft import Draft
from sim.bench.work.editing import cells_typed, old_numbers, values_set
from sim.bench.work.layouts import SheetKey
from sim.bench.work.pointed import new_column
from sim.bench.work.tabs import Tab
from sim.classified.effect import texts_in
from sim.classified.effect_faults import first_definition, undefined
from sim.classified.section import ClassifiedDesign
from sim.core.errors import InputError
from sim.core.text import count, quote, tidy
from sim.design.document import Values, with_value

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


def has_true_shares(draft: Draft) -> bool:
    """Nothing but definitions is lacking. A faulty value would be taken at its default."""
    if (part := draft.readable.classified) and undefined(part):
        draft = draft.after(with_defaults(draft))
    return draft.design is not None and not any(old_numbers(draft, draft.design))


def added(draft: Draft, typed: str) -> Change:
    """One that no cell need hold, since it may come with others."""
    if (name := _one_name(typed)) in _sheet(draft)[0].effect_names:
        raise InputError(f"{quote(name)} is taken; pick another name")
    return _defined(draft, {name: {}}, f"Added effect {name}")


def column_added(draft: Draft, header: str) -> Change:
    _, tab = _sheet(draft)
    at = new_column(draft, tab, SheetKey("classified"))
    return replace(cells_typed(draft, tab, {at: header}), words=f"Added the column {header}")
