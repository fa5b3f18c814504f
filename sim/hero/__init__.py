"""HERO: STUN and BODY through defenses."""

from typing import TYPE_CHECKING

from sim.core.lazy import import_on_first_use

if TYPE_CHECKING:
    from sim.hero._duels import fight
    from sim.hero._grids import survive, sweep
    from sim.hero._hits import explain, roll

__all__ = ["explain", "fight", "roll", "survive", "sweep"]
import_on_first_use(
    __name__,
    {
        "explain": "_hits",
        "fight": "_duels",
        "roll": "_hits",
        "survive": "_grids",
        "sweep": "_grids",
    },
)
