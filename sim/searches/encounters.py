"""How many of each enemy side a can meet at each risk."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from sim.core import limits
from sim.core.errors import at
from sim.core.listener import advance, each_notice_once, progress
from sim.design.asking import CallKeywords, one_part
from sim.engine import lists, scenes
from sim.engine.arrays import Array
from sim.engine.estimates import ENDS, confidence
from sim.engine.game import Game
from sim.engine.grid import Cell, for_result
from sim.engine.risks import RISKS, Risk
from sim.engine.sampling import Sampling
from sim.engine.sides import Side, side_of
from sim.searches.matchup import need_characters
from sim.searches.playing import played, sampling_with

_FIRST, _GROWTH = 2_000, 5  # trials; and how many times as many, while a count is in doubt
_SURE = 0.999  # higher than usual, since a count is looked at several times
_CLOSE = 0.05  # a close fight's chance is at least this far from 0 and 1


class _Counts:
    """Side a against each number of one enemy, as far as that has been played."""

    def __init__(self, game: Game, part: Any, cell: Cell, enemy: str, most_trials: int) -> None:
        self.game, self.part, self.cell, self.enemy = game, part, cell, enemy
        self.most_trials = most_trials
        self.trials: dict[int, int] = {}
        self._tallies: dict[int, tuple[Any, Array]] = {}  # the columns' spans, and their counts

    def play(self, count: int) -> scenes.Play:
        return self.game.play(self.part, self.cell | {"b": side_of([self.enemy] * count)})

    def add(self, count: int, play: scenes.Play, trials: int, tally: Array) -> None:
        earlier = self._tallies[count][1] if count in self.trials else 0
        self._tallies[count] = play.spans, earlier + tally
        self.trials[count] = self.trials.get(count, 0) + trials

    def estimate(self, count: int, metric: str) -> list[float]:
        """With the ends of its interval."""
        figure = self.game.questions["scene"].figure(metric)
        return [*map(float, figure.of(scenes.read_tally(*self._tallies[count])))]

    def verdict(self, count: int, risk: Risk) -> tuple[bool, bool]:
        """Whether it meets the risk, and whether that is sure."""
        least = -math.inf if risk.min is None else risk.min
        most = math.inf if risk.max is None else risk.max
        with confidence(_SURE):
            value, low, high = self.estimate(count, risk.metric)
        is_sure = high < least or low > most or least <= low <= high <= most
        return least <= value <= most, is_sure

    def is_too_many(self, count: int, risk: Risk) -> bool:
        """A count that fails a risk's other bound is too few, so a larger one may meet it."""
        value = self.estimate(count, risk.metric)[0]
        if risk.metric == "p_win_a":
            return risk.min is not None and value < risk.min
        return risk.max is not None and value > risk.max

    def answer(self, risk: Risk) -> "_Answer":
        """By doubling and then halving, where more enemies can only make it worse.

        Any other figure may rise and fall, so each count is tried until one is too many.
        """
        met, failed = 0, limits.FIGHTERS + 1
        while failed - met > 1:
            count = met + 1
            if _only_worsens(risk):
                doubled = min(2 * met or 1, limits.FIGHTERS)
                count = doubled if failed > limits.FIGHTERS else (met + failed) // 2
            if count not in self.trials:
                return _Answer(met, True, [count])
            met, failed = (met, count) if self.is_too_many(count, risk) else (count, failed)
        resting_on = (met, failed) if _only_worsens(risk) else range(failed + 1)
        doubts = [it for it in resting_on if it in self.trials and not self.verdict(it, risk)[1]]
        wanted = [it for it in doubts if self.trials[it] < self.most_trials]
        against = _only_worsens(risk) and any(
            self.verdict(it, risk) == (it > met, True) for it in self.trials
        )
        fits = (it for it in self.trials if it <= met and self.verdict(it, risk)[0])
        return _Answer(max(fits, default=0), bool(doubts) or against, wanted)


class _Answer(NamedTuple):
    most: int
    in_doubt: bool
    wanted: list[int]  # the counts that need more trials


def _only_worsens(risk: Risk) -> bool:
    if risk.metric == "p_win_a":
        return risk.max is None
    return risk.metric in ("p_any_down_a", "mean_down_a") and risk.min is None


def _search(every: Sequence[_Counts], risks: Sequence[Risk], sampling: Sampling) -> None:
    """All go in step, so that the workers have several scenes at a time."""
    going, done = [(counts, risk) for counts in every for risk in risks], 0
    with progress("Sizing fights", len(going), timed=False):
        while going:
            wanted = {pair: pair[0].answer(pair[1]).wanted for pair in going}
            going, done = [pair for pair in going if wanted[pair]], len(going)
            advance(done - len(going))
            by_trials: dict[int, dict[tuple[_Counts, int], None]] = {}
            for counts, count in ((pair[0], count) for pair in going for count in wanted[pair]):
                by_trials.setdefault(counts.trials.get(count, 0), {})[counts, count] = None
            for so_far, some in by_trials.items():
                more = min(so_far * _GROWTH or _FIRST, sampling.trials) - so_far
                plays = (((*it, play := it[0].play(it[1])), play) for it in some)
                found = played(plays, scenes.tally_job, sampling, f"after {so_far}", more)
                for (counts, count, play), tally in found:
                    counts.add(count, play, more, tally)


@each_notice_once()
def answer_encounters(game: Game, given: CallKeywords) -> pd.DataFrame:
    part = one_part(game.questions["scene"], given)
    return encounters_of(game, part, given, sampling_with(given, scenes.TRIALS))


def encounters_of(game: Game, part: Any, asked: CallKeywords, sampling: Sampling) -> pd.DataFrame:
    """`asked` has the axes of a scene, but its `b` lists characters. Any may be left out."""
    need_characters(game, part)
    with at("b"):
        enemies = [each.name for each in part.characters]
        if asked.get("b") is not None:
            enemies = [*lists.names(asked["b"], part.character_names)]
    usual = part.scenes[0].a[0].text if part.scenes else part.characters[0].name
    sides = {"a": usual if asked.get("a") is None else asked["a"], "b": enemies[0]}
    grid, risks = game.questions["scene"].grid(part, {**asked, **sides}), part.risks or RISKS
    cells = map(grid.cell, range(grid.size))
    every = [_Counts(game, part, cell, it, sampling.trials) for cell in cells for it in enemies]
    _search(every, risks, sampling)
    return pd.DataFrame(_row(counts, risk) for counts in every for risk in risks)


def _row(counts: _Counts, risk: Risk) -> dict[str, Any]:
    most, in_doubt, _ = counts.answer(risk)
    row = {name: for_result(value) for name, value in counts.cell.items()}
    row |= {"b": counts.enemy, "risk": risk.name, "count": most}
    row |= {"or_more": most == limits.FIGHTERS, "in_doubt": in_doubt, "metric": risk.metric}
    row |= {
        end: math.nan if it is None else it for end, it in (("min", risk.min), ("max", risk.max))
    }
    for name, count in (("value", most), ("next", most + 1)):
        found = counts.estimate(count, risk.metric) if count in counts.trials else [math.nan] * 3
        row |= {name + end: each for end, each in zip(ENDS, found, strict=True)}
    trials = max(counts.trials.get(count, 0) for count in (most, most + 1))
    return row | {"method": "sampled", "trials": trials}


def closer_fight(
    game: Game, part: Any, cell: Cell, sampling: Sampling
) -> tuple[Side, float] | None:
    """A side b that makes a close fight, and side a's chance. Its own enemies are tried first."""
    own = (name for fight in cell["b"].fights for name in fight)
    for enemy in dict.fromkeys([*own, *(each.name for each in part.characters)]):
        counts = _Counts(game, part, cell, enemy, _FIRST)
        _search([counts], [Risk("even", "p_win_a", min=0.5)], replace(sampling, trials=_FIRST))
        chances = {count: counts.estimate(count, "p_win_a")[0] for count in counts.trials}
        count = min(chances, key=lambda it: abs(chances[it] - 0.5))
        if _CLOSE <= chances[count] <= 1 - _CLOSE:
            return side_of([enemy] * count), chances[count]
    return None
