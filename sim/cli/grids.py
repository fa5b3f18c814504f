"""`sweep`, `survive` and `fight`."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any

import pandas as pd
import typer

import sim
from sim.cli import flags
from sim.cli.delivery import DATA, Delivery, Result
from sim.cli.flags import Format
from sim.design.model import hero_part
from sim.output.terminal import grid_lines, wrapped


def _answer(function: Callable[..., pd.DataFrame], given: dict[str, Any]) -> None:
    design, keywords = flags.design_and_keywords(given)
    delivery = Delivery(given["format"], given["output"], design)
    frame = function(design, **keywords)
    delivery.send(Result(frame, lambda: grid_lines(frame)))


def sweep_classified(
    weapon: flags.Weapon = None,
    table: flags.Table = None,
    df: flags.Df = None,
    toughness: flags.Toughness = None,
    cool: flags.Cool = None,
    location: flags.Location = None,
    design: flags.Design = None,
    set: flags.Set = None,
    sheet: flags.Sheet = None,
    exact: flags.Exact = False,
    trials: flags.Trials = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    format: flags.Style = Format.table,
    output: flags.Output = None,
) -> None:
    """The chance of each injury degree from one hit.

    Example: hitlab sweep classified --weapon pistol,knife --toughness 3-6 --cool 0
    """
    _answer(sim.classified.sweep, locals())


def sweep_hero(
    edition: flags.Edition = None,
    attack: flags.Attack = None,
    dc: flags.Dc = None,
    kind: flags.Kind = None,
    target: flags.Target = None,
    defense: flags.Defense = None,
    resistant: flags.Resistant = None,
    con: flags.Con = None,
    stun: flags.Stun = None,
    body: flags.Body = None,
    design: flags.Design = None,
    set: flags.Set = None,
    exact: flags.Exact = False,
    trials: flags.Trials = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    format: flags.Style = Format.table,
    output: flags.Output = None,
) -> None:
    """The STUN and BODY taken from one hit, and the chance of each state that it can leave.

    Example: hitlab sweep hero --attack 12d6,4d6K --defense 15-30:5 --resistant 100%
    """
    _answer(sim.hero.sweep, locals())


def survive_classified(
    weapon: flags.Weapon = None,
    table: flags.Table = None,
    df: flags.Df = None,
    toughness: flags.Toughness = None,
    cool_pool: flags.CoolPool = None,
    policy: flags.Policy = None,
    down_at: flags.DownAt = None,
    hit_chance: flags.HitChance = None,
    within: flags.Within = None,
    design: flags.Design = None,
    set: flags.Set = None,
    sheet: flags.Sheet = None,
    exact: flags.Exact = False,
    trials: flags.Trials = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    format: flags.Style = Format.table,
    output: flags.Output = None,
) -> None:
    """How many attacks a target lasts, with a pool of Cool.

    Example: hitlab survive classified --weapon pistol --toughness 5 --within 9
    """
    _answer(sim.classified.survive, locals())


def survive_hero(
    edition: flags.Edition = None,
    attack: flags.Attack = None,
    dc: flags.Dc = None,
    kind: flags.Kind = None,
    target: flags.Target = None,
    defense: flags.Defense = None,
    resistant: flags.Resistant = None,
    stun: flags.Stun = None,
    body: flags.Body = None,
    hit_chance: flags.HitChance = None,
    within: flags.Within = None,
    design: flags.Design = None,
    set: flags.Set = None,
    exact: flags.Exact = False,
    trials: flags.Trials = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    format: flags.Style = Format.table,
    output: flags.Output = None,
) -> None:
    """How many attacks it takes to knock out or kill a target.

    Example: hitlab survive hero --attack 12d6,4d6K --target Brick --within 1-6
    """
    _answer(sim.hero.survive, locals())


def fight(
    a: Annotated[str | None, typer.Argument(help="A character. Default: every pair.")] = None,
    b: Annotated[str | None, typer.Argument(help="Another. Default: each of the others.")] = None,
    side_a: Annotated[str | None, typer.Option("--a", hidden=True)] = None,
    side_b: Annotated[str | None, typer.Option("--b", hidden=True)] = None,
    edition: flags.Edition = None,
    trace: Annotated[bool, typer.Option("--trace", help="Tell one duel, blow by blow.")] = False,
    design: flags.Design = None,
    set: flags.Set = None,
    trials: flags.Trials = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    format: flags.Style = Format.table,
    output: flags.Output = None,
) -> None:
    """Who wins a HERO duel?

    Example: hitlab fight Brick Blaster --trace --seed 3
    """
    if (a and side_a) or (b and side_b):
        raise sim.InputError("name each side once: as A and B, or with --a and --b")
    a, b = a or side_a, b or side_b
    given = dict(locals())
    del given["side_a"], given["side_b"]
    if not trace:
        _answer(sim.hero.fight, given)
        return
    loaded, keywords = flags.design_and_keywords(given)
    delivery = Delivery(format, output, loaded, kinds=DATA)
    events = sim.hero.fight(loaded, **keywords)
    names = [hero_part(loaded).character(name).name for name in (a, b)]
    delivery.send(Result(events, lambda: _trace_lines(events, *names)))


def _trace_lines(events: pd.DataFrame, a: str, b: str) -> Iterator[str]:
    for second, rows in events.groupby("second", sort=False):
        last = rows.iloc[-1]
        yield f"Turn {last['turn']}, segment {last['segment']} (second {second})"
        for text in rows["text"]:
            yield from wrapped(text, "  ")
        states = (
            f"{name} {last[f'stun_{side}']} STUN, {last[f'body_{side}']} BODY"
            for name, side in ((a, "a"), (b, "b"))
        )
        yield from wrapped(f"Now: {'; '.join(states)}", "  ")
