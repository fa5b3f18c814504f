"""Renaming or removing anything, together with whatever uses its name."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from sim.bench.work import editing, name_cells
from sim.bench.work.changes import Change
from sim.bench.work.draft import Draft
from sim.bench.work.listed import cells_for, listed_at
from sim.bench.work.references import NAMED_BY, Rewriting, known, thing_at
from sim.bench.work.tabs import At, Tab, Typed
from sim.classified.effect import texts_in
from sim.classified.effect_columns import effect_columns
from sim.core.errors import InputError
from sim.core.text import Names, count, fold, listing, quote, tidy
from sim.design.document import (
    LISTS,
    Keys,
    Values,
    by_name,
    folded,
    value_at,
    with_key,
    with_names,
    with_value,
)
from sim.design.games import GAMES
from sim.design.model import parts_of
from sim.tables.groups import left_and_right
from sim.tables.worksheet import letters

_GROUPS = ("classified", "groups")
_NOT_CARRIED = "While a sheet has a fault, whatever used the old name keeps it."
_NOUNS = {"tables": "column", "headers": "column", "tune": "", "rules": "", "overrides": ""}


class Outcome(NamedTuple):
    change: Change
    goes: Sequence[str] = ()  # what else does, in words
    changes: Sequence[str] = ()
    note: str = ""  # for a change that is made at once


def thing_words(keys: Keys) -> str:
    """As in `the weapon "pipe"`."""
    if not keys[1:]:
        return GAMES[keys[0]].title
    noun = _NOUNS.get(fold(keys[-2]), fold(keys[-2]).removesuffix("s")) * (keys[-2] not in GAMES)
    return f"the {noun} {quote(keys[-1])}" if noun else f"the setting {keys[-1].replace('_', ' ')}"


class _Plan:
    """All that follows from some things' new names. A thing with none is removed."""

    def __init__(self, draft: Draft, asked: dict[Keys, str]) -> None:
        if not draft.readable.has_every_sheet and any(keys[2:] for keys in asked):
            raise InputError("mend the sheets' faults first, since they may use that name")
        self.draft, self.design, self.asked = draft, draft.readable.design, dict(asked)
        while True:
            self.names = {self.thing(keys): name for keys, name in self.asked.items()}
            self.pairs: list[Keys] = []  # those with one of these things in them
            self.broken = dict(self._follow_pairs())
            self.uses: list[tuple[Keys, Keys]] = []
            self.new = Rewriting(self.design, draft.with_lists, self._new_names)
            if not (more := [x for x in self.new.emptied if self.thing(x) not in self.names]):
                break
            self.asked |= dict.fromkeys(more, "")

    def thing(self, keys: Keys) -> Keys:
        return thing_at(self.design, keys)

    def _follow_pairs(self) -> Iterator[tuple[Keys, list[str]]]:
        """Left and right make a group by their names. Gives those that no longer do."""
        for game, part in parts_of(self.design).items():
            old = part.locations.names if part else ()
            now = {x: self.names.get((game, "locations", fold(x)), x).lower() for x in old}
            pairs = {x.members: x.name for x in left_and_right(tuple(filter(None, now.values())))}
            for name, members in left_and_right(old):
                thing, left = (
                    self.thing((game, "locations", name)),
                    [*filter(None, map(now.get, members))],
                )
                new = pairs.get(tuple(left), "")
                if any((game, "locations", fold(x)) in self.names for x in members):
                    self.pairs.append((game, "locations", fold(name)))
                if thing[1] == "groups" or fold(new) == fold(name):
                    continue
                if new and self.thing((game, "locations", new))[1] != "groups":
                    self.names[thing] = new
                elif not left or (game != _GROUPS[0] and not left[1:]):
                    self.names[thing] = "".join(left)
                else:
                    yield thing, left

    def _new_names(self, user: Keys, thing: Keys, written: str) -> list[str]:
        self.uses.append((user, thing))
        if thing in self.broken and user[:2] == _GROUPS:  # it may only hold the groups above it
            return self.broken[thing]
        return [*filter(None, [self.names.get(thing, written)])]

    def new_groups(self) -> dict[str, list[str]]:
        """A pair that is in use stays, as a group that the design names."""
        found = {}
        for user, thing in self.uses:
            if (
                thing in self.broken
                and user[:2] != _GROUPS
                and self.names.get(self.thing(user)) != ""
            ):
                if thing[0] != _GROUPS[0]:
                    raise InputError(
                        f"{thing_words(user)} uses {quote(thing[2])}, which a left and a right "
                        "make by their names; paste both new names at once"
                    )
                found[thing[2]] = self.broken[thing]
        return found

    def changed(self) -> list[Keys]:
        """What stays, but uses something that goes or changes."""
        found, touched = dict[Keys, None](), {*self.names, *self.pairs}
        while more := [
            x for x, thing in self.uses if thing in touched and self.thing(x) not in touched
        ]:
            found |= dict.fromkeys(more)
            touched |= set(map(self.thing, more))
        return sorted(found, key=lambda keys: keys[0] != "goals")

    def _values(self) -> tuple[Values, dict[Tab, dict[At, str]]]:
        """Those of the design file, and the cells of the entries that stand on tabs."""
        draft, values, cells = self.draft, self.new.values, defaultdict[Tab, dict[At, str]](dict)
        for name, members in self.new_groups().items():
            values = with_value(values, (*_GROUPS, name), members)
        for sheet in draft.readable.lists:
            kind = sheet.kind.game, sheet.kind.key
            for keys in ((*kind, row.name) for row in sheet.rows):
                old, new = (by_name(value_at(x, keys)) for x in (draft.with_lists, values))
                if listed := listed_at(draft, keys):
                    for key in (key for key in old if old[key] != new.get(key)):
                        cells[listed.tab] |= cells_for(draft, listed, key, new.get(key))
                    values = with_value(values, keys, None)
            if value_at(draft.values, kind) is None:
                values = with_value(values, kind, None)
            if all(self.names.get(self.thing((*kind, x.name))) == "" for x in sheet.rows):
                values = with_value(values, (kind[0], sheet.kind.sheet_key), None)  # it needs a row
        for thing, name in self.asked.items():
            kept = with_key(values, thing, name) if name else values
            values = with_value(values, thing, None) if kept is values else kept
        return values, cells

    def change(self, words: str) -> Change:
        (values, cells), draft = self._values(), self.draft
        steps: list[Callable[[Draft], Change]] = []
        self.also: list[str] = []  # of the sheets, in words
        for tab in draft.tabs.values():
            steps += self._on_tab(tab, cells[tab])
        # Keys are renamed where they stand, so that they keep their comments.
        keys = [*(x for x in self.asked.items() if x[1]), *self.new.new_keys]
        steps += (partial(editing.renamed, keys=place, name=name) for place, name in keys)
        steps.append(partial(editing.values_set, values=values, words=words))
        return editing.together(draft, words, *steps)

    def _on_tab(self, tab: Tab, cells: dict[At, str]) -> Iterator[Callable[[Draft], Change]]:
        lines, columns = set[int](), set[int]()
        named = name_cells.names_on(self.draft, tab)
        for at, keys in named.items():
            if name := self.names.get(self.thing(keys)):
                cells[at] = name
            elif name == "":
                columns.add(at[1]) if keys[1] == "tables" else lines.add(at[0])
        rows = {at: keys[:2] for at, keys in named.items() if keys[1] not in _NOUNS}
        if len({kind for (line, _), kind in rows.items() if columns or line in lines}) > 1:
            raise InputError(f"that would cut through another table in {tab.title}; move it first")
        for game, sheet in name_cells.location_sheets(self.draft, tab):
            cells |= name_cells.rolls_without(sheet, tab, lines) if lines else {}
            effects = {x[2]: name for x, name in self.asked.items() if x[:2] == (game, "effects")}
            if texts := name_cells.effect_texts(sheet, tab, effects):
                self.also.append(f"{count(len(texts), 'cell')} of {tab.title}")
                cells |= texts
            for keys, name in (x for x in self.asked.items() if x[0][:2] == (game, "tables")):
                cells |= name_cells.effect_headers(sheet, tab, keys[2], name) if name else {}
                for column in () if name else name_cells.effect_columns_of(sheet, keys[2]):
                    self.also.append(f"the effects in column {letters(column)} of {tab.title}")
                    columns.add(column)
        yield from [partial(editing.cells_typed, tab=tab, cells=cells)] if cells else []
        yield from (partial(editing.row_removed, tab=tab, line=x) for x in sorted(lines)[::-1])
        yield from (
            partial(editing.column_removed, tab=tab, column=x) for x in sorted(columns)[::-1]
        )


def _checked(draft: Draft, change: Change, cannot: str) -> Draft:
    """The draft after the change, which may not be the first to have a fault."""
    after = draft.after(change)
    if draft.design and not after.design:
        raise InputError(f"{cannot}, or there would be a fault: {after.loaded.faults[0].detail}")
    return after


def _names_used(plan: _Plan) -> Counter[str]:
    """But for those in groups, which a new name may write out."""
    used = [thing for user, thing in plan.uses if user[:2] != _GROUPS]
    if part := plan.design.classified:
        tables = *part.locations.tables, *(x.table for x in effect_columns(part.locations))
        used += [("classified", "tables", fold(table)) for table in tables]
    return Counter(fold(plan.names.get(thing, thing[-1])) for thing in used)


def _renamed(draft: Draft, names: dict[Keys, str]) -> Outcome:
    plan = _Plan(draft, names)
    change = plan.change(
        f"Renamed {listing((f'{x[-1]} to {new}' for x, new in names.items()), most=3)}"
    )
    cannot = f"the name can't be {listing(map(quote, names.values()), most=3)}"
    after = _checked(draft, change, cannot)
    if draft.design and _names_used(_Plan(after, {})) != _names_used(plan):
        raise InputError(f"{cannot}, since a list or a header would then be read another way")
    groups = (
        f"{quote(x)} is now a group of {listing(its)}." for x, its in plan.new_groups().items()
    )
    return Outcome(change, note=" ".join(groups))


def _free_name(draft: Draft, keys: Keys, typed: str) -> str:
    design, name, kind = draft.readable.design, tidy(typed), keys[-2]
    if not name or (kind == "effects" and texts_in(name) != [name]):
        raise InputError(f"give {thing_words(keys)} a name{', with no ; in it' * bool(name)}")
    taken = Names(kind, by_name(value_at(draft.with_lists, keys[:-1])))
    if kind == "locations":  # it may take a pair's name
        own = parts_of(design)[keys[0]].locations
        taken = Names(kind, [*own.names, *(group.name for group in own.groups)])
    elif keys[2:]:
        taken = known(design, draft.with_lists, keys[0], kind.replace("groups", "locations"))
    if name in taken and keys[-1] in taken and taken.find(name) != taken.find(keys[-1]):
        raise InputError(f"{quote(name)} is taken; pick another name")
    return name


def renamed(draft: Draft, keys: Keys, typed: str) -> Outcome:
    """`keys` may also be those of a location or a table, such as ("hero", "locations", "head")."""
    return _renamed(draft, {keys: _free_name(draft, keys, typed)})


def merged(draft: Draft, keys: Keys, name: str) -> Outcome:
    """As when a misspelt effect takes the name that was meant."""
    users = listing(_users(draft, [keys, (*keys[:-1], name)]), most=6)
    plan = _Plan(draft, {keys: name})
    plan.names[plan.thing(keys)] = ""  # its own row goes
    change = plan.change(f"Changed {keys[-1]} to {name}")
    return Outcome(change, note=users and f"The two are now one, which changes {users}.")


def removed(draft: Draft, *things: Keys) -> Outcome:
    words, asked = listing(map(thing_words, things), most=4), dict.fromkeys(things, "")
    while True:
        plan = _Plan(draft, asked)
        change = plan.change(f"Removed {words}")
        # Such as a goal over every scene, when the last scene goes.
        after = draft.after(change)
        faulty = (x.keys[:2] for x in after.loaded.faults if draft.design and x.keys[1:])
        more = [with_names(after.values, x) for x in faulty if x[0] in (*LISTS, "variants")]
        if not set(more) - set(asked):
            break
        asked |= dict.fromkeys(more, "")
    if draft.design and not after.design:
        _checked(draft, change, f"{words} can't be removed")
    goes = [thing_words(keys) for keys in plan.asked if keys not in things]
    for game in (keys[0] for keys in things if not keys[1:]):
        held = ((kind, value_at(draft.with_lists, (game, kind))) for kind in (*NAMED_BY, "groups"))
        goes += (f"its {kind}" for kind, own in held if own and isinstance(own, dict))
    changed = (x for x in plan.changed() if x[:1] not in things and x[1:] != ("tables",))
    return Outcome(change, goes, [*map(thing_words, changed), *plan.also])


def row_removed(draft: Draft, tab: Tab, line: int) -> Outcome:
    """With the thing that it names, unless that has another row."""
    names = {at: folded(keys) for at, keys in name_cells.names_on(draft, tab).items()}
    own = [keys for at, keys in names.items() if at[0] == line and keys[1] not in _NOUNS]
    if own and not any(keys in own for at, keys in names.items() if at[0] != line):
        return removed(draft, own[0])
    sheets = name_cells.location_sheets(draft, tab)
    rolls = {
        at: x
        for _, sheet in sheets
        for at, x in name_cells.rolls_without(sheet, tab, {line}).items()
    }
    steps = (
        partial(editing.cells_typed, tab=tab, cells=rolls),
        partial(editing.row_removed, tab=tab, line=line),
    )
    change = editing.together(draft, f"Removed row {line} of {tab.title}", *steps)
    _checked(draft, change, "that row can't be removed")
    return Outcome(change, changes=_users(draft, own))


def column_removed(draft: Draft, tab: Tab, column: int) -> Outcome:
    for (_, x), keys in name_cells.names_on(draft, tab).items():
        if x == column and keys[1] == "tables":
            return removed(draft, keys)
    change = editing.column_removed(draft, tab, column)
    _checked(draft, change, "that column can't be removed")
    return Outcome(change)


def _users(draft: Draft, things: Iterable[Keys]) -> list[str]:
    return [*map(thing_words, _Plan(draft, {keys: keys[-1] for keys in things}).changed())]


def cells_typed(draft: Draft, tab: Tab, cells: Typed) -> Outcome:
    """A name that is typed over is renamed, unless rows have been moved, parted or joined."""
    tab, given = draft.tabs[tab.key], cells
    cells = {at: text for at, text in given.items() if text.strip() != tab.text(at)}
    names = name_cells.names_on(draft, tab) if draft.readable.has_every_sheet else {}
    # Where the rest of its row or its column changes too, that is another thing.
    sides = {at: int(names[at][1] in _NOUNS) for at in cells if at in names and tidy(cells[at])}
    counts = Counter((side, at[side]) for at in cells for side in (0, 1))
    alone = [at for at, side in sides.items() if counts[side, at[side]] == 1 or tab.is_merged(at)]
    if not alone:
        is_name = len(cells) == 1 and all(at[1] == tab.name_column and tab.text(at) for at in cells)
        note = _NOT_CARRIED if is_name and not draft.readable.has_every_sheet else ""
        return Outcome(editing.cells_typed(draft, tab, given), note=note)
    old = {at: folded(keys) for at, keys in names.items()}
    new = old | {at: (*old[at][:2], fold(cells[at])) for at in cells if at in old}
    pairs = {(old[at], new[at]) for at in old}
    is_one_for_one = len(pairs) == len(set(old.values())) == len(set(new.values()))
    has_moved = any(now in old.values() for was, now in pairs if was != now)
    one_entry = len(cells) == 1 and names[alone[0]][1] != "locations"  # which has only one row
    if not one_entry and (has_moved or not is_one_for_one or len(alone) < len(sides)):
        users = _users(draft, [x[at] for at in alone for x in (old, new)])
        note = f"That moves rows from one name to another, which changes {listing(users, most=6)}."
        return Outcome(editing.cells_typed(draft, tab, given), note=note if users else "")
    made = _renamed(draft, {names[at]: _free_name(draft, names[at], cells[at]) for at in alone})
    rest = partial(
        editing.cells_typed, tab=tab, cells={at: x for at, x in given.items() if at not in alone}
    )
    return made._replace(
        change=editing.together(draft, made.change.words, lambda _: made.change, rest)
    )
