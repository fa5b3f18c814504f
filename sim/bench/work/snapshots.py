"""The design file, or one tab, at one moment. Neither ever changes."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, islice
from typing import Any, NamedTuple

from sim.core.listener import quietly
from sim.core.toml import read_toml
from sim.design.document import (
    Keys,
    Values,
    differences,
    folded,
    value_at,
    with_key,
    with_value_from,
)
from sim.design.rewriting import meaning, text_with, text_with_key

NAME = "\0"  # after a thing's keys, the place of its name
GridPlace = tuple[Any, Any]  # the ids of a row and a column. None stands for all of them
Order = tuple[int, ...]  # ids
new_ids = count(-1, -1)


class Note(NamedTuple):
    """What the designer did, that made a place differ from its file."""

    step: int = 0
    words: str = ""
    name: str | None = None  # of the value; empty for cells, which have their own
    asks: bool = False  # the file has changed there too, and the designer has yet to choose


NO_NOTE = Note()


@dataclass(frozen=True, eq=False)
class Document:
    data: bytes  # the file that it came from, for its encoding and line ends
    layout: str  # that file's text, with the new names. It keeps the comments of what is removed
    values: Values
    old_names: Mapping[Keys, str] = field(default_factory=dict)  # of the things renamed here
    notes: Mapping[Keys, Note] = field(default_factory=dict)

    @cached_property
    def text(self) -> str:
        return quietly(text_with, self.layout, self.values)

    def at(self, keys: Keys) -> Any:
        return keys[-2] if keys[-1] == NAME else meaning(value_at(self.values, keys), keys)

    def note(self, keys: Keys) -> Note:
        above = (keys[:depth] for depth in range(len(keys), 0, -1))
        return next((self.notes[each] for each in above if each in self.notes), NO_NOTE)

    def renamed(self, keys: Keys, name: str) -> "Document":
        """The key alone, where it stands. Itself, if the key is missing or the name is taken."""
        if (values := with_key(self.values, keys, name)) is self.values:
            return self
        layout, new = self.layout, (*keys[:-1], name)
        if folded(new) != folded(keys) and value_at(read_toml(layout), new) is not None:
            layout = self.text  # without the removed thing that had this name
        layout = text_with_key(layout, keys, name)

        def moved(place: Keys) -> Keys:
            is_inside = folded(place[: len(keys)]) == folded(keys)
            return (*new, *place[len(keys) :]) if is_inside else place

        names = {moved(place): old for place, old in self.old_names.items()}
        names.setdefault(new, keys[-1])
        names = {place: old for place, old in names.items() if place[-1] != old}
        notes = {moved(place): note for place, note in self.notes.items()}
        return Document(self.data, layout, values, names, notes)

    def _new_names(self) -> dict[Keys, str]:
        """By the keys that each renamed thing had at first."""
        return {_under(self.old_names, keys): keys[-1] for keys in self.old_names}

    def named_like(self, other: "Document") -> "Document":
        """Its values under the other's names. Its `old_names` are the renames, in their order."""
        had, wanted = self._new_names(), other._new_names()
        waiting = sorted((x for x in had | wanted if had.get(x) != wanted.get(x)), key=len)
        named = Document(b"", "", self.values)
        for _ in range(len(waiting)):  # again, as one may take the name that another gives up
            for keys in list(waiting):
                place = (*_under(wanted, keys[:-1]), had.get(keys, keys[-1]))
                if (renamed := named.renamed(place, wanted.get(keys, keys[-1]))) is not named:
                    named = renamed
                    waiting.remove(keys)
        return named

    def differences(self, base: "Document") -> list[Keys]:
        base = base.named_like(self)
        names = [
            (*keys, NAME) for keys in base.old_names if value_at(self.values, keys) is not None
        ]
        return names + [keys for keys, _ in differences(base.values, self.values)]

    def taking(self, source: "Document", places: Collection[Keys]) -> "Document":
        """With what the source has at these places."""
        source, values = source.named_like(self), self.values
        for keys in (keys for keys in places if keys[-1] != NAME):
            values = with_value_from(values, keys, source.values)
        taken = replace(self, values=values)
        for keys, old in reversed([*source.old_names.items()]):
            taken = taken.renamed(keys, old) if (*keys, NAME) in places else taken
        return taken


def _under(names: Mapping[Keys, str], keys: Keys) -> Keys:
    """With these other names for any of the things that they lead through."""
    return tuple(names.get(keys[:depth], key) for depth, key in enumerate(keys, 1))


@dataclass(frozen=True, eq=False)
class Grid:
    """A row's id is its line when it was read, and a column's its index. Blank ones count."""

    rows: Order
    columns: Order
    cells: Mapping[int, Mapping[int, str]]  # by row and then column; none is empty
    formulas: Collection[GridPlace] = ()
    data: bytes | None = None  # a file that has just these cells
    naming: tuple[int, int] | None = None  # the row of headers and the column of names
    notes: Mapping[GridPlace, Note] = field(default_factory=dict)

    @cached_property
    def numbers(self) -> tuple[dict[int, int], dict[int, int]]:
        """By id, each row's line and each column's index."""
        return dict(zip(self.rows, count(1))), dict(zip(self.columns, count()))

    def position(self, place: GridPlace) -> tuple[int, int]:
        return self.numbers[0].get(place[0], 0), self.numbers[1].get(place[1], 0)

    def place(self, line: int, column: int) -> GridPlace:
        return self.rows[line - 1], self.columns[column]

    def at(self, place: GridPlace) -> Any:
        """A cell's text, or a row's or a column's cells. None if it lacks that row or column."""
        row, column = place
        if column is None:
            return self.cells.get(row, {}) if row in self.numbers[0] else None
        if row is None:
            cells = {y: cells[column] for y, cells in self.cells.items() if column in cells}
            return cells if column in self.numbers[1] else None
        return self.cells.get(row, {}).get(column, "")

    def note(self, place: GridPlace) -> Note:
        return self.notes.get(place, NO_NOTE)

    def reaching(self, lines: int, columns: int) -> "Grid":
        """With at least this many."""
        rows = *self.rows, *islice(new_ids, max(lines - len(self.rows), 0))
        wider = *self.columns, *islice(new_ids, max(columns - len(self.columns), 0))
        return replace(self, rows=rows, columns=wider)

    def with_cells(self, texts: Mapping[GridPlace, str]) -> "Grid":
        cells = dict(self.cells)
        for (row, column), text in texts.items():
            cells[row] = {x: it for x, it in {**cells.get(row, {}), column: text}.items() if it}
        return replace(self, cells=cells, data=None)

    def without(self, rows: Collection[int] = (), columns: Collection[int] = ()) -> "Grid":
        cells = {y: each for y, each in self.cells.items() if y not in rows}
        if columns:
            cells = {y: {x: it[x] for x in it if x not in columns} for y, it in cells.items()}
        down = tuple(row for row in self.rows if row not in rows)
        across = tuple(column for column in self.columns if column not in columns)
        return replace(self, rows=down, columns=across, cells=cells, data=None)

    def differences(self, base: "Grid") -> list[GridPlace]:
        """The cells that differ, and the rows and columns that only one has."""
        places: list[GridPlace] = []
        for row in self.rows:
            if (new := self.cells.get(row, {})) != (old := base.cells.get(row, {})):
                own = (x for x in self.columns if new.get(x) != old.get(x))
                places += ((row, column) for column in own)
        rows = _in_only_one(self.rows, base.rows, {row for row, _ in places})
        columns = _in_only_one(self.columns, base.columns, {column for _, column in places})
        return [*((y, None) for y in rows), *((None, x) for x in columns), *places]

    def taking(self, source: "Grid", places: Collection[GridPlace]) -> "Grid":
        """With what the source has at these places."""
        texts, gone = dict[GridPlace, str](), list[GridPlace]()
        for row, column in places:
            if (found := source.at((row, column))) is None:
                gone.append((row, column))
            elif isinstance(found, str):
                texts[row, column] = found
            else:  # without its cells in a row or a column that this has removed
                own = {(x, column) if row is None else (row, x): it for x, it in found.items()}
                texts |= {at: it for at, it in own.items() if self._has(at, places)}
        rows = _joined(self.rows, source.rows, {row for row, _ in places})
        columns = _joined(self.columns, source.columns, {column for _, column in places})
        taken = replace(self, rows=rows, columns=columns).with_cells(texts)
        return taken.without({row for row, _ in gone}, {x for row, x in gone if row is None})

    def _has(self, cell: GridPlace, added: Collection[GridPlace]) -> bool:
        has_row = cell[0] in self.numbers[0] or (cell[0], None) in added
        return has_row and (cell[1] in self.numbers[1] or (None, cell[1]) in added)


def _in_only_one(mine: Order, base: Order, filled: Collection[int]) -> list[int]:
    """Blank ones that are added at the end don't count."""
    if mine == base:
        return []
    old, new = set(base), set(mine)
    end = max((n for n, x in enumerate(mine, 1) if x in old or x in filled), default=0)
    return [x for x in base if x not in new] + [x for x in mine[:end] if x not in old]


def _joined(order: Order, source: Order, wanted: Iterable[int]) -> Order:
    """With those that it lacks, each after the one that it follows in the source, or at the end."""
    known, joined = set(order), list(order)
    lacking, waiting = set(wanted) - known, list[int]()
    last = None
    for each in source:
        if each in lacking:
            waiting.append(each)
        elif each in known:
            if waiting:
                index = 0 if last is None else joined.index(last) + 1
                joined[index:index] = waiting
            waiting, last = [], each
    return (*joined, *waiting)
