"""The one way in which figures reach the page, so that an old one never passes for new."""

from collections.abc import AsyncIterator, Callable, Iterable
from typing import Any

from nicegui import ui

from sim.bench.page.messages import notice_words
from sim.bench.page.state import Page
from sim.bench.page.widgets import set_class, text
from sim.bench.results.worker import as_refusal
from sim.bench.work.draft import Draft


class Result:
    """What is in `holder` goes when its subject changes, and is grey until it is drawn again.

    `subject` gives all that the labels around it say, or None if there is nothing to show.
    `draw` takes that and the draft. Each time that it has drawn, it yields its notices.
    """

    def __init__(
        self,
        page: Page,
        holder: ui.element,
        subject: Callable[[], Any],
        draw: Callable[[Any, Draft], AsyncIterator[Iterable[str]]],
        dialog: ui.dialog | None = None,
    ) -> None:
        self.page, self.holder, self.dialog = page, holder, dialog
        self._subject, self._draw = subject, draw
        self._about: object = None
        self._drawn_from: object = None
        self._task = f"result {holder.id}"
        self.failure = text("", "failure").props("role=alert")
        holder.move()
        self.notices = text("", "notices")
        if dialog:
            dialog.on_value_change(lambda: page.stop(self._task))
        page.follow(self.refresh, until=dialog)

    def refresh(self) -> None:
        page, about, failure = self.page, None, None
        if self.dialog and not self.dialog.value:
            return
        try:
            about = self._subject()
        except Exception as error:
            failure = error
        sources = page.draft, page.shown, page.before, page.dark, failure
        if (about, sources) == (self._about, self._drawn_from):
            return
        page.stop(self._task)
        if about != self._about:
            self.holder.clear()
            self.notices.text = ""
        self._about, self._drawn_from, self.failure.text = about, sources, ""
        set_class(self.holder, "working", about is not None)
        if failure:
            self._fail(failure)
        elif about is not None and page.shown:
            page.start(self._task, self._work_out(about, page.shown))

    async def _work_out(self, about: object, shown: Draft) -> None:
        try:
            async for notices in self._draw(about, shown):
                self.notices.text = notice_words(self.page, notices)
                self.holder.classes(remove="working failed")
        except Exception as error:
            self._fail(error)

    def _fail(self, error: Exception) -> None:
        words = notice_words(self.page, as_refusal(error).faults[:3])
        self.failure.text, self.notices.text = f"This can't be shown now. {words}", ""
        self.holder.classes(add="failed", remove="working")
