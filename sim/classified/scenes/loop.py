"""Many trials of one scene at once, attack by attack. Arrays are by fighter and trial."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from sim.classified.scenes.lookups import SideLookups, lookups
from sim.classified.scenes.skill import ROUNDS
from sim.classified.section import ClassifiedDesign
from sim.core.listener import check_cancelled
from sim.engine.arrays import Array, Bools, Ints
from sim.engine.scenes import WINNERS, Trials, winners
from sim.engine.sides import Side
from sim.engine.standing import Standing, Targets
from sim.engine.trial_dice import TrialDice, succeeds, worth_dropping


@dataclass
class _Team:
    lookups: SideLookups
    names: tuple[str, ...]
    reserve: Array
    condition: Array
    standing: Standing

    @classmethod
    def fresh(cls, side: SideLookups, names: tuple[str, ...], trials: int) -> "_Team":
        reserve, condition = (
            np.array([[each.fresh[name]] for name in names], each.rested.dtype).repeat(trials, 1)
            for each in (side.reserves, side.conditions)
        )
        return cls(side, names, reserve, condition, Standing.of(np.ones(reserve.shape, np.bool_)))

    def only(self, trials: Ints) -> "_Team":
        reserve, condition = self.reserve.take(trials, axis=1), self.condition.take(trials, axis=1)
        return _Team(self.lookups, self.names, reserve, condition, self.standing.only(trials))


@dataclass(frozen=True)
class ClassifiedPlay:
    sides: tuple[SideLookups, SideLookups]
    a: tuple[str, ...]
    fights: tuple[tuple[str, ...], ...]
    first: str
    focus: bool

    @classmethod
    def of(cls, part: ClassifiedDesign, a: Side, b: Side, first: str) -> "ClassifiedPlay":
        sides = lookups(part, a.fights[0], (name for fight in b.fights for name in fight))
        return cls(sides, a.fights[0], b.fights, first, part.rules.targeting == "focus")

    @property
    def size(self) -> int:
        every = (attack.wounds for side in self.sides for attack in side.attacks.values())
        return sum(len(wounds.reserve) + len(wounds.kinds.lookup) for wounds in every)

    @property
    def spans(self) -> Mapping[str, range]:
        cool = sum(self.sides[0].cast[name].cool for name in self.a)
        return {
            "winner": range(len(WINNERS)),
            "down_a": range(len(self.a) + 1),
            "down_b": range(sum(map(len, self.fights)) + 1),
            "rounds": range(1, ROUNDS * len(self.fights) + 1),
            "cool_spent_a": range(cool + 1),
            "injured_a": range(2),
        }

    @property
    def fighters(self) -> int:
        return len(self.a) + max(map(len, self.fights))

    def trials(self, bits: np.random.BitGenerator, count: int) -> Trials:
        side = self.sides[0]
        record = _Endings(_Team.fresh(side, self.a, count))
        team, trials = _Team.fresh(side, self.a, count), np.arange(count)
        for number, names in enumerate(self.fights):
            if number:
                trials = np.flatnonzero((record.standing_a > 0) & (record.standing_b == 0))
                reserve = side.reserves.rested.take(record.reserve.take(trials, axis=1))
                condition = side.conditions.rested.take(record.condition.take(trials, axis=1))
                standing = Standing.of((side.conditions.skill > 0).take(condition))
                team = _Team(side, self.a, reserve, condition, standing)
            enemies = _Team.fresh(self.sides[1], names, len(trials))
            _Fight(self, [team, enemies], trials, record, bits).run()
        return {
            "winner": winners(record.standing_a, record.standing_b),
            "down_a": len(self.a) - record.standing_a,
            "down_b": record.down_b,
            "rounds": record.rounds,
            "cool_spent_a": side.reserves.cool_spent.take(record.reserve).sum(0, dtype=np.int16),
            "injured_a": side.conditions.badly_hurt.take(record.condition).any(axis=0),
        }


class _Endings:
    """How each trial of a block stood at the end of its latest fight."""

    def __init__(self, team: _Team) -> None:
        self.reserve, self.condition = team.reserve, team.condition
        self.block = len(team.standing.count)
        self.standing_a, self.standing_b = np.zeros((2, self.block), dtype=np.uint8)
        self.rounds, self.down_b = np.zeros((2, self.block), dtype=np.int16)


class _Fight:
    """The sides take turns, a first; a trial in which b acts first sits out the very first."""

    def __init__(
        self,
        play: ClassifiedPlay,
        teams: list[_Team],
        trials: Ints,
        record: _Endings,
        bits: np.random.BitGenerator,
    ) -> None:
        self.focus, self.teams, self.trials, self.record = play.focus, teams, trials, record
        coin, others, *sides = bits.spawn(4)
        self.rng = np.random.Generator(others)
        self.dice = [
            TrialDice.for_each(side, len(team.names), record.block)
            for side, team in zip(sides, teams, strict=True)
        ]
        heads = TrialDice(coin, record.block).roll(1, trials)[0] % 2 == 0
        self.a_first = heads if play.first == "either" else np.full_like(heads, play.first == "a")
        self.turns = np.zeros(len(trials), dtype=np.uint8)

    def run(self) -> None:
        going = np.ones(len(self.trials), dtype=np.bool_)
        for turn in range(2 * ROUNDS + 1):
            check_cancelled()
            acting = self.a_first if turn == 0 else ~self.a_first if turn == 2 * ROUNDS else None
            self.turns += going if acting is None else going & acting
            # A trial that is over needs no mask: its losers can neither hit nor be hurt.
            for fighter in range(len(self.teams[turn % 2].names)):
                self._attack(turn % 2, fighter, acting)
            going = np.minimum(*(team.standing.count for team in self.teams)) > 0
            if not (left := np.count_nonzero(going)):
                break
            if worth_dropping(going):
                self._keep(going)
                going = np.ones(left, dtype=np.bool_)
        self._keep(np.zeros_like(going))

    def _attack(self, side: int, fighter: int, acting: Bools | None) -> None:
        own, enemy = self.teams[side], self.teams[1 - side]
        attack, enemy_conditions = own.lookups.attacks[own.names[fighter]], enemy.lookups.conditions
        aims = len(enemy.names) > 1 and not self.focus
        to_hit, location, *aim = self.dice[side][fighter].roll(3 if aims else 2, self.trials)
        which = own.condition[fighter].astype(np.intp)
        own.lookups.conditions.attacked.take(which, mode="wrap", out=own.condition[fighter])
        if attack.opposed:
            every = np.arange(len(which))
            targets = enemy.standing.targets(every, aim[0] if aims else None, self.rng)
            which *= len(enemy_conditions.skills)
            which += enemy_conditions.skill_place.take(enemy.condition.take(targets.fighters))
        hits = np.flatnonzero(succeeds(to_hit, attack.chances, which, self.rng))
        if acting is not None:
            hits = hits.compress(acting.take(hits))
        if not len(hits):
            return
        if attack.opposed:
            targets = Targets(targets.fighters.take(hits), targets.slots.take(hits))
        else:  # the target makes no difference to the chance, so only a hit needs one
            points = aim[0].take(hits, mode="wrap") if aims else None
            targets = enemy.standing.targets(hits, points, self.rng)

        wounds, at = attack.wounds, targets.fighters
        drawn = wounds.kinds.at(location.take(hits, mode="wrap"), self.rng.bit_generator)
        entry = np.add(drawn, enemy.reserve.take(at, mode="wrap"), dtype=np.intp)
        enemy.reserve.ravel()[at] = wounds.reserve.take(entry, mode="wrap")
        injury = wounds.injury.take(entry, mode="wrap")
        condition = enemy.condition.take(at, mode="wrap")
        enemy.condition.ravel()[at] = enemy_conditions.after(condition, injury)
        fell = np.flatnonzero(injury >= enemy_conditions.first_fall)
        enemy.standing.drop(hits.take(fell), targets.slots.take(fell))

    def _keep(self, kept: Bools) -> None:
        """Record the other trials, and drop them."""
        (a, b), record = self.teams, self.record
        over, going = np.flatnonzero(~kept), np.flatnonzero(kept)
        trials, standing_b = self.trials.take(over), b.standing.count.take(over)
        record.reserve[:, trials] = a.reserve.take(over, axis=1)
        record.condition[:, trials] = a.condition.take(over, axis=1)
        record.standing_a[trials] = a.standing.count.take(over)
        record.standing_b[trials] = standing_b
        record.down_b[trials] += len(b.names) - standing_b
        record.rounds[trials] += (self.turns.take(over) + 1) // 2
        self.teams = [a.only(going), b.only(going)]
        self.trials, self.turns = self.trials.take(going), self.turns.take(going)
        self.a_first = self.a_first.take(going)
