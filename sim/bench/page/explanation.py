"""The dialog that explains a result."""

from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial

from sim.bench.page.goal_form import edit_goal, goal_about, refuse_if_out_of_date
from sim.bench.page.result import Result
from sim.bench.page.state import Page
from sim.bench.page.widgets import box, button, dialog, text
from sim.bench.results import answers
from sim.bench.results.explaining import Explanation, axes_of, cell_at, explain
from sim.bench.results.judging import sentence, standing
from sim.bench.results.tables import Axes, Point
from sim.bench.work.draft import Draft
from sim.core.errors import InputError
from sim.design.model import Design, Goal
from sim.engine.questions import Question
from sim.output.labels import FIGURES, cell_words

RANGE = "Try a range"
# Gives the goal whose figure is explained, what to say first, and the cells.
Finder = Callable[[Draft, Design], Awaitable[tuple[Goal, list[str], list[Axes]]]]


def explain_point(page: Page, design: Design, question: Question, point: Point) -> None:
    def cell_in(design: Design) -> Axes:
        return axes_of(question, design, cell_at(question, design, point.axes))

    figure = question.figure(point.figure)
    axes = cell_in(design) if question.sampled else point.axes
    idle = {axis.name for axis in question.axes if axis.only_counts} - {figure.needs}
    axes = {name: value for name, value in axes.items() if name not in idle}
    name = f"{figure.title}: {cell_words(axes)}"
    goal = Goal(name, question.system, figure.name, tuple(axes.items()), asks=question.name)

    async def find(_: Draft, design: Design) -> tuple[Goal, list[str], list[Axes]]:
        return goal, [], [cell_in(design)]

    make = partial(edit_goal, page, start=goal_about(question, figure.name) | axes)
    _explain(page, figure.title, find, goal, "Make this a goal", make)


def explain_goal(page: Page, name: str) -> None:
    async def find(shown: Draft, design: Design) -> tuple[Goal, list[str], list[Axes]]:
        if not (goal := next((x for x in design.goals if x.name == name), None)):
            raise InputError("the design no longer has this goal")
        verdict = await answers.verdict_of(shown, goal)
        said, grids = [sentence(goal), f"It {standing(verdict)}"], goal.grids(design)
        if goal.over == "average" and grids[0].size > 1:
            said.append("This is the first of the cases that are averaged:")
        return goal, said, [axes_of(goal.question, design, x.cell(verdict.row)) for x in grids]

    _explain(page, name, find, name, "Edit this goal", partial(edit_goal, page, name))


def _explain(
    page: Page, title: str, find: Finder, to_try: Goal | str, label: str, act: Callable[[], None]
) -> None:
    seed = 0

    async def draw(seed: int, shown: Draft) -> AsyncIterator[list[str]]:
        assert shown.design
        goal, said, cells = await find(shown, shown.design)
        ask = partial(
            answers.answer, shown, goal.system, answers.worker_for(goal.question), explain
        )
        kind = {"system": goal.system, "asks": goal.asks, "figure": goal.metric}
        found = [(await ask(axes=axes, seed=seed, **kind))[0] for axes in cells]
        with holder.clear():
            for words in said:
                text(words)
            for explanation in found:
                _explanation(explanation, goal.metric)
        again.set_visibility(any(explanation.rolled for explanation in found))
        yield []
        refuse_if_out_of_date(page)

    def roll() -> None:
        nonlocal seed
        seed += 1
        result.refresh()

    with dialog(title) as opened:
        holder = box("scroll stack").props("tabindex=0")
        result = Result(page, holder, lambda: seed, draw, opened)
        with box("line end"):
            again = button("Roll again", roll)
            button(RANGE, partial(page.set, view=RANGE, to_try=to_try)).on_click(opened.close)
            button(label, act, main=True).on_click(opened.close)
    again.set_visibility(False)


def _explanation(found: Explanation, figure: str) -> None:
    text(f"{found.cell}. {found.method}.", "strong")
    with box("figures"):
        for name, value in found.figures.items():
            made = text(f"{FIGURES[name].label}: {value}", "counts" if name == figure else "")
            made.props["title"] = FIGURES[name].title
    counted = any(line.counts for line in found.lines)
    text(found.heading + (". The marked rows make up the figure." if counted else "."), "muted")
    with box("working-lines"):
        for line in found.lines:
            text(line.lead, "counts" if line.counts else "")
            text(line.text, "counts" if line.counts else "")
