"""A gain as an amount of one stat, read off that stat's own curve: "worth 14 Cool"."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from sim.engine.sampling import Sampling
from sim.searches.gains import DICE, Tally, measure
from sim.searches.matchup import Build, Matchup

# The curve is measured a stretch at a time, until it has passed every gain.
_STRETCHES = ((1, 2, 3, 4, 5, 6), (8, 10, 12, 15, 20), (25, 30, 40, 50))
_VAGUE = 3  # steps: no amount is given that could be off by more than this and than half itself
Curve = list[tuple[int, float, float]]  # steps, gain and error, outward from none; all unsigned


def amounts(
    matchup: Matchup, unit: str, rows: Mapping[Build, Tally], sampling: Sampling, trials: int | None
) -> dict[str, list[float]]:
    """`amount` for each row; or else `amount_beyond`, an amount that it is surely past."""
    gains = [float(tally.gain.value) for tally in rows.values()]
    curves = {
        sign: _curve(matchup, unit, sign, max(sign * it for it in gains), sampling, trials)
        for sign in (1, -1)
    }
    found = []
    for ([change], tally), gain in zip(rows.items(), gains, strict=True):
        sign = -1 if gain < 0 else 1
        amount, beyond = read_off(curves[sign], abs(gain), tally.error)
        if change.stat == unit and change.steps:
            sign, amount, beyond = 1, change.steps, np.nan
        found.append((sign * amount + 0.0, sign * beyond + 0.0))
    return {"amount": [it[0] for it in found], "amount_beyond": [it[1] for it in found]}


def _curve(
    matchup: Matchup, unit: str, sign: int, reach: float, sampling: Sampling, trials: int | None
) -> Curve:
    curve: Curve = [(0, 0, 0)]
    for stretch in _STRETCHES:
        if max(gain - 2 * error for _, gain, error in curve) >= reach:
            break
        builds = [(it,) for it in matchup.steps(unit, (sign * steps for steps in stretch))]
        for build, tally in measure(matchup, builds, sampling, trials, DICE).items():
            if build:
                curve.append(
                    (abs(build[0].steps or 0), sign * float(tally.gain.value), tally.error)
                )
    return curve


def read_off(curve: Curve, gain: float, error: float) -> tuple[float, float]:
    """The amount; or where the curve ends or flattens first, the most that it is surely beyond."""
    if all(each <= its_error for _, each, its_error in curve):
        return np.nan, np.nan
    least, most = _reaches(curve, gain - error, lean=1), _reaches(curve, gain + error, lean=-1)
    amount = _reaches(curve, gain, lean=0)
    if most < np.inf and most - least <= max(_VAGUE, amount / 2):
        return amount, np.nan
    return np.nan, int(min(least, curve[-1][0])) or np.nan


def _reaches(curve: Curve, gain: float, lean: int) -> float:
    """The steps at which it first gets there, with each point moved by `lean` times its error."""
    if gain <= 0:
        return 0
    points = [(steps, each + lean * error) for steps, each, error in curve]
    for (start, low), (end, high) in pairwise(points):
        if high >= gain:
            return start + (end - start) * (gain - low) / (high - low)
    return np.inf
