"""The unsaved changes, and each way of saving them."""

from collections.abc import Iterator
from functools import partial

from nicegui import ui

import sim
from sim.bench.page.fields import Form
from sim.bench.page.state import Page
from sim.bench.page.widgets import (
    FIELD,
    box,
    button,
    heading,
    icon_button,
    refusals_told,
    tell,
    text,
)
from sim.bench.work.differences import Difference, differences
from sim.bench.work.tabs import At, Tab, Typed
from sim.core.errors import InputError
from sim.core.files import as_path
from sim.core.listener import Listener
from sim.core.text import guard_formula, listing


def save(page: Page) -> None:
    notices: list[str] = []
    with refusals_told():
        if page.preview:
            raise InputError("this is only a preview; apply it or end it, and then save")
        written, kept = Listener(notice=notices.append).run(page.workspace.save)
        if kept:
            earlier = kept.relative_to(page.draft.file.path.parent)
            names = listing(path.name for path in written)
            tell(" ".join([f"Saved {names}. The version before is in {earlier}.", *notices]))
        elif not differences(page.draft):
            tell("The files have all of this already.")
        if differences(page.draft):
            page.set(pane="Changes")


def _save_copy(page: Page, folder: str) -> None:
    notices: list[str] = []
    target = page.draft.file.path.parent / as_path(folder.strip(), "folder")
    path = Listener(notice=notices.append).run(sim.save, page.whole_design(), target)
    tell(" ".join([f"Saved a copy as {path}.", *notices]))


def _runs(tab: Tab, cells: Typed) -> Iterator[list[At]]:
    """Cells below one another, which can be pasted in one go. A formula stands alone."""
    run: list[At] = []
    for at in sorted(cells, key=lambda at: at[::-1]):
        joins = run[-1:] == [(at[0] - 1, at[1])] and not tab.markdown
        if run and not (joins and _is_plain(tab, at) and _is_plain(tab, run[-1])):
            yield run
            run = []
        run.append(at)
    if run:
        yield run


def _is_plain(tab: Tab, at: At) -> bool:
    return not tab.is_formula(at) and not tab.is_merged(at)


def _cells_to_type(tab: Tab, cells: Typed) -> None:
    with box("message preview"):
        text(f"The bench never writes {tab.title}. Type or paste these there:", "strong")
        for number, words in enumerate(tab.lines_to_change()):
            text(f"{'Then' if number else 'First'} {words}.")
        for run in _runs(tab, cells):
            first, values = run[0], [cells[at] for at in run]
            place = tab.address(first) + (f" to {tab.address(run[-1])}" if run[1:] else "")
            words = ", ".join(value or "(empty)" for value in values)
            if tab.is_formula(first):
                text(f"{place} is a formula, and must come to {words}.")
                continue
            advice = " (unmerge it first)" if tab.is_merged(first) else ""
            with box("line"):
                text(f"{place}: {words}{advice}", "grow")
                copied = "\n".join(map(guard_formula, values))
                icon_button("content_copy", f"Copy {place}", partial(ui.clipboard.write, copied))
        if not tab.markdown and any("-" in value for value in cells.values()):
            text("Type an apostrophe before a range, or a spreadsheet may make a date of it.")
        text("Each leaves this list once you save that file.", "muted")


def changes(page: Page, form: Form) -> None:
    def to_type() -> list[Tab]:
        tabs = (tab for tab in page.draft.tabs.values() if not tab.writable)
        return [tab for tab in tabs if tab.unsaved or page.draft.cells_to_type(tab)]

    def listed() -> list[Difference]:
        return differences(page.draft)[::-1]

    def entry(_: Form, each: Difference) -> None:
        with box("line entry"):
            text(each.words, "grow")
            icon_button("undo", f"Take back {each.words}", partial(page.workspace.drop, each))

    heading("Unsaved changes")
    form.each(to_type, lambda _, tab: _cells_to_type(tab, page.draft.cells_to_type(tab)))
    form.when(lambda: not listed(), lambda _: text("None: this is as the files have it.", "muted"))
    form.each(listed, entry).classes("entries")
    form.when(listed, lambda _: button("Take all back", page.workspace.discard))
    heading("Save a copy")
    text("The design and its sheets, as CSV, with every change.", "muted")
    with box("line"):
        folder = ui.input("New folder", value="copy").props(FIELD).classes("grow")
        button("Save a copy", lambda: _save_copy(page, folder.value))
