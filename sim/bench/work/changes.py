"""An unsaved change, and the file in which changes outlast the server."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Any

from sim.bench.work.values import Keys, Values, folded, is_inside, with_key, with_value

_FORMAT = 1


@dataclass(frozen=True)
class CellPlace:
    """By its row's name and its column's header, so that it stays with them if they move."""

    file: str  # from the design's folder
    tab: str | None
    row: str
    column: str


Place = Keys | CellPlace


@dataclass(frozen=True)
class Edit:
    place: Place
    seen: Any  # what the file had there when this was made; None for nothing
    new: Any
    renames: bool = False  # `new` is the name that the thing at this place takes

    @property
    def key(self) -> Place:
        """The same for every spelling of its place."""
        return self.place if isinstance(self.place, CellPlace) else folded(self.place)

    def applied(self, values: Values) -> Values:
        if isinstance(self.place, CellPlace):
            return values
        return (with_key if self.renames else with_value)(values, self.place, self.new)

    def holds(self, other: "Edit") -> bool:
        """Whether the other is at its place, or inside that."""
        if isinstance(self.place, CellPlace) or isinstance(other.place, CellPlace):
            return self.place == other.place
        return is_inside(other.place, self.place)


@dataclass(frozen=True)
class Change:
    """What the designer did in one go."""

    words: str
    edits: tuple[Edit, ...]


Changes = tuple[Change, ...]


def edits_of(changes: Changes) -> list[Edit]:
    return [edit for change in changes for edit in change.edits]


def without(changes: Changes, gone: list[Edit]) -> Changes:
    """With no edit at or inside those edits' places."""
    kept = (
        replace(change, edits=tuple(x for x in change.edits if not any(g.holds(x) for g in gone)))
        for change in changes
    )
    return tuple(change for change in kept if change.edits)


def taken_back(changes: Changes, index: int) -> Changes:
    """Later edits to a thing that the change added or named go with it."""
    added = []
    for edit in changes[index].edits:
        if edit.renames and not isinstance(edit.place, CellPlace):
            added.append(replace(edit, place=(*edit.place[:-1], edit.new)))
        elif edit.seen is None and isinstance(edit.new, dict):
            added.append(edit)
    return changes[:index] + without(changes[index + 1 :], added)


def as_json(changes: Changes) -> bytes:
    draft = {"format": _FORMAT, "changes": [asdict(change) for change in changes]}
    return json.dumps(draft, indent=1, default=str).encode()


def from_json(data: bytes) -> Changes:
    """Raises ValueError for anything that `as_json` didn't write."""

    def edit(place: Any, seen: Any, new: Any, renames: bool) -> Edit:
        if isinstance(place, dict):
            return Edit(CellPlace(**place), str(seen), str(new))
        first, *others = map(str, place)
        return Edit((first, *others), seen, new, renames)

    try:
        draft = json.loads(data)
        if draft["format"] != _FORMAT:
            raise ValueError("another format")
        return tuple(
            Change(str(change["words"]), tuple(edit(**each) for each in change["edits"]))
            for change in draft["changes"]
        )
    except (LookupError, TypeError) as error:
        raise ValueError(error) from None
