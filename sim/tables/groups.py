"""Groups of locations: those that a design names, left and right, and all."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from sim.core.text import Names, fold

_ALL = "all"
# A letter is a side only at either end of a name; the whole word is one anywhere.
_SIDE = re.compile(
    r"[(\[](left|right|lt|rt|l|r)\.?[)\]]|(?<![^\W_])(left|right)(?![^\W_])"
    r"|^(lt|rt|l|r)(?=[-._ ])|(?<=[-,_ ])(lt|rt|l|r)\.?$"
)


class Group(NamedTuple):
    name: str
    members: tuple[str, ...]  # locations


@lru_cache(maxsize=8)
def left_and_right(locations: tuple[str, ...]) -> tuple[Group, ...]:
    """`left hand` and `hand (r)` make `hand`, unless a location has that name."""
    taken = set(map(fold, locations))
    found: dict[str, tuple[str, dict[str, str]]] = {}
    for location in locations:
        if side := _SIDE.search(location):
            pieces = location[: side.start()], location[side.end() :]
            name = " ".join(piece.strip(" .,:_-–—") for piece in pieces).strip()
            _, sides = found.setdefault(fold(name), (name, {}))
            sides[location] = next(filter(None, side.groups()))[0]
    return tuple(
        Group(name, tuple(sides))
        for key, (name, sides) in found.items()
        if key and key not in taken and len(set(sides.values())) == 2
    )


class Places(Names):
    """Locations and groups. A list takes `all` as each location, and one place as any of them."""

    def __init__(self, locations: Sequence[str], groups: Iterable[Group] = ()) -> None:
        self._locations = tuple(locations)
        every = {fold(x.name): x for x in (*left_and_right(self._locations), *groups)}
        self._groups = dict(every.values())
        super().__init__("location", [*locations, *self._groups])

    def _is_all(self, name: object) -> bool:
        return isinstance(name, str) and fold(name) == _ALL and name not in self

    def each(self, name: object) -> list[str]:
        return list(self._locations) if self._is_all(name) else [self.find(name)]

    def find(self, name: object) -> str:
        return _ALL if self._is_all(name) else super().find(name)

    def members(self, place: str) -> tuple[str, ...]:
        """The locations that a name from `find` stands for."""
        return self._locations if self._is_all(place) else self._groups.get(place, (place,))
