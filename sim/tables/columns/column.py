"""One column of a table, and what it holds."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from sim.core.errors import Where
from sim.core.text import fold, plain_dashes
from sim.tables.cells.numbers import is_broken, multiplier, number, share, whole
from sim.tables.cells.rolls import OPEN, follow_on, says_no_roll, try_rolls, without_decimal_commas
from sim.tables.cells.worksheet import together
from sim.tables.columns.blocks import is_numeric
from sim.tables.columns.headers import WEAK, Role, dice_named, meaning
from sim.tables.die import Die, Span

_NOTHING = {"-", "--", "?", "x", "n/a", "na", "nan", "none", "null", "tbd"}
_NEAR_NUMBER = re.compile(r"\D{0,2}\d[\d.,/-]*\D{0,2}")
_ANNOTATED = re.compile(r"\d+ ?(\(.{1,20}\)|[^\W\d]{1,8}\.?)")  # "6 (KO)", "6 pts"
_SHORT_DICE = re.compile(r"([2-9]) ?[dw]")  # 3D is 3d6
_FORMULA = re.compile(r"=[^a-z]{0,200}[A-Z]\$?\d")


@dataclass(frozen=True, eq=False)
class Column:
    index: int
    header: str
    cells: list[str]  # one for each row with figures, so without notes and totals
    place: Where

    @property
    def role(self) -> Role:
        return Role.ROLL if self.short_dice else meaning(self.header).role

    @property
    def doubt(self) -> int:
        return meaning(self.header).doubt

    @property
    def weak(self) -> bool:
        return self.role is Role.UNKNOWN or self.doubt == WEAK

    @property
    def dice(self) -> Die | None:
        """Those that its header names."""
        return self.short_dice or dice_named(self.header)

    @cached_property
    def short_dice(self) -> Die | None:
        """A table may be called 3D too, so the cells must run from 3 to 18."""
        found = _SHORT_DICE.fullmatch(fold(self.header))
        if not found or not self.follows_on:
            return None
        return die if self.runs_over(die := Die(6, int(found[1]))) else None

    def runs_over(self, die: Die) -> bool:
        (low, _), (_, high) = min(self.ends), max(self.ends)
        return low in (die.rolls[0], OPEN) and high in (die.rolls[-1], OPEN)

    def is_for_another(self, die: Die) -> bool:
        return self.dice is not None and str(self.dice) != str(die)

    @cached_property
    def _tally(self) -> Counter[str]:
        return Counter(filter(None, self.cells))

    @property
    def filled(self) -> int:
        return self._tally.total()

    @property
    def distinct(self) -> int:
        return len(self._tally)

    def count(self, test: Callable[[str], object]) -> int:
        return sum(times for cell, times in self._tally.items() if test(cell))

    def mostly(self, test: Callable[[str], object]) -> bool:
        return 2 * self.count(test) >= max(1, self.filled)

    @cached_property
    def numeric(self) -> bool:
        return 2 * self.count(is_numeric) >= max(1, self.filled - self.count(says_no_roll))

    @property
    def has_numbers(self) -> bool:
        """Whether someone could take it for a table."""
        some = self.count(lambda cell: number(cell) is not None)
        return bool(some) or self.numeric or self.mostly(_is_near_number)

    @cached_property
    def ends(self) -> list[Span]:
        """Where each cell that reads as rolls starts and stops."""
        return [x.ends for cell in without_decimal_commas(self.cells) if (x := try_rolls(cell))]

    @cached_property
    def has_ranges(self) -> bool:
        return self.numeric and self.count(lambda x: not share(x) and try_rolls(x)) > 0

    @cached_property
    def follows_on(self) -> bool:
        return self.numeric and follow_on(self.ends)

    @cached_property
    def counts_rows(self) -> bool:
        """Whether it runs 1, 2, 3 down the table, or 0, 1, 2."""
        start = whole(self.cells[0]) if self.cells else None
        return start in (0, 1) and all(whole(x) == n for n, x in enumerate(self.cells, start or 0))

    @cached_property
    def negatives(self) -> int:
        return self.count(lambda cell: (number(cell) or 0) < 0)

    @property
    def holds_penalties(self) -> bool:
        """One negative number among ratings is a slip."""
        return self.negatives > self.count(lambda cell: (number(cell) or 0) > 0)

    @cached_property
    def holds_multipliers(self) -> bool:
        return self.mostly(multiplier)

    @cached_property
    def holds_ratings(self) -> bool:
        """Whether it was meant as whole numbers, so that any other cell in it is a fault."""
        wholes = self.count(lambda cell: whole(cell) is not None)
        if self.role is Role.NOTE:
            return wholes > 0 and 2 * wholes > len(self.cells)
        meant = wholes + self.count(lambda cell: is_broken(cell) or _FORMULA.match(cell))
        if wholes:
            meant += self.count(lambda cell: whole(cell) is None and _is_near_number(cell))
        return meant > 0 and 2 * meant >= self.filled


def _is_near_number(cell: str) -> bool:
    if number(cell) is not None or _NEAR_NUMBER.fullmatch(cell) or _ANNOTATED.fullmatch(cell):
        return True
    return len(cell) < 5 and plain_dashes(fold(cell)) in _NOTHING


def place_of(*columns: Column) -> Where:
    return together(column.place for column in columns)


def pair_up(low: Column, high: Column) -> bool:
    """Whether two columns hold the first and last rolls of ranges."""
    if not (low.numeric and high.numeric):
        return False
    pairs = zip(map(whole, low.cells), map(whole, high.cells), strict=True)
    ends = [(a, b) for a, b in pairs if a is not None and b is not None]
    backwards = sum(a > b > 0 for a, b in ends)  # one may be a slip
    return any(a < b for a, b in ends) and 4 * backwards < len(ends) and follow_on(ends)
