"""What a result's columns are called for a reader, and which of its axes tell its rows apart."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from sim.core.text import count, exact_percent
from sim.design.games import QUESTIONS
from sim.design.paths import switch_named
from sim.engine.estimates import Figure, short_of_certain
from sim.engine.grid import Axis
from sim.engine.questions import Question

# With the columns that comparisons, plots and the report work out from results.
FIGURES = {
    figure.name: figure
    for figure in (
        *(figure for question in QUESTIONS for figure in question.figures),
        Figure("p_standing", "still standing", "Chance of still standing"),
        Figure("p_2di_plus_old", "before", "Chance of a 2DI or worse, before"),
        Figure("p_2di_plus_new", "after", "Chance of a 2DI or worse, after"),
        Figure("p_exactly", "exactly", "Chance of this total"),
        Figure("p_at_least", "at least", "Chance of this total or more"),
        Figure("mean_gain", "more attacks", "Further attacks survived"),
        Figure("p_falls", "falls now", "Chance of falling on this attack"),
        Figure("mean_seconds_out", "seconds out", "Mean seconds until it wakes"),
    )
}
AXES = {
    axis.name: axis
    for axis in (
        *(axis for question in QUESTIONS for axis in question.axes),
        Axis("variant", "Variant", "variant {}"),
        Axis("rolled_stun", "STUN rolled"),
        Axis("stun_left", "STUN left"),
    )
}


def axis_of(name: str) -> Axis:
    """Any column that no question declares is taken for a path."""
    if name in AXES:
        return AXES[name]
    return Axis(name, name, name.replace("{", "{{").replace("}", "}}") + " = {}")


def question_of(frame: pd.DataFrame) -> Question | None:
    return next((each for each in QUESTIONS if each.plotted[0] in frame), None)


def axes_of(frame: pd.DataFrame) -> list[str]:
    """Those that have values."""
    names = [*change_axes(frame), *(name for name in frame.columns if name in AXES)]
    return [name for name in dict.fromkeys(names) if frame[name].notna().any()]


def change_axes(frame: pd.DataFrame) -> list[str]:
    """The variant and the values by path, which stand before a question's own axes."""
    found = []
    for name in map(str, frame.columns):
        if name == "variant" or "." in name or switch_named(name):
            found.append(name)
        elif name in AXES:
            break
    return found


def free_axes(frame: pd.DataFrame) -> list[str]:
    """Without those that follow from another."""
    axes = axes_of(frame)
    leading = (axis_of(name) for name in axes if frame[name].notna().all())
    following = {name for axis in leading for name in axis.replaces}
    return [name for name in axes if name not in following]


def varying_axes(frame: pd.DataFrame) -> list[str]:
    return [name for name in free_axes(frame) if frame[name].nunique(dropna=False) > 1]


def as_asked(frame: pd.DataFrame) -> pd.DataFrame:
    """Without the marks that only repeat what a change's column says: 5e+house beside 5e."""
    for name in axes_of(frame) if change_axes(frame) else ():
        if mark := axis_of(name).mark:
            bare = frame[name].str.removesuffix(mark)
            if bare.nunique() < frame[name].nunique():
                frame = frame.assign(**{name: bare})
    return frame


def axis_words(name: str, value: Any) -> str:
    """An axis's value. It is never rounded, since that could give two rows one label."""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return exact_percent(value) if axis_of(name).share else str(value)


def cell_words(cell: Mapping[Any, Any]) -> str:
    """A cell's axes in words: "pistol (lethal, DF 6), Toughness 5, Cool 0"."""
    axes = [axis_of(name) for name, value in cell.items() if not pd.isna(value)]
    words = {
        axis.name: axis.words.format(axis_words(axis.name, cell[axis.name]))
        for axis in axes
        if axis.said_by not in cell
    }
    for axis in axes:
        if axis.brackets and set(axis.replaces) <= set(words):
            words[axis.name] += f" ({', '.join(map(words.pop, axis.replaces))})"
    return ", ".join(words.values())


def words_for(rows: pd.DataFrame, axes: Iterable[str]) -> str:
    """These axes of the first row."""
    return cell_words({name: rows[name].iloc[0] for name in axes if pd.notna(rows[name].iloc[0])})


def fixed_words(frame: pd.DataFrame) -> str:
    """The axes that every row shares."""
    varying = varying_axes(frame)
    return words_for(frame, (name for name in free_axes(frame) if name not in varying))


def with_standing(frame: pd.DataFrame) -> pd.DataFrame:
    """A survival frame with the chance of still standing, which is what a designer asks for."""

    def standing(column: str) -> Any:
        down = frame[column].to_numpy(float)
        return short_of_certain(1 - down, False, down > 0)

    return frame.assign(
        p_standing=standing("p_down"),
        p_standing_low=standing("p_down_high"),
        p_standing_high=standing("p_down_low"),
    )


def method_words(frame: pd.DataFrame) -> str:
    if (frame["method"] == "exact").all():
        return "Exact"
    least, most = int(frame["trials"].min()), int(frame["trials"].max())
    trials = count(most, "trial") if least == most else f"{least:,} to {most:,} trials"
    return f"Sampled, {trials} a cell"
