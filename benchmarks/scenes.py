"""Scenes a second, against the tests' die-by-die twins."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import sim
from benchmarks.measuring import Row, best_seconds
from tests import slow_hero_scene, slow_hit, slow_scene
from tests.classified.cast import STARTER_ROWS, starter_side

_OURS, _SLOW = 2**19, 2**12  # trials
_SCENES = (
    ("Agent", "5 Guard", 80),
    ("Agent", "2 Guard then Henchman", None),
    ("4 Agent", "8 Guard", None),
)


def _ours(design: sim.Design, a: str, b: str, trials: int) -> float:
    return sim.classified.scene(design, a=a, b=b, trials=trials, workers=1).loc[0, "mean_rounds"]


def _slow(a: str, b: str, trials: int, rules: slow_hit.Rules) -> float:
    [team], fights = starter_side(a), starter_side(b)
    return slow_scene.figures(rules, STARTER_ROWS, team, fights, "either", trials)["mean_rounds"]


def _attacks(a: str, b: str, trials: int) -> float:
    """In a mean scene."""
    made = []

    def to_hit(skill: int, against: int) -> float:
        made.append(skill)
        return slow_hit.default_to_hit(skill, against)

    _slow(a, b, trials, slow_hit.Rules(to_hit=to_hit))
    return len(made) / trials


def rows() -> Iterator[Row]:
    design = sim.load()
    for a, b, target in _SCENES:
        works = partial(_ours, design, a, b, _OURS), partial(_slow, a, b, _SLOW, slow_hit.Rules())
        assert np.isclose(works[0](), works[1](), rtol=0.03), "not the same work"
        fast, plain = np.array([_OURS, _SLOW]) / best_seconds(*works, rounds=7)
        rates = f"{fast / 1e6:.3g} million a second; plain Python {plain:,.0f}"
        yield Row(f"{a} against {b}, one thread", rates, fast / plain, least=target)
    for a, b in (("Guard", "Guard"), ("Agent", "Henchman")):
        sides = [(f"{size} {a}", f"{size} {b}") for size in (4, 40)]
        trials = np.array([_OURS, _OURS // 8])
        works = [partial(_ours, design, *pair, n) for pair, n in zip(sides, trials, strict=True)]
        attacks = [_attacks(*pair, n // 256) for pair, n in zip(sides, trials, strict=True)]
        few, many = best_seconds(*works, rounds=5) / (trials * attacks) * 1e9
        work = f"An attack in 40 {a} against 40 {b}, against one in 4 against 4"
        yield Row(work, f"{many:.3g} ns against {few:.3g} ns", many / few, most=2)
    yield from _hero_rows(design)


def _hero_rows(design: sim.Design) -> Iterator[Row]:
    a, b = ("Brick", "Acrobat"), ("Blaster", "Slasher")
    for edition, located in (("classic", False), ("5e", False), ("6e", True)):
        played = design.with_value("hit_locations", located)
        rules, cast = played.hero.played(edition).rules, played.hero.cast
        asked = {"a": "+".join(a), "b": "+".join(b), "edition": edition, "workers": 1}
        ours = partial(sim.hero.scene, played, **asked, trials=_OURS)
        slow = partial(slow_hero_scene.figures, rules, cast(a), [cast(b)], _SLOW)
        assert np.isclose(ours()["mean_seconds"][0], slow()["mean_seconds"], rtol=0.05)
        fast, plain = np.array([_OURS, _SLOW]) / best_seconds(ours, slow, rounds=5)
        rates = f"{fast / 1e6:.3g} million a second; plain Python {plain:,.0f}"
        work = f"HERO, two against two, {edition}{' with locations' if located else ''}, one thread"
        yield Row(work, rates, fast / plain, least=100)
