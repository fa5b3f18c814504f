"""From a public function's keywords to its question's answer."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from sim.core import limits
from sim.core.errors import Faults, InputError
from sim.core.listener import each_notice_once, progress, step
from sim.core.text import fold, listing, printable, quote
from sim.core.values import is_on
from sim.design import paths
from sim.design.loading import opened
from sim.design.model import Design, changed, game_part, parts_of, variant_names
from sim.engine import lists
from sim.engine.grid import Axis, Cell, Dimension, Grid, check_product, for_result
from sim.engine.questions import Question, ask, parts_and_grids
from sim.engine.sampling import Sampling
from sim.engine.scenes import WINNERS, Play, every_trial, plays

CallKeywords = Mapping[str, Any]


def answer(question: Question, given: CallKeywords) -> pd.DataFrame:
    changes, part_with = changed_parts(question, given)
    sampling, exact = sampling_of(given), is_on("exact", given.get("exact"))
    return ask(question, changes, part_with, given, None if exact else sampling)


def changed_parts(question: Question, given: CallKeywords) -> tuple[Grid, Callable[[Cell], Any]]:
    """The variants and values by path that were asked for, and the game's part with any of them."""
    settings, own = _settings(question, given), partial(paths.within, question.system)
    design = opened(given["design"], given.get("sheet"), settings)
    changes = _changes(design, given["variant"], paths.pairs(given["across"], "across", str), own)
    asked = [axis.name for axis in question.axes if given.get(axis.name) is not None]
    for path in changes:
        if paths.switch_named(path) in asked:
            raise InputError(f"across: {path}: is also given as an axis; give one or the other")

    def part_with(cell: Cell) -> Any:
        values = [(own(path), value) for path, value in cell.items() if path != "variant"]
        # A path with `all` goes first, or it would undo one whose column says otherwise.
        values.sort(key=lambda pair: "all" not in fold(pair[0]).split("."))
        edits = {"set": settings, "across": values}
        return game_part(changed(design, edits, cell.get("variant")), question.system)

    return changes, part_with


def _settings(question: Question, given: CallKeywords) -> paths.Pairs:
    return [(paths.within(question.system, path), x) for path, x in paths.pairs(given["set"])]


def _changes(
    design: Design, variant: object, across: paths.Pairs, own: Callable[[str], str]
) -> Grid:
    """Each combination of the variants and the values by path."""
    faults, columns, seen = Faults(), {}, set()
    if variant is not None:
        with faults.at("variant"):
            columns["variant"] = lists.names(variant, variant_names(design))
    for path, asked in across:
        with faults.at(f"across: {printable(path)}"):
            value = paths.find(parts_of(design), own(path))
            if value.path in seen:
                raise InputError("is given twice; list its values together, with commas")
            seen.add(value.path)
            columns[path] = value.each(asked)
    faults.raise_any()
    check_product(
        {name: len(values) for name, values in columns.items()}, limits.CHANGES, "changes"
    )
    dimensions = [Dimension.of(**{name: values}) for name, values in columns.items()]
    return Grid([Axis(name, name) for name in columns], dimensions)


def one_part(question: Question, given: CallKeywords) -> Any:
    settings = _settings(question, given)
    design = opened(given["design"], given.get("sheet"), settings)
    return game_part(changed(design, {"set": settings}, given["variant"]), question.system)


def sampling_of(given: CallKeywords, rows: bool = False) -> Sampling:
    """`rows` if each trial is a row of the result."""
    how = {name: given[name] for name in ("trials", "seed", "workers", "executor")}
    return Sampling.read(**how, most_trials=limits.ROLL_ROWS if rows else limits.TRIALS)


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
    grid, counted = question.grid(part, given), {x.name for x in question.axes if x.only_counts}
    if several := [name for name, size in grid.sizes.items() if size > 1 and name not in counted]:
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
            for number, cell in enumerate(map(grid.cell, range(grid.size))):
                cells.append({name: for_result(value) for name, value in (change | cell).items()})
                [(alone, _)] = plays(grid.only(np.array([number])))
                with step():
                    trials.append(every_trial(play_in(part, alone), sampling))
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
