"""What one tab of the browser shows, beside the workspace that all of them share."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from nicegui import background_tasks, ui

from sim.bench.page.widgets import refusals_told
from sim.bench.work.changes import Change
from sim.bench.work.draft import Draft
from sim.bench.work.editing import old_numbers
from sim.bench.work.workspace import Workspace
from sim.core.errors import InputError
from sim.core.text import listing
from sim.design.model import Design, Goal


def old_numbers_words(cells: list[str]) -> str:
    return (
        f"Your workbook calculates {listing(cells, most=6)} from a cell that you edited, and the "
        "bench doesn't. Type what each comes to, or make the edit in the workbook."
    )


class Page:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.client = workspace, ui.context.client
        self.preview: Draft | None = None  # a fix, shown in place of the draft
        self.previewed = Change("")  # which makes that
        self.against_saved = False  # or else against the design before the last edit
        self.dark = False
        self.pane = ""
        self.view = ""  # the title of the one that is open
        self.to_try: Goal | str | None = None  # across a range: a figure, or a goal's name
        self.tab = workspace.picked_tab  # under Sheets
        self._shows: list[tuple[Callable[[], object], ui.dialog | None]] = []
        self._tasks: dict[str, asyncio.Task[None]] = {}
        workspace.watchers.append(self._changed)
        self.client.on_delete(self._close)

    @property
    def draft(self) -> Draft:
        return self.workspace.draft

    @property
    def design(self) -> Design | None:
        """The last that had no fault."""
        return self.workspace.good.design if self.workspace.good else None

    @property
    def shown(self) -> Draft | None:
        """Whose results are shown."""
        return self.preview or self.workspace.good

    @property
    def before(self) -> Draft | None:
        """Whose results are shown beside those."""
        if self.preview:
            return self.workspace.good
        before = self.workspace.as_saved if self.against_saved else self.workspace.before
        return before if before and before.design else None

    @property
    def old_numbers(self) -> list[str]:
        """The formulas whose old values the results use."""
        design = self.draft.design
        return [self.draft.words(*x) for x in old_numbers(self.draft, design)] if design else []

    @property
    def is_out_of_date(self) -> bool:
        """Of the results."""
        return not self.draft.design or bool(self.old_numbers)

    def whole_design(self) -> Design:
        """For a file that the page's marks won't be in."""
        if self.old_numbers:
            raise InputError(f"the results are out of date. {old_numbers_words(self.old_numbers)}")
        return self.draft.whole_design()

    def follow(self, show: Callable[[], object], until: ui.dialog | None = None) -> None:
        """Call this now, and whenever anything changes, or `until` a dialog closes."""
        self._shows.append((show, until))
        show()

    def set(self, **values: Any) -> None:
        vars(self).update(values)
        self._shows = [(show, x) for show, x in self._shows if x is None or not x.is_deleted]
        with self.client:
            for show, _ in self._shows:
                show()

    def show_preview(self, change: Change) -> None:
        self.set(preview=self.draft.after(change), previewed=change)

    def _changed(self) -> None:
        self.set(preview=None)

    def make(self, change: Callable[..., Change], *arguments: Any) -> None:
        """`change` takes the draft, and then these."""
        with self.client, refusals_told():
            self.workspace.make(change(self.draft, *arguments))

    def start(self, name: str, work: Coroutine[Any, Any, None]) -> None:
        """In place of any earlier work of this name."""

        async def on_this_page() -> None:
            with self.client, refusals_told():
                await work

        self.stop(name)
        self._tasks[name] = background_tasks.create(on_this_page())
        self._tasks[name].add_done_callback(lambda _: work.close())  # if it never began

    def stop(self, name: str) -> None:
        if task := self._tasks.pop(name, None):
            task.cancel()

    def _close(self) -> None:
        self.workspace.watchers.remove(self._changed)
        for name in list(self._tasks):
            self.stop(name)
