"""One edit as a row with its sentence, and the rows of things that have names."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from sim.balance.comparison.matching import Thing, matched
from sim.core.text import fold
from sim.core.toml import spell
from sim.engine.sides import Scene

Value = int | float | str | None
Values = Mapping[str, Value]


class EditRow(NamedTuple):
    kind: str
    name: str
    table: str | None
    old: Value  # None for what was added
    new: Value  # None for what was removed
    edit: str


def edit_words(name: str, what: str, old: Value, new: Value) -> str:
    """As in "shin: lethal rating 2 → 1". Tuning words its edits with this too."""
    was, now = ("none" if value is None else value for value in (old, new))
    return f"{name}: {what} {was} → {now}" if what else f"{name}: {was} → {now}"


def edit_of(
    kind: str, name: str, what: str, old: Value, new: Value, table: str | None = None
) -> Iterator[EditRow]:
    if fold(str(old)) != fold(str(new)):
        yield EditRow(kind, name, table, old, new, edit_words(name, what, old, new))


def only_in_one(kind: str, name: str, added: bool, about: str, table: str | None = None) -> EditRow:
    old, new = (None, about) if added else (about, None)
    words = f"{name}: {kind} {'added' if added else 'removed'} ({about})"
    return EditRow(kind, name, table, old, new, words)


def summary(values: Values) -> str:
    return ", ".join(f"{key} {value}" for key, value in values.items() if value is not None)


def record_edits(
    kind: str, old: Iterable[Thing], new: Iterable[Thing], *values: Callable[[Thing], Values]
) -> Iterator[EditRow]:
    """`values` reads an old one, and then a new one."""
    for was, now in matched(old, new):
        either = now or was
        assert either is not None
        name = either if isinstance(either, str) else either.name
        before, after = (
            read(each) if each else {} for read, each in zip(values, (was, now), strict=True)
        )
        if was is None or now is None:
            yield only_in_one(kind, name, was is None, summary(before or after) or "empty")
            continue
        for new_key, old_key in matched(after, before):
            pair = before.get(old_key or ""), after.get(new_key or "")
            yield from edit_of(kind, name, str(new_key or old_key), *pair)


def scene_values(scene: Scene) -> Values:
    a, b = (", ".join(side.text for side in sides) for sides in (scene.a, scene.b))
    return {"side a": a, "side b": b, "first": scene.first}


def switch_value(value: object) -> Value:
    return value if value is None or type(value) is int else spell(value)


def unordered(names: Iterable[str]) -> list[str]:
    return sorted(names, key=fold)
