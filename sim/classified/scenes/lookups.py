"""A scene's rules, worked out once for every state that a fighter can be in.

A fighter is two small numbers, which also say which character it is. Its *reserve* is its Cool
left and its stacking counts. Its *condition* is its skill, and whether it has been badly hurt.
A hit is then two lookups: the kind of row and the reserve give the next reserve and an injury,
and the condition and that injury give the next condition. No hit changes a fighter who is down.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sim.classified.character import ClassifiedCharacter
from sim.classified.injury import SERIOUS, Injury, injury_at
from sim.classified.rules import ClassifiedRules
from sim.classified.scenes.skill import Skill, carried_counts, hit_chances
from sim.classified.section import ClassifiedDesign
from sim.classified.sites import RowKinds, Site
from sim.classified.spending import Defender, check_size, every_counts, results
from sim.core import limits
from sim.core.errors import InputError
from sim.core.listener import check_cancelled
from sim.core.text import printable
from sim.engine.arrays import Array, Bools, Ints
from sim.engine.trial_dice import Chances
from sim.engine.weighted_draws import WeightedValues

_NO_INJURY = Injury(down=False, degree=0, penalty=0, lasts="round")


def _small(numbers: Array | Sequence[object], most: int) -> Array:
    return np.asarray(numbers).astype(np.min_scalar_type(most))


class Reserves:
    """Every reserve on one side. `numbers` has each character's, by Cool left and by counts."""

    DOWN = -1  # in place of the counts; a fighter who is down keeps only its Cool

    def __init__(self, rules: ClassifiedRules, cast: Iterable[ClassifiedCharacter]) -> None:
        counts = every_counts(rules.stacking)
        carried = [*(counts[carried_counts(rules, each)] for each in counts), self.DOWN]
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
        self.cool_spent = _small(np.concatenate(spent), limits.COOL)
        self.rested = _small(np.concatenate(rested), self.size)


class _Condition(NamedTuple):
    name: str
    skill: Skill | None  # None once down
    badly_hurt: bool

    def injured(self, rules: ClassifiedRules, injury: Injury) -> "_Condition":
        if not self.skill:
            return self
        skill = None if injury.down else self.skill.injured(rules, injury)
        return _Condition(self.name, skill, self.badly_hurt or int(injury.degree) >= SERIOUS)


class Conditions:
    """Every condition on one side, numbered as it is found from each character unhurt."""

    def __init__(
        self, rules: ClassifiedRules, risks: Mapping[ClassifiedCharacter, set[Injury]]
    ) -> None:
        """`risks` has the injuries that each character can take."""
        # No injury at all is number 0, and those that put a fighter down come last.
        others = set[Injury]().union(*risks.values()) - {_NO_INJURY}
        self.injuries = {each: number for number, each in enumerate([_NO_INJURY, *sorted(others)])}
        self.first_fall = sum(not each.down for each in self.injuries)
        self._every: list[_Condition] = []
        self._numbers: dict[_Condition, int] = {}
        self.fresh = {
            who.name: self._number(_Condition(who.name, Skill.unhurt(who.skill), False))
            for who in risks
        }
        can_take = {who.name: some for who, some in risks.items()}
        injured, attacked, rested = [], [], []
        for it in self._every:  # which grows meanwhile
            check_cancelled()
            after = (it.injured(rules, x) if x in can_take[it.name] else it for x in self.injuries)
            injured.append([*map(self._number, after)])
            attacked.append(self._number(it._replace(skill=it.skill and it.skill.attacked())))
            rested.append(self._number(it._replace(skill=it.skill and it.skill.rested())))
        self.size = len(self._every)
        self._injured = _small(injured, self.size)
        self.attacked, self.rested = _small(attacked, self.size), _small(rested, self.size)
        self.badly_hurt: Bools = np.array([it.badly_hurt for it in self._every])
        self.names = np.array([it.name for it in self._every], dtype=object)
        self.skill = np.array([it.skill.now if it.skill else 0 for it in self._every])
        self.skills = np.unique(self.skill[self.skill > 0])
        self.skill_place = _small(self.skills.searchsorted(self.skill), len(self.skills))
        del self._every, self._numbers

    def after(self, conditions: Array, injuries: Array) -> Array:
        """As `_injured[conditions, injuries]`, which takes several times as long."""
        entries = np.multiply(conditions, len(self.injuries), dtype=np.intp)
        entries += injuries
        return np.asarray(self._injured.take(entries, mode="wrap"))

    def _number(self, condition: _Condition) -> int:
        if condition not in self._numbers:
            if len(self._every) == limits.CONDITIONS:
                raise InputError(
                    f"the penalties of {printable(condition.name)} and its side can add up in over "
                    f"{limits.CONDITIONS:,} ways, the limit; use lower skills or larger penalties"
                )
            self._numbers[condition] = len(self._every)
            self._every.append(condition)
        return self._numbers[condition]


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
    conditions: Conditions
    attacks: dict[str, AttackLookups]  # by character


def lookups(
    part: ClassifiedDesign, a: Iterable[str], b: Iterable[str]
) -> tuple[SideLookups, SideLookups]:
    cast_a, cast_b = ({name: part.character(name) for name in names} for names in (a, b))
    sides = _side(part, cast_a, cast_b), _side(part, cast_b, cast_a)
    size = 0
    for own, enemy in (sides, sides[::-1]):
        wounds: dict[tuple[str, int], Wounds] = {}
        for who in own.cast.values():
            weapon = part.weapon(who.weapon)
            if (key := (weapon.table, weapon.df)) not in wounds:
                armors = dict.fromkeys(each.armor for each in enemy.cast.values())
                kinds = RowKinds.of(*(Site.by_row(part, weapon.table, each) for each in armors))
                size += len(kinds.rows) * sum(each.cool + 1 for each in enemy.cast.values())
                check_size(part, size)
                wounds[key] = _wounds(part, kinds, *key, enemy)
            difficulty = weapon.difficulty
            against = enemy.conditions.skills.tolist() if difficulty is None else [difficulty]
            chances = _chances(part.rules, who.name, own.conditions, against)
            own.attacks[who.name] = AttackLookups(chances, difficulty is None, wounds[key])
    return sides


def _side(
    part: ClassifiedDesign,
    cast: dict[str, ClassifiedCharacter],
    enemies: dict[str, ClassifiedCharacter],
) -> SideLookups:
    """As yet without its attacks."""
    tables = {part.weapon(each.weapon).table for each in enemies.values()}
    risks: dict[ClassifiedCharacter, set[Injury]] = {who: set() for who in cast.values()}
    for who, found in risks.items():
        for site in (Site.by_row(part, table, who.armor) for table in tables):
            found.update(_injuries(part.rules, site.at(RowKinds.of(site).rows), who))
    return SideLookups(cast, Reserves(part.rules, cast.values()), Conditions(part.rules, risks), {})


def _injuries(rules: ClassifiedRules, sites: Site, who: ClassifiedCharacter) -> list[Injury]:
    """For each degree in turn, that at each site."""
    degrees = np.arange(rules.top + 1)[:, None]
    return injury_at(rules, sites, degrees, Defender.of(rules, who).down_at).each()


def _chances(
    rules: ClassifiedRules, name: str, conditions: Conditions, against: list[int]
) -> Chances:
    mine = (conditions.names == name) & (conditions.skill > 0)
    chances = np.zeros((conditions.size, len(against)))
    chances[mine] = hit_chances(rules, name, conditions.skill[mine].tolist(), against)
    return Chances.of(chances.ravel())


def _wounds(
    part: ClassifiedDesign, kinds: RowKinds, table: str, df: int, side: SideLookups
) -> Wounds:
    rules, rows, size = part.rules, kinds.rows, side.reserves.size
    numbers, each_kind = side.conditions.injuries, np.arange(len(rows))
    # Each reserve starts out as one that no hit changes, and those of the fallen stay so.
    reserve = np.tile(_small(np.arange(size), size), (len(rows), 1))
    injury = np.zeros(reserve.shape, dtype=np.min_scalar_type(len(numbers)))
    for who in side.cast.values():
        check_cancelled()
        found = results(part, rows, table, df, Defender.of(rules, who))
        own = side.reserves.numbers[who.name]
        standing = own[:, : Reserves.DOWN]
        cool_left = np.arange(who.cool + 1)[:, None, None] - found.spent
        reserve.T[standing] = own[cool_left, np.where(found.down, Reserves.DOWN, found.counts)]
        injuries = _injuries(rules, Site.by_row(part, table, who.armor).at(rows), who)
        by_degree = _small([numbers[each] for each in injuries], len(numbers))
        injury.T[standing] = by_degree.reshape(-1, len(rows))[found.degree, each_kind]
    starts = np.arange(0, reserve.size, size, dtype=np.min_scalar_type(-reserve.size))
    ways = kinds.total(part.locations.ways()).tolist()
    return Wounds(WeightedValues(starts, ways), reserve.ravel(), injury.ravel())
