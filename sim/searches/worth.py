"""What each stat, weapon, armor and attack is worth to one character in one fight."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from sim.core.errors import InputError, at
from sim.core.listener import each_notice_once, notice, progress, step
from sim.core.text import printable, quote
from sim.design.asking import CallKeywords, one_part
from sim.engine.costs import read_points
from sim.engine.estimates import ENDS, Estimate, confidence
from sim.engine.game import Game
from sim.engine.grid import for_result
from sim.engine.sampling import Sampling
from sim.searches.amounts import amounts
from sim.searches.builds import best_builds
from sim.searches.encounters import closer_fight
from sim.searches.gains import DICE, Tally, measure
from sim.searches.matchup import Build, Change, Matchup
from sim.searches.playing import sampling_with

_STEPS, _LARGER_STEPS = (1, 2, 3), (5, 10)
_SMALL = 0.05  # a gain below which the first steps say too little, and larger ones are taken
_SETTLED = 0.01  # a chance this near to 0 or 1 leaves a gain no room to show
_ENOUGH = 100  # trials, to tell that it is


@each_notice_once()
def answer_worth(game: Game, given: CallKeywords) -> pd.DataFrame:
    matchup = Matchup(game, one_part(game.questions["scene"], given), given)
    sampling = sampling_with(given, 1)
    trials = None if given["trials"] is None else sampling.trials
    if given["budget"] is None:
        with at("unit"):
            unit = None if given["unit"] is None else matchup.stepped_stat(given["unit"])
        frame = worth_of(matchup, sampling, trials, unit)
    elif given["unit"] is not None:
        raise InputError("unit: is for gains, and a budget gives builds; leave one out")
    else:
        with at("budget"):
            frame = builds_for(matchup, given["budget"], sampling, trials)
    if (trials or _ENOUGH) >= _ENOUGH and frame["gain"].max() < _SMALL:
        _note_if_settled(matchup, frame.attrs["p_win_a"], sampling)
    return frame


def worth_of(
    matchup: Matchup, sampling: Sampling, trials: int | None = None, unit: str | None = None
) -> pd.DataFrame:
    """A row for each swap, and for the next few steps of each stat."""
    found: dict[Build, Tally] = {}
    ladders: dict[str, list[Build]] = {
        stat: [(it,) for it in matchup.steps(stat, _STEPS + _LARGER_STEPS) if matchup.allows((it,))]
        for stat in matchup.stepped
    }
    swaps: list[Build] = [(it,) for it in matchup.swaps()]
    asked: set[Build] = set()
    with progress("Playing", 4 + bool(unit)):
        for _ in range(4):  # the first step, then the largest, then the next few, then the rest
            steps = (it for ladder in ladders.values() for it in _wanted(ladder, found))
            new = [it for it in (*steps, *swaps) if it not in asked]
            asked.update(new)
            with step():
                if new:
                    found = measure(matchup, new, sampling, trials, DICE) | found
        listed = [it for ladder in ladders.values() for it in ladder] + swaps
        listed.sort(key=lambda it: matchup.stats.index(it[0].stat))
        rows = {it: found[it] for it in listed if it in found}
        frame = _frame(matchup, [_change_row(matchup, it[0], rows[it]) for it in rows], found[()])
        if unit:
            with step():
                frame = frame.assign(unit=unit, **amounts(matchup, unit, rows, sampling, trials))
    frame.attrs["at_limit"] = [stat for stat, ladder in ladders.items() if not ladder]
    return frame


def _wanted(ladder: list[Build], found: dict[Build, Tally]) -> list[Build]:
    """Of one stat's steps. If neither its first nor its largest turns any trial, that is all."""
    seen = [found[it] for it in ladder if it in found]
    if not seen:
        return ladder[:1]
    if not any(it.gained or it.lost for it in seen):
        return ladder[-1:]
    first = ladder[: len(_STEPS)]
    is_small = all(it in found and abs(found[it].gain.value) < _SMALL for it in first)
    return ladder if is_small else first


def curve(
    matchup: Matchup, stat: str, steps: Iterable[int], sampling: Sampling, trials: int | None = None
) -> pd.DataFrame:
    """The rows of `worth_of` for just these steps of one stat. They may be 0 or below."""
    builds = [(it,) for it in matchup.steps(matchup.stepped_stat(stat), steps)]
    found = measure(matchup, builds, sampling, trials, DICE)
    rows = [_change_row(matchup, it[0], found[it]) for it in builds if it in found]
    return _frame(matchup, rows, found[()])


def builds_for(
    matchup: Matchup, budget: object, sampling: Sampling, trials: int | None = None
) -> pd.DataFrame:
    best = best_builds(matchup, read_points(budget), sampling, trials)
    rows = [
        {"build": ", ".join(map(str, build)) or "no change"}
        | _figures(tally, sum(float(matchup.cost(it) or 0) for it in build), best.confidence)
        for build, tally in best.builds.items()
    ]
    frame = _frame(matchup, rows, best.unchanged)
    frame.attrs |= {"tried": best.tried, "searched": best.searched}
    if best.searched:
        notice(
            f"there are too many builds to try them all, so {best.tried:,} were searched; "
            "a better one may have been missed"
        )
    return frame


def _change_row(matchup: Matchup, change: Change, tally: Tally) -> dict[str, Any]:
    cost = matchup.cost(change)
    row = {"stat": change.stat, "change": change.words, "steps": change.steps}
    row["value"] = str(for_result(change.value))
    return row | _figures(tally, np.nan if cost is None else float(cost))


def _figures(tally: Tally, cost: float, level: float = 0.95) -> dict[str, Any]:
    def ends(name: str, estimate: Estimate) -> dict[str, float]:
        return {name + end: float(each) for end, each in zip(ENDS, estimate, strict=True)}

    with confidence(level):
        gain, p_win = tally.gain, tally.p_win
    per_cost = float(gain.value) / cost if cost > 0 else np.nan
    costs = {"cost": cost, "gain_per_cost": per_cost}
    method = {"method": "sampled", "trials": tally.trials}
    return {**ends("gain", gain), **costs, **ends("p_win_a", p_win), **method}


def _frame(matchup: Matchup, rows: list[dict[str, Any]], unchanged: Tally) -> pd.DataFrame:
    frame = pd.DataFrame([matchup.columns() | row for row in rows])
    frame = frame.astype({"steps": "Int64"} if "steps" in frame else {})
    frame.attrs["p_win_a"] = unchanged.wins / unchanged.trials
    frame.attrs["against_copy"] = matchup.cell["b"].fights == ((matchup.who.name,),)
    return frame


def _note_if_settled(matchup: Matchup, p_win: float, sampling: Sampling) -> None:
    if _SETTLED < p_win < 1 - _SETTLED:
        return
    how = "wins" if p_win > 0.5 else "loses or draws"
    how += " this fight every time" if p_win in (0, 1) else " this fight nearly every time"
    if closer := closer_fight(matchup.game, matchup.part, matchup.cell, sampling):
        advice = (
            f"against {quote(closer[0].text)} it wins about {closer[1]:.0%}, which would tell more"
        )
    else:
        advice = "no number of any one enemy makes a close fight, so change side a"
    side = printable(str(matchup.cell["a"]))
    notice(f"{side} already {how}, so a gain has no room to show; {advice}")
