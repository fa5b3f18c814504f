"""Figures as a reader sees them: never to more digits than their error allows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from sim.core.text import printable
from sim.engine.arrays import Array, Floats
from sim.engine.estimates import ENDS, is_chance
from sim.output.labels import FIGURES, axis_of, axis_words


def errors(frame: pd.DataFrame, figure: str) -> Floats:
    """The wider side of each row's 95% interval; 0 where it has none."""
    if f"{figure}_low" not in frame:
        return np.zeros(len(frame))
    value, low, high = (frame[figure + end].to_numpy(float) for end in ENDS)
    with np.errstate(invalid="ignore"):
        return np.asarray(np.nan_to_num(np.maximum(value - low, high - value), nan=0, posinf=0))


def rounded(frame: pd.DataFrame, figure: str) -> Array:
    """Each row's figure as text."""
    scale, most = (100, 1) if is_chance(figure) else (1, 2)
    value = frame[figure].to_numpy(float) * scale
    # However wide the interval, whole numbers keep their first two digits.
    size = np.nan_to_num(np.abs(value), posinf=1).clip(1)
    least = np.minimum(0, 1 - np.floor(np.log10(size)))
    with np.errstate(divide="ignore"):
        places = np.clip(-np.floor(np.log10(errors(frame, figure) * scale)), least, most)
    shown = np.round(value * 10**places) / 10**places + 0.0
    # A chance that is merely tiny must not read as "never", nor its reverse as "always".
    nearly = is_chance(figure) & (shown != value) & (value > 0) & np.isin(shown, (0, 100))
    texts = np.empty(len(frame), dtype=object)
    for digits in range(most + 1):
        for hedged in (False, True):
            rows = (places.clip(0) == digits) & (nearly == hedged)
            values, which = np.unique(shown[rows], return_inverse=True)
            worded = [_text(each, digits, hedged, is_chance(figure)) for each in values.tolist()]
            texts[rows] = np.array(worded, dtype=object)[which]
    return texts


def _text(value: float, digits: int, hedged: bool, chance: bool) -> str:
    if np.isnan(value):
        return "-"
    if np.isinf(value):
        return "never"
    if not chance:
        return f"{value:.2g}" if value >= 1e9 else f"{value:,.{digits}f}"
    if hedged:
        return f">{100 - 10**-digits:g}%" if value else f"<{10**-digits:g}%"
    return f"{value:.0f}%" if value in (0, 100) else f"{value:.{digits}f}%"


def _axis_texts(frame: pd.DataFrame, axis: str) -> Array:
    codes, values = pd.factorize(frame[axis])
    texts = [printable(axis_words(axis, value)) for value in values]
    return np.array([*texts, ""], dtype=object)[codes]


def readable(frame: pd.DataFrame, columns: Sequence[str]) -> dict[str, Array]:
    """These columns as text, under a reader's headings."""
    return {
        FIGURES[name].label if name in FIGURES else printable(axis_of(name).label): (
            rounded(frame, name) if name in FIGURES else _axis_texts(frame, name)
        )
        for name in columns
    }
