"""The Effects pane: one list of the sheet's texts, and one form for the text that is picked."""

from functools import partial

from nicegui import ui

from sim.bench.page.entries import carry_out, name_line, remove
from sim.bench.page.fields import SOUGHT, Form
from sim.bench.page.state import Page
from sim.bench.page.widgets import (
    FIELD,
    box,
    button,
    heading,
    sentence_case,
    set_props,
    text,
)
from sim.bench.results.effect_list import EffectRow, effect_rows, nearest, shares_words
from sim.bench.work import defining, naming
from sim.bench.work.defining import EFFECTS
from sim.bench.work.draft import Draft
from sim.classified.effect_columns import effect_columns
from sim.classified.injury import usual_effect
from sim.classified.narrate import effect_words
from sim.classified.rules import DURATIONS
from sim.classified.section import ClassifiedDesign
from sim.core.text import count, left_to_right, percent, quote
from sim.design.document import folded

_YES_OR_NO = {True: "yes", False: "no"}
_NO_SHARES = "Shares of hits are left out while there is a fault, or a formula is out of date."


class _EffectList(ui.element, component="effect_list.js"):
    pass


def _does(part: ClassifiedDesign, row: EffectRow) -> str:
    if not row.effect:
        return "is not defined"
    degrees = {min(use.column.degree, part.rules.top) for use in row.cells}
    usual = {usual_effect(part.rules, degree).lasts for degree in degrees}
    return effect_words(row.effect, None if len(usual) != 1 else usual.pop())


def _in_list(part: ClassifiedDesign, row: EffectRow, has_share: bool) -> dict[str, str]:
    does = sentence_case(_does(part, row).removeprefix("is "))
    return {
        "name": row.name,
        "share": percent(row.share) if has_share and row.share is not None else "",
        "does": f"Misspelt? {does}" if row.slip_for else does,
        "where": row.where if row.is_used else "no cell uses it",
        "state": "unused" if not row.is_used else "" if row.effect else "undefined",
    }


class EffectsPane:
    def __init__(self, page: Page, form: Form) -> None:
        self.page, self.form, self.picked = page, form, ""
        self.draft: Draft | None = None  # that these are of:
        self.part: ClassifiedDesign | None = None
        self.has_shares = False
        self.rows: dict[str, EffectRow] = {}
        form.follow(self._read)
        heading("Effects")
        form.each(lambda: [self._lead()], lambda _, words: text(words, "muted small"))
        form.each(self._past_the_top, lambda _, words: text(words, "message clash small"))
        form.each(self._all_at_once, self._buttons)
        self.list = _EffectList().on("picked", lambda event: self._pick(event.args))
        form.follow(self._show_list)
        form.each(lambda: [self.picked] if self.picked else [], self._editor)
        form.when(
            lambda: self.part, lambda own: own.folded("Add a column or an effect", self._adding)
        )

    def _read(self) -> None:
        if self.draft is not self.page.draft:
            self.draft, self.part = self.page.draft, self.page.draft.readable.classified
            self.rows = effect_rows(self.part) if self.part else {}
            self.has_shares = defining.has_true_shares(self.draft)
        sought = folded(SOUGHT.get())[2:3]
        self.picked = next((x for x in self.rows if folded((x,)) == sought), self.picked)
        if self.picked not in self.rows:
            self.picked = next(iter(self._undefined() or self.rows), "")

    def _pick(self, name: str) -> None:
        self.picked = name
        self.form.refresh()

    def _undefined(self) -> list[str]:
        return [name for name, row in self.rows.items() if not row.effect]

    def _lead(self) -> str:
        if not self.part:
            return "These are listed once the sheets can be read. Mend those under Sheets."
        if not self.rows:
            return (
                "None yet. Add a column for a degree, and type in it what a hit does at each "
                "location, such as Drops weapon. A ; parts two effects in one cell."
            )
        unplayed = "" if self.part.effects else "None is played until they are defined. "
        return unplayed + (shares_words(self.part) if self.has_shares else _NO_SHARES)

    def _past_the_top(self) -> list[str]:
        """Defaults follow the top degree, so this is to be settled before they are taken."""
        if not self.part or not self._undefined():
            return []
        top, columns = self.part.rules.top, effect_columns(self.part.locations)
        most = max(column.degree for column in columns)
        words = f"The sheet goes up to {most}DI, and the rules to {top}DI."
        return [f"{words} First add to the thresholds, under Rules."] if most > top else []

    def _all_at_once(self) -> list[tuple[int, tuple[str, ...]]]:
        unused = tuple(name for name, row in self.rows.items() if not row.is_used)
        return [(len(self._undefined()), unused)]

    def _buttons(self, _: Form, found: tuple[int, tuple[str, ...]]) -> None:
        undefined, unused = found
        with box("line wraps"):
            if undefined:
                words = f"Define {count(undefined, 'text')} with the degree's defaults"
                button(words, partial(self.page.make, defining.with_defaults), main=True)
            if unused:
                words = f"Remove {count(len(unused), 'unused definition')}"
                button(words, partial(remove, self.page, *((*EFFECTS, x) for x in unused)))

    def _show_list(self) -> None:
        part = self.part
        rows = [_in_list(part, row, self.has_shares) for row in self.rows.values() if part]
        set_props(self.list, {"rows": rows, "picked": self.picked})
        self.list.set_visibility(bool(rows))

    def _editor(self, form: Form, name: str) -> None:
        make = self.page.make
        own = form.at(*EFFECTS, name, owner=name)

        def others() -> list[str]:
            return sorted(x for x, row in self.rows.items() if row.effect and x != name)

        def offers() -> list[tuple[bool, str]]:
            assert self.part
            return [(not self.rows[name].effect, nearest(self.part, self.rows[name]))]

        def offer(_: Form, found: tuple[bool, str]) -> None:
            with box("line wraps"):
                if meant := found[1]:
                    button(f"Change to {quote(meant)}", partial(self._respell, name, meant))
                if found[0]:
                    button("Use its degree's defaults", partial(make, defining.with_defaults, name))

        def show() -> None:
            assert self.part
            row = self.rows[name]
            said.text = left_to_right(f"{quote(name)} {_does(self.part, row)}.")
            where.text = left_to_right(row.where if row.is_used else "No cell uses it.")

        with box("card stack effect-form"):
            with box().props("aria-live=polite"):
                said, where = text("", "strong"), text("", "muted small used-at")
            own.follow(show)
            own.each(offers, offer)
            with box("stats"):
                own.menu("down", "", lambda: _YES_OR_NO, default="no (default)")
                own.text("penalty", default="0 skill")
                own.menu("lasts", "", lambda: DURATIONS, default="as its degree")
                own.text("loses", default="0")
                own.text("down_after", default="Never")
                own.menu("also", "", others, default="nothing", several=True)
            name_line(self.page, own, partial(setattr, self, "picked"))

    def _respell(self, name: str, meant: str) -> None:
        carry_out(self.page, naming.merged, (*EFFECTS, name), meant)
        self._pick(meant)

    def _adding(self, form: Form) -> None:
        def headers() -> list[tuple[str, ...]]:
            assert self.part
            locations, degrees = self.part.locations, range(self.part.rules.top + 1)
            taken = {(column.degree, column.table) for column in effect_columns(locations)}
            pairs = ((x, table) for table in ("", *locations.tables) for x in degrees)
            return [
                tuple(f"{x}DI {table}".strip() for x, table in pairs if (x, table) not in taken)
            ]

        def add_column(header: str) -> None:
            before = self.page.draft
            self.page.make(defining.column_added, header)
            if self.page.draft is not before:
                self.page.set(pane="Sheets", tab=None)

        def menu(_: Form, options: tuple[str, ...]) -> None:
            made = ui.select(list(options), label="New column of effects")
            made.props(f"{FIELD} options-dense").on_value_change(lambda x: add_column(x.value))

        def add_effect() -> None:
            name, typed.value = typed.value, ""
            self.page.make(defining.added, name)
            self._pick(name.strip())

        form.each(headers, menu)
        with box("line"):
            typed = ui.input("New effect", placeholder="Such as Maimed, to come with others")
            typed.props(FIELD).classes("grow").on("keydown.enter", add_effect)
            button("Add", add_effect)
