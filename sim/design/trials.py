"""A scene's trials, a row each."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from sim.core import limits
from sim.core.listener import progress, step
from sim.design.asking import Keywords, changed_parts, sampling_of
from sim.engine.grid import Cell, check_product, for_result
from sim.engine.lists import reusable
from sim.engine.questions import Question
from sim.engine.scenes import WINNERS, Play, every_trial


def each_trial(
    question: Question, given: Keywords, play_in: Callable[[Any, Cell], Play], columns: list[str]
) -> pd.DataFrame:
    """The axes, `trial`, `winner` and these columns."""
    (changes, part_with), sampling = changed_parts(question, given), sampling_of(given, rows=True)
    asked = {axis.name: reusable(given.get(axis.name)) for axis in question.axes}
    grid = question.grid(part_with(changes.cell(0)), asked)
    sizes = {"trials": sampling.trials} | changes.sizes | grid.sizes | changes.sizes
    check_product(sizes, limits.ROLL_ROWS, "rows")
    cells, trials = [], []
    with progress("Playing", changes.size * grid.size):
        for change in map(changes.cell, range(changes.size)):
            part = part_with(change)
            for cell in map(question.grid(part, asked).cell, range(grid.size)):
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
