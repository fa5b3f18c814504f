"""Many trials of one scene at once, attack by attack. Arrays are by fighter and trial."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sim.classified.scenes.lookups import SideLookups, lookups
from sim.classified.scenes.team import Team
from sim.classified.section import ClassifiedDesign
from sim.core.limits import ROUNDS
from sim.core.listener import check_cancelled
from sim.engine.arrays import Array, Bools, Ints
from sim.engine.scenes import WINNERS, Trials, counted_column, winners
from sim.engine.sides import Side
from sim.engine.standing import Targets
from sim.engine.trial_dice import next_dice, succeeds, trial_seeds, worth_dropping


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
        team, trials = Team.fresh(side, self.a, count), np.arange(count)
        record = _Endings(team, self.sides)
        for number, names in enumerate(self.fights):
            if number:
                trials = np.flatnonzero((record.standing_a > 0) & (record.standing_b == 0))
                reserve = side.reserves.rested.take(record.reserve.take(trials, axis=1))
                condition = side.conditions.rested.take(record.condition.take(trials, axis=1))
                team = Team.of(side, self.a, reserve, condition)
            enemies = Team.fresh(self.sides[1], names, len(trials))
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


def _among(numbers: Array, span: range) -> Ints:
    """The places of those that are in it."""
    if not span:
        return np.empty(0, dtype=np.intp)
    return ((numbers >= span[0]) & (numbers <= span[-1])).nonzero()[0]


def _bits(words: Array) -> Iterator[Bools]:
    """From the lowest up, each by trial."""
    for word in words:
        for byte in word.view(np.uint8).reshape(len(word), -1).T.copy():
            yield from (byte & 1 << bit > 0 for bit in range(8))


class _Endings:
    """How each trial of a block stood at the end of its latest fight."""

    def __init__(self, team: Team, sides: Sequence[SideLookups]) -> None:
        self.reserve, self.condition = team.reserve.copy(), team.condition.copy()
        block = len(team.standing.count)
        words = (side.injuries.counted for side in sides)
        # By side: a bit for each counted effect that anyone has had, in any fight.
        self.suffered = [np.zeros((len(each), block), each.dtype) for each in words]
        self.standing_a, self.standing_b = np.zeros((2, block), dtype=np.uint8)
        self.rounds, self.down_b = np.zeros((2, block), dtype=np.int16)


class _Fight:
    """The sides take turns, a first; a trial in which b acts first sits out the very first."""

    def __init__(
        self,
        play: ClassifiedPlay,
        teams: list[Team],
        trials: Ints,
        record: _Endings,
        bits: np.random.BitGenerator,
    ) -> None:
        self.focus, self.teams, self.trials, self.record = play.focus, teams, trials, record
        seeds, others, *sides = bits.spawn(4)
        self.rng, self.seeds = np.random.Generator(others), trial_seeds(seeds, trials)
        self.dice = [side.spawn(len(it.names)) for side, it in zip(sides, teams, strict=True)]
        [coin] = next_dice(others, 1)
        heads = coin.roll(self.seeds) < 1 << 15
        self.a_first = heads if play.first == "either" else np.full_like(heads, play.first == "a")
        self.turns = np.zeros(len(trials), dtype=np.uint8)

    def run(self) -> None:
        going = np.ones(len(self.trials), dtype=np.bool_)
        for turn in range(2 * ROUNDS + 1):
            check_cancelled()
            acting = self.a_first if turn == 0 else ~self.a_first if turn == 2 * ROUNDS else None
            self.turns += going if acting is None else going & acting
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
        able = enemy.standing.count > 0
        for fighter in range(len(own.names)):
            if acting is not None:
                able &= acting
            if len(own.acts_from):
                able &= own.acts_from[fighter] <= turn
            self._attack(turn, fighter, able)
            able = enemy.standing.count > 0
            if len(falling):  # unless the fight has ended first
                falling[fighter] &= able
        own.fall(falling if acting is None else falling & acting)

    def _attack(self, turn: int, fighter: int, able: Bools) -> None:
        side, seeds = turn % 2, self.seeds
        own, enemy = self.teams[side], self.teams[1 - side]
        attack, aims = own.lookups.attacks[own.names[fighter]], enemy.names[1:] and not self.focus
        to_hit, location, aim = next_dice(self.dice[side][fighter], 3)
        which = own.condition[fighter].astype(np.intp)
        own.lookups.conditions.attacked.take(which, mode="wrap", out=own.condition[fighter])
        if attack.opposed:
            theirs, met = enemy.lookups.conditions, enemy.condition[0]
            if enemy.names[1:]:
                every = np.arange(len(seeds))
                aimed = enemy.standing.targets(every, aim.roll(seeds) if aims else None, self.rng)
                met = enemy.condition.take(aimed.fighters, mode="wrap")
            which *= len(theirs.skills)
            which += theirs.skill_place.take(met, mode="wrap")
        hit = succeeds(to_hit.roll(seeds), attack.chances, which, self.rng)
        [hits] = (hit & able).nonzero()
        if not len(hits):
            return
        seeds = seeds.take(hits, mode="wrap")
        if attack.opposed and enemy.names[1:]:
            targets = Targets(*(each.take(hits, mode="wrap") for each in aimed))
        else:  # the target makes no difference to the chance, so only a hit needs one
            targets = enemy.standing.targets(hits, aim.roll(seeds) if aims else None, self.rng)
        kinds = attack.wounds.kinds.at(location.roll(seeds), self.rng.bit_generator)
        injury = enemy.take_hits(targets.fighters, attack.wounds, kinds)
        self._hinder(turn, hits, targets, injury)

    def _hinder(self, turn: int, hits: Ints, targets: Targets, injury: Array) -> None:
        """What these hits do besides costing skill."""
        side = 1 - turn % 2
        enemy, injuries = self.teams[side], self.teams[side].lookups.injuries
        if len(some := _among(injury, injuries.with_turns)):
            enemy.set_turns(targets.fighters.take(some), injury.take(some), turn)
        if len(some := _among(injury, injuries.with_counted)):
            trials, theirs = self.trials.take(hits.take(some)), injury.take(some)
            for suffered, bits in zip(self.record.suffered[side], injuries.counted, strict=True):
                suffered[trials] |= bits.take(theirs)
        if len(some := _among(injury, injuries.with_down)):
            enemy.standing.drop(hits.take(some, mode="wrap"), targets.slots.take(some, mode="wrap"))

    def _keep(self, kept: Bools) -> None:
        """Record the other trials, and drop them."""
        (a, b), record = self.teams, self.record
        over, going = np.flatnonzero(~kept), np.flatnonzero(kept)
        trials, standing_b = self.trials.take(over), b.standing.count.take(over)
        for kept_rows, rows in ((record.reserve, a.reserve), (record.condition, a.condition)):
            for kept_row, row in zip(kept_rows, rows, strict=True):  # quicker than all at once
                kept_row[trials] = row.take(over, mode="wrap")
        record.standing_a[trials] = a.standing.count.take(over)
        record.standing_b[trials] = standing_b
        record.down_b[trials] += len(b.names) - standing_b
        record.rounds[trials] += (self.turns.take(over) + 1) // 2
        self.teams = [a.only(going), b.only(going)]
        self.trials, self.turns = self.trials.take(going), self.turns.take(going)
        self.a_first, self.seeds = self.a_first.take(going), self.seeds.take(going)
