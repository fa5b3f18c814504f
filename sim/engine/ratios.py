"""Exact arithmetic on arrays of fractions."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from sim.engine.arrays import Array, Whole


@dataclass(frozen=True)
class Ratios:
    """Tops over bottoms, which broadcast. No bottom is 0 or less, and none is in lowest terms."""

    top: Any
    bottom: Any
    largest_top: int  # in size; these say when 64 bits would overflow
    largest_bottom: int

    @classmethod
    def of(cls, value: Whole | Fraction) -> "Ratios":
        if isinstance(value, Fraction):
            top, bottom = value.as_integer_ratio()
            return cls(top, bottom, abs(top) or 1, bottom)
        wholes = np.asarray(value, dtype=np.int64)
        largest = np.abs(wholes).max(initial=1) if wholes.ndim else abs(int(wholes)) or 1
        return cls(wholes, 1, int(largest), 1)

    def __neg__(self) -> "Ratios":
        return Ratios(-self.top, self.bottom, self.largest_top, self.largest_bottom)

    def __add__(self, other: "Ratios") -> "Ratios":
        return self._over_one_bottom(other, np.add)

    def __sub__(self, other: "Ratios") -> "Ratios":
        return self._over_one_bottom(other, np.subtract)

    def least(self, other: "Ratios") -> "Ratios":
        return self._over_one_bottom(other, np.minimum)

    def most(self, other: "Ratios") -> "Ratios":
        return self._over_one_bottom(other, np.maximum)

    def __mul__(self, other: "Ratios") -> "Ratios":
        largest = self.largest_top * other.largest_top, self.largest_bottom * other.largest_bottom
        kind = _kind(*largest)
        top = np.multiply(self.top, other.top, dtype=kind)
        return Ratios(top, np.multiply(self.bottom, other.bottom, dtype=kind), *largest)

    def __truediv__(self, other: "Ratios") -> "Ratios":
        """No top of `other` is 0."""
        kind = _kind(other.largest_top, other.largest_bottom)
        top = np.multiply(other.bottom, np.sign(other.top, dtype=kind), dtype=kind)
        return self * Ratios(top, abs(other.top), other.largest_bottom, other.largest_top)

    def _over_one_bottom(self, other: "Ratios", join: np.ufunc) -> "Ratios":
        largest = (
            self.largest_top * other.largest_bottom + other.largest_top * self.largest_bottom,
            self.largest_bottom * other.largest_bottom,
        )
        kind = _kind(*largest)
        one = np.multiply(self.top, other.bottom, dtype=kind)
        two = np.multiply(other.top, self.bottom, dtype=kind)
        bottom = np.multiply(self.bottom, other.bottom, dtype=kind)
        return Ratios(join(one, two, dtype=kind), bottom, *largest)

    def rounded_down(self) -> Array:
        """Python's own whole numbers, where they might not fit in 64 bits."""
        kind = _kind(self.largest_top, self.largest_bottom)
        if self.largest_bottom == 1:
            return np.asarray(self.top, dtype=kind)
        return np.asarray(np.floor_divide(self.top, self.bottom, dtype=kind), dtype=kind)

    def only(self) -> Fraction:
        return Fraction(int(self.top), int(self.bottom))


def _kind(*largest: int) -> type:
    return np.int64 if max(largest) < 2**63 else object
