"""Sampled attacks and duels a second. An attack counts once: each run has one target."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import sim
from benchmarks import baselines
from benchmarks.measuring import Row, best_seconds
from tests.slow_duel import slow_duels

TARGETS = {"12d6": 13, "4d6K": 9, "d100": 4}
_OURS, _NUMPY, _SLOW = 2**27, 2**22, 2**15  # trials


def _hitlab(design: sim.Design, attack: str, trials: int, workers: int) -> list[float]:
    if attack == "d100":
        cell = {"table": "lethal", "df": baselines.DF, "toughness": baselines.TOUGHNESS, "cool": 0}
        frame = sim.classified.sweep(design, **cell, trials=trials, workers=workers)
        return frame.loc[0, ["mean_damage", "p_1di_plus", "p_2di_plus", "p_3di"]].tolist()
    cell = {"defense": baselines.DEFENSE, "resistant": "100%", "con": baselines.CON}
    frame = sim.hero.sweep(design, attack=attack, **cell, trials=trials, workers=workers)
    return frame.loc[0, ["mean_stun_taken", "mean_body_taken", "p_stunned", "p_ko"]].tolist()


def rows() -> Iterator[Row]:
    design = sim.load()
    for attack, target in TARGETS.items():
        works = [
            partial(_hitlab, design, attack, _OURS, 1),
            partial(_hitlab, design, attack, _OURS, 2),
            partial(baselines.textbook_numpy, attack, _NUMPY),
            partial(baselines.icepool_sampler, attack, _SLOW),
            partial(baselines.plain_python, attack, _SLOW),
        ]
        figures = [work() for work in works]
        assert np.allclose(figures, figures[0], rtol=0.03, atol=0.01), "not the same work"
        trials = np.array([_OURS, _OURS, _NUMPY, _SLOW, _SLOW])
        one, two, numpy, icepool, python = trials / best_seconds(*works, rounds=15) / 1e6
        rates = (
            f"{one:,.0f} million a second; textbook numpy {numpy:.3g}, "
            f"icepool's sampler {icepool:.2g}, plain Python {python:.2g}"
        )
        yield Row(f"{attack}, one thread, against textbook numpy", rates, one / numpy, least=target)
        yield Row(
            f"{attack}, two threads against one",
            f"{two:,.0f} million a second",
            two / one,
            least=1.5,
        )
    located = design.with_value("hit_locations", True)
    for attack in ("12d6", "2d6K"):
        pair = (
            partial(_hitlab, located, attack, _OURS, 1),
            partial(baselines.textbook_numpy, attack, _NUMPY, located=True),
        )
        assert np.allclose(pair[0](), pair[1](), rtol=0.03, atol=0.01), "not the same work"
        one, numpy = np.array([_OURS, _NUMPY]) / best_seconds(*pair, rounds=7) / 1e6
        rates = f"{one:,.0f} million a second; textbook numpy {numpy:.3g}"
        yield Row(f"{attack} with locations, against textbook numpy", rates, one / numpy, least=8)


def duel_rows() -> Iterator[Row]:
    design, ours, slow = sim.load(), 2**21, 2**12
    for names in (("Brick", "Blaster"), ("Brick", "Acrobat"), ("Slasher", "Acrobat")):
        fighters = [design.hero.character(name) for name in names]
        fast, plain = np.array([ours, slow]) / best_seconds(
            partial(sim.hero.fight, design, *names, trials=ours, workers=1),
            partial(slow_duels, design.hero.rules, *fighters, slow),
            rounds=7,
        )
        rates = f"{fast / 1e6:.3g} million a second; plain Python {plain:,.0f}"
        yield Row(f"{' against '.join(names)}, one thread", rates, fast / plain, least=200)
