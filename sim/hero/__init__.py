"""HERO: a design and axes in, a frame out."""

from sim.hero._duels import fight
from sim.hero._grids import survive, sweep
from sim.hero._hits import explain, roll

__all__ = ["explain", "fight", "roll", "survive", "sweep"]
