"""How each goal stands, above the charts."""

from functools import partial
from typing import Any

from nicegui import ui

from sim.balance.goal_words import bound_words, interval_words, state_words, value_words
from sim.balance.goals import Verdict
from sim.bench.page.explanation import explain_goal
from sim.bench.page.goal_form import edit_goal
from sim.bench.page.messages import notice_words
from sim.bench.page.state import Page
from sim.bench.page.widgets import box, button, dimmed_if_slow, heading, set_props, text
from sim.bench.results import answers
from sim.bench.results.judging import Verdicts, stages
from sim.bench.work.draft import Draft
from sim.core.text import count, left_to_right
from sim.design.model import Goal

GoalRow = dict[str, Any]
_SIGNS = {"fails": "✗", "can't be judged": "!", "too close to call": "?", "passes": "✓", "": "…"}


def _state(verdict: Verdict | str | None) -> str:
    if isinstance(verdict, Verdict):
        return state_words(verdict)
    return "can't be judged" if verdict else ""


def _value(verdict: Verdict | str | None) -> str:
    return value_words(verdict) if isinstance(verdict, Verdict) else ""


def _row(goal: Goal, now: Verdict | str | None, old: Verdict | str | None, rough: bool) -> GoalRow:
    state, was = _state(now), ""
    if now and old and (state, _value(now)) != (_state(old), _value(old)):
        was = f"was {_value(old)}" + (f" {_SIGNS[_state(old)]}" if state != _state(old) else "")
    value = ("≈" if rough and now else "") + _value(now)
    more = f"{interval_words(now)} at {now.cell}" if isinstance(now, Verdict) else now or ""
    shown = {"sign": _SIGNS[state], "name": goal.name, "value": value, "was": was}
    title = left_to_right(f"{goal.name}: {state}. {value}{more}")
    return shown | {
        "key": goal.name,
        "wanted": f"wanted {bound_words(goal)}",
        "state": state,
        "title": title,
    }


class _GoalList(ui.element, component="goal_list.js"):
    pass


class GoalResults:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.asked: tuple[Draft | None, ...] = ()
        self.goals: dict[str, Goal] = {}
        self.verdicts: Verdicts = {}
        self.judged: dict[str, bool] = {}  # for the design that is shown: whether only roughly
        self.to_explain: str | None = None  # once it is judged
        with box("goals", "section") as self.section:
            with box("line"):
                self.title = heading("").classes("grow").props("aria-live=polite")
                button("New goal", partial(edit_goal, page))
            self.list = _GoalList().on("picked", lambda event: self._explain(event.args))
            self.notices = text("", "notices")
        page.follow(self._refresh)

    def _explain(self, name: str) -> None:
        self.to_explain = None if name in self.judged else name
        if name in self.judged:
            explain_goal(self.page, self.goals[name], self.verdicts[name], self.judged[name])

    def _refresh(self) -> None:
        shown, before = self.page.shown, self.page.before
        self.section.set_visibility(bool(shown))
        if shown and self.asked != (shown, before):
            self.asked, self.judged, self.to_explain = (shown, before), {}, None
            self.page.start("goals", self._judge(shown, before))

    async def _judge(self, shown: Draft, before: Draft | None) -> None:
        assert shown.design
        goals, now, old, notices = shown.design.goals, Verdicts(), Verdicts(), list[str]()
        earlier = (
            {goal.name: goal for goal in before.design.goals} if before and before.design else {}
        )

        async def judge(some: list[Goal], trials: tuple[int, ...]) -> None:
            now.update(await answers.judged(shown, some, trials, notices))
            if before:
                as_it_was = [earlier[goal.name] for goal in some if goal.name in earlier]
                old.update(await answers.judged(before, as_it_was, trials, []))

        first, *later = stages(goals)
        with dimmed_if_slow(self.section):
            await judge(*first)
        self._show(goals, now, old, rough=True)
        for stage in later:
            await judge(*stage)
            self._show(goals, now, old, rough=stage is not later[-1])
        self.notices.text = notice_words(self.page, notices)

    def _show(self, goals: tuple[Goal, ...], now: Verdicts, old: Verdicts, rough: bool) -> None:
        """Those that need a look come first. One that isn't judged yet keeps its last figure."""
        self.goals, self.verdicts = {goal.name: goal for goal in goals}, self.verdicts | now
        rows = []
        for goal in goals:
            was = old.get(goal.name) if goal.name in now else None
            row = _row(goal, self.verdicts.get(goal.name), was, rough and goal.question.sampled)
            rows.append(row | {"waiting": goal.name not in now})
        rows.sort(key=lambda row: (row["state"] in ("passes", ""), not row["was"]))
        set_props(self.list, {"rows": rows})
        met = sum(isinstance(each, Verdict) and each.passed for each in now.values())
        title = f"{met} of {count(len(goals), 'goal')} met" if goals else "No goals yet"
        waiting = len(now) < len(goals) or (rough and any(x.question.sampled for x in goals))
        self.title.text = title + (", so far" if waiting else "")
        self.judged = {x.name: rough and x.question.sampled for x in goals if x.name in now}
        if self.to_explain:
            self._explain(self.to_explain)
