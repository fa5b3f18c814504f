"""Fights that drag on or end in a draw, and stats that are far off their cost."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice
from statistics import median
from typing import Any

from sim.balance.audit.findings import Finding
from sim.balance.matchups import MATCHUPS, matchups
from sim.core.errors import InputError
from sim.core.listener import quietly
from sim.core.text import listing
from sim.engine import scenes
from sim.engine.game import Game
from sim.engine.lists import spread
from sim.engine.sampling import Sampling
from sim.engine.sides import side_of
from sim.output.searches import points
from sim.searches.gains import measure
from sim.searches.matchup import Matchup
from sim.searches.playing import played

_SAMPLING = Sampling(4_000, seed=0, workers=1)
_DRAWS = 0.1
_LONG = {"mean_rounds": 20, "mean_seconds": 120}  # for each fight of a mission
_FAR = 3  # times what the same points gain in the other stats, at their median
_LEAST_GAIN = 0.03  # below which a stat is no bargain, whatever the others gain
_CLOSE = 0.1  # a close fight's chance is at least this far from 0 and 1


def fight_findings(game: Game, part: Any) -> Iterator[Finding]:
    """In the design's scenes; or if it has none, in duels between its characters."""
    asked = [
        {"a": it.a[0].text, "b": it.b[0].text, "first": it.first} for it in matchups(part.scenes)
    ]
    pairs = combinations(spread((side_of([it.name]).text for it in part.characters), 5), 2)
    fights = []
    for sides in asked or [{"a": a, "b": b} for a, b in islice(pairs, MATCHUPS)]:
        with suppress(InputError):  # a scene will tell of it
            fights.append(quietly(Matchup, game, part, sides))
    plays = ((it, it.unchanged) for it in fights)
    figures, found = game.questions["scene"].figures_of(part), {}
    for fight, counts in played(plays, scenes.tally_job, _SAMPLING, "audit", 2_000):
        tally = scenes.read_tally(fight.unchanged.spans, counts)
        found[fight] = {figure.name: float(figure.of(tally).value) for figure in figures}
    yield from _stalls(game, found)
    if close := [it for it in fights if _CLOSE <= found[it]["p_win_a"] <= 1 - _CLOSE]:
        yield from _off_cost(close[0])


def _sides(fight: Matchup) -> str:
    return f"{fight.cell['a']} against {fight.cell['b']}"


def _stalls(game: Game, found: dict[Matchup, dict[str, float]]) -> Iterator[Finding]:
    cases = []
    for fight, figures in found.items():
        faults = [
            f"lasts about {figures[name]:.0f} {name.removeprefix('mean_')}"
            for name, long in _LONG.items()
            if figures.get(name, 0) > long * len(fight.cell["b"].fights)
        ]
        if figures["p_draw"] >= _DRAWS:
            faults.append(f"is a draw about {figures['p_draw']:.0%} of the time")
        if faults:
            cases.append(f"{_sides(fight)} {listing(faults)}")
    if cases:
        sentence = f"Some fights drag on or settle nothing: {'; '.join(cases)} (sampled)."
        yield Finding("stalled fight", sentence, len(cases), 1.3, game.name)


def _off_cost(fight: Matchup) -> Iterator[Finding]:
    """About the same points go into each stat: the cost of one step of the dearest."""
    firsts = (change for stat in fight.stepped for change in fight.steps(stat, [1]))
    costs = {it.stat: cost for it in firsts if (cost := fight.cost(it))}
    if len(costs) < 2:
        return
    spent, own = max(costs.values()), {it.stat for it in fight.part.costs}
    builds = [(it,) for stat in costs for it in fight.steps(stat, [round(spent / costs[stat])])]
    tallies = quietly(measure, fight, builds, _SAMPLING, _SAMPLING.trials, "audit costs")
    # A published cost is not blamed for a defense that nobody in this fight attacks.
    gains = {
        build[0]: [float(end) * float(spent / (fight.cost(build[0]) or 1)) for end in tally.gain]
        for build, tally in tallies.items()
        if build and (tally.gained or tally.lost or build[0].stat in own)
    }
    cheap, dear = [], []
    for change, (_, low, high) in gains.items() if len(gains) > 1 else ():
        others = [ends for other, ends in gains.items() if other != change]
        gain = points(float(tallies[change,].gain.value), 0)
        words = f"{change} costs {float(fight.cost(change) or 0):g} and gains {gain}"
        if low > max(_FAR * median(it[2] for it in others), _LEAST_GAIN):
            cheap.append(words)
        elif max(_FAR * high, _LEAST_GAIN) < median(it[1] for it in others):
            dear.append(words)
    if cheap or dear:
        usual = points(median(ends[0] for ends in gains.values()), 0)
        sentence = (
            f"Some stats are far off their cost: for {fight.who.name} in {_sides(fight)}, a cost "
            f"of {float(spent):g} typically gains {usual} points of the chance to win, but "
            f"{'; '.join(cheap + dear)} (sampled)."
        )
        weight = 1.2 if own else 0.6  # the edition's costs are not the designer's doing
        yield Finding("stat off its cost", sentence, len(cheap + dear), weight, fight.game.name)
