"""All that the rest of the toolkit needs to know of a game."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Any

from sim.core.text import Names
from sim.core.toml import Document
from sim.engine.grid import Cell
from sim.engine.questions import Question
from sim.engine.scenes import Play
from sim.engine.switches import Switch, switches


@dataclass(frozen=True)
class Things:
    """Named things of one kind, such as weapons, whose values have paths: NAME.KEY."""

    kind: str  # as a full path has it
    names: Names
    keys: Names
    read: Callable[[str, object], Any]  # (key, as given) -> value
    put: Callable[..., Any]  # (part, names, key, value) -> the edited part
    choices: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # by key, what "all" is
    # By key, where a list of its values isn't split at every comma.
    splits: Mapping[str, Callable[[object], list[object]]] = field(default_factory=dict)
    # By key, a thing's value so many steps up, where that isn't its own number plus the steps.
    steps: Mapping[str, Callable[[Any, int], object]] = field(default_factory=dict)


@dataclass(frozen=True)
class Game:
    """A `part` is the game's own part of a design."""

    name: str
    title: str
    rules: type  # a dataclass of switches
    questions: Mapping[str, Question]
    explain: Question  # a sweep of one cell
    assumed: Sequence[str]  # what is assumed and has no switch
    stand_in: Callable[[], Any]  # the part of a design that has none, or else an InputError
    things: Callable[[Any], Iterable[Things]]
    with_switch: Callable[..., Any]  # (part, name, value) -> the edited part
    write: Callable[[Document, Any], None]  # brings a design file up to date with a part
    play: Callable[[Any, Cell], Play]  # one cell of its scenes
    costs: Callable[[Cell, Any], Mapping[str, Decimal]] = lambda cell, who: {}  # published ones
    check: Callable[[Any], None] = lambda part: None  # raises if edited values don't agree
    rules_in: Callable[[Any], Any] = lambda part: part.rules  # those in force

    @cached_property
    def switches(self) -> dict[str, Switch]:
        return switches(self.rules)
