"""A scene's sides, as a plot names them."""

import re
from collections import defaultdict

import pandas as pd

from sim.engine.estimates import ENDS
from sim.engine.scenes import COUNTS
from sim.output.labels import pairing_names, question_of

_SIDE_OF = {axis.name: axis.said_by for axis in COUNTS}
_COUNT = re.compile(r"(?:^|(?<= \+ )|(?<= then ))\d+(?= )")


def is_scenes(frame: pd.DataFrame) -> bool:
    question = question_of(frame)
    return question is not None and question.name == "scene"


def effects_by_side(frame: pd.DataFrame) -> pd.DataFrame:
    """A scene's chances of effects as one figure, `p_effect`, with a row for each side."""
    if "p_effect_a" not in frame:
        return frame
    cells = frame.drop(columns=frame.filter(regex=r"^(p|mean)_[a-z_]+$").columns)
    if "scene" in frame and not any(count in frame for count in _SIDE_OF):
        cells = cells.assign(scene=pairing_names(frame))  # so that they lie along one axis
        if "first" in cells and cells.groupby("scene")["first"].nunique().max() == 1:
            cells = cells.drop(columns="first")  # it is the scene's own
    sides = (
        cells.assign(on_side=side.upper()).assign(
            **{f"p_effect{end}": frame.get(f"p_effect_{side}{end}") for end in ENDS}
        )
        for side in "ab"
    )
    return pd.concat(sides).sort_index(kind="stable").reset_index(drop=True)


def without_counts(frame: pd.DataFrame, but: str = "") -> pd.DataFrame:
    """A side's text already says how many it has."""
    said = [name for name, side in _SIDE_OF.items() if name in frame and side in frame]
    return frame.drop(columns=[name for name in said if name != but]) if said else frame


def with_useful_counts(frame: pd.DataFrame) -> pd.DataFrame:
    """Without a count that some scene doesn't vary, since that scene would be a lone point."""
    if "scene" not in frame:
        return frame
    scenes = frame.groupby("scene", observed=True)
    counts = (name for name in _SIDE_OF if name in frame)
    return frame.drop(columns=[name for name in counts if scenes[name].nunique().min() == 1])


def along(frame: pd.DataFrame, x: str) -> pd.DataFrame:
    """For a plot along x. If that counts a side, "1 Guard" to "8 Guard" all read "n Guard"."""
    frame, side = without_counts(frame, but=x), _SIDE_OF.get(x)
    if side is None or side not in frame or x not in frame:
        return frame
    if frame[[side, x]].drop_duplicates()[side].duplicated().any():  # they are named so already
        return frame
    scenes = frame["scene"] if "scene" in frame else [""] * len(frame)
    sizes: dict[str, dict[str, int]] = defaultdict(dict)
    for scene, text, size in zip(scenes, frame[side], frame[x], strict=True):
        sizes[scene][text] = size
    names = {scene: _line_names(each) for scene, each in sizes.items()}
    named = [names[scene][text] for scene, text in zip(scenes, frame[side], strict=True)]
    return frame.assign(**{side: named})


def _line_names(sizes: dict[str, int]) -> dict[str, str]:
    """Of each text's counts, n replaces the one that makes it agree with the most other texts."""
    masks = {text: _masks(text) for text in sizes}
    members = defaultdict(list)
    for text, each in masks.items():
        for mask in each:
            members[mask].append(sizes[text])
    # Texts of one size differ in a name that starts with a number, and not in a count.
    lines = {mask: len(each) for mask, each in members.items() if len(each) == len(set(each)) > 1}
    return {
        text: max(filter(lines.__contains__, each), key=lines.__getitem__, default=text)
        for text, each in masks.items()
    }


def _masks(text: str) -> list[str]:
    return [f"{text[: it.start()]}n{text[it.end() :]}" for it in _COUNT.finditer(text)]
