"""The Classified cells that moved: of one hit, and of a few where their rules differ."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from sim.balance.comparison.matching import either, shared
from sim.balance.comparison.shifts import most_moved
from sim.classified.axes import DEFAULT_DF
from sim.classified.blows import workable_dfs
from sim.classified.injury import effective_df
from sim.classified.questions import SURVIVE, SWEEP
from sim.classified.section import ClassifiedDesign
from sim.core.text import fold
from sim.design.games import GAMES
from sim.engine.arrays import Bools, Floats
from sim.engine.grid import Cell, Grid
from sim.engine.questions import Question
from sim.output.labels import cell_words

HITS = 3
WITHIN = f"within {HITS} hits"
Asked = dict[str, object]


class _Side(NamedTuple):
    """One design, and the cells to ask it about, as it spells them."""

    part: ClassifiedDesign
    asked: Asked

    def asking(self, **more: object) -> "_Side":
        return _Side(self.part, self.asked | more)

    def wearing(self, armor: str) -> "_Side":
        """Armor that the formula ignores isn't asked for, which would bring a notice."""
        return self.asking(armor=armor) if _names(self.part, "armor") else self


class _Moved(NamedTuple):
    was: Grid
    now: Grid
    shifts: pd.DataFrame  # from `most_moved`

    @classmethod
    def of(cls, question: Question, figures: Sequence[str], old: _Side, new: _Side) -> "_Moved":
        was, now = (question.grid(*side) for side in (old, new))
        before = question.exactly(old.part, was, figures)
        after = question.exactly(new.part, now, figures)
        # With a new 4DI, "3DI 100% → 0%" would read as if hits were milder.
        unshared = [
            figure.name
            for figure in question.figures
            if figure.applies(old.part) != figure.applies(new.part)
        ]
        return cls(was, now, most_moved(before, after, first=unshared))

    @property
    def sizes(self) -> Floats:
        return self.shifts["change"].abs().to_numpy()

    def cells(self, kept: Bools, armor: str | None = None, ending: str = "") -> pd.DataFrame:
        rows = np.flatnonzero(kept).tolist()
        names = [_words(self.was.cell(row), self.now.cell(row), armor) + ending for row in rows]
        return self.shifts.iloc[rows].assign(system="classified", cell=names)


def classified_cells(old: ClassifiedDesign, new: ClassifiedDesign) -> Iterator[pd.DataFrame]:
    blows = _shared_blows(old, new)
    for sides in blows.values():
        yield from _one_hit(*sides)
    if compares_several_hits(old, new):
        yield _several_hits(*blows["weapon"])


def compares_several_hits(old: ClassifiedDesign, new: ClassifiedDesign) -> bool:
    """Whether they share a weapon, and differ in a switch that no single hit shows."""

    def values(part: ClassifiedDesign) -> Iterator[object]:
        locations = part.locations
        for name, switch in GAMES["classified"].switches.items():
            if "survive" in switch.affects and "sweep" not in switch.affects:
                value = getattr(part.rules, name)
                if switch.names:  # a group may keep its name and change its members
                    value = {fold(locations.row_locations[row]) for row in locations.rows_in(value)}
                yield value

    return bool(shared(old.weapons, new.weapons)) and list(values(old)) != list(values(new))


def _names(part: ClassifiedDesign, *names: str) -> bool:
    return not part.rules.damage_formula.names.isdisjoint(names)


def _shared_blows(old: ClassifiedDesign, new: ClassifiedDesign) -> dict[str, tuple[_Side, _Side]]:
    """The weapons that both have, and then the tables."""
    asked: Asked = {"toughness": sorted({*old.toughness, *new.toughness})}
    both = {
        "weapon": shared([each.name for each in old.weapons], [each.name for each in new.weapons]),
        "table": shared(old.locations.tables, new.locations.tables),
    }
    found = {}
    for axis, pairs in both.items():
        if pairs:
            was, now = zip(*pairs, strict=True)
            dfs: Asked = {}
            if axis == "table":  # a formula need have no answer where no weapon goes
                toughness, cools = (
                    sorted({*old.toughness, *new.toughness}),
                    [0, *old.cool, *new.cool],
                )
                usable = workable_dfs(old, was, DEFAULT_DF, toughness, cools)
                dfs = {"df": workable_dfs(new, now, usable, toughness, cools) or DEFAULT_DF}
            found[axis] = (
                _Side(old, asked | dfs | {axis: was}),
                _Side(new, asked | dfs | {axis: now}),
            )
    return found


def _one_hit(old: _Side, new: _Side) -> Iterator[pd.DataFrame]:
    """Without armor, and then with each that both have."""
    cools = sorted({0, *old.part.cool, *new.part.cool})
    old, new = old.asking(cool=cools), new.asking(cool=cools)
    # A degree that one design lacks has a chance of 0 there.
    fuller = max(old.part, new.part, key=lambda part: part.rules.top)
    figures = [figure.name for figure in SWEEP.figures_of(fuller)]
    bare = _Moved.of(SWEEP, figures, old, new)
    fresh = ~_repeats_a_table(old.part, new.part, bare)
    yield bare.cells(fresh & _more_than_with_less_cool(bare, len(cools)))
    for was, now in shared(old.part.armor, new.part.armor):
        worn = _Moved.of(SWEEP, figures, old.wearing(was.name), new.wearing(now.name))
        kept = fresh & _more_than_with_less_cool(worn, len(cools)) & (worn.sizes > bare.sizes)
        yield worn.cells(kept, armor=now.name)


def _more_than_with_less_cool(moved: _Moved, cools: int) -> Bools:
    """Whether each cell moved at all, and more than with any less Cool."""
    sizes = moved.sizes.reshape(-1, cools)
    with_less = np.zeros_like(sizes)
    with_less[:, 1:] = np.maximum.accumulate(sizes[:, :-1], axis=1)
    return (sizes > with_less).ravel()


def _repeats_a_table(old: ClassifiedDesign, new: ClassifiedDesign, moved: _Moved) -> Bools:
    """Where Cool only lowers the DF, a cell with Cool is one that is listed without."""
    was, now, _ = moved
    if _names(old, "cool", "weapon_df") or _names(new, "cool", "weapon_df"):
        return np.zeros(now.size, dtype=np.bool_)
    old_df = effective_df(old.rules, was["df"], was["cool"])
    new_df = effective_df(new.rules, now["df"], now["cool"])
    tables = set(shared(old.locations.tables, new.locations.tables))
    one_table = [pair in tables for pair in zip(was["table"], now["table"], strict=True)]
    listed = np.array(one_table) & (old_df == new_df) & np.isin(new_df, DEFAULT_DF)
    return np.asarray(listed & (now["cool"] > 0))


def _several_hits(old: _Side, new: _Side) -> pd.DataFrame:
    old, new = (side.asking(cool_pool=0, within=HITS) for side in (old, new))
    moved = _Moved.of(SURVIVE, ["p_down"], old, new)
    return moved.cells(moved.sizes > 0, ending=f", {WITHIN}")


def _words(old: Cell, new: Cell, armor: str | None) -> str:
    names = (name for name in ("weapon", "table", "df", "toughness") if name in new)
    cell = {name: either(old[name], new[name]) for name in names}
    return cell_words(cell | {"armor": armor, "cool": new.get("cool") or None})
