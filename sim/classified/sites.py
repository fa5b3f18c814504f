"""What differs from one row of the sheet to the next, and which rows are alike in it."""

from typing import NamedTuple

import numpy as np

from sim.classified.character import NO_ARMOR
from sim.classified.rules import ClassifiedRules
from sim.classified.section import ClassifiedDesign
from sim.engine.arrays import Array, Bools, Ints, Whole
from sim.engine.switches import switches

_ONLY_IN_FIGHTS = {
    name for name, switch in switches(ClassifiedRules).items() if "sweep" not in switch.affects
} | {"effects"}


class Site(NamedTuple):
    """All that a hit takes from the row that it lands on. Each field has a value for each row.

    A field that comes from a switch has that switch's name. None may depend on the ratings or
    the rolls, since the tuner moves those and takes the rest as fixed.
    """

    rating: Ints
    never_down: Bools
    effects: Ints  # its number in the design's `sheet_effects`
    counted: Ints  # a bit for each degree that has the effect that was asked about
    armor: Ints  # points

    @classmethod
    def by_row(
        cls, part: ClassifiedDesign, table: str, armor: str = NO_ARMOR, effect: str | None = None
    ) -> "Site":
        effects = part.sheet_effects.numbers[table]
        return cls(
            rating=part.locations.ratings(table),
            never_down=part.is_at(part.rules.never_down),
            effects=effects,
            counted=part.sheet_effects.degrees_with(effect)[effects] if effect else 0 * effects,
            armor=part.armor_points(armor),
        )

    def at(self, rows: Whole | list[int]) -> "Site":
        values: list[Array] = [np.asarray(each[rows]) for each in self]
        return Site(*values)

    def rated(self, ratings: Whole) -> "Site":
        """The same but for the ratings, which broadcast with the rest."""
        return Site(*np.broadcast_arrays(*self._replace(rating=np.asarray(ratings))))

    def for_one_hit(self) -> "Site":
        """Without what only a fight can feel."""
        unfelt = _ONLY_IN_FIGHTS.intersection(self._fields)
        return self._replace(**{name: np.zeros_like(getattr(self, name)) for name in unfelt})

    def differences(self) -> dict[str, Array]:
        """The fields in which its rows differ."""
        return {name: each for name, each in self._asdict().items() if (each != each[0]).any()}


class RowKinds(NamedTuple):
    """Rows that agree in every field of some sites are of one kind, and one stands for all."""

    rows: Ints  # one of each kind
    of_row: Ints  # the kind of each row that was given

    @classmethod
    def of(cls, *sites: Site, among: Ints | None = None) -> "RowKinds":
        """Numbered in the order of their values."""
        rows = np.arange(len(sites[0].rating)) if among is None else among
        # A design with many tables and armors repeats most of its columns.
        columns = {each.tobytes(): each for site in sites for each in site}.values()
        values = np.column_stack([each[rows] for each in columns])
        _, first, kind = np.unique(values, axis=0, return_index=True, return_inverse=True)
        return cls(rows[first], kind.ravel())

    def total(self, counts: Array) -> Ints:
        """By kind, from counts by row."""
        return np.bincount(self.of_row, counts).astype(np.int64)
