"""An effect: a text of the sheet, and what the design says that it does."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from sim.classified.rules import DURATIONS, read_penalty
from sim.core import limits
from sim.core.errors import InputError
from sim.core.text import Names, find, fold, plain_dashes, tidy
from sim.core.values import whole_number, yes_or_no
from sim.engine import lists
from sim.tables.lists.entries import items_in

NOT_GIVEN = "none"  # for a key whose default is no value, so that a path can take one away


@dataclass(frozen=True)
class Effect:
    name: str
    down: bool = False
    penalty: int = 0
    lasts: str | None = None  # or else as its degree's penalty does
    loses: int = 0  # turns
    down_after: int | None = None  # turns
    also: tuple[str, ...] = ()

    def with_values(self, values: Mapping[str, Any]) -> "Effect":
        given: dict[str, Any] = {key: None if x == NOT_GIVEN else x for key, x in values.items()}
        return replace(self, **given)


EFFECT_KEYS = [field.name for field in fields(Effect) if field.name != "name"]


class EffectNames(Names):
    def __init__(self, known: Iterable[str]) -> None:
        super().__init__("effect", known)

    @staticmethod
    @lru_cache(maxsize=4096)
    def key(name: str) -> str:
        return plain_dashes(fold(name)).replace(" ", "").removesuffix(".")

    def meant(self, name: str) -> list[str]:
        """These are phrases, in which a slip may be a whole word."""
        nearest = get_close_matches(self.key(name)[:200], self._known, n=1, cutoff=0.7)
        return [self._known[each] for each in nearest]


def texts_in(cell: str) -> list[str]:
    """A cell's effects, as they are written. A dash stands for an empty cell."""
    return [text for text in map(tidy, items_in(cell)) if EffectNames.key(text).strip("-")]


def read_effect_value(known: EffectNames, key: str, value: object) -> Any:
    if key == "down":
        return yes_or_no(value)
    if key == "penalty":
        return read_penalty(value)
    if key == "loses":
        return whole_number(value, 0, limits.ROUNDS)
    if key == "also":
        names = texts_in(value) if isinstance(value, str) else value
        is_none = isinstance(names, list) and [fold(str(x)) for x in names] == [NOT_GIVEN]
        return () if is_none and NOT_GIVEN not in known else lists.names_or_none(names, known)
    if value is None or (isinstance(value, str) and fold(value) == NOT_GIVEN):
        return NOT_GIVEN
    if key == "lasts":
        return find(value, DURATIONS, "duration")
    if value in (0, "0"):
        raise InputError(f'counts turns from 1; for never, leave it out or give "{NOT_GIVEN}"')
    return whole_number(value, 1, limits.ROUNDS)


def with_also(effects: Mapping[str, Effect], names: Iterable[str]) -> tuple[Effect, ...]:
    """Those named and all that come with them, each once."""
    found = list(dict.fromkeys(names))
    for name in found:  # which grows meanwhile
        found += [each for each in effects[name].also if each not in found]
    return tuple(effects[name] for name in found)
