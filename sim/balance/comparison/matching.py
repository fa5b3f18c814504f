"""Pairing the things of two designs by name."""

from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

from sim.core.text import fold


class _Named(Protocol):
    @property
    def name(self) -> str: ...


Thing = TypeVar("Thing", bound=str | _Named)


def _key(thing: str | _Named) -> str:
    return fold(thing if isinstance(thing, str) else thing.name)


def matched(
    old: Iterable[Thing], new: Iterable[Thing]
) -> Iterator[tuple[Thing | None, Thing | None]]:
    """In the new design's order, then what only the old one has. Any letter case matches."""
    unmatched = {_key(thing): thing for thing in old}
    for thing in new:
        yield unmatched.pop(_key(thing), None), thing
    for thing in unmatched.values():
        yield thing, None


def shared(old: Iterable[Thing], new: Iterable[Thing]) -> list[tuple[Thing, Thing]]:
    return [(was, now) for was, now in matched(old, new) if was is not None and now is not None]


def either(old: object, new: object) -> str:
    """A value that both have, or else its change."""
    return str(new) if fold(str(old)) == fold(str(new)) else f"{old} → {new}"
