"""An integer programme, written with linear expressions. It knows no game."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sim.balance.tuner.budget import Budget, TooLarge

MOST_VARIABLES = 20_000
MOST_TERMS = 500_000
# Past this, one unit is lost in the solver's rounding, and its proofs mean nothing.
LARGEST_NUMBER = 10**9


@dataclass(frozen=True, slots=True)
class Linear:
    constant: float = 0
    terms: dict[int, float] = field(default_factory=dict)  # each variable's coefficient

    def __add__(self, other: "Linear | float") -> "Linear":
        if isinstance(other, Linear):
            return weighted([(1, self), (1, other)])
        return Linear(self.constant + other, self.terms)

    def __sub__(self, other: "Linear | float") -> "Linear":
        return self + other * -1

    def __mul__(self, factor: float) -> "Linear":
        return weighted([(factor, self)])

    def at(self, values: Sequence[float]) -> float:
        return self.constant + sum(values[index] * c for index, c in self.terms.items())


ZERO, ONE = Linear(0), Linear(1)


def weighted(parts: Iterable[tuple[float, Linear]]) -> Linear:
    constant, terms = 0.0, dict[int, float]()
    for weight, part in parts:
        constant += weight * part.constant
        for index, coefficient in part.terms.items():
            terms[index] = terms.get(index, 0) + weight * coefficient
    return Linear(constant, {index: c for index, c in terms.items() if c})


def total(parts: Iterable[Linear]) -> Linear:
    return weighted((1, part) for part in parts)


class Variable(NamedTuple):
    least: float
    most: float
    whole: bool


class Constraint(NamedTuple):
    terms: dict[int, float]
    least: float
    most: float


class Programme:
    """Rows may carry a tag, so that one programme can be solved with and without them."""

    def __init__(self, budget: Budget) -> None:
        self.variables = [Variable(0, 0, True)]  # the solver wants at least one
        self._rows: dict[Hashable, list[Constraint]] = {}
        self._budget, self._terms = budget, 0

    def rows(self, tags: Iterable[Hashable]) -> list[Constraint]:
        """The rows without a tag, and those with one of these."""
        return [row for tag in (None, *tags) for row in self._rows.get(tag, ())]

    def rows_unless(self, tag: Hashable, switch: Linear) -> list[Constraint]:
        """This tag's rows, which are all lower bounds, made to hold only while a switch is 0."""
        rows = []
        for row in self._rows.get(tag, ()):
            value = Linear(0, row.terms)
            rows.append(
                row._replace(terms=(value + switch * (row.least - self.span(value)[0])).terms)
            )
        return rows

    def spend(self, terms: int) -> None:
        self._terms += terms
        if self._terms > MOST_TERMS:
            raise TooLarge("terms", MOST_TERMS)
        self._budget.check()

    def variable(self, least: float = 0, most: float = 1, whole: bool = True) -> Linear:
        if len(self.variables) > MOST_VARIABLES:
            raise TooLarge("variables", MOST_VARIABLES)
        self.variables.append(Variable(least, most, whole))
        return Linear(0, {len(self.variables) - 1: 1})

    def span(self, value: Linear) -> tuple[float, float]:
        """Bounds that `value` can't pass."""
        least = most = value.constant
        for index, coefficient in value.terms.items():
            low, high, _ = self.variables[index]
            least += coefficient * (low if coefficient > 0 else high)
            most += coefficient * (high if coefficient > 0 else low)
        return least, most

    def at_least(
        self, value: Linear, bound: float, when: Linear = ONE, tag: Hashable = None
    ) -> None:
        """Require value ≥ bound whenever `when`, which is 0 or 1, is 1."""
        least, most = self.span(value)
        if bound > most:
            self._add(when * -1, 0, math.inf, tag)
        elif bound > least:
            self._add(value - when * (bound - least), least, math.inf, tag)

    def at_most(
        self, value: Linear, bound: float, when: Linear = ONE, tag: Hashable = None
    ) -> None:
        self.at_least(value * -1, -bound, when, tag)

    def equal(self, left: Linear, right: Linear) -> None:
        self._add(left - right, 0, 0, None)

    def named(self, value: Linear, least: float, most: float) -> Linear:
        """One variable for a long sum of whole numbers, which keeps the rows that use it short."""
        if len(value.terms) < 2:
            return value
        low, high = self.span(value)
        name = self.variable(max(low, least), min(high, most), whole=False)
        self.equal(name, value)
        return name

    def product(self, switch: Linear, value: Linear) -> Linear:
        """switch × value, exactly, for a switch that is 0 or 1."""
        if not switch.terms:
            return value * switch.constant
        if not value.terms:
            return switch * value.constant
        least, most = self.span(value)
        result, off = self.variable(min(least, 0), max(most, 0), whole=False), ONE - switch
        self.at_least(result - switch * least, 0)
        self.at_most(result - switch * most, 0)
        self.at_least(value - result - off * least, 0)
        self.at_most(value - result - off * most, 0)
        return result

    def differs(self, value: Linear, number: int) -> Linear:
        """Something that can be above 0 only if `value`, a whole number, is not `number`."""
        above, below = self.variable(), self.variable()
        self.at_least(value, number + 1, above)
        self.at_most(value, number - 1, below)
        return above + below

    def _add(self, value: Linear, least: float, most: float, tag: Hashable) -> None:
        self.spend(len(value.terms) + 1)
        if max(map(abs, self.span(value - value.constant))) > LARGEST_NUMBER:
            raise TooLarge("for a sum of damage", LARGEST_NUMBER)
        row = Constraint(value.terms, least - value.constant, most - value.constant)
        self._rows.setdefault(tag, []).append(row)
