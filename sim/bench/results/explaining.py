"""Why one cell has its figures."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sim import hero
from sim.bench.results.judging import SAMPLES
from sim.bench.results.tables import Axes, sampling
from sim.classified.blows import hits_on
from sim.classified.character import NO_ARMOR
from sim.classified.injury import Target
from sim.classified.narrate import effect_lines, working
from sim.classified.questions import EXPLAIN
from sim.core.errors import InputError
from sim.core.text import percent
from sim.design.games import GAMES
from sim.design.model import Design, classified_part, game_part, hero_part
from sim.engine.estimates import is_chance
from sim.engine.grid import Cell, for_result, from_cell
from sim.engine.questions import Question
from sim.hero.landing import ROLLS, WAYS, lands, rolls_at
from sim.hero.rolling import dice_to_roll
from sim.output.labels import cell_words, method_words
from sim.output.rounding import rounded
from sim.views.view import ask

_MOST_LINES, _EXAMPLES = 200, 3


class WorkingLine(NamedTuple):
    lead: str
    text: str
    counts: bool = False  # towards the figure


class Explanation(NamedTuple):
    cell: str
    figures: dict[str, str]  # by name
    method: str
    heading: str
    lines: list[WorkingLine]
    rolled: bool  # another seed would give other lines


def axes_of(question: Question, design: Design, cell: Cell) -> Axes:
    """Those that pick just this cell."""
    given = [axis for axis in question.axes if axis.read and axis.name in cell]
    given = [axis for axis in given if axis.name != "scene"]  # which may list several sides
    following = {name for axis in given for name in axis.replaces}
    axes = {axis.name: cell[axis.name] for axis in given if axis.name not in following}
    if (
        axes.get("location") == "all"
        and "all" not in game_part(design, question.system).locations.names
    ):
        del axes["location"]  # a hit anywhere
    edition = axes.pop("edition", None)
    if edition and edition != hero_part(design).played():
        axes["edition"] = edition.name
    return {name: for_result(value) for name, value in axes.items()}


def cell_at(question: Question, design: Design, axes: Axes) -> Cell:
    """A scene's axes name one of its pairs of sides, beside the scene itself."""
    part = game_part(design, question.system)
    if "scene" not in axes:
        return question.grid(part, axes).cell(0)
    counted = {x.name: axes[x.name] for x in question.axes if x.only_counts and x.name in axes}
    grid = question.grid(part, {"scene": [axes["scene"]], **counted})
    cells = map(grid.cell, range(grid.size))
    for cell in cells:
        if all(str(cell[side]) == axes[side] for side in "ab"):
            return cell
    raise InputError("the scene no longer has these sides")


def explain(
    system: str, asks: str, design: Design, axes: Axes, figure: str, seed: int
) -> Explanation:
    question = GAMES[system].questions[asks]
    cell = question.grid(game_part(design, system), axes).only_cell()
    frame = ask(question, design, axes | sampling(SAMPLES[-1] if question.sampled else 0))
    figures = {x.name: str(rounded(frame, x.name)[0]) for x in question.figures if x.name in frame}
    one_hit = {axis.name for axis in GAMES[system].explain.axes}
    blow = {name: value for name, value in axes.items() if name in one_hit}
    if question.sampled:
        heading, lines = "One fight, as the dice fell", _fight(question, design, axes, seed)
    elif system == "hero":
        heading, lines = "Some hits on a fresh target", _hero_hits(design, cell, blow, seed)
    else:
        heading = "Where a hit lands" + ("" if asks == "sweep" else ", before any Cool is spent")
        counted = figure if asks == "sweep" else ""
        lines = _locations(design, {"cool": 0} | blow, counted, cell.get("effect"))
    shown = [*lines]
    if shown[_MOST_LINES:]:
        shown[_MOST_LINES:] = [WorkingLine("", f"And {len(shown) - _MOST_LINES:,} more.")]
    words = cell_words({name: for_result(value) for name, value in cell.items()})
    method = method_words(frame, each="")
    return Explanation(words, figures, method, heading, shown, question.sampled or system == "hero")


def _locations(
    design: Design, blow: Axes, figure: str, effect: str | None
) -> Iterator[WorkingLine]:
    part = classified_part(design)
    cell = EXPLAIN.grid(part, blow).only_cell()
    weights, armor = part.locations.weights(cell.get("location")), cell.get("armor", NO_ARMOR)
    target = from_cell(Target, cell)
    for index, weight in weights.items():
        row = part.locations.rows[index]
        hit = hits_on(part, index, cell["table"], cell["df"], target, armor, effect)
        share = percent(weight / sum(weights.values()))
        lead = f"{row.location}, {'on ' if row.spans else ''}{part.sheet.rolls([row])}: {share}"
        counts = is_chance(figure) and EXPLAIN.figure(figure).of(hit)
        effects = part.sheet_effects.rows[int(hit.site.effects)][int(hit.degree)]
        does = effect_lines(part.rules, effects, int(hit.degree))
        said = "\n".join([" ".join(working(part.rules, armor, hit)), *does])
        yield WorkingLine(lead, said, bool(counts))


def _hero_hits(design: Design, cell: Cell, blow: Axes, seed: int) -> Iterator[WorkingLine]:
    rules, attack, dice = cell["edition"].rules, cell["attack"], np.random.default_rng(seed)
    for number in range(1, _EXAMPLES + 1):
        faces = [int(dice.integers(sides)) + 1 for sides in dice_to_roll(rules, attack)]
        roll = None
        if lands(rules, attack):
            ways = WAYS * rolls_at(hero_part(design).locations, cell.get("location"))
            roll = int(dice.choice(ROLLS, p=ways / ways.sum()))
        hit = hero.explain(design, **blow, faces=faces, location_roll=roll)
        yield WorkingLine(f"Hit {number}", " ".join(hit["working"]))


def _fight(question: Question, design: Design, axes: Axes, seed: int) -> Iterator[WorkingLine]:
    events = ask(question, design, axes | {"trace": True, "seed": seed})
    clock = [name for name in ("fight", "round", "second") if name in events]
    clock = clock[1:] if "fight" in clock and events["fight"].nunique() == 1 else clock
    for when, some in events.groupby(clock, sort=False):
        lead = ", ".join(f"{name} {value}" for name, value in zip(clock, when, strict=True))
        yield WorkingLine(lead.capitalize(), "\n".join(some["text"]))
