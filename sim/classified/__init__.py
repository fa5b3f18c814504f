"""Classified: rating × Damage Factor against Toughness."""

from typing import TYPE_CHECKING

from sim.core.lazy import import_on_first_use

if TYPE_CHECKING:
    from sim.classified._grids import survive, sweep
    from sim.classified._hits import explain, roll

__all__ = ["explain", "roll", "survive", "sweep"]
import_on_first_use(
    __name__, {"explain": "_hits", "roll": "_hits", "survive": "_grids", "sweep": "_grids"}
)
