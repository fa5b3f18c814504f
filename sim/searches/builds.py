"""The best ways to spend some points: all are tried if they are few, and else they are searched."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from sim.core import limits
from sim.core.errors import InputError
from sim.core.listener import progress, step
from sim.engine.lists import spread
from sim.engine.sampling import Sampling
from sim.searches.gains import Tally, measure
from sim.searches.matchup import Build, Change, Matchup

SHOWN = 10
_EVERY = 500  # builds, up to which all are tried
_SEARCHED = 3_000  # builds, at which a search stops
_LEADERS = 3  # the builds that a search goes on from
_CUTS = 4  # the ways to take points from a stat
_FINALISTS = 30
_GLANCE, _TRIALS = 4_000, 20_000
Picks = tuple[int, ...]  # for each stat that has a cost, a place among its options


class Best(NamedTuple):
    builds: dict[Build, Tally]  # best first
    unchanged: Tally
    tried: int
    searched: bool

    @property
    def confidence(self) -> float:
        """At which all their intervals hold at once, so that the first's isn't flattered."""
        return 1 - 0.05 / len(self.builds)


class _Shop:
    """Each stat's options, cheapest first. None leaves it as it is."""

    def __init__(self, matchup: Matchup, budget: Decimal) -> None:
        self.budget = budget
        priced: dict[str, dict[Change | None, Decimal]] = {}
        for change in matchup.swaps():
            if (cost := matchup.cost(change)) is not None:
                priced.setdefault(change.stat, {None: Decimal(0)})[change] = cost
        most = budget - sum(min(each.values()) for each in priced.values())  # a swap may pay back
        for stat in matchup.stepped:
            for change in matchup.steps(stat, range(1, limits.STAT)):
                if (cost := matchup.cost(change)) is None:
                    break
                options = priced.setdefault(stat, {None: Decimal(0)})
                if cost > most:
                    break
                options[change] = cost
        if not priced:
            raise InputError(
                "needs costs, and nothing that can change has one; add a line such as "
                f"{matchup.stepped[0]} = 2 under [{matchup.game.name}.costs] for each stat"
            )
        stats = [priced[stat] for stat in matchup.stats if stat in priced]
        self.options = [sorted(each, key=each.__getitem__) for each in stats]
        self.costs = [sorted(each.values()) for each in stats]
        self.nothing = tuple(each.index(None) for each in self.options)

    def build(self, picks: Picks) -> Build:
        return tuple(filter(None, (it[at] for it, at in zip(self.options, picks, strict=True))))

    def left(self, picks: Picks) -> Decimal:
        return self.budget - sum(it[at] for it, at in zip(self.costs, picks, strict=True))

    def every(self, picks: Picks, stat: int = 0) -> Iterator[Picks]:
        """That differ from these at this stat and after, where these have the cheapest."""
        if stat == len(picks):
            yield picks
            return
        for more in self.choices(picks, stat):
            yield from self.every(more, stat + 1)

    def choices(self, picks: Picks, stat: int) -> list[Picks]:
        """With each option of this stat that can be paid for."""
        most = self.left(picks) + self.costs[stat][picks[stat]]
        return [_put(picks, stat, at) for at, cost in enumerate(self.costs[stat]) if cost <= most]

    def neighbours(self, picks: Picks) -> Iterator[Picks]:
        """With some points taken from one stat or none, and all that are left put into another."""
        cuts = [picks]
        for stat, at in enumerate(picks):
            lower = {*spread(range(at), _CUTS), *range(at)[-2:]}
            cuts += [_put(picks, stat, each) for each in sorted(lower)]
        for cut in cuts:
            yield cut
            for stat, options in enumerate(self.options):
                is_swap = any(it and it.steps is None for it in options[:2])
                yield from self.choices(cut, stat)[0 if is_swap else -1 :]


def _put(picks: Picks, stat: int, at: int) -> Picks:
    return (*picks[:stat], at, *picks[stat + 1 :])


def best_builds(matchup: Matchup, budget: Decimal, sampling: Sampling, trials: int | None) -> Best:
    """The best of many was partly lucky, so those shown are played again on dice of their own."""
    shop, trials = _Shop(matchup, budget), trials or _TRIALS
    scores: dict[Picks, int] = {}

    def ranked(tried: Iterable[Picks], dice: str, trials: int) -> list[Picks]:
        """Best first, and of equals the cheapest. One that the game refuses comes last."""
        builds = {picks: shop.build(picks) for picks in tried}
        found = measure(matchup, builds.values(), sampling, trials, dice)
        scores.update({it: found[x].wins if x in found else -1 for it, x in builds.items()})
        return sorted(scores, key=lambda picks: (-scores[picks], -shop.left(picks)))

    every = list(islice(shop.every((0,) * len(shop.options)), _EVERY + 1))
    searched, glance = len(every) > _EVERY, min(trials, _GLANCE)
    with progress("Trying builds", 10, timed=False):
        with step(2 if searched else 8):
            order = ranked(shop.neighbours(shop.nothing) if searched else every, "glance", glance)
        leaders, followed = order if searched else [], set[Picks]()
        while leaders and len(scores) < _SEARCHED:
            followed.update(leaders)
            new = [it for leader in leaders for it in shop.neighbours(leader) if it not in scores]
            with step(6 * len(new) / _SEARCHED):
                order = ranked(new, "glance", glance)
            leaders = [it for it in order[:_LEADERS] if it not in followed]
        tried, finalists = sum(it >= 0 for it in scores.values()), _lean(shop, order, scores)
        scores.clear()
        with step():
            shown = [*map(shop.build, ranked(finalists, "finalists", trials)[:SHOWN])]
        with step():
            found = measure(matchup, shown, sampling, trials, "shown")
    shown.sort(key=lambda build: -found[build].wins)
    return Best({build: found[build] for build in shown}, found[()], tried, searched)


def _lean(shop: _Shop, order: list[Picks], scores: dict[Picks, int]) -> list[Picks]:
    """The first few, leaving out any that is just a better one with something added or left off."""

    def adds_to(more: Build, less: Build) -> bool:
        steps = {it.stat: it.steps or 0 for it in more}
        return all(it in more or 0 < (it.steps or 0) < steps.get(it.stat, 0) for it in less)

    # A spare point in a stat that does nothing by itself doesn't make a new build.
    alone = {it: build[0].stat for it in order if len(build := shop.build(it)) == 1}
    idle = {*alone.values()} - {alone[it] for it in alone if scores[it] != scores[shop.nothing]}
    kept: dict[Picks, Build] = {}
    better: list[Build] = []  # kept or not
    for picks in order[: order.index(shop.nothing) or 1]:  # the rest are worse than no change
        build = shop.build(picks)
        useful = tuple(it for it in build if it.stat not in idle)
        is_padded = any(adds_to(build, it) for it in kept.values())
        if not is_padded and not any(adds_to(it, useful) for it in better):
            kept[picks] = build
        if len(kept) == _FINALISTS:
            break
        better.append(build)
    return list(kept)
