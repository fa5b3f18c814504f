"""Simpler rules, fitted in the background, each to preview or apply as a fix is."""

from functools import partial

from nicegui import ui

from sim.balance.simpler import Simpler, simpler, words
from sim.balance.simpler.redesign import set_aside, without_aside
from sim.bench.page.fields import Form
from sim.bench.page.messages import notice_words
from sim.bench.page.state import Page
from sim.bench.page.widgets import box, button, heading, text
from sim.bench.results.answers import REPORTS
from sim.bench.work.changes import Change
from sim.bench.work.draft import Draft
from sim.bench.work.editing import in_the_same_cells, made_into, together, values_set
from sim.core.errors import InputError
from sim.design.model import Design

_STALE = "The design is different now, so simplify again to use these."
_TO_TYPE = "The rule needs its new numbers, so when you save, type in the cells under Changes too."


def simplified(draft: Draft, design: Design, said: str) -> Change:
    assert draft.design
    emptied = partial(values_set, values=without_aside(draft.values, draft.design), words=said)
    return together(draft, said, emptied, partial(made_into, design=design, words=said))


def _change_words(name: str) -> str:
    return f"The simpler rule {name}"


class Simplifier:
    """It outlasts its pane, so that the designer can edit while it works."""

    def __init__(self, page: Page) -> None:
        self.page, self.is_working, self.refusal = page, False, ""
        self.result: Simpler | None = None

    def _start(self) -> None:
        self.page.start("simplify", self._simplify(self.page.whole_design()))
        self.is_working, self.result, self.refusal = True, None, ""
        self.page.set(preview=None)

    async def _simplify(self, design: Design) -> None:
        try:
            self.result = await REPORTS.run(partial(simpler, design))
        except InputError as error:
            self.refusal = notice_words(self.page, [error])
        self._stopped()

    def _stop(self) -> None:
        self.page.stop("simplify")
        self._stopped()

    def _stopped(self) -> None:
        self.is_working = False
        self.page.set()

    def _is_current(self) -> bool:
        now = self.page.draft.design
        return bool(now and self.result and in_the_same_cells(now, self.result.design))

    def pane(self, form: Form) -> None:
        REPORTS.get_ready()
        heading("Simplify")
        with box("line"):
            text("Fits new ratings, DFs and thresholds to an easier rule.", "muted grow")
            button("Simplify", self._start, main=True)
        form.each(
            lambda: [(id(self.result), self.is_working, self.refusal, self._is_current())],
            self._found,
        )

    def _found(self, *_: object) -> None:
        if self.is_working:
            with box("line"):
                text("Fitting", "grow").props("role=status")
                button("Stop", self._stop)
            ui.linear_progress(show_value=False, size="6px").props("indeterminate")
        elif not (result := self.result):
            text(self.refusal).props("role=alert")
        else:
            if not self._is_current():
                last = self.page.workspace.last_words
                is_ours = last in map(_change_words, result.found)
                text(f"Applied. {last}" if is_ours else _STALE, "message preview")
                tabs = self.page.draft.tabs.values()
                if is_ours and any(tab.unsaved and not tab.writable for tab in tabs):
                    text(_TO_TYPE, "message preview")
            with box("stack" if self._is_current() else "stack stale"):
                for each in set_aside(result.design) if result.candidates else ():
                    text(
                        f"{each}, so it has no meaning under new numbers. Apply removes it.",
                        "muted",
                    )
                for name in result.found:
                    self._card(result, name)
                text(words.method(result.design, result.trials), "muted")

    def _card(self, result: Simpler, name: str) -> None:
        with box("card stack"):
            with box("line"):
                text(name, "strong grow")
                if it := result.candidates.get(name):
                    made = it.design, _change_words(name)
                    for each in (
                        button("Preview", partial(self._preview, *made)),
                        button("Apply", partial(self.page.make, simplified, *made), True),
                    ):
                        each.set_enabled(self._is_current())
            text(result.headline(name), "strong")
            if it:
                for line in words.account(result.design, it):
                    text(line)

    def _preview(self, design: Design, said: str) -> None:
        self.page.show_preview(simplified(self.page.draft, design, said))
