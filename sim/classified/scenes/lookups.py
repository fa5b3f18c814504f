"""A scene's rules, worked out once for every state that a fighter can be in.

A fighter is two small numbers, which also say which character it is. Its *reserve* is its Cool
left and its stacking counts. Its *condition* is its skill, and whether it has been badly hurt.
A hit is then two lookups: the kind of row and the reserve give the next reserve and an injury,
and the condition and that injury give the next condition.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sim.classified.blows import rows_hit
from sim.classified.character import ClassifiedCharacter
from sim.classified.injury import Injury, injury_at
from sim.classified.rules import ClassifiedRules
from sim.classified.scenes.conditions import Conditions
from sim.classified.scenes.skill import carried_counts, hit_chances
from sim.classified.section import ClassifiedDesign
from sim.classified.sites import RowKinds, Site
from sim.classified.spending import Defender, check_size, every_counts, results
from sim.core import limits
from sim.core.listener import check_cancelled
from sim.engine.arrays import Array, Ints, small
from sim.engine.trial_dice import Chances
from sim.engine.weighted_draws import WeightedValues

_NEVER = 2 * limits.ROUNDS + 1  # as a turn, counting both sides'
TableAndDf = tuple[str, int]


class Reserves:
    """Every reserve on one side. `numbers` has each character's, by Cool left and by counts."""

    def __init__(self, rules: ClassifiedRules, cast: Iterable[ClassifiedCharacter]) -> None:
        counts = every_counts(rules.stacking)
        carried = [counts[carried_counts(rules, each)] for each in counts]
        self.numbers: dict[str, Ints] = {}
        self.fresh: dict[str, int] = {}
        self.size = 0
        spent, rested = [], []
        for who in cast:
            own = self.size + np.arange((who.cool + 1) * len(carried)).reshape(-1, len(carried))
            self.numbers[who.name], self.fresh[who.name] = own, int(own[who.cool, 0])
            self.size += own.size
            spent.append(np.arange(who.cool, -1, -1).repeat(len(carried)))
            rested.append(own[:, carried].ravel())
        self.cool_spent = small(np.concatenate(spent), limits.COOL)
        self.rested = small(np.concatenate(rested), self.size)


class _Suffered(NamedTuple):
    injury: Injury
    counted: int  # a bit for each of the effects that are being counted

    @classmethod
    def of(cls, injury: Injury, counted: int) -> "_Suffered":
        """Without what a fighter who is down can't feel."""
        return cls(Injury(True, injury.degree, 0, 0, 0, 0, 0) if injury.down else injury, counted)

    @property
    def sort(self) -> int:
        """In this order, those that set turns, are counted, or put down each make one run."""
        if self.injury.down:
            return 4 if self.counted else 5
        if self.injury.loses or self.injury.down_after:
            return 2 if self.counted else 1
        return 3 if self.counted else 0


_UNHURT = _Suffered(Injury(False, 0, 0, 0, 0, 0, 0), 0)


class Injuries:
    """Those that one side can take, by number. The first is none at all."""

    def __init__(self, found: Iterable[_Suffered], counted: int) -> None:
        every = sorted(found, key=lambda it: (it.sort, it))
        self.numbers = {each: number for number, each in enumerate(every)}
        self.every = [each.injury for each in every]
        starts = [sum(each.sort < sort for each in every) for sort in range(7)]
        self.with_turns, self.with_counted = (
            range(starts[1], starts[3]),
            range(starts[2], starts[5]),
        )
        self.with_down = range(starts[4], starts[6])
        # By the turn of the hit, and by injury. The victim's turns are every other one.
        turn, fields = np.c_[: 2 * limits.ROUNDS + 1], Injury(*np.array(self.every).T)
        last = np.where(fields.down_after, turn + 2 * fields.down_after - 1, _NEVER)
        self.acts_from = small(np.minimum(turn + 2 * fields.loses, _NEVER), _NEVER)
        self.falls_at = small(np.minimum(last, _NEVER), _NEVER)
        size = np.min_scalar_type(2 ** min(counted, 64) - 1).itemsize
        words = -(-counted // (8 * size))
        bits = b"".join(each.counted.to_bytes(words * size, "little") for each in every)
        self.counted = np.frombuffer(bits, f"<u{size}").reshape(len(every), words).T.copy()


@dataclass(frozen=True)
class Wounds:
    """What a table and DF do to one side, by kind of row and reserve, laid out flat."""

    kinds: WeightedValues  # draws a kind of row, as the place at which its entries start
    reserve: Array
    injury: Array


@dataclass(frozen=True)
class AttackLookups:
    chances: Chances  # by condition, and if `opposed` by the target's place in its side's skills
    opposed: bool
    wounds: Wounds


@dataclass(frozen=True)
class SideLookups:
    cast: dict[str, ClassifiedCharacter]
    reserves: Reserves
    injuries: Injuries
    conditions: Conditions
    wounds: dict[TableAndDf, Wounds]  # that it takes
    attacks: dict[str, AttackLookups] = field(default_factory=dict)  # by character


def lookups(
    part: ClassifiedDesign, a: Iterable[str], b: Iterable[str], counted: Sequence[str]
) -> tuple[SideLookups, SideLookups]:
    casts = [{name: part.character(name) for name in names} for names in (a, b)]
    kinds = [_kinds(part, own, enemies) for own, enemies in (casts, casts[::-1])]
    pools = [sum(who.cool + 1 for who in cast.values()) for cast in casts]
    rows = [sum(len(each.rows) for each in side.values()) for side in kinds]
    check_size(part, pools[0] * rows[0] + pools[1] * rows[1])
    sides = _side(part, casts[0], kinds[0], counted), _side(part, casts[1], kinds[1], counted)
    for own, enemy in (sides, sides[::-1]):
        for who in own.cast.values():
            weapon = part.weapon(who.weapon)
            difficulty, wounds = weapon.difficulty, enemy.wounds[weapon.table, weapon.df]
            against = enemy.conditions.skills.tolist() if difficulty is None else [difficulty]
            chances = _chances(part.rules, who.name, own.conditions, against)
            own.attacks[who.name] = AttackLookups(chances, difficulty is None, wounds)
    return sides


def _kinds(
    part: ClassifiedDesign,
    cast: dict[str, ClassifiedCharacter],
    enemies: dict[str, ClassifiedCharacter],
) -> dict[TableAndDf, RowKinds]:
    """For each of the enemies' weapons, the rows that differ to anyone in the cast."""
    armors = dict.fromkeys(who.armor for who in cast.values())
    weapons = (part.weapon(who.weapon) for who in enemies.values())
    rows, _ = rows_hit(part)
    return {
        (table, df): RowKinds.of(*(Site.by_row(part, table, armor) for armor in armors), among=rows)
        for table, df in dict.fromkeys((weapon.table, weapon.df) for weapon in weapons)
    }


def _side(
    part: ClassifiedDesign,
    cast: dict[str, ClassifiedCharacter],
    kinds: dict[TableAndDf, RowKinds],
    counted: Sequence[str],
) -> SideLookups:
    """As yet without its attacks."""
    reserves = Reserves(part.rules, cast.values())
    suffered = {_UNHURT: 0}  # numbered as they are found
    found = {key: _hits(part, cast, reserves, kinds[key], *key, counted, suffered) for key in kinds}
    injuries = Injuries(suffered, len(counted))
    numbers = small([injuries.numbers[each] for each in suffered], len(suffered))
    wounds, (_, ways) = {}, rows_hit(part)
    for key, (reserve, injury) in found.items():
        size = reserve.size
        starts = np.arange(0, size, reserves.size, dtype=np.min_scalar_type(-size))
        drawn = WeightedValues(starts, kinds[key].total(ways).tolist())
        wounds[key] = Wounds(drawn, reserve.ravel(), numbers[injury].ravel())
    risks = {who: np.zeros(len(suffered), dtype=np.bool_) for who in cast.values()}
    for who, can_take in risks.items():
        for _, injury in found.values():
            can_take[numbers[injury[:, reserves.numbers[who.name]]]] = True
    conditions = Conditions(part.rules, injuries.every, risks)
    return SideLookups(cast, reserves, injuries, conditions, wounds)


def _hits(
    part: ClassifiedDesign,
    cast: dict[str, ClassifiedCharacter],
    reserves: Reserves,
    kinds: RowKinds,
    table: str,
    df: int,
    counted: Sequence[str],
    suffered: dict[_Suffered, int],
) -> tuple[Array, Array]:
    """By kind of row and reserve: the next reserve, and the injury's number in `suffered`."""
    rows, degrees = kinds.rows, np.arange(part.rules.top + 1)[:, None]
    reserve = np.zeros((len(rows), reserves.size), dtype=reserves.rested.dtype)
    injury = np.zeros(reserve.shape, dtype=np.int32)
    for who in cast.values():
        check_cancelled()
        defender, own = Defender.of(part, who), reserves.numbers[who.name]
        found = results(part, rows, table, df, defender)
        cool_left = np.arange(who.cool + 1)[:, None, None] - found.spent
        reserve.T[own] = own[cool_left, found.counts]
        sites = Site.by_row(part, table, who.armor).at(rows)
        injuries = injury_at(part, sites, degrees, defender.down_at).each()
        bits = part.sheet_effects.counting(counted)[sites.effects, degrees].ravel()
        numbers = [
            suffered.setdefault(it, len(suffered)) for it in map(_Suffered.of, injuries, bits)
        ]
        by_degree = np.reshape(numbers, (-1, len(rows)))
        injury.T[own] = by_degree[found.degree, np.arange(len(rows))]
    return reserve, injury


def _chances(
    rules: ClassifiedRules, name: str, conditions: Conditions, against: list[int]
) -> Chances:
    own = conditions.own[name]
    standing = own.start + np.flatnonzero(conditions.skill[own])
    chances = np.zeros((conditions.size, len(against)))
    chances[standing] = hit_chances(rules, name, conditions.skill[standing].tolist(), against)
    return Chances.of(chances.ravel())
