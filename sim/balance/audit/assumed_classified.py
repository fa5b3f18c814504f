"""How much each assumed rule of Classified matters."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from sim import classified
from sim.balance.audit.assumed import Shift, assumption, flips, other_values
from sim.balance.audit.findings import Finding
from sim.balance.audit.scope import Scope
from sim.balance.comparison.shifts import DIGITS, chance_words, most_moved, points
from sim.balance.goals import judge
from sim.classified.game import CLASSIFIED
from sim.classified.injury import DEGREES
from sim.core import limits
from sim.core.text import fold, listing, percent
from sim.design.loading import as_design
from sim.design.model import Design
from sim.engine.lists import spread

_HITS = 3  # a short fight; over a long one, nearly any change comes to all or nothing
_POOLS = 5  # at most this many of the design's amounts of Cool are tried as pools
_POLICIES = {
    "steady": "Cool were spent one step on every hit",
    "planned": "Cool were spent as well as it can be before the location roll",
}


def classified_assumptions(design: Design, scope: Scope) -> Iterator[Finding]:
    verdicts = [judge(design, goal) for goal in design.goals if goal.system == "classified"]
    gauge = _Gauge(design, scope)
    tried = set()
    for change, switch, value in _one_hit_changes(scope):
        changed = design.with_value(f"classified.{switch}", value)
        shift = gauge.one_hit(changed) or gauge.survival({f"classified.{switch}": value})
        shift = shift or gauge.nothing("the degree of a hit, nor how long a target lasts,")
        if switch in tried:  # its step the other way tells much the same story
            shift = shift._replace(weight=shift.weight / 2)
        tried.add(switch)
        yield assumption(design, "classified", change, shift, flips(verdicts, changed))
    # Goals are about one hit, so none of these can flip one.
    for change, settings, axes in _survival_changes(scope):
        shift = gauge.survival(settings, **axes) or gauge.nothing("how long a target lasts")
        yield assumption(design, "classified", change, shift, [])


def _one_hit_changes(scope: Scope) -> Iterator[tuple[str, str, object]]:
    rules = scope.rules
    first, middle, last = rules.ties
    other, now, then = ("upper", 1, 2) if middle == "lower" else ("lower", 2, 1)
    yield (
        f"damage of exactly {rules.thresholds[1]} × Toughness were a {DEGREES[then]}, "
        f'not a {DEGREES[now]} (the middle of ties = "{other}")',
        "ties",
        (first, other, last),
    )
    yield from other_values(CLASSIFIED, rules)


def _survival_changes(scope: Scope) -> Iterator[tuple[str, dict[str, object], dict[str, Any]]]:
    if spared := scope.rules.never_down:
        change = f"an injury to the {listing(spared, 'or', 4)} could put a target down"
        yield f"{change} (never_down = [])", {"never_down": ()}, {}
    elif len(scope.locations.names) > 1:
        spared = _least_vital(scope)
        change = f"no injury to the {listing(spared, 'or', 4)} put a target down"
        yield f"{change} (never_down)", {"never_down": spared}, {}
    yield "a 2DI put a target down, and not only a 3DI (down_at 2)", {}, {"down_at": 2}
    for policy, words in _POLICIES.items():
        change = f"{words}, not saved for the hits that need it"
        yield f"{change} (policy {policy}, not clutch)", {}, {"policy": policy}


def _least_vital(scope: Scope) -> tuple[str, ...]:
    """The hands, which are the post's own example; else the location with the lowest ratings."""
    places = scope.locations.names
    if hands := tuple(place for place in places if re.search(r"\bhands?\b", fold(place))):
        return hands
    highest = np.max(list(scope.ratings.values()), axis=0)
    return (min(places, key=lambda place: highest[scope.locations.rows_at(place)].max()),)


class _Gauge:
    """Measures a change of rule over the weapons, Toughness and Cool that the design uses."""

    def __init__(self, design: Design, scope: Scope) -> None:
        self.design, self.scope = design, scope
        weapons = [names[0] for names in scope.weapons.values()]
        self.blows: dict[str, Any] = {"weapon": weapons or None, "exact": True}
        self.pools = spread(scope.cool, _POOLS)
        self._lasting: dict[tuple[int, ...], pd.DataFrame] = {}

    @cached_property
    def _hits(self) -> pd.DataFrame:
        return classified.sweep(self.design, **self.blows)

    def _cell(self, cell: "pd.Series[Any]", cool: int, pool: bool = False) -> str:
        blow = self.scope.blow_words(cell["table"], cell["df"])
        spent = f" with a pool of {cool} Cool" if pool else f" with {cool} Cool spent"
        return f"{blow} against Toughness {cell['toughness']}{spent if cool else ''}"

    def one_hit(self, changed: Design) -> Shift | None:
        moved = most_moved(self._hits, classified.sweep(changed, **self.blows))
        sizes = moved["change"].abs().to_numpy()
        if not sizes.any():
            return None
        at = int(np.lexsort((self._hits["cool"], -sizes))[0])  # on a tie, the least Cool
        cell, row = self._hits.iloc[at], moved.iloc[at]
        where = self._cell(cell, cell["cool"])
        chance = chance_words(row["figure"])
        return _largest(where, chance, row["old"], row["new"], float(sizes[at]))

    def survival(self, settings: dict[str, object], **axes: Any) -> Shift | None:
        before, after = self._survive(self.pools, settings, axes)
        sizes = (after["p_down"] - before["p_down"]).abs().round(DIGITS).to_numpy()
        if sizes.any():
            at = int(np.lexsort((before["cool_pool"], -sizes))[0])
            old, new = before.iloc[at], after.iloc[at]
            where = self._cell(old, old["cool_pool"], pool=True)
            chance = f"chance of being down within {_HITS} hits"
            shift = _largest(where, chance, old["p_down"], new["p_down"], float(sizes[at]))
            # These rules are asked for with each question, and aren't part of the design.
            return shift._replace(weight=shift.weight * 0.75) if axes else shift
        return self._in_the_long_run(settings, axes)

    def _in_the_long_run(self, settings: dict[str, object], axes: dict[str, Any]) -> Shift | None:
        """For a rule that needs a longer fight, or more Cool, before it acts."""
        ample = min(4 * self.scope.rules.cool_per_df, limits.COOL)
        for pools in (self.pools, [ample], [limits.COOL]):
            before, after = self._survive(pools, settings, axes)
            pace = 1 / before["mean_attacks"] - 1 / after["mean_attacks"]  # "never" becomes 0
            sizes = pace.abs().round(DIGITS).to_numpy()
            if sizes.any():
                old, new = before.iloc[int(sizes.argmax())], after.iloc[int(sizes.argmax())]
                lasts = _lasts(old["mean_attacks"], new["mean_attacks"])
                words = (
                    f"nothing would change in the first {_HITS} hits with the design's Cool, but "
                    f"for {self._cell(old, old['cool_pool'], pool=True)} the mean hits to go down "
                    f"would go {lasts}"
                )
                return Shift(words, 0, 0.05)
        return None

    def _survive(
        self, pools: list[int], settings: dict[str, object], axes: dict[str, Any]
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        asked: dict[str, Any] = self.blows | {"cool_pool": pools, "within": _HITS}
        if tuple(pools) not in self._lasting:
            self._lasting[tuple(pools)] = classified.survive(self.design, **asked)
        changed = as_design(self.design, settings)
        return self._lasting[tuple(pools)], classified.survive(changed, **asked, **axes)

    def nothing(self, what: str) -> Shift:
        blows = "any weapon" if self.scope.weapons else "DF 1-8"
        return Shift(
            f"that would not change {what} for {blows} at the design's Toughness and Cool", 0, 0
        )


def _largest(where: str, chance: str, old: float, new: float, size: float) -> Shift:
    words = (
        f"the largest shift would be {points(size)}: for {where}, the {chance} "
        f"would go from {percent(old)} to {percent(new)}"
    )
    return Shift(words, size, size)


def _lasts(*means: float) -> str:
    """Two different means, with as many digits as it takes to tell them apart."""
    digits = next((n for n in range(1, DIGITS) if round(means[0], n) != round(means[1], n)), DIGITS)
    old, new = (f"{mean:,.{digits}f}" if np.isfinite(mean) else "never" for mean in means)
    return f"from {old} to {new}"
