"""A scene's answer: its figures, a row for each trial, or the events of one."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from sim.core import limits
from sim.core.errors import InputError
from sim.core.listener import each_notice_once, progress, step
from sim.core.text import listing, quote
from sim.core.values import is_on
from sim.design.asking import CallKeywords, answer, changed_parts, one_part, sampling_of
from sim.engine.grid import Cell, check_product, for_result
from sim.engine.questions import Question, parts_and_grids
from sim.engine.scenes import WINNERS, Play, every_trial


def answer_scene(
    question: Question,
    given: CallKeywords,
    play_in: Callable[[Any, Cell], Play],
    tell: Callable[[Any, Cell, int], list[dict[str, Any]]],
    columns: list[str],
) -> pd.DataFrame:
    """`tell` takes a part, a cell and a seed. `columns` are those of a trial, after `winner`."""
    trace, each = is_on("trace", given["trace"]), is_on("each", given["each"])
    if trace and each:
        raise InputError("trace: tells one scene, and each gives every trial; leave one out")
    if each:
        return _each_trial(question, given, play_in, columns)
    if not trace:
        return answer(question, given)
    part = one_part(question, given)
    grid = question.grid(part, given)
    if several := [name for name, size in grid.sizes.items() if size > 1]:
        if "scene" in several and len(set(grid["scene"])) == 1:
            raise InputError(
                "trace: tells one scene, and this one lists several sides; give one pair of them, "
                f"such as --a {quote(grid['a'][0])} --b {quote(grid['b'][0])}"
            )
        raise InputError(f"trace: tells one scene, so give one {listing(several, 'and one')}")
    if given["across"]:
        raise InputError("trace: tells one scene, so give a value with set, and no across")
    return pd.DataFrame(tell(part, grid.cell(0), sampling_of(given).seed))


@each_notice_once()
def _each_trial(
    question: Question,
    given: CallKeywords,
    play_in: Callable[[Any, Cell], Play],
    columns: list[str],
) -> pd.DataFrame:
    (changes, part_with), sampling = changed_parts(question, given), sampling_of(given, rows=True)
    parts, grids = parts_and_grids(question, changes, part_with, given)
    sizes = {"trials": sampling.trials} | changes.sizes | grids[0].sizes | changes.sizes
    check_product(sizes, limits.ROLL_ROWS, "rows")
    cells, trials = [], []
    with progress("Playing", sum(grid.size for grid in grids)):
        for row, (part, grid) in enumerate(zip(parts, grids, strict=True)):
            change = changes.cell(row)
            for cell in map(grid.cell, range(grid.size)):
                cells.append({name: for_result(value) for name, value in (change | cell).items()})
                with step():
                    trials.append(every_trial(play_in(part, cell), sampling))
    axes = pd.DataFrame(cells)
    texts = [name for name in axes if not pd.api.types.is_numeric_dtype(axes[name])]
    axes = axes.astype({name: pd.CategoricalDtype(axes[name].unique()) for name in texts})
    found = {name: np.concatenate([it[name] for it in trials]) for name in ["winner", *columns]}
    return pd.DataFrame(
        {
            **{str(name): axes[name].array.repeat(sampling.trials) for name in axes},
            "trial": np.tile(np.arange(1, sampling.trials + 1, dtype=np.int32), len(cells)),
            **found,
            "winner": pd.Categorical.from_codes(found["winner"], pd.Index(WINNERS)),
        },
        copy=False,
    )
