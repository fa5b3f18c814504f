"""The HERO cells that moved."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import pandas as pd

from sim.balance.comparison.matching import either, shared
from sim.balance.comparison.shifts import most_moved
from sim.engine.arrays import Floats
from sim.engine.grid import Grid
from sim.hero.attack import Attack
from sim.hero.questions import SWEEP
from sim.hero.section import HeroDesign
from sim.output.labels import cell_words

# What two attacks must share to be taken for one that was edited, the closest first.
_LIKENESSES: tuple[Callable[[Attack], object], ...] = (
    lambda attack: attack,
    lambda attack: replace(attack, dice=1, half=False, pips=0),
    lambda attack: (attack.dice, attack.half, attack.pips, attack.killing),
    lambda attack: (attack.killing, attack.mental, attack.nnd),
)


def hero_cells(old: HeroDesign, new: HeroDesign) -> Iterator[pd.DataFrame]:
    yield from _cast(old, new)
    if (old.played().rules, old.locations) != (new.played().rules, new.locations):
        yield _default_grid(old, new)


def _sweep(part: HeroDesign, **asked: object) -> tuple[Grid, dict[str, Floats]]:
    grid = SWEEP.grid(part, asked)
    return grid, SWEEP.exactly(part, grid, (each.name for each in SWEEP.figures_of(part)))


def _paired(old: Sequence[Attack], new: Sequence[Attack]) -> list[tuple[Attack, Attack]]:
    """An attack that was only added or removed has no partner."""
    old, new, pairs = list(old), list(new), []
    for likeness in _LIKENESSES:
        for now in list(new):
            if was := next((each for each in old if likeness(each) == likeness(now)), None):
                pairs.append((was, now))
                old.remove(was)
                new.remove(now)
    return [*pairs, (old[0], new[0])] if len(old) == len(new) == 1 else pairs


def _cast(old: HeroDesign, new: HeroDesign) -> Iterator[pd.DataFrame]:
    """Each attack of each character that both have, against each of them."""
    cast = shared(old.characters, new.characters)
    old_names, names = [was.name for was, _ in cast], [now.name for _, now in cast]
    for was, now in cast:
        for old_attack, attack in _paired(was.attacks, now.attacks):
            _, before = _sweep(old, attack=old_attack, target=old_names)
            _, after = _sweep(new, attack=attack, target=names)
            cells = [f"{now.name} ({either(old_attack, attack)}) against {name}" for name in names]
            moved = most_moved(before, after).assign(system="hero", cell=cells)
            yield moved[moved["change"] != 0]


def _default_grid(old: HeroDesign, new: HeroDesign) -> pd.DataFrame:
    (_, before), (grid, after) = _sweep(old), _sweep(new)
    cells = [cell_words(grid.cell(row) | {"edition": None}) for row in range(grid.size)]
    moved = most_moved(before, after).assign(system="hero", cell=cells)
    return moved[moved["change"] != 0].drop_duplicates("cell")  # every share of defense 0 is 0
