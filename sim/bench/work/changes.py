"""An unsaved change, and the file in which changes outlast the server."""

import json
from dataclasses import asdict, dataclass
from itertools import compress
from typing import Any, NamedTuple

from sim.bench.work.headings import Heading
from sim.bench.work.renaming import with_name
from sim.design.document import Keys, Values, folded, with_value

_FORMAT = 1


class RowOrColumn(NamedTuple):
    among: tuple[str, str | None, str]  # a file, its tab, and "rows" or "columns"
    heading: Heading


@dataclass(frozen=True)
class CellPlace:
    """By its row's name and its column's header, so that it stays with them if they move."""

    file: str  # from the design's folder
    tab: str | None
    row: Heading
    column: Heading
    names_row: bool
    names_column: bool

    @property
    def at(self) -> tuple[int, int]:
        return self.row.number, self.column.number

    @property
    def lines(self) -> tuple[RowOrColumn, RowOrColumn]:
        return (
            RowOrColumn((self.file, self.tab, "rows"), self.row),
            RowOrColumn((self.file, self.tab, "columns"), self.column),
        )

    @property
    def named(self) -> list[RowOrColumn]:
        """Those whose name this cell holds."""
        return list(compress(self.lines, (self.names_row, self.names_column)))


EditPlace = Keys | CellPlace


def holds(outer: EditPlace, place: EditPlace) -> bool:
    """Whether the place is that one, or inside it."""
    if isinstance(outer, CellPlace) or isinstance(place, CellPlace):
        return outer == place
    return folded(place[: len(outer)]) == folded(outer)


def moved(place: EditPlace, thing: EditPlace, name: str) -> EditPlace:
    """Where the place is, once the thing has this name."""
    if isinstance(thing, CellPlace) or isinstance(place, CellPlace) or not holds(thing, place):
        return place
    return (*thing[:-1], name, *place[len(thing) :])


@dataclass(frozen=True)
class DraftEdit:
    place: EditPlace
    seen: Any  # what the file had there when this was made; None for nothing
    new: Any
    # Then `new` is the thing's name, and `seen` says whether the file had the old and the new.
    renames: bool = False
    version: str = ""  # of the tab that a cell was typed over

    def applied(self, values: Values) -> Values:
        if isinstance(self.place, CellPlace):
            return values
        return (with_name if self.renames else with_value)(values, self.place, self.new)


@dataclass(frozen=True)
class Change:
    """What the designer did in one go."""

    words: str
    edits: tuple[DraftEdit, ...]


Changes = tuple[Change, ...]


def edits_of(changes: Changes) -> list[DraftEdit]:
    return [edit for change in changes for edit in change.edits]


def as_json(changes: Changes) -> bytes:
    draft = {"format": _FORMAT, "changes": [asdict(change) for change in changes]}
    return json.dumps(draft, indent=1, default=str).encode()


def from_json(data: bytes) -> Changes:
    """Raises ValueError for anything that `as_json` didn't write."""

    def edit(place: Any, seen: Any, new: Any, renames: bool, version: str) -> DraftEdit:
        if isinstance(place, dict):
            place.update(row=Heading(**place["row"]), column=Heading(**place["column"]))
            return DraftEdit(CellPlace(**place), str(seen), str(new), version=str(version))
        first, *others = map(str, place)
        return DraftEdit((first, *others), seen, new, renames)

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
