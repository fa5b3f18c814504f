"""One fight, and the changes that can be made to one character in it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from sim.core.errors import InputError, at
from sim.core.listener import notice, quietly
from sim.core.text import Names, count, printable
from sim.design.asking import CallKeywords
from sim.engine.arrays import Bools
from sim.engine.game import Game
from sim.engine.grid import Cell, for_result
from sim.engine.sampling import Sampling
from sim.engine.scenes import Play, wins_job
from sim.engine.sides import Side, side_of
from sim.searches.playing import played


class Change(NamedTuple):
    stat: str
    steps: int | None  # None for a swap
    value: Any

    @property
    def words(self) -> str:
        """As a result's `change` has it."""
        if self.steps is None:
            return str(self.value)
        if isinstance(self.value, float):
            return f"{self.steps * SHARE_STEP:.0%}"
        return str(self.steps) if isinstance(self.value, int) else count(self.steps, "die", "dice")

    def __str__(self) -> str:
        return f"{self.stat} {'+' * (self.steps is not None and self.steps > 0)}{self.words}"


Build = tuple[Change, ...]  # at most one for each stat
SHARE_STEP = 0.25  # of a stat that is a share, such as a damage reduction


class Matchup:
    """Only the first fighter of that name on side a changes: never a namesake, on either side."""

    def __init__(self, game: Game, part: Any, asked: CallKeywords) -> None:
        """`asked` has `who` and the axes of a scene. Any may be left out."""
        self.game, self.part = game, part
        self.who, self.cell = _who_and_cell(game, part, asked)
        self._things = next(it for it in game.things(part) if it.kind == "characters")
        self.stats = self._things.keys.known
        numbers = [stat for stat, now in vars(self.who).items() if type(now) in (int, float)]
        self.stepped = [it for it in self.stats if it in numbers or it in self._things.steps]
        self._costs: dict[tuple[str, str], Decimal] = {it[:2]: it.points for it in part.costs}
        for stat, points in game.costs(self.cell, self.who).items():
            self._costs.setdefault((stat, ""), points)
        self.unchanged = game.play(part, self.cell)  # so that any fault or notice is the design's
        self.play = lru_cache(maxsize=64)(self._play)
        self._wins: dict[tuple[int, str, int], Bools] = {}

    def stepped_stat(self, name: object) -> str:
        return Names("stat", self.stepped).find(name)

    def steps(self, stat: str, amounts: Iterable[int]) -> Iterator[Change]:
        """Those of these amounts, up or down, that leave the stat within its bounds."""
        for steps in amounts:
            try:
                yield Change(stat, steps, self._things.read(stat, self._after(stat, steps)))
            except InputError:
                continue

    def _after(self, stat: str, steps: int) -> object:
        if stat in self._things.steps:
            return self._things.steps[stat](self.who, steps)
        now = getattr(self.who, stat)
        is_share = isinstance(self._things.read(stat, now), float)
        return round(now + steps * SHARE_STEP, 9) if is_share else now + steps

    def swaps(self) -> Iterator[Change]:
        """Each other thing that a stat may name."""
        for stat, names in self._things.choices.items():
            for name in names:
                change = Change(stat, None, self._things.read(stat, name))
                if self._with(self.part, self.who.name, (change,)) != self.part:
                    yield change

    def cost(self, change: Change) -> Decimal | None:
        """A priced thing costs its price, less that of the one that it replaces."""
        each = self._costs.get((change.stat, ""))
        if change.steps is not None:
            return None if each is None else each * change.steps
        if (price := self._costs.get((change.stat, str(change.value)))) is not None:
            return price - self._costs.get((change.stat, getattr(self.who, change.stat)), 0)
        return None if change.stat in self._things.steps else each

    def allows(self, build: Build) -> bool:
        """Whether its stats agree, as they don't with more resistant defense than defense."""
        try:
            self.game.check(self._with(self.part, self.who.name, build))
        except InputError:
            return False
        return True

    def wins_unchanged(self, sampling: Sampling, dice: str, trials: int) -> Bools:
        """The last few are kept, since a search meets the same dice many times."""
        if (key := (sampling.seed, dice, trials)) not in self._wins:
            [(_, wins)] = played([((), self.unchanged)], wins_job, sampling, dice, trials)
            self._wins = dict([*self._wins.items()][-3:]) | {key: wins}
        return self._wins[key]

    def _play(self, build: Build) -> Play | None:
        """None if the game refuses it."""
        if not self.allows(build):
            return None
        name, fighters = self.who.name, [*self.cell["a"].fights[0]]
        while name in self.part.character_names:
            name += "'"
        fighters[fighters.index(self.who.name)] = name
        cast = (*self.part.characters, replace(self.who, name=name))
        part = self._with(replace(self.part, characters=cast), name, build)
        try:
            return quietly(self.game.play, part, self.cell | {"a": side_of(fighters)})
        except InputError as error:
            notice(f"left out {printable(', '.join(map(str, build)))}: {error}")
            return None

    def _with(self, part: Any, name: str, build: Build) -> Any:
        for change in build:
            part = self._things.put(part, [name], change.stat, change.value)
        return part

    def columns(self) -> dict[str, Any]:
        """That say which fight a row is of."""
        return {"who": self.who.name, **{k: for_result(value) for k, value in self.cell.items()}}


def one_cell(game: Game, part: Any, asked: CallKeywords) -> Cell:
    grid = game.questions["scene"].grid(part, asked)
    if grid.size > 1:
        several = " and ".join(name for name, size in grid.sizes.items() if size > 1)
        raise InputError(f"{several}: makes {grid.size} fights, and this takes one; give just one")
    return grid.cell(0)


def need_characters(game: Game, part: Any) -> None:
    if not part.characters:
        raise InputError(f"this needs a character, and the design has none for {game.title}")


def _who_and_cell(game: Game, part: Any, asked: CallKeywords) -> tuple[Any, Cell]:
    """One who isn't on side a joins it. Side b is a copy of side a, unless it is given."""
    need_characters(game, part)
    who = None
    if asked.get("who") is not None:
        with at("who"):
            who = part.character(asked["who"])
    sides = {}
    if asked.get("scene") is None:
        a = (who or part.characters[0]).name if asked.get("a") is None else asked["a"]
        sides = {"a": a, "b": part.characters[0].name if asked.get("b") is None else asked["b"]}
    cell = one_cell(game, part, {**asked, **sides})
    side: Side = cell["a"]
    who = who or part.character(side.fights[0][0])
    if who.name not in side.fights[0]:
        with at("a"):
            cell["a"] = side_of([who.name, *side.fights[0]])
    if sides and asked.get("b") is None:
        cell["b"] = cell["a"]
    return who, cell
