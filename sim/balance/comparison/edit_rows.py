"""Pairing the things of two designs by name, and each difference as a row with its sentence."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple, Protocol, TypeVar

from sim.core.text import fold


class _Named(Protocol):
    @property
    def name(self) -> str: ...


Thing = TypeVar("Thing", bound=str | _Named)
Owner = TypeVar("Owner")
Shown = int | float | str | None  # a value, as an edit gives it
Records = Mapping[str, Mapping[str, Shown]]  # by name, and then by what each value is called


class EditRow(NamedTuple):
    kind: str
    name: str
    table: str | None
    old: Shown  # None for what was added
    new: Shown  # None for what was removed
    edit: str
    only_in_scenes_of: str = ""  # a game, if the edit can move nothing but its scenes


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


def edit_words(name: str, what: str, old: Shown, new: Shown) -> str:
    """As in "shin: lethal rating 2 → 1". Tuning words its edits with this too."""
    was, now = ("none" if value is None else value for value in (old, new))
    return f"{name}: {what} {was} → {now}" if what else f"{name}: {was} → {now}"


def edit_of(
    kind: str, name: str, what: str, old: Shown, new: Shown, table: str | None = None
) -> Iterator[EditRow]:
    if fold(str(old)) != fold(str(new)):
        yield EditRow(kind, name, table, old, new, edit_words(name, what, old, new))


def only_in_one(kind: str, name: str, added: bool, about: str, table: str | None = None) -> EditRow:
    old, new = (None, about) if added else (about, None)
    words = f"{name}: {kind} {'added' if added else 'removed'} ({about})"
    return EditRow(kind, name, table, old, new, words)


def summary(values: Mapping[str, Shown]) -> str:
    return ", ".join(f"{key} {value}" for key, value in values.items() if value is not None)


def record_edits(
    kind: str, records: Callable[[Owner], Records], old: Owner, new: Owner
) -> Iterator[EditRow]:
    """Each record that was added or removed, and each value that differs in the others."""
    old_records, new_records = records(old), records(new)
    for was, now in matched(old_records, new_records):
        before, after = old_records.get(was or "", {}), new_records.get(now or "", {})
        if was is None or now is None:
            about = summary(before or after) or "empty"
            yield only_in_one(kind, str(now or was), was is None, about)
            continue
        for new_key, old_key in matched(after, before):
            pair = before.get(old_key or ""), after.get(new_key or "")
            yield from edit_of(kind, now, str(new_key or old_key), *pair)


def unordered(names: Iterable[str]) -> list[str]:
    return sorted(names, key=fold)
