"""HERO figures over a grid."""

from collections.abc import Mapping
from concurrent.futures import Executor
from functools import cache, partial

import numpy as np
import pandas as pd

from sim._results import groups, result, survival_result
from sim.core.progress import progress, warn_if_long
from sim.design.cells import hero_hits, hero_survival
from sim.design.loading import as_design
from sim.design.model import Design, hero_editions
from sim.design.switches import Settings
from sim.engine.arrays import Array, Ints
from sim.engine.axes import Axis, reusable
from sim.engine.dice import Dice
from sim.engine.estimates import Figures, Weights
from sim.engine.sampling import TRIALS, Sampling
from sim.hero import damage
from sim.hero.attack import Attack, parse_attack
from sim.hero.rolling import attack_dice, rolled
from sim.hero.rules import HeroRules
from sim.hero.survival import Chain


def sweep(
    design: Design | None = None,
    *,
    edition: Axis | None = None,
    attack: Axis | None = None,
    dc: Axis | None = None,
    kind: Axis | None = None,
    target: Axis | None = None,
    defense: Axis | None = None,
    resistant: Axis | None = None,
    con: Axis | None = None,
    stun: Axis | None = None,
    body: Axis | None = None,
    set: Settings | None = None,
    exact: bool = False,
    trials: float | str = TRIALS,
    seed: int | str = 0,
    workers: int | str | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """What one hit does: the STUN and BODY taken, and the chance of each state it can leave.

    Left out, `edition` is the design's, `dc` is 2-16:2 of both kinds, `defense` is 0-40:5,
    `resistant` is 0%, 50% and 100%, `con` is 20, `stun` is 40 and `body` is 10. `attack` takes
    the place of `dc` and `kind`, and `target` (characters) that of the last five.
    """
    design, sampling = as_design(design, set), Sampling.read(trials, seed, workers, executor)
    edition = reusable(edition)
    asked = {"edition": edition, "attack": attack, "dc": dc, "kind": kind, "target": target}
    asked |= {"defense": defense, "resistant": resistant, "con": con, "stun": stun, "body": body}
    cells = hero_hits(design, asked).frame()
    figures = hit_estimates(hero_editions(design, edition), cells, None if exact else sampling)
    return result(cells, figures, exact)


def hit_estimates(
    editions: Mapping[str, HeroRules], cells: pd.DataFrame, sampling: Sampling | None = None
) -> Figures:
    """Each set of dice is rolled once, and those rolls are tried on every edition and target."""
    uses: dict[Dice, list[tuple[HeroRules, Attack, Ints]]] = {}
    for (edition, notation), where in groups(cells, ("edition", "attack")):
        attack = parse_attack(notation)
        uses.setdefault(attack_dice(attack), []).append((editions[edition], attack, where))
    warn_if_long(sum(dice.size * len(w) for dice in uses for _, _, w in uses[dice]) * 1.5e-8)
    defense, resistant, con, stun, body = (
        cells[name].to_numpy()[:, None] for name in ("defense", "resistant", "con", "stun", "body")
    )

    def rule(rules: HeroRules, killing: bool, hit: tuple[Ints, Ints], at: Ints) -> dict[str, Array]:
        taken = damage.taken(rules, killing, *hit, defense[at], resistant[at])
        return damage.hit_figures(*taken, con[at], stun[at], body[at])

    figures = Figures(damage.FIGURES, len(cells))
    # Rolled before the cells are judged, so that each of the two gets its own progress bar.
    possible = {dice: np.flatnonzero(dice.ways()) for dice in uses}
    tallies = sampling.run([dice.job() for dice in uses]) if sampling else map(Dice.ways, uses)
    counts = [tally[possible[dice]] for dice, tally in zip(uses, tallies, strict=True)]
    with progress("Judging hits", len(cells)) as advance:
        for (dice, totals), count in zip(possible.items(), counts, strict=True):
            weights = Weights(count.astype(float), exact=not sampling)
            for rules, attack, where in uses[dice]:
                hit = rolled(rules, attack, totals)
                figures.fill(where, weights, partial(rule, rules, attack.killing, hit), advance)
                for name, values in damage.knockback_figures(attack.killing, hit[1]).items():
                    figures.put(where, name, weights.estimate(name, values))
    return figures


def survive(
    design: Design | None = None,
    *,
    edition: Axis | None = None,
    attack: Axis | None = None,
    dc: Axis | None = None,
    kind: Axis | None = None,
    target: Axis | None = None,
    defense: Axis | None = None,
    resistant: Axis | None = None,
    stun: Axis | None = None,
    body: Axis | None = None,
    hit_chance: Axis | None = None,
    within: Axis | None = None,
    set: Settings | None = None,
    exact: bool = False,
    trials: float | str = TRIALS,
    seed: int | str = 0,
    workers: int | str | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """How many attacks it takes to knock out or kill a target, with no recoveries or bleeding.

    Left out, `hit_chance` is 1 and `within` is 1-20. The other axes are those of `sweep`.
    """
    design, sampling = as_design(design, set), Sampling.read(trials, seed, workers, executor)
    edition = reusable(edition)
    asked = {"edition": edition, "attack": attack, "dc": dc, "kind": kind, "target": target}
    asked |= {"defense": defense, "resistant": resistant, "stun": stun, "body": body}
    cells = hero_survival(design, asked | {"hit_chance": hit_chance, "within": within}).columns()
    editions, parse = hero_editions(design, edition), cache(parse_attack)

    def chain(
        label: str, attack: str, defense: int, resistant: int, stun: int, body: int, hit: float
    ) -> Chain:
        return Chain.of(editions[label], parse(attack), defense, resistant, stun, body, hit)

    columns = ("edition", "attack", "defense", "resistant", "stun", "body", "hit_chance")
    return survival_result(cells, columns, chain, None if exact else sampling)
