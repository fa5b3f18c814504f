"""Measuring a change of rule exactly: on one hit, and on how long a target lasts."""

from typing import Any

import numpy as np
import pandas as pd

from sim import classified
from sim.balance.audit.assumed import Shift
from sim.balance.audit.scope import Scope
from sim.balance.comparison.shifts import DIGITS, chance_words, most_moved, points
from sim.classified.character import NO_ARMOR
from sim.classified.questions import SURVIVE
from sim.core import limits
from sim.core.errors import InputError
from sim.core.text import percent
from sim.design.model import Design, classified_part
from sim.engine.arrays import Floats
from sim.engine.grid import Cell, Grid
from sim.engine.lists import spread

_HITS = 3  # a short fight; over a long one, nearly any change comes to all or nothing
_POOLS = 5  # at most this many of the design's amounts of Cool are tried as pools


class ExactGauge:
    """Over the design's weapons, Toughness and Cool; and for one hit, its armor."""

    def __init__(self, design: Design, scope: Scope) -> None:
        self.design, self.scope = design, scope
        self._pools = spread(scope.cool, _POOLS)
        self._lasting: dict[tuple[object, ...], tuple[Grid, Floats]] = {}
        self._hits = self._sweep(design)
        self._bare = " without armor" if scope.armor else ""

    def _sweep(self, design: Design) -> pd.DataFrame:
        return classified.sweep(design, **self.scope.axes, exact=True)

    def _cell(self, cell: "Cell | pd.Series[Any]", cool: int, pool: bool = False) -> str:
        blow = self.scope.blow_words(cell["table"], cell["df"])
        worn = cell.get("armor", NO_ARMOR)
        armor = "" if worn == NO_ARMOR else f" wearing {worn}"
        spent = f" with a pool of {cool} Cool" if pool else f" with {cool} Cool spent"
        return f"{blow} against Toughness {cell['toughness']}{armor}{spent if cool else ''}"

    def one_hit(self, changed: Design) -> Shift | None:
        moved = most_moved(self._hits, self._sweep(changed))
        sizes = moved["change"].abs().to_numpy()
        if not sizes.any():
            return None
        # On a tie, a cell without armor, and then that with the least Cool.
        at = int(np.lexsort((self._hits["cool"], self._hits["armor"] != NO_ARMOR, -sizes))[0])
        cell, row = self._hits.iloc[at], moved.iloc[at]
        where = self._cell(cell, cell["cool"])
        chance = chance_words(row["figure"])
        return _largest(where, chance, row["old"], row["new"], float(sizes[at]))

    def survival(self, changed: Design, policy: str | None) -> Shift | None:
        grid, before, after = self._survive("p_down", self._pools, changed, policy)
        sizes = np.abs(after - before).round(DIGITS)
        if not sizes.any():
            shift = self._over_more_hits(self._pools, changed, policy)
            return shift or self._with_more_cool(changed, policy)
        at = int(np.lexsort((grid["cool_pool"], -sizes))[0])
        cell, chance = grid.cell(at), f"chance of being down within {_HITS} hits"
        where = self._cell(cell, cell["cool_pool"], pool=True)
        shift = _largest(where, chance, before[at], after[at], sizes[at], self._bare)
        # A policy is a player's choice, and no rule of the design.
        return shift._replace(weight=shift.weight * 0.75) if policy else shift

    def _with_more_cool(self, changed: Design, policy: str | None) -> Shift | None:
        for pool in (min(4 * self.scope.rules.cool_per_df, limits.COOL), limits.COOL):
            try:
                if shift := self._over_more_hits([pool], changed, policy):
                    return shift
            except InputError:  # the formula need have no answer for Cool that nobody has
                return None
        return None

    def _over_more_hits(
        self, pools: list[int], changed: Design, policy: str | None
    ) -> Shift | None:
        grid, before, after = self._survive("mean_attacks", pools, changed, policy)
        sizes = np.abs(1 / before - 1 / after).round(DIGITS)  # "never" becomes 0
        if not sizes.any():
            return None
        at = int(sizes.argmax())
        cell = grid.cell(at)
        words = (
            f"no chance of being down within {_HITS} hits would move{self._bare} at the design's "
            f"Cool, but for {self._cell(cell, cell['cool_pool'], pool=True)} the mean hits to go "
            f"down would go {_lasts(before[at], after[at])}"
        )
        return Shift(words, 0, 0.05)

    def _survive(
        self, figure: str, pools: list[int], changed: Design, policy: str | None
    ) -> tuple[Grid, Floats, Floats]:
        """The cells, and one figure before and after. A mean is slow, and is seldom needed."""

        def lasting(design: Design, policy: str | None) -> tuple[Grid, Floats]:
            asked = {"cool_pool": pools, "within": _HITS, "policy": policy}
            part = classified_part(design)
            grid = SURVIVE.grid(part, asked | {"weapon": self.scope.axes["weapon"]})
            return grid, SURVIVE.exactly(part, grid, [figure])[figure]

        if (key := (figure, *pools)) not in self._lasting:
            self._lasting[key] = lasting(self.design, None)
        return *self._lasting[key], lasting(changed, policy)[1]

    def nothing(self, on_one_hit: bool) -> Shift:
        what = f"how long a target lasts{self._bare}"
        what = f"the chance of any degree, nor {what}," if on_one_hit else what
        blows = "any weapon" if self.scope.weapons else "DF 1-8"
        return Shift(
            f"that would not change {what} for {blows} at the design's Toughness and Cool", 0, 0
        )


def _largest(
    where: str, chance: str, old: float, new: float, size: float, among: str = ""
) -> Shift:
    words = (
        f"the largest shift{among} would be {points(size)}: for {where}, the {chance} "
        f"would go from {percent(old)} to {percent(new)}"
    )
    return Shift(words, size, size)


def _lasts(*means: float) -> str:
    """Two different means, with as many digits as it takes to tell them apart."""
    digits = next((n for n in range(1, DIGITS) if round(means[0], n) != round(means[1], n)), DIGITS)
    old, new = (f"{mean:,.{digits}f}" if np.isfinite(mean) else "never" for mean in means)
    return f"from {old} to {new}"
