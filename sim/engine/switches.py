"""A rule switch, declared on its field of a game's rules."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from sim.core.text import Names, find
from sim.core.values import typed, yes_or_no
from sim.engine import lists

STATED, OUTSIDE, ASSUMED = "stated", "outside source", "assumed"


@dataclass(frozen=True)
class Switch:
    """The design file, paths, saving, `compare`, the audit and the report all read these."""

    meaning: str
    status: str  # of the default
    affects: tuple[str, ...]  # the questions whose answers it changes
    read: Callable[[object], Any] | None = None
    choices: Sequence[Any] = ()  # the values that it can take; with no `read`, the only ones
    names: Callable[[Any], Names] | None = None  # or it lists some of these, of a design's part
    # For the audit of an assumed rule, after "If": with {old} and {new}, or for each new value.
    what_if: str | Mapping[Any, str] = ""

    def value(self, part: Any, given: object) -> Any:
        if self.read:
            return self.read(given)
        if self.names:
            return lists.names_or_none(given, self.names(part))
        if True in self.choices:
            return yes_or_no(given)
        given = typed(given).replace(" ", "") if isinstance(given, str) else given
        return find(given, self.choices, "value")


def switch(default: Any, meaning: str, status: str, affects: tuple[str, ...], **how: Any) -> Any:
    if isinstance(default, bool):
        how["choices"] = False, True
    return field(default=default, metadata={"switch": Switch(meaning, status, affects, **how)})


def switches(rules: Any) -> dict[str, Switch]:
    """Of a class of rules, by name."""
    return {each.name: each.metadata["switch"] for each in fields(rules)}
