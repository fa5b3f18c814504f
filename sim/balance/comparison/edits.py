"""What was edited between two designs, in the designer's words."""

from collections.abc import Iterator
from functools import partial

from sim.balance.comparison.classified_edits import FORMULAS, classified_edits, formula_words
from sim.balance.comparison.edit_rows import EditRow, Value, Values, record_edits, unordered
from sim.balance.comparison.hero_edits import hero_cast_edits, hero_rule_edits, hero_value
from sim.balance.goal_words import precisely
from sim.core.text import fold, runs
from sim.design.games import GAMES
from sim.design.model import Design, Free, Goal, Variant, game_part, hero_part
from sim.design.paths import switch_named
from sim.engine.grid import for_result


def edits(old: Design, new: Design) -> Iterator[EditRow]:
    for name, game in GAMES.items():
        was, now = (game.title if getattr(design, name) else None for design in (old, new))
        if was != now:
            words = f"{game.title} {'added' if now else 'removed'}"
            yield EditRow("system", name, None, was, now, words)
    if old.classified and new.classified:
        yield from classified_edits(old.classified, new.classified)
    if old.hero and new.hero:
        yield from hero_cast_edits(old.hero, new.hero)
    if bool(old.hero) == bool(new.hero):
        yield from hero_rule_edits(hero_part(old), hero_part(new))
    yield from record_edits(
        "goal", old.goals, new.goals, partial(_terms, old), partial(_terms, new)
    )
    yield from record_edits(
        "variant", old.variants, new.variants, partial(_values, old), partial(_values, new)
    )
    yield from record_edits("free value", old.free, new.free, _range, _range)


def _range(free: Free) -> Values:
    return {"range": runs(free.values)}


def _values(design: Design, variant: Variant) -> Values:
    def spelled(path: str, value: object) -> Value:
        switch = switch_named(path)
        if design.classified and switch in FORMULAS:
            return formula_words(design.classified.with_switch(switch, value), switch)
        shown: Value = for_result(hero_value(path, value))
        return shown

    return {fold(path): spelled(path, value) for path, value in variant.values}


def _terms(design: Design, goal: Goal) -> Values:
    axes = {axis.name: axis for axis in goal.question.axes}

    def spelled(name: str, asked: object) -> str:
        """One spelling for the ways to write an axis."""
        if name not in goal.lost_axes(design):
            values = axes[name].values(game_part(design, goal.system), asked)
            if all(isinstance(value, int) for value in values):
                return runs(values)
        items = asked if isinstance(asked, tuple | list) else [asked]
        return ", ".join(unordered(part.strip() for item in items for part in str(item).split(",")))

    def bound(value: float | None) -> Value:
        return None if value is None else precisely(goal, value)

    return {
        "system": None if goal.system == "classified" else goal.system,
        "question": None if goal.asks == "sweep" else goal.asks,
        **{name: spelled(name, asked) for name, asked in goal.axes},
        "versus": ", ".join(
            spelled(name, asked) if name == "location" else f"{name} {spelled(name, asked)}"
            for name, asked in sorted(goal.versus)
        )
        or None,
        "metric": goal.metric,
        "over": None if goal.over == "each" else goal.over,
        "min": bound(goal.min),
        "max": bound(goal.max),
    }
