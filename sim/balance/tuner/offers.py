"""Values that the designer could free, for goals that tuning can't meet. Each is tried."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from sim.balance.goals import Verdict
from sim.balance.tuner.budget import Budget, Stopped, unfinished
from sim.balance.tuner.result import Offer
from sim.balance.tuner.search import Candidates, shortfall
from sim.balance.tuner.search_space import SearchSpace, weapons_in
from sim.core.errors import InputError
from sim.core.text import fold
from sim.design import paths
from sim.design.free import MOST_VALUES, free_value, value_now
from sim.design.games import GAMES
from sim.design.model import Design, Free, Goal, game_part, parts_of

_MOST_OFFERS = 4  # for each goal
_TIMES, _MORE = 4, 10  # a value is tried up to this many times itself, and this much more
_LARGEST = (MOST_VALUES - _MORE - 1) // _TIMES


def offers_for(
    design: Design, verdicts: Sequence[Verdict], goals: Sequence[Goal], budget: Budget
) -> tuple[list[Offer], str]:
    """For those of `goals` that fail, with a note if time ran out. None breaks a met goal."""
    failing = [it for it in verdicts if not it.passed and it.goal in goals]
    met = [it.goal for it in verdicts if it.passed]
    offers: list[Offer] = []
    note = ""
    if not budget.has_clock:  # they would use up a report's limit on work
        return offers, note
    for place, before in enumerate(failing):
        seen: list[Offer] = []
        try:
            with budget.portion(1 / (len(failing) - place)):
                seen.extend(_tried(design, before, met, budget))
        except Stopped as stop:
            note = unfinished(str(stop), "freeing some other value may also help")
        best: dict[str, Offer] = {}
        for offer in sorted(seen, key=_rank):
            best.setdefault(offer.name, offer)
        offers += list(best.values())[:_MOST_OFFERS]
    return offers, note


def _rank(offer: Offer) -> tuple[float, int]:
    return 0 if offer.after.passed else shortfall(offer.after), abs(offer.new - offer.old)


def _tried(design: Design, before: Verdict, met: Sequence[Goal], budget: Budget) -> Iterator[Offer]:
    """Each trial that helped. The values take turns, so that all are seen if time is short."""
    budget.check()
    goal, given = before.goal, {free.path: free for free in design.free}
    free = {each.path: each for each in _freeable(design, goal)}
    space = SearchSpace(replace(design, free=tuple(free.values())), frozenset())
    candidates, goals = Candidates(space, budget), [goal, *met]
    turns = [(x, candidates.along(x, {}, goals)) for x in sorted(space.values_felt_by(goal))]
    for value, trials in turns:  # which grows meanwhile
        plan, nearness = next(trials, ({}, None))
        if not nearness:
            continue
        turns.append((value, trials))
        if nearness.found:
            after = nearness.found.verdicts[0]
        elif [it.goal for it in nearness.failed] == [goal] and not nearness.doubtful:
            after = nearness.failed[0]
        else:
            continue
        beyond_noise = after.low > before.high or after.high < before.low
        if after.passed or (beyond_noise and shortfall(after) < shortfall(before)):
            own, now = given.get(value.name), space.free_now[value.name]
            new, had = now + plan[value], own.values if own else ()
            if new not in had and not (own and own.locked):
                span = f"{min(now, new, *had)}-{max(now, new, *had)}"
                name = (own or free[value.name]).name
                yield Offer(name, goal.system, span, now, new, before, after)


def _freeable(design: Design, goal: Goal) -> Iterator[Free]:
    """Those that are whole numbers, each with a wide range."""
    parts = parts_of(design)
    for path, short in _touched(design, goal):
        with suppress(InputError):
            value, name = paths.find(parts, path), path
            if type(value.read(2)) is not int:
                continue
            with suppress(InputError):
                name = short if paths.find(parts, short).path == path else path
            now = value_now(design, free_value(value, name, 2), _LARGEST)
            numbers = []
            for number in range(min(now, _LARGEST) * _TIMES + _MORE + 1):
                with suppress(InputError):
                    numbers.append(value.read(number))
            yield free_value(value, name, numbers)


def _touched(design: Design, goal: Goal) -> Iterator[tuple[str, str]]:
    """Paths, in full and in short: of its question's switches, and of the things that it names."""
    game = GAMES[goal.system]
    for name, switch in game.switches.items():
        if goal.asks in switch.affects:
            yield f"{game.name}.{name}", name
    cells = [x for grid in goal.grids(design) for axis in grid for x in grid.distinct(axis)]
    named = fold(" ".join(map(str, [*cells, *dict(goal.axes).values(), *weapons_in(design, goal)])))
    for things in game.things(game_part(design, goal.system)):
        for name in things.names.known:
            if things.kind == "effects" or fold(name) in named:  # any hit may cause an effect
                for key in things.keys.known:
                    yield f"{game.name}.{things.kind}.{name}.{key}", f"{name}.{key}"
