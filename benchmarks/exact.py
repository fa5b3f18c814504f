"""The exact engine against icepool, for the same figures. Both build their dice each time."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np

import sim
from benchmarks.measuring import Row, best_seconds
from sim.hero.attack_text import parse_attack
from sim.hero.questions import SWEEP
from sim.hero.rules import EDITIONS, HeroRules
from tests import icepool_hero

FIGURES = [figure.name for figure in SWEEP.figures]
_TARGET = {"stun": 40, "body": 12}
_RULES = EDITIONS["classic"]


def _row(work: str, ours: partial, theirs: partial, rounds: int, least: float | None) -> Row:
    found = {}
    seconds = best_seconds(
        *[lambda: found.update(ours=ours())] * 5,  # it is short, so it needs more tries
        lambda: found.update(theirs=theirs()),
        rounds=rounds,
    )
    assert np.allclose(found["ours"], np.array(found["theirs"], dtype=float)), "not the same work"
    fast, slow = min(seconds[:-1]), seconds[-1]
    return Row(work, f"{fast * 1e3:.3g} ms; icepool {slow * 1e3:,.0f} ms", slow / fast, least=least)


def _our_grid(design: sim.Design, axes: dict[str, str]) -> np.ndarray:
    return sim.hero.sweep(design, **axes, exact=True)[FIGURES].to_numpy()


def _icepool_grid(rules: HeroRules, cells: list[tuple[str, int, int]]) -> list[list[object]]:
    roll = cache(lambda attack: icepool_hero.attack_roll(rules, parse_attack(attack)))
    figures = (icepool_hero.hit_figures(roll(a), d, r, 20, 40, 10) for a, d, r in cells)
    return [[each[name] for name in FIGURES] for each in figures]


def _our_hits(design: sim.Design, attacks: list[str], defense: int, resistant: int) -> np.ndarray:
    cell = {"attack": attacks, "defense": defense, "resistant": resistant, **_TARGET}
    frame = sim.hero.survive(design, **cell, exact=True)
    curves, means = (frame[f].to_numpy().reshape(-1, 20) for f in ("p_down", "mean_attacks"))
    return np.hstack([curves, means[:, :1]])


def _icepool_hits(attacks: list[str], defense: int, resistant: int) -> list[list[object]]:
    rolls = (icepool_hero.attack_roll(_RULES, parse_attack(attack)) for attack in attacks)
    found = (icepool_hero.hits_to_down(roll, defense, resistant, **_TARGET) for roll in rolls)
    return [[*curve, mean] for curve, mean in found]


def rows() -> Iterator[Row]:
    design = sim.load()
    for located, dc, defense, least in (
        (False, "1-30", "0-40", 20),
        (True, "2-16:2", "0-40:5", 50),
    ):
        played, axes = design.with_value("hit_locations", located), {"dc": dc, "defense": defense}
        grid = sim.hero.sweep(played, **axes, exact=True)
        cells = grid[["attack", "defense", "resistant"]].to_numpy().tolist()
        work = (
            f"HERO grid{' with locations' if located else ''}: DC {dc}, both kinds, "
            f"defense {defense}, three shares ({len(cells):,} cells)"
        )
        theirs = partial(_icepool_grid, played.hero.played().rules, cells)
        yield _row(work, partial(_our_grid, played, axes), theirs, 2, least)
    for cell in ((10, 5), (20, 10), (20, 20), (25, 25)):
        asked = ["12d6", "4d6K"], *cell
        work = "Hits to knockout, 12d6 and 4d6K, STUN 40, BODY 12, defense {} ({} resistant)"
        ours, theirs = partial(_our_hits, design, *asked), partial(_icepool_hits, *asked)
        yield _row(work.format(*cell), ours, theirs, 5, least=50)
