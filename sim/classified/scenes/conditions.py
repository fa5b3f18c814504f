"""A fighter's condition as one small number: who it is, its skill, and whether it is badly hurt."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sim.classified.character import ClassifiedCharacter
from sim.classified.injury import SERIOUS, Injury
from sim.classified.rules import ClassifiedRules
from sim.classified.scenes.skill import Skill
from sim.core import limits
from sim.core.errors import InputError
from sim.core.listener import check_cancelled
from sim.core.text import printable
from sim.engine.arrays import Array, Bools, Ints, Whole, small

_SHAPE = (limits.STAT + 1,) * 3 + (2,)  # of the three skills that can change, and being badly hurt


class _Changes(NamedTuple):
    """By condition: the one that follows."""

    attacked: Ints
    rested: Ints
    fallen: Ints
    injured: Ints  # by injury too


def _codes(skill: Skill, badly_hurt: Whole | Bools, down: bool | Array = False) -> Ints:
    """A number that tells one character's conditions apart. A fighter who is down has no skill."""
    skills = [np.where(down, 0, each) for each in skill[:3]]
    return np.asarray(np.ravel_multi_index((*skills, badly_hurt), _SHAPE))


def _changes(rules: ClassifiedRules, full: int, codes: Ints, injuries: Injury) -> _Changes:
    now, after_attack, after_fight, hurt = np.unravel_index(codes[:, None], _SHAPE)
    skill, down = Skill(now, after_attack, after_fight, full), now == 0
    worse = hurt | (~down & (injuries.degree >= SERIOUS))
    return _Changes(
        _codes(skill.attacked(), hurt),
        _codes(skill.rested(), hurt),
        _codes(skill, hurt, down=True),
        _codes(skill.injured(rules, injuries), worse, down | injuries.down),
    )


class Conditions:
    """Every condition that can come about on one side."""

    def __init__(
        self,
        rules: ClassifiedRules,
        injuries: Sequence[Injury],
        risks: Mapping[ClassifiedCharacter, Bools],
    ) -> None:
        """`risks` says which of the injuries each character can take. The first changes nothing."""
        self.size, self._injuries = 0, len(injuries)
        self.own: dict[str, slice] = {}
        self.fresh: dict[str, int] = {}
        every, found = [], []
        for who, can_take in risks.items():
            taken = np.array(injuries)[np.where(can_take, np.arange(len(injuries)), 0)]
            codes, changes = self._reached(rules, who, Injury(taken[:, 0] > 0, *taken.T[1:]))
            self.own[who.name] = slice(self.size, self.size + len(codes))
            self.fresh[who.name] = self.size + int(codes.searchsorted(self._unhurt(who)))
            found.append([self.size + codes.searchsorted(each) for each in changes])
            every.append(codes)
            self.size += len(codes)
        self.attacked, self.rested, self.fallen, self._injured = (
            small(np.concatenate(each).ravel(), self.size) for each in zip(*found, strict=True)
        )
        self._entry = np.min_scalar_type(len(self._injured))
        self.skill, _, _, hurt = np.unravel_index(np.concatenate(every), _SHAPE)
        self.badly_hurt: Bools = hurt > 0
        self.skills = np.unique(self.skill[self.skill > 0])
        self.skill_place = self.skills.searchsorted(self.skill)

    def after(self, conditions: Array, injuries: Array) -> Array:
        entries = np.multiply(conditions, self._injuries, dtype=self._entry)
        entries += injuries
        return np.asarray(self._injured.take(entries, mode="wrap"))

    @staticmethod
    def _unhurt(who: ClassifiedCharacter) -> int:
        return int(_codes(Skill.unhurt(who.skill), 0))

    def _reached(
        self, rules: ClassifiedRules, who: ClassifiedCharacter, injuries: Injury
    ) -> tuple[Ints, _Changes]:
        """One character's codes, rising, and what follows each."""
        seen, new = set[int](), {self._unhurt(who)}
        while new:
            check_cancelled()
            seen |= new
            if self.size + len(seen) > limits.CONDITIONS:
                raise InputError(
                    f"the penalties of {printable(who.name)} and its side can add up in over "
                    f"{limits.CONDITIONS:,} ways, the limit; use lower skills or larger penalties"
                )
            changes = _changes(rules, who.skill, np.array([*new]), injuries)
            new = set(np.hstack(changes).ravel().tolist()) - seen
        codes = np.array(sorted(seen))
        return codes, _changes(rules, who.skill, codes, injuries)
