"""A design's named things, such as its weapons: listing, adding, renaming and removing them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from nicegui import ui

from sim.bench.page.fields import Form
from sim.bench.page.state import Page
from sim.bench.page.widgets import FIELD, box, button, icon_button, refusals_told, text
from sim.bench.work.editing import renamed
from sim.bench.work.listed import listed_at
from sim.bench.work.typing_values import as_text
from sim.core.errors import InputError
from sim.core.text import quote, tidy
from sim.design.document import Keys, by_name, is_list


def lead_to_tab(page: Page, keys: Keys) -> None:
    """In place of renaming or removing an entry that stands on a tab."""
    if listed := listed_at(page.draft, keys):
        with box("line"):
            text(f"Its row is in {listed.tab.title}.", "muted grow")
            button("Show", partial(page.set, pane="Sheets", tab=listed.tab.key))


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

    def free_name(typed: str, own: str = "") -> str:
        nonlocal just_named
        if not (name := tidy(typed)):
            raise InputError(f"give the {noun} a name")
        if form.value(name) is not None and name.lower() != own.lower():
            raise InputError(f"{quote(name)} is taken; pick another name")
        just_named = name
        return name

    def add() -> None:
        with refusals_told():
            name = free_name(added.value)
            value = {"name": name, **new()} if is_list(form.keys) else new()
            added.value = ""
            form.set((name,), value, f"{noun} {name}")

    def rename(old: str, typed: str) -> None:
        with refusals_told():
            if (name := free_name(typed, own=old)) != old:
                page.make(renamed, (*form.keys, old), name)

    def entry(own: Form, name: str) -> None:
        def opened(inner: Form) -> None:
            fields(inner)
            inner.each(lambda: [bool(listed_at(page.draft, own.keys))], last_line)

        def last_line(_: Form, is_listed: bool) -> None:
            if is_listed:
                lead_to_tab(page, own.keys)
                return
            with box("line"):
                typed = ui.input("Name", value=name).props(FIELD).classes("grow")
                if name == just_named:
                    ui.run_javascript(f"focusIfLost({typed.id})")
                typed.on("change", lambda event: rename(name, str(event.args)))
                icon_button("delete", f"Remove {name}", lambda: form.set((name,), None, name))

        own = own.at(name, owner=name)
        own.folded(lambda: f"{name}: {summary(own)}".rstrip(": "), opened, name == just_named)

    form.when(lambda: not form.value(), lambda _: text("None yet.", "muted"))
    form.each(lambda: by_name(form.value()), entry).classes("entries")
    with box("line"):
        added = ui.input(f"New {noun}", placeholder="Its name").props(FIELD).classes("grow")
        added.on("keydown.enter", add)
        button("Add", add)
