"""Classified: a design and axes in, a frame out."""

from sim.classified._grids import survive, sweep
from sim.classified._hits import explain, roll

__all__ = ["explain", "roll", "survive", "sweep"]
