"""The dialog that explains a result."""

from collections.abc import Callable
from functools import partial
from itertools import count

from nicegui import ui

from sim.balance.goals import Verdict
from sim.bench.page.goal_form import edit_goal, goal_about
from sim.bench.page.state import Page
from sim.bench.page.widgets import box, button, dialog, set_class, text
from sim.bench.results import answers
from sim.bench.results.explaining import Explanation, axes_of, cell_at, explain
from sim.bench.results.judging import sentence, standing
from sim.bench.results.tables import Axes, Point
from sim.bench.work.draft import Draft
from sim.core.errors import InputError
from sim.design.model import Goal
from sim.engine.questions import Question
from sim.output.labels import FIGURES


def explain_point(page: Page, shown: Draft, question: Question, point: Point) -> None:
    assert shown.design
    axes = axes_of(question, shown.design, cell_at(question, shown.design, point.axes))
    goal = goal_about(question, point.figure) | (axes if question.sampled else point.axes)
    with dialog(f"{FIGURES[point.figure].title}: {point.text}") as opened:
        action = "Make this a goal", partial(edit_goal, page, start=goal)
        _working(page, opened, shown, question, [axes], point.figure, action)


def explain_goal(page: Page, goal: Goal, verdict: Verdict | str, rough: bool) -> None:
    shown = page.shown
    assert shown and shown.design
    cells = []
    with dialog(goal.name) as opened:
        text(sentence(goal))
        if isinstance(verdict, Verdict):
            text(
                f"{'By a first, rough sample it' if rough else 'It'} {standing(verdict)}", "strong"
            )
            cells = [grid.cell(verdict.row) for grid in goal.grids(shown.design)]
            if goal.over == "average" and goal.grid(shown.design).size > 1:
                text("This is the first of the cases that are averaged:", "muted")
        else:
            text(verdict, "message fault")
        every = [axes_of(goal.question, shown.design, cell) for cell in cells]
        action = "Edit this goal", partial(edit_goal, page, goal.name)
        _working(page, opened, shown, goal.question, every, goal.metric, action)


def _working(
    page: Page,
    opened: ui.dialog,
    shown: Draft,
    question: Question,
    cells: list[Axes],
    figure: str,
    action: tuple[str, Callable[[], object]],
) -> None:
    seeds, holder = count(), box("scroll stack").props("tabindex=0")
    worker = answers.worker_for(question)
    kind = {"system": question.system, "asks": question.name, "figure": figure}

    async def fill(seed: int) -> None:
        try:
            found = [
                await answers.answer(
                    shown, question.system, worker, explain, axes=x, seed=seed, **kind
                )
                for x in cells
            ]
        except InputError as error:
            with holder.clear():
                text(str(error), "message fault")
            return
        with holder.clear():
            for explanation, _ in found:
                _explanation(explanation, figure)
        again.set_visibility(any(explanation.rolled for explanation, _ in found))

    def act() -> None:
        opened.close()
        action[1]()

    def mark() -> None:
        is_old = page.is_out_of_date or (page.preview or page.draft).design != shown.design
        out_of_date.set_visibility(is_old)
        set_class(holder, "stale", is_old)

    with holder:
        text("Working it out…", "muted")
    out_of_date = text("This is out of date: the design has changed.", "message clash")
    out_of_date.props("role=alert").move(target_index=1)
    page.follow(mark, until=opened)
    with box("line end"):
        again = button("Roll again", lambda: page.start("explanation", fill(next(seeds))))
        button(action[0], act, main=True)
    again.set_visibility(False)
    opened.on("before-hide", partial(page.stop, "explanation"))
    page.start("explanation", fill(next(seeds)))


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
