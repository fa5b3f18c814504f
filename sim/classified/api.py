"""The public functions. Each passes its keywords on by name."""

from concurrent.futures import Executor
from typing import Any

import pandas as pd

from sim.classified.game import CLASSIFIED
from sim.classified.questions import EXPLAIN, SCENE, SURVIVE, SWEEP, play_in
from sim.classified.scenes.tracing import trace_scene
from sim.classified.single_hits import explain_hit, roll_hits
from sim.core.files import FilePath
from sim.design.asking import answer, answer_scene, one_part, sampling_of
from sim.design.model import Design
from sim.design.paths import Settings
from sim.engine import scenes
from sim.engine.lists import Asked
from sim.engine.sampling import TRIALS
from sim.searches.encounters import answer_encounters
from sim.searches.worth import answer_worth


def sweep(
    design: Design | None = None,
    *,
    weapon: Asked = None,
    table: Asked = None,
    df: Asked = None,
    toughness: Asked = None,
    cool: Asked = None,
    location: Asked = None,
    armor: Asked = None,
    effect: Asked = None,
    across: Settings = None,
    variant: Asked = None,
    sheet: FilePath | None = None,
    set: Settings = None,
    exact: bool = False,
    trials: float | str = TRIALS,
    seed: int | str = 0,
    workers: int | str | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """The chance of each injury degree from one hit, and the mean degree and damage.

    Left out, `table` is every table, `df` is 1-8, and `toughness` and `cool` are the design's.
    `weapon` takes the place of `table` and `df`. With `location`, figures are given a hit there.
    With `effect`, `p_effect` is the chance that the hit has it. `across` makes an axis of any
    value of the design, as in `{"pistol.df": "4-8"}`.
    """
    return answer(SWEEP, locals())


def survive(
    design: Design | None = None,
    *,
    weapon: Asked = None,
    table: Asked = None,
    df: Asked = None,
    toughness: Asked = None,
    cool_pool: Asked = None,
    policy: Asked = None,
    down_at: Asked = None,
    hit_chance: Asked = None,
    within: Asked = None,
    location: Asked = None,
    armor: Asked = None,
    across: Settings = None,
    variant: Asked = None,
    sheet: FilePath | None = None,
    set: Settings = None,
    exact: bool = False,
    trials: float | str = TRIALS,
    seed: int | str = 0,
    workers: int | str | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """How many attacks a target lasts, spending a pool of Cool under a policy.

    Left out, `cool_pool` is 0-10, `policy` is clutch, `down_at` is the design's, `hit_chance`
    is 1 and `within` is 1-20. With `location`, every hit lands there. The other axes are those of
    `sweep`.
    """
    return answer(SURVIVE, locals())


def scene(
    design: Design | None = None,
    *,
    a: Asked = None,
    b: Asked = None,
    first: Asked = None,
    scene: Asked = None,
    effect: Asked = None,
    trace: bool = False,
    each: bool = False,
    across: Settings = None,
    variant: Asked = None,
    sheet: FilePath | None = None,
    set: Settings = None,
    trials: float | str = scenes.TRIALS,
    seed: int | str = 0,
    workers: int | str | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Who wins a fight between two sides, or a mission of several fights, and at what cost?

    A side is characters joined by +, each with a count or a range of counts if need be. In `b`,
    "then" makes a mission. Without `a` and `b`, the design's scenes are played. With `effect`,
    `p_effect_a` and `p_effect_b` are the chances that anyone on that side suffers it. With `each`,
    a row is a trial. With `trace`, the rows tell one seeded scene, event by event.
    """
    given, columns = dict(locals()), ["down_a", "down_b", "rounds", "cool_spent_a"]
    columns += [] if effect is None else ["effect_a", "effect_b"]
    return answer_scene(SCENE, given, play_in, trace_scene, columns)


def worth(
    design: Design | None = None,
    *,
    who: str | None = None,
    a: str | None = None,
    b: str | None = None,
    first: str | None = None,
    scene: str | None = None,
    unit: str | None = None,
    budget: float | str | None = None,
    variant: str | None = None,
    sheet: FilePath | None = None,
    set: Settings = None,
    trials: float | str | None = None,
    seed: int | str = 0,
    workers: int | str | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """What is each stat, weapon and armor worth to one character in a fight?

    A row's `gain` is what its change adds to side a's chance of winning. Side b is a copy of side
    a, unless it is given. With `unit`, each gain is also an `amount` of that stat. With `budget`,
    the rows are the best ways to spend that many points. Without `trials`, each gain is played
    until it is known to within a point.
    """
    return answer_worth(CLASSIFIED, locals())


def encounters(
    design: Design | None = None,
    *,
    a: Asked = None,
    b: Asked = None,
    first: Asked = None,
    variant: str | None = None,
    sheet: FilePath | None = None,
    set: Settings = None,
    trials: float | str | None = None,
    seed: int | str = 0,
    workers: int | str | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """How many of each enemy make an easy, a fair and a hard fight?

    `count` is the most that side a can meet at that `risk`. Left out, `a` is that of the design's
    first scene, and `b` is every character. A count in doubt gets up to `trials`, or 100,000.
    """
    return answer_encounters(CLASSIFIED, locals())


def explain(
    design: Design | None = None,
    *,
    weapon: str | None = None,
    table: str | None = None,
    df: int | str | None = None,
    toughness: int | str | None = None,
    cool: int | str = 0,
    location: str | None = None,
    roll: int | str | None = None,
    armor: str | None = None,
    variant: str | None = None,
    sheet: FilePath | None = None,
    set: Settings = None,
) -> dict[str, Any]:
    """Show the working of one Classified hit.

    It lands at a `location` or on a `roll` of the die. `working` holds the steps, in words.
    """
    return explain_hit(one_part(EXPLAIN, locals()), locals())


def roll(
    design: Design | None = None,
    *,
    weapon: str | None = None,
    table: str | None = None,
    df: int | str | None = None,
    toughness: int | str | None = None,
    cool: int | str = 0,
    armor: str | None = None,
    variant: str | None = None,
    sheet: FilePath | None = None,
    set: Settings = None,
    trials: float | str = TRIALS,
    seed: int | str = 0,
    workers: int | str | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """One row for each hit on one cell: the very rolls that `sweep` counts with this seed.

    The columns are `roll`, `location`, `rating`, `effective_df`, `damage` and `degree`; and with
    `armor`, `armor_points`.
    """
    return roll_hits(one_part(EXPLAIN, locals()), locals(), sampling_of(locals(), rows=True))
