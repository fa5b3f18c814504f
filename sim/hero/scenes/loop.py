"""The clock of a scene, over many trials at once. Who acts when doesn't depend on the dice."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from sim.core.listener import check_cancelled
from sim.engine.arrays import Bools, Ints
from sim.engine.scenes import WINNERS, Trials, winners
from sim.engine.trial_dice import TrialDice, successes, worth_dropping
from sim.hero.character import Character
from sim.hero.duels.speed import SEGMENTS, TIME_LIMIT, order_of_action, segment_of
from sim.hero.rules import HeroRules
from sim.hero.scenes.lookups import Attacker, attackers
from sim.hero.scenes.team import Hits, Team
from sim.hero.strikes import Setting

Cast = tuple[Character, ...]


class Fight(ABC):
    """A subclass rolls the attacks, and is told how the trials end."""

    def __init__(self, rules: HeroRules, teams: list[Team]) -> None:
        self.rules, self.teams, self.second = rules, teams, 0
        # A finished trial is played on until it is dropped, but its state is never read again.
        self.going: Bools = np.ones(len(teams[0].standing.count), dtype=np.bool_)

    @abstractmethod
    def attack(self, side: int, fighter: int, attacking: Bools) -> Hits:
        """Pick and roll, in the trials in which this fighter is attacking."""

    @abstractmethod
    def end(self, ended: Bools) -> None:
        """These trials have just ended."""

    def run(self) -> None:
        places = [
            (side, n) for side, team in enumerate(self.teams) for n in range(len(team.fighters))
        ]
        everyone = [self.teams[side].fighters[n] for side, n in places]
        orders = [order_of_action(everyone, segment) for segment in range(1, SEGMENTS + 1)]
        for second in range(1, TIME_LIMIT + 1):
            check_cancelled()
            self.second, segment = second, segment_of(second)
            for group in orders[segment - 1]:
                self.act([places[each] for each in group])
                if not self.settle():
                    return
            self.end_segment(segment)
            if segment == SEGMENTS:
                self.end_turn()
                if not self.settle():
                    return
        self.end(self.going)

    def act(self, group: list[tuple[int, int]]) -> None:
        """The Phases of those who act at once."""
        attacking = [self.start_phase(*place) & self.going for place in group]
        hits = [self.attack(*place, now) for place, now in zip(group, attacking, strict=True)]
        for (side, _), each in zip(group, hits, strict=True):
            self.take(1 - side, each)
        for side in {1 - side for side, _ in group}:
            self.teams[side].settle()

    def start_phase(self, side: int, fighter: int) -> Bools:
        return self.teams[side].start_phase(self.rules, fighter)

    def take(self, side: int, hits: Hits) -> None:
        self.teams[side].take(hits)

    def end_segment(self, segment: int) -> None:
        for team in self.teams:
            team.end_segment(segment)

    def end_turn(self) -> None:
        for team in self.teams:
            team.end_turn(self.rules)

    def settle(self) -> bool:
        """End the trials in which a side has nobody standing. Gives whether any is still going."""
        ended = self.going & (np.minimum(*(team.standing.count for team in self.teams)) == 0)
        if ended.any():
            self.going ^= ended
            self.end(ended)
        return bool(self.going.any())


@dataclass(frozen=True)
class Play:
    rules: HeroRules
    a: Cast
    fights: tuple[Cast, ...]
    attackers: tuple[tuple[tuple[Attacker, ...], ...], ...]  # by fight, side and fighter

    @classmethod
    def of(cls, setting: Setting, a: Cast, fights: tuple[Cast, ...]) -> "Play":
        found = {b: (attackers(setting, a, b), attackers(setting, b, a)) for b in set(fights)}
        return cls(setting.rules, a, fights, tuple(found[b] for b in fights))

    @property
    def size(self) -> int:
        everyone = (it for fight in self.attackers for side in fight for it in side)
        blows = {id(blow): blow for it in everyone for blow in it.blows}.values()
        return sum(len(blow.stun) + len(blow.outcomes.lookup) for blow in blows)

    @property
    def fighters(self) -> int:
        return len(self.a) + max(map(len, self.fights))

    @property
    def spans(self) -> Mapping[str, range]:
        return {
            "winner": range(len(WINNERS)),
            "down_a": range(len(self.a) + 1),
            "down_b": range(sum(map(len, self.fights)) + 1),
            "seconds": range(1, TIME_LIMIT * len(self.fights) + 1),
        }

    def trials(self, bits: np.random.BitGenerator, count: int) -> Trials:
        record, trials = _Record(Team.unhurt(self.a, count)), np.arange(count)
        for number, b in enumerate(self.fights):
            if number:
                trials = np.flatnonzero(record.up.any(axis=0) & (record.standing_b == 0))
            team = Team.fresh(self.a, *(it.take(trials, axis=1) for it in (record.body, record.up)))
            teams = [team, Team.unhurt(b, len(trials))]
            _ManyFights(self.rules, teams, self.attackers[number], trials, record, bits).run()
        standing_a = record.up.sum(axis=0, dtype=np.uint8)
        return {
            "winner": winners(standing_a, record.standing_b),
            "down_a": len(self.a) - standing_a,
            "down_b": record.down_b,
            "seconds": record.seconds,
        }


class _Record:
    """How each trial of a block stood at the end of its latest fight."""

    def __init__(self, team: Team) -> None:
        self.body, self.up, self.block = team.body, team.up, len(team.standing.count)
        self.standing_b = np.zeros(self.block, dtype=np.uint8)
        self.seconds, self.down_b = np.zeros((2, self.block), dtype=np.int16)


class _ManyFights(Fight):
    def __init__(
        self,
        rules: HeroRules,
        teams: list[Team],
        attackers: tuple[tuple[Attacker, ...], ...],
        trials: Ints,
        record: _Record,
        bits: np.random.BitGenerator,
    ) -> None:
        super().__init__(rules, teams)
        self.attackers, self.trials, self.record = attackers, trials, record
        others, *sides = bits.spawn(3)
        self.rng = np.random.Generator(others)
        self.dice = [
            TrialDice.for_each(side, len(team.fighters), record.block)
            for side, team in zip(sides, teams, strict=True)
        ]

    def attack(self, side: int, fighter: int, attacking: Bools) -> Hits:
        enemy, attacker = self.teams[1 - side], self.attackers[side][fighter]
        aims = len(enemy.fighters) > 1 and self.rules.targeting != "focus"
        to_hit, damage, *aim = self.dice[side][fighter].roll(3 if aims else 2, self.trials)
        trials = np.flatnonzero(attacking)
        points = aim[0].take(trials, mode="wrap") if aims else None
        targets = enemy.standing.picked(trials, points, self.rng)
        stunned = enemy.stunned.take(targets * len(attacking) + trials, mode="wrap")
        points = to_hit.take(trials, mode="wrap")
        hits = successes(points, attacker.chances, 2 * targets + stunned, self.rng)
        trials, targets = trials.take(hits, mode="wrap"), targets.take(hits, mode="wrap")
        points = damage.take(trials, mode="wrap")
        stun, body = np.empty((2, len(hits)), dtype=np.int16)
        for number, blow in enumerate(attacker.blows):
            these: slice | Bools = slice(None)
            if len(attacker.blows) > 1:
                these = attacker.choice.take(targets) == number
            outcome = targets[these] + blow.outcomes.at(points[these], self.rng.bit_generator)
            stun[these] = blow.stun.take(outcome, mode="wrap")
            body[these] = blow.body.take(outcome, mode="wrap")
        return Hits(trials, targets, stun, body)

    def end(self, ended: Bools) -> None:
        (a, b), record, over = self.teams, self.record, np.flatnonzero(ended)
        trials, standing_b = self.trials.take(over), b.standing.count.take(over)
        record.body[:, trials] = a.body.take(over, axis=1)
        record.up[:, trials] = a.up.take(over, axis=1)
        record.standing_b[trials] = standing_b
        record.down_b[trials] += len(b.fighters) - standing_b
        record.seconds[trials] += self.second
        if worth_dropping(self.going):
            kept = np.flatnonzero(self.going)
            self.teams, self.trials = [a.only(kept), b.only(kept)], self.trials.take(kept)
            self.going = np.ones(len(kept), dtype=np.bool_)
