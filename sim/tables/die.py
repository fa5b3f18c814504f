"""What is rolled on a table: one die, a sum of dice, or a d66."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from math import prod

from sim.core import limits
from sim.core.errors import InputError, Mend
from sim.core.text import quote
from sim.core.toml import setting
from sim.core.values import typed, whole_number
from sim.engine.dice import Dice

Span = tuple[int, int]  # ends included

COMMON_DICE = (4, 6, 8, 10, 12, 20, 24, 30, 100, 1000, 10_000)
COMMON_WAYS = tuple(sorted((*COMMON_DICE, 36, 216)))  # with those of 2d6 and 3d6
_WRITTEN = re.compile(r"(\d{0,9}) ?d ?(\d{1,9}|%)")


@dataclass(frozen=True)
class Die:
    """Its faces are its different rolls, counted from 1. A face may come up in several ways."""

    sides: int
    count: int = 1
    as_digits: bool = False  # two dice give the tens and the units, and aren't added
    unlike: tuple[int, ...] = ()  # the sides of any larger dice that are added

    @classmethod
    def read(cls, value: object) -> "Die":
        """Reads 20, "d20", "d%", "3d6", "d8+d12" and "d66"."""
        text = typed(value).lower() if isinstance(value, str) else ""
        terms = [_WRITTEN.fullmatch(term.strip()) for term in text.split("+", limits.DICE)]
        if not all(terms):
            if "d" in text:
                raise InputError(
                    f'expected a number, or dice such as "3d6" or "d66", not {quote(value)}'
                )
            return cls(whole_number(value, 1, limits.STAT))
        sizes = []
        for count, sides in (term.groups() for term in terms if term):
            size = whole_number(sides.replace("%", "100"), 1, limits.STAT)
            sizes += [size] * whole_number(count or 1, 1, limits.DICE)
        die = cls.adding(sizes)
        if not die.within_limits:
            raise InputError(
                f"{quote(value)} is past the limit of {limits.STAT:,} for a roll, or of "
                f"{limits.WAYS:,} ways to roll; use fewer or smaller dice"
            )
        return die

    @classmethod
    def adding(cls, sizes: list[int]) -> "Die":
        least = min(sizes)
        larger = tuple(sorted(size for size in sizes if size > least))
        return D66 if sizes == [66] else cls(least, sizes.count(least), unlike=larger)

    @classmethod
    def running(cls, low: int, high: int) -> "Die | None":
        """The dice, of those that tables are made for, whose rolls have these ends."""
        sums = [cls(6, count) for count in range(2, 11)]
        sums += [cls(sides, count) for sides in (4, 8, 10, 12, 20) for count in (2, 3, 4)]
        return next((x for x in (D66, *sums) if (x.rolls[0], x.rolls[-1]) == (low, high)), None)

    def __str__(self) -> str:
        return f"d{self.sides}" if self.single else str(self.setting)

    @property
    def words(self) -> str:
        """For a sentence."""
        if self.single and self.sides == 66:
            return "a die of 66 faces"
        return f"a {self}" if self.single or self.as_digits else str(self)

    @property
    def unit(self) -> str:
        """What a row's share of it is counted in."""
        return "face" if self.single else "way"

    @property
    def setting(self) -> int | str:
        """As a design gives it."""
        if self.single:
            return self.sides
        terms = (f"{n if n > 1 else ''}d{sides}" for sides, n in Counter(self.sizes).items())
        return "d66" if self.as_digits else "+".join(terms)

    @property
    def sizes(self) -> tuple[int, ...]:
        return (self.sides,) * self.count + self.unlike

    @property
    def single(self) -> bool:
        return self.count == 1 and not self.unlike

    @property
    def within_limits(self) -> bool:
        return 0 < sum(self.sizes) <= limits.STAT and self.all_ways <= limits.WAYS

    @property
    def all_ways(self) -> int:
        return prod(self.sizes)

    @cached_property
    def rolls(self) -> Sequence[int]:
        """The number that each face stands for."""
        if self.as_digits:
            return [10 * tens + units for tens in range(1, 7) for units in range(1, 7)]
        return range(len(self.sizes), sum(self.sizes) + 1)

    @cached_property
    def dice(self) -> Dice:
        """The real dice. Their totals are the faces, counted from 0."""
        scores = tuple(range(self.sides))
        if self.as_digits:
            return Dice(str(self), (tuple(self.sides * score for score in scores), scores))
        return Dice(str(self), tuple(tuple(range(size)) for size in self.sizes))

    @cached_property
    def _ways_up_to(self) -> Sequence[int]:
        if self.single:
            return range(self.sides + 1)
        return [0, *accumulate(map(int, self.dice.ways()))]

    def ways(self, spans: Iterable[Span]) -> int:
        """In how many of the equally likely ways these faces come up."""
        return sum(self._ways_up_to[last] - self._ways_up_to[first - 1] for first, last in spans)

    def faces(self, low: int, high: int) -> Span:
        """The run of those that have these rolls."""
        return bisect_left(self.rolls, low) + 1, bisect_right(self.rolls, high)

    def end_to_end(self, ways: Sequence[int]) -> list[Span] | None:
        """The runs of faces that have these ways, if there are such."""
        totals = [0, *accumulate(ways)]
        ends = [bisect_left(self._ways_up_to, total) for total in totals]
        if totals[-1] != self.all_ways or [self._ways_up_to[end] for end in ends] != totals:
            return None
        return [(before + 1, end) for before, end in pairwise(ends)]


D66 = Die(6, 2, as_digits=True)
DIE_KEYS = ("classified", "rules", "die")


def set_die(die: Die) -> Mend:
    line = setting(DIE_KEYS, die.setting)
    advice = f"if this table is for {die.words}, set {line} or give --set die={die.setting}"
    return Mend(DIE_KEYS, die.setting, advice)
