"""Values by path: a switch such as min_df, or NAME.KEY, such as pistol.df."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from sim.core import limits
from sim.core.errors import Faults, InputError
from sim.core.text import Names, fold, listing, printable, quote
from sim.core.toml import read_toml
from sim.design.games import GAMES, SWITCHES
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
    put: Callable[[Any, Any], Any]  # (part, value) -> the edited part
    choices: Sequence[Any] = ()  # what "all" means

    def each(self, asked: object) -> tuple[Any, ...]:
        """As an axis."""

        def read(item: object) -> Iterable[Any]:
            if lists.as_range(item):
                return map(self.read, lists.number_range(item, 0, limits.STAT))
            if not isinstance(item, str):
                return [self.read(item)]
            every = self.choices if fold(item) == "all" else ()
            return map(self.read, every or [as_typed(item)])

        return lists.read_list(asked, read)


def as_typed(text: str) -> object:
    try:
        return read_toml(f"value = {text}")["value"]
    except InputError:
        # A shell eats the quotes in never_down=["hand"].
        return text.strip().removeprefix("[").removesuffix("]")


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


def part_of(parts: Parts, game: Game) -> Any:
    return game.stand_in() if parts[game.name] is None else parts[game.name]


def find(parts: Parts, path: str) -> Value:
    if name := switch_named(path):
        return _switch(parts, name)
    splits = list(_splits(parts, path))
    found = [each for each in splits if each.name_fits and each.key in each.things.keys]
    if not found:
        raise _unknown(parts, path, splits)
    found = [each for each in found if each.prefixes == found[0].prefixes]
    if len(found) > 1:
        one_game = len({each.game.name for each in found}) < len(found)
        spelled = (each.spelled(with_kind=one_game) for each in found)
        raise InputError(f"could mean two things; write {printable(listing(spelled, 'or'))}")
    return found[0].value()


def _switch(parts: Parts, name: str) -> Value:
    game = SWITCHES[name]
    part, switch = part_of(parts, game), game.switches[name]
    choices = switch.names(part).each("all") if switch.names else switch.choices

    def put(part: Any, value: Any) -> Any:
        return game.with_switch(part, name, value)

    return Value(game, name, partial(switch.value, part), put, choices)


@dataclass(frozen=True)
class _Split:
    """One way to read a path as NAME.KEY. Either may hold dots of its own."""

    game: Game
    things: Things
    prefixes: int  # how many of the game and the kind stand in front
    name: str
    key: str

    @property
    def name_fits(self) -> bool:
        return self.name in self.things.names or fold(self.name) == "all"

    def spelled(self, with_kind: bool) -> str:
        kind = [self.things.kind] if with_kind else []
        return ".".join([self.game.name, *kind, self.name, self.key])

    def value(self) -> Value:
        names, key = self.things.names.each(self.name), self.things.keys.find(self.key)

        def put(part: Any, value: Any) -> Any:
            for name in names:
                part = self.things.put(part, name, key, value)
            return part

        path = fold(self.spelled(with_kind=True))
        return Value(self.game, path, partial(self.things.read, key), put)


def _splits(parts: Parts, path: str) -> Iterator[_Split]:
    """Those with the most in front come first."""
    words = path.split(".")
    for prefixes in (2, 1, 0):
        for game in GAMES.values():
            for things in game.things(parts[game.name]) if parts[game.name] else ():
                if list(map(fold, words[:prefixes])) == [game.name, things.kind][:prefixes]:
                    for dot in range(len(words) - 1, prefixes, -1):
                        name, key = ".".join(words[prefixes:dot]), ".".join(words[dot:])
                        yield _Split(game, things, prefixes, name, key)


def _unknown(parts: Parts, path: str, splits: list[_Split]) -> InputError:
    """Where one half of the path is known, the other half gives its own error."""
    if _bare(path) == "edition":
        return InputError("is not a switch; use --edition, or edition under [hero]")
    for each in splits:
        if each.name_fits or each.key in each.things.keys:
            each.value()
    if "." not in _bare(path):
        Names("switch", SWITCHES).find(_bare(path))
    if game := GAMES.get(fold(path).partition(".")[0]):
        part_of(parts, game)
    return InputError(
        "names nothing in this design; a path is a switch, WEAPON.df, LOCATION.TABLE or "
        "CHARACTER.STAT"
    )
