"""How each goal stands, above the charts."""

from functools import partial

from sim.balance.goal_words import bound_words, interval_words, state_words, value_words
from sim.balance.goals import Verdict
from sim.bench.page.explanation import explain_goal
from sim.bench.page.goal_form import edit_goal
from sim.bench.page.state import Page
from sim.bench.page.widgets import box, button, heading, set_class, set_props, text
from sim.bench.results import answers
from sim.bench.results.judging import STAGES, Verdicts, is_quick, quick_verdicts, slow_verdicts
from sim.bench.work.draft import Draft
from sim.core.text import count
from sim.design.model import Goal

_STATES = {"fails": "✗", "can't be judged": "!", "too close to call": "?", "passes": "✓", "": "…"}


def _state(verdict: Verdict | str | None) -> str:
    if isinstance(verdict, Verdict):
        return state_words(verdict)
    return "can't be judged" if verdict else ""


def _value(verdict: Verdict | str | None) -> str:
    return value_words(verdict) if isinstance(verdict, Verdict) else ""


class _Row:
    def __init__(self, page: Page) -> None:
        self.goal: Goal | None = None
        self.verdict: Verdict | str | None = None
        with box("goal", "button") as self.element:
            self.texts = [text("", name) for name in ("sign", "name", "value", "was", "wanted")]
        self.element.on("click", lambda: explain_goal(page, self.goal, self.verdict), [])

    def show(
        self, goal: Goal, now: Verdict | str | None, old: Verdict | str | None, rough: bool
    ) -> None:
        self.goal, self.verdict, state = goal, now, _state(now)
        was = ""
        if now and old and (state, _value(now)) != (_state(old), _value(old)):
            was = f"was {_value(old)}" + (
                f" {_STATES[_state(old)]}" if state != _state(old) else ""
            )
        value = ("≈" if rough and now else "") + _value(now)
        shown = _STATES[state], goal.name, value, was, bound_words(goal)
        for label, words in zip(self.texts, shown, strict=True):
            label.text = words
        more = f"{interval_words(now)} at {now.cell}" if isinstance(now, Verdict) else now or ""
        title = f"{goal.name}: {state}. {value}{more}"
        set_props(self.element, {"data-state": state, "title": title})


class GoalResults:
    def __init__(self, page: Page) -> None:
        self.page, self.rows = page, list[_Row]()
        self.asked: tuple[object, ...] = ()
        self.last: Verdicts = {}
        with box("goals", "section") as self.section:
            with box("line"):
                self.title = heading("").classes("grow").props("aria-live=polite")
                button("New goal", partial(edit_goal, page))
            self.list = box("goal-list")
            self.notices = text("", "notices")
        page.follow(self._refresh)

    def _refresh(self) -> None:
        shown, before = self.page.shown, self.page.before
        self.section.set_visibility(bool(shown))
        if shown and self.asked != (asked := (id(shown.answers), before and id(before.answers))):
            self.asked, self.kept = asked, (shown, before)
            set_class(self.section, "working", True)
            self.page.start("goals", self._judge(shown, before))

    async def _judge(self, shown: Draft, before: Draft | None) -> None:
        assert shown.design
        goals = shown.design.goals
        now, notices = await answers.answer(shown, None, quick_verdicts)
        old = (await answers.answer(before, None, quick_verdicts))[0] if before else {}
        slow = [goal for goal in goals if not is_quick(goal)]
        self._show(goals, now, old, rough=True)
        for trials in STAGES if any(x.question.sampled for x in slow) else STAGES[: bool(slow)]:
            found, said = await answers.answer(shown, answers.GOALS, slow_verdicts, trials=trials)
            now, notices = now | found, [*notices, *said]
            if before:
                old = (
                    old
                    | (await answers.answer(before, answers.GOALS, slow_verdicts, trials=trials))[0]
                )
            self._show(goals, now, old, rough=trials != STAGES[-1])
        self.notices.text = " ".join(dict.fromkeys(notices))

    def _show(self, goals: tuple[Goal, ...], now: Verdicts, old: Verdicts, rough: bool) -> None:
        """Those that need a look come first. One that isn't judged yet keeps its last figure."""
        known = self.last = {goal.name: self.last.get(goal.name, "") for goal in goals} | now

        def rank(goal: Goal) -> tuple[bool, bool]:
            state = _state(known[goal.name])
            return state in ("passes", ""), state == _state(old.get(goal.name, known[goal.name]))

        while len(self.rows) > len(goals):
            self.rows.pop().element.delete()
        with self.list:
            self.rows += [_Row(self.page) for _ in goals[len(self.rows) :]]
        for row, goal in zip(self.rows, sorted(goals, key=rank), strict=True):
            was = old.get(goal.name) if goal.name in now else None
            row.show(goal, known[goal.name], was, rough and goal.question.sampled)
            set_class(row.element, "working", goal.name not in now)
        met = sum(isinstance(each, Verdict) and each.passed for each in now.values())
        title = f"{met} of {count(len(goals), 'goal')} met" if goals else "No goals yet"
        waiting = len(now) < len(goals) or (rough and any(x.question.sampled for x in goals))
        self.title.text = title + (", so far" if waiting else "")
        set_class(self.section, "working", False)
