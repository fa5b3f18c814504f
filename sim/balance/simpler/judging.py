"""The simpler design of one kind, and what it costs in hits, goals and scenes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from sim.balance.goals import Verdict, judge
from sim.balance.matchups import matchups, numbered
from sim.balance.shifts import DIGITS, Baseline, Shift
from sim.balance.simpler.fitting import Fitting, best_ratings, degrees, with_columns
from sim.balance.simpler.kinds import Kind
from sim.balance.simpler.redesign import redesigned, set_aside
from sim.balance.simpler.search import Fit
from sim.classified.character import NO_ARMOR
from sim.classified.questions import SCENE
from sim.classified.section import ClassifiedDesign
from sim.core import limits
from sim.design.model import Design, Goal, classified_part
from sim.engine.arrays import Floats
from sim.engine.sampling import Sampling

_MOST_RIVALS = 16  # of the fits that are equally close, that are judged on the goals at a time
_NEAR = 0.02  # the share of hits by which a fit on the design's own scale may be worse
Scenes = list[tuple[str, Shift]]  # each one's name, and its largest shift


@dataclass(frozen=True, eq=False)
class Candidate:
    kind: Kind  # only what the original lacked
    design: Design
    changed: float
    by_weapon: Floats  # the share of each one's hits that change
    by_row: Floats
    with_cool: float | None  # as `changed`, over the design's amounts of Cool; None if it has none
    in_armor: float | None
    goals: Sequence[tuple[Verdict, Verdict]]  # before and after, of those that keep their meaning
    scenes: Scenes
    own_scale: "Candidate | None" = None  # nearly as close, with the old DFs and thresholds

    @property
    def lost(self) -> list[Verdict]:
        return [new for old, new in self.goals if old.passed and not new.passed]

    @property
    def cost(self) -> tuple[int, float]:
        return len(self.lost), self.changed + largest_shift(self.scenes)

    @property
    def gained(self) -> list[Verdict]:
        return [new for old, new in self.goals if new.passed and not old.passed]


def largest_shift(scenes: Scenes) -> float:
    return max((abs(shift.change) for _, shift in scenes), default=0)


def _changed(
    old: ClassifiedDesign, new: ClassifiedDesign, cool: Sequence[int] = (0,), armor: str = NO_ARMOR
) -> Floats:
    """By weapon and row, the share of hits whose degree differs."""

    @cache
    def share(table: str, was: int, now: int) -> Floats:
        differs = degrees(old, (table, was), cool, armor) != degrees(new, (table, now), cool, armor)
        return np.asarray(differs.mean(axis=1))

    return np.array([share(it.table, it.df, new.weapon(it.name).df) for it in old.weapons])


class Original:
    """A design's own verdicts and odds, worked once for all of its candidates."""

    def __init__(self, design: Design, sampling: Sampling) -> None:
        self.design, self.part, self.sampling = design, classified_part(design), sampling
        aside = {each.name for each in set_aside(design) if each.key == "goals"}
        goals = (it for it in design.goals if it.system == "classified" and it.name not in aside)
        self.verdicts = [judge(design, goal) for goal in goals]
        self._blows = Counter((it.table, it.df) for it in self.part.weapons)
        self._met = [verdict.goal for verdict in self.verdicts if verdict.passed]
        self._matchups = [it for scene in self.part.scenes for it in matchups([scene])]
        if self._matchups:
            self._odds = Baseline(SCENE, {}, self._playing(design), ["p_win_a"], sampling)

    def _playing(self, design: Design) -> Design:
        part = replace(classified_part(design), scenes=numbered(self._matchups))
        return replace(design, classified=part)

    def _scenes(self, new: Design) -> Scenes:
        if not self._matchups:
            return []
        moved, largest = self._odds.shifts(self._playing(new)), dict[str, Shift]()
        for row in np.argsort(-moved.sizes, kind="stable").tolist():
            largest.setdefault(self._matchups[row].name, moved.at(row))
        return [(scene.name, largest[scene.name]) for scene in self.part.scenes]

    def _lost(self, new: Design, goals: Sequence[Goal]) -> list[Goal]:
        """Quickly, for choosing."""
        return [it for it in goals if not judge(new, it, trials=[self.sampling.trials]).passed]

    def _closest(self, kind: Kind) -> Design:
        """Of equal fits, that which keeps the most goals, and then the smallest."""
        fitting = Fitting(self.part, kind, self._blows)
        search = fitting.search

        @cache
        def design_of(fit: Fit) -> Design:
            return redesigned(self.design, fitting.part(search.finished(fit)))

        @cache
        def lost(fit: Fit) -> list[Goal]:
            return self._lost(design_of(fit), self._met)

        best, *others = search.closest(fitting.own)
        while lost(best):
            rivals = search.unlike([*others, *search.beside(best)])[:_MOST_RIVALS]
            # Only one that wins a goal back is worth judging on them all.
            rivals = [it for it in rivals if self._lost(design_of(it), lost(best)) != lost(best)]
            if not (better := [it for it in rivals if len(lost(it)) < len(lost(best))]):
                break
            best = min(better, key=lambda it: (len(lost(it)), search.rank(it)))
        return design_of(best)

    def _priced(self, new: Design) -> tuple[Design, Scenes]:
        """Cool's price moves for as long as that keeps more goals, or brings the scenes closer."""

        @cache
        def at(price: int) -> tuple[Design, Scenes]:
            priced = new.with_value("classified.cool_per_df", price)
            return priced, self._scenes(priced)

        @cache
        def distance(price: int) -> float:
            priced, scenes = at(price)
            return 4 * len(self._lost(priced, self._met)) + largest_shift(scenes)  # goals first

        price, noise = self.part.rules.cool_per_df, 2 / self.sampling.trials**0.5
        for step in (-1, 1):
            while 0 < price + step <= limits.COOL:
                if distance(price + step) >= distance(price) - noise:
                    break
                price += step
        return at(price)

    def candidate(self, kind: Kind) -> Candidate:
        it = self._judged(kind, *self._priced(self._closest(kind)))
        old, new = self.part, classified_part(it.design)
        is_rescaled = (new.weapons, new.rules.thresholds) != (old.weapons, old.rules.thresholds)
        if kind.adds or not is_rescaled or (column := best_ratings(old, self._blows)) is None:
            return it
        columns = dict.fromkeys(old.locations.tables, column)
        own = redesigned(self.design, with_columns(old, columns))
        other = self._judged(kind, own, self._scenes(own))
        return replace(it, own_scale=other) if other.changed <= it.changed + _NEAR else it

    def _judged(self, kind: Kind, design: Design, scenes: Scenes) -> Candidate:
        old, new, ways = self.part, classified_part(design), self.part.locations.ways()

        def overall(*shares: Floats) -> float:
            return round(float(np.mean(shares, axis=(0, 1)) @ ways / ways.sum()), DIGITS)

        shares, cool = _changed(old, new), [amount for amount in old.cool if amount]
        armored = [_changed(old, new, armor=armor.name) for armor in old.armor]
        return Candidate(
            kind,
            design,
            overall(shares),
            by_weapon=shares @ ways / ways.sum(),
            by_row=shares.mean(axis=0),
            with_cool=overall(_changed(old, new, cool)) if cool else None,
            in_armor=overall(*armored) if armored else None,
            goals=[(before, judge(design, before.goal)) for before in self.verdicts],
            scenes=scenes,
        )
