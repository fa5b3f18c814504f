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
from sim.design.model import Design


class Page:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.client = workspace, ui.context.client
        self.preview: Draft | None = None  # a fix, shown in place of the draft
        self.against_saved = False  # or else against the design before the last edit
        self.dark = False
        self.pane = ""
        self._shows: list[Callable[[], object]] = []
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
        return [tab.words(at) for tab, at in old_numbers(self.draft, design)] if design else []

    def follow(self, show: Callable[[], object]) -> None:
        """Call this now, and whenever anything changes."""
        self._shows.append(show)
        show()

    def set(self, **values: Any) -> None:
        vars(self).update(values)
        with self.client:
            for show in self._shows:
                show()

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
