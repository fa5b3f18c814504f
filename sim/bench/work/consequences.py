"""All that follows from some things' new names, in the design file and on its tabs."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

from sim.bench.work import editing, name_cells
from sim.bench.work.changes import Change
from sim.bench.work.draft import Draft
from sim.bench.work.listed import cells_for, listed_at
from sim.bench.work.references import Rewriting, thing_at
from sim.bench.work.tabs import At, Tab
from sim.core.errors import InputError
from sim.core.text import count, fold, quote
from sim.design.document import Keys, Values, by_name, value_at, with_key, with_value
from sim.design.games import GAMES
from sim.design.model import parts_of
from sim.tables.cells.worksheet import letters
from sim.tables.groups import left_and_right

GROUPS = ("classified", "groups")
Step = Callable[[Draft], Change]


def thing_words(keys: Keys) -> str:
    """As in `the weapon "pipe"`."""
    if len(keys) == 1:
        return GAMES[keys[0]].title
    kind, name = fold(keys[-2]), keys[-1]
    if kind in (*GAMES, "tune", "rules", "overrides"):
        return f"the setting {name.replace('_', ' ')}"
    noun = "column" if kind in name_cells.COLUMNS else kind.removesuffix("s")
    return f"the {noun} {quote(name)}"


class Consequences:
    """A thing whose new name is "" is removed, and so is whatever can't stay without it."""

    def __init__(self, draft: Draft, asked: dict[Keys, str]) -> None:
        if not draft.readable.has_every_sheet and any(keys[2:] for keys in asked):
            raise InputError("mend the sheets' faults first, since they may use that name")
        self.draft, self.asked = draft, dict(asked)
        self.thing = partial(thing_at, draft.readable.design)
        self.on_sheets: list[str] = []  # in words, once `change` has found them
        while True:
            self.names = {self.thing(keys): name for keys, name in self.asked.items()}
            self.pairs: list[Keys] = []  # those with one of these things in them
            self.broken: dict[Keys, list[str]] = {}  # with the locations that were in each
            self._follow_pairs()
            self.uses: list[tuple[Keys, Keys]] = []  # each user, with the thing that it uses
            self.new = Rewriting(draft.readable.design, draft.with_lists, self._new_names)
            if not (more := [x for x in self.new.emptied if self.thing(x) not in self.names]):
                break
            self.asked |= dict.fromkeys(more, "")

    def _is_removed(self, keys: Keys) -> bool:
        return self.names.get(self.thing(keys)) == ""

    def _follow_pairs(self) -> None:
        """Left and right make a group by their names, so a change to either may break it."""
        for game, part in parts_of(self.draft.readable.design).items():
            old = part.locations.names if part else ()
            now = {x: self.names.get((game, "locations", fold(x)), x).lower() for x in old}
            pairs = left_and_right(tuple(filter(None, now.values())))
            for name, members in left_and_right(old):
                if any((game, "locations", fold(x)) in self.names for x in members):
                    self.pairs.append((game, "locations", fold(name)))
                pair = self.thing((game, "locations", name))
                staying = [now[x] for x in members if now[x]]
                if pair[:2] != GROUPS and (name, tuple(staying)) not in pairs:
                    self.broken[pair] = staying

    def _new_names(self, user: Keys, thing: Keys, written: str) -> list[str]:
        self.uses.append((user, thing))
        if thing in self.broken and user[:2] == GROUPS:  # it may only hold the groups above it
            return self.broken[thing]
        name = self.names.get(thing, written)
        return [name] if name else []

    def new_groups(self) -> dict[str, list[str]]:
        """A broken pair that is in use stays, as a group that the design names."""
        found = {}
        for user, thing in self.uses:
            if thing not in self.broken or user[:2] == GROUPS or self._is_removed(user):
                continue
            if thing[0] == "hero":  # which has no groups
                raise InputError(
                    f"{thing_words(user)} uses {quote(thing[2])}, which a left and a right "
                    "make by their names; have it name each side first"
                )
            found[thing[2]] = self.broken[thing]
        return found

    def changed(self) -> list[Keys]:
        """What stays, but uses something that goes or changes. Goals come first."""
        found, touched = dict[Keys, None](), {*self.names, *self.pairs}
        while more := [
            user
            for user, thing in self.uses
            if thing in touched and self.thing(user) not in touched
        ]:
            found |= dict.fromkeys(more)
            touched |= set(map(self.thing, more))
        return sorted(found, key=lambda keys: keys[0] != "goals")

    def change(self, words: str) -> Change:
        values, cells = self._values()
        steps = [x for tab in self.draft.tabs.values() for x in self._on_tab(tab, cells[tab])]
        # Keys are renamed where they stand, so that they keep their comments.
        for keys, name in (*self.asked.items(), *self.new.new_keys):
            if name:
                steps.append(partial(editing.renamed, keys=keys, name=name))

        def with_ranges(now: Draft) -> Change:
            new = values
            for keys in (key.keys for key in now.places if value_at(values, key.keys)):
                new = with_value(new, keys, now.in_draft(keys))
            return editing.values_set(now, new, words)

        return editing.together(self.draft, words, *steps, with_ranges)

    def _values(self) -> tuple[Values, dict[Tab, dict[At, str]]]:
        """Those of the design file, and the cells of the entries that stand on tabs."""
        draft, values, cells = self.draft, self.new.values, defaultdict[Tab, dict[At, str]](dict)
        for name, members in self.new_groups().items():
            values = with_value(values, (*GROUPS, name), members)
        for sheet in draft.readable.lists:
            kind = sheet.kind.game, sheet.kind.key
            entries = [(*kind, row.name) for row in sheet.rows]
            for keys in entries:
                old, new = (by_name(value_at(x, keys)) for x in (draft.with_lists, values))
                if listed := listed_at(draft, keys):
                    for key in (key for key in old if old[key] != new.get(key)):
                        cells[listed.tab] |= cells_for(draft, listed, key, new.get(key))
                    values = with_value(values, keys, None)
            if value_at(draft.values, kind) is None:
                values = with_value(values, kind, None)
            if all(map(self._is_removed, entries)):  # a tab with no rows would be a fault
                for key in sheet.kind.keys:
                    values = with_value(values, (sheet.kind.game, key), None)
        for thing, name in self.asked.items():
            kept = with_key(values, thing, name) if name else values
            values = with_value(values, thing, None) if kept is values else kept
        return values, cells

    def _asked_of(self, *kind: str) -> dict[str, str]:
        return {keys[2]: name for keys, name in self.asked.items() if keys[:2] == kind}

    def _on_tab(self, tab: Tab, cells: dict[At, str]) -> Iterator[Step]:
        lines, columns = set[int](), set[int]()  # that are removed
        named = name_cells.names_on(self.draft, tab)
        for (line, column), keys in named.items():
            if name := self.names.get(self.thing(keys)):
                cells[line, column] = name
            elif name == "" and keys[1] == "tables":
                columns.add(column)
            elif name == "":
                lines.add(line)
        cut = {keys[:2] for (line, _), keys in named.items() if columns or line in lines}
        if len({kind for kind in cut if kind[1] not in name_cells.COLUMNS}) > 1:
            raise InputError(f"that would cut through another table in {tab.title}; move it first")
        for game, sheet in name_cells.location_sheets(self.draft, tab):
            cells |= name_cells.rolls_without(sheet, tab, lines)
            if texts := name_cells.effect_texts(sheet, tab, self._asked_of(game, "effects")):
                self.on_sheets.append(f"{count(len(texts), 'cell')} of {tab.title}")
                cells |= texts
            for table, name in self._asked_of(game, "tables").items():
                if name:
                    cells |= name_cells.effect_headers(sheet, tab, table, name)
                    continue
                for column in name_cells.effect_columns_of(sheet, table):
                    self.on_sheets.append(f"the effects in column {letters(column)} of {tab.title}")
                    columns.add(column)
        if cells:
            yield partial(editing.cells_typed, tab=tab, cells=cells)
        for line in sorted(lines, reverse=True):
            yield partial(editing.row_removed, tab=tab, line=line)
        for column in sorted(columns, reverse=True):
            yield partial(editing.column_removed, tab=tab, column=column)
