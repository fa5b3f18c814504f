"""Many trials of one scene at once, attack by attack. Arrays are by fighter and trial."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sim.classified.scenes.lookups import SideLookups, lookups
from sim.classified.section import ClassifiedDesign
from sim.core.limits import ROUNDS
from sim.core.listener import check_cancelled
from sim.engine.arrays import Array, Bools, Ints
from sim.engine.scenes import WINNERS, Trials, counted_column, winners
from sim.engine.sides import Side
from sim.engine.standing import Standing, Targets
from sim.engine.trial_dice import TrialDice, succeeds, worth_dropping

_NEVER = 255  # as a turn; a fight has fewer


@dataclass
class _Team:
    """Turns are those of both sides, counted from the fight's start."""

    lookups: SideLookups
    names: tuple[str, ...]
    reserve: Array
    condition: Array
    standing: Standing
    # These two have no rows on a side that can take no such injury.
    acts_from: Array  # the turn after the last that it loses
    falls_at: Array  # the turn at whose end it goes down

    @classmethod
    def of(
        cls, side: SideLookups, names: tuple[str, ...], reserve: Array, condition: Array
    ) -> "_Team":
        """At the start of a fight."""
        standing, injuries = Standing.of((side.conditions.skill > 0).take(condition)), side.injuries
        acts_from, falls_at = (
            np.full((len(names) * turns.any(), reserve.shape[1]), first, np.uint8)
            for turns, first in ((injuries.loses, 0), (injuries.down_after, _NEVER))
        )
        return cls(side, names, reserve, condition, standing, acts_from, falls_at)

    @classmethod
    def fresh(cls, side: SideLookups, names: tuple[str, ...], trials: int) -> "_Team":
        reserve, condition = (
            np.array([[each.fresh[name]] for name in names], each.rested.dtype).repeat(trials, 1)
            for each in (side.reserves, side.conditions)
        )
        return cls.of(side, names, reserve, condition)

    def only(self, trials: Ints) -> "_Team":
        arrays = self.reserve, self.condition, self.acts_from, self.falls_at
        reserve, condition, *turns = (each.take(trials, axis=1, mode="wrap") for each in arrays)
        standing = self.standing.only(trials)
        return _Team(self.lookups, self.names, reserve, condition, standing, *turns)

    def set_turns(self, at: Ints, injury: Array, turn: int) -> None:
        """For those who took these injuries in this turn. Their own turns are every other one."""
        injuries = self.lookups.injuries
        if len(self.acts_from):
            acts_from = np.minimum(turn + 2 * injuries.loses, _NEVER).astype(np.uint8).take(injury)
            self.acts_from.ravel()[at] = np.maximum(self.acts_from.take(at), acts_from)
        if len(self.falls_at):
            last = np.minimum(turn + 2 * injuries.down_after - 1, _NEVER)
            falls_at = np.where(injuries.down_after, last, _NEVER).astype(np.uint8).take(injury)
            self.falls_at.ravel()[at] = np.minimum(self.falls_at.take(at), falls_at)

    def fall(self, falling: Bools) -> None:
        """By fighter and trial. Some may be down already."""
        if len(trials := np.flatnonzero(falling.any(axis=0))):
            at, side = np.flatnonzero(falling), self.lookups
            self.reserve.ravel()[at] = side.reserves.fallen.take(self.reserve.take(at))
            self.condition.ravel()[at] = side.conditions.fallen.take(self.condition.take(at))
            up = (side.conditions.skill > 0).take(self.condition.take(trials, axis=1))
            self.standing.relist(trials, up)


@dataclass(frozen=True)
class ClassifiedPlay:
    sides: tuple[SideLookups, SideLookups]
    a: tuple[str, ...]
    fights: tuple[tuple[str, ...], ...]
    first: str
    focus: bool
    counted: int  # effects

    @classmethod
    def of(
        cls, part: ClassifiedDesign, a: Side, b: Side, first: str, counted: Sequence[str] = ()
    ) -> "ClassifiedPlay":
        enemies = (name for fight in b.fights for name in fight)
        sides, focus = lookups(part, a.fights[0], enemies, counted), part.rules.targeting == "focus"
        return cls(sides, a.fights[0], b.fights, first, focus, len(counted))

    @property
    def size(self) -> int:
        every = (wounds for side in self.sides for wounds in side.wounds.values())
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
            **{column: range(2) for side in "ab" for column in self._effect_columns(side)},
        }

    def _effect_columns(self, side: str) -> list[str]:
        return [counted_column(f"effect_{side}", place) for place in range(self.counted)]

    @property
    def fighters(self) -> int:
        return len(self.a) + max(map(len, self.fights))

    def trials(self, bits: np.random.BitGenerator, count: int) -> Trials:
        side = self.sides[0]
        team, trials = _Team.fresh(side, self.a, count), np.arange(count)
        record = _Endings(team, self.sides)
        for number, names in enumerate(self.fights):
            if number:
                trials = np.flatnonzero((record.standing_a > 0) & (record.standing_b == 0))
                reserve = side.reserves.rested.take(record.reserve.take(trials, axis=1))
                condition = side.conditions.rested.take(record.condition.take(trials, axis=1))
                team = _Team.of(side, self.a, reserve, condition)
            enemies = _Team.fresh(self.sides[1], names, len(trials))
            _Fight(self, [team, enemies], trials, record, bits).run()
        return {
            "winner": winners(record.standing_a, record.standing_b),
            "down_a": len(self.a) - record.standing_a,
            "down_b": record.down_b,
            "rounds": record.rounds,
            "cool_spent_a": side.reserves.cool_spent.take(record.reserve).sum(0, dtype=np.int16),
            "injured_a": side.conditions.badly_hurt.take(record.condition).any(axis=0),
            **dict(zip(self._effect_columns("a"), _bits(record.suffered[0]), strict=False)),
            **dict(zip(self._effect_columns("b"), _bits(record.suffered[1]), strict=False)),
        }


def _bits(words: Array) -> Iterator[Bools]:
    """From the lowest up, each by trial."""
    for word in words:
        for byte in word.view(np.uint8).reshape(len(word), -1).T.copy():
            yield from (byte & 1 << bit > 0 for bit in range(8))


class _Endings:
    """How each trial of a block stood at the end of its latest fight."""

    def __init__(self, team: _Team, sides: Sequence[SideLookups]) -> None:
        self.reserve, self.condition = team.reserve.copy(), team.condition.copy()
        self.block = len(team.standing.count)
        words = (side.injuries.counted for side in sides)
        # By side: a bit for each counted effect that anyone has had, in any fight.
        self.suffered = [np.zeros((len(each), self.block), each.dtype) for each in words]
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
            self._take_turn(turn, acting)
            going = np.minimum(*(team.standing.count for team in self.teams)) > 0
            if not (left := np.count_nonzero(going)):
                break
            if worth_dropping(going):
                self._keep(going)
                going = np.ones(left, dtype=np.bool_)
        self._keep(np.zeros_like(going))

    def _take_turn(self, turn: int, acting: Bools | None) -> None:
        own, enemy = self.teams[turn % 2], self.teams[1 - turn % 2]
        falling = own.falls_at == turn
        for fighter in range(len(own.names)):
            able = acting
            if len(own.acts_from):
                able = own.acts_from[fighter] <= turn
                able = able if acting is None else able & acting
            self._attack(turn, fighter, able)
            if len(falling):  # unless the fight has ended first
                falling[fighter] &= enemy.standing.count > 0
        own.fall(falling if acting is None else falling & acting)

    def _attack(self, turn: int, fighter: int, acting: Bools | None) -> None:
        side = turn % 2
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
        injuries = enemy.lookups.injuries
        fell = np.flatnonzero(injury >= injuries.plain)
        if injuries.plain < injuries.first_fall or len(injuries.counted):
            worse, trials = injury.take(fell), self.trials.take(hits.take(fell))
            enemy.set_turns(at.take(fell), worse, turn)
            for word, suffered in enumerate(self.record.suffered[1 - side]):
                suffered[trials] |= injuries.counted[word].take(worse)
            fell = fell.compress(worse >= injuries.first_fall)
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
