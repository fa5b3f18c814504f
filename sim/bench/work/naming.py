"""Renaming or removing anything, together with whatever uses its name."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sim.bench.work.changes import Change
from sim.bench.work.consequences import GROUPS, Consequences, thing_words
from sim.bench.work.draft import Draft
from sim.bench.work.references import NAMED_BY, known
from sim.classified.effect import texts_in
from sim.classified.effect_columns import effect_columns
from sim.core.errors import InputError
from sim.core.text import Names, fold, listing, quote, tidy
from sim.design.document import LISTS, Keys, by_name, value_at, with_names
from sim.design.model import parts_of


class Outcome(NamedTuple):
    change: Change
    goes: Sequence[str] = ()  # what else does, in words
    changes: Sequence[str] = ()
    note: str = ""  # for a change that is made at once


def users(draft: Draft, things: Iterable[Keys]) -> list[str]:
    """In words. Those that use them through another count too."""
    return [*map(thing_words, Consequences(draft, {x: x[-1] for x in things}).changed())]


def checked(draft: Draft, change: Change, cannot: str) -> Draft:
    """The draft after the change, which may not be the first to have a fault."""
    after = draft.after(change)
    if draft.design and not after.design:
        raise InputError(f"{cannot}, or there would be a fault: {after.loaded.faults[0].detail}")
    return after


def _free_name(draft: Draft, keys: Keys, typed: str) -> str:
    design, name, kind = draft.readable.design, tidy(typed), keys[-2]
    if not name:
        raise InputError(f"give {thing_words(keys)} a name")
    if kind == "effects" and texts_in(name) != [name]:
        raise InputError(f"give {thing_words(keys)} a name, with no ; in it")
    taken = Names(kind, by_name(value_at(draft.with_lists, keys[:-1])))
    if kind == "locations":  # it may take a pair's name
        own = parts_of(design)[keys[0]].locations
        taken = Names(kind, [*own.names, *(group.name for group in own.groups)])
    elif keys[2:]:
        taken = known(design, draft.with_lists, keys[0], kind.replace("groups", "locations"))
    if name in taken and keys[-1] in taken and taken.find(name) != taken.find(keys[-1]):
        raise InputError(f"{quote(name)} is taken; pick another name")
    return name


def _names_used(plan: Consequences) -> Counter[str]:
    """But for those in groups, which a new name may write out."""
    used = [thing for user, thing in plan.uses if user[:2] != GROUPS]
    if part := plan.draft.readable.design.classified:
        tables = *part.locations.tables, *(x.table for x in effect_columns(part.locations))
        used += [("classified", "tables", fold(table)) for table in tables]
    return Counter(fold(plan.names.get(thing, thing[-1])) for thing in used)


def renamed(draft: Draft, keys: Keys, typed: str) -> Outcome:
    """Keys may also be those of a location or a table, such as ("hero", "locations", "head")."""
    name = _free_name(draft, keys, typed)
    plan = Consequences(draft, {keys: name})
    change, cannot = (
        plan.change(f"Renamed {keys[-1]} to {name}"),
        f"the name can't be {quote(name)}",
    )
    after = checked(draft, change, cannot)
    if draft.design and _names_used(Consequences(after, {})) != _names_used(plan):
        raise InputError(f"{cannot}, since a list or a header would then be read another way")
    groups = plan.new_groups().items()
    note = " ".join(f"{quote(pair)} is now a group of {listing(its)}." for pair, its in groups)
    return Outcome(change, note=note)


def merged(draft: Draft, keys: Keys, name: str) -> Outcome:
    """As when a misspelt effect takes the name that was meant."""
    changed = listing(users(draft, [keys, (*keys[:-1], name)]), most=6)
    plan = Consequences(draft, {keys: name})
    plan.names[plan.thing(keys)] = ""  # its own row goes
    change = plan.change(f"Changed {keys[-1]} to {name}")
    return Outcome(change, note=changed and f"The two are now one, which changes {changed}.")


def removed(draft: Draft, *things: Keys) -> Outcome:
    words, asked = listing(map(thing_words, things), most=4), dict.fromkeys(things, "")
    while True:
        plan = Consequences(draft, asked)
        change = plan.change(f"Removed {words}")
        # What is then faulty goes too, such as a goal over every scene, with the last scene.
        after = draft.after(change)
        faulty = [x.keys[:2] for x in after.loaded.faults if draft.design and x.keys[1:]]
        more = [with_names(after.values, x) for x in faulty if x[0] in (*LISTS, "variants")]
        if asked.keys() >= set(more):
            break
        asked |= dict.fromkeys(more, "")
    if not after.design:
        checked(draft, change, f"{words} can't be removed")
    goes = [thing_words(keys) for keys in plan.asked if keys not in things]
    for game in (keys[0] for keys in things if len(keys) == 1):
        held = ((kind, value_at(draft.with_lists, (game, kind))) for kind in (*NAMED_BY, "groups"))
        goes += (f"its {kind}" for kind, own in held if own and isinstance(own, dict))
    changed = (x for x in plan.changed() if x[:1] not in things and x[1:] != ("tables",))
    return Outcome(change, goes, [*map(thing_words, changed), *plan.on_sheets])
