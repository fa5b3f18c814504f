"""Tuning in the background, and what can be done with what it finds."""

import threading
import time
from dataclasses import replace
from functools import partial
from typing import Any

from nicegui import ui

from sim.balance.goal_words import typed_bound
from sim.balance.tuner import Tuning, closest_words, headlines, side_effect_words
from sim.balance.tuner.result import Closest, Edit, Fix, Loosening, Offer
from sim.balance.tuner.tuning import tune_until_cancelled
from sim.bench.page.fields import Form
from sim.bench.page.forms import games, tune_settings
from sim.bench.page.messages import notice_words
from sim.bench.page.state import Page
from sim.bench.page.widgets import FIELD, box, button, heading, icon_button, refusals_told, text
from sim.bench.results.answers import TUNER
from sim.bench.work.changes import Change
from sim.bench.work.draft import Draft
from sim.bench.work.editing import in_the_same_cells, made_into, value_set, values_set
from sim.bench.work.typing_values import from_text
from sim.core.errors import InputError, Notice
from sim.core.listener import Cancelled
from sim.core.text import count
from sim.design.document import with_names, with_value
from sim.design.free import range_text
from sim.design.model import Design, Free, classified_part
from sim.report.fix import conflict_words

_VARY = {"ratings": "Ratings", "df": "DFs", "ranges": "Rolls"}
_SECONDS = (10, 30, 120, 600)
_KEEP = "Blemishes to rule out"
_STALE = "The design or what may change is different now, so tune again to use these."
_LABELS = {
    "df_range": "DF range",
    "location_order": "order of locations",
    "df too": "DFs too",
    "ranges too": "rolls too",
    "Vary: ranges": "Rolls",
    "leave ranges out": "untick Rolls",
    "out of keep": f'out of "{_KEEP}"',
    "`keep`": f'"{_KEEP}"',
}


def _locked(draft: Draft, edit: Edit) -> Change:
    assert draft.design
    if edit.kind == "value":
        return _with_lock(draft, next(x for x in draft.design.free if x.name == edit.name), True)
    key = "lock_weapons" if edit.kind == "df" else "lock_locations"
    names = [*getattr(classified_part(draft.design).tune, key), edit.name]
    values = with_value(draft.values, ("classified", "tune", key), names)
    return values_set(draft, values, f"Locked {edit.name}")


def _with_lock(draft: Draft, free: Free, locked: bool) -> Change:
    text = range_text(replace(free, locked=locked))
    return value_set(draft, with_names(draft.values, free.keys), text, f"Free, {free.name}")


def _freed(draft: Draft, offer: Offer) -> Change:
    assert draft.design
    new = offer.system, "tune", "free", offer.name
    keys = next((free.keys for free in draft.design.free if free.name == offer.name), new)
    return value_set(draft, with_names(draft.values, keys), offer.range, f"Free, {offer.name}")


def _kept(draft: Draft, keep: tuple[str, ...]) -> Change:
    return value_set(draft, ("classified", "tune", "keep"), [*keep] or None, _KEEP)


def _page_words(words: str) -> str:
    """The tuner names these by their keys in the design file."""
    for key, label in _LABELS.items():
        words = words.replace(key, label)
    return words


def _loosened(draft: Draft, move: Loosening) -> Change:
    assert draft.design
    goal = next(goal for goal in draft.design.goals if goal.name == move.goal)
    bound = from_text(typed_bound(goal, move.bound, move.to))
    return value_set(draft, ("goals", goal.name, move.bound), bound, f"{goal.name}, {move.bound}")


class Tuner:
    """It outlasts its pane, so that the designer can edit while it works."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.vary, self.seconds = {"ratings": True, "df": True, "ranges": False}, _SECONDS[1]
        self.started: float | None = None
        self.stop = threading.Event()
        self.tuned: Design | None = None
        self.varied = dict(self.vary)  # when that was tuned
        self.result: Tuning | None = None
        self.said: list[str] = []
        self.offered: set[str] = set()  # the fixes' words

    def start(self) -> None:
        with refusals_told():
            self.tuned, self.result, self.said = self.page.whole_design(), None, []
            self.started, self.varied = time.monotonic(), dict(self.vary)
            self.stop = threading.Event()
            self.page.start("tune", self._tune())
            self.page.set(preview=None)

    async def _tune(self) -> None:
        assert self.tuned
        vary = [kind for kind, varied in self.varied.items() if varied]
        job = partial(tune_until_cancelled, self.tuned, vary, self.seconds)
        try:
            self.result = await TUNER.run(job, self.said, self.stop)
        except InputError as error:
            self.said += map(Notice, error.faults)
        except Cancelled:
            self.said = ["Stopped."]
        self.started = None
        self.page.set()

    def _make(self, change: Any, *arguments: Any) -> None:
        self._focus()
        self.page.make(change, *arguments)

    def _then_again(self, change: Any, *arguments: Any) -> None:
        self._make(change, *arguments)
        self.start()

    def _stop(self) -> None:
        self._focus()
        self.stop.set()

    def _focus(self) -> None:
        """The button that was pressed is about to go."""
        self._button.client.run_javascript(f"getHtmlElement({self._button.id}).focus()")

    def _varied(self, kind: str, event: Any) -> None:
        self.vary[kind] = event.value
        self.page.set(preview=None)

    def pane(self, form: Form) -> None:
        TUNER.get_ready()
        heading("Tune")
        text("Finds the fewest steps that meet every goal. A step is one point.", "muted")
        with box("line"):
            for kind, label in _VARY.items():
                varied = ui.checkbox(label, value=self.vary[kind]).props("dense")
                varied.on_value_change(partial(self._varied, kind))
                varied.set_visibility("classified" in games(form))
            limit = ui.select({x: f"{x} s" for x in _SECONDS}, label="At most", value=self.seconds)
            limit.on_value_change(lambda event: setattr(self, "seconds", event.value))
            limit.props(FIELD).classes("grow")
            self._button = button("Tune", self.start, main=True)
        form.folded("What tuning may change", partial(tune_settings, self.page))
        form.each(lambda: self.page.draft.design.free if self.page.draft.design else (), self._free)
        form.each(lambda: [self.started] if self.started else [], self._progress)
        form.each(lambda: [(id(self.result), self._is_current(), *self.said)], self._found)

    def _is_current(self) -> bool:
        now = self.page.draft.design if self.vary == self.varied else None
        return bool(now and self.tuned and in_the_same_cells(now, self.tuned))

    def _free(self, _: Form, free: Free) -> None:
        def toggle(draft: Draft) -> Change:
            assert draft.design
            now = next(x for x in draft.design.free if x == free)  # whose keys may have changed
            return _with_lock(draft, now, not free.locked)

        icon, verb = ("lock", "Unlock") if free.locked else ("lock_open", "Lock")
        with box("line"):
            text(f"{free.name}: {range_text(free)}", "grow")
            icon_button(icon, f"{verb} {free.name}", partial(self._make, toggle))

    def _progress(self, _: Form, started: float) -> None:
        def show() -> None:
            used = time.monotonic() - started
            bar.value, words.text = used / limit, f"Tuning: {used:.0f} s of at most {limit}"

        limit = self.seconds
        with box("line"):
            words = text("", "grow").props("role=status")
            button("Stop", self._stop)
        bar = ui.linear_progress(show_value=False, size="6px")
        show()
        ui.timer(1, show, immediate=False)

    def _found(self, *_: object) -> None:
        if result := self.result:
            if not self._is_current():
                last = self.page.workspace.last_words
                text(f"Applied. {last}" if last in self.offered else _STALE, "message preview")
            with box("stack" if self._is_current() else "stack stale"):
                self._result(result)
        for words in dict.fromkeys([*(result.notes if result else ()), *self.said]):
            text(_page_words(notice_words(self.page, [words])), "muted")

    def _result(self, result: Tuning) -> None:
        for words in headlines(result):
            text(words, "strong").props("role=status")
        if result.edits:
            self._fix("The fix", result)
        if result.tidy:
            self._fix("The tidy fix", result.tidy)
        for number, fix in enumerate(result.alternatives, start=1):
            self._fix(f"Alternative {number}", fix)
        if result.conflict:
            text(conflict_words(result))
        if closest := result.closest:
            text(closest_words(closest))
            if closest.edits:
                self._fix("The closest", closest)
        if result.looser_keep is not None:
            self._way_on("There is a fix with a blemish.", "Allow it", _kept, result.looser_keep)
        for offer in result.offers:
            self._way_on(str(offer), "Free it", _freed, offer)
        for move in result.loosen:
            self._way_on(str(move), "Loosen", _loosened, move)
        for words in result.unlock:
            text(_page_words(words), "card")

    def _way_on(self, words: str, label: str, *change: Any) -> None:
        with box("card line"):
            text(words, "grow")
            self._action(button(label, partial(self._then_again, *change)))

    def _action(self, made: ui.button) -> None:
        made.set_enabled(self._is_current())

    def _fix(self, title: str, fix: Tuning | Fix | Closest) -> None:
        assert fix.design
        design, words = fix.design, f"{title}: {'; '.join(map(str, fix.edits))}"
        self.offered.add(words)

        def preview() -> None:
            with refusals_told():
                self.page.show_preview(made_into(self.page.draft, design, words))

        with box("card stack"):
            with box("line"):
                text(f"{title}, in {count(fix.steps or 0, 'step')}", "strong grow")
                self._action(button("Preview", preview))
                self._action(button("Apply", partial(self._make, made_into, design, words), True))
            for edit in fix.edits:
                with box("line"):
                    text(str(edit), "grow")
                    lock = partial(self._then_again, _locked, edit)
                    self._action(icon_button("lock", f"Lock {edit.name}, and tune again", lock))
            if not isinstance(fix, Closest):
                text(f"Largest side effect: {side_effect_words(fix)}", "muted")
                for blemish in fix.blemishes:
                    text(f"Blemish: {blemish}", "muted")
