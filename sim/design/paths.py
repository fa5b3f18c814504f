"""Values by path: a switch such as min_df, or NAME.KEY, such as pistol.df."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from sim.core import limits
from sim.core.errors import Fault, Faults, InputError
from sim.core.text import Names, fold, listing, printable, quote
from sim.core.toml import read_toml
from sim.design.games import GAMES, QUESTIONS, SWITCHES
from sim.engine import lists
from sim.engine.game import Game, Things

# As a flag takes them ("min_df=0", or a list of such), or as a mapping.
Settings: TypeAlias = Mapping[str, object] | Iterable[str] | str | None
Pairs: TypeAlias = Sequence[tuple[str, object]]  # each path, with its value as given
Parts: TypeAlias = Mapping[str, Any]  # a design's, by game; None for one that it lacks

_BEFORE_A_SWITCH = re.compile(rf"^({'|'.join(GAMES)})\.(rules\.|overrides\.)?")


@dataclass(frozen=True)
class Value:
    """What a path names."""

    game: Game
    path: str  # in full
    read: Callable[[object], Any]  # also takes what it gives
    put: Callable[..., Any]  # (part, value=...) -> the edited part
    choices: Sequence[Any] = ()  # what "all" means
    split: Callable[[object], list[object]] = lists.split_values
    of_thing: tuple[str, ...] = ()  # the kind of thing, and NAME and KEY as they were written

    def each(self, asked: object) -> tuple[Any, ...]:
        """As an axis."""

        def read(item: object) -> Iterable[Any]:
            if lists.as_range(item):
                return map(self.read, lists.number_range(item, 0, limits.STAT))
            if not isinstance(item, str):
                return [self.read(item)]
            every = self.choices if fold(item) == "all" else ()
            return map(self.read, every or [as_typed(item)])

        return lists.read_list(asked, read, self.split)


def as_typed(text: str) -> object:
    try:
        return read_toml(f"value = {text}")["value"]
    except InputError:
        # A shell eats the quotes in never_down=["hand"].
        return re.sub(r"^\[(.*)\]$", r"\1", text.strip())


def pairs(settings: Settings, name: str = "set", read: Callable[[str], object] = as_typed) -> Pairs:
    """`name` is the flag's, and `read` takes the text after its equals sign."""
    if isinstance(settings, Mapping):
        return [(str(path), value) for path, value in settings.items()]
    if not isinstance(settings, Iterable | None):
        raise InputError(f"{name}: expected paths and their values, not {quote(settings)}")
    faults, found = Faults(), []
    for item in map(str, [settings] if isinstance(settings, str) else settings or ()):
        path, equals, text = item.partition("=")
        if not switch_named(path):  # a name may hold an equals sign, and its value can't
            path, equals, text = item.rpartition("=")
        if not equals:
            faults.add(f"{name}: expected PATH=VALUE, such as min_df=0, not {quote(item)}")
        found.append((path.strip(), read(text)))
    faults.raise_any()
    return found


def _bare(path: str) -> str:
    return _BEFORE_A_SWITCH.sub("", fold(path)).replace("-", "_")


def switch_named(path: str) -> str | None:
    return _bare(path) if _bare(path) in SWITCHES else None


def within(system: str, path: str) -> str:
    """For a question of one game, in which a switch that both games have is its own."""
    name = switch_named(path)
    shared = SWITCHES.count(name or "") > 1 and not _BEFORE_A_SWITCH.match(fold(path))
    return f"{system}.{name}" if shared else path


def part_of(parts: Parts, game: Game) -> Any:
    return game.stand_in() if parts[game.name] is None else parts[game.name]


def find(parts: Parts, path: str) -> Value:
    name = switch_named(path)
    found = _switches(parts, name, path) if name else _of_things(parts, path)
    if len(found) > 1:
        one_game = found[0].game is found[1].game
        spelled = (each.path if one_game else f"{each.game.name}.{path}" for each in found)
        raise InputError(f"could mean two things; write {printable(listing(spelled, 'or'))}")
    return found[0]


def _switches(parts: Parts, name: str, path: str) -> list[Value]:
    games = [game for game in GAMES.values() if name in game.switches]
    games = [game for game in games if fold(path).startswith(f"{game.name}.")] or games
    found = []
    for game in [game for game in games if parts[game.name]] or games[:1]:
        part, switch = part_of(parts, game), game.switches[name]
        choices = switch.names(part).each("all") if switch.names else switch.choices
        put = partial(game.with_switch, name=name)
        found.append(Value(game, f"{game.name}.{name}", partial(switch.value, part), put, choices))
    return found


def _of_things(parts: Parts, path: str) -> list[Value]:
    """The values that a path could mean, of those with the most of their full path in it."""
    half_known: list[tuple[Names, str]] = []  # the other half of NAME.KEY, and what it could be
    for front in ("{game}.{kind}.", "{game}.", ""):
        found = []
        for game, things, name, key in _splits(parts, path, front):
            has_name = name in things.names or fold(name) == "all"
            if has_name and key in things.keys:
                found.append(_of_thing(game, things, name, key))
            elif has_name:
                half_known.append((things.keys, key))
            elif key in things.keys:
                half_known.append((things.names, name))
        if found:
            return found
    if not half_known:
        raise _unknown(parts, path)
    slips = [(known, half) for known, half in half_known if known.meant(half)]
    known, half = slips[-1] if slips else half_known[0]
    raise known.unknown(half)


def _splits(parts: Parts, path: str, front: str) -> Iterator[tuple[Game, Things, str, str]]:
    """Each way to read what follows `front` as NAME.KEY. Either may hold dots of its own."""
    for game in GAMES.values():
        for things in game.things(parts[game.name]) if parts[game.name] else ():
            start = front.format(game=game.name, kind=things.kind)
            if path.lower().startswith(start):
                words = path[len(start) :].split(".")
                for dot in reversed(range(1, len(words))):
                    yield game, things, ".".join(words[:dot]), ".".join(words[dot:])


def _of_thing(game: Game, things: Things, name: str, key: str) -> Value:
    written = things.kind, name, key
    names, key = things.names.each(name), things.keys.find(key)
    path = f"{game.name}.{things.kind}.{names[0] if name in things.names else 'all'}.{key}"
    put = partial(things.put, names=names, key=key)
    choices, split = things.choices.get(key, ()), things.splits.get(key, Value.split)
    return Value(game, path, partial(things.read, key), put, choices, split, written)


def _unknown(parts: Parts, path: str) -> InputError:
    bare, usable = _bare(path), {}
    for name, game in GAMES.items():
        try:
            usable[name] = part_of(parts, game)
        except InputError as no_section:
            if fold(path).startswith(f"{name}.") and "." in bare:
                return no_section
    for question in QUESTIONS:
        if any(axis.name == bare and axis.read for axis in question.axes):
            fix = f"a command that varies it takes --{bare.replace('_', '-')}"
            if hasattr(usable.get(question.system), bare):
                fix = f"{bare} goes under [{question.system}] in the design, and {fix}"
            return InputError(Fault("is not ").ending(f"a switch; {fix}", "one of the rules"))
    if "." not in bare:
        return Names("switch", (it for name in usable for it in GAMES[name].switches)).unknown(bare)
    return InputError(
        "names nothing in this design; a path is a switch, WEAPON.df, LOCATION.TABLE, "
        "CHARACTER.STAT or EFFECT.KEY"
    )
