"""A design's named things, such as its weapons: listing, adding, renaming and removing them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from nicegui import ui

from sim.bench.page.fields import Form
from sim.bench.page.state import Page
from sim.bench.page.widgets import (
    FIELD,
    box,
    button,
    dialog,
    icon_button,
    refusals_told,
    sentence_case,
    tell,
    text,
)
from sim.bench.work import naming
from sim.bench.work.listed import listed_at
from sim.bench.work.tabs import TabKey
from sim.bench.work.typing_values import as_text
from sim.core.errors import InputError
from sim.core.text import listing, quote, tidy
from sim.design.document import Keys, by_name, is_list


def carry_out(page: Page, work: Callable[..., naming.Outcome], *arguments: Any) -> bool:
    """As `page.make`, but it asks first if more would go or change. False if it was refused."""

    def agreed() -> None:
        opened.close()
        if page.draft is draft:
            page.workspace.make(outcome.change)
        else:  # what goes with it may have changed too
            carry_out(page, work, *arguments)

    with page.client, refusals_told():
        outcome = work(draft := page.draft, *arguments)
        if not outcome.goes and not outcome.changes:
            if outcome.note:
                tell(outcome.note)
            page.workspace.make(outcome.change)
            return True
        with dialog(f"{outcome.change.words.replace('Removed', 'Remove', 1)}?") as opened:
            for lead, things in (("These go too", outcome.goes), ("These change", outcome.changes)):
                if things:
                    text(f"{lead}:", "strong")
                    text(sentence_case(f"{listing(things, most=60)}."))
            with box("line end"):
                button("Cancel", opened.close)
                button("Remove", agreed, main=True)
        return True
    return False


def remove(page: Page, *things: Keys) -> None:
    carry_out(page, naming.removed, *things)


def name_line(page: Page, own: Form, on_typed: Callable[[str], object]) -> ui.input:
    """For renaming or removing the thing whose form this is."""
    name = own.keys[-1]

    def rename(event: Any) -> None:
        on_typed(new := tidy(str(event.args)))
        if new == name or not carry_out(page, naming.renamed, own.keys, new):
            on_typed(name)
            typed.value = name
            typed.update()

    def lead_to_tab(_: Form, tab: tuple[TabKey, str]) -> None:
        with box("line"):
            text(f"Its row is in {tab[1]}.", "muted grow")
            button("Show", partial(page.set, pane="Sheets", tab=tab[0]))

    with box("line"):
        typed = ui.input("Name", value=name).props(FIELD).classes("grow").on("change", rename)
        icon_button("delete", f"Remove {name}", partial(remove, page, own.keys))
    own.each(
        lambda: [(x.tab.key, x.tab.title)] if (x := listed_at(page.draft, own.keys)) else [],
        lead_to_tab,
    )
    return typed


def entries(
    page: Page,
    form: Form,
    noun: str,
    fields: Callable[[Form], object],
    new: Callable[[], Any],
    summary: Callable[[Form], str] = lambda entry: as_text(entry.value()),
) -> None:
    """Each opens to its `fields`. `new` gives the values that one starts with."""
    just_named = ""

    def named(name: str) -> None:
        nonlocal just_named
        just_named = name

    def add() -> None:
        with refusals_told():
            if not (name := tidy(added.value)):
                raise InputError(f"give the {noun} a name")
            if form.value(name) is not None:
                raise InputError(f"{quote(name)} is taken; pick another name")
            named(name)
            value = {"name": name, **new()} if is_list(form.keys) else new()
            added.value = ""
            form.set((name,), value, f"{noun} {name}")

    def entry(own: Form, name: str) -> None:
        def opened(inner: Form) -> None:
            fields(inner)
            typed = name_line(page, inner, named)
            if name == just_named:
                ui.run_javascript(f"focusIfLost({typed.id})")

        own = own.at(name, owner=name)
        own.folded(lambda: f"{name}: {summary(own)}".rstrip(": "), opened, name == just_named)

    form.when(lambda: not form.value(), lambda _: text("None yet.", "muted"))
    form.each(lambda: by_name(form.value()), entry).classes("entries")
    with box("line"):
        added = ui.input(f"New {noun}", placeholder="Its name").props(FIELD).classes("grow")
        added.on("keydown.enter", add)
        button("Add", add)
