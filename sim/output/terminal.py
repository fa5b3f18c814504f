"""A result as a plain table that fits in 100 columns."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import pandas as pd
from rich.cells import cell_len

from sim.core.text import printable
from sim.engine.arrays import Array
from sim.engine.estimates import is_chance
from sim.output.labels import FIGURES, axes_of, axis_of, method_words, with_standing, words_for
from sim.output.rounding import errors, readable

WIDTH = 100
_GAP = "  "


def wrapped(text: str, first: str = "") -> list[str]:
    """A sentence as lines. The later ones are indented as far as `first` and its own spaces go."""
    indent = " " * (len(first) + len(text) - len(text.lstrip(" ")))
    lines = textwrap.wrap(
        printable(text),
        WIDTH,
        initial_indent=first,
        subsequent_indent=indent,
        break_on_hyphens=False,
    )
    return lines or [""]


def wrapped_lines(lines: Iterable[str]) -> list[str]:
    return [part for line in lines for part in wrapped(line)]


def grid_lines(frame: pd.DataFrame) -> Iterator[str]:
    """Axes that every row shares go in a heading, and figures that don't fit in a second table."""
    frame = with_standing(frame) if "p_down" in frame else frame
    figures = [name for name in frame.columns if name in FIGURES]
    if "p_standing" in figures:
        figures.insert(1, figures.pop())  # beside the chance of being down
    if counted := [name for name in figures if FIGURES[name].needs]:
        # The other figures would be the same in each effect's row.
        several = frame[FIGURES[counted[0]].needs].nunique() > 1
        figures = counted if several else list(dict.fromkeys(counted + figures))
    if frame["trials"].nunique() > 1:
        figures.append("trials")
    yield from _tables(frame, figures)
    yield from wrapped(_footer(frame))


def row_lines(frame: pd.DataFrame) -> Iterator[str]:
    """A frame with a row for each trial."""
    columns = list(frame.columns)
    yield from _tables(frame, columns[columns.index("trial") :])


def table_lines(columns: Mapping[str, Iterable[str]], naming: int = 1) -> Iterator[str]:
    """Texts under their headings, the first few of which name the row. Empty columns go."""
    texts = {printable(it): np.array([*map(printable, columns[it])], object) for it in columns}
    filled = {heading: column for heading, column in texts.items() if any(column)}
    padded = _padded(filled, set([*filled][:naming]))
    return _side_by_side(padded[:naming], padded[naming:])


def _tables(frame: pd.DataFrame, figures: list[str]) -> Iterator[str]:
    axes = axes_of(frame)
    varying = [name for name in axes if name in ("a", "b") or frame[name].nunique(dropna=False) > 1]
    if fixed := words_for(frame, (name for name in axes if name not in varying)):
        yield from wrapped(fixed)
        yield ""
    texts = [name for name in varying if not pd.api.types.is_numeric_dtype(frame[name])]
    repeats = [name for name in varying if name in texts or name.startswith("count_")]
    shown = [name for name in varying if name not in repeats or axis_of(name).said_by not in axes]
    lead = _padded(readable(frame, shown), {axis_of(name).label for name in texts})
    yield from _side_by_side(lead, _padded(readable(frame, figures), set()))


def _side_by_side(lead: list[Array], figures: list[Array]) -> Iterator[str]:
    for columns in _fitting(figures, lead):
        for line in zip(*lead, *columns, strict=True):
            if text := _GAP.join(line).rstrip():
                yield text
        yield ""


def _padded(columns: Mapping[str, Array], to_the_left: set[str]) -> list[Array]:
    """Each column with a two-line heading and a rule, all of one width."""
    padded = []
    for heading, texts in columns.items():
        words = heading.split()
        top, bottom = " ".join(words[: len(words) // 2]), " ".join(words[len(words) // 2 :])
        codes, values = pd.factorize(np.append(np.array([top, bottom, ""], dtype=object), texts))
        width = max(map(cell_len, values))
        fills = ((text, " " * (width - cell_len(text))) for text in values)
        lines = [text + fill if heading in to_the_left else fill + text for text, fill in fills]
        column = np.array(lines, dtype=object)[codes]
        column[2] = "-" * width
        padded.append(column)
    return padded


def _fitting(figures: list[Array], lead: list[Array]) -> Iterator[list[Array]]:
    """The figures in as few tables as will fit, shared out evenly."""

    def fits(columns: list[Array]) -> bool:
        return len(_GAP.join(column[2] for column in lead + columns)) <= WIDTH

    for tables in range(1, len(figures) + 1):
        each = -(-len(figures) // tables)
        split = [figures[start : start + each] for start in range(0, len(figures), each)]
        if all(map(fits, split)):
            return iter(split)
    return iter([figures])


def _footer(frame: pd.DataFrame) -> str:
    if (frame["method"] == "exact").all():
        return "Exact."
    widest = max(errors(frame, name).max() for name in FIGURES if name in frame and is_chance(name))
    return (
        f"{method_words(frame)}. Each chance is within ±{widest * 100:.2g} points (95%); "
        "--format csv gives every interval."
    )
