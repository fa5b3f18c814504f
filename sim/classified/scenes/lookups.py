"""A scene's rules, worked out once for every state that a fighter can be in.

A fighter is two small numbers, which also say which character it is. Its *reserve* is its Cool
left and its stacking counts. Its *condition* is its skill, and whether it has been badly hurt.
Each has values for a fighter who is down, which no later hit changes.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sim.classified.blows import kinds_of_row, rows_hit
from sim.classified.character import Character
from sim.classified.injury import DEGREES, SERIOUS, Target
from sim.classified.rules import ClassifiedRules
from sim.classified.scenes.skill import Skill, carried_counts, hit_chances
from sim.classified.section import ClassifiedDesign
from sim.classified.spending import Defender, check_size, every_counts, results
from sim.core import limits
from sim.core.errors import InputError
from sim.core.listener import check_cancelled
from sim.core.text import printable
from sim.engine.arrays import Array, Bools, Ints
from sim.engine.trial_dice import Chances
from sim.engine.weighted_draws import WeightedValues

FALLS = len(DEGREES)  # an injury is its degree, and this more if it puts the fighter down


def as_defender(rules: ClassifiedRules, who: Character) -> Defender:
    down_at = who.down_at or rules.down_at
    return Defender(Target(who.toughness), who.armor, who.cool, who.policy, down_at)


def _small(numbers: Array | Sequence[object], most: int) -> Array:
    return np.asarray(numbers).astype(np.min_scalar_type(most))


class Reserves:
    """Numbered by character, by Cool left, and by counts, of which the last means down."""

    def __init__(self, rules: ClassifiedRules, cast: Sequence[Character]) -> None:
        numbers = every_counts(rules.stacking)
        self.width = width = len(numbers) + 1
        ends = np.cumsum([(who.cool + 1) * width for who in cast]).tolist()
        self.size = ends[-1]
        self.lowest = {who.name: start for who, start in zip(cast, [0, *ends], strict=False)}
        self.fresh = {who.name: end - width for who, end in zip(cast, ends, strict=True)}
        spent = np.concatenate([np.arange(who.cool, -1, -1) for who in cast])
        self.cool_spent = _small(spent, limits.COOL).repeat(width)
        carried = [*(numbers[carried_counts(rules, counts)] for counts in numbers), width - 1]
        self.rested = _small(np.c_[0 : self.size : width] + carried, self.size).ravel()


class _Condition(NamedTuple):
    name: str
    skill: Skill | None  # None once down
    badly_hurt: bool


class Conditions:
    """Numbered as they are found, starting from each character unhurt."""

    def __init__(self, rules: ClassifiedRules, cast: Sequence[Character]) -> None:
        self._every: list[_Condition] = []
        self._numbers: dict[_Condition, int] = {}
        self.fresh = {
            who.name: self._number(_Condition(who.name, Skill.unhurt(who.skill), False))
            for who in cast
        }
        down_at = {who.name: as_defender(rules, who).down_at for who in cast}
        injured, attacked, rested = [], [], []
        for it in self._every:  # which grows meanwhile
            check_cancelled()
            stands_to = rules.top if rules.never_down else down_at[it.name] - 1
            after = [self._numbers[it]] * 2 * FALLS
            for degree in range(rules.top + 1) if it.skill else ():
                assert it.skill
                hurt = it._replace(badly_hurt=it.badly_hurt or degree >= SERIOUS)
                after[FALLS + degree] = self._number(hurt._replace(skill=None))
                if degree <= stands_to:
                    after[degree] = self._number(
                        hurt._replace(skill=it.skill.injured(rules, degree))
                    )
            injured.append(after)
            attacked.append(self._number(it._replace(skill=it.skill and it.skill.attacked())))
            rested.append(self._number(it._replace(skill=it.skill and it.skill.rested())))
        self.size = len(self._every)
        self.injured = _small(injured, self.size).ravel()  # by condition and injury
        self.attacked, self.rested = _small(attacked, self.size), _small(rested, self.size)
        self.badly_hurt: Bools = np.array([it.badly_hurt for it in self._every])
        self.names = np.array([it.name for it in self._every], dtype=object)
        self.skill = np.array([it.skill.now if it.skill else 0 for it in self._every])
        self.skills = np.unique(self.skill[self.skill > 0])
        self.skill_place = _small(self.skills.searchsorted(self.skill), len(self.skills))
        del self._every, self._numbers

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
class Blow:
    """A table and DF against one side. A hit's result is at its reserve plus its drawn location."""

    locations: WeightedValues
    reserve: Array
    injury: Array


@dataclass(frozen=True)
class Attack:
    chances: Chances  # by condition, and if `opposed` by the target's place in its side's skills
    opposed: bool
    blow: Blow


@dataclass(frozen=True)
class SideLookups:
    reserves: Reserves
    conditions: Conditions
    attacks: dict[str, Attack]  # by character


def lookups(
    part: ClassifiedDesign, a: Iterable[str], b: Iterable[str]
) -> tuple[SideLookups, SideLookups]:
    casts = [[part.character(name) for name in dict.fromkeys(names)] for names in (a, b)]
    sides = [
        SideLookups(Reserves(part.rules, cast), Conditions(part.rules, cast), {}) for cast in casts
    ]
    size = 0
    for own, cast, enemy, enemies in zip(sides, casts, sides[::-1], casts[::-1], strict=True):
        blows: dict[tuple[str, int], Blow] = {}
        for who in cast:
            weapon = part.weapon(who.weapon)
            if (key := (weapon.table, weapon.df)) not in blows:
                rows, ways = _kinds(part, weapon.table, enemies)
                size += len(rows) * sum(each.cool + 1 for each in enemies)
                check_size(part, size)
                blows[key] = _blow(part, rows, ways, *key, enemies, enemy.reserves)
            difficulty = weapon.difficulty
            against = enemy.conditions.skills.tolist() if difficulty is None else [difficulty]
            chances = _chances(part.rules, who.name, own.conditions, against)
            own.attacks[who.name] = Attack(chances, difficulty is None, blows[key])
    return sides[0], sides[1]


def _chances(
    rules: ClassifiedRules, name: str, conditions: Conditions, against: list[int]
) -> Chances:
    mine = (conditions.names == name) & (conditions.skill > 0)
    chances = np.zeros((conditions.size, len(against)))
    chances[mine] = hit_chances(rules, name, conditions.skill[mine].tolist(), against)
    return Chances.of(chances.ravel())


def _kinds(part: ClassifiedDesign, table: str, enemies: list[Character]) -> tuple[Ints, list[int]]:
    """One row of each kind that a hit on these treats alike, and each kind's ways."""
    armor = map(part.armor_points, dict.fromkeys(who.armor for who in enemies))
    columns = part.locations.ratings(table), part.spared_rows, *armor
    rows, kind = kinds_of_row(rows_hit(part, None), columns)
    return rows, np.bincount(kind, part.locations.ways()).astype(np.int64).tolist()


def _blow(
    part: ClassifiedDesign,
    rows: Ints,
    ways: list[int],
    table: str,
    df: int,
    enemies: list[Character],
    reserves: Reserves,
) -> Blow:
    after = np.tile(_small(np.arange(reserves.size), reserves.size), (len(rows), 1))
    injury, width = np.zeros(after.shape, dtype=np.uint8), reserves.width
    for who in enemies:
        check_cancelled()
        found = results(part, rows, table, df, as_defender(part.rules, who))
        levels = reserves.lowest[who.name] + np.arange(who.cool + 1)[:, None] * width
        standing = levels + np.arange(width - 1)
        counts = np.where(found.down, width - 1, found.counts)
        after.T[standing] = levels[..., None] - found.spent * width + counts
        injury.T[standing] = found.degree + FALLS * found.down
    starts = np.arange(0, after.size, reserves.size, dtype=np.min_scalar_type(-after.size))
    return Blow(WeightedValues(starts, ways), after.ravel(), injury.ravel())
