"""What a change of rule would do: the cells that it is tried on, and its largest shift in words."""

import math
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from sim.balance.audit.scope import Scope
from sim.balance.matchups import MATCHUPS, matchups, numbered, pairs_of_sides
from sim.balance.shifts import DIGITS, Baseline, Shift, chance_words, points, shifts
from sim.classified.character import NO_ARMOR
from sim.classified.questions import SURVIVE, SWEEP
from sim.core import limits
from sim.core.errors import InputError
from sim.core.text import listing, percent
from sim.design.games import GAMES
from sim.design.model import Design, game_part, hero_part
from sim.engine.grid import Cell
from sim.engine.lists import spread
from sim.engine.sampling import Sampling
from sim.hero.questions import FIGHT
from sim.hero.questions import SWEEP as HERO_SWEEP
from sim.output.labels import cell_words, scenes_words

_HITS = 3  # a short fight; over a long one, nearly any change comes to all or nothing
_POOLS = 5  # at most this many of the design's amounts of Cool are tried as pools
_TARGETS = 40  # HERO's first characters, each of whose attacks is tried against each
_DUELLISTS = 4
_TRIALS = 20_000
# The 95% error of a difference between two sampled chances is 1 point at the most. The largest
# of several differences needs twice that before it is believed.
_NOISE = 0.02


class Consequence(NamedTuple):
    """The most that a change of rule does."""

    words: str  # follows "If ..., "
    size: float  # how far a chance moves; NaN if that can't be measured
    weight: float


class ClassifiedHits:
    """Exact, over the design's weapons, Toughness and Cool; and for one hit, its armor."""

    def __init__(self, design: Design, scope: Scope) -> None:
        self._design, self._scope = design, scope
        self._one_hit = Baseline(SWEEP, scope.axes, design)
        self._lasting = cache(self._survival)
        self._pools = tuple(spread(scope.cool, _POOLS))
        self._bare = " without armor" if scope.armor else ""

    def consequence(self, changed: Design, on_one_hit: bool, policy: str | None) -> Consequence:
        """In the first of these that shows anything: one hit, a few, and a whole fight."""
        if found := (
            (self._on_one_hit(changed) if on_one_hit else None)
            or self._on_a_few_hits(changed, policy)
            or self._on_the_mean(changed, policy, self._pools)
            or self._with_more_cool(changed, policy)
        ):
            return found
        what = f"how long a target lasts{self._bare}"
        what = f"the chance of any degree, nor {what}," if on_one_hit else what
        blows = "any weapon" if self._scope.weapons else "DF 1-8"
        words = f"that would not change {what} for {blows} at the design's Toughness and Cool"
        return Consequence(words + self._scope.unaimed_words(), 0, 0)

    def _on_one_hit(self, changed: Design) -> Consequence | None:
        moved = self._one_hit.shifts(changed)
        shift = moved.largest(moved.new.axis("armor") != NO_ARMOR, moved.new.axis("cool"))
        # An effect that stands at several degrees may move by more than any one of them.
        among = " in a degree's chance" if self._scope.part.effects else ""
        return self._largest(shift, chance_words(shift.figure), among) if shift else None

    def _survival(self, figure: str, pools: tuple[int, ...]) -> Baseline:
        """One figure at a time, since a mean is slow, and is seldom needed."""
        cells = {"weapon": self._scope.axes["weapon"], "cool_pool": pools, "within": _HITS}
        return Baseline(SURVIVE, cells, self._design, [figure])

    def _on_a_few_hits(self, changed: Design, policy: str | None) -> Consequence | None:
        moved = self._lasting("p_down", self._pools).shifts(changed, {"policy": policy})
        if not (shift := moved.largest(moved.new.axis("cool_pool"))):
            return None
        found = self._largest(shift, f"chance of being down within {_HITS} hits", self._bare)
        # A policy is a player's choice, and no rule of the design.
        return found._replace(weight=found.weight * 0.75) if policy else found

    def _on_the_mean(
        self, changed: Design, policy: str | None, pools: tuple[int, ...]
    ) -> Consequence | None:
        moved = self._lasting("mean_attacks", pools).shifts(changed, {"policy": policy})
        old, new = (1 / each.values("mean_attacks") for each in (moved.old, moved.new))
        sizes = np.abs(new - old).round(DIGITS)  # as rates, so that "never" is 0
        if not sizes.any():
            return None
        shift = moved.at(int(sizes.argmax()))
        words = (
            f"no chance of being down within {_HITS} hits would move{self._bare} at the design's "
            f"Cool, but for {self._cell_words(shift.cell)} the mean hits to go down would go "
            f"{_means_words(shift.old, shift.new)}"
        )
        return Consequence(words, 0, 0.05)

    def _with_more_cool(self, changed: Design, policy: str | None) -> Consequence | None:
        for pool in (min(4 * self._scope.rules.cool_per_df, limits.COOL), limits.COOL):
            try:
                if found := self._on_the_mean(changed, policy, (pool,)):
                    return found
            except InputError:  # the formula need have no answer for Cool that nobody has
                return None
        return None

    def _largest(self, shift: Shift, chance: str, among: str = "") -> Consequence:
        size, where = abs(shift.change), self._cell_words(shift.cell)
        words = (
            f"the largest shift{among} would be {points(size)}: for {where}, "
            f"the {chance} would go from {percent(shift.old)} to {percent(shift.new)}"
        )
        return Consequence(words, size, size)

    def _cell_words(self, cell: Cell) -> str:
        blow = self._scope.blow_words(cell["table"], cell["df"])
        words = f"{blow} against Toughness {cell['toughness']}"
        if cell.get("armor", NO_ARMOR) != NO_ARMOR:
            words += f" wearing {cell['armor']}"
        if cell.get("cool"):
            words += f" with {cell['cool']} Cool spent"
        if cell.get("cool_pool"):
            words += f" with a pool of {cell['cool_pool']} Cool"
        return words


def _means_words(*means: float) -> str:
    """Two different means, with as many digits as it takes to tell them apart."""
    digits = next((n for n in range(1, DIGITS) if round(means[0], n) != round(means[1], n)), DIGITS)
    old, new = (f"{mean:,.{digits}f}" if np.isfinite(mean) else "never" for mean in means)
    return f"from {old} to {new}"


def on_hero_hits(design: Design, changed: Design, switch: str) -> Consequence:
    """Over the cast; if that shows nothing, over the sweep's default grid."""
    cast = hero_part(design).characters[:_TARGETS]
    attacks = [attack for character in cast for attack in character.attacks]
    among = {"attack": attacks, "target": [character.name for character in cast]}
    for cells in [among, {}] if cast else [{}]:
        moved = shifts(HERO_SWEEP, cells, design, changed)
        stuns, chance = moved.of("mean_stun_taken"), moved.largest()
        if not chance and not stuns.sizes.any():
            continue
        stun = stuns.largest() or stuns.at(0)
        words = (
            f"mean STUN would move by up to {abs(stun.change):.2f} "
            f"({_hero_words(stun.cell)}: {stun.old:.2f} to {stun.new:.2f}) and "
        )
        size = abs(chance.change) if chance else 0
        if chance:
            where = _hero_words(chance.cell, "con")
            words += (
                f"the largest shift in a chance would be {points(size)} ({where}: "
                f"{chance_words(chance.figure)} {percent(chance.old)} to {percent(chance.new)})"
            )
        else:
            words += "no chance would move"
        if cast and not cells:
            words = f"the characters' own attacks would not change, but {words}"
        return Consequence(words, size, max(size, 0.05))
    words = "no hit would change, among the characters or from DC 2 to 16"
    if switch == "min_stun_multiplier" and hero_part(design).played().rules.hit_locations:
        words += ": an attack that rolls a location takes its multiplier from there, as it stands"
    return Consequence(words, 0, 0)


def _hero_words(cell: Cell, *stats: str) -> str:
    """A target with no name is given by its defenses and these `stats`."""
    if "target" in cell:
        return f"{cell['attack']} against {cell['target']}"
    return cell_words({name: cell[name] for name in ("attack", "defense", "resistant", *stats)})


def on_duels(design: Design, changed: Design) -> Consequence:
    everyone = hero_part(design).characters
    cast = everyone[:_DUELLISTS]
    if len(cast) < 2:
        return Consequence("only fights would change, and a duel takes two characters", math.nan, 0)
    old, new = (_with(each, "hero", characters=cast) for each in (design, changed))
    shift = shifts(FIGHT, {}, old, new, ["p_win_a", "p_win_b"], _sampling()).largest()
    among, trials = f" among {listing(character.name for character in cast)}", "duels a pair"
    if not shift or not _is_believed(shift):
        return _within_noise(f"no chance of winning{among}", trials)
    winner, loser = (shift.cell[side] for side in ("ab" if shift.figure == "p_win_a" else "ba"))
    among = among if len(cast) < len(everyone) else ""
    return _sampled(shift, among, f"{winner}'s chance to beat {loser}", trials)


class Matchups:
    """The first few scenes."""

    def __init__(self, design: Design, system: str) -> None:
        self._design, self._system, part = design, system, game_part(design, system)
        self.scenes, tried = part.scenes[:MATCHUPS], matchups(part.scenes)
        self._rows = numbered(tried)
        self._words = {
            row.name: f'"{scene.name}" ({scene.a[0]} against {scene.b[0]})'
            for row, scene in zip(self._rows, tried, strict=True)
        }
        sides = (side for row in self._rows for side in (*row.a, *row.b))
        fighters = {name for side in sides for fight in side.fights for name in fight}
        self.cast = [who for who in part.characters if who.name in fighters]
        every = sum(map(pairs_of_sides, part.scenes))
        self.which = scenes_words(design, system)
        if len(self._rows) < every:
            self.which = f"the matchups tried ({len(self._rows)} of the scenes' {every:,})"

    def _with_rows(self, design: Design) -> Design:
        return _with(design, self._system, scenes=self._rows)

    @cached_property
    def _baseline(self) -> Baseline:
        question = GAMES[self._system].questions["scene"]
        return Baseline(question, {}, self._with_rows(self._design), ["p_win_a"], _sampling())

    def consequence(self, changed: Design) -> Consequence:
        shift, trials = self._baseline.shifts(self._with_rows(changed)).largest(), "trials a scene"
        if not shift or not _is_believed(shift):
            return _within_noise(f"no chance that side a wins in {self.which}", trials)
        chance = f"for {self._words[shift.cell['scene']]}, the chance that side a wins"
        return _sampled(shift, f" in {self.which}", chance, trials)


def _with(design: Design, system: str, **values: object) -> Design:
    return replace(design, **{system: replace(game_part(design, system), **values)})


def _sampling() -> Sampling:
    return Sampling(_TRIALS, seed=0, workers=1)


def _rounded_size(shift: Shift) -> float:
    """Between the whole points that a sentence gives."""
    return round(abs(round(shift.new, 2) - round(shift.old, 2)), 2)


def _is_believed(shift: Shift) -> bool:
    return shift.beyond_noise and _rounded_size(shift) > _NOISE


def _sampled(shift: Shift, among: str, chance: str, trials: str) -> Consequence:
    size = _rounded_size(shift)
    words = (
        f"the largest shift{among} would be about {points(size)}: {chance} would go from "
        f"{round(shift.old, 2):.0%} to {round(shift.new, 2):.0%} {_precision(trials)}"
    )
    return Consequence(words, size, size)


def _within_noise(no_chance: str, trials: str) -> Consequence:
    words = f"{no_chance} would move by more than about {points(_NOISE)} {_precision(trials)}"
    return Consequence(words, 0, 0)


def _precision(trials: str) -> str:
    return f"(sampled from {_TRIALS:,} {trials}, so good to about 1 point)"
