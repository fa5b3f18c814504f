"""Goals: their list among the forms, and the dialog in which one is made from menus."""

from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any

from nicegui import ui

from sim.balance.goal_words import amount
from sim.bench.page.fields import Form, as_list, as_words
from sim.bench.page.result import Result
from sim.bench.page.state import Page
from sim.bench.page.widgets import box, button, dialog, heading, icon_button, refusals_told, text
from sim.bench.results import answers
from sim.bench.results.judging import sentence, standing, usual_name
from sim.bench.work.changes import Change
from sim.bench.work.draft import Draft
from sim.bench.work.editing import renamed, together, value_set
from sim.bench.work.typing_values import as_text
from sim.bench.work.wording import way_to
from sim.core.errors import Fault, Faults, InputError
from sim.core.listener import quietly
from sim.core.text import fold, quote
from sim.design.document import Keys, Values, by_name, value_at, with_value
from sim.design.games import GAMES, QUESTIONS
from sim.design.goals import read_goals
from sim.design.model import Design, Goal, game_part, parts_of
from sim.engine.grid import Axis
from sim.engine.questions import Question

_ABOUT = {"sweep": "one hit", "survive": "survival", "fight": "a duel", "scene": "a whole fight"}
_ANYWHERE = "all"  # as the whole of `versus`
_OWN_KEYS = ("name", "min", "max", "over")


def goals(page: Page, form: Form) -> None:
    def entry(own: Form, name: str) -> None:
        def words() -> str:
            known = page.design.goals if page.design else ()
            return next((sentence(goal) for goal in known if goal.name == name), "")

        with box("line entry"):
            with box("grow"):
                text(name, "strong")
                said = text("", "muted")
            icon_button("edit", f"Edit {name}", partial(edit_goal, page, name))
            icon_button("delete", f"Remove {name}", lambda: own.set((name,), None, quote(name)))
        own.follow(lambda: said.set_text(words()))

    with box("line"):
        heading("Goals").classes("grow")
        button("New goal", partial(edit_goal, page), main=True)
    text("A goal says what you meant. One can also start from any figure in a chart.", "muted")
    form.at("goals").each(lambda: by_name(form.value("goals")), entry).classes("entries")


def goal_about(question: Question, metric: str) -> Values:
    """With no key that has its default."""
    kinds = {"system": question.system, "question": question.name}
    given = {key: x for key, x in kinds.items() if x not in ("classified", "sweep")}
    return given | {"metric": metric}


def refuse_if_out_of_date(page: Page) -> None:
    if page.is_out_of_date:
        raise InputError("the results are out of date, for the reason that the page gives")


def _question(goal: Values) -> Question:
    asks = fold(as_text(value_at(goal, ("question",)))) or "sweep"
    system = fold(as_text(value_at(goal, ("system",))))
    fitting = (x for x in QUESTIONS if x.name == asks and system in ("", x.system))
    return next(fitting, QUESTIONS[0])


def _needed(goal: Values) -> str:
    """The axis that its figure counts, such as the effect."""
    metric = fold(as_text(value_at(goal, ("metric",))))
    return next((x.needs for x in _question(goal).figures if x.name == metric), "")


def _first_goal(design: Design, question: Question) -> Values:
    part = game_part(design, question.system)
    figures = [figure.name for figure in question.figures_of(part)]
    return goal_about(question, next((x for x in question.plotted if x in figures), figures[0]))


def _choices(design: Design, question: Question, axis: Axis) -> list[str]:
    """The names that it can take. It has none if it takes numbers, or sides."""
    part = game_part(design, question.system)
    if axis.name == "attack" or (question.name == "scene" and axis.name in "ab"):
        return []
    if axis.name == "location":
        return list(part.locations.location_names.known)
    with suppress(InputError):
        return [getattr(each, "name", each) for each in axis.values(part, "all")]
    return []


def _axis_field(design: Design, question: Question, form: Form, axis: Axis, several: bool) -> None:
    part = game_part(design, question.system)
    default = axis.goal_default if axis.goal_default is not None else axis.default
    default = default(part) if callable(default) else default
    unset = ""
    if several and default is not None:
        unset = as_text(default) if isinstance(default, tuple) else str(default)
    if choices := {name: name for name in _choices(design, question, axis)}:
        if axis.name == "location" and not several:
            choices = {_ANYWHERE: "anywhere"} | choices
        form.menu(axis.name, axis.label, lambda: choices, default=unset or " ", several=several)
    else:
        read = as_words if axis.name in ("a", "b", "attack") else as_list
        form.text(axis.name, axis.label, default=unset, read=read).props["title"] = axis.help


def _inside_the_goal(fault: Fault) -> str:
    field = ", ".join(way_to(tuple(map(str, fault.keys)))[2:])
    return f"{field}: {fault.detail}" if field else f"it {fault.detail}"


class _GoalDialog:
    def __init__(self, page: Page, design: Design, name: str, goal: Values) -> None:
        self.page, self.design, self.name, self.goal = page, design, name, goal
        if isinstance(versus := value_at(goal, ("versus",)), str):
            self.goal = with_value(goal, ("versus",), {"location": versus})
        self.as_given, self.at_first, self.opened_on = goal, self.goal, page.draft
        self.form = Form(lambda: self.goal, self._put, tuple)
        with dialog("Edit a goal" if name else "New goal") as self.dialog:
            self.dialog.props("no-backdrop-dismiss")
            with box("scroll stack"):
                self._kind_menu()
                self.form.each(
                    lambda: [_question(self.goal).example], lambda own, _: self._fields(own)
                )
                self.form.text(
                    "name", "Name", default="What you would tell a playtester", read=as_words
                )
            with box("sentence").props("aria-live=polite"):
                self.sentence, self.now = text("", "strong"), box("muted")
                result = Result(page, self.now, self._said, self._judge, self.dialog)
                self.form.follow(result.refresh)
            with box("line end"):
                button("Cancel", self.dialog.close)
                button("Keep this goal", self._keep, main=True)

    def _kind_menu(self) -> None:
        has = [name for name, part in parts_of(self.design).items() if part]
        offered = [x for x in QUESTIONS if x.system in has or x is _question(self.goal)]
        labels = {n: f"{GAMES[x.system].title}: {_ABOUT[x.name]}" for n, x in enumerate(offered)}

        def picked(number: int) -> None:
            kept = {key: value_at(self.goal, (key,)) for key in _OWN_KEYS}
            self.goal = {k: x for k, x in kept.items() if x is not None}
            self.goal |= _first_goal(self.design, offered[number])
            self.form.refresh()

        menu = ui.select(labels, label="About", value=offered.index(_question(self.goal)))
        menu.props("dense outlined options-dense")
        menu.on_value_change(lambda event: picked(event.value))

    def _fields(self, form: Form) -> None:
        question = _question(self.goal)
        part = game_part(self.design, question.system)
        axes = [x for x in question.axes if x.read and (x.applies(part) or form.value(x.name))]
        countable = [x.name for x in axes if x.only_counts and _choices(self.design, question, x)]

        def axis_fields(own: Form, several: bool = True) -> None:
            def usable() -> list[str]:
                given = [axis for axis in axes if own.value(axis.name) is not None]
                following = {name for axis in given for name in axis.replaces}
                following |= {x.name for x in axes if x.only_counts} - {_needed(self.goal)}
                return [x.name for x in axes if x in given or x.name not in following]

            def axis_field(its: Form, name: str) -> None:
                axis = next(axis for axis in axes if axis.name == name)
                _axis_field(self.design, question, its, axis, several)

            own.each(usable, axis_field).classes("stats")

        titles = {figure.name: figure.title for figure in question.figures_of(part, countable)}
        form.menu("metric", "Figure", lambda: titles)
        axis_fields(form)
        with box("stats"):
            form.text("min", "At least", default="Such as 5%")
            form.text("max", "At most")
            form.menu(
                "over", "Must hold", lambda: {"average": "on average"}, default="in each case"
            )
        versus = form.at("versus")
        versus.folded(
            lambda: f"Subtract the same figure with: {as_text(versus.value()) or 'nothing'}",
            partial(axis_fields, several=False),
        )

    def _put(self, keys: Keys, value: Any, name: str) -> None:
        self.goal = with_value(self.goal, keys, value)
        for name in {x.name for x in _question(self.goal).axes if x.only_counts}:
            for place in ((name,), ("versus", name)) if name != _needed(self.goal) else ():
                self.goal = with_value(self.goal, place, None)
        if value_at(self.goal, ("versus",)) == {}:
            self.goal = with_value(self.goal, ("versus",), None)
        self.form.refresh()

    def _as_written(self) -> Values:
        """The form holds `versus` as a table, which a file may give as just a location."""
        versus = value_at(self.goal, ("versus",))
        if versus == value_at(self.at_first, ("versus",)):
            versus = value_at(self.as_given, ("versus",))
        elif versus == {"location": _ANYWHERE}:
            versus = _ANYWHERE
        return with_value(self.goal, ("versus",), versus)

    def _read(self, values: Values) -> Goal:
        faults, values = Faults(), with_value(values, ("name",), "this")
        found = quietly(read_goals, [values], self.design, faults)
        if faults.found:
            raise InputError(*map(_inside_the_goal, faults.found))
        return found[0]

    def _said(self) -> tuple[Goal, bool] | None:
        """The goal and whether it has a bound, once its sentence is shown."""
        bounded = any(value_at(self.goal, (bound,)) is not None for bound in ("min", "max"))
        try:
            goal = self._read(self._as_written() | ({} if bounded else {"min": 0}))
        except InputError as error:
            self.sentence.text = f"Not a goal yet: {'; '.join(map(str, error.faults))}."
            return None
        unbounded = "Give it a bound: at least, at most or both."
        self.sentence.text = sentence(goal) if bounded else unbounded
        return goal, bounded

    async def _judge(self, said: tuple[Goal, bool], shown: Draft) -> AsyncIterator[list[str]]:
        refuse_if_out_of_date(self.page)
        goal, bounded = said
        verdict = await answers.verdict_of(self.page.workspace.good or shown, goal)  # no preview
        lowest = "it is" if goal.over == "average" else "its lowest is"
        lowest += f" {amount(goal, verdict.value)}: {verdict.cell}."
        with self.now.clear():
            text(f"Now it {standing(verdict)}" if bounded else f"Now {lowest}")
        yield []

    def _keep(self) -> None:
        if not self.dialog.value:  # the second of a double click
            return
        with refusals_told():
            written = self._as_written()
            goal, taken = self._read(written), by_name(self.page.draft.in_draft(("goals",)))
            others = {fold(name) for name in taken} - {fold(self.name)}
            title = usual_name(self.design, goal)
            numbered = (f"{title} ({n})" if n > 1 else title for n in count(1))
            unused = next(name for name in numbered if fold(name) not in others)
            name = as_text(value_at(self.goal, ("name",))) or unused
            if fold(name) in others:
                raise InputError(f"another goal is called {quote(name)}; pick another name")
            written = written if self.name else {"name": name} | written
            values = with_value(written, ("name",), name)
            self.dialog.close()
            self.page.workspace.make(self._change(name, values))

    def _change(self, name: str, values: Values) -> Change:
        """To the goal as it was when this opened, so that what changed since then is kept."""
        keys, old_name = ("goals", self.name or name), self.name or name
        values = with_value(values, ("name",), old_name)
        change = value_set(self.opened_on, keys, values, f"the goal {quote(name)}")
        if name != old_name:
            renaming = partial(renamed, keys=keys, name=name)
            return together(self.opened_on, change.words, lambda _: change, renaming)
        return change


def edit_goal(page: Page, name: str = "", start: Values | None = None) -> None:
    """With no name, a new one."""
    with refusals_told():
        draft = page.draft
        design = draft.readable.design
        if name:
            start = by_name(draft.in_draft(("goals", name)))
        system = "classified" if design.classified else "hero"
        _GoalDialog(
            page, design, name, start or _first_goal(design, GAMES[system].questions["sweep"])
        )
